"""Any folder of Markdown notes: an Obsidian vault, a Basic Memory project or a memory bank."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from memport.contract import Locator, Machine, Reader, SkipReason, Source, Store, TargetError
from memport.layouts.block import markers
from memport.layouts.folder import INDEX, topic_files
from memport.layouts.folder.flat_style import FlatStyle
from memport.layouts.folder.store import NotesFormat, is_markdown
from memport.layouts.folder.topic_files import stem_of
from memport.machine import basic_memory
from memport.model import digest
from memport.patterns import pattern
from memport.text import frontmatter
from memport.text.frontmatter import Document

NAME = "markdown"
_FILES_TRIED = _FOLDERS_TRIED = 20
_ONLY_FRONT_MATTER = SkipReason("a file with nothing but front matter")
_DRAWING = SkipReason("an Excalidraw drawing")
_TEMPLATE = SkipReason("a template for new notes")
_INSTRUCTIONS = SkipReason("an assistant's instruction file, which is read if you name it")
_HOSTS = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
_TEMPLATE_SETTINGS = ".obsidian/templates.json"
_PLACEHOLDER = pattern(r"\{\{\s*(?i:title|date|time)\b|<%.*\btp\.")
_ATTACHMENTS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".canvas", ".base")
_OF_BASIC_MEMORY = {"title", "type", "permalink"}
_NOT_INDEXED = {"build", "dist", "env", "venv", "node_modules"}  # Basic Memory skips these folders.
_NOTHING: tuple[object, ...] = ("", "null", "~", [])
_WORDING = {*topic_files.OWN_KEYS, "topic", "document"}
_ABOUT_THE_FILE = {*_WORDING, *topic_files.DATE_KEYS, "title", "permalink", "metadata"}


class _Style(FlatStyle):
    """Basic Memory rewrites a file unless it has a permalink that no other file has."""

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader)
        self._permalinks: dict[str, Any] = {}
        self._taken: set[str] = set()

    def is_memory(self, document: Document, name: str) -> bool:
        reason = self._why_not(document, name)
        return not (reason and self.reader.skip(reason, "", name, None))

    def _why_not(self, document: Document, name: str) -> SkipReason | None:
        fields, body = document.fields, document.body
        if "excalidraw-plugin" in fields:
            return _DRAWING
        if self._is_template(name, f"{fields} {body}"):
            return _TEMPLATE
        if fields and not body.strip() and "memport" not in fields:
            return _ONLY_FRONT_MATTER
        if name in _HOSTS or (not fields and markers.BEGIN in body):
            return _INSTRUCTIONS  # It may hold copies of the notes, which would be copied again.
        return None

    def _is_template(self, name: str, text: str) -> bool:
        """Templater's settings can run code, so they are not read, and no snapshot has them."""
        folder = name.rpartition("/")[0].lower()
        is_set = bool(self._templates) and name.startswith(f"{self._templates}/")
        return is_set or ("template" in folder and bool(_PLACEHOLDER.search(text)))

    @cached_property
    def _templates(self) -> str:
        if self.reader.source.has(_TEMPLATE_SETTINGS):
            with suppress(ValueError, LookupError, TypeError):
                settings = json.loads(self.reader.try_text(_TEMPLATE_SETTINGS) or "")
                return str(settings["folder"]).strip("/")
        return ""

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
        parts = wanted.split("/")
        return wanted if _NOT_INDEXED.isdisjoint(parts[:-1]) else "-".join(parts)


class _Locator(Locator):
    """A Basic Memory project inside a repository is that one's, unless it is the default."""

    def _stores(self, machine: Machine) -> Iterator[Store]:
        for position, (name, path) in enumerate(basic_memory.folders(machine).items()):
            checkout = machine.project_checkout(path)
            if position and checkout and checkout != machine.real(path):
                yield Store(NAME, path, str(checkout))
            elif position:
                yield Store(NAME, path, user_level=True, agent=name, label=f"project {name}")
            else:
                yield Store(NAME, path, user_level=True)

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
            return _header(source, source.named_file) >= _OF_BASIC_MEMORY
        return super().detect(source)

    def has_signs(self, source: Source) -> bool:
        children, files = source.children(), list(_near_the_top(source))
        # A name in capitals is one that an assistant looks for, in a folder of any kind.
        notes = [one for one in files if is_markdown(one) and not stem_of(one).isupper()]
        headers = [_header(source, name) for name in notes[:_FILES_TRIED]]
        topics = sum({"name", "description"} <= keys for keys in headers)
        is_claudes = source.folder_name == "memory" or 2 * topics >= len(headers)
        if INDEX in children and is_claudes:
            return False  # People open Claude Code's folder in Obsidian too.
        if ".obsidian/" in children or source.folder_name == "memory-bank":
            return True
        is_marked = 2 * sum(keys >= _OF_BASIC_MEMORY for keys in headers) > len(headers)
        return is_marked and len(notes) > _other_files(files)

    def files_to_search(self, source: Source, machine: Machine) -> list[str]:
        """Obsidian keeps deleted notes in the vault, and the text of cards in its canvases."""
        deleted = [] if source.named_file else Reader(source).names(".trash/")
        canvases = (name for name in self.files(Reader(source)) if name.endswith(".canvas"))
        return [*super().files_to_search(source, machine), *filter(is_markdown, deleted), *canvases]

    def never_writes(self, source: Source, name: str) -> str | None:
        return "Delete the card in Obsidian." if name.endswith(".canvas") else None

    def keeps_header(self, fields: Mapping[str, object]) -> bool:
        """A person's own properties, such as `phone`, may be all that a note is for."""
        return not fields.keys() <= _ABOUT_THE_FILE

    def may_be(self, source: Source) -> bool:
        """Whether a folder has several notes, and more of them than of other files."""
        files = list(_near_the_top(source))
        return sum(map(is_markdown, files)) > max(1, _other_files(files))


def _other_files(files: list[str]) -> int:
    return sum(not name.lower().endswith((".md", *_ATTACHMENTS)) for name in files)


def _near_the_top(source: Source) -> Iterator[str]:
    """Yield the files of a folder and of those directly in it, since it could be anything."""
    inner = [name for name in source.children() if name[-1] == "/" and name[0] != "."]
    for folder in ["", *inner[:_FOLDERS_TRIED]]:
        children = source.children(folder)
        yield from (folder + name for name in children if name[-1] != "/" and name[0] != ".")


def _header(source: Source, name: str) -> set[str]:
    return set(frontmatter.split(source.head(name)).fields)


FORMAT = Markdown()
