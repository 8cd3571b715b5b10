"""Deciding on the rows before and after a body whose records have a shape.

The more a row resembles the records, in shape and in spacing, the more signs of talk it takes to
skip it.
"""

from dataclasses import dataclass
from enum import Enum, auto

from memport.text.chat import headings, signs, skips
from memport.text.chat.rows import Row, Style
from memport.text.chat.signs import CLEAR, SLIGHT, SURE
from memport.text.words import size


class Shape(Enum):
    """What the records of a body have in common."""

    DATED = auto()
    LISTED = auto()
    MIXED = auto()  # Some are paragraphs, but all stand under headings or among lists.
    PROSE = auto()


@dataclass
class Body:
    """What is known about the records of a reply."""

    shape: Shape
    likeness: signs.Likeness
    has_talk: bool  # Some row is talk, so the paste is a reply and not a person's own list.

    def weight(self, row: Row) -> int:
        """Weigh a row's signs of talk, less what it gains by reading like a record."""
        return signs.weight(row) - (SURE if self.likeness.holds_for(row) else 0)

    def could_hold(self, row: Row) -> bool:
        """Whether a row starts like a record, or like a person's addition."""
        return self.likeness.holds_for(row) or signs.is_added_by_hand(row)


def mark_lead(lead: list[Row], rows: list[Row], body: Body) -> None:
    """Skip the prose that stands before a body of another shape."""
    if not lead:
        return
    below = rows[rows.index(lead[-1]) + 1]
    is_introduced = False  # A colon has said that the memories start.
    for row in lead:
        is_tight = row is lead[-1] and not below.apart
        weight = signs.weight(row)
        if body.likeness.holds_for(row):
            needed = CLEAR if body.shape is Shape.DATED else SURE
        elif is_tight and signs.introduces(row) and weight < CLEAR and not below.is_dated:
            headings.make(row, Style.BARE, row.text)
            continue
        elif is_introduced and (signs.is_sentence(row.text) or size(row.text) > 2):
            needed = CLEAR
        elif body.shape is Shape.DATED:
            needed = 0 if body.has_talk or (len(lead) == 1 and not is_tight) else SLIGHT
        elif signs.is_added_by_hand(row) and signs.is_sentence(row.text):
            needed = CLEAR
        elif signs.is_name(row.text) and not is_tight and ":" not in row.text:
            needed = 0
        else:
            needed = 0 if body.has_talk or _is_brief_opening(row, below) else SLIGHT
        if weight >= needed:
            row.skip, body.has_talk = skips.CHATTER, body.has_talk or not signs.is_name(row.text)
            is_introduced = signs.introduces(row)


def _is_brief_opening(row: Row, below: Row) -> bool:
    """Whether a row over headings is as short as "Here goes." or starts like "Certainly, …"."""
    starts_with_call = row.text.split()[0].endswith(",") and size(row.text) <= 12
    return bool(below.style) and ":" not in row.text and (starts_with_call or size(row.text) <= 4)


def mark_tail(tail: list[Row], body: Body) -> None:
    """Skip the prose that stands after a body of another shape."""
    is_introduced = is_closed = False
    for above, row in zip([None, *tail], tail, strict=False):
        is_introduced = is_introduced and above is not None and row.line - above.line <= 2
        if body.likeness.holds_for(row) or (is_introduced and not signs.is_name(row.text, 1)):
            needed = SURE
        elif signs.is_added_by_hand(row):
            needed = CLEAR
        elif is_closed:
            needed = 0
        elif body.shape is Shape.MIXED:
            needed = SLIGHT if body.has_talk and row is tail[-1] else CLEAR
        else:
            needed = 0 if body.has_talk else SLIGHT
        if signs.weight(row) >= needed:
            row.skip = skips.CHATTER
            is_closed, is_introduced = True, signs.introduces(row)
