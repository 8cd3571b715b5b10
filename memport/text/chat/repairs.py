"""Undoing what copying and saving do to a reply, before its structure is read."""

from collections.abc import Iterator

from memport.notices import SkipReason
from memport.patterns import pattern
from memport.text import frontmatter
from memport.text.chat import skips
from memport.text.chat.rows import Line, Row, skipped

# A word processor that saves as Markdown puts a backslash before every mark.
_ESCAPED_START = pattern(r"(?m)^(?:\\[-#*`]\S{0,12} |(?:[-*] |\d+\\?\. )?\\\[[^\]\n]{1,40}\\\])")
_ESCAPE = pattern(r"\\([-!#()*+.<>\[\]_`|~=&])")
_DATED_RECORD = (
    r"(?:(?:[-*•]|\d{1,3}\.) )?\[(?:\d{4}-\d\d-\d\d|[^\W\d][^\[\]\d]{2,20})\](?: [-–—]|\.) "
)
_LOST_BREAK = pattern(
    rf"(?<=[^\s*•-])(?<!\d\.) (?={_DATED_RECORD}|#{{2,4}} )|(?<=\S) (?=\d{{1,3}}\. \[\d{{4}}-)"
)
_RUN_TOGETHER = pattern(rf"#{{1,4}} |{_DATED_RECORD}")
_SOFT_BREAK = pattern("[\v\u2028\u2029]")
_INNER_HEADER = pattern(r"(?m)^---\n(?=name:|description:)(?:[a-z_]+:.*\n){1,12}---$")
_REASONING = pattern(r"(?s)\s*<(think|thinking)>.*?</\1>(?=[ \t]*\n)")


def lines_of(text: str) -> tuple[list[Line], list[Row]]:
    """Return the lines to read, and the rows that are set aside, such as front matter."""
    if "\\" in text and _ESCAPED_START.search(text):
        text = _ESCAPE.sub(r"\1", text)
    lines = list(enumerate(text.split("\n"), 1))
    aside = []
    for start, end, reason in _preambles(text):
        aside += [skipped(line, reason) for line in lines[start:end] if line[1].strip("- \t")]
        lines[start:end] = [(number, "") for number, _ in lines[start:end]]
    if "\v" in text or (not text.isascii() and ("\u2028" in text or "\u2029" in text)):
        lines = [
            (number, part)
            for number, line in lines
            for part in ([line] if line.startswith("  > ") else _SOFT_BREAK.split(line))
        ]
    could_run_on = "•" in text or text.count("[") > text.count("\n[")
    if could_run_on and any(has_lost_breaks(line) for _, line in lines):
        lines = [part for line in lines for part in _with_breaks(line)]
    return lines, aside


def _preambles(text: str) -> Iterator[tuple[int, int, SkipReason]]:
    """Yield the ranges of lines that hold front matter or a model's reasoning."""
    header = frontmatter.split(text)
    if header.fields:
        yield 0, header.body_line + (not header.body and text[-1] != "\n"), skips.FRONT_MATTER
    elif "<think" in text[:100] and (reasoning := _REASONING.match(text)):
        yield 0, reasoning[0].count("\n") + 1, skips.REASONING
    position = line = 0
    for inner in _INNER_HEADER.finditer(text) if "\n---\n" in text else ():
        line += text.count("\n", position, inner.start())
        position = inner.start()
        yield line, line + inner[0].count("\n") + 1, skips.FRONT_MATTER


def has_lost_breaks(text: str) -> bool:
    """Rendered Markdown joins the lines of a paragraph, so a copy has several records on one."""
    if text.find("[", 5) < 0:
        return text.startswith("• ") and text.count(" • ") > 1
    return bool(_RUN_TOGETHER.match(text) and _LOST_BREAK.search(text, 5))


def _with_breaks(line: Line) -> list[Line]:
    number, text = line
    if not has_lost_breaks(text):
        return [line]
    is_dated = _RUN_TOGETHER.match(text)
    parts = _LOST_BREAK.split(text) if is_dated else text.replace(" • ", "\n• ").split("\n")
    return [(number, part) for part in parts]
