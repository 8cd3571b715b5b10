"""A reply that gives its memories in code fences, as export prompts ask, with talk outside."""

from itertools import groupby

from memport.text.chat import signs, skips
from memport.text.chat.rows import Row
from memport.text.chat.signs import CLEAR, SLIGHT

_RUN = 4  # So many lines of prose after a fence may be a list of their own.
_SAMPLE = 200


def hold_the_body(rows: list[Row]) -> bool:
    """Whether the fences of a reply hold its records, and not just one small part of them."""
    if any(row.is_fenced and row.is_dated for row in rows):
        return True
    inside = [row for row in rows if row.is_fenced and not row.style]
    if not inside:
        return False
    outside = [row for row in rows if not (row.is_fenced or row.style)]
    if any(row.is_item for row in inside) and not any(row.is_item for row in outside):
        return True
    return len(inside) > sum(signs.weight(row) < SLIGHT for row in outside[:_SAMPLE])


def mark_outside(rows: list[Row]) -> None:
    """Skip what stands outside the fences, unless it has a date or reads like what is in them."""
    likeness = signs.Likeness([row for row in rows if row.is_fenced and not row.style])
    is_after = False  # A fence has come before.
    for is_fenced, run in groupby(rows, key=lambda row: row.is_fenced):
        if not is_fenced:
            _mark_between(list(run), likeness, is_after)
        is_after = True


def _mark_between(rows: list[Row], likeness: signs.Likeness, is_after: bool) -> None:
    in_category = False
    for _, run in groupby(rows, key=lambda row: (row.is_item, bool(row.style))):
        group = list(run)
        if group[0].style:
            in_category = group[-1].in_category
            continue
        signed = sum(not likeness.holds_for(row) and signs.weight(row) >= SLIGHT for row in group)
        is_list = group[0].is_item or len(group) >= _RUN
        is_further_list = is_after and is_list and 3 * signed < len(group)
        for row in group:
            if row.is_dated or row.saved or (in_category and row.is_item):
                continue
            is_addition = is_after and row.is_prose and signs.is_added_by_hand(row)
            needed: int | None
            if in_category or is_addition or likeness.holds_for(row):
                needed = CLEAR if in_category or is_after else SLIGHT
            elif is_further_list:
                needed = SLIGHT if row.is_prose else None
            else:
                needed = 0
            if needed is not None and signs.weight(row) >= needed:
                row.skip = skips.CHATTER
