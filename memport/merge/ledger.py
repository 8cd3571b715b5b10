"""The ledger: what memport wrote to a destination, and the fields that it cannot show."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import orjson

from memport.merge import identity
from memport.merge.match import pair
from memport.model import KINDS, Entry, Origin, map_text, mask_cached
from memport.sources import Reader, Source
from memport.text.dates import SAVED

VERSION = 1
_KEY = "memport_ledger"
_IS_VALID: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(
        ("title", "description", "hook", "project"), lambda text: isinstance(text, str | None)
    ),
    "saved": lambda day: day is None or re.fullmatch(SAVED, day),
    "kind": lambda kind: kind in KINDS,
    "scope": lambda scope: scope in ("user", "project"),
    "personal": lambda flag: isinstance(flag, bool),
    "origin": lambda one: (
        isinstance(one.format + (one.file or ""), str) and isinstance(one.line, int | None)
    ),
    "extra": lambda extra: isinstance(extra, dict),
}
_FIELDS = (*_IS_VALID, "topic", "paths")
_VISIBLE = ("title", "description", "hook", "saved", "paths")


@dataclass(eq=False, repr=False)  # With slots, writing it takes twice as long.
class Record:
    """One entry that memport wrote, or that was turned down. Hashes are `identity`'s."""

    id: str
    reach: str
    about: str = ""
    place: str = ""  # The machine and source that it came from.
    slot: str = ""
    given: str = ""  # Its mark in the source, if that differs from `written`.
    written: str = ""  # Its mark as it read back. Empty if it was turned down.
    file: str = ""
    position: str = ""
    fields: Mapping[str, Any] | None = None


Ledger = dict[str, list[Record]]


class Link(NamedTuple):
    record: Record
    is_untouched: bool  # It says what memport wrote, where memport wrote it.


def load(source: Source, name: str) -> Ledger:
    if not source.has(name):
        return {}
    advice = "Mend it, or delete it: what memport wrote then counts as yours."
    text = Reader(source).json_text(name)
    try:
        data = orjson.loads(text)
        if data[_KEY] > VERSION:
            raise source.error(
                name, f"a ledger of version {data[_KEY]}", "Upgrade memport to read it."
            )
        return {key: [_record(raw) for raw in records] for key, records in data["targets"].items()}
    except orjson.JSONDecodeError as error:
        raise source.error(
            name, "memport's ledger is not valid JSON", advice, error.lineno
        ) from error
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise source.error(name, "memport's ledger is damaged", advice) from error


def _record(raw: dict[str, Any]) -> Record:
    """A ledger comes with a repository, so nothing in it is taken on trust."""
    fields = raw.pop("fields", None) or {}
    "".join(raw.values())  # Raises unless all are text.
    return Record(
        **raw, fields={name: _field(name, value) for name, value in fields.items()} or None
    )


def _field(name: str, value: Any) -> Any:
    if name in ("topic", "paths"):
        return tuple(map(str, value))
    value = Origin(**value) if name == "origin" else value
    if not _IS_VALID[name](value):
        raise ValueError(name)
    return value


def dump(ledger: Ledger) -> bytes:
    """One record a line, and each source's together, so that teammates' changes merge in git."""
    targets = {key: sorted(ledger[key], key=attrgetter("place")) for key in sorted(ledger)}
    data = orjson.dumps({_KEY: VERSION, "targets": targets}, option=orjson.OPT_APPEND_NEWLINE)
    return data.replace(b'{"id":', b'\n{"id":')


def hidden_fields(entry: Entry, read_back: Entry) -> dict[str, Any]:
    """The fields of an entry that did not come back from the destination."""
    given, shown = vars(entry), vars(read_back)
    fields = {
        name: map_text(given[name], mask_cached) for name in _FIELDS if given[name] != shown[name]
    }
    if entry.scope == "user" and "project" in fields:
        fields["project"] = None
    return fields


def link(records: Sequence[Record], entries: Sequence[Entry]) -> list[Link | None]:
    """For each entry just read from a destination, the record of its being written there."""
    written = [record for record in records if record.written]
    if not written:
        return [None] * len(entries)
    marks = [identity.fingerprint(entry) for entry in entries]
    positions = [identity.position(entry) for entry in entries]
    base = posixpath.basename
    pairs = pair(
        written,
        range(len(entries)),
        (
            lambda record: (record.id, record.written, record.position),
            lambda n: (entries[n].id, marks[n], positions[n]),
        ),
        (lambda record: (record.id, record.written), lambda n: (entries[n].id, marks[n])),
        (
            lambda record: (record.id, base(record.file)),
            lambda n: (entries[n].id, base(entries[n].origin.file or "")),
        ),
    )
    return [
        Link(record, (record.written, record.position) == (mark, position)) if record else None
        for record, mark, position in zip(pairs, marks, positions, strict=True)
    ]


def restored(entry: Entry, found: Link | None) -> Entry:
    """An entry with the fields that the ledger kept for it. What a person has edited wins."""
    if found is None or not found.record.fields:
        return entry
    fields = found.record.fields
    if not found.is_untouched:
        fields = {k: v for k, v in fields.items() if not (k in _VISIBLE and getattr(entry, k))}
    return entry.but(**fields)
