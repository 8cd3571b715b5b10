"""This module turns claude-mem's rows into entries, and entries into its observations."""

import datetime
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import orjson

from memport.machine import projects
from memport.model import Entry, Origin, digest
from memport.phrases import excerpt
from memport.text import bullets, dates

NAME = "claude-mem"
SUMMARY_PARTS = ("request", "investigated", "learned", "completed", "next_steps", "notes")
COLUMNS = {
    "id", "memory_session_id", "project", "merged_into_project", "created_at", "created_at_epoch",
    "type", "title", "subtitle", "text", "narrative", "facts", "concepts", "files_read",
    "files_modified", "files_edited", *SUMMARY_PARTS,
}  # fmt: skip
_LISTS = ("concepts", "files_read", "files_modified", "files_edited")
_OWN_SESSION = "memport-"
_DAY_MS = 86_400_000

Row = Mapping[str, Any]


def _strings(value: Any) -> list[str]:
    """Return the items of a column that holds a JSON array as text."""
    if isinstance(value, str):
        with suppress(orjson.JSONDecodeError):
            value = orjson.loads(value)
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item]


def _text(row: Row, key: str) -> str:
    return str(row.get(key) or "").strip()


def _entry(row: Row, text: str, origin: Origin) -> Entry:
    epoch = row.get("created_at_epoch")
    saved = dates.of_timestamp(
        epoch / 1000 if isinstance(epoch, int | float) else row.get("created_at")
    )
    kept = {key: _strings(row.get(key)) for key in _LISTS} | {"type": _text(row, "type")}
    return Entry(
        text,
        project=_text(row, "merged_into_project") or _text(row, "project") or None,
        saved=None if saved == "1970-01-01" else saved,
        personal=row.get("type") == "sensitive",
        origin=origin,
        extra={NAME: {key: value for key, value in kept.items() if value}},
    )


def from_observation(row: Row, origin: Origin) -> Entry:
    facts = "".join(map(bullets.item, _strings(row.get("facts")))).strip()
    parts = dict.fromkeys(filter(None, [_text(row, "narrative"), _text(row, "text"), facts]))
    title, subtitle = _text(row, "title"), _text(row, "subtitle")
    entry = _entry(row, "\n\n".join(parts) or subtitle or title, origin)
    if _text(row, "memory_session_id").startswith(_OWN_SESSION):
        subtitle, month, paths = bullets.unqualify(subtitle)
        entry = entry.but(paths=paths, saved=entry.saved or month)
    return entry.but(title=title or None, hook=subtitle or None)


def from_summary(row: Row, origin: Origin) -> Entry:
    """Return a session's summary as a note. Its `request` is the model's wording, not a prompt."""
    parts = ((key.replace("_", " ").capitalize(), _text(row, key)) for key in SUMMARY_PARTS)
    text = "\n\n".join(f"**{label}:** {value}" for label, value in parts if value)
    title = excerpt(_text(row, "request")) or "Session summary"
    return _entry(row, text, origin).but(title=title, topic=("Sessions",))


def observation(entry: Entry) -> dict[str, Any]:
    project = projects.short_name(entry.project or "")
    day = entry.saved if len(entry.saved or "") == 10 else None
    title = bullets.one_line(entry.title or excerpt(entry.text))
    topic = bullets.one_line(bullets.TOPIC_SEPARATOR.join(bullets.subject(entry.topic)))
    subtitle = " — ".join(filter(None, [topic, bullets.gist(entry, title, description=True)]))
    # The import skips a row with the title and time of another, so each gets its own moment.
    moment = int(digest(repr((entry.id, entry.topic, entry.paths))), 16) % _DAY_MS
    start = datetime.datetime.fromisoformat(f"{day or '1970-01-01'}T00:00Z")
    time = start + datetime.timedelta(milliseconds=moment)
    before = entry.extra.get(NAME)
    before = before if isinstance(before, dict) else {}
    own_type = "decision" if entry.kind == "instruction" else "discovery"
    return {
        "memory_session_id": _OWN_SESSION + digest(project),
        "project": project,
        "type": "sensitive" if entry.personal else _text(before, "type") or own_type,
        "title": title,
        "subtitle": bullets.qualify(subtitle, None if day else entry.saved, entry.paths) or None,
        "text": None,
        "narrative": entry.text,
        "facts": "[]",
        **{key: orjson.dumps(_strings(before.get(key))).decode() for key in _LISTS[:3]},
        "prompt_number": None,
        "discovery_tokens": 0,
        "created_at": time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "created_at_epoch": int(start.timestamp()) * 1000 + moment,
    }


def session_for(row: Row) -> dict[str, Any]:
    """Return the row of an observation's session, without which the import fails."""
    return {
        "content_session_id": row["memory_session_id"],
        "memory_session_id": row["memory_session_id"],
        "project": row["project"],
        "platform_source": "claude",
        "user_prompt": "Memories imported by memport",
        "started_at": row["created_at"],
        "started_at_epoch": row["created_at_epoch"],
        "completed_at": row["created_at"],
        "completed_at_epoch": row["created_at_epoch"],
        "status": "completed",
    }
