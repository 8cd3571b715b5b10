"""The unit that the scanner works on: a line, together with the lines that continue it."""

from enum import Enum, auto
from typing import Any

from memport.notices import SkipReason

Line = tuple[int, str]  # A line's number in its file, and its text.
BULLET, NUMBER, CELLS = "-", "1", "|"


class Style(Enum):
    """How a heading is marked."""

    HASHES = auto()
    UNDERLINED = auto()
    BANNER = auto()
    TAG = auto()
    BOLD = auto()
    ITALIC = auto()
    BARE = auto()
    ITEM = auto()  # It is an item of a list.
    DATE = auto()
    FORM = auto()  # It is the question over a field of a settings page.
    SUMMARY = auto()  # It is a fixed section of Claude's summary.


class Row:
    """A heading, a list item, a table row or prose. Each step of the scanner fills in more."""

    marker = ""  # BULLET, NUMBER or CELLS, if the row has such a shape.
    number = ""  # The number of a numbered item.
    indent = 0
    blanks = 0  # How many blank lines come before it.
    apart = False  # A blank line, a rule or a fence comes before it.
    after_rule = False
    is_fenced = False  # It is inside a fence that wraps memories.
    resumes = False  # It comes first in a fence that opens while a cut-off one is still open.
    is_code = False  # It is a line of code, or of a key, within a memory.
    has_items = False  # List items continue it.
    is_verbatim = False  # It was quoted so that no rule changes or skips it.
    is_dated = False  # It starts with a date, or with a word for "no date".
    saved: str | None = None
    with_date = ""  # Its text with its date, if that is bare and so may be the date of an event.
    style: Style | None = None  # How it is marked as a heading, if it is one.
    level = 0  # The depth of a heading. Deeper ones have higher numbers.
    in_category = False  # It is a heading that names a category of memory, or stands under one.
    category = ""  # The heading that a column or a field gives it.
    skip: SkipReason | None = None  # Why it is no memory.

    def __init__(self, text: str, line: int, raw: str = "") -> None:
        self.text, self.line = text, line
        self.raw = raw  # The first line as it was, with its indent and its marker.
        self.more: list[str] = []  # Further lines, until `joining.finish` adds them to the text.
        self.extra: dict[str, Any] = {}

    @property
    def is_item(self) -> bool:
        """Whether it has the shape of a record: a marker, a date or cells."""
        return (self.is_dated or self.marker != "") and not self.style

    @property
    def is_prose(self) -> bool:
        return not (self.is_dated or self.marker or self.style)

    @property
    def last_line(self) -> str:
        return self.more[-1].rstrip() if self.more else self.text

    def absorb(self, other: "Row") -> None:
        """Take the lines of the next row as further lines of this one."""
        self.more += [*[""] * other.blanks, other.raw, *other.more]


def skipped(line: Line, reason: SkipReason) -> Row:
    """Return a line as a row that is no memory."""
    row = Row(line[1].strip(), line[0])
    row.skip = reason
    return row
