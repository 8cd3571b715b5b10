"""Reading instruction files: a person's sections, memport's block, and `@` imports."""

import os
import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from memport.contract import Access, Located
from memport.errors import FileError
from memport.layouts.block import markers
from memport.layouts.block.imported import ImportedFiles, is_private, only_imports
from memport.layouts.block.marked import MarkedBlock
from memport.layouts.block.side_links import is_leftover, side_file
from memport.layouts.block.syntax import Syntax
from memport.layouts.folder.reader import TopicFolder
from memport.machine import Machine
from memport.model import Entry, Origin
from memport.notices import Code
from memport.patterns import pattern
from memport.sources import Reader
from memport.sources.tree import is_outside
from memport.text import (
    frontmatter,
    git_markers,
    kinds,
    links,
    markdown,
    names,
    outline,
    relative_links,
)
from memport.text.about_user import is_about_the_user
from memport.text.conditions import Condition
from memport.text.globs import from_root
from memport.text.markdown import Block
from memport.text.outline import Section

PRIVATE_FOLDER = "local/"  # For a host that git ignores, inside the usual side folder.
OWN_RULE = "<!-- memport:rule -->"  # It starts a rule that is as a whole a copy of one entry.

_COMMENT_ON_TOP = pattern(r"(?s)(?:\s*<!--(?:(?!-->).)*-->)+\s*(?=---\n)")
_EVERYTHING = {"**", "**/*"}


class FileContext(NamedTuple):
    """What a file's position says about its entries."""

    side: str  # The folder of its side files.
    paths: tuple[str, ...] = ()
    paths_key: str | None = None  # The frontmatter key that limits a rule.
    personal: bool = False
    subfolder: str = ""  # The folder whose own rule it is, and at which its globs start.
    has_imports: bool = True
    topic: tuple[str, ...] = ()  # The headings above the line that imports it.
    may_lose_markers: bool = False  # A model rewrites the file, and may leave comments out.


class Document(NamedTuple):
    block: MarkedBlock
    topic_folder: TopicFolder
    paths: tuple[str, ...]
    fault: FileError | None  # Why nothing may be written to this file.


class InstructionReader:
    """Reads instruction files one by one, each once, and gathers their entries."""

    def __init__(self, reader: Reader, syntax: Syntax, machine: Machine) -> None:
        self.reader, self.syntax, self.machine = reader, syntax, machine
        self.source = reader.source
        self.side_folders: set[str] = set()
        self.located: list[Located] = []
        self.lines: list[Located] = []  # A person's list items, which a new fact may repeat.
        self.read_so_far: dict[str, Document] = {}
        self.own_rules: list[Located] = []
        self._imported = ImportedFiles(
            reader, machine, syntax.imports, syntax.import_depth, self.read_so_far
        )
        self.detached = self._imported.detached
        self._identities: set[str] = set()

    @property
    def block_files(self) -> list[str]:
        return [name for name, document in self.read_so_far.items() if document.block.span]

    def blank(self, name: str, side: str) -> Document:
        style = self.syntax.style
        self.side_folders.add(side)
        return Document(
            MarkedBlock(style, name), TopicFolder(self.reader, side, style.format), (), None
        )

    def read(self, name: str, context: FileContext, chain: tuple[str, ...] = ()) -> None:
        """`chain` holds the files whose imports led here."""
        identity = os.path.realpath(self.source.root / name) if self.source.root else name
        text = None if identity in self._identities else self.reader.try_text(name)
        self._identities.add(identity)
        if text is None:
            return
        if chain and not name.lower().endswith((".md", ".mdc", ".txt")) and "." in name:
            entry = Entry(markdown.fenced(text.strip("\n")), "reference", name)
            self._keep(Located(entry, name, access=Access.NEVER), 0, context)
            return
        text = self._without_conflicts(name, text)
        fields, body, body_line = frontmatter.split(self._from_its_header(name, text))
        if context.paths_key and not _always_applies(fields):
            globs = frontmatter.globs_of(fields.get(context.paths_key))
            if globs and _EVERYTHING.isdisjoint(globs):
                paths = tuple(from_root(glob, context.subfolder) for glob in globs)
                context = context._replace(paths=paths)
        lines, found = text.split("\n"), markdown.blocks(body, body_line)
        if context.may_lose_markers:
            found = markers.with_lost_markers(found, self.syntax.style.title)
        document = self.blank(name, context.side)._replace(paths=context.paths)
        try:
            begin, end = markers.find(self.source, name, text, found) or (len(found), len(found))
        except FileError as fault:
            document, begin, end = document._replace(fault=fault), len(found), len(found)
            if "memport:" in text.lower():  # Otherwise the fault matters only to a writer.
                self.reader.note(Code.DAMAGED, fault.explanation, name)
        self.read_so_far[name] = document
        description = frontmatter.text_of(fields.get("description"))
        is_own_rule = bool(found) and found[0].text == OWN_RULE
        occasion = self.syntax.occasion(fields)
        is_conditional = bool(occasion) or self._is_conditional(name, fields, context)
        if is_own_rule or (is_conditional and begin == end):
            hook = Condition(occasion or description).hook if is_conditional else None
            self._read_whole_rule(name, lines, found, context, hook)
            return
        first = len(self.located)
        if context.paths_key and not chain and "." in name[1:]:
            found, begin, end = _under_a_heading(name, found, begin, end)
        self.read_prose(name, lines, found[:begin], context, (*chain, name))
        if begin < end:
            self._read_block(document, lines, found[begin : end + 1], context)
        self.read_prose(name, lines, found[end + 1 :], context, (*chain, name))
        if description:
            self._describe(name, first, description)

    def _from_its_header(self, name: str, text: str) -> str:
        """Blank out a comment above a rule's frontmatter, which would hide its condition."""
        suffix = self.syntax.conditional_suffix
        comment = _COMMENT_ON_TOP.match(text) if suffix and name.endswith(suffix) else None
        if comment is None:
            return text
        self.reader.skip(outline.COMMENT, comment[0], name, 1)
        return "\n" * comment[0].count("\n") + text[comment.end() :]

    def _describe(self, name: str, first: int, description: str) -> None:
        """A description is about the whole file, so only the file's first entry carries it."""
        for position, one in enumerate(self.located[first:], first):
            if one.file == name and one.access is not Access.FREE:
                self.located[position] = replace(one, entry=one.entry.but(description=description))
                return

    def _is_conditional(self, name: str, fields: Mapping[str, Any], context: FileContext) -> bool:
        suffix = self.syntax.conditional_suffix
        if not (suffix and name.endswith(suffix)) or _always_applies(fields):
            return False
        return not frontmatter.globs_of(fields.get(context.paths_key or ""))

    def _read_whole_rule(
        self,
        name: str,
        lines: list[str],
        found: list[Block],
        context: FileContext,
        hook: str | None,
    ) -> None:
        """Read a rule as one note, since no part of it holds without its condition."""
        is_own = bool(found) and found[0].text == OWN_RULE
        body = found[1:] if is_own else found
        if not body:
            return
        start, end = body[0].start, body[-1].end
        title = posixpath.basename(name).removesuffix(self.syntax.conditional_suffix or "")
        entry = Entry(markdown.trim("\n".join(lines[start:end])), "instruction", title, hook=hook)
        if body[0].kind == "heading" and body[0].text:
            is_named = names.slug(title) in names.slug(body[0].text)
            label = body[0].text if is_named else f"{body[0].text} ({title})"
            entry = entry.but(extra={"label": label})
        located = (
            Located(entry, name) if is_own else Located(entry, name, start, end, Access.ON_REQUEST)
        )
        self._keep(located, start, context)
        self.own_rules += self.located[-1:] if is_own else []

    def _without_conflicts(self, name: str, text: str) -> str:
        """Blank out the block, or the whole file, if git has left a conflict there."""
        span, outside = markers.conflicted_span(text), git_markers.outside_code(text)
        if not (span or outside):
            return text
        git_markers.report(self.reader, name, (outside or list(git_markers.hunks(text)))[0])
        if span is None or any(not span[0] <= hunk.start < span[1] for hunk in outside):
            return ""
        lines = text.split("\n")
        return "\n".join([*lines[: span[0]], *[""] * (span[1] - span[0]), *lines[span[1] :]])

    def _read_block(
        self, document: Document, lines: list[str], found: list[Block], context: FileContext
    ) -> None:
        block, topic_folder = document.block, document.topic_folder
        resolve = partial(side_file, topic_folder)
        self.side_folders.add(context.side + PRIVATE_FOLDER)

        def follow(line: Block) -> bool:
            is_others = self.syntax.is_foreign_pointer(line.text) and not links.pointers(
                line.text, resolve
            )
            return bool(is_others) or topic_folder.follow(block.name, line, resolve)

        block.read(lines, found, follow)
        block.located = [
            replace(one, entry=one.entry.as_leftover(of="copy"))
            if is_leftover(topic_folder, one.entry.text)
            else one
            for one in block.located
        ]
        for part in (block, topic_folder):
            part.located = [
                replace(one, entry=self._in_context(one.entry, context)) for one in part.located
            ]
            self.located += part.located

    def read_prose(
        self,
        name: str,
        lines: list[str],
        found: list[Block],
        context: FileContext,
        chain: tuple[str, ...],
    ) -> None:
        found = self.syntax.without_generated(self.reader, name, found)
        prose = (block.text for block in found if block.kind == "text" and "]:" in block.text)
        defined = relative_links.definitions("\n".join(prose))
        for section in outline.content(self.reader, name, found):
            imported = {
                block: self._imported.files_in(name, block, chain) if context.has_imports else []
                for block in section.body
            }
            body = [block for block in section.body if not only_imports(block, imported[block])]
            for entry, heading, first, last in self._entries(section._replace(body=body), lines):
                # Lines that hold more than the entry's text, such as a comment, must stay.
                is_all = (
                    first is last
                    or "\n".join(lines[first.start : last.end]).strip() == entry.text.strip()
                )
                access = Access.ON_REQUEST if is_all and not is_outside(name) else Access.NEVER
                if not (section.heading and self.syntax.lists_facts(section.heading.text)):
                    entry = entry.but(extra={"document": _shown_name(name)})
                text = relative_links.with_definitions(entry.text, defined)
                access = access if text == entry.text else Access.NEVER
                entry = entry.but(text=text, topic=context.topic + entry.topic)
                self._keep(
                    Located(entry, name, first.start, last.end, access), heading.start, context
                )
            self.lines += [
                Located(
                    self._in_context(Entry(block.text), context),
                    name,
                    block.start,
                    block.end,
                    Access.NEVER,
                )
                for block in body
                if block.kind == "item" and section.heading
            ]
            for file in (file for files in imported.values() for file in files if file):
                is_personal = context.personal or is_private(file)
                self.read(
                    file,
                    context._replace(
                        personal=is_personal, paths_key="paths", topic=context.topic + section.path
                    ),
                    chain,
                )

    def _entries(
        self, section: Section, lines: list[str]
    ) -> list[tuple[Entry, Block, Block, Block]]:
        """Return each entry with its first block, and the first and last blocks of its text."""
        if all(block.kind == "rule" for block in section.body):
            return []
        if section.heading and not self.syntax.lists_facts(section.heading.text):
            text = outline.text_of(section, lines)
            kind = kinds.of_topic(section.path[-1:]) or "instruction"
            title = section.heading.text or None
            is_users = self.source.user_level or is_about_the_user(title or "", in_document=True)
            kind = "instruction" if kind == "profile" and not is_users else kind
            return [
                (
                    Entry(text, kind, title, topic=section.topic),
                    section.heading,
                    section.body[0],
                    section.body[-1],
                )
            ]
        return [
            (
                Entry(
                    block.text,
                    kinds.decide(block.text, (), "profile") if section.heading else "instruction",
                    title=block.text if block.kind == "statement" else None,
                    topic=section.topic,
                ),
                block,
                block,
                block,
            )
            for block in outline.separate(section.body)
        ]

    def _keep(self, located: Located, first_line: int, context: FileContext) -> None:
        origin = Origin(self.syntax.style.format, _shown_name(located.file), first_line + 1)
        entry = located.entry.but(origin=origin)
        self.located.append(replace(located, entry=self._in_context(entry, context)))

    def _in_context(self, entry: Entry, context: FileContext) -> Entry:
        return entry.but(
            paths=entry.paths or context.paths,
            personal=entry.personal or context.personal,
            scope="user" if self.source.user_level else entry.scope,
        )


def _under_a_heading(
    name: str, found: list[Block], begin: int, end: int
) -> tuple[list[Block], int, int]:
    """Head a rule's opening text with the rule's name, so that it stays apart from other rules'."""
    opening = next((block for block in found[:begin] if block.kind != "comment"), None)
    if opening is None or opening.kind == "heading":
        return found, begin, end
    words = re.sub(r"[-_]+", " ", posixpath.basename(name).partition(".")[0])
    level = min((block.level for block in found[:begin] if block.kind == "heading"), default=2)
    heading = Block("heading", opening.start, opening.start, words.capitalize(), max(level - 1, 1))
    return [heading, *found], begin + 1, end + 1


def _shown_name(name: str) -> str:
    """A file outside the source is named without the folders that lead to it."""
    return posixpath.basename(name) if is_outside(name) else name


def _always_applies(fields: Mapping[str, Any]) -> bool:
    return str(fields.get("alwaysApply")).lower() == "true"
