"""This module compares entries with a store, and plans no change. `restore` reports from it."""

from pathlib import Path

from memport.contract import Format, Reading, Source
from memport.merge.ancestry import Ancestry
from memport.merge.candidate import Offered
from memport.merge.case import Case
from memport.merge.identity import Identities
from memport.merge.last_seen import LastSeen
from memport.merge.ledger import open_ledger
from memport.merge.link import link
from memport.merge.offer import offers_of
from memport.merge.relate import Relating


def compare(
    format: Format,
    store: Source,
    reading: Reading,
    path: Path,
    offered: Offered,
    identities: Identities,
    last_seen: LastSeen,
) -> list[Case]:
    """Return how each candidate stands to a store that has been read, and plan nothing."""
    signer, place = identities.signer, str(format.store_place(path, identities.machine))
    ledger = open_ledger(
        store,
        reading.ledger_places(store),
        reading.embedded_ledger,
        reading.entries,
        signer,
        by_project=False,
    )
    presents = link(ledger.records, reading.entries, reading.outside, signer)
    givers = offers_of(offered.candidates, (), identities, None, by_project=False)
    ids = identities.ids_of(format.name, place, None).every
    ancestry = Ancestry(
        ids,
        presents,
        givers,
        last_seen,
        signer,
        by_project=False,
        takes_all_back=True,
        keeps_outdated=False,
    )
    relating = Relating(presents, ledger.records, ancestry)
    return [case for giver in givers for case in relating.cases(giver)]
