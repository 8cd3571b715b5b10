"""Deciding, for each entry, whether it is new, present, an update, in conflict, or held."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memport.contract import Located
from memport.merge import identity, ledger
from memport.merge.candidate import Candidate, Policy, Result
from memport.merge.ledger import Link, Record
from memport.model import Entry, Outcome, normalise
from memport.secrets import MASK, mask

if TYPE_CHECKING:
    from memport.app.memory import SourceMemory

_DECLINED = "turned down in --review; --readd brings it back"
_REMOVED = "edited or removed in the target; --readd brings it back"
_PERSONAL = "personal, and git would pick it up; --include-personal takes it"
_CLASH = "differs from the one in the target, so both are kept"
_REPEAT = "repeats an earlier entry"


class Item:
    """A candidate while it is being decided."""

    def __init__(self, candidate: Candidate, sources: dict[str, "SourceMemory"]) -> None:
        provenance = candidate.original.provenance
        self.candidate, self.entry = candidate, candidate.entry
        self.place = provenance.source.id if provenance else ""
        self.came_from = provenance.copied_from if provenance else ""
        self.part = sources.get(self.place)
        self.key, self.slot = ("", ""), ""
        self.outcome: Outcome | None = None
        self.reason: str | None = None

    def settle(self, outcome: Outcome, reason: str | None = None) -> None:
        self.outcome, self.reason = outcome, reason


def results_of(items: Iterable[Item]) -> dict[int, Result]:
    return {
        item.candidate.number: Result(item.candidate.original, item.outcome or "held", item.reason)
        for item in items
    }


class Present:
    """An entry in the destination. With no record, it is a person's."""

    __slots__ = ("about", "entry", "is_untouched", "key", "record", "stored")

    def __init__(self, stored: Located, link: Link | None, by_project: bool) -> None:
        self.stored = stored
        self.entry = ledger.restored(stored.entry, link)
        self.record = link.record if link else None
        self.is_untouched = link is not None and link.is_untouched
        self.key = identity.key(self.entry, by_project=by_project)
        self.about = identity.heading_key(self.entry)


class Gone:
    """An entry that the ledger knows and the destination lacks: a person did not want it."""

    __slots__ = ("about", "key", "record")

    def __init__(self, record: Record) -> None:
        self.record, self.key, self.about = record, (record.id, record.reach), record.about


Known = Present | Gone


class Merge:
    def __init__(
        self,
        stored: Sequence[Located],
        records: Sequence[Record],
        options: Policy,
        by_project: bool,
    ) -> None:
        self.options, self.by_project = options, by_project
        links = ledger.link(records, [one.entry for one in stored])
        linked = {link.record for link in links if link}
        self.present = [Present(*both, by_project) for both in zip(stored, links, strict=True)]
        self.gone = [Gone(record) for record in records if record not in linked]
        self.added: list[Item] = []
        self.updated: dict[Present, Item] = {}
        self.readded: dict[Gone, Item] = {}
        self.declined: list[Item] = []
        self.stale: list[Present] = []  # memport's own, untouched, and no longer in their source.
        self._claimed: set[Known] = set()
        self._repeats: list[tuple[Item, Item]] = []  # Each with the item that it repeats.

    def decide(self, items: Sequence[Item], place: str, is_public: Callable[[], bool]) -> None:
        """Settle each item. `place` is the destination's own."""
        firsts, self._repeats = self._without_repeats(items)
        known: list[Known] = [*self.present, *self.gone]
        new = self._match_texts(firsts, known, place) if known else firsts
        superseded = self._no_longer_in_source(items, known) if known else []
        self._settle_new_texts(new, superseded)
        whole = (
            {part.info.id for part in _parts_of(items) if part.reading.is_whole} if known else ()
        )
        self.stale = [
            one
            for one, record in superseded
            if isinstance(one, Present) and one.is_untouched
            if record.place in whole and one not in self._claimed
        ]
        self._hold_what_is_unwanted(is_public)

    def hold(self, items: Iterable[Item], reason: str) -> None:
        for item in items:
            item.settle("held", reason)
        self.added = [item for item in self.added if item.outcome != "held"]
        self.updated = {old: item for old, item in self.updated.items() if item.outcome != "held"}
        for item, first in self._repeats:
            item.settle(
                *(("held", first.reason) if first.outcome == "held" else ("present", _REPEAT))
            )

    def tombstones(self) -> list[Record]:
        """The records of what stays away from the destination."""
        back = {gone for gone, item in self.readded.items() if item.outcome != "held"}
        return [gone.record for gone in self.gone if gone not in back] + [
            record_of(item) for item in self.declined
        ]

    def _without_repeats(self, items: Iterable[Item]) -> tuple[list[Item], list[tuple[Item, Item]]]:
        """Identical text is kept twice only under different headings of one source."""
        firsts, repeats = [], []
        seen: dict[tuple[str, str], Item] = {}
        twins: dict[tuple[tuple[str, str], str, str], Item] = {}
        for item in items:
            key = item.key = identity.key(item.entry, by_project=self.by_project)
            item.slot = identity.note_key(item.entry, by_project=self.by_project)
            first = seen.setdefault(key, item)
            if first is not item:
                first_text, text = normalise(first.entry.text), normalise(item.entry.text)
                about = identity.heading_key(item.entry)
                twins.setdefault((key, first_text, identity.heading_key(first.entry)), first)
                if text != first_text or (about and item.part is first.part):
                    first = twins.setdefault((key, text, about), item)
            if first is item:
                firsts.append(item)
            else:
                repeats.append((item, first))
        return firsts, repeats

    def _match_texts(self, items: list[Item], known: list[Known], place: str) -> list[Item]:
        """Find identical text, under the same heading first. Return the items that have none."""
        exact: dict[object, list[Known]] = defaultdict(list)
        loose: dict[object, list[Known]] = defaultdict(list)
        by_id: dict[object, list[Known]] = defaultdict(list)
        for one in reversed(known):
            exact[one.key, one.about].append(one)
            loose[one.key].append(one)
            by_id[one.key[0]].append(one)
        passes: list[Callable[[Item], list[Known] | None]] = [
            lambda item: exact.get((item.key, identity.heading_key(item.entry))),
            lambda item: loose.get(item.key),
            # On its way home, an entry may have lost the name that its project has here.
            lambda item: by_id.get(item.entry.id) if item.came_from == place else None,
        ]
        for candidates_of in passes:
            items = [item for item in items if not self._claim(item, candidates_of(item) or [])]
        return items

    def _claim(self, item: Item, candidates: list[Known]) -> bool:
        while candidates and candidates[-1] in self._claimed:
            candidates.pop()
        for known in reversed(candidates):
            if known in self._claimed:
                continue
            if isinstance(known, Gone):
                self._settle_gone(item, known)
            elif _has_other_secrets(known.entry, item.entry):
                continue
            elif _has_changed(known, item) and _may_replace(known, item):
                self._update(known, item)
            else:
                item.settle("present")
            self._claimed.add(known)
            return True
        return False

    def _no_longer_in_source(
        self, items: Sequence[Item], known: list[Known]
    ) -> list[tuple[Known, Record]]:
        """What no item has claimed, less what was only filtered out or sent to another store."""
        here = {item.entry.provenance for item in items}
        parts = _parts_of(items)
        elsewhere = {
            (part.info.id, one.id)
            for part in parts
            for one in part.entries
            if one.provenance not in here
        }
        return [
            (one, one.record)
            for one in known
            if one.record and one not in self._claimed
            if (one.record.place, one.record.id) not in elsewhere
        ]

    def _settle_new_texts(self, items: list[Item], superseded: list[tuple[Known, Record]]) -> None:
        """New text is an update or a conflict if the note that it belongs to is already there."""
        earlier: dict[tuple[str, str], list[Known]] = defaultdict(list)
        for known, record in reversed(superseded):
            earlier[record.place, record.slot].append(known)
        there = self.present if items else ()
        holders = {
            identity.note_key(one.entry, by_project=self.by_project): "target" for one in there
        }
        for item in items:
            if not item.slot:
                self._add(item)
            elif versions := earlier.get((item.place, item.slot)):
                self._settle_new_version(item, versions.pop())
            else:
                self._add(item, is_clash=holders.setdefault(item.slot, item.place) != item.place)

    def _settle_new_version(self, item: Item, old: Known) -> None:
        if isinstance(old, Present) and _may_replace(old, item):
            self._update(old, item)
        elif isinstance(old, Gone) and old.record.position not in self._positions_of_others:
            self._settle_gone(item, old)
        else:
            self._add(item, is_clash=True)
            if old.record:
                old.record.slot = ""  # The new copy takes over.

    @cached_property
    def _positions_of_others(self) -> set[str]:
        """Where a person's entries stand: one in a note's place is that note, edited."""
        return {identity.position(one.stored.entry) for one in self.present if not one.record}

    def _settle_gone(self, item: Item, gone: Gone) -> None:
        if self.options.readd:
            self._add(item)
            self.readded[gone] = item
        else:
            item.settle("held", _REMOVED if gone.record.written else _DECLINED)

    def _add(self, item: Item, *, is_clash: bool = False) -> None:
        item.outcome, item.reason = ("conflict", _CLASH) if is_clash else ("added", None)
        self.added.append(item)

    def _update(self, old: Present, item: Item) -> None:
        self._claimed.add(old)
        item.settle("updated")
        self.updated[old] = item

    def _hold_what_is_unwanted(self, is_public: Callable[[], bool]) -> None:
        arriving = [*self.added, *self.updated.values()]
        personal = [item for item in arriving if item.entry.personal]
        if personal and not self.options.include_personal and is_public():
            self.hold(personal, _PERSONAL)
        self.declined = [item for item in arriving if item.candidate.is_declined]
        self.hold(self.declined, _DECLINED)


def record_of(item: Item, written: str = "", file: str = "", position: str = "") -> Record:
    """Without the last three, the record of an item that was turned down."""
    about = identity.heading_key(item.entry)
    return Record(*item.key, about, item.place, item.slot, "", written, file, position)


def _parts_of(items: Sequence[Item]) -> list["SourceMemory"]:
    return list({item.place: item.part for item in items if item.part}.values())


def _has_changed(old: Present, item: Item) -> bool:
    """Whether the source has changed something other than the text, such as a hook."""
    if old.record is None:
        return False
    given = old.record.given or old.record.written
    return given != identity.fingerprint(item.entry) or old.record.slot != item.slot


def _may_replace(old: Present, item: Item) -> bool:
    """Only memport's untouched copy from the same source, and never a secret by its mask."""
    if not (old.is_untouched and old.record and old.record.place == item.place != ""):
        return False
    new = item.entry
    is_masked = any(
        MASK in (text or "") for text in (new.text, new.title, new.hook, new.description)
    )
    return not is_masked or old.entry.masked() is old.entry


def _has_other_secrets(old: Entry, new: Entry) -> bool:
    """Two texts with one id differ at most in their secrets. A mask stands for any secret."""
    if old.text == new.text or normalise(old.text) == normalise(new.text):
        return False
    return mask(old.text) != old.text and mask(new.text) != new.text
