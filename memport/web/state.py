"""What the app keeps between requests. There is one user, so there is one state."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from flask import Flask, current_app

from memport.machine import Machine
from memport.web.uploads import Uploads

Part = TypeVar("Part")
Tone = Literal["good", "warn", "danger"]


class Message(NamedTuple):
    text: str
    tone: Tone = "good"


class Write(NamedTuple):
    """Something that was written from the page."""

    id: str
    title: str  # It is in a user's words.
    take_back: Callable[[], object]


@dataclass
class State:
    machine: Machine
    uploads: Uploads
    writes: list[Write] = field(default_factory=list)  # These can be undone, the last one first.
    revision: int = 0  # It grows with each write and undo, so what was read earlier is stale.
    _messages: deque[Message] = field(default_factory=deque)
    _parts: dict[type, Any] = field(default_factory=dict)

    def part(self, kind: type[Part]) -> Part:
        """Return the one instance of a class in which a part of the app keeps its work."""
        if kind not in self._parts:
            self._parts.setdefault(kind, kind())
        kept: Part = self._parts[kind]
        return kept

    def tell(self, text: str, tone: Tone = "good") -> None:
        """Show a message on the next page."""
        self._messages.append(Message(text, tone))

    def take_messages(self) -> list[Message]:
        messages, self._messages = self._messages, deque()
        return list(dict.fromkeys(messages))


def attach(app: Flask, state: State) -> None:
    app.extensions["memport"] = state


def current() -> State:
    state: State = current_app.extensions["memport"]
    return state
