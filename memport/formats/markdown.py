"""Any folder of Markdown notes: an Obsidian vault, a Basic Memory project or a memory bank."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import Any

from memport.contract import Locator, Machine, Reader, SkipReason, Source, Store, TargetError
from memport.layouts.folder import topic_files
from memport.layouts.folder.flat_style import FlatStyle
from memport.layouts.folder.store import NotesFormat, is_markdown
from memport.machine import basic_memory
from memport.model import digest
from memport.text import frontmatter
from memport.text.frontmatter import Document

NAME = "markdown"
_FILES_TRIED = _FOLDERS_TRIED = 20
_ONLY_FRONT_MATTER = SkipReason("a file with nothing but front matter")
_DRAWING = SkipReason("an Excalidraw drawing")
_ATTACHMENTS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".canvas", ".base")
_NOT_INDEXED = {"build", "dist", "env", "venv", "node_modules"}  # Basic Memory skips these folders.
_NOTHING: tuple[object, ...] = ("", "null", "~", [])
_WORDING = {*topic_files.OWN_KEYS, "topic", "document"}


class _Style(FlatStyle):
    """Basic Memory rewrites a file unless it has a permalink that no other file has."""

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader)
        self._permalinks: dict[str, Any] = {}
        self._taken: set[str] = set()

    def is_memory(self, document: Document, name: str) -> bool:
        if "excalidraw-plugin" in document.fields:
            return not self.reader.skip(_DRAWING, "", name, None)
        is_bare = document.fields and not document.body.strip() and "memport" not in document.fields
        return not (is_bare and self.reader.skip(_ONLY_FRONT_MATTER, "", name, None))

    def fields_of(self, document: Document, name: str) -> dict[str, Any]:
        fields = super().fields_of(document, name)
        if permalink := frontmatter.text_of(fields.pop("permalink", None)):
            self._permalinks[name] = permalink
            self._taken.add(permalink)
        # Basic Memory saves a header as YAML has read it, which must not look like an edit.
        return {
            key: value if key in _WORDING else frontmatter.in_one_spelling(value)
            for key, value in fields.items()
            if value not in _NOTHING
        }

    def header(self, name: str, fields: dict[str, Any]) -> str:
        if name not in self._permalinks:
            # A permalink has no words, so that it tells nothing once they are taken out.
            place = f"{self.reader.source.folder_name}/{name}"
            possible = (f"memport/{digest(f'{place} {number}')[:10]}" for number in count())
            self._permalinks[name] = next(one for one in possible if one not in self._taken)
        return super().header(name, fields | {"permalink": self._permalinks[name]})

    def writes_key(self, key: str, own: dict[str, Any]) -> bool:
        return key == "permalink" or key in own

    def stem(self, wanted: str) -> str:
        return "-".join(parts) if _NOT_INDEXED & {*(parts := wanted.split("/"))[:-1]} else wanted


class _Locator(Locator):
    """A Basic Memory project inside a repository is that one's, unless it is the default."""

    def _stores(self, machine: Machine) -> Iterator[Store]:
        for position, (name, path) in enumerate(basic_memory.folders(machine).items()):
            checkout = machine.project_checkout(path)
            if position and checkout and checkout != machine.real(path):
                yield Store(NAME, path, str(checkout))
            else:
                yield Store(NAME, path, user_level=True, agent=name if position else None)

    def _own(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        project = None if user_level else str(machine.project_root(folder))
        return [store for store in self._stores(machine) if store.project == project]

    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        """A project with no notes of its own is served by the user's default ones."""
        return self._own(machine, folder, user_level) or self._own(machine, folder, True)[:1]

    def destination(self, machine: Machine, folder: Path, user_level: bool) -> Path | None:
        return next((store.path for store in self._own(machine, folder, user_level)), None)

    def other_stores(self, machine: Machine, projects: Sequence[Path]) -> list[Store]:
        with suppress(TargetError):  # `find` reports the settings that cannot be read.
            return list(self._stores(machine))
        return []


class Markdown(NotesFormat):
    name = NAME
    summary = "A folder of notes: Obsidian, Basic Memory, a memory bank"
    cannot_hold = "more than one project a folder"
    checked_against = "Basic Memory 0.24.1 and public vaults; Obsidian was not run"
    locator = _Locator()
    style = _Style

    def detect(self, source: Source) -> bool:
        if source.named_file:
            return _is_of_basic_memory(source.head())
        return super().detect(source)

    def has_signs(self, source: Source) -> bool:
        children = source.children()
        if "MEMORY.md" in children:
            return False  # People open Claude Code's folder in Obsidian too.
        if ".obsidian/" in children or source.folder_name == "memory-bank":
            return True
        notes = islice(filter(is_markdown, _near_the_top(source)), _FILES_TRIED)
        found = [_is_of_basic_memory(source.head(name)) for name in notes]
        return 2 * sum(found) > len(found)

    def files_to_search(self, source: Source, machine: Machine) -> list[str]:
        """Obsidian keeps deleted notes in the vault."""
        deleted = [] if source.named_file else Reader(source).names(".trash/")
        return [*super().files_to_search(source, machine), *filter(is_markdown, deleted)]

    def may_be(self, source: Source) -> bool:
        """Whether a folder has several notes, and more of them than of other files."""
        files = list(_near_the_top(source))
        notes = sum(map(is_markdown, files))
        attachments = sum(name.lower().endswith(_ATTACHMENTS) for name in files)
        return notes > max(1, len(files) - notes - attachments)


def _near_the_top(source: Source) -> Iterator[str]:
    """Yield the files of a folder and of those directly in it, since it could be anything."""
    inner = [name for name in source.children() if name[-1] == "/" and name[0] != "."]
    for folder in ["", *inner[:_FOLDERS_TRIED]]:
        children = source.children(folder)
        yield from (folder + name for name in children if name[-1] != "/" and name[0] != ".")


def _is_of_basic_memory(text: str) -> bool:
    return {"title", "type", "permalink"} <= frontmatter.split(text).fields.keys()


FORMAT = Markdown()
