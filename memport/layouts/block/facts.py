"""Reading free-form Markdown in which each list item or paragraph is a fact of the user's."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from memport.contract import Access, Entry, Located, Machine, Origin, Reader, Source
from memport.layouts.block.marked import Style
from memport.layouts.block.reader import Document, FileContext, InstructionReader
from memport.layouts.block.syntax import Syntax
from memport.layouts.folder.reader import TopicFolder
from memport.model import Kind
from memport.text import kinds, mentions, outline
from memport.text.markdown import Block
from memport.text.outline import Topic


class FactFile(NamedTuple):
    """What a file's name says about all of its facts."""

    usual_kind: Kind
    topic: Topic = ()
    saved: str | None = None  # A file that has a day has no title: all its headings are topics.


class Details(NamedTuple):
    """What a client's markup says about one block."""

    saved: str | None = None
    topic: Topic = ()
    copied_from: tuple[str, int] | None = None  # The file, and the line from which to look there.


class FactReader(InstructionReader, ABC):
    """A subclass reads its client's files, and tells that client's markup from memory."""

    host: Document  # The file that has memport's block, or is to get it.

    def __init__(self, source: Source, style: Style, machine: Machine) -> None:
        syntax = Syntax(style, mentions.no_imports)
        super().__init__(Reader(source.but(user_level=True)), syntax, machine)
        # A fact that the client has copied to another file is in `located` only as that copy.
        self.originals: dict[Located, Located] = {}
        self._copied_from: dict[Located, tuple[str, int]] = {}

    @abstractmethod
    def about(self, name: str) -> FactFile:
        """Return what follows from a file's name."""

    @abstractmethod
    def memories(self, name: str, found: list[Block]) -> Iterable[tuple[Block, Details]]:
        """Yield a file's blocks without the markup, and report the text that is no memory."""

    @abstractmethod
    def has_markup(self, text: str) -> bool:
        """Whether some lines hold more than memory."""

    @abstractmethod
    def is_topic(self, heading: str) -> bool:
        """Whether a heading says what its text is about."""

    def read_note(self, folder: TopicFolder, name: str) -> None:
        known = len(folder.located)
        folder.read_file(name)
        folder.located[known:] = [
            replace(one, entry=one.entry.but(scope="user")) for one in folder.located[known:]
        ]
        self.located += folder.located[known:]

    def read_prose(
        self,
        name: str,
        lines: list[str],
        found: list[Block],
        context: FileContext,
        chain: tuple[str, ...],
    ) -> None:
        file, marked = self.about(name), dict(self.memories(name, found))
        details = {block.start: one for block, one in marked.items()}
        blocks = list(marked)
        if not file.saved:
            blocks = outline.without_title(self.reader, name, blocks)
        # A block with markup of its own is not joined to its neighbours, which may have other.
        for headings, block in outline.facts(
            self.reader, name, blocks, lambda one: any(details[one.start])
        ):
            own = details[block.start]
            topic = tuple(filter(self.is_topic, (*headings, *own.topic)))
            entry = Entry(
                block.text,
                kinds.decide(block.text, topic, file.usual_kind),
                topic=file.topic + topic,
                scope="user",
                saved=own.saved or file.saved,
                origin=Origin(self.syntax.style.format, name, block.start + 1),
            )
            access = self._access(block, "\n".join(lines[block.start : block.end]))
            self.located.append(Located(entry, name, block.start, block.end, access))
            if own.copied_from:
                self._copied_from[self.located[-1]] = own.copied_from

    def join_copies(self) -> None:
        """Make one entry of a fact and the client's own copy of it, while both say the same."""
        by_words: dict[tuple[str, ...], list[Located]] = defaultdict(list)
        for one in self.located:
            if one.end is not None and one.access is Access.FREE and one not in self._copied_from:
                by_words[one.file, *one.entry.text.split()].append(one)
        joined = {}
        for copy, (file, line) in self._copied_from.items():
            if same := by_words[file, *copy.entry.text.split()]:
                original = next((one for one in same if one.start + 1 >= line), same[-1])
                same.remove(original)
                topic = tuple(dict.fromkeys([*original.entry.topic, *copy.entry.topic]))
                joined[copy] = replace(copy, entry=copy.entry.but(topic=topic))
                self.originals[joined[copy]] = original
        hidden = set(self.originals.values())
        self.located = [joined.get(one, one) for one in self.located if one not in hidden]

    def _access(self, block: Block, spelled: str) -> Access:
        """Lines that hold more than the entry's text must stay, unless that is an item's own."""
        is_all = block.kind != "statement" and not self.has_markup(spelled)
        is_item = block.kind == "item" and spelled.count(block.text) == 1
        return Access.FREE if is_all or is_item else Access.NEVER
