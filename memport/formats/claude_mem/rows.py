"""This module turns claude-mem's rows into entries, and entries into its observations."""

import datetime
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import orjson

from memport.layouts.single_file import kept_by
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
# In these sessions, a row's time is that of its export, and its subtitle has the date of saving.
_EXPORT_SESSION = "memport-export-"
_CONCEPTS = ["how-it-works"]  # A session starts only with rows that have a known concept.
_SEARCH_ONLY = "search-only:"  # With this before it, a concept is not a known one.
_TITLE_WIDTH = 160  # The title is all that a session starts with.
_HALF_DAY_MS = 43_200_000

Row = Mapping[str, Any]


def _strings(value: Any) -> list[str]:
    """Return the items of a column that holds a JSON array as text."""
    if isinstance(value, str):
        with suppress(orjson.JSONDecodeError):
            value = orjson.loads(value)
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item]


def _text(row: Row, key: str) -> str:
    return str(row.get(key) or "").strip()


def is_own(row: Row) -> bool:
    return _text(row, "memory_session_id").startswith(_OWN_SESSION)


def is_timed_by_export(row: Row) -> bool:
    return _text(row, "memory_session_id").startswith(_EXPORT_SESSION)


def project_of(row: Row) -> str | None:
    return _text(row, "merged_into_project") or _text(row, "project") or None


def time_of(row: Row) -> int:
    epoch = row.get("created_at_epoch")
    return int(epoch) if isinstance(epoch, int | float) else 0


def _concepts(row: Row) -> list[str]:
    return [one.removeprefix(_SEARCH_ONLY) for one in _strings(row.get("concepts"))]


def is_search_only(row: Row) -> bool:
    return _SEARCH_ONLY in _text(row, "concepts")


def set_search_only(row: dict[str, Any], is_wanted: bool) -> None:
    mark = _SEARCH_ONLY if is_wanted else ""
    row["concepts"] = orjson.dumps([mark + one for one in _concepts(row)]).decode()


def may_start_a_session(row: Row) -> bool:
    return bool(_concepts(row)) and not is_search_only(row)


def rank(row: Row) -> tuple[bool, int]:
    """Return a row's claim to a place in the start. Instructions have the strongest."""
    is_exported = is_timed_by_export(row)
    return is_exported, time_of(row) % (2 * _HALF_DAY_MS) if is_exported else time_of(row)


def _entry(row: Row, text: str, origin: Origin) -> Entry:
    epoch = row.get("created_at_epoch")
    saved = dates.of_timestamp(
        epoch / 1000 if isinstance(epoch, int | float) else row.get("created_at")
    )
    kept = {key: _strings(row.get(key)) for key in _LISTS} | {"type": _text(row, "type")}
    kept["concepts"] = _concepts(row)
    if is_timed_by_export(row):
        saved = None
        kept["concepts"] = [] if kept["concepts"] == _CONCEPTS else kept["concepts"]
    return Entry(
        text,
        project=project_of(row),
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
    if is_own(row):
        subtitle, saved, paths = bullets.unqualify(subtitle)
        entry = entry.but(paths=paths, saved=entry.saved or saved)
    return entry.but(title=title or None, hook=subtitle or None)


def from_summary(row: Row, origin: Origin) -> Entry:
    """Return a session's summary as a note. Its `request` is the model's wording, not a prompt."""
    parts = ((key.replace("_", " ").capitalize(), _text(row, key)) for key in SUMMARY_PARTS)
    text = "\n\n".join(f"**{label}:** {value}" for label, value in parts if value)
    title = excerpt(_text(row, "request")) or "Session summary"
    return _entry(row, text, origin).but(title=title, topic=("Sessions",))


def observation(entry: Entry) -> dict[str, Any]:
    title = bullets.one_line(entry.title or excerpt(entry.text, _TITLE_WIDTH))
    topic = bullets.one_line(bullets.TOPIC_SEPARATOR.join(bullets.subject(entry.topic)))
    subtitle = " — ".join(filter(None, [topic, bullets.captions(entry, title, description=True)]))
    before = kept_by(NAME, entry)
    own_type = "decision" if entry.kind == "instruction" else "discovery"
    return {
        "project": projects.short_name(entry.project or ""),
        "type": "sensitive" if entry.personal else _text(before, "type") or own_type,
        "title": title,
        "text": None,
        "narrative": entry.text,
        "facts": "[]",
        **{key: orjson.dumps(_strings(before.get(key))).decode() for key in _LISTS[1:3]},
        "prompt_number": None,
        "discovery_tokens": 0,
        **_placing(entry, subtitle),
    }


def _placing(entry: Entry, subtitle: str) -> dict[str, Any]:
    """Return the columns that decide whether claude-mem shows and finds a row.

    It starts a session with the newest rows, and searches only the last 90 days. So a row is
    timed on the day before its export, unless it comes from claude-mem with a day of its own.
    """
    concepts = _strings(kept_by(NAME, entry).get("concepts"))
    own_day = entry.saved if concepts and len(entry.saved or "") == 10 else None
    yesterday = datetime.datetime.now(datetime.UTC).date() - datetime.timedelta(days=1)
    start = datetime.datetime.fromisoformat(f"{own_day or yesterday}T00:00Z")
    # The import skips a row with the title and time of another, so each gets its own moment.
    # Instructions get the later ones, and so are the last to drop out of a session's start.
    moment = int(digest(repr((entry.id, subtitle, entry.paths))), 16) % _HALF_DAY_MS
    moment += _HALF_DAY_MS if entry.kind == "instruction" else 0
    session = _OWN_SESSION if own_day else _EXPORT_SESSION
    return {
        "memory_session_id": session + digest(projects.short_name(entry.project or "")),
        "subtitle": bullets.qualify(subtitle, None if own_day else entry.saved, entry.paths)
        or None,
        "concepts": orjson.dumps(concepts or _CONCEPTS).decode(),
        **time_columns(int(start.timestamp()) * 1000 + moment),
    }


def is_invisible(row: Row) -> bool:
    """Whether memport wrote a row that no session would start with."""
    return is_own(row) and not _strings(row.get("concepts"))


def columns_to_show(row: Row) -> dict[str, Any]:
    """Return what an invisible row needs."""
    entry = from_observation(row, Origin())
    entry = entry.but(kind="instruction") if row.get("type") == "decision" else entry
    return _placing(entry, entry.hook or "")


def wording(row: Row) -> str:
    """Return a hash that is the same for a row in a file and for that row once imported."""
    columns = ("memory_session_id", "title", "subtitle", "narrative")
    return digest(repr([_text(row, column) for column in columns]))


def time_columns(epoch: int) -> dict[str, Any]:
    time = datetime.datetime.fromtimestamp(epoch // 1000, datetime.UTC)
    return {"created_at": f"{time:%Y-%m-%dT%H:%M:%S}.{epoch % 1000:03}Z", "created_at_epoch": epoch}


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
