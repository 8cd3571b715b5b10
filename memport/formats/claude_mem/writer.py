"""This module writes the files for claude-mem's import, and says how to import them."""

from functools import cached_property

from memport.contract import (
    Code,
    Destination,
    Edit,
    FileTarget,
    Format,
    Notice,
    Origin,
    Reader,
    Source,
    Stage,
    TargetError,
)
from memport.formats.claude_mem import installation, parts, rows, start
from memport.formats.claude_mem.installation import Live
from memport.layouts.single_file import changes_of
from memport.phrases import count, quoted

_OUTDATED = "memportOutdated"  # The hashes of rows that have left the file, but not claude-mem.


def edited(export: parts.Export, edit: Edit, live: Live) -> parts.Export:
    """Return an export after an edit, with its rows placed among those that claude-mem has."""
    old = export["observations"]
    read_as = [n for n, row in enumerate(old) if rows.from_observation(row, Origin()).text]
    dropped = {read_as[located.start] for located in changes_of(edit)}
    kept = [dict(row) for n, row in enumerate(old) if n not in dropped]
    for row in filter(rows.is_invisible, kept):
        row.update(rows.columns_to_show(row))
    new = (rows.observation(entry) for entry in [*edit.replace.values(), *edit.add])
    added = [row for row in new if parts.size_of(row) <= parts.MOST_BYTES]
    own = list(filter(rows.is_own, kept + added))
    gone = {*export.get(_OUTDATED, ()), *(rows.wording(old[n]) for n in dropped)}
    if live.places:  # Otherwise the database could not be read, and may have any of them.
        gone &= set(map(rows.wording, filter(rows.is_own, live.observations)))
    gone -= set(map(rows.wording, own))
    staying = [row for row in live.observations if not (gone and rows.wording(row) in gone)]
    start.place(own, live._replace(observations=staying))
    named = {session.get("memory_session_id") for session in export["sessions"]}
    firsts = {row["memory_session_id"]: row for row in reversed(own)}
    sessions = [rows.session_for(row) for name, row in firsts.items() if name not in named]
    rest = {key: value for key, value in export.items() if key != _OUTDATED}
    lists = {"observations": kept + added, "sessions": export["sessions"] + sessions}
    return rest | lists | ({_OUTDATED: sorted(gone)} if gone else {})


class ImportFiles(FileTarget):
    no_room = "larger than the 5 MB that claude-mem imports at once"

    def __init__(self, format: Format, destination: Destination) -> None:
        super().__init__(format, destination)
        self.destination = destination

    def can_add_to(self, source: Source) -> bool:
        return parts.is_export(source)

    @cached_property
    def _live(self) -> Live:
        return installation.live(self.destination.machine)

    def _load(self) -> tuple[parts.Export, list[str]]:
        return parts.load(Reader(self.source)) if self.has_content else (parts.empty(), [self.name])

    def needs_mending(self) -> bool:
        export, names = self._load()
        is_too_large = len(names) == 1 and len(parts.split(export)) > 1
        placed = edited(export, Edit(), self._live)["observations"]
        return is_too_large or placed != export["observations"]

    def render(self, edit: Edit) -> None:
        export, old_names = self._load()
        contents = parts.split(edited(export, edit, self._live))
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
        export, names = self._load()
        api = installation.address(self.destination.machine)
        notices = self._how_to_delete(set(export.get(_OUTDATED, ())), api)
        is_changed = any(self.workspace.real(name) in self.workspace.changes for name in names)
        if not (self.located and is_changed):
            return notices
        for path in (str(self.destination.path.with_name(name)) for name in names):
            curl = f'curl -H "Content-Type: application/json" --data-binary {quoted(f"@{path}")}'
            message = f"while claude-mem runs, import it with `{curl} {api}/import`"
            notices.append(Notice(Code.NEXT, message, path))
        if left := sum(map(rows.is_search_only, export["observations"])):
            message = (
                f"claude-mem's start has no room for {count(left, 'row')}, which only its search "
                "will find. For what every session must know, use --to claude-code."
            )
            notices.append(Notice(Code.AFTERWARDS, message))
        return notices

    def _how_to_delete(self, gone: set[str], api: str) -> list[Notice]:
        """The import only adds, so an old version would stand beside its correction."""
        live = self._live.observations if gone else ()
        ids = [str(row["id"]) for row in live if rows.wording(row) in gone]
        curl = f'curl -X DELETE "{api}/observation/{{{",".join(ids)}}}"'
        message = (
            f"claude-mem still has {count(len(ids), 'row')} that the source has corrected or "
            f"lost. To delete what is outdated, run `{curl}`"
        )
        return [Notice(Code.NEXT, message)] if ids else []
