"""Which rows of a paste are headings, and how they nest.

This module reads headings that have markup, and list items that head other items. Lines with no
mark at all are left to `bare_headings.py`.
"""

from collections import Counter, defaultdict
from itertools import pairwise

from memport.patterns import pattern
from memport.text import dates, kinds, vocabulary
from memport.text.chat import annotations, categories, signs, wording
from memport.text.chat.rows import BULLET, CELLS, NUMBER, Row, Style
from memport.text.words import size

_ATX = pattern(r"(#{1,6})[ \t\xa0]+(.*)")
_BANNER = pattern(
    r"[=─━═#*~-]{2,} *([^=─━═#*~-].{0,80}?) *[=─━═~-]{2,}|[【\[〈《]([^\]】〉》]{1,40})[\]】〉》]:?"
)
_EMPHASISED = pattern(
    r"(?:[^\w\s*]{1,3} )?(\*\*|__|\*|_)([^*]{1,100}?)\1(?: ?\([^()]{1,30}\))? ?[:：]?"
)
_TAG = pattern(r"<(/?)([A-Za-z_][\w-]{0,30})(?: [^<>]{0,80})?>")
_INNER_COLON = pattern(r"[:：][*_]{0,2} ?[^\s*_]")
_ORNAMENT = pattern(r"[一二三四五六七八九十]、|[IVX]{1,4}\. |[\u2600-\u27bf\U0001f300-\U0001faff]")
_HEADING_BULLETS = ("■", "□", "◆", "◇", "▼", "●")  # These head a list that has another bullet.
_LONGEST = 110
_LONGEST_FORM = 100  # Rows.
_FIRST_UNMARKED_LEVEL = 7


def mark(rows: list[Row]) -> list[int]:
    """Set `style` on headings. Return the positions of the unmarked lines that may be more."""
    names: list[int] = []
    for position, row in enumerate(rows):
        if row.is_dated or row.style or row.more or row.marker == CELLS or not row.text:
            continue
        if not (row.marker or row.text[0].isalnum()):
            _take_marked(row, is_within_item(rows, position))
        if not (row.style or len(row.text) > _LONGEST or signs.is_sentence(row.text)):
            names.append(position)
    _mark_form_labels(rows)
    _mark_items(rows, [position for position in names if rows[position].marker])
    return [position for position in names if not rows[position].marker]


def make(row: Row, style: Style, text: str) -> None:
    """Make a row a heading with this text."""
    text = text.replace("\xa0", " ").strip()
    row.style, row.text = style, text.rstrip(":：").strip() if len(text) < 60 else text
    row.level = row.level or _FIRST_UNMARKED_LEVEL


def is_within_item(rows: list[Row], position: int) -> bool:
    """Whether a row is indented under a list item, and so part of it."""
    above = rows[position - 1]
    is_under = above.is_item or (above.indent >= 2 and not above.style)
    return position > 0 and rows[position].indent >= 2 and is_under


def _take_marked(row: Row, is_indented: bool) -> None:
    text = row.text
    if tag := _TAG.fullmatch(text):
        make(row, Style.TAG, "" if tag[1] else tag[2])
    elif is_indented:
        return
    elif atx := _ATX.fullmatch(text):
        row.level = len(atx[1])
        make(row, Style.HASHES, atx[2].strip().removeprefix("**").removesuffix("**"))
    elif len(text) <= _LONGEST and (banner := _BANNER.fullmatch(text)):
        name = banner[1] or banner[2]
        is_remark = text[0] == "[" and " " in name and name[-1].islower()
        is_remark = is_remark and not (name.istitle() or categories.of_heading(name))
        if not (is_remark or signs.is_sentence(name) or vocabulary.NONE.is_in(name)):
            make(row, Style.BANNER, name)


def _mark_form_labels(rows: list[Row]) -> None:
    """A settings page asks questions, some of which name the product, over the user's answers."""
    asked = [
        row
        for row, below in pairwise(rows[:_LONGEST_FORM])
        if row.is_prose and row.text.endswith(signs.QUESTION_MARKS) and size(row.text) < 16
        if below.is_prose and not below.text.endswith(signs.QUESTION_MARKS)
    ]
    if sum(vocabulary.PRODUCT.is_in(row.text) for row in asked) > 1:
        for row in asked:
            make(row, Style.FORM, row.text)


def unemphasised(text: str) -> tuple[str, Style]:
    """Return a text without the emphasis around all of it, and the style that this gives."""
    emphasis = _EMPHASISED.fullmatch(text)
    if emphasis is None:
        return text, Style.BARE
    return text.replace(emphasis[1], "", 2), Style.BOLD if len(emphasis[1]) == 2 else Style.ITALIC


def is_styled(text: str) -> bool:
    """Whether a line is in capitals, is a date, or starts with an emoji or an outline's numeral."""
    return (text.isupper() and len(text) > 3) or bool(_ORNAMENT.match(text) or dates.parse(text))


def is_field(text: str) -> bool:
    """Whether a line has a value after a colon, as "Name: Ann" has."""
    return bool(_INNER_COLON.search(text))


def children(rows: list[Row], position: int) -> list[Row]:
    """Return the first rows that stand under a row: indented, or in a list of another shape."""
    row, found = rows[position], []
    for below in rows[position + 1 : position + 5]:
        is_other = below.indent == row.indent and below.marker != row.marker
        can_head = row.marker == NUMBER or (row.marker != BULLET and below.is_item)
        if below.style or not (below.indent > row.indent or (is_other and can_head)):
            break
        found.append(below)
    return found


def are_fragments(rows: list[Row]) -> bool:
    """Whether rows are single words that mean nothing without the row above them."""
    return all(
        not row.is_dated and signs.is_name(row.text, 2) and ":" not in row.text for row in rows
    )


def _mark_items(rows: list[Row], positions: list[int]) -> None:
    """A list item is a heading by its own look, or if most of its siblings head rows too."""
    parents: dict[tuple[str, int], list[Row]] = defaultdict(list)
    listing: dict[tuple[str, int], list[Row]] = defaultdict(list)  # All that have a list below.
    for position in positions:
        row, below = rows[position], rows[min(position + 1, len(rows) - 1)]
        if row.raw.startswith(_HEADING_BULLETS):
            if below.is_item and below.raw[:1] != row.raw[0] and size(row.text) <= 6:
                make(row, Style.BANNER, row.text)
        elif below.marker == row.marker and below.indent <= row.indent:
            if row.marker == NUMBER and row.text[0] == "*" and wording.is_known(row.text):
                make(row, Style.ITEM, unemphasised(row.text)[0])
        elif _may_head(row, under := children(rows, position)):
            if _surely_heads(row, under):
                make(row, Style.ITEM, unemphasised(row.text)[0])
            if under[0].is_item:
                listing[row.marker, row.indent].append(row)
            is_short_parent = size(row.text) <= 3 and under[0].is_item
            is_short_parent &= row.marker == NUMBER or not are_fragments(under)
            if row.style or is_short_parent or below.indent == row.indent:
                parents[row.marker, row.indent].append(row)
    siblings = Counter((row.marker, row.indent) for row in rows) if parents else Counter()
    for place, found in parents.items():
        if len(found) > 1 and 3 * len(found) >= 2 * siblings[place]:
            for row in {*found, *listing[place]}:
                make(row, Style.ITEM, unemphasised(row.text)[0])


def _may_head(row: Row, under: list[Row]) -> bool:
    if not under or size(row.text) > 8 or annotations.is_evidence(under[0].text):
        return False
    is_outline = under[0].is_item and under[0].indent == row.indent
    return is_outline or not is_field(row.text)


def _surely_heads(row: Row, under: list[Row]) -> bool:
    text, style = unemphasised(row.text)
    if wording.is_known(text) or categories.is_named(text):
        return True
    if under[0].is_dated:
        return size(text) <= 6
    is_marked = style is not Style.BARE or is_styled(text)
    return is_marked and under[0].is_item and not are_fragments(under)


def set_levels(rows: list[Row]) -> None:
    """Nest the headings that have no `#`. Those in one style are siblings."""
    above: list[Row] = []
    for previous, row in zip([None, *rows], rows, strict=False):
        if not row.style:
            continue
        if row.style is Style.HASHES:
            above = []
            continue
        if kinds.label_of(row.text) in wording.SUMMARY_SECTIONS:
            above, row.style = [], Style.SUMMARY
        del above[_depth(row, above, previous) :]
        row.level = _FIRST_UNMARKED_LEVEL + len(above)
        above.append(row)


def _depth(row: Row, above: list[Row], previous: Row | None) -> int:
    """Return how many of the headings above a heading are its parents."""
    looks = [(heading.style, heading.marker, heading.indent) for heading in above]
    if (row.style, row.marker, row.indent) in looks:
        return looks.index((row.style, row.marker, row.indent))
    if not above:
        return 0
    parent = above[-1]
    if parent.style is Style.SUMMARY:
        return len(above) if row.style is Style.ITALIC or not wording.is_known(row.text) else 0
    is_minor = row.style in (Style.ITALIC, Style.DATE, Style.ITEM) or row.indent > parent.indent
    is_child = (is_minor or previous is parent) and len(above) < 20
    return len(above) if is_child else len(above) - 1
