"""Reading instruction files: a person's sections, memport's block, and `@` imports."""

import os
import posixpath
from functools import partial
from pathlib import Path
from typing import NamedTuple

from memport.contract.target import Located
from memport.errors import TargetError
from memport.layouts.block import marked
from memport.layouts.block.marked import MarkedBlock, Style
from memport.layouts.folder.reader import TopicFolder
from memport.machine import git
from memport.model import Entry, Origin
from memport.patterns import pattern
from memport.sources import Source
from memport.text import frontmatter, kinds, links, markdown, outline
from memport.text.markdown import Block
from memport.text.mentions import ImportRule
from memport.text.outline import Section

PRIVATE_FOLDER = "local/"  # For a host that git ignores, inside the usual side folder.
_BOILERPLATE = pattern(
    r"This file provides guidance to .{1,60} when working with code in this re\w+\."
)
_FILE_TITLE = pattern(r"(?i)(?:claude|agents|gemini)(?:\.local|\.override)?\.md")
_OTHER_TARGET = pattern(r"\[[^\n]*?\]\([^\n]*?(?:extensions/memport/resources|codex/memport)/")
_ACTIVITY = "claude-mem-context>"
_FACT_LISTS = ("gemini added memories",)
_NOT_IMPORTED = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".zip")


class Syntax(NamedTuple):
    """How one client reads its instruction files."""

    style: Style
    imports: ImportRule
    depth: int = 0


class FileContext(NamedTuple):
    """What a file's position says about its entries."""

    side: str  # The folder of its side files.
    paths: tuple[str, ...] = ()
    paths_key: str | None = None  # The frontmatter key that limits a rule.
    personal: bool = False


class Document(NamedTuple):
    block: MarkedBlock
    topic_folder: TopicFolder
    paths: tuple[str, ...]
    fault: TargetError | None  # Why nothing may be written to this file.


class InstructionReader:
    def __init__(self, source: Source, syntax: Syntax) -> None:
        self.source, self.syntax = source, syntax
        self.stored: list[Located] = []
        self.lines: list[Located] = []  # A person's list items, which a new fact may repeat.
        self.read_so_far: dict[str, Document] = {}
        self._identities: set[str] = set()

    def blank(self, name: str, side: str) -> Document:
        style = self.syntax.style
        return Document(
            MarkedBlock(style, name), TopicFolder(self.source, side, style.format), (), None
        )

    def read(self, name: str, place: FileContext, chain: tuple[str, ...] = ()) -> None:
        """`chain` holds the files whose imports led here."""
        identity = os.path.realpath(self.source.root / name) if self.source.root else name
        text = None if identity in self._identities else self.source.try_text(name)
        self._identities.add(identity)
        if text is None:
            return
        if chain and not name.lower().endswith((".md", ".mdc", ".txt")) and "." in name:
            self._keep(Entry(markdown.fenced(text.strip("\n")), "reference", name), name, 0, place)
            return
        fields, body, body_line = frontmatter.split(text)
        if place.paths_key and str(fields.get("alwaysApply")).lower() != "true":
            globs = frontmatter.globs_of(fields.get(place.paths_key))
            place = place._replace(paths=globs if globs and globs != ("**",) else place.paths)
        lines, found = text.split("\n"), markdown.blocks(body, body_line)
        document = self.blank(name, place.side)._replace(paths=place.paths)
        try:
            begin, end = marked.find(self.source, name, text, found) or (len(found), len(found))
        except TargetError as fault:
            document, begin, end = document._replace(fault=fault), len(found), len(found)
            self.source.note("damaged", str(fault).partition(": ")[2], name)
        self.read_so_far[name] = document
        description = frontmatter.text_of(fields.get("description"))
        self._read_prose(name, lines, found[:begin], place, (*chain, name), description)
        if begin < end:
            self._read_block(document, lines, found[begin : end + 1], place)
        self._read_prose(name, lines, found[end + 1 :], place, (*chain, name), description)

    def _read_block(
        self, document: Document, lines: list[str], found: list[Block], place: FileContext
    ) -> None:
        block, topic_folder = document.block, document.topic_folder
        resolve = partial(_side_file, topic_folder)
        self.source.ledger_folders.add(place.side + PRIVATE_FOLDER)

        def follow(line: Block) -> bool:
            # Codex's global file holds pointers of two targets, and each reads only its own.
            is_others = _OTHER_TARGET.match(line.text) and not links.pointers(line.text, resolve)
            return bool(is_others) or topic_folder.follow(block.name, line, resolve)

        block.read(lines, found, follow)
        for stored in [*block.stored, *topic_folder.stored]:
            stored.entry = self._placed(stored.entry, place)
            self.stored.append(stored)

    def _read_prose(
        self, name: str, lines: list[str], found: list[Block], place: FileContext, chain: tuple[str, ...],
        description: str | None,
    ) -> None:  # fmt: skip
        found = [block for block in self._not_generated(name, found) if not _is_boilerplate(block)]
        for section in outline.content(self.source, name, found):
            imported = {block: self._imports(name, block, chain) for block in section.body}
            body = [block for block in section.body if not _only_imports(block, imported[block])]
            for entry, start in self._entries(section._replace(body=body), lines):
                self._keep(entry.but(description=description), name, start, place)
            self.lines += [
                Located(self._placed(Entry(block.text), place), name, block.start, block.end)
                for block in body
                if block.kind == "item" and section.heading
            ]
            for file in (file for files in imported.values() for file in files):
                is_personal = place.personal or self._is_private(file)
                self.read(file, place._replace(personal=is_personal, paths_key="paths"), chain)

    def _not_generated(self, name: str, found: list[Block]) -> list[Block]:
        """claude-mem rewrites its block of recent activity all the time."""
        start = next(
            (n for n, one in enumerate(found) if one.text.startswith(f"<{_ACTIVITY}")), None
        )
        end = next((n for n, one in enumerate(found) if one.text.endswith(f"</{_ACTIVITY}")), None)
        if start is None or end is None or end < start:
            return found
        is_skipped = self.source.skip(
            "claude-mem's generated block", "", name, found[start].start + 1
        )
        return found[:start] + found[end + 1 :] if is_skipped else found

    def _entries(self, section: Section, lines: list[str]) -> list[tuple[Entry, int]]:
        if all(block.kind == "rule" for block in section.body):
            return []
        if section.heading and kinds.label_of(section.heading.text) not in _FACT_LISTS:
            text = outline.text_of(section, lines)
            kind = kinds.of_topic(section.path[-1:]) or "instruction"
            title = section.heading.text or None
            return [(Entry(text, kind, title, topic=section.topic), section.heading.start)]
        return [
            (
                Entry(
                    block.text,
                    kinds.decide(block.text, (), "profile") if section.heading else "instruction",
                    topic=section.topic,
                ),
                block.start,
            )
            for block in outline.separate(section.body)
        ]

    def _keep(self, entry: Entry, name: str, start: int, place: FileContext) -> None:
        # A file outside the source is named without the folders that lead to it.
        shown = posixpath.basename(name) if name.startswith("../") else name
        entry = entry.but(origin=Origin(self.syntax.style.format, shown, start + 1))
        self.stored.append(Located(self._placed(entry, place), name, start, start + 1))

    def _placed(self, entry: Entry, place: FileContext) -> Entry:
        return entry.but(
            paths=entry.paths or place.paths,
            personal=entry.personal or place.personal,
            scope="user" if self.source.user_level else entry.scope,
        )

    def _imports(self, name: str, block: Block, chain: tuple[str, ...]) -> list[str]:
        if "@" not in block.text or block.kind in ("code", "html"):
            return []
        files = []
        for path in self.syntax.imports(f"- {block.text}" if block.kind == "item" else block.text):
            file = self._resolve(posixpath.dirname(name), path)
            if file is None:
                if "." in path or "/" in path:  # Anything else is likelier a person's handle.
                    self._note_import(f"@{path} is no file within this source", name, block)
            elif file in chain:
                self._note_import(
                    f"@{path} leads back to a file that imports this one", name, block
                )
                files.append(file)
            elif len(chain) > self.syntax.depth:
                self._note_import(
                    f"@{path} is past the client's {self.syntax.depth} hops", name, block
                )
            else:
                files.append(file)
        return files

    def _note_import(self, cause: str, name: str, block: Block) -> None:
        self.source.note("import", f"{cause}, so it was not followed", name, block.start + 1)

    def _resolve(self, folder: str, path: str) -> str | None:
        if path.startswith(("/", "~/")):
            if not (self.source.live and self.source.root):
                return None
            absolute = os.path.relpath(os.path.expanduser(path), self.source.root)
            folder, path = "", Path(absolute).as_posix()
        file = posixpath.normpath(posixpath.join(folder, path))
        return file if self.source.has(file) and not file.lower().endswith(_NOT_IMPORTED) else None

    def _is_private(self, file: str) -> bool:
        """An import may pull in what was never meant for the repository."""
        root = self.source.root
        if file.startswith("../") or posixpath.basename(file).startswith(".") or ".local." in file:
            return True
        return root is not None and bool(git.ignored([root / file]))


def _side_file(topic_folder: TopicFolder, link: str) -> str | None:
    """Links start at the repository root or at a home, so only their end is compared."""
    last_folder = topic_folder.folder.rstrip("/").rpartition("/")[2] + "/"
    parts = link.split(last_folder)
    rests = (last_folder.join(parts[start:]) for start in range(1, min(len(parts), 9)))
    return next(
        filter(
            None, (topic_folder.resolve(topic_folder.folder.rstrip("/"), rest) for rest in rests)
        ),
        None,
    )


def _is_boilerplate(block: Block) -> bool:
    rule = _FILE_TITLE if block.kind == "heading" else _BOILERPLATE
    return bool(rule.fullmatch(block.text))


def _only_imports(block: Block, files: list[str]) -> bool:
    words = block.text.replace("\\ ", "_").split() if files else []
    return 0 < len(words) == len(files) and all(word.startswith("@") for word in words)
