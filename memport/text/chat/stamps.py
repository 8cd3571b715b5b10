"""The date on a pasted line, wherever it stands. What is not surely a date stays in the text."""

from memport.patterns import pattern
from memport.text import dates

_LABEL = r"(?:(?i:saved|added|created|updated|date|recorded)(?: on|:)? )?"
_SEPARATOR = r"(?:[-–—]+(?=\s|$)|[.:：|,;](?=\s)|[：—])"
_BRACKETED = pattern(
    rf"[*_`]{{0,2}}[\[(【（]{_LABEL}([^\])】）\n]{{1,40}})[\])】）](?!\()[*_`]{{0,2}}\s*{_SEPARATOR}?\s*"
)
_BARE = pattern(
    r"[*_`]{0,2}([^\t*_`|]{6,32}?)[*_`]{0,2}"
    r"(?: +[-–—|]+ +|[:：][*_]{0,2}(?: +|(?=\D))| *\t *| ?— ?)"
)
_YEAR_OR_DATE = pattern(r"19\d\d|20\d\d|[Dd]at[eua]|fecha")
_TRAILING = pattern(
    rf"(?:\s[-–—])?\s*[*_]?(?:(?P<square>[\[【])|[(（])(?P<label>{_LABEL})(?P<date>[^\[\]()（）【】\n]{{1,40}})"
    r"[\])】）][*_]?\.?$"
    rf"|(?:\s[-–—|]\s|\t)(?P<bare_label>{_LABEL})(?P<bare>[^\t—–|\n]{{6,32}})$"
)
_LABELLED_END = pattern(
    r"[\s.。]?(?<![^\W\d_])"
    r"(?i:date|dat[ao]|datum|fecha|saved|added|tarih|дата|日期|日付|날짜) ?[:：]\s*"
    r"\[?([^\[\]:：\n]{1,40}?)\]?[.。]?$"
)
_EARLIEST = "2015"  # An earlier date is what a memory is about, not when it was saved.

Stamped = tuple[str, str | None]  # A text without its date, and the date.


def leading(text: str) -> Stamped | None:
    """Take the date off the start of a line. None if the line does not start with one."""
    match = _BRACKETED.match(text)
    if match is None and _YEAR_OR_DATE.search(text, 0, 32):
        match = _BARE.match(text)
        if match and not _YEAR_OR_DATE.search(match[1]):
            return None  # A bare "Unknown:" may be the start of the memory.
    if match is None:
        return None
    saved = dates.parse(match[1])
    if saved >= _EARLIEST if saved else dates.means_unknown(match[1]):
        return text[match.end() :], saved
    return (text, None) if dates.is_numeric(match[1]) else None


def trailing(text: str) -> tuple[Stamped, bool] | None:
    """Take the date off the end of a text, and say whether it is surely not part of the memory."""
    match = _TRAILING.search(text, max(len(text) - 64, 1))
    if match is None:
        return None
    spelled = match["date"] or match["bare"]
    saved = dates.parse(spelled)
    if saved and saved < _EARLIEST:
        return None
    is_sure = bool(match["square"] or match["label"] or match["bare_label"])
    if saved or (dates.means_unknown(spelled) and (is_sure or "date" in spelled.lower())):
        return (text[: match.start()].rstrip(), saved), is_sure or not saved
    return None


def labelled(text: str) -> Stamped | None:
    """Take `Date: 2026-05-02.`, in any language, off the end of a line of evidence."""
    match = _LABELLED_END.search(text, max(len(text) - 64, 0))
    if match is None:
        return None
    saved = dates.parse(match[1])
    return (
        (text[: match.start() + 1].rstrip(), saved)
        if saved or dates.means_unknown(match[1])
        else None
    )
