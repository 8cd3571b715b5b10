"""Reading a Codex home or one of its memory folders."""

from collections.abc import Iterator

import orjson

from memport.contract.target import Located, entries_of
from memport.formats.codex import generated
from memport.formats.codex.layout import (
    NAME,
    OWN_EXTENSION,
    RAW,
    REGISTRY,
    SUMMARY,
    is_home,
    is_root,
)
from memport.layouts.block.marked import Style
from memport.layouts.block.reader import Document, FileContext, InstructionReader, Syntax
from memport.layouts.folder import topic_files
from memport.layouts.folder.reader import TopicFolder
from memport.machine import codex
from memport.model import Entry, Origin, count
from memport.sources import Source
from memport.text import frontmatter, kinds, markdown, mentions

INDEX = "index.md"
RESOURCES = OWN_EXTENSION + "resources/"
SYNTAX = Syntax(Style(NAME, escapes_at=False, title="Memory", preface=""), mentions.no_imports)


def read(source: Source) -> list[Entry]:
    if source.named_file:
        text = source.text(source.named_file)
        reader = generated.task_groups if "# Task Group:" in text else generated.summary
        reader = generated.raw if text.startswith("# Raw Memories") else reader
        return list(reader(source, source.named_file, text))
    memory = Memory(source)
    for root in codex.ROOTS.values():
        if is_home(source) and root != memory.root and is_root(source, root):
            source.note("not-read", "Codex is not using this folder. Name it to read it.", root)
    return entries_of([*memory.own, *memory.in_folders, *memory.only_inline])


class Memory:
    """All that a home remembers, by who wrote it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.root = codex.active_root(source) if is_home(source) else ""
        self.own = [Located(entry, entry.origin.file or "") for entry in self._read_own()]
        self.topic_folders: dict[str | None, TopicFolder] = {}  # By project; None for the user.
        self.in_folders = list(self._read_topic_folders())
        source.ledger_folders.add(self.root + OWN_EXTENSION)
        self.documents = InstructionReader(source, SYNTAX)
        self.global_file = codex.global_file(source)
        self.inline: dict[str, Located] = {}  # The block's copies of shelved entries, by id.
        self.only_inline: list[Located] = []
        if is_home(source) and source.has(self.global_file):
            self._read_block()

    def _read_own(self) -> Iterator[Entry]:
        source, root = self.source, self.root
        has_registry = bool(source.head(root + REGISTRY).strip())
        skills, seen = set(), set()
        for name in source.names(root):
            inner = name[len(root) :]
            is_raw = inner == RAW or inner.startswith("rollout_summaries/")
            if inner.startswith("skills/"):
                skills.add(inner.split("/")[1])
            elif (
                (is_raw and has_registry)
                or not _holds_memory(inner)
                or (text := source.try_text(name)) is None
            ):
                continue
            elif is_raw:  # A rollout summary repeats its thread's raw memory.
                for entry in generated.raw(source, name, text):
                    if (entry.text, entry.project) not in seen:
                        seen.add((entry.text, entry.project))
                        yield entry
            elif inner == SUMMARY:
                yield from generated.summary(source, name, text)
            elif inner == REGISTRY:
                yield from generated.task_groups(source, name, text)
            else:
                yield from self._note(name, text)
        if skills:
            source.note(
                "not-memory", f"{count(len(skills), 'skill')} left out: they are not memory"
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
        if not (found and self.source.has(scope)):
            return None
        try:
            return str(orjson.loads(self.source.text(scope))["cwd"])
        except (orjson.JSONDecodeError, KeyError, TypeError):
            return below.partition("/")[0]

    def _read_topic_folders(self) -> Iterator[Located]:
        for child in self.source.children(self.root + RESOURCES):
            if child.endswith("/"):
                topic_folder = TopicFolder(self.source, self.root + RESOURCES + child, NAME)
                project = None if child == "user/" else self._project_of(topic_folder) or child[:-1]
                self.topic_folders[project] = topic_folder
                for stored in topic_folder.read_all(INDEX):
                    scope = "project" if project else "user"
                    stored.entry = stored.entry.but(scope=scope, project=project)
                    yield stored

    def _project_of(self, topic_folder: TopicFolder) -> str | None:
        head = self.source.head(topic_folder.folder + INDEX)
        return frontmatter.text_of(topic_files.fields_of(frontmatter.split(head)).get("project"))

    def _read_block(self) -> None:
        self.source.user_level = True
        self.documents.read(self.global_file, FileContext(self.root + OWN_EXTENSION + "block/"))
        in_folders = {stored.entry.id for stored in self.in_folders if stored.entry.scope == "user"}
        for stored in self.document.block.stored:
            if stored.entry.id in in_folders:
                self.inline[stored.entry.id] = stored
            else:
                self.only_inline.append(stored)

    @property
    def document(self) -> Document:
        known = self.documents.read_so_far.get(self.global_file)
        return known or self.documents.blank(self.global_file, self.root + OWN_EXTENSION)


def _holds_memory(name: str) -> bool:
    is_boilerplate = name.startswith("extensions/") and name.split("/")[2:] == ["instructions.md"]
    return name.endswith(".md") and not (
        is_boilerplate or name.startswith((OWN_EXTENSION, ".", "phase2_workspace_diff"))
    )
