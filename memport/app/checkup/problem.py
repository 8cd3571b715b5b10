"""A problem is one or more findings that one decision settles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from memport.app.entries.overview import OpenStore, StoredEntry
from memport.app.plan import Plan
from memport.model import digest
from memport.notices import Code, Notice
from memport.patterns import pattern

_WORD = pattern(r"\w+ ?|\W")
_LONGEST_SHOWN = 600


class Remedy(StrEnum):
    """What a fix does."""

    KEEP_FIRST = "keep-first"  # The first side stays, and the second goes.
    KEEP_SECOND = "keep-second"
    KEEP_BOTH = "keep-both"
    MASK = "mask"
    REMOVE = "remove"
    MEND = "mend"  # The format puts it right, as in `check --fix`.
    FOLLOW_ADVICE = "follow-advice"
    MAKE_ROOM = "make-room"


class Party(StrEnum):
    """Where the second side of a conflict has come from."""

    ASSISTANT = "assistant"
    MACHINE = "machine"
    SNAPSHOT = "snapshot"


class Side(NamedTuple):
    """A text that a problem is about. It is masked."""

    text: str
    stored: StoredEntry | None = None

    @classmethod
    def of(cls, stored: StoredEntry) -> "Side":
        return cls(stored.masked.text, stored)


@dataclass(frozen=True, eq=False)
class Problem:
    store: OpenStore | None  # It is None if the store could not be read at all.
    findings: Sequence[Notice]  # They have one code, and are masked.
    sides: Sequence[Side] = ()
    fixes: dict[Remedy, Callable[[], Plan]] = field(default_factory=dict)
    party: Party | None = None

    @property
    def code(self) -> Code:
        return self.findings[0].code

    def parts_of(self, number: int) -> list[tuple[str, bool]]:
        """Return a side's text in parts, each with whether the other side lacks it.

        A long text is cut down to the two ends of each part.
        """
        own, other = (_WORD.findall(self.sides[n].text) for n in (number, number - 1))
        from rapidfuzz.distance import Indel

        steps = Indel.opcodes(own, other)
        parts = [("".join(own[one.src_start : one.src_end]), one.tag != "equal") for one in steps]
        is_long = len(self.sides[number].text) > _LONGEST_SHOWN
        return [(_shortened(text) if is_long else text, differs) for text, differs in parts if text]

    @cached_property
    def key(self) -> str:
        """It holds while the problem stays as it was shown, wherever its lines move."""
        first = self.findings[0]
        about = [side.stored.key if side.stored else side.text for side in self.sides]
        return digest(
            repr([self.store and self.store.key, self.code, first.file, about or first.message])
        )


def _shortened(text: str) -> str:
    end = _LONGEST_SHOWN // 4
    return f"{text[:end]} … {text[-end:]}" if len(text) > 3 * end else text
