"""What one memory says and another no longer does, statement by statement."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from memport.app.diff import presence
from memport.app.diff.presence import Project
from memport.model import Entry
from memport.text.statements.losses import losses
from memport.text.statements.sentences import Span, is_prose, sentences
from memport.text.statements.statement import Statement


class Loss(NamedTuple):
    """An entry, or a sentence of one, that the other side lacks. It is masked."""

    entry: Entry  # Its text is only the sentence, unless all of the entry is lost.
    parts: Sequence[Span]  # What is lost of that text, which may be one clause of a sentence.

    @property
    def is_all(self) -> bool:
        return list(self.parts) == [(0, len(self.entry.text))]

    def as_json(self) -> dict[str, Any]:
        text = self.entry.text
        return self.entry.as_json() | {"missing": [text[start:end] for start, end in self.parts]}


class Side:
    """One of two memories that are compared."""

    def __init__(self, entries: Sequence[Entry], unshared: Sequence[int]) -> None:
        self.entries = entries
        # These are the entries that the other side does not have word for word, by position.
        self.own = {n: entries[n].masked() for n in unshared}
        self._statements: dict[int, list[Statement]] = {}
        self.by_project: dict[Project, list[int]] = defaultdict(list)
        for n, entry in enumerate(entries):
            self.by_project[presence.project_of(entry)].append(n)

    def statements(self, n: int) -> list[Statement]:
        if n not in self._statements:
            entry = self.own.get(n) or self.entries[n]
            subject = " ".join([*entry.subject[1:], *entry.paths])
            headings = " ".join([*entry.topic, entry.title or "", *entry.paths]).strip()
            self._statements[n] = [
                Statement(text, subject, headings) for text in sentences(entry.text)
            ]
        return self._statements[n]


def sides(old: Sequence[Entry], new: Sequence[Entry]) -> tuple[Side, Side]:
    removed, added = presence.unshared(old, new)
    return Side(old, removed), Side(new, added)


def lost(old: Side, new: Side) -> dict[int, list[Loss]]:
    """Return what `new` lacks of each entry of `old`, by the entry's position."""
    parts: dict[Statement, list[Span]] = {}
    for olds, news in _by_project(old, new):
        before = [one for n in olds for one in old.statements(n)]
        after = [one for m in news if m in new.own for one in new.statements(m)]
        same = {one.text for one in before} & {one.text for one in after}
        changed = [one for one in before if one.text not in same]
        fresh = [one for one in after if one.text not in same]
        kept = [one for one in after if one.text in same]
        kept += [one for m in news if m not in new.own for one in new.statements(m)]
        parts |= losses(changed, fresh, kept)
    found = {n: list(_losses_of(entry, old.statements(n), parts)) for n, entry in old.own.items()}
    return {n: its_losses for n, its_losses in found.items() if its_losses}


def _by_project(old: Side, new: Side) -> Iterator[tuple[list[int], list[int]]]:
    """Yield old entries that have changed, with all the new ones that could hold what they said."""
    is_same = presence.same_project(new.entries, old.entries)
    groups: dict[tuple[Project, ...], list[int]] = defaultdict(list)
    for project, positions in old.by_project.items():
        if changed := [n for n in positions if n in old.own]:
            groups[tuple(one for one in new.by_project if is_same(one, project))] += changed
    for projects, olds in groups.items():
        yield olds, [m for project in projects for m in new.by_project[project]]


def _losses_of(
    entry: Entry, statements: Sequence[Statement], parts: dict[Statement, list[Span]]
) -> Iterator[Loss]:
    found = [
        Loss(entry.but(text=one.text), spans) for one in statements if (spans := parts.get(one))
    ]
    if len(found) == len(statements) and all(one.is_all for one in found):
        yield Loss(entry, [(0, len(entry.text))])
    else:
        yield from found


def remainder(entries: Sequence[Entry], others: Sequence[Entry]) -> dict[int, Entry]:
    """Return what `others` lack of each entry, by its position, as an entry to give back."""
    return {
        n: _to_give_back(entries[n], found) for n, found in lost(*sides(entries, others)).items()
    }


def _to_give_back(entry: Entry, found: Sequence[Loss]) -> Entry:
    """Only a paragraph is cut down. A note, a list or a secret needs what stands around it."""
    is_all = [one.entry.text for one in found] in ([entry.text], list(sentences(entry.text)))
    if is_all or entry.is_note or not is_prose(entry.text) or entry.masked() is not entry:
        return entry
    # It is no version of the entry, so it must not replace the entry's copies.
    return entry.but(text=" ".join(one.entry.text for one in found), provenance=None)
