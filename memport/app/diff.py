"""What was added, removed and changed between two sources."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from memport.app import select
from memport.app.memory import Memory
from memport.merge.ledger.record import NOTHING
from memport.merge.match import Matching
from memport.model import Entry
from memport.text import similar

_ALIKE = 60
_WORD = r"[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+|\s+|."


class Difference(NamedTuple):
    """All its entries are masked."""

    added: list[Entry]
    removed: list[Entry]
    changed: list[tuple[Entry, Entry]]

    @property
    def sizes(self) -> tuple[int, int, int]:
        return len(self.added), len(self.removed), len(self.changed)

    def __bool__(self) -> bool:
        return any(self.sizes)

    def as_json(self) -> dict[str, Any]:
        return {
            "added": [entry.as_json() for entry in self.added],
            "removed": [entry.as_json() for entry in self.removed],
            "changed": [{"old": old.as_json(), "new": new.as_json()} for old, new in self.changed],
        }


def diff(old: Memory, new: Memory) -> Difference:
    """Compare two sources of any formats. An edited entry is paired with what it was."""
    in_new, in_old = (
        select.contains(new.entries, old.entries),
        select.contains(old.entries, new.entries),
    )
    removed = [entry.masked() for entry in old.entries if not in_new(entry)]
    added = [entry.masked() for entry in new.entries if not in_old(entry)]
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
    )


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
        entry, was = added[wanting[n]], removed[free[m]]
        is_free = wanting[n] not in pairs and free[m] not in paired
        if is_free and entry.id != was.id and entry.subject == was.subject:
            pairs[wanting[n]] = free[m]
            paired.add(free[m])
    return pairs


def _recaptioned(old: Memory, new: Memory) -> Iterator[tuple[Entry, Entry]]:
    """Notes whose text is the same, but whose hook or description may hold another fact."""
    notes = {(entry.id, entry.file, entry.project): entry for entry in old.entries if entry.file}
    for entry in new.entries:
        was = notes.get((entry.id, entry.file, entry.project)) if entry.file else None
        captions = ((was.hook, entry.hook), (was.description, entry.description)) if was else ()
        if was and any(before and after and before != after for before, after in captions):
            yield was.masked(), entry.masked()


def wording(entry: Entry, other: Entry) -> str:
    """An entry's text, after those of its captions that differ from the other's."""
    captions = ((entry.hook, other.hook), (entry.description, other.description))
    return "\n".join([*(own for own, its in captions if own and its and own != its), entry.text])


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
