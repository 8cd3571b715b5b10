"""memport's marked block in an instruction file: reading it, and putting it together again.

It has three zones: facts as list items, notes under headings, and pointers to side files.
Whatever a person has written there is a piece like any other, and stays as it is.
"""

import posixpath
from collections.abc import Callable, Sequence
from typing import NamedTuple

from memport.contract import Located
from memport.layouts import sections
from memport.layouts.block.markers import BEGIN, END
from memport.layouts.folder import captions
from memport.layouts.sections import Piece, Sections
from memport.model import Entry, Kind, Origin
from memport.patterns import pattern
from memport.text import (
    bullets,
    kinds,
    links,
    markdown,
    mentions,
    outline,
)
from memport.text.markdown import Block
from memport.text.outline import Section, Topic

POINTERS = "Read when relevant"
FROM_ROOT = "Paths start at the repository root."
_FROM_FOLDER = pattern(r"Paths start at `([^`]+/)` in the repository\.")
_SIGNPOST = pattern(r"This section is in \[[^\]]*\]\(<?([^<>]*)>?\)\.")
_IN_SHORT = "In short: "
_LABEL = pattern(r"(?s)\*\*(.+?):?\*\*")
_CLOSING_PUNCTUATION = ".,;:!?。，；：！？"


class Facts(NamedTuple):
    topic: Topic
    pieces: list[Piece]


class Style(NamedTuple):
    format: str
    had_backslashes: bool  # Its blocks of version 1 have a backslash before each `@`.
    title: str = "Project memory"
    preface: str = FROM_ROOT
    usual_kind: Kind = "instruction"
    without_marks: Callable[[str], str] = str  # This takes off what the client adds to a line.


class MarkedBlock:
    """The block of one file, as pieces that can be changed and then put together again."""

    def __init__(self, style: Style, name: str) -> None:
        self.style, self.name = style, name
        self.span: tuple[int, int] | None = None  # Its lines in the file, markers included.
        self.title = Piece(f"## {style.title}\n")
        self.facts = [Facts((), [])]
        self.notes = Sections(level=3, escape=self.escape_caption)
        self.pointers: list[Piece] = []
        self.pointers_start = ""  # The subfolder that pointers are spelled from, if not the root.
        # A signpost stands for a section that cannot be here. Each has the link to its side file.
        self.signposts: dict[Piece, str] = {}
        self.located: list[Located] = []
        self.pieces: dict[int, Piece] = {}  # By first line.

    def read(self, lines: list[str], found: list[Block], follow: Callable[[Block], bool]) -> None:
        """`found` runs from marker to marker. `follow` says whether a line is a pointer."""
        self.span, inner = (found[0].start, found[-1].end), found[1:-1]
        self._lines = lines
        has_title = bool(inner) and inner[0].kind == "heading" and inner[0].level <= 2
        self.title = self._piece(inner.pop(0)) if has_title else Piece("")
        top, *rest = outline.sections(inner)
        self._read_facts(top.body)
        for section, following in zip(rest, [*rest[1:], None], strict=False):
            if section.path[-1] == POINTERS:
                self._read_pointers(section.body, follow)
            else:
                has_children = following is not None and following.topic == section.path
                self._read_note(section, has_children)

    def _piece(self, first: Block, last: Block | None = None) -> Piece:
        self.pieces[first.start] = sections.piece_as_read(self._lines, first, last or first)
        return self.pieces[first.start]

    def _read_facts(self, body: list[Block]) -> None:
        for position, block in enumerate(body):
            label = block.kind == "text" and _LABEL.fullmatch(block.text)
            if label and any(map(_may_be_labelled, body[position + 1 : position + 2])):
                topic = self._caption(" ".join(label[1].split())).split(bullets.TOPIC_SEPARATOR)
                self.facts.append(Facts(tuple(topic), []))
            else:
                self.facts[-1].pieces.append(self._piece(block))
                self._store_fact(block, self.facts[-1].topic)

    def _read_pointers(self, body: list[Block], follow: Callable[[Block], bool]) -> None:
        for block in body:
            line = " ".join(block.text.split())
            if start := _FROM_FOLDER.fullmatch(line):
                self.pointers_start = start[1]
            elif line != FROM_ROOT:
                self.pointers.append(self._piece(block))
                if not follow(block._replace(text=self._caption(block.text))):
                    self._store_fact(block, ())

    def _store_fact(self, block: Block, topic: Topic) -> None:
        text, saved, paths = bullets.unqualify(self.style.without_marks(block.text))
        if block.kind not in ("comment", "rule") and block.text:
            entry = Entry(self._text(text or block.text), topic=topic, paths=paths, saved=saved)
            self._store(entry, block, block)

    def _read_note(self, section: Section, has_children: bool) -> None:
        assert section.heading
        path = tuple(self._caption(bullets.unqualify(heading).text) for heading in section.path)
        last = section.body[-1] if section.body else section.heading
        piece = self._piece(section.heading, last)
        piece.path = path
        piece.is_bare_parent = has_children and not section.body and section.heading.level > 2
        self.notes.pieces.append(piece)
        body = list(section.body)
        if len(body) == 1 and (signpost := _SIGNPOST.fullmatch(" ".join(body[0].text.split()))):
            self.signposts[piece] = self._caption(signpost[1])
            return
        hook = None
        first = " ".join(body[0].text.split()) if len(body) > 1 and body[0].kind == "text" else ""
        if first.startswith(_IN_SHORT):
            hook = self._caption(first.removeprefix(_IN_SHORT))
            del body[0]
        if any(block.kind != "rule" for block in body):
            text = outline.text_of(section._replace(body=body), self._lines)
            text = self._text(self.style.without_marks(text))
        elif has_children or not path[-1]:
            return
        else:
            text = path[-1]
        _, saved, paths = bullets.unqualify(section.heading.text)
        entry = Entry(text, title=path[-1], hook=hook, topic=path[:-1], paths=paths, saved=saved)
        self._store(entry, section.heading, last)

    def _store(self, entry: Entry, first: Block, last: Block) -> None:
        entry = entry.but(
            kind=kinds.decide(entry.text, entry.topic, self.style.usual_kind),
            origin=Origin(self.style.format, self.name, first.start + 1),
        )
        self.located.append(Located(entry, self.name, first.start, last.end, is_in_block=True))

    def _text(self, text: str) -> str:
        return mentions.unescape(text, with_backslashes=self.style.had_backslashes)

    def _caption(self, text: str) -> str:
        return mentions.unescape_everywhere(text, with_backslashes=self.style.had_backslashes)

    def escape_caption(self, text: str) -> str:
        return mentions.escape_everywhere(text)

    def risky_lines(self) -> list[int]:
        """Return the first line of each piece with an `@` that is not escaped in today's way.

        If that version put a backslash before every `@`, a bare one is a person's own import.
        """
        return [
            start
            for start, piece in self.pieces.items()
            if mentions.may_import(piece.text)
            if not self.style.had_backslashes
            or "\\@" in piece.text
            or mentions.may_import(mentions.escape(piece.text))
        ]

    def respell(self) -> None:
        """Escape the `@` in those pieces in today's way. Each still reads back the same."""
        for start in self.risky_lines():
            piece = self.pieces[start]
            is_caption = piece in self.pointers
            lines = piece.text.split("\n")
            count = len(lines) if is_caption else _caption_lines(lines)
            captions = [self.escape_caption(self._caption(line)) for line in lines[:count]]
            rest = [mentions.escape(self._text("\n".join(lines[count:])))] if lines[count:] else []
            piece.text = "\n".join([*captions, *rest])

    def replace(self, start: int, end: int, text: str) -> str:
        piece = self.pieces[start]
        old, piece.text = piece.text, text
        return old

    def piece_for(self, entry: Entry) -> Piece:
        text = mentions.escape(entry.text)
        if not entry.is_note:
            qualified = bullets.qualify(text.strip(), entry.saved, entry.paths)
            return sections.piece_for_fact(qualified, sections.shown(entry.topic))
        topic = bullets.subject(entry.topic) if entry.file else entry.topic
        title = bullets.one_line(
            entry.title if entry.title and entry.title != entry.file else captions.title_of(entry)
        )
        # A linter objects to a heading that ends as a sentence does.
        title = (title if entry.document else title.rstrip(".,;:!。")) or "Note"
        path = self.notes.path_for(topic, title)
        heading = self.notes.heading(path, bullets.qualify(path[-1], entry.saved, entry.paths))
        in_short = bullets.captions(entry, title, description=bullets.description_adds_much(entry))
        if in_short and entry.document and path[1:]:  # It describes the whole document.
            in_short = f"{path[0]} — {in_short}"
        summary = f"{_IN_SHORT}{self.escape_caption(in_short)}\n\n" if in_short else ""
        is_only_heading = entry.document and entry.text == entry.title and not in_short
        body = "" if is_only_heading else f"\n{summary}{markdown.trim(text)}\n"
        piece = Piece(heading + body, path=path)
        piece.provenance = entry.provenance if entry.document else None
        return piece

    def signpost_for(self, section: Entry, link: str) -> Piece:
        """Return a section's heading with a line that says where its text is."""
        name = links.line(posixpath.basename(link), link, "")[2:-1]
        piece = self.piece_for(section.but(text=f"This section is in {name}.", description=None))
        self.signposts[piece] = link
        return piece

    def _label(self, topic: Topic) -> str:
        """Without closing punctuation, a linter takes a bold line for a heading in disguise."""
        if not topic:
            return ""
        label = self.escape_caption(bullets.TOPIC_SEPARATOR.join(topic))
        return f"**{label}{'' if label[-1] in _CLOSING_PUNCTUATION else ':'}**\n"

    def frame_of(self, piece: Piece, after: Piece | None = None) -> str:
        """Return at most what a piece needs around it: a label, or the headings above it."""
        is_alike = after is not None and after.is_fact == piece.is_fact
        above = after.path if after and is_alike else None
        if not piece.is_fact:
            parents = self.notes.parents(piece.path, above or ())
            return "".join(parent.text + "\n" for parent in parents) + "\n"
        if above == piece.path:
            return "\n" * (("\n\n" in piece.text) + 2 * (not piece.is_item))
        return f"\n{self._label(piece.path)}\n" if piece.path else "\n"

    def append(self, piece: Piece, *, is_fact: bool) -> None:
        """Put a piece at the end of its zone, whatever stands before it."""
        if is_fact:
            self._facts_under(piece.path).append(piece)
        else:
            self.notes.append(piece)

    def _facts_under(self, topic: Topic) -> list[Piece]:
        if all(facts.topic != topic for facts in self.facts):
            self.facts.append(Facts(topic, []))
        return next(facts.pieces for facts in self.facts if facts.topic == topic)

    def add(self, piece: Piece) -> None:
        if not piece.is_fact:
            self.notes.add(piece)
            return
        pieces = self._facts_under(piece.path)
        # Not after a person's paragraph, which might then read as its label.
        place = next((n for n in range(len(pieces), 0, -1) if _is_own(pieces[n - 1])), 0)
        while place < len(pieces) and pieces[place].text[:1].isspace():
            place += 1  # An item would take in the indented text below it.
        pieces.insert(place, piece)

    def is_empty(self) -> bool:
        facts = (piece for under_label in self.facts for piece in under_label.pieces)
        return not any(piece.text for piece in (*facts, *self.notes.remaining(), *self.pointers))

    def pointer_frame(self) -> str:
        start = self.pointers_start
        preface = f"Paths start at `{start}` in the repository." if start else self.style.preface
        return f"\n### {POINTERS}\n\n" + (f"{preface}\n\n" if preface else "")

    def __str__(self) -> str:
        pieces = [self.title]
        for facts in self.facts:
            if any(piece.text for piece in facts.pieces):
                pieces += [Piece(self._label(facts.topic)), *facts.pieces]
        pieces += self.notes.remaining()
        if any(piece.text for piece in self.pointers):
            pieces += [Piece(self.pointer_frame().strip() + "\n"), *self.pointers]
        body = sections.joined(pieces)
        return f"{BEGIN}\n\n{body}\n{END}\n" if body else f"{BEGIN}\n{END}\n"


def _may_be_labelled(block: Block) -> bool:
    return block.kind == "item" or block.text.startswith(">") or markdown.is_table(block.text)


def _is_own(piece: Piece) -> bool:
    """Whether a fact has one of the shapes that memport writes."""
    return piece.is_item or piece.text.startswith(">") or markdown.is_table(piece.text)


def _caption_lines(lines: Sequence[str]) -> int:
    """Return how many of a piece's first lines are its heading and its summary."""
    if not lines[0].startswith("#"):
        return 0
    return 3 if lines[2:] and lines[2].startswith(_IN_SHORT) else 1


def is_signpost(line: str) -> bool:
    return bool(_SIGNPOST.fullmatch(line))


def is_caption_line(line: str) -> bool:
    """Whether a line of a block may show a note's title or hook."""
    return line.startswith(("###", _IN_SHORT))


def is_caption(block: Block) -> bool:
    """Whether a paragraph of a block only introduces what follows it."""
    text = block.text if block.kind == "text" else ""
    is_label = text.endswith(":**") and _LABEL.fullmatch(text)
    return bool(
        text.startswith(_IN_SHORT) or text == FROM_ROOT or is_label or _FROM_FOLDER.match(text)
    )
