"""What was added, removed and changed between two sources."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from memport.app.diff import forgotten
from memport.app.diff.forgotten import Loss, Side
from memport.app.memory import Memory, gather
from memport.contract import Store
from memport.machine import projects
from memport.merge.ledger.record import NOTHING
from memport.merge.match import Matching
from memport.model import Entry
from memport.notices import Code, Notice
from memport.secrets import MASK
from memport.text import bullets, similar

_ALIKE = 60
_WORD = r"[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+|\s+|."


class Difference(NamedTuple):
    """All its entries are masked. The first three compare wording, and the next two meaning."""

    added: list[Entry]
    removed: list[Entry]
    changed: list[tuple[Entry, Entry]]
    forgotten: Sequence[Loss] = ()  # What the old side says, and the new one says nowhere.
    learned: Sequence[Loss] = ()  # The same, the other way round.
    notices: Sequence[Notice] = ()  # What either side lacks. A gap is never called forgotten.

    @property
    def reworded(self) -> tuple[list[Entry], list[Entry]]:
        """The removed and the added entries that are not simply forgotten or learned."""
        gone, come = (
            {one.entry for one in losses if one.is_all} for losses in (self.forgotten, self.learned)
        )
        return (
            [entry for entry in self.removed if entry not in gone],
            [entry for entry in self.added if entry not in come],
        )

    @property
    def length(self) -> int:
        """How many things there are to show a person."""
        return sum(map(len, (self.forgotten, self.learned, self.changed, *self.reworded)))

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed)

    def as_json(self) -> dict[str, Any]:
        return {
            "forgotten": [one.as_json() for one in self.forgotten],
            "learned": [one.as_json() for one in self.learned],
            "added": [entry.as_json() for entry in self.added],
            "removed": [entry.as_json() for entry in self.removed],
            "changed": [{"old": old.as_json(), "new": new.as_json()} for old, new in self.changed],
            "notices": [notice.as_json() for notice in self.notices],
        }


def diff(old: Memory, new: Memory) -> Difference:
    """Compare two sources of any formats. An edited entry is paired with what it was."""
    empty = [one for side in (old, new) for one in side.notices if one.code is Code.NO_MEMORY]
    old, new = _narrowed(old, new), _narrowed(new, old)
    before, after = forgotten.sides(old.entries, new.entries)
    removed, added = list(before.own.values()), list(after.own.values())
    matching = Matching(
        range(len(removed)), range(len(added)), lambda _: NOTHING, lambda _: NOTHING
    )
    pairs = matching.by_key(lambda n: _note(removed[n]), lambda n: _note(added[n])).pairs
    pairs |= _pair_alike(removed, added, pairs)
    paired = set(pairs.values())
    return Difference(
        [entry for n, entry in enumerate(added) if n not in pairs],
        [entry for n, entry in enumerate(removed) if n not in paired],
        [(removed[pairs[n]], added[n]) for n in sorted(pairs)] + list(_recaptioned(old, new)),
        [] if new.gaps else _losses(before, after),
        [] if old.gaps else _losses(after, before),
        [*empty, *old.gaps, *new.gaps],
    )


def _losses(side: Side, other: Side) -> list[Loss]:
    return [loss for losses in forgotten.lost(side, other).values() for loss in losses]


def _narrowed(memory: Memory, other: Memory) -> Memory:
    """Narrow a snapshot to the stores that the other side has, unless that is a snapshot too."""
    stores = [one.store or Store(one.format.name, Path()) for one in other.sources]
    stores += other.missing
    saved = [one for one in memory.sources if one.info.is_snapshot and one.store]
    same_format = [one for one in saved if one.format.name in {store.format for store in stores}]
    if not same_format or any(one.info.is_snapshot for one in other.sources):
        return memory
    by_store = {one: one.store for one in same_format if one.store}
    if not (other.missing or any(one.store for one in other.sources)):
        paths = {Path(one.info.named_as) for one in other.sources}
        return gather(
            [one for one, store in by_store.items() if store.path in paths] or same_format
        )
    live = {(store.format, store.path) for store in stores}
    chosen = [one for one, store in by_store.items() if (store.format, store.path) in live]
    for name_of in (str, projects.short_name):  # On another machine, a project has another path.
        wanted = {_place_of(store, name_of) for store in stores}
        chosen = chosen or [
            one for one, store in by_store.items() if _place_of(store, name_of) in wanted
        ]
    return gather(chosen)


def _place_of(store: Store, name_of: Callable[[str], str]) -> object:
    return store.format, store.project and name_of(store.project), store.user_level, store.agent


def _note(entry: Entry) -> object:
    name = entry.file or (entry.title and (entry.origin.file, entry.topic, entry.title))
    return name and (entry.project_key, name)


def _pair_alike(removed: list[Entry], added: list[Entry], known: dict[int, int]) -> dict[int, int]:
    """Pair further added entries with the removed ones that they most resemble, by position."""
    paired = set(known.values())
    free = [n for n in range(len(removed)) if n not in paired]
    wanting = [n for n in range(len(added)) if n not in known]
    found = similar.pairs([added[n].text for n in wanting], [removed[n].text for n in free], _ALIKE)
    pairs: dict[int, int] = {}
    for _, n, m in sorted(found, key=lambda scored: -scored[0]):
        if wanting[n] in pairs or free[m] in paired:
            continue
        entry, was = added[wanting[n]], removed[free[m]]
        is_moved = entry.id == was.id and MASK not in entry.text
        if not is_moved and entry.subject == was.subject:
            pairs[wanting[n]] = free[m]
            paired.add(free[m])
    return pairs


def _recaptioned(old: Memory, new: Memory) -> Iterator[tuple[Entry, Entry]]:
    """Yield the notes whose text is the same, but not their title, hook, description or kind."""
    is_same_format = {one.format for one in old.sources} == {one.format for one in new.sources}
    has_several = len({entry.project for entry in old.entries}) > 1

    def key(entry: Entry) -> object:
        return entry.id, entry.file, entry.project if has_several else None

    notes = defaultdict(list)
    for entry in old.entries:
        notes[key(entry)].append(entry)
    for entry in new.entries:
        earlier = notes.get(key(entry), []) if entry.is_note else []
        if earlier and all(_has_new_captions(was, entry, is_same_format) for was in earlier):
            yield earlier[0].masked(), entry.masked()


def _has_new_captions(was: Entry, entry: Entry, is_same_format: bool) -> bool:
    """Between two formats, a caption that only one of them can hold is no change."""
    both = zip(_captions(was), _captions(entry), strict=True)
    if is_same_format:
        return any(before != after for before, after in both)
    return bool(entry.file) and any(before and after and before != after for before, after in both)


def _captions(entry: Entry) -> tuple[str | None, ...]:
    return entry.title, entry.hook, entry.description, entry.kind


def place_of(entry: Entry) -> str:
    """Return whom or what an entry is about, where only its file or its headings say so."""
    headings = entry.topic if entry.subject else bullets.own_headings(entry.topic)
    project = projects.short_name(entry.project) if entry.project else ""
    return ": ".join(filter(None, [project, "/".join(headings)]))


def wording(entry: Entry, other: Entry) -> str:
    """Return an entry's text, after those of its captions that differ from the other's."""
    if not (entry.is_note and other.is_note):
        return entry.text
    both = zip(_captions(entry), _captions(other), strict=True)
    return "\n".join([*(own for own, its in both if own and own != its), entry.text])


def word_changes(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Yield ("=", words), ("-", words) and ("+", words), in reading order."""
    from rapidfuzz.distance import Levenshtein

    before, after = re.findall(_WORD, old, re.DOTALL), re.findall(_WORD, new, re.DOTALL)
    gone = come = ""
    steps: Sequence[Any] = [
        *Levenshtein.opcodes(before, after, score_hint=64),
        ("equal", 0, 0, 0, 0),
    ]
    for tag, start, end, new_start, new_end in steps:
        same = "".join(before[start:end])
        if tag != "equal" or (same == " " and gone and come):
            gone, come = gone + same, come + "".join(after[new_start:new_end])
            continue
        yield from ((sign, text) for sign, text in (("-", gone), ("+", come), ("=", same)) if text)
        gone = come = ""
