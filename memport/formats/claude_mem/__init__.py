"""This format reads claude-mem's database and its export, and writes JSON for its import."""

from collections.abc import Sequence
from pathlib import Path

from memport.contract import (
    Code,
    Destination,
    Edit,
    Export,
    Format,
    Locator,
    Machine,
    Notice,
    Output,
    Reader,
    Reading,
    Source,
    Store,
    Target,
    TargetError,
)
from memport.formats.claude_mem import installation, parts, rows, writer
from memport.formats.claude_mem.installation import DATABASE
from memport.formats.claude_mem.rows import NAME
from memport.model import Entry, Origin, Scope


def _database(source: Source) -> str | None:
    name = source.named_file or DATABASE
    is_database = source.first_bytes(name).startswith(b"SQLite format 3") or name == DATABASE
    return name if is_database and source.has(name) else None


def _entries(reader: Reader) -> list[Entry]:
    source = reader.source
    if name := _database(source):
        from memport.formats.claude_mem import database

        observations, summaries = database.tables(source, name)
    else:
        export, name = parts.load(reader)[0], source.only_file()
        observations, summaries = export["observations"], export["summaries"]
    origin = Origin(NAME, name)
    entries = [rows.from_observation(row, origin) for row in observations]
    entries += [rows.from_summary(row, origin) for row in summaries]
    return [entry for entry in entries if entry.text]


class _Locator(Locator):
    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        return [Store(NAME, installation.data_folder(machine) / DATABASE)]


class ClaudeMem(Format):
    name = NAME
    summary = "claude-mem's database, export and import JSON"
    cannot_hold = (
        "user-wide entries, which go to the current project; its database is never written"
    )
    checked_against = "claude-mem 13.25.3"
    projects = "machine"
    locator = _Locator()

    def scopes_that_need_a_project(self) -> tuple[Scope, ...]:
        return ("project", "user")

    def detect(self, source: Source) -> bool:
        return bool(_database(source)) or parts.is_export(source)

    def never_writes(self, source: Source, name: str) -> str | None:
        advice = "memport never writes claude-mem's database. Delete the row with claude-mem."
        return advice if _database(source) else None

    def read(self, source: Source, machine: Machine) -> Reading:
        reader = Reader(source)
        # The database and the export both hold the user's prompts.
        return reader.finish(_entries(reader), holds_chats=True)

    def open_target(self, destination: Destination) -> Target:
        return writer.ImportFiles(self, destination)

    def export(self, entries: Sequence[Entry]) -> Export:
        export = writer.edited(parts.empty(), Edit(entries), installation.Live())
        first, *more = parts.split(export)
        if more or len(export["observations"]) < len(entries):
            raise TargetError(
                "claude-mem imports 5 MB at most. Name a file with -o to have it split."
            )
        message = (
            "Only claude-mem's search will find these rows. Name a file with -o, and they also "
            "take the free places in a session's start."
        )
        return Export([Output(first.decode())], [Notice(Code.AFTERWARDS, message)])


FORMAT = ClaudeMem()
