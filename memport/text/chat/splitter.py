"""Lines of pasted text, gathered into rows: a heading, a list item, or prose."""

import re

from memport.patterns import pattern
from memport.text import kinds
from memport.text.chat import headings, skips, stamps, wording
from memport.text.chat.rows import Row

_LINE = pattern(
    r"""(?:>\ ?)?(?P<indent>[ \t\xa0\u3000]*)
    (?: (?P<marker> (?:[-*+–—]|(?P<number>\d{1,7}[.)]|\(\d{1,7}\)))(?:[ \t\xa0]+|$)
                  | [•◦▪▫‣⁃·●○■□➤►▶→✓✔・][ \t\xa0]* | (?P<cjk_number>\d{1,7}[、．]) ) )?""",
    re.VERBOSE,
)
_FENCE = pattern(r"(`{3,}(?!`)|~{3,}(?!~))(?=[^`]*$)[ \t]*([\w+#-]*).*")
_PROSE_FENCES = {"", "text", "txt", "plain", "plaintext", "md", "markdown", "csv"}
_RULE = pattern(r"(?:[-*_=─━—⸻][ \t]*){3,}|⸻")
_WRAPPED_FROM = 55  # A line that has been wrapped is at least this long.


class Splitter:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.rows: list[Row] = []
        self._open: Row | None = None  # The row that further lines may continue.
        self._wrapper = ""  # The fence that the reply is in.
        self._blanks = self._last_number = 0
        self._apart = True
        self._runs_on = self._bare_headings = False

    def split(self) -> list[Row]:
        for number, line in enumerate(self.lines, 1):
            parts = _LINE.match(line)
            assert parts
            whole = line[parts.end("indent") :].rstrip()
            if not whole:
                self._blanks += 1
                self._apart = True
                continue
            indent = len(parts["indent"].expandtabs(4))
            if not (self._open and self._continues(self._open, parts, whole, indent, number)):
                self._start(parts, whole, indent, number)
            self._blanks = 0
        return self.rows

    def _continues(
        self, row: Row, parts: re.Match[str], whole: str, indent: int, number: int
    ) -> bool:
        line = parts.string[parts.start("indent") :]
        if row.fence:
            if whole.startswith(row.fence):
                row.fence = ""
            elif stamps.leading(whole) and indent <= row.indent:
                row.fence = ""  # It was never closed.
                return False
            return self._extend(row, line)
        is_deeper = indent >= row.indent + 2
        if row.is_dated and not is_deeper and whole[0] == "[":
            return False
        body = parts.string[parts.end() :].strip()
        if self._annotates(
            row, body, indent != row.indent or bool(parts["marker"]) != bool(row.marker)
        ):
            return True
        if whole[0] in "`~" and (fence := _FENCE.fullmatch(whole)):
            if not self._is_code_of(row, fence, is_deeper, number):
                return False
            row.fence = fence[1]
            return self._extend(row, line)
        if whole.startswith("-----BEGIN ") and "-----END " not in whole:
            row.fence = "-----END "
            return self._extend(row, line)
        if is_deeper:
            return not (_leads_in(row) or stamps.leading(body)) and self._extend(row, line)
        if parts["marker"] and row.is_prose and row.text.endswith(":") and not self._blanks:
            # "Is allergic to:" and the fragments that finish it.
            return body[:1].islower() and not _opens_reply(row) and self._extend(row, line)
        if self._blanks or parts["marker"] or whole[0] in "#`~<|":
            return False
        return self._is_wrapped(row, whole) and self._extend(row, line)

    def _extend(self, row: Row, line: str) -> bool:
        row.more += [""] * self._blanks + [line]
        self._apart = False
        return True

    def _annotates(self, row: Row, body: str, is_subordinate: bool) -> bool:
        """Evidence and confidence are about a memory, and no part of it."""
        if confidence := wording.CONFIDENCE.match(body):
            row.extra["confidence"] = confidence[1].lower()
            return True
        if not is_subordinate or not (":" in body or "：" in body):
            return False
        label, dated = wording.EVIDENCE.match(body), stamps.labelled(body)
        said, saved = dated or (body, None)
        is_quotation = dated and any(mark in body for mark in '"“«「„')
        if not (label or is_quotation or (dated and len(said) < 2 and not row.saved)):
            return False
        evidence = said[label.end() if label else 0 :]
        if len(evidence) > 1:
            row.extra["evidence"] = f"{row.extra.get('evidence', '')}\n{evidence}".strip()
        row.saved = row.saved or saved
        return True

    def _is_code_of(self, row: Row, fence: re.Match[str], is_deeper: bool, number: int) -> bool:
        """Whether a fence opens code within a memory, rather than wrapping memories."""
        if is_deeper:
            return not row.is_prose
        if self._wrapper and not fence[2] and len(fence[1]) >= len(self._wrapper):
            return False
        inside = self._upcoming(number)
        if _opens_reply(row) or (inside and stamps.leading(inside.string[inside.end() :])):
            return False
        is_introduced = not row.is_prose and (row.more or [row.text])[-1].endswith(":")
        return fence[2].lower() not in _PROSE_FENCES or is_introduced

    def _is_wrapped(self, row: Row, line: str) -> bool:
        if self._runs_on and row.marker:
            return not wording.is_known(line)
        last = row.more[-1] if row.more else row.text
        return (
            len(last) >= _WRAPPED_FROM
            and line[0].islower()
            and not last.endswith(headings.ENDS_SENTENCE)
        )

    def _is_tight(self, number: int) -> bool:
        return number < len(self.lines) and bool(self.lines[number].strip())

    def _upcoming(self, number: int) -> re.Match[str] | None:
        """The next line that says something."""
        lines = (line for line in self.lines[number : number + 8] if line.strip())
        return next((_LINE.match(line) for line in lines if not _FENCE.fullmatch(line)), None)

    def _start(self, parts: re.Match[str], whole: str, indent: int, number: int) -> None:
        self._open = None
        if whole[0] in "`~" and (fence := _FENCE.fullmatch(whole)):
            self._wrapper = "" if self._wrapper and not fence[2] else fence[1]
            self._apart = True
            return
        if whole[0] in "-*_=─━—⸻" and _RULE.fullmatch(whole):
            last = self.rows[-1] if self.rows else None
            if last and whole[0] == "=" and last.is_prose and not self._apart and not last.more:
                last.level = 1
            self._apart = True
            return
        is_marked = bool(parts["marker"]) and not self._is_part_of_text(parts["number"], whole)
        body = parts.string[parts.end() :].strip() if is_marked else whole
        if not body:
            return
        plain = body.replace("\xa0", " ")  # As copied from a web page. A memory keeps its own.
        row = Row(plain, number, indent, self._apart, bool(self._wrapper))
        self.rows.append(row)
        self._apart = False
        if is_marked:
            row.marker = "1" if parts["number"] or parts["cjk_number"] else "-"
        if stamped := stamps.leading(plain):
            row.is_dated, (row.text, row.saved) = True, stamped
        elif whole[0] == "|":
            row.marker = "|"
            return
        elif not row.marker and wording.PRODUCT_LINE.fullmatch(plain.strip("*_")):
            row.skip = skips.PRODUCT_WORDING
            return
        elif headings.take_as_heading(
            row, self._upcoming(number), self._is_tight(number), self._bare_headings
        ):
            label = kinds.label_of(row.text)
            self._runs_on = label in wording.RUN_ON
            self._bare_headings |= label in wording.BARE_HEADINGS_FOLLOW
            return
        self._open, row.text = row, body[len(body) - len(row.text) :]
        if "-----BEGIN " in body and "-----END " not in body and body.endswith("-----"):
            row.fence = "-----END "

    def _is_part_of_text(self, marker: str | None, line: str) -> bool:
        """A number that is out of sequence may be a year, or the day of "3. Mai 2026"."""
        if marker is None:
            return False
        number, before = int(marker.strip("().")), self._last_number
        self._last_number = number
        return number not in (1, before + 1) and (
            1900 < number < 2200 or bool(stamps.leading(line))
        )


def _opens_reply(row: Row) -> bool:
    return row.is_prose and not row.more and row.speaks_of(wording.OPENING, wording.ABOUT_MEMORY)


def _leads_in(row: Row) -> bool:
    """Whether what is indented under a row is a list of its own, not the rest of the row."""
    return row.is_prose and not row.more and (row.text.endswith((":", "：")) or _opens_reply(row))
