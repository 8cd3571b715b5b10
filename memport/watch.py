"""This module notes what a piece of work looks at, so that it need not be done again unchanged.

Code that looks at the disk calls `file`, `folder`, `presence` or the like first. While a `Watch` is
open, each call stamps its subject. A stamp is taken before the look, so a change in between is
seen as a change the next time.
"""

import os
import re
import time
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from typing import Any

import orjson

# A subject is one of these letters, and then a path or a name.
FILE, FOLDER, PRESENCE, KEYS, NAMES, VARIABLE = "fdpkn$"
THERE = "there"
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9]")
Stamps = dict[str, str]
_Path = str | os.PathLike[str]
_open: ContextVar[Stamps | None] = ContextVar("watch", default=None)


@contextmanager
def watching(stamps: Stamps) -> Iterator[None]:
    """Add to `stamps` all that is looked at inside."""
    token = _open.set(stamps)
    try:
        yield
    finally:
        _open.reset(token)


def file(path: _Path) -> None:
    """The work depends on a file's content, or on there being none."""
    _note(FILE, path)


def folder(path: _Path) -> None:
    """The work depends on the names in a folder, or on there being none."""
    if _open.get() is not None:
        _note(FOLDER, os.fspath(path).rstrip("/" + os.sep) or path)


def presence(path: _Path) -> None:
    """The work depends only on whether something is at a path."""
    _note(PRESENCE, path)


def exists(path: _Path) -> bool:
    """Return whether something is at a path, and note that the work depends on it."""
    presence(path)
    return os.path.exists(path)


def names_like(path: _Path, words: str) -> None:
    """The work depends only on those names in a folder that begin as some words do."""
    _note(NAMES, f"{os.fspath(path)}\0{words}")


def keys(path: _Path, *names: str) -> None:
    """The work depends on the names and texts under some keys of a JSON file that changes often."""
    _note(KEYS, "\0".join([os.fspath(path), *names]))


def _note(kind: str, name: _Path, environment: Mapping[str, str] = {}) -> None:
    stamps = _open.get()
    if stamps is not None and (subject := kind + os.fspath(name)) not in stamps:
        if kind == PRESENCE and FILE + subject[1:] in stamps:
            return
        stamps[subject] = new = stamp(subject, environment)
        # A file's stamp also tells whether it is there, so one look serves for both.
        if kind == FILE and stamps.get(PRESENCE + subject[1:]) == (new and THERE):
            del stamps[PRESENCE + subject[1:]]


class Environment(dict[str, str]):
    """Variables that are noted when one is asked for by name."""

    def get(self, name: str, default: Any = None, /) -> Any:
        _note(VARIABLE, name, self)
        return super().get(name, default)


def stamp(subject: str, environment: Mapping[str, str]) -> str:
    """Return a short text that changes when its subject does. It is empty if there is none."""
    kind, name = subject[0], subject[1:]
    try:
        if kind == FILE:
            status = os.stat(name)
            if not status.st_mtime_ns % 10**9 and 0 <= time.time() - status.st_mtime < 2:
                return str(time.time_ns())  # A disk that counts in seconds could hide an edit.
            return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        if kind == FOLDER:
            return stamp_of_names(os.listdir(name))
        if kind == PRESENCE:
            return THERE if os.path.exists(name) else ""
        if kind == KEYS:
            return _stamp_of_keys(*name.split("\0"))
        if kind == NAMES:
            return _stamp_of_names_like(*name.split("\0"))
    except PermissionError:
        return "refused"
    except (OSError, ValueError):
        return ""
    return _hash(environment[name]) if name in environment else ""


def stamp_of_names(names: Iterable[str]) -> str:
    return _hash("/".join(sorted(names)))


def _stamp_of_names_like(path: str, words: str) -> str:
    """Only plain letters and digits are compared, and an accent may be joined to its letter."""
    wanted = _NOT_PLAIN.sub("", words).lower()

    def is_like(name: str) -> bool:
        spellings = {name, unicodedata.normalize("NFC", name)}
        forms = (_NOT_PLAIN.sub("", one).lower() for one in spellings)
        return any(wanted.startswith(one) or one.startswith(wanted) for one in forms)

    return stamp_of_names(filter(is_like, os.listdir(path)))


def _stamp_of_keys(path: str, *names: str) -> str:
    with open(path, "rb") as stream:
        content = orjson.loads(stream.read())
    tables = [content.get(name) for name in names] if isinstance(content, dict) else []
    outlines = [
        [(key, None if isinstance(value, dict) else value) for key, value in table.items()]
        for table in tables
        if isinstance(table, dict)
    ]
    return _hash(repr(outlines))


def _hash(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def changed(stamps: Mapping[str, str], environment: Mapping[str, str]) -> Iterator[str]:
    """Yield the subjects that are no longer as they were stamped."""
    return (subject for subject, old in stamps.items() if stamp(subject, environment) != old)
