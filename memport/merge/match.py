"""This is the one matcher. It finds which earlier version each later version continues.

It pairs a ledger's records with a source's entries and with a target's, a source's entries with a
target's, and what was written with what reads back.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter
from typing import Generic, Self, TypeVar

from memport.merge.signature import Signature
from memport.text.likeness import clear_pairs

Old = TypeVar("Old", bound=Hashable)
New = TypeVar("New", bound=Hashable)

# These keys go from the strictest to the loosest. The first is the whole signature.
_SAME_TEXT = (
    tuple,
    attrgetter("text", "project", "limits", "name", "heading"),
    attrgetter("text", "project", "limits", "heading"),
    attrgetter("text", "project", "limits"),
)
_SAME_TEXT_ANYWHERE = (attrgetter("text", "name", "heading"), attrgetter("text"))


class Matching(Generic[Old, New]):
    """Pairs old and new one to one. Each method pairs some of those that are left."""

    def __init__(
        self,
        old: Iterable[Old],
        new: Iterable[New],
        old_signature: Callable[[Old], Signature],
        new_signature: Callable[[New], Signature],
    ) -> None:
        self.old, self.new = list(old), list(new)  # These are the ones that are not paired yet.
        self.pairs: dict[New, Old] = {}
        self._old_signature, self._new_signature = old_signature, new_signature

    def by_key(self, old_key: Callable[[Old], object], new_key: Callable[[New], object]) -> Self:
        """Pair those with equal keys, in their order. An empty key pairs with nothing."""
        if not (self.old and self.new):
            return self
        waiting: dict[object, deque[Old]] = defaultdict(deque)
        for old in self.old:
            if key := old_key(old):
                waiting[key].append(old)
        return self._add(
            {new: queue.popleft() for new in self.new if (queue := waiting.get(new_key(new)))}
        )

    def by_text(self, *, anywhere: bool = False) -> Self:
        """Pair the same text, in the same place first. Unless `anywhere`, its scope must agree."""
        for key in _SAME_TEXT + (_SAME_TEXT_ANYWHERE if anywhere else ()):
            self._by_signature(key)
        return self

    def by_name(self) -> Self:
        """Pair notes of the same name, whatever they say now."""
        self._by_signature(lambda one: one.name and (one.name, one.project, one.limits, one.file))
        return self._by_signature(lambda one: one.name and (one.name, one.project))

    def by_likeness(
        self, old_sketch: Callable[[Old], str], new_sketch: Callable[[New], str]
    ) -> Self:
        """Pair texts whose edit is evident: each is clearly the other's most alike.

        A fact must also stand under the same heading. A note may have been renamed or moved.
        """
        return self._by_likeness(old_sketch, new_sketch, _neighbourhood, _neighbourhood)

    def by_likeness_without_label(
        self, old_sketch: Callable[[Old], str], new_sketch: Callable[[New], str]
    ) -> Self:
        """Pair texts in one file whose edit is evident, if the new one has no name or heading.

        An assistant that replaces a whole entry leaves out the label that memport gave it.
        """
        return self._by_likeness(
            old_sketch,
            new_sketch,
            lambda old: (old.project, old.file, "", ""),
            attrgetter("project", "file", "name", "heading"),
        )

    def by_likeness_anywhere(
        self, old_sketch: Callable[[Old], str], new_sketch: Callable[[New], str]
    ) -> Self:
        """Pair texts of one project whose edit is evident, whether they are facts or notes."""
        project = attrgetter("project")
        return self._by_likeness(old_sketch, new_sketch, project, project)

    def _by_likeness(
        self,
        old_sketch: Callable[[Old], str],
        new_sketch: Callable[[New], str],
        old_place: Callable[[Signature], object],
        new_place: Callable[[Signature], object],
    ) -> Self:
        olds, news = defaultdict(list), defaultdict(list)
        for old in self.old if self.new else ():
            olds[old_place(self._old_signature(old))].append(old)
        for new in self.new if self.old else ():
            news[new_place(self._new_signature(new))].append(new)
        found: dict[New, Old] = {}
        for place in olds.keys() & news.keys():
            before, after = list(map(old_sketch, olds[place])), list(map(new_sketch, news[place]))
            found |= {news[place][m]: olds[place][n] for n, m in clear_pairs(before, after)}
        return self._add(found)

    def keep_old(self, is_wanted: Callable[[Old], bool]) -> Self:
        """Leave all other old ones out of the passes that follow."""
        self.old = list(filter(is_wanted, self.old))
        return self

    def _by_signature(self, key: Callable[[Signature], object]) -> Self:
        old_signature, new_signature = self._old_signature, self._new_signature
        return self.by_key(lambda old: key(old_signature(old)), lambda new: key(new_signature(new)))

    def _add(self, pairs: dict[New, Old]) -> Self:
        if pairs:
            self.pairs |= pairs
            taken = set(pairs.values())
            self.old = [old for old in self.old if old not in taken]
            self.new = [new for new in self.new if new not in pairs]
        return self


def _neighbourhood(signature: Signature) -> tuple[str, str]:
    """Return a key that two entries must share for one to pass as an edit of the other."""
    return signature.project, "a note" if signature.name else signature.heading
