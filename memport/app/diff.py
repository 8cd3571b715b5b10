"""What was added, removed and changed between two sources."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from memport.app import select as choosing
from memport.app.garbage import gc_paused
from memport.app.memory import Memory
from memport.merge import identity
from memport.merge.match import pair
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


@gc_paused()
def diff(old: Memory, new: Memory) -> Difference:
    """Compare two sources of any formats. An edited entry is paired with what it was."""
    in_new, in_old = (
        choosing.contains(new.entries, old.entries),
        choosing.contains(old.entries, new.entries),
    )
    removed = [entry.masked() for entry in old.entries if not in_new(entry)]
    added = [entry.masked() for entry in new.entries if not in_old(entry)]
    earlier: list[Entry | None] = pair(removed, added, (_note, lambda entry: _note(entry) or False))
    _pair_alike(removed, added, earlier)
    paired = set(map(id, earlier))
    return Difference(
        [entry for entry, was in zip(added, earlier, strict=True) if was is None],
        [entry for entry in removed if id(entry) not in paired],
        [(was, entry) for entry, was in zip(added, earlier, strict=True) if was]
        + list(_recaptioned(old, new)),
    )


def _note(entry: Entry) -> str | None:
    return identity.note_key(entry, by_project=True) or None


def _pair_alike(removed: list[Entry], added: list[Entry], earlier: list[Entry | None]) -> None:
    paired = set(map(id, earlier))
    free = [entry for entry in removed if id(entry) not in paired]
    wanting = [n for n, was in enumerate(earlier) if was is None]
    found = similar.pairs([added[n].text for n in wanting], [entry.text for entry in free], _ALIKE)
    for _, n, m in sorted(found, key=lambda scored: -scored[0]):
        entry, was = added[wanting[n]], free[m]
        is_free = earlier[wanting[n]] is None and id(was) not in paired
        if (
            is_free
            and entry.id != was.id
            and identity.subject_of(entry.topic) == identity.subject_of(was.topic)
        ):
            earlier[wanting[n]] = was
            paired.add(id(was))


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
