"""This module turns mem0's records into entries, and entries into records for its import."""

from collections.abc import Mapping
from typing import Any

from memport.layouts.single_file import kept_by
from memport.machine import projects
from memport.model import Entry, Origin
from memport.patterns import pattern
from memport.text import bullets, dates, kinds

NAME = "mem0"
ANY_USER = "user"  # The import needs a user, and its --user-id takes this one's place.
EXPIRY = "expiration_date"
_UUID = pattern(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_OWNER_KEYS = ("user_id", "agent_id")
_OWN_KEY = "memport"
_HEADED_KEY = "memport_headed"  # The text starts with its title, as a section of a document does.
_OWN_FIELDS = (
    "kind", "title", "description", "hook", "topic", "scope", "project", "paths", "saved",
    "personal",
)  # fmt: skip

Record = Mapping[str, Any]


def owner_of(record: Record) -> tuple[str, ...]:
    """Return the headings that keep one user's memories, or one agent's, apart from the others'."""
    if user := record.get("user_id"):
        return () if user == ANY_USER else ("people", str(user))
    return ("areas", f"agent {record['agent_id']}") if record.get("agent_id") else ()


def own_fields(record: Record) -> Any:
    """Return what memport has left in a record's metadata, if it wrote the record."""
    return (record.get("metadata") or {}).get(_OWN_KEY)


def to_entry(record: Record, own: Record | None, origin: Origin, *, is_shared: bool) -> Entry:
    """`own` are the checked `own_fields`. `is_shared` says that the file has several owners."""
    text, owner = record["memory"], owner_of(record)
    metadata = {
        key: one
        for key, one in (record.get("metadata") or {}).items()
        if key not in (_OWN_KEY, _HEADED_KEY)
    }
    kept = {key: record[key] for key in _OWNER_KEYS if owner and record.get(key)}
    metadata |= {EXPIRY: record[EXPIRY]} if record.get(EXPIRY) else {}
    kept |= {"metadata": metadata} if metadata else {}
    uuid = _UUID.fullmatch(str(record.get("memory_id") or record.get("id")))
    extra = {NAME: kept, "uuid": uuid and uuid[0]}
    entry = Entry(text, origin=origin, extra={key: one for key, one in extra.items() if one})
    if own is None:
        saved = dates.of_timestamp(record.get("updated_at") or record.get("created_at"))
        kind = kinds.decide(text, (), "profile")
        return entry.but(kind=kind, topic=owner, scope="user", saved=saved)
    entry = entry.but(**{key: own[key] for key in _OWN_FIELDS if key in own})
    heading = entry.title if record["metadata"].get(_HEADED_KEY) else None
    before, after = _context(entry, owner, heading)
    if (bare := text.removeprefix(before).removesuffix(after)).strip():
        entry = entry.but(text=bare)
    is_unnamed = is_shared and entry.topic[: len(owner)] != owner
    return entry.but(topic=owner + entry.topic) if is_unnamed else entry


def _context(entry: Entry, owner: tuple[str, ...], heading: str | None) -> tuple[str, str]:
    """Return the words before and after a text that say where it applies.

    A model is given a memory without its metadata, so the text must say that itself.
    """
    topic = entry.topic[len(owner) :] if entry.topic[: len(owner)] == owner else entry.topic
    project = [projects.short_name(entry.project)] if entry.project_key and entry.project else []
    label = bullets.TOPIC_SEPARATOR.join(
        [*project, *bullets.subject(topic), *filter(None, [heading])]
    )
    paths = bullets.paths_in_words(entry.paths)
    return label and f"{label}: ", paths and f" ({paths})"


def to_record(entry: Entry) -> dict[str, Any]:
    kept = kept_by(NAME, entry)
    ids = {key: kept[key] for key in _OWNER_KEYS if kept.get(key)} or {"user_id": ANY_USER}
    metadata = kept["metadata"] if isinstance(kept.get("metadata"), dict) else {}
    own = {key: value for key in _OWN_FIELDS if (value := getattr(entry, key))}
    heading = entry.title if entry.document else None
    before, after = _context(entry, owner_of(ids), heading)
    metadata = metadata | ({_HEADED_KEY: True} if heading else {})
    return ids | {"memory": before + entry.text + after, "metadata": metadata | {_OWN_KEY: own}}
