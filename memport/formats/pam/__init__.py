"""This format is Portable AI Memory 1.0: JSON with a hash a memory, and a checksum for all."""

import re
import unicodedata
from collections.abc import Iterable
from hashlib import sha256
from typing import TYPE_CHECKING, Any

import orjson

from memport.contract import (
    Edit,
    Machine,
    Reader,
    Reading,
    Source,
)
from memport.errors import TargetError
from memport.layouts.single_file import OldFile, SingleFileFormat, changes_of, kept_by
from memport.model import Entry, Kind, Origin, digest
from memport.notices import SkipReason
from memport.patterns import pattern
from memport.text import bullets, dates, kinds, names
from memport.text.checked import checked

if TYPE_CHECKING:
    from memport.formats.pam.shapes import Memory

NAME = "pam"
_SCHEMA = "portable-ai-memory"
_NO_DATE = "1970-01-01"  # PAM demands a date. `metadata.memport.saved` says what is known.
_KINDS: dict[str, Kind | None] = {
    "identity": "profile",
    "instruction": "instruction",
    "project": "project",
    "context": "reference",
    "environment": "reference",
    **dict.fromkeys(("fact", "preference", "skill", "relationship", "goal")),
}
_SLUG = pattern(r"[a-z0-9][a-z0-9_-]{1,31}")
# rfc8785 is slow, and orjson differs from it only in how it spells a number, and in where it sorts
# a key with a character of four bytes. Four searches are much quicker than one for all of these.
_UNLIKE_RFC_8785 = [
    re.compile(sign) for sign in (rb'":-?\d', rb",-?\d", rb"\[-?\d", rb"[\xf0-\xf4]")
]
_EXPORT_AGAIN = "Export the file again."
_WITHDRAWN = ("superseded", "deprecated", "retracted")
_OWN_FIELDS = (
    "kind",
    "title",
    "description",
    "hook",
    "topic",
    "scope",
    "project",
    "paths",
    "personal",
)


def _content_hash(text: str) -> str:
    normal = " ".join(unicodedata.normalize("NFC", text.lower()).split())
    return f"sha256:{sha256(normal.encode()).hexdigest()}"


def _checksum(memories: Iterable[Any]) -> str:
    import rfc8785

    def canonical(memory: Any) -> bytes:
        plain = orjson.dumps(memory, option=orjson.OPT_SORT_KEYS)
        may_differ = any(sign.search(plain) for sign in _UNLIKE_RFC_8785)
        return rfc8785.dumps(memory) if may_differ else plain

    in_order = sorted(memories, key=lambda memory: memory["id"])
    try:
        return f"sha256:{sha256(b'[%b]' % b','.join(map(canonical, in_order))).hexdigest()}"
    except rfc8785.CanonicalizationError:
        return ""


def _with_defaults(memory: dict[str, Any]) -> dict[str, Any]:
    """Return a memory in the form from which PAM's own validator computes the checksum."""
    filled: dict[str, Any] = {"status": "active", "tags": []} | _without_nulls(memory)
    blocks = ("temporal", "provenance", "confidence", "access", "metadata")
    return filled | {
        key: _without_nulls(filled[key]) for key in blocks if isinstance(filled.get(key), dict)
    }


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def _load(reader: Reader) -> tuple[dict[str, Any], list["Memory"]]:
    from memport.formats.pam.shapes import Store

    name = reader.source.only_file()
    data = reader.json(name)
    store = checked(Store, data, reader.source, name)
    for position, memory in enumerate(store["memories"], 1):
        if memory["content_hash"] != _content_hash(memory["content"]):
            cause = f"memory {position} does not match its content_hash"
            raise reader.source.error(name, cause, _EXPORT_AGAIN)
    declared = (store.get("integrity") or {}).get("checksum")
    forms = (data["memories"], map(_with_defaults, data["memories"]))
    if declared and declared not in map(_checksum, forms):
        raise reader.source.error(name, "integrity.checksum does not match", _EXPORT_AGAIN)
    return data, store["memories"]


def _entry(memory: "Memory", origin: Origin) -> Entry:
    text = memory["content"]
    kept = {
        key: value for key in ("id", "type", "tags", "confidence") if (value := memory.get(key))
    }
    own = (memory.get("metadata") or {}).get("memport")
    if own and (fields := own.given()):
        return Entry(text, origin=origin, extra={NAME: kept}).but(**fields)
    saved = dates.of_timestamp(memory["temporal"].get("created_at"))
    return Entry(
        text,
        _KINDS.get(memory["type"]) or kinds.decide(text, (), "profile"),
        description=memory.get("summary"),
        scope="user",
        saved=None if saved == _NO_DATE else saved,
        origin=origin,
        extra={NAME: kept},
    )


def _memory(entry: Entry, ids: names.Names) -> dict[str, Any]:
    own = {key: value for key in _OWN_FIELDS if (value := getattr(entry, key))}
    before = kept_by(NAME, entry)
    own_type = next(name for name, kind in _KINDS.items() if kind == entry.kind)
    tags = before["tags"] if isinstance(before.get("tags"), list) else []
    captions = (bullets.captions(entry, "", description=True), bullets.paths_in_words(entry.paths))
    summary = " — ".join(filter(None, captions))
    day = f"{entry.saved or _NO_DATE}-01"[:10]
    platform = entry.origin.format
    return {
        "status": "active",
        "tags": list(filter(_SLUG.fullmatch, dict.fromkeys(map(str, tags)))),
        "id": ids.take(digest(entry.id + repr(own)), ""),
        "type": before["type"] if str(before.get("type")) in _KINDS else own_type,
        "content": entry.text,
        "content_hash": _content_hash(entry.text),
        **({"summary": summary} if summary else {}),
        "temporal": {"created_at": f"{day}T00:00:00Z"},
        "provenance": {"platform": platform if _SLUG.fullmatch(platform) else "memport"},
        "metadata": {"memport": own | {"saved": entry.saved}},
    }


def _dump(edit: Edit, old: OldFile | None) -> bytes:
    store: dict[str, Any] = {"schema": _SCHEMA, "schema_version": "1.0", "owner": {"id": "user"}}
    if old:
        store = Reader(old.source).json(old.source.only_file())
        if store.get("signature"):
            raise TargetError(
                f"{old.source.label}: it is signed, so it cannot change. Name another file."
            )
    changed = {one.entry.extra[NAME]["id"]: new for one, new in changes_of(edit).items()}
    before = store.get("memories", [])
    ids = names.Names(memory["id"] for memory in before)
    memories = [
        _memory(new, ids) | {"id": memory["id"]}
        if (new := changed.get(memory["id"]))
        else _with_defaults(memory)
        for memory in before
        if changed.get(memory["id"], True)
    ] + [_memory(entry, ids) for entry in edit.add]
    integrity = {
        "canonicalization": "RFC8785",
        "checksum": _checksum(memories),
        "total_memories": len(memories),
    }
    store |= {"memories": memories, "integrity": integrity}
    return orjson.dumps(store, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


class Pam(SingleFileFormat):
    name = NAME
    summary = "Portable AI Memory 1.0"
    cannot_hold = "an unknown date, which stands as 1970-01-01 and is marked in `metadata`"
    checked_against = "`pam validate` 1.0.0"

    def detect(self, source: Source) -> bool:
        head = source.json_head()
        return f'"{_SCHEMA}"' in head or ('"content_hash"' in head and '"memories"' in head)

    def read(self, source: Source, machine: Machine) -> Reading:
        reader, name = Reader(source), source.only_file()
        entries = []
        for memory in _load(reader)[1]:
            text, status = memory["content"], memory.get("status")
            if not text.strip():
                continue
            if status in _WITHDRAWN and reader.skip(
                SkipReason(f"marked {status}"), text, name, None
            ):
                continue
            entries.append(_entry(memory, Origin(NAME, name)))
        return reader.finish(entries)

    def dump(self, edit: Edit, old: OldFile | None) -> bytes:
        return _dump(edit, old)


FORMAT = Pam()
