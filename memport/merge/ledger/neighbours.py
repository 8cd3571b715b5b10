"""This module adds the records of other formats that write to the same block or folder.

Without them, a run would take those formats' copies for a person's own text.
"""

import posixpath
from collections.abc import Collection, Sequence

from memport.merge.ledger import Ledger, open_ledger
from memport.merge.ledger.record import Record
from memport.merge.signature import Signer
from memport.model import Entry
from memport.sources.ledgers import Neighbour


def with_neighbours(
    ledger: Ledger,
    neighbours: Sequence[Neighbour],
    entries: Sequence[Entry],
    block_files: Collection[str],
    signer: Signer,
    *,
    by_project: bool,
) -> Ledger:
    """Return a ledger with its neighbours' records of the entries that it does not know."""
    if not neighbours:
        return ledger
    # One format may take a block for the user's, and another for a project's.
    names = set(map(posixpath.basename, block_files))
    inline = (one for one in entries if posixpath.basename(one.origin.file or "") in names)
    level = next((signer.sign(entry).project for entry in inline), None)
    signatures = {signature.text: signature for signature in map(signer.sign, entries)}
    records, faults = list(ledger.records), list(ledger.faults)
    for format, source, place in neighbours:
        known = {mark for record in filter(_is_of_no_project, records) for mark in _marks(record)}
        theirs = open_ledger(source, [place], None, entries, signer, by_project=by_project)
        faults += theirs.faults
        for one in filter(_is_of_no_project, theirs.records):
            if known.isdisjoint(_marks(one)):
                copy = one.copy if level is None else one.copy._replace(project=level)
                # Each format reads a copy's other fields in its own way, so its text must tell.
                copy = signatures.get(copy.text, copy)
                given = one.source._replace(project=copy.project if by_project else "")
                records.append(one.but(source=given, copy=copy, kept_by=format))
    return ledger._replace(records=records, faults=faults)


def _is_of_no_project(record: Record) -> bool:
    """A store of many projects keeps their entries in folders that no other format reads."""
    return record.source.project in ("", "user")


def _marks(record: Record) -> set[tuple[str, str]]:
    """Return values of which two records share one if they are about the same entry."""
    marks = (record.lineage_id, record.source.text, *record.earlier)
    return {(record.source_id, mark) for mark in marks if mark}
