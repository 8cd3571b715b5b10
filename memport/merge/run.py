"""Merging into one target: relate, decide, render, read back, and keep the ledger."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from memport import progress
from memport.contract import Access, Destination, Edit, Format, Reading, Source, Target
from memport.contract.target import OriginalFile, positions_outside
from memport.merge import verify
from memport.merge.ancestry import Ancestry
from memport.merge.candidate import Candidate, Policy, Result
from memport.merge.identity import Identities
from memport.merge.last_seen import LastSeen
from memport.merge.ledger import embedded, migrate, open_ledger
from memport.merge.ledger import files as ledger_files
from memport.merge.ledger.record import Record, State
from memport.merge.link import Present, link
from memport.merge.offer import OfferingSource, offers_of
from memport.merge.relate import Case, Relating
from memport.merge.settle import Settled, settle
from memport.merge.steps import Step, Stepping
from memport.model import Entry, Provenance, SourceInfo
from memport.notices import Code, Notice
from memport.phrases import count


@dataclass(frozen=True)
class Offered:
    """All that a run brings to one target."""

    candidates: Sequence[Candidate]
    sources: Sequence[tuple[SourceInfo, Sequence[Entry]]] = ()  # Each with all of its entries.
    # These two are set only if the target's format copies the source's files.
    original_files: Mapping[Provenance, OriginalFile] | None = None
    whole_store: Source | None = None


class Merged(NamedTuple):
    results: dict[int, Result]  # By the candidate's number.
    pruned: Sequence[Result] = ()
    notices: Sequence[Notice] = ()


class TargetMerge:
    """One target with its ledger. Making one reads both, and raises `SourceError` if it cannot."""

    def __init__(
        self, format: Format, destination: Destination, identities: Identities, last_seen: LastSeen
    ) -> None:
        self.format, self.destination = format, destination
        self.identities, self.last_seen, self.signer = identities, last_seen, identities.signer
        self.by_project = format.projects != "one"
        self.target = format.open_target(destination)
        self.place = format.store_place(destination.path, destination.machine)
        self.checkout = identities.checkout_of(str(self.place))
        self._entries = [located.entry for located in self.target.located]
        self.ledger = open_ledger(
            self.target.ledger_source(),
            [self.target.ledger],
            self.target.embedded_ledger,
            self._entries,
            self.signer,
            by_project=self.by_project,
        )
        if self.ledger.faults:
            raise self.ledger.faults[0]
        self._exists = bool(self._entries) or os.path.exists(destination.path)

    def run(self, offered: Offered, policy: Policy) -> Merged:
        """Decide each candidate, and add to the destination's changes what that takes."""
        progress.say(f"merging into {self.destination.path}")
        givers, relating = self._relate(offered, policy)
        self._presents = relating.presents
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
        )
        changes, before = self.destination.changes, dict(self.destination.changes)
        while unfit := self._write(offered, settled, relating.records):
            settled = settled.without(unfit, self.target.no_room)
            changes.clear()
            changes.update(before)
            self.target = self.format.open_target(self.destination)
        return Merged(
            settled.results(),
            settled.pruned(),
            [*self._final.advice(), *_stale_notices(settled.steps)],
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
        records = migrate.claimed(self.ledger.records, givers, host_name, by_project=by_project)
        if not (self._exists and self.target.has_any_output()):  # The next run starts afresh.
            records = [record for record in records if record.state is State.DECLINED]
        outside = positions_outside(self.target.located)
        presents = link(records, self._entries, outside, self.signer)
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

    def _write(self, offered: Offered, settled: Settled, records: Sequence[Record]) -> list[Step]:
        """Plan the files and the ledger. Return the steps whose entries did not read back."""
        self._final: Target = self.target
        writing = [step for step in settled.steps if step.writes]
        leaving = {one for step in settled.steps for one in (step.replaces, step.removes) if one}
        leaving |= self._lines_within(leaving)
        staying = [present for present in self._presents if present not in leaving]
        dropped = {record for step in settled.steps for record in step.drops}
        kept = [record for record in records if record not in dropped]
        kept += [record for step in settled.steps for record in step.keeps]
        if self.target.embedded_ledger is not None:
            self._write_with_ledger(offered, settled, kept)
            return []
        if writing or leaving or self.target.needs_mending():
            progress.say(f"laying out {count(len(writing), 'entry')}")
            self.target.render(self._edit(offered, settled.steps))
            self._final = self.format.open_target(self.destination)
            back = verify.read_back(self._final, staying, writing, self.signer)
            if unfit := [step for step in writing if step not in back.written]:
                return unfit
            kept = verify.following(kept, back.staying, self.signer)
            kept += [
                verify.with_copy(
                    record,
                    step.writes,
                    back.written[step],
                    self.signer,
                    may_hold_secrets=step.case.offer.candidate.secrets == "kept"
                    or step.writes is not step.case.offer.entry,
                )
                for step in writing
                for record in settled.records_written_by(step)
                if step.writes and step.case.offer
            ]
        self._save_ledger(kept)
        return []

    def _lines_within(self, leaving: Collection[Present]) -> set[Present]:
        """Return the items of a person's sections, which count as entries and leave with them."""
        located = self.target.located
        sections = [located[one.position] for one in leaving]
        return {
            present
            for section in sections
            if section.access is Access.ON_REQUEST
            for present in self._presents
            if (line := located[present.position]).file == section.file
            and section.start <= line.start < (section.end or 0)
        }

    def _edit(self, offered: Offered, steps: Sequence[Step]) -> Edit:
        located = self.target.located
        is_all_taken = all(step.outcome != "held" for step in steps)
        unlinked = set(self.ledger.records).difference(
            *(one.records for one in self._presents if one.records)
        )
        leftovers = {record.copy.file for record in unlinked}
        leftovers -= {present.signature.file for present in self._presents}
        return Edit(
            [step.writes for step in steps if step.writes and not step.replaces],
            {
                located[step.replaces.position]: step.writes
                for step in steps
                if step.replaces and step.writes
            },
            [located[step.removes.position] for step in steps if step.removes],
            {located[one.position]: one.entry for one in self._presents if _is_movable(one)},
            {located[one.position] for one in self._presents if one.carried_version},
            lambda name: self.signer.short_hash(name) in leftovers,
            offered.original_files or {},
            offered.whole_store if is_all_taken else None,
        )

    def _changed_sources(self, records: Iterable[Record]) -> set[str]:
        old, new = set(self.ledger.records), set(records)
        return {record.source_id for record in (old | new if self.ledger.is_old else old ^ new)}

    def _save_ledger(self, records: Sequence[Record]) -> None:
        workspace, place = self.target.workspace, self.target.ledger
        if changed := self._changed_sources(records):
            is_public = self.checkout is not None
            ledger_files.save(
                workspace, place, records, sorted(changed), self.signer.key_id, is_public=is_public
            )
        if self.ledger.is_old:
            migrate.retire(workspace, place.old_file, [place.key])

    def _write_with_ledger(
        self, offered: Offered, settled: Settled, kept: Sequence[Record]
    ) -> None:
        """Write a file that holds every field and its own ledger, so nothing need be read back."""
        steps = settled.steps
        if not (self._changed_sources(kept) or any(step.writes or step.removes for step in steps)):
            return
        written = {
            step: [self._as_given(record, step) for record in settled.records_written_by(step)]
            for step in steps
            if step.writes
        }
        replaced = {step.replaces: written[step][0] for step in steps if step.replaces}
        removed = {step.removes for step in steps}
        by_lineage = {
            (record.source_id, record.lineage_id): record
            for record in kept
            if record.state is State.COPY
        }
        of_entries: list[Record | None] = []
        for present in self._presents:
            old = present.main_record
            if present not in removed:
                of_entries.append(
                    replaced.get(present)
                    or (old and by_lineage.pop((old.source_id, old.lineage_id), None))
                )
        of_entries += [written[step][0] for step in written if not step.replaces]
        placed = set(of_entries)
        others = [record for record in kept if record not in placed]
        others += [record for records in written.values() for record in records[1:]]
        ledger = embedded.dump(of_entries, others, self.signer.key_id)
        self.target.render(replace(self._edit(offered, steps), ledger=ledger))
        if self.ledger.is_old:
            migrate.retire(
                self.target.workspace, self.target.ledger.old_file, [self.target.ledger.key]
            )

    def _as_given(self, record: Record, step: Step) -> Record:
        assert step.writes and step.case.offer
        is_offer = step.writes is step.case.offer.entry
        text = self.signer.text_hash(step.writes.text)
        if is_offer and text == record.source.text:
            return record.with_copy(record.source)
        return record.with_copy(self.signer.sign(step.writes))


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


def _is_movable(present: Present) -> bool:
    """Moving a teammate's copy would change their ledger, and lose fields that only they have."""
    record = present.main_record
    if record is None or record.old_keys or not present.is_untouched_for(record):
        return False
    return "origin" in record.hidden_fields


def _stale_notices(steps: Collection[Step]) -> Iterator[Notice]:
    stale = [step for step in steps if step.is_stale]
    advice = "--prune removes such entries"
    if lost := sum(not step.is_barred for step in stale):
        entries = count(lost, "entry")
        yield Notice(Code.STALE, f"the source no longer has {entries} that it gave; {advice}")
    if barred := len(stale) - lost:
        entries = count(barred, "entry")
        yield Notice(Code.STALE, f"the target has {entries} that may no longer go there; {advice}")
