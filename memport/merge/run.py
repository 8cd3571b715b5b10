"""This module merges into one target. It relates the offers, decides, and plans the writing."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache

from memport import progress
from memport.causes import Cause, advising
from memport.contract import Access, Destination, Format, LedgerPlace, Machine, Source
from memport.contract.changes import will_exist
from memport.contract.target import positions_outside
from memport.merge.ancestry import Ancestry
from memport.merge.candidate import Candidate, Merged, Offered, Policy
from memport.merge.identity import Identities
from memport.merge.inheritance import Inheritance, apart_if_left_behind, shares_left_behind
from memport.merge.last_seen import LastSeen
from memport.merge.ledger import Ledger, migrate, open_ledger
from memport.merge.ledger.neighbours import with_neighbours
from memport.merge.ledger.record import State
from memport.merge.link import Present, link
from memport.merge.offer import OfferingSource, offers_of
from memport.merge.relate import Relating
from memport.merge.settle import settle
from memport.merge.steps import Step, Stepping
from memport.merge.verify import WouldHideError
from memport.merge.write import TargetWriter
from memport.model import Entry
from memport.notices import Code, Notice
from memport.phrases import count
from memport.sources.ledgers import Neighbour

FindNeighbours = Callable[
    [Source, Collection[LedgerPlace], Collection[str], Machine], list[Neighbour]
]
_REFUSALS = (State.DECLINED, State.RETIRED)


class TargetMerge:
    """One target with its ledger. Making one reads both, and raises `SourceError` if it cannot."""

    def __init__(
        self,
        format: Format,
        destination: Destination,
        identities: Identities,
        last_seen: LastSeen,
        neighbours_of: FindNeighbours,
    ) -> None:
        self.format, self.destination = format, destination
        self.identities, self.last_seen, self.signer = identities, last_seen, identities.signer
        self.by_project = format.projects != "one"
        self.target = format.open_target(destination)
        self.place = format.store_place(destination.path, destination.machine)
        self.checkout = identities.checkout_of(str(self.place))
        self._entries = [located.entry for located in self.target.located]
        self._neighbours = neighbours_of(
            self.target.ledger_source(),
            [self.target.ledger],
            self.target.block_files,
            destination.machine,
        )
        self.ledger = self._open_ledger()
        self._exists = bool(self._entries) or will_exist(destination.path, destination.changes)

    def _open_ledger(self, offered: Sequence[Entry] = ()) -> Ledger:
        target, entries, by_project = self.target, self._entries, self.by_project
        own = open_ledger(
            target.ledger_source(),
            [target.ledger],
            target.embedded_ledger,
            entries,
            self.signer,
            by_project=by_project,
            offered=offered,
        )
        ledger = with_neighbours(
            own, self._neighbours, entries, target.block_files, self.signer, by_project=by_project
        )
        if ledger.faults:
            raise ledger.faults[0]
        return ledger

    def run(self, offered: Offered, policy: Policy) -> Merged:
        """Decide each candidate, and add to the destination's changes what that takes.

        An entry that does not read back is held, and the files are planned again without it.
        """
        progress.say(f"merging into {self.destination.path}")
        if self.ledger.is_old:
            self.ledger = self._open_ledger([one.entry for one in offered.candidates])
        givers, relating = self._relate(offered, policy)
        stepping = Stepping(
            relating.ancestry,
            policy,
            self._access_of,
            relating.records,
            hides_fields=not self.format.is_lossless(),
        )
        settled = settle(
            givers,
            relating,
            stepping,
            cache(self._own_files),
            keeps_every_wording=self.format.is_lossless(),
            inheritance=Inheritance(relating.records, self.last_seen),
        )
        changes, before = self.destination.changes, self.destination.changes.copy()
        may_reorder = True
        while True:
            writer = self._writer(relating.presents)
            try:
                unfit = writer.write(offered, settled, relating.records, may_reorder=may_reorder)
                if not unfit:
                    break
                why = self.target.why_left_out
                settled = settled.without({one: why(one.writes) for one in unfit if one.writes})
            except WouldHideError:
                if not may_reorder:
                    raise
                may_reorder = False  # A full target has no room to lay a document out afresh.
            changes.reset(to=before)
            self.target = self.format.open_target(self.destination)
        return Merged(
            settled.results(),
            settled.pruned(),
            [*writer.final.advice(), *_stale_notices(settled.steps)],
            self._entries,
            list(_emptying(settled.steps)),
        )

    def _writer(self, presents: Sequence[Present]) -> TargetWriter:
        return TargetWriter(
            self.target,
            lambda: self.format.open_target(self.destination),
            self.ledger,
            presents,
            self.signer,
            is_in_repository=self.checkout is not None,
        )

    def _relate(self, offered: Offered, policy: Policy) -> tuple[list[OfferingSource], Relating]:
        is_lossless, by_project = self.format.is_lossless(), self.by_project
        givers = offers_of(
            offered.candidates,
            offered.sources,
            self.identities,
            self.checkout,
            by_project=by_project,
        )
        host_name = self.destination.machine.host_name
        givers = [migrate.with_old_lineage(one, host_name, self._entries) for one in givers]
        records = migrate.claimed(self.ledger.records, givers, host_name, by_project=by_project)
        # If all of memport's output is gone, the target starts afresh. Only refusals still hold.
        if not (self._exists and self.target.has_any_output()):
            records = [record for record in records if record.state in _REFUSALS]
        records += [one for giver in givers for one in shares_left_behind(giver, records)]
        outside = positions_outside(self.target.located)
        presents = link(records, self._entries, outside, self.signer)
        givers = [apart_if_left_behind(giver, records, presents) for giver in givers]
        ancestry = Ancestry(
            self._own_ids(presents),
            presents,
            givers,
            self.last_seen,
            self.signer,
            by_project=by_project,
            takes_all_back=policy.readd or not self._exists,
            keeps_outdated=is_lossless,
        )
        return givers, Relating(presents, records, ancestry)

    def _own_ids(self, presents: Sequence[Present]) -> frozenset[str]:
        """Return every id that the target has had as a source, under an earlier path too."""
        name, place = self.format.name, str(self.place)
        self.last_seen.recognise(name, place, (present.version for present in presents))
        old_id = migrate.old_id(self.destination.machine.host_name, name, place)
        return self.identities.ids_of(name, place, self.checkout).every | {old_id}

    def _access_of(self, present: Present) -> Access:
        return self.target.located[present.position].access

    def _own_files(self) -> set[str]:
        return set(
            map(self.target.workspace.real, {located.file for located in self.target.located})
        )


def _emptying(steps: Collection[Step]) -> Iterator[Candidate]:
    for step in steps:
        old, offer = step.replaces and step.replaces.entry, step.case.offer
        if old and offer and offer.entry.is_only_caption and not old.is_only_caption:
            yield offer.candidate


def _stale_notices(steps: Collection[Step]) -> Iterator[Notice]:
    keepers = Counter(step.case.kept_by for step in steps if step.is_stale and step.case.kept_by)
    for format, number in keepers.items():
        subject = f"the target keeps {count(number, 'outdated entry')} that went there as {format}"
        yield Notice(Code.KEPT, advising(subject, f"--to {format} --prune removes such entries."))
    stale = [step for step in steps if step.is_stale and not step.case.kept_by]
    advice = "--prune removes such entries"
    if lost := sum(not step.is_barred for step in stale):
        entries = count(lost, "entry")
        yield Notice(
            Code.STALE,
            Cause.PLAIN.worded(
                f"the source no longer has {entries} that the target still has; {advice}",
                f"what was moved here earlier and is gone from its source stays: {entries}",
            ),
        )
    if barred := len(stale) - lost:
        entries = count(barred, "entry")
        yield Notice(
            Code.STALE,
            Cause.PLAIN.worded(
                f"the target has {entries} that may no longer go there; {advice}",
                f"what was moved here earlier and would be left out now stays: {entries}",
            ),
        )
