"""This format reads claude-mem's database and its export, and writes JSON for its import."""

from pathlib import Path
from typing import Any

import orjson

from memport.contract import (
    Edit,
    Locator,
    Machine,
    Reader,
    Reading,
    Source,
    Store,
)
from memport.formats.claude_mem import rows
from memport.formats.claude_mem.rows import NAME
from memport.layouts.single_file import OldFile, SingleFileFormat, changes_of
from memport.machine.settings import read_settings
from memport.model import Entry, Origin, Scope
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


def _export(reader: Reader) -> dict[str, Any]:
    source = reader.source
    name = source.only_file()
    data = checked(dict[str, Any], reader.json(name), source, name)
    lists = {key: data.get(key) or [] for key in _LISTS}
    return data | checked(dict[str, list[dict[str, Any]]], lists, source, name)


def _entries(reader: Reader) -> list[Entry]:
    source = reader.source
    if name := _database(source):
        from memport.formats.claude_mem import database

        observations, summaries = database.tables(source, name)
    else:
        export, name = _export(reader), source.only_file()
        observations, summaries = export["observations"], export["summaries"]
    origin = Origin(NAME, name)
    entries = [rows.from_observation(row, origin) for row in observations]
    entries += [rows.from_summary(row, origin) for row in summaries]
    return [entry for entry in entries if entry.text]


def _dump(edit: Edit, old: OldFile | None) -> bytes:
    export: dict[str, Any] = {
        "exportedAt": "1970-01-01T00:00:00.000Z",
        "exportedAtEpoch": 0,
        "query": "",
    }
    export |= {f"total{key.title()}": 0 for key in _LISTS} | {key: [] for key in _LISTS}
    export |= _export(Reader(old.source)) if old else {}
    read_as = [
        n
        for n, row in enumerate(export["observations"])
        if rows.from_observation(row, Origin()).text
    ]
    dropped = {read_as[located.start] for located in changes_of(edit)}
    added = [rows.observation(entry) for entry in [*edit.replace.values(), *edit.add]]
    kept = [row for n, row in enumerate(export["observations"]) if n not in dropped]
    export["observations"] = kept + added
    sessions = {session.get("memory_session_id") for session in export["sessions"]}
    for row in added:
        if row["memory_session_id"] not in sessions:
            sessions.add(row["memory_session_id"])
            export["sessions"].append(rows.session_for(row))
    export |= {f"total{key.title()}": len(export[key]) for key in _LISTS}
    return orjson.dumps(export, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


class _Locator(Locator):
    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        default = machine.home / ".claude-mem"
        settings = read_settings(default / "settings.json")
        nested = settings.get("env")
        places = (machine.environment, settings, nested if isinstance(nested, dict) else {})
        chosen = next(filter(None, (place.get(_FOLDER_VARIABLE) for place in places)), default)
        return [Store(NAME, machine.absolute(machine.expand_home(str(chosen))) / _DATABASE)]


class ClaudeMem(SingleFileFormat):
    name = NAME
    summary = "claude-mem's database, export and import JSON"
    cannot_hold = (
        "user-wide entries, which go to the current project; its database is never written"
    )
    checked_against = "its source, and SQLite in WAL mode; no running claude-mem"
    projects = "machine"
    locator = _Locator()

    def scopes_that_need_a_project(self) -> tuple[Scope, ...]:
        return ("project", "user")

    def detect(self, source: Source) -> bool:
        return bool(_database(source)) or _is_export(source)

    def can_add_to(self, source: Source) -> bool:
        return _is_export(source)

    def never_writes(self, source: Source, name: str) -> str | None:
        advice = "memport never writes claude-mem's database. Delete the row with claude-mem."
        return advice if _database(source) else None

    def read(self, source: Source, machine: Machine) -> Reading:
        reader = Reader(source)
        # The database and the export both hold the user's prompts.
        return reader.finish(_entries(reader), holds_chats=True)

    def dump(self, edit: Edit, old: OldFile | None) -> bytes:
        return _dump(edit, old)


FORMAT = ClaudeMem()
