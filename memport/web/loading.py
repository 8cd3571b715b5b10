"""What Memory and Check-up read before they can show a page, and the progress shown meanwhile."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from flask import request, url_for
from flask.typing import ResponseReturnValue

from memport.app.entries.load import Load, load_of
from memport.app.entries.overview import GoneError, OpenStore, Overview, StoredEntry, overview
from memport.app.entries.shelves import Shelf, shelves_of
from memport.web import jobs, state

Result = TypeVar("Result")
_FRESH_SECONDS = 5  # The page that waited for a result asks for it at once.


@dataclass
class Stores:
    """An overview, with what the pages work out from it."""

    overview: Overview

    @cached_property
    def shelves(self) -> list[Shelf]:
        return shelves_of(self.overview)

    @cached_property
    def shelf_of(self) -> dict[StoredEntry, Shelf]:
        return {stored: shelf for shelf in self.shelves for stored in shelf.entries}

    @cached_property
    def loads(self) -> dict[OpenStore, Load]:
        return {store: load_of(self.overview.machine, store) for store in self.overview.stores}

    def shelf(self, key: str) -> Shelf:
        for shelf in self.shelves:
            if shelf.key == key:
                return shelf
        raise GoneError


class _Ready(NamedTuple):
    """The result of a page's work, or the error that it raised."""

    address: str
    time: float
    result: Any

    def is_fresh_for(self, address: str) -> bool:
        return self.address == address and time.monotonic() - self.time < _FRESH_SECONDS


@dataclass
class _Kept:
    stores: Stores | None = None
    ready: _Ready | None = None


def stores() -> Stores:
    """Return this machine's stores as they are now. They are read again only after a change."""
    now = state.current()
    kept = now.part(_Kept)
    fresh = kept.stores.overview.refreshed() if kept.stores else overview(now.machine)
    if not kept.stores or fresh is not kept.stores.overview:
        kept.stores = Stores(fresh)
    return kept.stores


def page(
    title: str, work: Callable[[], Result], show: Callable[[Result], ResponseReturnValue]
) -> ResponseReturnValue:
    """Show the result of some work. If that takes long, a page of progress comes first."""
    kept = state.current().part(_Kept)
    address = request.script_root + request.full_path.removesuffix("?")

    def prepare() -> str:
        try:
            result: Result | Exception = work()
        except Exception as error:
            result = error
        kept.ready = _Ready(address, time.monotonic(), result)
        return address

    ready = kept.ready
    if not (ready and ready.is_fresh_for(address)):
        kept.ready = None
        waiting = jobs.run(title, prepare, back=url_for(f"{request.blueprint}.index"))
        ready = kept.ready
        if not (ready and ready.address == address):
            return waiting
    kept.ready = None
    if isinstance(ready.result, Exception):
        raise ready.result
    return show(ready.result)
