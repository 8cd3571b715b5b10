"""This module plans the files and the ledger of one target, once every step has been decided."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from memport import progress
from memport.contract import Access, Edit, Target
from memport.merge import reorder, verify
from memport.merge.candidate import Offered
from memport.merge.ledger import Ledger, embedded, migrate
from memport.merge.ledger import files as ledger_files
from memport.merge.ledger.record import Record, State
from memport.merge.link import Present
from memport.merge.settle import Settled
from memport.merge.signature import Signer
from memport.merge.steps import Step
from memport.phrases import count


class TargetWriter:
    """One attempt to carry out the steps in a target's workspace. Nothing here touches the disk."""

    def __init__(
        self,
        target: Target,
        reopen: Callable[[], Target],
        ledger: Ledger,
        presents: Sequence[Present],
        signer: Signer,
        *,
        is_in_repository: bool,
    ) -> None:
        self.target, self.ledger, self.signer = target, ledger, signer
        self.final = target  # After `write`, this is the target as the plan leaves it.
        self._reopen, self._presents, self._is_in_repository = reopen, presents, is_in_repository

    def write(
        self, offered: Offered, settled: Settled, records: Sequence[Record], *, may_reorder: bool
    ) -> list[Step]:
        """Plan the files and the ledger. Return the steps whose entries did not read back."""
        writing = [step for step in settled.steps if step.writes]
        leaving = {one for step in settled.steps for one in (step.replaces, step.removes) if one}
        leaving |= self._lines_within(leaving)
        staying = [present for present in self._presents if present not in leaving]
        kept = settled.records_kept(records)
        if self.target.embedded_ledger is not None:
            self._write_with_ledger(offered, settled, kept)
            return []
        sections = reorder.unchanged_sections(self.target, settled.steps if may_reorder else ())
        if writing or leaving or reorder.out_of_order(sections) or self.target.needs_mending():
            progress.say(f"laying out {count(len(writing), 'entry')}")
            edit = self._edit(offered, settled.steps)
            if may_reorder:
                edit = reorder.laid_out_afresh(edit, self.target, settled.steps, sections)
            self.target.render(edit)
            self.final = self._reopen()
            back = verify.read_back(self.final, staying, writing, self.signer)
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
        """Return the list items within a person's sections, which are replaced along with them."""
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
            {located[one.position]: one.entry for one in self._presents if one.records},
            {
                located[case.present.position]: case.offer.entry.provenance
                for case in (step.case for step in steps)
                if case.present and case.offer and case.offer.entry.provenance
            },
            offered.link_root,
            {located[one.position] for one in self._presents if one.carried_version},
            lambda name: self.signer.short_hash(name) in leftovers,
            offered.original_files or {},
            offered.whole_store if is_all_taken else None,
        )

    def _changed_sources(self, records: Iterable[Record]) -> set[str]:
        """Return the ids of the sources whose ledger files must be written again."""
        old, new = set(self.ledger.records), set(records)
        changed = old | new if self.ledger.is_old else old ^ new
        return {record.source_id for record in changed if not record.kept_by}

    def _save_ledger(self, records: Sequence[Record]) -> None:
        workspace, place = self.target.workspace, self.target.ledger
        records = [record for record in records if not record.kept_by]
        if changed := self._changed_sources(records):
            ledger_files.save(
                workspace,
                place,
                records,
                sorted(changed),
                self.signer.key_id,
                is_public=self._is_in_repository,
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
        """Return a record whose copy is the entry as it is written, with no field lost."""
        assert step.writes and step.case.offer
        is_offer = step.writes is step.case.offer.entry
        text = self.signer.text_hash(step.writes.text)
        if is_offer and text == record.source.text:
            return record
        return record.but(copy=self.signer.sign(step.writes))


def _is_movable(present: Present) -> bool:
    """Whether a copy is untouched, and this user's ledger has its hidden fields.

    Moving a teammate's copy would change their ledger, and lose fields that only they have.
    """
    record = present.main_record
    if record is None or record.old_keys or record.kept_by or not present.is_untouched_for(record):
        return False
    return "origin" in record.hidden_fields
