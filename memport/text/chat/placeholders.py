"""Lines that stand where memories would to say that there are none."""

from memport.patterns import pattern
from memport.text import vocabulary
from memport.text.chat import categories, signs, skips
from memport.text.chat.rows import Row
from memport.text.words import COLONS, size

_FIELD = pattern(r"\**([^:：*\n]{1,40}?)\** ?[:：]\** ?(.{1,40}?)[.。]?")
_ONLY_A_DASH = pattern(r"[-–—∅…]+")
_LONGEST = 200  # Characters in a placeholder.


def mark(rows: list[Row]) -> None:
    """Skip the placeholders among the rows of a reply whose talk has been taken out."""
    has_items = any(row.is_item for row in rows)
    heading = Row("", 0)
    for position, row in enumerate(rows):
        if row.style:
            heading = row
            continue
        if row.saved or row.is_verbatim or len(row.text) > _LONGEST or "\n" in row.text:
            continue
        text = row.text
        is_first = position > 0 and bool(rows[position - 1].style)
        if not (is_first or ":" in text or "：" in text):
            continue
        below = rows[position + 1] if position + 1 < len(rows) else None
        is_alone = is_first and _ends_section(below, has_items)
        if _has_no_value(row, heading.text):
            row.skip = skips.NOTHING_KNOWN
        elif is_alone and _says_none(row, heading, stands_out=has_items and row.is_prose):
            row.skip = skips.NOTHING_STORED
        elif _is_bare_label(row, below):
            row.skip = skips.BARE_LABEL


def _ends_section(row: Row | None, has_items: bool) -> bool:
    """Whether a row is the next heading, the end of the paste, or prose that may be a sign-off."""
    if row is None or row.style:
        return True
    return row.is_prose and row.apart and (has_items or signs.weight(row) >= signs.CLEAR)


def _is_bare_label(row: Row, below: Row | None) -> bool:
    if not (row.is_prose and row.text.endswith(COLONS) and size(row.text) <= 3):
        return False
    return below is None or bool(below.style) or (below.is_prose and ":" in below.text)


def _has_no_value(row: Row, heading: str) -> bool:
    """Whether a row is a field about the user, such as "Age: Unknown", that has no value."""
    field = _FIELD.fullmatch(row.text)
    if field is None or size(field[2]) > 4:
        return False
    label, value = field.groups()
    if vocabulary.NONE.is_in(value) and vocabulary.MEMORY.ends(value):
        return True
    kind = categories.of_heading(heading)
    is_about_user = kind == "profile" or (kind is None and (row.is_dated or not heading))
    return is_about_user and size(label) <= 2 + row.is_dated and _is_unknown(value)


def _is_unknown(value: str) -> bool:
    is_unstated = (
        vocabulary.NONE.is_in(value) and vocabulary.UNSTATED.ends(value) and size(value) <= 2
    )
    return bool(is_unstated) or vocabulary.UNKNOWN.is_all_of(value)


def _says_none(row: Row, heading: Row, *, stands_out: bool) -> bool:
    """Whether the only row of a section denies that there is anything. "No emoji" does not."""
    text = row.text
    if vocabulary.NONE.is_all_of(text) or _is_unknown(text) or _ONLY_A_DASH.fullmatch(text):
        return True
    if signs.is_aside(row) and (stands_out or vocabulary.NONE.is_in(text)):
        return True
    if not vocabulary.NONE.is_in(text) or vocabulary.RECORD_START.starts(text):
        return False
    weight = signs.of_words(text)
    names_heading = any(
        len(word) > 3 and word[:6] in text.lower() for word in heading.text.lower().split()
    )
    if stands_out:
        is_command = categories.decide(text, None) == "instruction" and not weight
        return not is_command and bool(
            weight or names_heading or vocabulary.NONE.starts(text) or vocabulary.NONE.ends(text)
        )
    is_prompted = (
        heading.number or heading.text[:1].isdecimal() or categories.is_named(heading.text)
    )
    if is_prompted and names_heading and vocabulary.NONE.starts(text):
        return True
    if weight >= signs.CLEAR:
        return (
            weight > signs.CLEAR or names_heading or size(text) <= 4 or vocabulary.MEMORY.ends(text)
        )
    return (weight > 0 and size(text) <= 4) or text == "Nothing yet."
