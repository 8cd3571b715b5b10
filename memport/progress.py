"""Long loops say how far they are. The command line listens; by default no one does."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def say(doing: str) -> None:
    if listen := listener.get():
        listen(doing)


def track(items: Iterable[Item], what: str) -> Iterable[Item]:
    return _counted(items, what) if listener.get() else items


def _counted(items: Iterable[Item], what: str) -> Iterator[Item]:
    for number, item in enumerate(items, 1):
        if not number % 200:
            say(f"{number:,} {what}")
        yield item
