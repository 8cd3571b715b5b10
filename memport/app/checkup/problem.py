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


class Remedy(StrEnum):
    """What a fix does."""

    KEEP_FIRST = "keep-first"  # The first side stays, and the second goes.
    KEEP_SECOND = "keep-second"
    KEEP_BOTH = "keep-both"
    MASK = "mask"
    REMOVE = "remove"
    MEND = "mend"  # The format puts it right, as in `check --fix`.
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

    @cached_property
    def key(self) -> str:
        """It holds while the problem stays as it was shown, wherever its lines move."""
        first = self.findings[0]
        about = [side.stored.key if side.stored else side.text for side in self.sides]
        return digest(
            repr([self.store and self.store.key, self.code, first.file, about or first.message])
        )
