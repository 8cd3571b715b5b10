"""Deciding, for each entry, whether it is new, present, an update, in conflict, or held."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from memport.model import Entry, normalise
from memport.pipeline import identity, ledger
from memport.pipeline.ledger import Record
from memport.pipeline.options import Item, Options
from memport.secrets import MASK, mask
from memport.stores.target import Stored

DECLINED = "turned down in --review; --readd brings it back"
_REMOVED = "edited or removed in the target; --readd brings it back"
_PERSONAL = "personal, and git would pick it up; --include-personal takes it"
_CLASH = "differs from the one in the target, so both are kept"
_REPEAT = "repeats an earlier entry"


class Known:
    """Something that a destination holds, or that its ledger says it once held."""

    __slots__ = ("about", "entry", "is_claimed", "is_untouched", "key", "record", "stored")

    def __init__(
        self, key: tuple[str, str], about: str, record: Record | None, stored: Stored | None = None,
        entry: Entry | None = None, is_untouched: bool = False,
    ) -> None:  # fmt: skip
        self.key, self.about, self.record = key, about, record
        self.stored, self.entry, self.is_untouched = stored, entry, is_untouched
        self.is_claimed = False


class Merge:
    def __init__(
        self,
        stored: Sequence[Stored],
        records: Sequence[Record],
        options: Options,
        by_project: bool,
    ) -> None:
        self.options, self.by_project = options, by_project
        self.present: list[Known] = []
        links = ledger.link(records, [one.entry for one in stored])
        for one, link in zip(stored, links, strict=True):
            entry = ledger.restored(one.entry, link)
            record, is_untouched = link or (None, False)
            self.present.append(
                Known(self.key(entry), identity.about(entry), record, one, entry, is_untouched)
            )
        linked = {id(link.record) for link in links if link}
        self.gone = [
            Known((record.id, record.reach), record.about, record)
            for record in records
            if id(record) not in linked
        ]
        self.added: list[Item] = []
        self.updated: dict[Known, Item] = {}
        self.stale: list[Known] = []  # memport's own, untouched, and no longer in their source.
        self.declined: list[Item] = []
        self.readded: dict[Known, Item] = {}

    def tombstones(self) -> list[Record]:
        """The records of what stays away from the destination."""
        back = {known for known, item in self.readded.items() if item.outcome != "held"}
        return [known.record for known in self.gone if known.record and known not in back]

    def key(self, entry: Entry) -> tuple[str, str]:
        return entry.id, identity.reach(entry, by_project=self.by_project)

    def decide(
        self,
        items: Sequence[Item],
        place: str,
        is_public: Callable[[], bool],
        unfit: Mapping[Item, str],
    ) -> None:
        """Settle each item. `place` is the destination's, and `unfit` what it could not take."""
        firsts, repeats = self._without_repeats(items)
        unmatched = self._match(firsts, place) if self.present or self.gone else firsts
        elsewhere = self._ids_that_went_elsewhere(items)
        self._settle_new(unmatched, elsewhere)
        self._hold_back(is_public)
        self.hold(list(unfit), next(iter(unfit.values()), ""))
        places = (
            {item.place for item in items if item.part and item.part.is_whole}
            if self.present
            else ()
        )
        self.stale = [
            known
            for known in self.present
            if known.record and known.is_untouched and known.record.place in places
            and not known.is_claimed and (known.record.place, known.record.id) not in elsewhere
        ]  # fmt: skip
        for item, first in repeats:
            item.settle(
                *(("held", first.reason) if first.outcome == "held" else ("present", _REPEAT))
            )

    def _without_repeats(self, items: Iterable[Item]) -> tuple[list[Item], list[tuple[Item, Item]]]:
        firsts, repeats = [], []
        seen: dict[tuple[str, str], Item] = {}
        twins: dict[tuple[tuple[str, str], str, str], Item] = {}
        for item in items:
            key = item.key = self.key(item.entry)
            item.slot = identity.slot(item.entry, by_project=self.by_project)
            first = seen.setdefault(key, item)
            if first is not item:
                # Identical text is kept twice only under other headings of one source.
                twins.setdefault(
                    (key, normalise(first.entry.text), identity.about(first.entry)), first
                )
                text, about = normalise(item.entry.text), identity.about(item.entry)
                is_plain = text == normalise(first.entry.text) and not (
                    about and item.part is first.part
                )
                first = first if is_plain else twins.setdefault((key, text, about), item)
            if first is item:
                firsts.append(item)
            else:
                repeats.append((item, first))
        return firsts, repeats

    def _match(self, items: list[Item], place: str) -> list[Item]:
        """Find identical text, under the same heading first. Return the items that have none."""
        exact: dict[object, list[Known]] = defaultdict(list)
        loose: dict[object, list[Known]] = defaultdict(list)
        by_id: dict[object, list[Known]] = defaultdict(list)
        for known in reversed([*self.present, *self.gone]):
            exact[known.key, known.about].append(known)
            loose[known.key].append(known)
            by_id[known.key[0]].append(known)
        passes: list[Callable[[Item], list[Known] | None]] = [
            lambda item: exact.get((item.key, identity.about(item.entry))),
            lambda item: loose.get(item.key),
            # On its way home, an entry may have lost the name that its project has here.
            lambda item: by_id.get(item.entry.id) if item.came_from == place else None,
        ]
        for candidates_of in passes:
            items = [item for item in items if not self._claim(item, candidates_of(item) or [])]
        return items

    def _claim(self, item: Item, candidates: list[Known]) -> bool:
        while candidates and candidates[-1].is_claimed:
            candidates.pop()
        free = (known for known in reversed(candidates) if not known.is_claimed)
        known = next(
            (known for known in free if not _has_other_secrets(known.entry, item.entry)), None
        )
        if known is None:
            return False
        known.is_claimed = True
        if known.entry is None:
            self._settle_gone(item, known)
        elif known.record and self._has_changed(known, item) and self._is_own(known, item):
            self._update(known, item)
        else:
            item.settle("present")
        return True

    def _settle_gone(self, item: Item, known: Known) -> None:
        assert known.record
        if self.options.readd:
            self._add(item)
            self.readded[known] = item
        else:
            item.settle("held", _REMOVED if known.record.written else DECLINED)

    def _is_own(self, known: Known, item: Item) -> bool:
        """Whether this is memport's untouched copy, from the item's source, and safe to replace."""
        assert known.entry
        if not (known.is_untouched and known.record and known.record.place == item.place != ""):
            return False
        new = item.entry
        is_masked = any(
            MASK in (text or "") for text in (new.text, new.title, new.hook, new.description)
        )
        return not is_masked or known.entry.masked() is known.entry

    def _has_changed(self, known: Known, item: Item) -> bool:
        assert known.record
        record, entry = known.record, item.entry
        is_same = (record.given or record.written) == identity.mark(entry)
        return not is_same or record.slot != item.slot

    def _update(self, known: Known, item: Item) -> None:
        known.is_claimed = True
        item.settle("updated")
        self.updated[known] = item

    def _ids_that_went_elsewhere(self, items: Sequence[Item]) -> set[tuple[str, str]]:
        """What the sources still have, though it was filtered out or sent to another store."""
        if not (self.present or self.gone):
            return set()
        here = {id(item.original) for item in items}
        parts = {item.place: item.part for item in items if item.part}
        return {
            (place, entry.id)
            for place, part in parts.items()
            for entry in part.entries
            if id(entry) not in here
        }

    def _settle_new(self, items: list[Item], elsewhere: set[tuple[str, str]]) -> None:
        """New text is an update or a conflict if the note that it belongs to is already there."""
        earlier: dict[tuple[str, str], list[Known]] = defaultdict(list)
        for known in reversed([*self.present, *self.gone]) if items else ():
            record = known.record
            if record and not known.is_claimed and (record.place, record.id) not in elsewhere:
                earlier[record.place, record.slot].append(known)
        holders = {self._slot(one.entry): "" for one in self.present if one.entry} if items else {}
        for item in items:
            slot = item.slot
            if slot and (versions := earlier.get((item.place, slot))):
                self._settle_new_version(item, versions.pop())
            else:
                self._add(
                    item, is_clash=bool(slot) and holders.setdefault(slot, item.place) != item.place
                )

    def _settle_new_version(self, item: Item, known: Known) -> None:
        assert known.record
        is_there = known.entry is not None or known.record.position in self._positions_of_others
        if known.entry and self._is_own(known, item):
            self._update(known, item)
        elif is_there:
            known.record.slot = ""  # The new copy takes over.
            self._add(item, is_clash=True)
        else:
            self._settle_gone(item, known)

    @cached_property
    def _positions_of_others(self) -> set[str]:
        """Where a person's entries stand: one in a note's place is that note, edited."""
        others = (known.stored for known in self.present if not known.record)
        return {identity.position(stored.entry) for stored in others if stored}

    def _add(self, item: Item, *, is_clash: bool = False) -> None:
        item.outcome, item.reason = ("conflict", _CLASH) if is_clash else ("added", None)
        self.added.append(item)

    def _slot(self, entry: Entry) -> str:
        return identity.slot(entry, by_project=self.by_project)

    def _hold_back(self, is_public: Callable[[], bool]) -> None:
        arriving = [*self.added, *self.updated.values()]
        declined = {id(entry) for entry in self.options.declined}
        personal = (
            []
            if self.options.include_personal
            else [item for item in arriving if item.entry.personal]
        )
        if personal and is_public():
            self.hold(personal, _PERSONAL)
        self.declined = (
            [item for item in arriving if id(item.original) in declined] if declined else []
        )
        self.hold(self.declined, DECLINED)

    def hold(self, items: Sequence[Item], reason: str) -> None:
        for item in items:
            item.settle("held", reason)
        if items:
            self.added = [item for item in self.added if item.outcome != "held"]
            self.updated = {
                known: item for known, item in self.updated.items() if item.outcome != "held"
            }


def record_of(item: Item, written: str = "", file: str = "", position: str = "") -> Record:
    """Without the last three, the record of an item that was turned down."""
    entry = item.entry
    return Record(
        *item.key, identity.about(entry), item.place, item.slot, "", written, file, position
    )


def _has_other_secrets(old: Entry | None, new: Entry) -> bool:
    """Two texts with one id differ at most in their secrets. A mask stands for any secret."""
    if old is None or old.text == new.text or normalise(old.text) == normalise(new.text):
        return False
    return mask(old.text) != old.text and mask(new.text) != new.text
