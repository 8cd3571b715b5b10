"""claude-mem: its database and its export are read, and its import JSON is written."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from memport.contract.format import Export, Format, Locator, Output, Store
from memport.formats.claude_mem import rows
from memport.formats.claude_mem.rows import NAME
from memport.layouts.single_file import Codec, Rewrite, SingleFile
from memport.machine import claude
from memport.model import Entry, Origin
from memport.sources import Source
from memport.text.checked import checked

_DATABASE = "claude-mem.db"
_FOLDER_VARIABLE = "CLAUDE_MEM_DATA_DIR"
_LISTS = ("observations", "sessions", "summaries", "prompts")


def _database(source: Source) -> str | None:
    name = source.named_file or _DATABASE
    is_database = source.first_bytes(name).startswith(b"SQLite format 3") or name == _DATABASE
    return name if is_database and source.has(name) else None


def _is_export(source: Source) -> bool:
    head = source.json_head()
    return '"totalObservations"' in head or (
        '"observations"' in head and '"memory_session_id"' in head
    )


def _export(source: Source) -> dict[str, Any]:
    name = source.only_file()
    data = checked(dict[str, Any], source.json(name), source, name)
    lists = {key: data.get(key) or [] for key in _LISTS}
    return data | checked(dict[str, list[dict[str, Any]]], lists, source, name)


def read(source: Source) -> list[Entry]:
    source.holds_chats = True  # Both hold prompts.
    if name := _database(source):
        from memport.formats.claude_mem import database

        observations, summaries = database.tables(source, name)
    else:
        export, name = _export(source), source.only_file()
        observations, summaries = export["observations"], export["summaries"]
    origin = Origin(NAME, name)
    entries = [rows.from_observation(row, origin) for row in observations]
    entries += [rows.from_summary(row, origin) for row in summaries]
    return [entry for entry in entries if entry.text]


def _write(rewrite: Rewrite) -> bytes:
    export: dict[str, Any] = {
        "exportedAt": "1970-01-01T00:00:00.000Z",
        "exportedAtEpoch": 0,
        "query": "",
    }
    export |= {f"total{key.title()}": 0 for key in _LISTS} | {key: [] for key in _LISTS}
    export |= _export(rewrite.source) if rewrite.source else {}
    read_as = [
        n
        for n, row in enumerate(export["observations"])
        if rows.from_observation(row, Origin()).text
    ]
    dropped = {read_as[position] for position in rewrite.changed}
    added = [
        rows.observation(entry) for entry in [*filter(None, rewrite.changed.values()), *rewrite.add]
    ]
    kept = [row for n, row in enumerate(export["observations"]) if n not in dropped]
    export["observations"] = kept + added
    sessions = {session.get("memory_session_id") for session in export["sessions"]}
    for row in added:
        if row["memory_session_id"] not in sessions:
            sessions.add(row["memory_session_id"])
            export["sessions"].append(rows.session_for(row))
    export |= {f"total{key.title()}": len(export[key]) for key in _LISTS}
    return orjson.dumps(export, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _find(folder: Path, user_level: bool) -> list[Store]:
    default = Path.home() / ".claude-mem"
    settings = claude.read_settings(default / "settings.json")
    nested = settings.get("env")
    places = (os.environ, settings, nested if isinstance(nested, dict) else {})
    chosen = next(filter(None, (place.get(_FOLDER_VARIABLE) for place in places)), default)
    return [Store(NAME, Path(os.path.expanduser(str(chosen))) / _DATABASE)]


FORMAT = Format(
    NAME,
    "claude-mem's database, export and import JSON",
    cannot_hold="user-wide entries, which go to the current project; its database is never written",
    checked="its source, and SQLite in WAL mode; no running claude-mem",
    detect=lambda source: bool(_database(source)) or _is_export(source),
    read=read,
    target=partial(SingleFile, Codec(f"{NAME} JSON", _is_export, read, _write)),
    export=lambda entries: Export([Output(_write(Rewrite(entries)).decode())]),
    live=Locator(_find),
    projects="machine",
    needs_project=("project", "user"),
)
