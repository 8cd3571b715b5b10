"""The first step of the scanner: each line becomes a row that knows its marker, date and fence."""

import re
from bisect import bisect
from functools import cached_property

from memport.patterns import pattern
from memport.text.chat import signs, skips, wording
from memport.text.chat.rows import BULLET, CELLS, NUMBER, Line, Row, Style
from memport.text.chat.stamps import Calendar
from memport.text.words import COLONS

_LINE = pattern(
    r"""[\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]*(?:>\ ?){0,3}(?P<indent>[ \t\xa0\u3000]*)
    (?: (?P<marker> (?:[-*+–—]|[a-h]\)
                     |(?P<number>\d{1,7}[.)]|\(\d{1,7}\)|\#\d{1,4}[.:]?|\[\d{1,3}\]))
                    (?:[ \t\xa0]+|$)
                  | [•◦▪▫‣⁃·●○■□◆◇▼☐➤►▶→✓✔・\uf0b7\x7f]\ufe0f?[ \t\xa0]*
                  | (?P<cjk_number>\d{1,7}[、．）]|[①-⑳]) )
        [\u200e\u200f]? )?""",
    re.VERBOSE,
)
_FENCE = pattern(r"(`{3,}(?!`)|~{3,}(?!~))(?=[^`]*$)[ \t]*([\w+#-]*).*")
_PROSE_FENCES = {"", "text", "txt", "plain", "plaintext", "md", "markdown", "csv", "tsv"}
_RULE = pattern(r"(?:[-*_=─━—═⸻][ \t]*){3,}|⸻|--")
_QUOTED_BODY = 3  # So many lines in a block quotation set the memories off as a fence does.
_FOOTNOTE = pattern(r"\[\d+\] https?://\S+")
_KEY_END = "-----END "


def _is_added_by_product(row: Row) -> bool:
    """Whether a row is a fixed note to the model, or the address of a cited page."""
    line = row.raw.rstrip()
    return bool(_FOOTNOTE.fullmatch(line)) if row.number else wording.is_boilerplate(line)


class Splitter:
    """Turns the lines of one reply into rows. Fences and rules leave only marks on the rows."""

    def __init__(self, lines: list[Line], calendar: Calendar) -> None:
        self._lines, self._calendar = lines, calendar
        self._rows: list[Row] = []
        self._stamps: dict[str, str | None] = {"[unknown": None}  # The dates that have been read.
        self._quoted: list[Row] = []
        self.open_fence = ""  # The fence that wraps the memories, until it is closed.
        self._code_end = ""  # What closes the code or the key that is being read.
        self._blanks = self._last_number = 0
        self._apart, self._after_rule, self._resumes = True, False, False

    def split(self) -> list[Row]:
        for position, (number, line) in enumerate(self._lines):
            if not self._take_as_prompted(number, line):
                self._take(position, number, line)
        if len(self._quoted) >= _QUOTED_BODY and not any(row.is_fenced for row in self._rows):
            for row in self._quoted:
                row.is_fenced = True
        return self._rows

    def _add(self, text: str, number: int, raw: str) -> Row:
        row = Row(text, number, raw)
        row.is_fenced = self.open_fence != ""
        if self._apart:
            row.apart, row.blanks, row.after_rule = True, self._blanks, self._after_rule
            row.resumes, self._resumes = self._resumes, False
            self._apart, self._blanks, self._after_rule = False, 0, False
        self._rows.append(row)
        return row

    def _take_as_prompted(self, number: int, line: str) -> bool:
        """Take a line like `[2026-01-02] - text`. Most lines of a large paste need no more."""
        stamp, _, text = line.partition("] - ")
        if stamp not in self._stamps:
            date = len(stamp) == 11 and stamp[0] == "[" and self._calendar.saved(stamp[1:])
            if not date:
                return False
            self._stamps[stamp] = date
        if not text[:1].isalnum() or "-----" in text:
            return False
        row = self._add(text.rstrip(), number, line)
        row.is_dated, row.saved, self._code_end = True, self._stamps[stamp], ""
        return True

    def _take(self, position: int, number: int, line: str) -> None:
        parts = _LINE.match(line)
        assert parts
        start, end = parts.span("indent")
        whole = line[end:].rstrip()
        if not whole:
            self._blanks += 1
            self._apart = True
            return
        raw, indent = line[start:], end - start and len(parts["indent"].expandtabs(4))
        if self._code_end and (indent or not self._calendar.leading(whole)):
            self._code_end = "" if whole.startswith(self._code_end) else self._code_end
            self._add(whole, number, raw).is_code = True
            return
        self._code_end = ""
        if whole[0] in "`~" and (fence := _FENCE.fullmatch(whole)):
            if self._opens_code(fence, indent, position):
                self._code_end = fence[1]
                self._add(whole, number, raw).is_code = True
            else:
                self._resumes = bool(self.open_fence) and self._opens_again(fence, position)
                is_closing = self.open_fence and not (fence[2] or self._resumes)
                self.open_fence = "" if is_closing else fence[1]
                self._apart = True
        elif whole[0] in "-*_=─━—═⸻" and _RULE.fullmatch(whole):
            self._take_rule(whole)
        else:
            row = self._add(whole, number, raw)
            row.indent = indent
            if start and ">" in line[:start]:
                self._quoted.append(row)
            self._read_shape(row, parts)

    @cached_property
    def _fences(self) -> list[int]:
        return [n for n, (_, line) in enumerate(self._lines) if _FENCE.fullmatch(line.strip())]

    def _opens_again(self, fence: re.Match[str], position: int) -> bool:
        """Whether a fence within an open one starts a continuation, since a later one closes it."""
        if fence[2]:
            return True
        later = len(self._fences) - bisect(self._fences, position)
        below = self._lines[position + 1][1] if later % 2 else ""
        parts = _LINE.match(below)
        return bool(parts and parts["marker"]) or below.startswith(("[", "#"))

    def _take_rule(self, rule: str) -> None:
        """A rule separates rows, or underlines a heading."""
        above = self._rows[-1] if self._rows and not self._apart else None
        if above and above.is_prose and above.apart and signs.is_name(above.text, 8):
            above.style = Style.UNDERLINED
        else:
            self._after_rule = True
        self._apart = True

    def _read_shape(self, row: Row, parts: re.Match[str]) -> None:
        if parts["marker"] and not self._is_part_of_text(parts["number"], row.text):
            row.number = (parts["number"] or parts["cjk_number"] or "").strip("#()[].:、．）")
            row.marker = NUMBER if row.number else BULLET
            row.text = parts.string[parts.end() :].strip()
        text = row.text
        if not text:
            return
        # A page has no-break spaces in its structure too. Those within a memory stay.
        if stamped := self._calendar.leading(text.replace("\xa0", " ")):
            row.is_dated, row.saved = True, stamped.saved
            row.with_date = text if row.marker and self._calendar.is_bare(text) else ""
            row.text = text[len(text) - len(stamped.text) :]
        elif not row.marker and text[0] == "|" and row.indent < 4:
            row.marker = CELLS
        elif _is_added_by_product(row):
            row.skip = skips.PRODUCT_WORDING
        if text.endswith("-----") and "-----BEGIN " in text and _KEY_END not in text:
            self._code_end = _KEY_END

    def _is_part_of_text(self, marker: str | None, line: str) -> bool:
        """A number that is out of sequence may be a year, or the day of "3. Mai 2026"."""
        if marker is None:
            return False
        number, before = int(marker.strip("#()[].:")), self._last_number
        self._last_number = number
        if number in (1, before + 1):
            return False
        is_year = 1900 < number < 2200
        return is_year or bool(self._calendar.leading(line) or self._calendar.alone(line))

    def _opens_code(self, fence: re.Match[str], indent: int, position: int) -> bool:
        """Whether a fence opens code within a memory, rather than wrapping memories."""
        above = self._rows[-1] if self._rows else None
        if above is None or above.skip:
            return False
        if above.text.startswith("#") or wording.is_known(above.text):
            return False
        if indent >= 2 and (above.is_item or above.indent or above.is_code):
            return True
        if self.open_fence and not fence[2] and len(fence[1]) >= len(self.open_fence):
            return False
        if above.is_prose and signs.weight(above) >= signs.CLEAR:
            return False
        inside = [line.strip("-*• ") for _, line in self._lines[position + 1 : position + 3]]
        if any(line and self._calendar.leading(line) for line in inside):
            return False
        if above.is_item:
            return fence[2].lower() not in _PROSE_FENCES or above.text.endswith(COLONS)
        is_only_lead_in = len(self._rows) == 1 and fence[2].lower() in ("yaml", "yml", "xml")
        return fence[2].lower() not in _PROSE_FENCES and not is_only_lead_in
