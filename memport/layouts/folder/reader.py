"""This module reads a folder of topic files, and the index lines that lead to them."""

import posixpath
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from urllib.parse import unquote

from memport import watch
from memport.contract import Located
from memport.layouts.folder import INDEX, captions, topic_files
from memport.layouts.folder.boilerplate import is_boilerplate
from memport.layouts.folder.document import DocumentBody
from memport.layouts.folder.known_groups import KnownGroups
from memport.layouts.folder.style import Style
from memport.model import Entry, Origin
from memport.notices import Code, SkipReason
from memport.patterns import pattern
from memport.sources import Reader
from memport.sources.tree import is_hidden, is_outside
from memport.text import bullets, frontmatter, git_markers, kinds, links, outline, relative_links
from memport.text.frontmatter import Document
from memport.text.markdown import Block, blocks, unclosed
from memport.text.outline import Topic

SUB_INDEX = "more-memories"
_SUB_INDEX_NAME = pattern(rf"{SUB_INDEX}(?:-\d+)?\.md")
IMPORTED = "Imported memory"  # The heading that memport puts over its lines in an index.
_BOILERPLATE = SkipReason("about the index itself")
_WORD = pattern(r"[^\W_]+")


class Pointer:
    """The line that leads to a file. `host` is the index that has the line.

    The line is `alone` if it holds nothing else, and so may be removed with the file.
    """

    __slots__ = ("alone", "block", "host")

    def __init__(self, host: str, block: Block, alone: bool) -> None:
        self.host, self.block, self.alone = host, block, alone


@dataclass
class Group:
    """A file of memport's that holds several entries: facts, or the sections of a document."""

    file: str
    key: tuple[Any, ...]  # New entries with the same key may join it.
    size: int  # It counts a person's comments too, so that the file does not go with them in it.
    entries: list[Located]
    description: str | None
    body: DocumentBody | None = None
    lost_header: dict[str, Any] | None = None  # The fields that only the ledger has now.


class TopicFolder:
    """Reads the entries of a folder, and notes which index line leads to each file.

    File names are relative to the source, and all start with `folder`.
    """

    def __init__(
        self, reader: Reader, folder: str, format: str, style: Style | None = None
    ) -> None:
        self.reader, self.folder, self.format = reader, folder, format
        self.style = style or Style()
        self.located: list[Located] = []
        self.pointers: dict[str, Pointer] = {}
        self.mentions: dict[str, Pointer] = {}  # Files that a line names among other words.
        self.groups: dict[str, Group] = {}
        self.indexes: dict[str, int] = {}  # memport's sub-indexes, with how many lines each has.
        self.dangling: set[tuple[str, str]] = set()  # Lines with a broken link, by index.
        self.unlisted: list[str] = []
        self._read: set[str] = set()
        self._personal: set[str] = set()  # The listed files that have a personal entry.
        self._known_groups = KnownGroups(reader, folder)

    def read_all(self, index: str = INDEX) -> list[Located]:
        """Read the index and what it leads to, then every other Markdown file."""
        start = len(self.folder)
        files = [name for name in self.reader.names(self.folder) if not is_hidden(name[start:])]
        for name in files:
            if name[start:].lower() == index.lower():
                self.read_file(name)
        # An index that nothing here points to still comes before the files that it lists.
        files = [name for name in files if name not in self._read]
        files.sort(
            key=lambda name: (
                not name.startswith(SUB_INDEX, start) and not name.endswith(f"/{INDEX}")
            )
        )
        for name in files:
            if name in self._read:
                continue
            if not name.lower().endswith(".md"):
                self.reader.note(Code.NOT_MEMORY, "not a Markdown file, so it was not read", name)
                continue
            if name not in self.mentions:
                self.unlisted.append(name)
            self.read_file(name)
        return self.located

    def read_each(self, files: Iterable[str]) -> None:
        """Read some files, apart from those that an index among them has led to already."""
        for name in files:
            if name not in self._read:
                self.read_file(name)

    def read_file(self, name: str, link: links.Link | None = None, topic: Topic = ()) -> bool:
        """Read a note, a group or an index. `link` is the index line that led to it, if any.

        Return False if that line says something which the file's entries do not hold.
        """
        self._read.add(name)
        text = self.reader.try_text(name)
        if text is None:
            return False
        if hunks := git_markers.outside_code(text):
            git_markers.report(self.reader, name, hunks[0])
            return True
        document = frontmatter.split(text)
        if not self.style.is_memory(document, name):
            return True
        fields = self.style.fields_of(document, name)
        is_index = self.style.is_index(name)
        may_have_lost = "memport" not in fields and not is_index
        lost = self._known_groups.lost_header(name, text, document) if may_have_lost else {}
        fields = fields | lost
        role = fields.get("memport")
        if role is None and not is_index and self._was_sub_index(name, document):
            self._read_index(name, document, is_own=True)
            return _adds_nothing(link, fields, text, has_lost_header=True)
        if role == topic_files.GROUP:
            self._read_group(name, document, fields)
        elif role == topic_files.DOCUMENT:
            self._read_document(name, text.split("\n"), document, fields)
        elif role == topic_files.INDEX or is_index:
            self._read_index(name, document, is_own=role == topic_files.INDEX)
        else:
            origin = Origin(self.format, name, 1)
            relative = name[len(self.folder) :]
            note = topic_files.read_note(fields, document.body, relative, link, topic, origin)
            if note:
                self.located.append(Located(note if text.strip() else note.as_leftover(), name))
            return True
        if lost:
            self.groups[name].lost_header = lost
        return _adds_nothing(link, fields, text, has_lost_header=bool(lost))

    def _was_sub_index(self, name: str, document: Document) -> bool:
        """Whether a file is a sub-index whose header an assistant has replaced.

        Under a new name, it is one if it does nothing but lead to copies that no other line does.
        """
        has_its_name = _SUB_INDEX_NAME.fullmatch(name.rpartition("/")[2])
        if not (has_its_name or (name in self.pointers and document.body.count(".md)") > 1)):
            return False
        resolve = partial(self.resolve, posixpath.dirname(name))
        said = (block for block in blocks(document.body) if block.kind != "heading")
        lines = [links.pointers(block.text, resolve) for block in said]
        if has_its_name:
            return any(lines)
        has_copies = self._known_groups.has_copies
        files = [link.file for line in lines for link in line]
        return (
            all(lines)
            and self._read.isdisjoint(files)
            and all(map(has_copies, files))
            and not has_copies(name)
        )

    def _shared_by(self, name: str, fields: dict[str, Any]) -> Entry:
        """Return an entry with the fields that a header gives to all the entries of its file."""
        return Entry(
            "",
            topic_files.kind_of(fields, name) or "project",
            topic=topic_files.strings_of(fields.get("topic")),
            scope=topic_files.scope_of(fields),
            paths=topic_files.paths_of(fields),
            personal=fields.get("personal") == "true",
            origin=Origin(self.format, name),
        )

    def _read_document(
        self, name: str, lines: list[str], document: Document, fields: dict[str, Any]
    ) -> None:
        shared = self._shared_by(name, fields).but(
            extra={"document": str(fields.get("document", name))}
        )
        body, every = DocumentBody(), blocks(document.body, document.body_line)
        header = topic_files.shared_fields(fields)
        found = [replace(one, header=header) for one in body.read(lines, every, shared)]
        self.located += found
        is_open = bool(every and unclosed(every[-1]))  # That would swallow what is added.
        key = () if is_open else topic_files.document_key(shared)
        size = sum(not piece.is_bare_parent for piece in body.pieces.values())
        self.groups[name] = Group(name, key, size, found, fields.get("description"), body)

    def _read_group(self, name: str, document: Document, fields: dict[str, Any]) -> None:
        shared, first = self._shared_by(name, fields), len(self.located)
        every = blocks(document.body, document.body_line)
        header = topic_files.shared_fields(fields)
        if _has_title(every):  # It is the file's, and moves no fact to another topic.
            del every[0]
        for headings, block in outline.facts(self.reader, name, every, lambda _: True):
            text, saved, paths = bullets.unqualify(block.text)
            entry = shared.but(
                text=text or block.text,
                saved=saved,
                paths=paths,
                topic=shared.topic + headings,
                origin=Origin(self.format, name, block.start + 1),
            )
            self.located.append(Located(entry, name, block.start, block.end, header=header))
        # New facts must not land under a heading, or in a fence, that someone has added.
        is_plain_list = all(block.kind == "item" for block in every)
        key = topic_files.group_key(shared) if is_plain_list else ()
        self.groups[name] = Group(
            name, key, len(every), self.located[first:], fields.get("description")
        )

    def _read_index(self, name: str, document: Document, is_own: bool) -> None:
        found = blocks(document.body, document.body_line)
        if is_own:
            self.indexes[name] = len(found)
        resolve = partial(self.resolve, posixpath.dirname(name))
        for topic, block in outline.facts(
            self.reader,
            name,
            outline.without_title(self.reader, name, found),
            lambda block: bool(links.pointers(block.text, resolve)),
        ):
            is_imported = topic[:1] == (IMPORTED,)
            topic = topic[1:] if is_imported else topic
            if not (self.follow(name, block, resolve, topic) or self._skips(name, block)):
                origin = Origin(self.format, name, block.start + 1)
                kind = kinds.decide(block.text, topic, "project")
                # What a line says about a personal file is personal too.
                linked = links.pointers(block.text, resolve)
                personal = any(link.file in self._personal for link in linked)
                entry = Entry(block.text, kind, topic=topic, personal=personal, origin=origin)
                if self._is_leftover(name, block):
                    entry = entry.as_leftover(of="copy" if is_own or is_imported else "note")
                self.located.append(Located(entry, name, block.start, block.end))

    def _is_leftover(self, index: str, block: Block) -> bool:
        """Whether all that a line does is to point to a file of this store that is gone."""
        folder, project = posixpath.dirname(index), self.reader.source.project
        for link in links.pointers(block.text, str):
            if self.resolve(folder, link.file) or not links.is_local(link.file):
                continue
            is_projects = project is not None and watch.exists(project / link.file)
            if not is_projects and any(self._possible_files(folder, link.file)):
                return True
        return False

    def _skips(self, index: str, block: Block) -> bool:
        line = block.start + 1
        return is_boilerplate(block) and self.reader.skip(_BOILERPLATE, block.text, index, line)

    def follow(self, index: str, block: Block, resolve: links.Resolve, topic: Topic = ()) -> bool:
        """Read the files that a line points to. Return False if the line is a fact as well."""
        found = links.pointers(block.text, resolve)
        is_only_pointer = bool(found)
        for link in found:
            if link.file in self._read:
                is_only_pointer = False
                continue
            self.pointers[link.file] = Pointer(index, block, len(found) == 1)
            first = len(self.located)
            if not self.read_file(link.file, link, topic):
                is_only_pointer = self.pointers[link.file].alone = False
            if any(one.entry.personal for one in self.located[first:]):
                self._personal.add(link.file)
        words = (found[0].hook or "") if found else block.text
        if ".md" in words:
            self._note_mentions(Pointer(index, block, False), words, resolve)
        return is_only_pointer

    def _note_mentions(self, line: Pointer, words: str, resolve: links.Resolve) -> None:
        linked = relative_links.paths(words)
        for target in linked + links.file_names(words):
            if file := resolve(target):
                self.mentions.setdefault(file, line)
            elif target in linked and target.endswith(".md"):
                self.dangling.add((line.host, line.block.text))
                message = f"the link to {target} leads to no file in this store; its line is kept"
                self.reader.note(Code.DANGLING, message, line.host, line.block.start + 1)

    def resolve(self, folder: str, target: str) -> str | None:
        """Return the Markdown file that a link in `folder` leads to, if it is in this store."""
        return next(filter(self.reader.source.has, self._possible_files(folder, target)), None)

    def _possible_files(self, folder: str, target: str) -> Iterator[str]:
        for spelling in _spellings(target):
            name = f"{folder}/{spelling}" if folder else spelling
            if "/" in name:
                name = posixpath.normpath(name)
            is_inside = name.startswith(self.folder) and not (
                name.startswith("/") or is_outside(name)
            )
            if is_inside and name.lower().endswith(".md"):
                yield name

    def with_stale_captions(self) -> list[Group]:
        """Return the groups whose pointer names what someone has since taken out of the file."""
        return [group for group in self.groups.values() if group.entries and self._is_stale(group)]

    def _is_stale(self, group: Group) -> bool:
        pointer, entries = self.pointers.get(group.file), [one.entry for one in group.entries]
        hooks = [str(group.description), pointer.block.text if pointer and pointer.alone else ""]
        return any(captions.is_stale(hook, entries) for hook in hooks)

    def loaded_by(self, index: str, lines: int) -> set[str]:
        """Return the files that the first lines of an index lead to, also through sub-indexes."""
        reached = {
            file
            for found in (self.pointers, self.mentions)
            for file, pointer in found.items()
            if pointer.host == index and pointer.block.start < lines
        }
        for file, pointer in self.pointers.items():  # An index comes before the files it lists.
            if pointer.host in reached:
                reached.add(file)
        return reached


def _adds_nothing(
    link: links.Link | None, fields: dict[str, Any], text: str, *, has_lost_header: bool
) -> bool:
    """Whether the line that leads to a group or a sub-index says only what is in that file."""
    if link is None or link.hook is None:
        return True
    if has_lost_header and captions.is_of_several(link.hook):
        return True
    # Only words are compared, since a formatter may have wrapped or escaped the line.
    is_description = _WORD.findall(link.hook) == _WORD.findall(str(fields.get("description")))
    return is_description or captions.only_names_subjects(link.hook, text)


def _has_title(every: list[Block]) -> bool:
    """Whether a text starts with its only heading of the first level."""
    titles = [block for block in every if block.kind == "heading" and block.level == 1]
    return bool(titles) and titles == every[:1]


def _spellings(target: str) -> Collection[str]:
    if "%" in target or "#" in target or "\\" in target:
        return target, unquote(target.partition("#")[0]).replace("\\", "/")
    return (target,)
