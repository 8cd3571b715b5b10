"""Planning one destination: merge, render, read the result back, and keep the ledger."""

import os
from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from memport import progress
from memport.contract import Destination, Edit, Format, Output, Target
from memport.contract.target import LEDGER, OriginalFile
from memport.contract.workspace import Stage
from memport.errors import SourceError, TargetError
from memport.merge import identity, ledger
from memport.merge.candidate import Candidate, Policy, Result
from memport.merge.decide import Item, Merge, Present, record_of, results_of
from memport.merge.ledger import Record
from memport.merge.match import pair
from memport.model import Entry, mask_cached
from memport.notices import Code, Notice
from memport.phrases import count, excerpt
from memport.sources import Source
from memport.text import links

if TYPE_CHECKING:
    from memport.app.memory import SourceMemory


class Merged(NamedTuple):
    results: dict[int, Result]
    pruned: Sequence[Result] = ()
    notices: Sequence[Notice] = ()
    outputs: Sequence[Output] = ()


def merge_into(
    format: Format,
    destination: Destination,
    candidates: Sequence[Candidate],
    sources: Sequence["SourceMemory"],
    policy: Policy,
) -> Merged:
    """Decide each candidate, and add to the destination's changes what that takes."""
    by_id = {source.info.id: source for source in sources}
    items = [Item(candidate, by_id) for candidate in candidates]
    changes, before = destination.changes, dict(destination.changes)
    unfit: list[Item] = []
    try:
        while missing := (attempt := _Attempt(format, destination, policy)).run(items, unfit):
            unfit += missing
            changes.clear()
            changes.update(before)
        return attempt.written(items)
    except SourceError as error:
        raise TargetError(str(error)) from error


class _Attempt:
    def __init__(self, format: Format, destination: Destination, options: Policy) -> None:
        self.format, self.options, self.destination = format, options, destination
        self.target = self.final = self._open()
        self.ledger_name = self.target.ledger_folder + LEDGER
        self.ledger = ledger.load(self.target.workspace.source, self.ledger_name)
        records = self.ledger.get(self.target.ledger_key, [])
        if not self.target.has_any({record.file for record in records if record.written}):
            records = [record for record in records if not record.written]  # Start afresh.
        self.merge = Merge(self.target.located, records, options, format.projects != "one")
        self.pruned: list[Present] = []

    def _open(self) -> Target:
        return self.format.open_target(self.destination)

    def run(self, items: list[Item], unfit: list[Item]) -> list[Item]:
        """Return the items that did not read back. With those held, another attempt is needed."""
        merge = self.merge
        progress.say(f"merging into {self.destination.path}")
        place = identity.source_id(
            self.destination.machine, self.format.name, os.path.realpath(self.destination.path)
        )
        merge.decide(items, place, self.target.is_public)
        if unfit:
            merge.hold(unfit, self.target.no_room)
        self.pruned = merge.stale if self.options.prune else []
        arriving = [*merge.updated.values(), *merge.added]
        leaving = {*self.pruned, *merge.updated}
        staying = [one for one in merge.present if one not in leaving]
        if not (arriving or leaving):
            if merge.declined:
                self._keep_ledger([one.record for one in staying if one.record])
            return []
        progress.say(f"laying out {count(len(arriving), 'entry')}")
        self.target.render(self._edit(items))
        arrived = (
            self._as_given(arriving)
            if self.format.is_lossless()
            else self._read_back(staying, arriving)
        )
        if len(arrived) == len(arriving):
            self._keep_ledger([*(one.record for one in staying if one.record), *arrived.values()])
        return [item for item in arriving if item not in arrived]

    def _keep_ledger(self, records: list[Record]) -> None:
        self.ledger[self.target.ledger_key] = self.merge.tombstones() + records
        self.target.workspace.write(self.ledger_name, ledger.dump(self.ledger), Stage.LEDGER)

    def _edit(self, items: list[Item]) -> Edit:
        merge, originals = self.merge, {}
        for item in (*merge.added, *merge.updated.values()):
            part, where = item.part, item.entry.provenance
            is_copy = part and self.format.copies_files_of(part.format) and item.entry.file
            if (
                is_copy
                and part
                and where
                and where.file
                and part.entries[where.position] == item.candidate.original
            ):
                originals[where] = OriginalFile(part.source, where.file)
        return Edit(
            [item.entry for item in merge.added],
            {old.stored: item.entry for old, item in merge.updated.items()},
            [old.stored for old in self.pruned],
            {one.stored: one.entry for one in merge.present if one.is_untouched},
            {gone.record.file for gone in merge.readded}
            - {one.file for one in self.target.located},
            originals,
            _taken_whole(items, self.format),
        )

    def _as_given(self, arriving: list[Item]) -> dict[Item, Record]:
        """The records for a destination that holds every field, and so need not be read back."""
        file = self.target.ledger_key
        return {
            item: record_of(
                item, identity.fingerprint(item.entry), file, identity.position(item.entry)
            )
            for item in arriving
        }

    def _read_back(self, staying: list[Present], arriving: list[Item]) -> dict[Item, Record]:
        """The records of the items that read back from the planned files."""
        self.final = self._open()
        old, new = [one.stored.entry for one in staying], [item.entry for item in arriving]
        was_there = set(old)
        found = pair(
            [stored.entry for stored in self.final.located],
            [*old, *new],
            (_exactly, lambda entry: _exactly(entry) if entry in was_there else None),
            (_by_context, _by_context),
            (lambda entry: entry.id, lambda entry: entry.id),
        )
        for one, back in zip(staying, found, strict=False):
            self._follow(one, back)
        return {
            item: _as_written(record_of(item), identity.fingerprint(item.entry), item.entry, back)
            for item, back in zip(arriving, found[len(old) :], strict=True)
            if back
        }

    def _follow(self, one: Present, back: Entry | None) -> None:
        """All that was there must still be. What the layout has moved is still memport's."""
        entry, record = one.stored.entry, one.record
        # A dangling link may have got its file, and a bold line may now head a list.
        may_be_structure = entry.text.startswith("**") or links.pointers(entry.text, str)
        if back is None and not may_be_structure:
            place = self.target.workspace.source.where(entry.origin.file, entry.origin.line)
            cause = f'writing here would hide "{excerpt(entry.text)}"'
            raise TargetError(f"{place}: {cause}. Name another place with -o.")
        if not (back and record) or _exactly(back) == _exactly(entry):
            return
        if one.is_untouched:
            _as_written(record, record.given or record.written, one.entry, back)
        else:
            record.position = ""  # Listed anew, it might pass for untouched in the next run.

    def written(self, items: list[Item]) -> Merged:
        notices = self.final.advice()
        if self.merge.stale and not self.pruned:
            stale = count(len(self.merge.stale), "entry")
            message = f"the source no longer has {stale} that it gave; --prune removes such entries"
            notices.append(Notice(Code.STALE, message))
        pruned = [Result(old.entry, "pruned", "no longer in the source") for old in self.pruned]
        return Merged(results_of(items), pruned, notices)


def _as_written(record: Record, given: str, entry: Entry, back: Entry) -> Record:
    record.written = identity.fingerprint(back)
    record.given = "" if given == record.written else given
    record.file, record.position = mask_cached(back.origin.file or ""), identity.position(back)
    record.fields = ledger.hidden_fields(entry, back)
    return record


_exactly = attrgetter("id", "origin.file", "topic", "title", "hook", "project", "paths")


def _by_context(entry: Entry) -> object:
    return identity.key(entry, by_project=True), identity.heading_key(entry)


def _taken_whole(items: Sequence[Item], format: Format) -> Source | None:
    """The source, if it is one store of this format and none of it is held."""
    part = items[0].part
    if (
        part is None
        or not format.copies_files_of(part.format)
        or part.source.named_file
        or not part.reading.is_whole
    ):
        return None
    is_all = len(items) == len(part.entries) and all(
        item.part is part and item.outcome != "held" for item in items
    )
    return part.source if is_all else None
