"""Which rows of a paste are headings. Without a `#`, that depends on the line below."""

import re

from memport.patterns import pattern
from memport.text import dates
from memport.text.chat import stamps, wording
from memport.text.chat.rows import Row

ENDS_SENTENCE = tuple('.!?。！？;"”')
_ATX = pattern(r"(#{1,6})[ \t]+(.*)")
_BANNER = pattern(r"[=─━#*-]{3,} +(.{1,80}?) +[=─━#*-]{3,}")
_EMPHASISED = pattern(r"(\*\*|__|\*|_)([^*_]{1,100})\1[:：]?")
_TAG = pattern(r"<(/?)([A-Za-z_]{1,30})>")
_KNOWN, _AD_HOC, _ITALIC = 7, 8, 9  # Levels for headings without `#`.
_LONGEST = 110

Below = re.Match[str] | None  # The next line that says something, split at its list marker.


def take_as_heading(row: Row, below: Below, is_tight: bool, are_bare: bool) -> bool:
    """If the row is a heading, set its level and take off its markup.

    `is_tight` says that no blank line follows, and `are_bare` that this paste marks no headings.
    """
    text = row.text
    if not row.marker and (atx := _ATX.fullmatch(text)):
        row.level, row.text = len(atx[1]), atx[2].strip().removeprefix("**").removesuffix("**")
    elif len(text) > _LONGEST:
        return False
    elif not row.marker and (banner := _BANNER.fullmatch(text)):
        row.level, row.text = 1, banner[1]
    elif not row.marker and (tag := _TAG.fullmatch(text)):
        row.level, row.text = _KNOWN, "" if tag[1] else tag[2]
    else:
        emphasis = _EMPHASISED.fullmatch(text)
        plain = emphasis[2].strip() if emphasis else text
        if plain.endswith(ENDS_SENTENCE):
            return False
        if row.marker:
            is_heading = below is not None and _heads_items(row, plain, bool(emphasis), below)
        elif wording.is_known(plain) or below is None:
            is_heading = wording.is_known(plain)
        elif emphasis:
            is_heading = _heads_in_bold(plain, _said(below))
        else:
            is_heading = _heads_unmarked(row, below, is_tight, are_bare)
        if not is_heading:
            return False
        is_italic = emphasis and len(emphasis[1]) == 1
        row.level = _ITALIC if is_italic else _KNOWN if wording.is_known(plain) else _AD_HOC
        row.text = plain
    row.text = row.text.rstrip(":：").strip() if len(row.text) < 60 else row.text
    return True


def _said(line: re.Match[str]) -> str:
    return line.string[line.end() :].strip()


def _heads_in_bold(text: str, following: str) -> bool:
    """Several long lines in bold are a list of memories."""
    is_alone = wording.is_known(following) or not _EMPHASISED.fullmatch(following)
    return is_alone or len(text.split()) < 4


def _heads_unmarked(row: Row, below: re.Match[str], is_tight: bool, are_bare: bool) -> bool:
    text, following, words = row.text, _said(below), len(row.text.split())
    is_over_dates = bool(stamps.leading(following))
    if not (below["marker"] or is_over_dates):
        return are_bare and row.apart and is_tight and words <= 8
    if wording.EVIDENCE.match(following) or (":" in text[:-1] and not row.apart):
        return False
    is_name = text.istitle() or words <= (3 if is_over_dates else 1)
    if _is_styled(text) or (row.apart and is_name and words <= 6):
        return True
    is_sentence = is_tight and not is_over_dates and (words > 4 or following[:1].islower())
    return text.endswith((":", "：")) and not (is_sentence or wording.OPENING.search(text))


def _heads_items(row: Row, text: str, is_emphasised: bool, below: re.Match[str]) -> bool:
    """For a row that is itself a list item."""
    is_sibling = bool(below["marker"]) and len(below["indent"].expandtabs(4)) <= row.indent
    if is_sibling and (row.marker == "1") == bool(below["number"] or below["cjk_number"]):
        return is_emphasised and wording.is_known(text)
    is_above = row.marker == "1" or bool(below["indent"])
    if wording.is_known(text):
        return is_above
    if len(text.split()) > 6 or wording.EVIDENCE.match(_said(below)) or ":" in text[:-1]:
        return False
    if is_sibling:
        return row.marker == "1"
    # What is indented under an item may be part of it.
    is_styled = (is_emphasised or _is_styled(text)) and bool(below["marker"])
    return is_styled or (is_above and bool(stamps.leading(_said(below))))


def _is_styled(text: str) -> bool:
    return text.isupper() or bool(dates.parse(text))
