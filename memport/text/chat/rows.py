"""A row of pasted text: a heading, a list item or prose, with the lines that continue it."""

import re

from memport.notices import SkipReason


class Row:
    __slots__ = (
        "apart", "extra", "fence", "indent", "is_dated", "is_fenced", "level", "line", "marker",
        "more", "saved", "skip", "text",
    )  # fmt: skip

    def __init__(self, text: str, line: int, indent: int, apart: bool, is_fenced: bool) -> None:
        self.text, self.line, self.indent, self.is_fenced = text, line, indent, is_fenced
        self.apart = apart  # A blank line, a rule or a fence comes before it.
        self.marker = ""  # "-" for a bullet, "1" for a number, "|" for a table row.
        self.level = 0  # Above 0 for a heading.
        self.is_dated = False  # It starts with a date, or with a word for "no date".
        self.saved: str | None = None
        self.more: list[str] = []
        self.fence = ""  # What closes the code or the key that is open in `more`.
        self.extra: dict[str, str] = {}
        self.skip: SkipReason | None = None  # Why it is no memory.

    @property
    def is_prose(self) -> bool:
        return not (self.marker or self.is_dated or self.level)

    def speaks_of(self, *signs: re.Pattern[str]) -> bool:
        start = self.text[:500].replace("\xa0", " ")
        return any(sign.search(start) for sign in signs)
