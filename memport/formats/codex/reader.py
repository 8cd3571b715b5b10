"""Reading a Codex home or one of its memory folders."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import orjson

from memport.causes import advising
from memport.contract import Access, LedgerPlace, Located
from memport.contract.target import entries_of
from memport.formats.codex import generated, twins
from memport.formats.codex.layout import (
    INDEX,
    NAME,
    OWN_EXTENSION,
    RAW,
    REGISTRY,
    SUMMARY,
    is_home,
    is_root,
)
from memport.layouts.block.inliner import BLOCK_LINES
from memport.layouts.block.marked import Style
from memport.layouts.block.reader import Document, FileContext, InstructionReader
from memport.layouts.block.syntax import Syntax
from memport.layouts.folder import topic_files
from memport.layouts.folder.known_groups import text_hash
from memport.layouts.folder.reader import TopicFolder
from memport.machine import Machine, codex
from memport.model import Entry, Origin
from memport.notices import Code
from memport.phrases import count
from memport.sources import Reader, Reading, Source
from memport.sources.ledgers import copies_in
from memport.text import frontmatter, kinds, markdown, mentions

BLOCK_BYTES = 16 * 1024  # The file has no limit, but it is sent with every prompt.
RESOURCES = OWN_EXTENSION + "resources/"


class _GlobalFileSyntax(Syntax):
    def is_foreign_pointer(self, line: str) -> bool:
        """The block's pointers lead to folders that are read whole, or belong to `agents-md`."""
        return bool(codex.POINTER.match(line))


_STYLE = Style(NAME, had_backslashes=False, title="Memory", preface="")


def read(source: Source, machine: Machine) -> Reading:
    if name := source.named_file:
        reader = Reader(source)
        text = reader.text(name)
        if text.startswith("# Raw Memories"):
            return reader.finish(generated.raw(reader, name, text))
        if "# Task Group:" in text:
            return reader.finish(generated.task_groups(reader, name, text))
        return reader.finish(generated.summary(reader, name, text))
    home = HomeMemory(source, machine)
    for root in codex.ROOTS.values():
        if is_home(source) and root != home.root and is_root(source, root):
            home.reader.note(
                Code.NOT_READ,
                advising("Codex is not using this folder", "Name it to read it."),
                root,
            )
    entries = entries_of([*home.own, *home.in_folders, *home.only_inline])
    return home.reader.finish(
        entries,
        ledgers=[LedgerPlace(home.root + OWN_EXTENSION)],
        block_files=home.documents.block_files,
        outside=range(len(home.own)),
    )


class HomeMemory:
    """All that a Codex home remembers, by who wrote it and where."""

    def __init__(self, source: Source, machine: Machine) -> None:
        self.reader = Reader(source.but(user_level=True))
        self.root = codex.active_root(source) if is_home(source) else ""
        self.own = [
            Located(entry, entry.origin.file or "", access=Access.NEVER)
            for entry in self._read_own()
        ]
        self.topic_folders: dict[str | None, TopicFolder] = {}  # By project; None for the user.
        self.in_folders = list(self._read_topic_folders())
        syntax = _GlobalFileSyntax(_STYLE, mentions.no_imports)
        self.documents = InstructionReader(self.reader, syntax, machine)
        self.global_file = codex.global_file(source)
        self.inline: dict[str, Located] = {}  # The block's copies of entries in folders, by id.
        self.only_inline: list[Located] = []
        self.edited: dict[Located, twins.Twins] = {}  # By the one in `in_folders`.
        if is_home(source) and source.has(self.global_file):
            self._read_block()

    def _read_own(self) -> Iterator[Entry]:
        reader, root = self.reader, self.root
        has_registry = bool(reader.source.head(root + REGISTRY).strip())
        skills, seen = set(), set()
        for name in reader.names(root):
            inner = name[len(root) :]
            is_raw = inner == RAW or inner.startswith("rollout_summaries/")
            if inner.startswith("skills/"):
                skills.add(inner.split("/")[1])
            elif (
                (is_raw and has_registry)
                or not _holds_memory(inner)
                or (text := reader.try_text(name)) is None
            ):
                continue
            elif is_raw:  # A rollout summary repeats its thread's raw memory.
                for entry in generated.raw(reader, name, text):
                    if (entry.text, entry.project) not in seen:
                        seen.add((entry.text, entry.project))
                        yield entry
            elif inner == SUMMARY:
                yield from generated.summary(reader, name, text)
            elif inner == REGISTRY:
                yield from generated.task_groups(reader, name, text)
            else:
                yield from self._note(name, text)
        if skills:
            reader.note(
                Code.NOT_MEMORY, f"{count(len(skills), 'skill')} left out: they are not memory"
            )

    def _note(self, name: str, text: str) -> Iterator[Entry]:
        """An ad-hoc note, another tool's resource, or a file of the user's."""
        document = frontmatter.split(text)
        fields, base = topic_files.fields_of(document), name.rpartition("/")[2]
        note = topic_files.read_note(fields, document.body, base, None, (), Origin(NAME, name, 1))
        if note is None:
            return
        first, _, rest = note.text.partition("\n")
        if not fields and first.startswith("# ") and rest.strip():
            note = note.but(title=first[2:].strip(), text=markdown.trim(rest))
        project = self._imported_project(name)
        if "type" not in fields and not project:
            note = note.but(kind=kinds.decide(note.text, (), "instruction"))
        yield note.but(scope="project" if project else "user", project=project)

    def _imported_project(self, name: str) -> str | None:
        """Codex's own importer keeps a `scope.json` in each project's folder."""
        above, found, below = name.partition("/resources/")
        scope = f"{above}{found}{below.partition('/')[0]}/scope.json"
        if not (found and self.reader.source.has(scope)):
            return None
        try:
            return str(orjson.loads(self.reader.text(scope))["cwd"])
        except (orjson.JSONDecodeError, KeyError, TypeError):
            return below.partition("/")[0]

    def _read_topic_folders(self) -> Iterator[Located]:
        for child in self.reader.children(self.root + RESOURCES):
            if child.endswith("/"):
                topic_folder = TopicFolder(self.reader, self.root + RESOURCES + child, NAME)
                project = None if child == "user/" else self._project_of(topic_folder) or child[:-1]
                self.topic_folders[project] = topic_folder
                for located in topic_folder.read_all(INDEX):
                    scope = "project" if project else "user"
                    entry = located.entry.but(scope=scope, project=project)
                    yield replace(located, entry=entry, is_in_block=project is None)

    def _project_of(self, topic_folder: TopicFolder) -> str | None:
        head = self.reader.source.head(topic_folder.folder + INDEX)
        return frontmatter.text_of(topic_files.fields_of(frontmatter.split(head)).get("project"))

    def _read_block(self) -> None:
        self.documents.read(self.global_file, FileContext(self.root + OWN_EXTENSION + "block/"))
        in_folders = {
            located.entry.id for located in self.in_folders if located.entry.scope == "user"
        }
        for located in self.document.block.located:
            if located.entry.id in in_folders:
                self.inline[located.entry.id] = located
            else:
                self.only_inline.append(located)
        self._join_twins()

    def _join_twins(self) -> None:
        """Read an entry once, with its new text, if only one of its two places was edited."""
        for pair in twins.edited(self._without_a_twin(), self.only_inline, self._is_as_written):
            shown = pair.in_folder
            if pair.is_edited_inline:
                shown = replace(shown, entry=shown.entry.but(text=pair.inline.entry.text))
            self.in_folders[self.in_folders.index(pair.in_folder)] = shown
            self.only_inline.remove(pair.inline)
            self.edited[shown] = pair

    def _without_a_twin(self) -> list[Located]:
        """Return the user's entries that the block should have too, and lacks."""
        users = [one for one in self.in_folders if one.entry.scope == "user"]
        missing = [one for one in users if one.entry.id not in self.inline]
        # A file that the block had no room for was never there, so nothing there is its edit.
        inlined = {one.file for one in users if one.entry.id in self.inline}
        block = str(self.document.block)
        has_room = block.count("\n") < BLOCK_LINES // 2 and len(block.encode()) < BLOCK_BYTES // 2
        return [
            one
            for one in missing
            if twins.may_stand_twice(one.entry) and (has_room or one.file in inlined)
        ]

    def _is_as_written(self, entry: Entry) -> bool:
        return text_hash(entry.text) in self._written

    @cached_property
    def _written(self) -> set[str]:
        return {copy.text for copy in copies_in(self.reader.source, self.root + OWN_EXTENSION)}

    @property
    def document(self) -> Document:
        known = self.documents.read_so_far.get(self.global_file)
        return known or self.documents.blank(self.global_file, self.root + OWN_EXTENSION)


def _holds_memory(name: str) -> bool:
    is_boilerplate = name.startswith("extensions/") and name.split("/")[2:] == ["instructions.md"]
    return name.endswith(".md") and not (
        is_boilerplate or name.startswith((OWN_EXTENSION, ".", "phase2_workspace_diff"))
    )
