"""This module writes the files for claude-mem's import, and says how to import them."""

from collections.abc import Sequence
from contextlib import suppress

from memport.contract import (
    Code,
    Destination,
    Edit,
    FileTarget,
    Format,
    Machine,
    Notice,
    Origin,
    Reader,
    Source,
    SourceError,
    Stage,
    TargetError,
)
from memport.formats.claude_mem import installation, parts, rows, timing
from memport.layouts.single_file import changes_of
from memport.phrases import quoted
from memport.sources import open_file

_AFTER_IMPORT = (
    f"A session starts with the titles of its project's newest {timing.SHOWN} rows, and finds the "
    "rest by search. The import only adds, so delete in claude-mem what has been "
    "corrected or removed."
)


def edited(export: parts.Export, edit: Edit, live: Sequence[rows.Row]) -> parts.Export:
    """Return an export after an edit. `live` are the rows in claude-mem's database."""
    old = export["observations"]
    read_as = [n for n, row in enumerate(old) if rows.from_observation(row, Origin()).text]
    dropped = {read_as[located.start] for located in changes_of(edit)}
    kept = [row for n, row in enumerate(old) if n not in dropped]
    mended = list(filter(rows.is_invisible, kept))
    for row in mended:
        row.update(rows.columns_to_show(row))
    new = (rows.observation(entry) for entry in [*edit.replace.values(), *edit.add])
    added = [row for row in new if parts.size_of(row) <= parts.MOST_BYTES]
    timing.place(mended + added, live)
    sessions = {session.get("memory_session_id"): session for session in export["sessions"]}
    for row in filter(rows.is_own, kept + added):
        if row["memory_session_id"] not in sessions:
            sessions[row["memory_session_id"]] = rows.session_for(row)
            export["sessions"].append(sessions[row["memory_session_id"]])
    return export | {"observations": kept + added}


def _live_rows(machine: Machine) -> Sequence[rows.Row]:
    """Return the rows in the live database. Without them, the file is still sound."""
    from memport.formats.claude_mem import database

    with suppress(SourceError, TargetError):
        path = installation.data_folder(machine) / installation.DATABASE
        if path.is_file():
            return database.tables(open_file(path), path.name)[0]
    return []


class ImportFiles(FileTarget):
    no_room = "larger than the 5 MB that claude-mem imports at once"

    def __init__(self, format: Format, destination: Destination) -> None:
        super().__init__(format, destination)
        self.destination = destination

    def can_add_to(self, source: Source) -> bool:
        return parts.is_export(source)

    def _load(self) -> tuple[parts.Export, list[str]]:
        return parts.load(Reader(self.source)) if self.has_content else (parts.empty(), [self.name])

    def needs_mending(self) -> bool:
        export, names = self._load()
        is_too_large = len(names) == 1 and len(parts.split(export)) > 1
        return is_too_large or any(map(rows.is_invisible, export["observations"]))

    def render(self, edit: Edit) -> None:
        export, old_names = self._load()
        contents = parts.split(edited(export, edit, _live_rows(self.destination.machine)))
        for number, content in enumerate(contents, 1):
            name = parts.name_of(self.name, number)
            if name not in old_names and self.workspace.has(name):
                raise TargetError(
                    f"{self.workspace.source.where(name)}: a part of {self.name} needs this name, "
                    "and memport overwrites nothing. Move it away, or name another file with -o."
                )
            self.workspace.write(name, content, Stage.INDEX if number == 1 else Stage.FILE)
        for name in old_names[len(contents) :]:
            self.workspace.remove(name)

    def advice(self) -> list[Notice]:
        names = self._load()[1] if self.located else []
        if not any(self.workspace.real(name) in self.workspace.changes for name in names):
            return []
        address = installation.import_address(self.destination.machine)
        paths = [str(self.destination.path.with_name(name)) for name in names]
        return [
            *(
                Notice(
                    Code.NEXT,
                    f"while claude-mem runs, import it with `{command(path, address)}`",
                    path,
                )
                for path in paths
            ),
            Notice(Code.AFTERWARDS, _AFTER_IMPORT),
        ]


def command(file: str, address: str) -> str:
    body = quoted(f"@{file}")
    return f'curl -H "Content-Type: application/json" --data-binary {body} {address}'
