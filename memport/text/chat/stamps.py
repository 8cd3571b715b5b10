"""The date on which a pasted line was saved. What is not surely that date stays in the text."""

import datetime
from functools import cached_property, lru_cache
from typing import NamedTuple

from memport.patterns import pattern
from memport.text import dates, vocabulary
from memport.text.chat.rows import Row
from memport.text.words import size

_SEPARATOR = r"(?:[-–—]+(?=\s|$)|[.:：|,;](?=\s)|[：—–])"
_BRACKETED = pattern(
    r"[*_`]{0,2}[\[(【（](?P<date>[^\])】）\n]{1,48})[\])】）](?!\()[*_`\u200e\u200f]{0,2}\s*"
    rf"(?P<separator>{_SEPARATOR})?\s*"
)
_BARE = pattern(
    r"[*_`]{0,2}(?P<date>[^\t*_`|]{2,40}?)[*_`]{0,2}"
    r"(?: +[-–—|·→]+ +| ?[:：][*_]{0,2}(?: +|(?=\D))| *\t *| ?— ?|(?<=\d{4}-\d\d-\d\d)  +)"
)
_YEAR = pattern(r"\d{4}")
_TRAILING = pattern(
    r"(?:\s[-–—])?\s?[*_`]?(?:(?P<square>[\[【])|[(（])(?P<date>[^\[\]()（）【】\n]{1,48})"
    r"[\])】）][*_`]?[.。]?$"
    r"|(?:\s[-–—|·]\s|\t)[*_]?(?P<bare>[^\t—–|·*_\n]{6,40})[*_]?$"
)
_FIELD = pattern(
    r"([^\W\d_][^\s:：.。\"”»」]{0,20})[*_]{0,2} ?[:：][*_]{0,2}\s*"
    r"\[?([^\[\]:：\n]{1,40}?)\]?[.。।]?$"
)
_TEMPLATE = pattern(r"(?i)([^\W\d])\1{3}-([^\W\d])\2-([^\W\d])\3|date saved, if available")
_NO_VALUE = pattern(r"(?i)[-–—?]*|none|null")
_EARLIEST = "2015"  # An earlier date is what a memory is about, not when it was saved.
_LONGEST_LABEL = 3  # Words, as in "Last updated on".
_CLOSERS = frozenset(")]】）*_`.。")
_NOT_DATE_MARKS = {"stated", "observed", "inferred", "x", ""}


class Stamped(NamedTuple):
    """A text without its date, and that date if it is known."""

    text: str
    saved: str | None


@lru_cache(maxsize=256)
def means_unknown(text: str) -> bool:
    """Whether a text stands in for a date, as "unknown" and "no date" do."""
    if _NO_VALUE.fullmatch(text) or _TEMPLATE.fullmatch(text) or vocabulary.UNKNOWN.is_all_of(text):
        return True
    if size(text) > 4:
        return False
    is_about_date = vocabulary.DATE.is_in(text)
    if vocabulary.NONE.is_in(text):
        return bool(is_about_date or vocabulary.UNSTATED.ends(text))
    return bool(is_about_date and vocabulary.UNKNOWN.is_in(text))


def is_template(text: str) -> bool:
    """Whether a text holds the placeholder that an export prompt shows in place of a date."""
    return any(text[found.start() - 1] == "[" for found in _TEMPLATE.finditer(text, 1, 300))


@lru_cache(maxsize=256)
def names_saving(label: str) -> bool:
    """Whether a label, such as "Saved on", says that its date is the date of saving."""
    return bool(vocabulary.DATE.is_in(label) or vocabulary.MEMORY.is_in(label))


def _is_label(words: list[str]) -> bool:
    """Whether some words say only "saved on". "Wedding date" says more."""
    first, *others = words[1:] if words[0].lower() == "last" and words[1:] else words
    return names_saving(first) and all(len(word) <= 3 or names_saving(word) for word in others)


class Calendar:
    """Reads the dates of one paste, whose other lines show whether the day comes first."""

    def __init__(self, paste: str) -> None:
        self._paste = paste
        # A day is added because the product may be in a later time zone.
        self._latest = (datetime.date.today() + datetime.timedelta(days=1)).isoformat()

    @cached_property
    def _orders(self) -> set[dates.Order]:
        return dates.orders_in(self._paste)

    def parse(self, spelled: str) -> str | None:
        """Return the date that a whole text spells, whether or not it can be a date of saving."""
        if date := dates.parse(spelled):
            return date
        if not dates.parse(spelled, "day first"):
            return None
        # Nobody writes the month first with dots.
        orders = self._orders or ({"day first"} if "." in spelled[:3] else set())
        return dates.parse(spelled, *orders) if len(orders) == 1 else None

    def can_be_saved(self, date: str) -> bool:
        return _EARLIEST <= date <= self._latest

    def saved(self, spelled: str) -> str | None:
        """Return the date that a whole text spells, if a memory can have been saved then."""
        date = dates.parse(spelled) or self.parse(spelled)
        return date if date and _EARLIEST <= date <= self._latest else None

    def labelled(self, text: str) -> str | None:
        """Return the date of a text such as "Saved on 3 May 2026", in any language."""
        if len(text) > 60 or not _YEAR.search(text) or not names_saving(text):
            return None
        words = text.replace("：", ": ").split()
        for count in range(1, min(_LONGEST_LABEL + 1, len(words))):
            for label, rest in ((words[:count], words[count:]), (words[-count:], words[:-count])):
                if _is_label(label) and (date := self.saved(" ".join(rest).strip("[]"))):
                    return date
        return None

    def alone(self, text: str) -> str | None:
        """Return the date of a line that holds nothing else."""
        plain = text.strip("*_`[]()【】（）:：. ")
        return (self.saved(plain) or self.labelled(plain)) if _YEAR.search(plain) else None

    def leading(self, text: str) -> Stamped | None:
        """Take the date off the start of a line. Return None if it does not start with one.

        A date that is ambiguous or in the future stays in the text.
        """
        match = _BRACKETED.match(text) if text[0] in "[(【（*_`" else None
        is_bracketed = match is not None
        if match is None and _YEAR.search(text, 0, 32):
            match = _BARE.match(text)
        if match is None:
            return None
        spelled, rest = match["date"], text[match.end() :]
        date = self.parse(spelled) or self.labelled(spelled)
        if date and (self.can_be_saved(date) or (is_bracketed and not rest)):
            return Stamped(rest, date)
        if is_bracketed and (rest or match["separator"]) and means_unknown(spelled):
            return Stamped(rest, None)
        is_date = date >= _EARLIEST if date else dates.is_numeric(spelled)
        return Stamped(text, None) if is_date else None

    def is_bare(self, text: str) -> bool:
        """Whether a text starts with a date that has neither brackets nor a label."""
        match = None if _BRACKETED.match(text) else _BARE.match(text)
        return bool(match and match.end() < len(text) and self.parse(match["date"]))

    def trailing(self, text: str) -> tuple[Stamped, bool] | None:
        """Take the date off the end of a text, and say whether it is surely no part of it."""
        match = _TRAILING.search(text, max(len(text) - 64, 1))
        if match is None:
            return None
        spelled, rest = match["date"] or match["bare"], text[: match.start()].rstrip()
        if date := self.saved(spelled):
            return Stamped(rest, date), bool(match["square"])
        if date := self.labelled(spelled):
            return Stamped(rest, date), True
        if means_unknown(spelled):
            return Stamped(rest, None), bool(match["square"]) or names_saving(spelled)
        return None

    def field(self, text: str) -> Stamped | None:
        """Take a field such as `Date: 2026-05-02.`, in any language, off the end of a text."""
        match = _FIELD.search(text, max(len(text) - 64, 0))
        if match is None:
            return None
        saved = self.saved(match[2])
        if saved or means_unknown(match[2]):
            return Stamped(text[: match.start()].rstrip(" *_"), saved)
        return None


def take_unknown_marks(rows: list[Row]) -> None:
    """Take off the word for "no date" in any language: it stands where other rows have a date."""
    undated = [row for row in rows if not (row.is_dated or row.is_code) and row.text[:1] not in "#"]
    dated = next((row for row in rows if row.is_dated), None)
    has_separator = dated is None or _has_separator(dated)
    found = [
        (row, match)
        for row in undated
        if row.text[0] in "[(【（*"
        and (match := _BRACKETED.match(row.text))
        and (match["separator"] or not has_separator)
        and match.end() < len(row.text)
        and match["date"].strip().lower() not in _NOT_DATE_MARKS
    ]
    marks = {match["date"].lower() for _, match in found if not _YEAR.search(match["date"])}
    is_one_mark = len(marks) == 1 and (dated is not None or len(found) > 1)
    for row, match in found:
        row.is_dated = is_one_mark or dated is not None
        if is_one_mark and match["date"].lower() in marks:
            row.text, row.extra["date"] = row.text[match.end() :], match["date"]
    for row in undated if dated and len(undated) < 3 * (len(rows) - len(undated)) else ():
        bare = _BARE.match(row.text)
        if bare and row.marker == (dated and dated.marker) and means_unknown(bare["date"]):
            row.is_dated, row.text = True, row.text[bare.end() :]


def _is_regular(dated: int, rows: int) -> bool:
    """Whether so many of some rows have a date that it must be a stamp."""
    return dated > 1 and 3 * dated > rows


def give_back_event_dates(rows: list[Row]) -> None:
    """Put a bare date back in its item if the list is undated. It then tells when that happened."""
    doubtful = [row for row in rows if row.with_date]
    if not doubtful:
        return
    indent = min(row.indent for row in doubtful)
    items = [row for row in rows if row.is_item and row.indent == indent]
    dated = sum(row.is_dated for row in items)
    if dated < len(items) and not _is_regular(dated, len(items)):
        for row in doubtful:
            row.text, row.saved, row.is_dated = row.with_date, None, False


def _has_separator(dated: Row) -> bool:
    match = _BRACKETED.search(dated.raw, 0, 80)
    return match is None or bool(match["separator"])


def take_trailing_dates(rows: list[Row], calendar: Calendar) -> None:
    """Take dates off the ends of rows. One in round brackets counts if several rows have one."""
    rows = [
        row
        for row in rows
        if not (row.is_dated or row.saved or row.skip or row.style or row.is_verbatim)
    ]
    found = [
        (row, dated)
        for row in rows
        if _may_end_in_date(row.text) and (dated := calendar.trailing(row.text))
    ]
    is_regular = _is_regular(len(found), len(rows))
    is_regular = is_regular and any(stamped.saved for _, (stamped, _) in found)
    for row, (stamped, is_sure) in found:
        if stamped.text and (is_sure or is_regular):
            row.text, row.saved = stamped


def _may_end_in_date(text: str) -> bool:
    end = text.rstrip(".。")[-1:]
    return end in _CLOSERS or (not text.endswith((".", "。")) and bool(_YEAR.search(text[-32:])))
