"""This module decides for an export, which has no entries to compare with and no ledger.

All that is remembered is what a person has declined. That holds for every export alike, so it is
kept in memport's state folder.
"""

from memport.contract import Access, LedgerPlace, Workspace
from memport.contract.changes import Changes
from memport.merge.ancestry import Ancestry
from memport.merge.candidate import Merged, Offered, Policy
from memport.merge.identity import Identities
from memport.merge.last_seen import LastSeen
from memport.merge.ledger import files as ledger_files
from memport.merge.ledger import migrate
from memport.merge.offer import offers_of
from memport.merge.relate import Relating
from memport.merge.settle import settle
from memport.merge.steps import Stepping

_PLACE = LedgerPlace("declined/")
_OLD_FILE = "declined.json"


def decide_export(
    offered: Offered,
    policy: Policy,
    identities: Identities,
    last_seen: LastSeen,
    changes: Changes,
    *,
    by_project: bool,
    is_lossless: bool,
) -> Merged:
    """Return each candidate's outcome. Those that are "added" go in the export."""
    machine, signer = identities.machine, identities.signer
    state = Workspace(machine.state_folder, changes)
    loaded, faults = ledger_files.load(state.source, _PLACE, signer.key_id)
    old, old_faults = migrate.load(state.source, _OLD_FILE)
    if faults or old_faults:
        raise (faults + old_faults)[0]
    loaded += migrate.converted(
        [one for each in old.values() for one in each], (), signer, by_project=by_project
    )
    givers = offers_of(offered.candidates, offered.sources, identities, None, by_project=by_project)
    records = migrate.claimed(loaded, givers, machine.host_name, by_project=by_project)
    ancestry = Ancestry(
        frozenset(),
        (),
        givers,
        last_seen,
        signer,
        by_project=by_project,
        takes_all_back=policy.readd,
        keeps_outdated=is_lossless,
    )
    stepping = Stepping(
        ancestry, policy._replace(prune=False), lambda _: Access.NEVER, records, hides_fields=False
    )
    settled = settle(
        givers, Relating((), records, ancestry), stepping, set, keeps_every_wording=is_lossless
    )
    kept = settled.records_kept(records)
    if changed := {record.source_id for record in set(kept) ^ set(loaded)}:
        every = changed | {record.source_id for record in kept}
        ledger_files.save(state, _PLACE, kept, sorted(every), signer.key_id, is_public=False)
        if old:
            migrate.retire(state, _OLD_FILE, old)
    return Merged(settled.results())
