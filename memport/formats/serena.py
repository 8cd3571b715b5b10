"""Serena's memories: Markdown files, of which a session is shown only the names."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from memport.contract import (
    Code,
    Destination,
    Edit,
    Entry,
    Locator,
    Machine,
    Notice,
    SkipReason,
    Source,
    Store,
    TargetError,
)
from memport.layouts.folder import captions
from memport.layouts.folder.flat_style import FlatStyle
from memport.layouts.folder.planning import PlannedFile, Planner
from memport.layouts.folder.store import NotesFormat
from memport.layouts.folder.style import FACTS_A_FILE
from memport.layouts.folder.target import NotesTarget
from memport.machine import serena
from memport.model import digest, normalise
from memport.text.frontmatter import Document

NAME = "serena"
_FACTS_A_NAME = 5  # A file's name has room for about so many subjects.
_TEMPLATE = "09d514088a02af6d"  # The digest of `memory_maintenance.md` as Serena creates it.
_IS_TEMPLATE = SkipReason("Serena's own template")


class _Style(FlatStyle):
    def is_memory(self, document: Document, name: str) -> bool:
        is_template = "maintenance" in name and digest(normalise(document.body)) == _TEMPLATE
        return not (is_template and self.reader.skip(_IS_TEMPLATE, "", name, None))

    def stem(self, wanted: str) -> str:
        """Serena looks for a name that starts with `global` among the user's memories."""
        first, slash, rest = wanted.removesuffix(".md").partition("/")
        return f"{first}-notes{slash}{rest}" if first == "global" else first + slash + rest

    def may_join(self, fact: Entry, name: str) -> bool:
        return captions.names_its_subject(name, fact)

    def room_for(self, fact: Entry) -> int:
        return FACTS_A_FILE // _FACTS_A_NAME


class _Memories(NotesTarget):
    """Names each file of facts or sections after its subjects."""

    no_room = "Serena would hide its file; see ignored_memory_patterns in its settings"

    @property
    def _path(self) -> Path:
        return self.destination.path / self.folder

    def is_public(self) -> bool:
        """A project's memories will be picked up even if it is no repository yet."""
        is_in_project = self._path.match(f"{serena.FOLDER}/memories")
        is_waiting = is_in_project and not self.machine.git.checkout_of(self._path)
        return is_waiting or super().is_public()

    def advice(self) -> list[Notice]:
        if self.destination.project or _is_place_for_memories(self._path):
            return []
        message = f"Serena reads a project's {serena.FOLDER}/memories. Move this folder there."
        return [Notice(Code.NOT_LOADED, message, str(self._path))]

    def files_for(self, planner: Planner, entries: list[Entry]) -> list[PlannedFile]:
        named = (
            one
            if one.is_note or one.is_listed
            else one._replace(file=planner.take_name(captions.as_stem(one.caption)))
            for one in planner.files_for(entries)
        )
        hidden = serena.hidden_names(self.machine, self._path)
        return [
            one
            for one in named
            if not any(pattern.fullmatch(self._name_of(one.file)) for pattern in hidden)
        ]

    def _name_of(self, file: str) -> str:
        prefix = "global/" if self._path == serena.user_memories(self.machine) else ""
        return prefix + file.removeprefix(self.folder).removesuffix(".md")

    def render(self, edit: Edit) -> None:
        super().render(edit)
        self.rename_misnamed()


def _is_place_for_memories(folder: Path) -> bool:
    return folder.match(f"{serena.FOLDER}/memories") or folder.match("memories/global")


class _Locator(Locator):
    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        if user_level:
            return [Store(NAME, serena.user_memories(machine), user_level=True)]
        project = serena.project_of(machine, folder)
        path = serena.project_memories(machine, project)
        # In the home, that folder is the one that holds the user's memories.
        is_users = path == serena.user_memories(machine).parent
        return [] if is_users else [Store(NAME, path, str(project))]

    def destination(self, machine: Machine, folder: Path, user_level: bool) -> Path | None:
        return next((store.path for store in self.find(machine, folder, user_level)), None)

    def known_projects(self, machine: Machine) -> list[str]:
        with suppress(TargetError):  # `find` reports the settings that cannot be read.
            return serena.listed_projects(machine)
        return []

    def other_stores(self, machine: Machine, projects: Sequence[Path]) -> list[Store]:
        """Return those of listed projects, which may be folders within a repository."""
        folders = filter(None, map(machine.folder_of, self.known_projects(machine)))
        return [store for folder in folders for store in self.find(machine, folder, False)]

    def store_of(self, machine: Machine, project: str) -> Path | None:
        folder = machine.folder_of(project)
        return folder and serena.project_memories(machine, folder)


class Serena(NotesFormat):
    name = NAME
    summary = "Serena's project and global memories"
    cannot_hold = "more than one project a store"
    checked_against = "Serena 2.1.0"
    locator = _Locator()
    style = _Style

    def folder_in(self, source: Source) -> str:
        if source.folder_name == serena.FOLDER:
            is_users = list(source.children("memories/")) == ["global/"]
            return "memories/global/" if is_users else "memories/"
        return f"{serena.FOLDER}/memories/" if f"{serena.FOLDER}/" in source.children() else ""

    def has_signs(self, source: Source) -> bool:
        usual = (f"{serena.FOLDER}/memories", f"{serena.FOLDER}/memories/global")
        is_inside = source.root is not None and any(map(source.root.match, usual))
        return is_inside or source.folder_name == serena.FOLDER

    def may_be(self, source: Source) -> bool:
        return bool(source.children(f"{serena.FOLDER}/memories/"))

    def loads_only_names(self) -> bool:
        return True

    def open_target(self, destination: Destination) -> _Memories:
        return _Memories(self, destination)


FORMAT = Serena()
