"""This package loads and saves a target's ledger: in its own files, embedded, or of version 1."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from memport.contract import EmbeddedLedger, LedgerPlace, Source
from memport.errors import FileError
from memport.merge.ledger import embedded, files, migrate
from memport.merge.ledger.record import Record
from memport.merge.signature import Signer
from memport.model import Entry


class Ledger(NamedTuple):
    """The records about one store. With any faults, it may be read but not written to."""

    records: list[Record]
    faults: list[FileError]
    is_old: bool = False  # Some records come from a file of version 1.


def open_ledger(
    source: Source,
    places: Collection[LedgerPlace],
    inside: EmbeddedLedger | None,
    entries: Sequence[Entry],
    signer: Signer,
    *,
    by_project: bool,
    offered: Sequence[Entry] = (),
) -> Ledger:
    """Load every record that may be about a store's entries. A migration uses the `offered`."""
    records, faults = embedded.load(source, inside, signer.key_id) if inside else ([], [])
    is_old = False
    for place in places:
        loaded = files.load(source, place, signer.key_id)
        old, old_faults = migrate.load(source, place.old_file)
        records += loaded.records
        records += migrate.converted(
            old.get(place.key, ()), entries, signer, by_project=by_project, offered=offered
        )
        faults += loaded.faults + old_faults
        is_old |= place.key in old
    return Ledger(records, faults, is_old)
