"""This module cuts a folder of topic files into the pieces that travel between machines.

A *list* is a file whose lines change one by one: an index, or a group of facts. A piece is a note
with the lines that point to it, any other block of a list, or the head of a list.
"""

import posixpath
from collections import Counter
from collections.abc import Callable, Collection
from typing import Literal, NamedTuple
from urllib.parse import unquote

from memport.contract import Reader, Source
from memport.layouts.folder import INDEX, topic_files
from memport.patterns import pattern
from memport.secrets import mask
from memport.sources import is_safe_name
from memport.sources.tree import is_hidden
from memport.text import frontmatter, links, markdown

CONFLICT_MARK = "(conflict between machines)"
CONFLICT_NAME = pattern(r"(?i)\.conflict-([0-9a-f]{6})(?=\.md)")
_TITLE = pattern(r"(?i)memor|index")
_SUFFIX = pattern(r"(?i)\.md\b")
_LONGEST_NAME = 230  # In bytes. It leaves room for the mark of a conflict.
BOM = "\ufeff"


class Line(NamedTuple):
    """One block of a list, as it is written there."""

    host: str
    headings: tuple[str, ...]  # Each has its hash signs.
    text: str


class Piece(NamedTuple):
    role: Literal["note", "fact", "head"]
    file: str  # A fact has neither a file nor a text, and exactly one line.
    text: str
    lines: tuple[Line, ...] = ()
    repeat: int = 0  # How many equal facts stand before it.

    @property
    def body(self) -> str:
        return self.lines[0].text if self.role == "fact" else frontmatter.split(self.text).body

    @property
    def texts(self) -> list[str]:
        """All of its wording, in the order in which `map_text` visits it."""
        return [self.text, *(text for one in self.lines for text in (*one.headings, one.text))]

    def map_text(self, change: Callable[[str], str]) -> "Piece":
        text = change(self.text)
        lines = (
            Line(one.host, tuple(map(change, one.headings)), change(one.text)) for one in self.lines
        )
        return self._replace(text=text, lines=tuple(lines))


class Row(NamedTuple):
    """A heading or a block, with the exact text that it has in its list."""

    gap: str  # The blank lines before it.
    raw: str
    kind: str
    headings: tuple[str, ...]  # For a heading, they end with itself.


class Found:
    """A piece in a store. `mark` is set if it is shown as the rival in a conflict."""

    def __init__(self, piece: Piece, mark: str, rows: list[int]) -> None:
        self.piece, self.mark = piece, mark
        self.rows = rows  # For each of its lines, the place among its host's rows.

    @property
    def name(self) -> str:
        return shown(self.piece, self.mark).file


class ListFile(NamedTuple):
    head: str
    rows: list[Row]
    end: str  # The blank lines after the last row.
    unsent: frozenset[int] = frozenset()  # These rows are no pieces, and stay as they are.


def is_travelling_name(name: str) -> bool:
    """Whether a name is that of a Markdown file that is inside a store on every system."""
    is_plain = name.isprintable() and not set(name) & set("\\:") and not is_hidden(name)
    *folders, last = name.lower().split("/")
    is_markdown = last.endswith(".md") and not any(one.endswith(".md") for one in folders)
    return is_plain and is_markdown and is_safe_name(name) and len(name.encode()) <= _LONGEST_NAME


def is_sound(piece: Piece) -> bool:
    """Whether a piece from elsewhere is one that a store could have given."""
    names = [line.host for line in piece.lines] + [piece.file] * (piece.role != "fact")
    if piece.role == "fact" and (piece.file or len(piece.lines) != 1):
        return False
    return all(map(is_travelling_name, names)) and all(line.text.strip() for line in piece.lines)


def with_lf(text: str) -> str:
    return text.removeprefix(BOM).replace("\r\n", "\n")


def shown(piece: Piece, mark: str) -> Piece:
    """Return a piece as a store shows it: a rival gets another file name, and marked lines."""
    if not mark:
        return piece

    def marked(text: str) -> str:
        if piece.file and (suffix := _SUFFIX.search(text, text.find("](") + 1)):
            text = f"{text[: suffix.start()]}.conflict-{mark}{text[suffix.start() :]}"
        # Words after a fence or a table's last cell would become a part of it.
        return text + ("\n" if text.endswith(("```", "~~~", "|")) else " ") + CONFLICT_MARK

    file = piece.file and f"{piece.file[:-3]}.conflict-{mark}{piece.file[-3:]}"
    lines = tuple(one._replace(text=marked(one.text)) for one in piece.lines)
    return piece._replace(file=file, lines=lines)


def _unmarked(text: str) -> str:
    return CONFLICT_NAME.sub("", text.removesuffix(CONFLICT_MARK).rstrip())


def target_of(line: Line) -> str | None:
    """Return the file that a line points to, if that is all it does. The file may be missing."""
    folder = posixpath.dirname(line.host)

    def resolve(target: str) -> str | None:
        name = posixpath.normpath(posixpath.join(folder, unquote(target.partition("#")[0])))
        return name if is_travelling_name(name) else None

    if ".md" not in line.text.lower():
        return None
    found = links.pointers(markdown.blocks(line.text)[0].text, resolve)
    return found[0].file if len(found) == 1 and not markdown.is_table(line.text) else None


class Pieces:
    """All the pieces of one store. Raises `SourceError` unless it can be read whole."""

    def __init__(self, source: Source, lists: Collection[str] = ()) -> None:
        """`lists` are files that are known to be lists, whatever their headers say."""
        reader = Reader(source)
        names = [name for name in reader.names() if not is_hidden(name)]
        self.texts = _read_all(reader, list(filter(_may_travel, names)))
        self.other_files = [name for name in names if name not in self.texts]
        self.lists = {
            name: _parse(source, name, text)
            for name, text in self.texts.items()
            if name in lists or _is_list(name, text)
        }
        self.found: list[Found] = []
        self._of_file = {name: self._file_piece(name) for name in self.texts}
        self._repeats = Counter[Line]()
        for host, listed in self.lists.items():
            for number, row in enumerate(listed.rows):
                if row.kind != "heading" and number not in listed.unsent:
                    self._take(Line(host, row.headings, with_lf(row.raw).rstrip()), number)
        self.found += (
            one
            for one in self._of_file.values()
            # Only its head tells that a list with no header is one.
            if not one.rows and (one.piece.text or not _is_index(one.piece.file))
        )

    def _file_piece(self, name: str) -> Found:
        if name in self.lists:
            return Found(Piece("head", name, with_lf(self.lists[name].head)), "", [])
        mark = CONFLICT_NAME.search(name)
        piece = Piece("note", CONFLICT_NAME.sub("", name), with_lf(self.texts[name]))
        return Found(piece, mark[1] if mark else "", [])

    def _take(self, line: Line, number: int) -> None:
        target, plain = target_of(line), line._replace(text=_unmarked(line.text))
        if target in self._of_file and target != line.host:
            found = self._of_file[target]
            self.found += [] if found.rows else [found]
            found.piece = found.piece._replace(lines=(*found.piece.lines, plain))
            found.rows.append(number)
        elif plain.text and not CONFLICT_NAME.search(target or ""):  # Else its rival is deleted.
            mark = "rival" if line.text.endswith(CONFLICT_MARK) else ""
            piece = Piece("fact", "", "", (plain,), self._repeats[plain])
            self.found.append(Found(piece, mark, [number]))
            self._repeats[plain] += 1


def _may_travel(name: str) -> bool:
    return is_travelling_name(CONFLICT_NAME.sub("", name)) and mask(name) == name


def _read_all(reader: Reader, names: Collection[str]) -> dict[str, str]:
    source = reader.source
    for gap in reader.finish([]).gaps:
        raise source.error(gap.file or "", gap.message.rstrip("."), "")
    texts = {}
    for name in names:
        try:
            texts[name] = reader.data(name).decode()
        except UnicodeDecodeError:
            raise source.error(name, "not valid UTF-8", "Save it as UTF-8.") from None
    return texts


def _is_index(name: str) -> bool:
    return posixpath.basename(name).lower() == INDEX.lower()


def _is_list(name: str, text: str) -> bool:
    if _is_index(name):
        return True
    if "memport" not in text or CONFLICT_NAME.search(name):
        return False
    role = topic_files.fields_of(frontmatter.split(with_lf(text))).get("memport")
    return role in (topic_files.GROUP, topic_files.INDEX)


def _parse(source: Source, name: str, text: str) -> ListFile:
    lines = [f"{line}\n" for line in text.removeprefix(BOM).removesuffix("\n").split("\n")]
    document = frontmatter.split(with_lf(text))
    blocks, at = markdown.blocks(document.body, document.body_line), document.body_line
    if blocks and (left_open := markdown.unclosed(blocks[-1])):
        raise source.error(name, f"an unclosed {left_open}", "Close it.", blocks[-1].start + 1)
    if blocks and blocks[0].level == 1 and _TITLE.search(blocks[0].text):
        at = blocks.pop(0).end
    head, rows, headings = "".join(lines[:at]), list[Row](), tuple[str, ...]()
    for block in blocks:
        gap, raw = "".join(lines[at : block.start]), "".join(lines[block.start : block.end])
        at = block.end
        if block.kind == "heading":
            above = (one for one in headings if level_of(one) < block.level)
            headings = (*above, f"{'#' * block.level} {block.text}")
        if raw.strip() == CONFLICT_MARK and not gap and rows and rows[-1].kind == "code":
            rows[-1] = rows[-1]._replace(raw=rows[-1].raw + raw)
        else:
            rows.append(Row(gap, raw, block.kind, headings))
    return ListFile(head, rows, "".join(lines[at:]) if text else "", _unsent(rows))


def _unsent(rows: list[Row]) -> frozenset[int]:
    """Return each row whose secret only the rows before it announce, and those that lead up to it.

    By itself, such a row would not be masked.
    """
    text = with_lf("".join(row.gap + row.raw for row in rows))
    masked, unsent = mask(text), set[int]()
    for number, row in enumerate(rows if masked != text else ()):
        if mask(with_lf(row.raw)).strip() not in masked:
            lead_in = next((n for n in range(number - 1, -1, -1) if rows[n].kind != "item"), 0)
            unsent.update(range(lead_in, number + 1))
    return frozenset(unsent)


def level_of(heading: str) -> int:
    return len(heading) - len(heading.lstrip("#"))
