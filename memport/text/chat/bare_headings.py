"""Headings that have no mark, as in text that was copied from a rendered page.

Only the rows around such a line can show that it is one. In doubt, it stays a memory.
"""

from memport.text import vocabulary
from memport.text.chat import annotations, categories, headings, signs, wording
from memport.text.chat.rows import Row, Style
from memport.text.words import size

_PARAGRAPH = 12  # Words. A short line over so long a one needs no blank line to be a heading.
_SAMPLE = 400


def mark(rows: list[Row], positions: list[int]) -> None:
    """Decide on the lines at some positions, from the last up, since one may head another."""
    sample = [row for row in rows[:_SAMPLE] if not (row.style or signs.is_name(row.text))]
    are_sentences = 2 * sum(signs.is_sentence(row.last_line) for row in sample) >= len(sample)
    likely: list[Row] = []
    possible: list[int] = []
    for position in reversed(positions):
        row, below = rows[position], rows[min(position + 1, len(rows) - 1)]
        starts_list = row.apart and below.is_item and below.indent >= row.indent
        if position == 0 and signs.hands_over(row):
            continue
        if row.style or (headings.is_within_item(rows, position) and not starts_list):
            continue
        text, style = headings.unemphasised(row.text)
        if wording.is_known(text) or _is_heading(rows, position, are_sentences):
            headings.make(row, style, text)
        elif below is not row and below.is_prose and _could_name_a_section(text):
            if _stands_out_from(row, below):
                likely.append(row)
            elif size(text) <= 3 and signs.is_sentence(below.last_line):
                possible.append(position)
    _doubt_names_in_mixed_list(rows, positions)
    found = [*likely, *(rows[n] for n in possible)] if _is_regular(rows, possible) else likely
    others = (row for row in rows if row.style is Style.BARE)
    if len(found) > 1 or (found and any(row.text.lower() not in wording.TITLES for row in others)):
        for row in found:
            headings.make(row, Style.BARE, row.text)


def _doubt_names_in_mixed_list(rows: list[Row], positions: list[int]) -> None:
    """Take unmarked headings back if lines just like them stand among the items as memories."""
    doubtful, memories = [], 0
    for position in positions:
        row = rows[position]
        beside = rows[max(position - 1, 0) : position + 2]
        if row.indent or signs.weight(row) or not any(other.is_item for other in beside):
            continue
        is_sure = wording.is_known(row.text) or categories.of_heading(row.text)
        if not row.style:
            memories += 0 < position < len(rows) - 1 or not row.apart
        elif row.raw.strip() == row.text and not (is_sure or headings.is_styled(row.text)):
            doubtful.append(row)
    for row in doubtful if 2 * memories >= len(doubtful) else ():
        row.style, row.level = None, 0


def _is_heading(rows: list[Row], position: int, are_sentences: bool) -> bool:
    if position + 1 == len(rows):
        return False
    row, below = rows[position : position + 2]
    above = rows[position - 1] if position else None
    text, style = headings.unemphasised(row.text)
    if style is not Style.BARE:
        return _heads_in_emphasis(text, below)
    if below.style:
        return _heads_heading(row, above, below)
    if not below.is_item:
        return _heads_prose(row, below)
    if annotations.is_evidence(below.text):
        return False
    items = headings.children(rows, position) or [below]
    if signs.introduces(row):
        return _heads_with_colon(row, items, is_first=above is None)
    return _heads_list(row, above, items, are_sentences)


def _heads_in_emphasis(text: str, below: Row) -> bool:
    """Several long lines in bold are a list of memories, and `**Name: Ann**` is a memory."""
    if signs.is_sentence(text) or (headings.is_field(text) and not below.is_item):
        return False
    if annotations.is_evidence(below.text):
        return False
    return bool(below.style) or headings.unemphasised(below.text)[1] is Style.BARE or size(text) < 4


def _heads_heading(row: Row, above: Row | None, below: Row) -> bool:
    """A name over a heading is the parent of that heading, or a sibling with nothing under it."""
    if headings.is_field(row.text) or (above and above.is_prose and not row.apart):
        return False
    if below.style is Style.ITEM:
        return size(row.text) <= 6 and above is not None
    is_named = categories.is_named(row.text) or headings.is_styled(row.text)
    return below.style is Style.BARE and (is_named or signs.introduces(row)) and size(row.text) <= 3


def _heads_with_colon(row: Row, items: list[Row], *, is_first: bool) -> bool:
    """A line that ends in a colon may instead be talk, or a sentence that its list finishes."""
    words, first = size(row.text), items[0]
    is_finished_below = not first.is_dated and first.text[:1].islower() and words > 1
    is_statement = not first.apart and words > 2 and headings.are_fragments(items)
    is_talk = words > 3 and signs.weight(row) >= signs.CLEAR and not categories.of_heading(row.text)
    opens_paste = is_first and words > (2 if first.apart else 4)
    return not (is_finished_below or is_statement or is_talk or opens_paste or words > 8)


def _heads_list(row: Row, above: Row | None, items: list[Row], are_sentences: bool) -> bool:
    text, words, first = row.text, size(row.text), items[0]
    if headings.is_field(text):
        return False
    if headings.is_styled(text) or categories.is_named(text.replace(",", "(").partition("(")[0]):
        return True
    if not _could_name_a_section(text):
        is_between_lists = above is not None and above.is_item and row.apart and not first.apart
        return (
            is_between_lists
            and words <= 10
            and signs.is_sentence(first.last_line)
            and not vocabulary.RECORD_START.starts(text)
        )
    if above and above.is_prose and not row.apart and not signs.is_sentence(above.last_line):
        return False
    if words <= 1 or text.istitle() or (are_sentences and signs.is_sentence(first.last_line)):
        return True
    if first.marker:
        return (row.apart or words <= 3) and not (words > 2 and headings.are_fragments(items))
    return row.apart and not first.apart and words <= 4


def _heads_prose(row: Row, below: Row) -> bool:
    text = row.text
    if headings.is_field(text) or size(text) > 4:
        return False
    is_indented = below.indent >= row.indent + 2
    if signs.introduces(row):
        is_over_sentence = row.apart and not signs.introduces(below) and size(below.text) > 3
        is_over_sentence &= signs.weight(row) < signs.SURE
        return is_indented or is_over_sentence or categories.is_named(text)
    if is_indented and size(text) <= 2 < size(below.text):
        return True
    return row.apart and categories.is_named(text)


def _could_name_a_section(text: str) -> bool:
    return size(text) <= 6 and not (headings.is_field(text) or vocabulary.RECORD_START.starts(text))


def _stands_out_from(row: Row, below: Row) -> bool:
    """Whether a name is set apart over its prose, or is much shorter. Several must be so."""
    words, opens_block = size(row.text), row.apart and not below.apart
    if row.apart and headings.is_styled(row.text) and not headings.is_styled(below.text):
        return words <= 4 and size(below.text) > 2
    if not signs.is_sentence(below.last_line):
        return opens_block and words <= 2 < size(below.text)
    is_over_paragraph = size(below.text) >= _PARAGRAPH or bool(below.more)
    is_short = words <= 4 or row.text.istitle()
    return (opens_block and is_short) or (is_over_paragraph and (opens_block or is_short))


def _is_regular(rows: list[Row], positions: list[int]) -> bool:
    """Whether names divide all of a paste's sentences into groups, from its top on."""
    if not 1 < len(positions) < _SAMPLE or positions[-1] > 1 or len(rows) > _SAMPLE:
        return False
    others = (row for n, row in enumerate(rows) if n > 1 and n not in positions and row.is_prose)
    return all(signs.is_sentence(row.last_line) for row in others)
