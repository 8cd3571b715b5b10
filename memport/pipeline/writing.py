"""Planning one destination: merge, render, read the result back, and keep the ledger."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from memport import progress
from memport.errors import SourceError, TargetError
from memport.model import Entry, Notice, count, excerpt, mask_often
from memport.pipeline import identity, ledger
from memport.pipeline.ledger import Record
from memport.pipeline.merge import Known, Merge, record_of
from memport.pipeline.options import Item, Options
from memport.pipeline.reading import place_of
from memport.pipeline.report import Result
from memport.pipeline.routing import Route
from memport.sources import Source
from memport.stores.target import LEDGER, Destination, Edit, Target
from memport.stores.workspace import Changes, Stage
from memport.text import links


class Written(NamedTuple):
    pruned: list[Result]
    notices: list[Notice]


def plan_route(route: Route, items: list[Item], options: Options, changes: Changes) -> Written:
    """Settle the items, and add to `changes` what their destination needs."""
    before = dict(changes)
    unfit: dict[Item, str] = {}
    try:
        while True:
            attempt = _Attempt(route, changes, options)
            missing = attempt.run(items, unfit)
            if not missing:
                return attempt.written()
            unfit |= dict.fromkeys(missing, attempt.target.no_room)
            changes.clear()
            changes.update(before)
    except SourceError as error:
        raise TargetError(str(error)) from error


class _Attempt:
    def __init__(self, route: Route, changes: Changes, options: Options) -> None:
        assert route.path
        self.format, self.options = route.format, options
        self.destination = Destination(route.path, changes, route.project)
        self.target = self.final = self._open()
        self.ledger_name = self.target.ledger_folder + LEDGER
        self.ledger = ledger.load(self.target.work, self.ledger_name)
        records = self.ledger.get(self.target.ledger_key, [])
        if not self.target.has_any({record.file for record in records if record.written}):
            records = [record for record in records if not record.written]  # Start afresh.
        self.merge = Merge(self.target.stored, records, options, route.format.projects != "one")
        self.pruned: list[Known] = []

    def _open(self) -> Target:
        assert self.format.target
        return self.format.target(self.destination)

    def run(self, items: list[Item], unfit: dict[Item, str]) -> list[Item]:
        """Return the items that did not read back. With those held, another attempt is needed."""
        merge = self.merge
        for item in items:
            item.outcome = None
        progress.say(f"merging into {self.destination.path}")
        place = place_of(self.format.name, os.path.realpath(self.destination.path))
        merge.decide(items, place, self.target.is_public, unfit)
        self.pruned = merge.stale if self.options.prune else []
        arriving = [*merge.updated.values(), *merge.added]
        leaving = {*self.pruned, *merge.updated}
        staying = [known for known in merge.present if known not in leaving]
        records = merge.tombstones()
        if arriving or leaving:
            progress.say(f"laying out {count(len(arriving), 'entry')}")
            self.target.render(self._edit(items, staying))
            stayed, arrived = self._read_back(staying, arriving)
            if missing := [
                item for item, back in zip(arriving, arrived, strict=True) if back is None
            ]:
                return missing
            records += filter(None, map(self._kept_record, staying, stayed))
            records += [
                self._record(item, back) for item, back in zip(arriving, arrived, strict=True)
            ]
        else:
            records += [known.record for known in staying if known.record]
        if arriving or leaving or merge.declined:
            records += map(record_of, merge.declined)
            self.ledger[self.target.ledger_key] = records
            self.target.work.write(self.ledger_name, ledger.dump(self.ledger), Stage.LEDGER)
        return []

    def _edit(self, items: list[Item], staying: list[Known]) -> Edit:
        merge, edit = self.merge, Edit()
        edit.add = [item.entry for item in merge.added]
        edit.replace = {
            known.stored: item.entry for known, item in merge.updated.items() if known.stored
        }
        edit.remove = [known.stored for known in self.pruned if known.stored]
        edit.movable = {
            known.stored: known.entry
            for known in staying
            if known.is_untouched and known.stored and known.entry
        }
        edit.leftovers = {known.record.file for known in merge.readded if known.record}
        edit.leftovers -= {stored.file for stored in self.target.stored}
        if self.format.copies_files:
            for item in (*merge.added, *merge.updated.values()):
                if item.part and item.part.format is self.format and item.file and item.entry.file:
                    edit.originals[id(item.entry)] = item.part.source, item.file
            edit.twin = _taken_whole(items, self.format.name)
        return edit

    def _read_back(
        self, staying: list[Known], arriving: list[Item]
    ) -> tuple[list[Entry], list[Entry | None]]:
        """How each entry reads from the planned files. All that was there must still be."""
        old = [known.stored.entry for known in staying if known.stored]
        new = [item.entry for item in arriving]
        if self.format.lossless:
            return old, list(new)
        self.final = self._open()
        was_there = set(map(id, old))
        found = ledger.pair(
            [stored.entry for stored in self.final.stored],
            [*old, *new],
            (_exactly, lambda entry: _exactly(entry) if id(entry) in was_there else None),
            (_by_context, _by_context),
            (lambda entry: entry.id, lambda entry: entry.id),
        )
        for position, entry in enumerate(old):
            if found[position] is None and links.pointers(entry.text, str):
                found[position] = entry  # A dangling link has got its file, and is a pointer now.
            elif found[position] is None:
                raise TargetError(
                    f"{self.target.work.where(entry.origin.file, entry.origin.line)}: writing here "
                    f'would hide "{excerpt(entry.text)}". Name another place with -o.'
                )
        return found[: len(old)], found[len(old) :]

    def _kept_record(self, known: Known, back: Entry) -> Record | None:
        """An entry that the layout has moved reads back differently, but is still memport's."""
        record = known.record
        if (
            not (record and known.is_untouched and known.entry and known.stored)
            or back is known.stored.entry
        ):
            return record
        if _exactly(back) == _exactly(known.stored.entry):
            return record
        return _as_written(record, record.given or record.written, known.entry, back)

    def _record(self, item: Item, back: Entry | None) -> Record:
        assert back
        given = identity.mark(item.entry)
        if self.format.lossless:
            return record_of(item, given, self.target.ledger_key, identity.position(back))
        return _as_written(record_of(item), given, item.entry, back)

    def written(self) -> Written:
        notices = self.final.advice()
        if self.merge.stale and not self.pruned:
            stale = count(len(self.merge.stale), "entry")
            message = f"the source no longer has {stale} that it gave; --prune removes such entries"
            notices.append(Notice("stale", message))
        reason = "no longer in the source"
        return Written(
            [Result(known.entry, "pruned", reason) for known in self.pruned if known.entry], notices
        )


def _as_written(record: Record, given: str, entry: Entry, back: Entry) -> Record:
    record.written = identity.mark(back)
    record.given = "" if given == record.written else given
    record.file, record.position = mask_often(back.origin.file or ""), identity.position(back)
    record.fields = ledger.unshown(entry, back)
    return record


def _exactly(entry: Entry) -> object:
    return (
        entry.id,
        entry.origin.file,
        entry.topic,
        entry.title,
        entry.hook,
        entry.project,
        entry.paths,
    )


def _by_context(entry: Entry) -> object:
    return entry.id, identity.reach(entry, by_project=True), identity.about(entry)


def _taken_whole(items: Sequence[Item], format: str) -> Source | None:
    """The source, if it is one store of this format and none of it is held."""
    part = items[0].part
    if part is None or part.format.name != format or part.source.focus or not part.is_whole:
        return None
    is_all = len(items) == len(part.entries) and all(
        item.part is part and item.outcome != "held" for item in items
    )
    return part.source if is_all else None
