"""Deciding on the rows before and after the body of a reply.

The more a row resembles the records, in shape and in spacing, the more signs of talk it takes to
skip it.
"""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from memport.text import vocabulary
from memport.text.chat import headings, signs, skips
from memport.text.chat.rows import Row, Style
from memport.text.chat.signs import CLEAR, SLIGHT, SURE
from memport.text.words import size

_LONGEST_TAIL = 40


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
    is_turn: bool = False  # The reply is one turn of a copied chat.
    are_sentences: bool = True  # The records end in full stops, and so a button stands out.
    is_spaced: bool = False  # Blank lines separate the records, and so one sets nothing off.
    is_one_block: bool = False  # No blank line stands between two records of a section.
    is_page: bool = False  # The paste starts with a page's title, and may end with its buttons.

    def weight(self, row: Row) -> int:
        """Weigh a row's signs of talk, less what it gains by reading like a record."""
        return signs.weight(row) - (SURE if self.likeness.holds_for(row) else 0)

    def keeps(self, row: Row) -> bool:
        """Whether a row among prose reads too much like a record to be skipped."""
        is_reasoning = self.likeness.changes_voice(row) and signs.weight(row) > SURE
        return self.likeness.holds_for(row) and not is_reasoning

    def prose_weight(self, row: Row) -> int:
        """Weigh a row among prose, where a change of voice or a product's footer adds to a sign."""
        weight = signs.weight(row)
        if (
            weight == CLEAR
            and vocabulary.MEMORY.is_in(row.text)
            and not _is_label(row, 5 if self.is_page else 3)
        ):
            weight = SLIGHT  # A memory may itself speak of memory.
        is_footer = (self.is_page or self.is_turn) and vocabulary.PRODUCT.is_in(row.text[:14])
        return weight + (weight > 0 and self.likeness.changes_voice(row)) + CLEAR * is_footer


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
        elif body.shape is Shape.DATED:
            needed = SLIGHT if is_tight and not body.has_talk and signs.is_sentence(row.text) else 0
        elif (is_introduced or signs.is_added_by_hand(row)) and signs.is_sentence(row.text):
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


def _is_label(row: Row, most_words: int) -> bool:
    """Whether a row could be a title or a button. A field with a value could not."""
    return bool(row.style) or (
        signs.is_name(row.text, most_words) and not headings.is_field(row.text)
    )


def mark_prose_lead(rows: list[Row], body: Body) -> None:
    """Skip the talk over records that are prose too, and the page's short lines above it."""
    waiting: list[Row] = []  # These are skipped only if talk follows them.
    for row, below in pairwise(rows):
        if body.keeps(row):
            break
        is_label, is_first = _is_label(row, 6), row is rows[0]
        weight = body.prose_weight(row) + _lead_bonus(row, below, body, is_first=is_first)
        if weight + bool(waiting and not (is_label or below.apart)) >= SURE:
            for one in (*waiting, row):
                one.skip = skips.CHATTER
            body.is_page |= bool(waiting) or _belongs_to_a_page(row, below)
            waiting, body.has_talk = [], body.has_talk or not is_label
            if signs.introduces(row):
                return
        elif (is_label and (body.are_sentences or size(row.text) <= 2)) or (
            (is_first or body.has_talk)
            and below.apart
            and weight >= SLIGHT
            and not signs.is_added_by_hand(row)
        ):
            waiting.append(row)
        else:
            break
    if body.is_page and body.has_talk and body.are_sentences:
        for row in waiting:
            if row.is_prose and size(row.text) <= 3:
                row.skip = skips.PRODUCT_WORDING


def _lead_bonus(row: Row, below: Row, body: Body, *, is_first: bool) -> int:
    """Return what a row's shape and spacing add to its signs, or take from them."""
    is_label = _is_label(row, 6)
    stands_out = is_label and (body.are_sentences or (body.is_page and size(row.text) <= 3))
    if not below.apart:
        is_like_the_rest = not (is_label or body.is_page or signs.introduces(row))
        return stands_out - is_like_the_rest
    if signs.introduces(row):
        return stands_out + CLEAR
    opens_reply = is_first and body.has_talk
    if body.is_spaced:
        return stands_out + (is_label or opens_reply)
    return stands_out + SLIGHT + (opens_reply and not is_label)


def _belongs_to_a_page(row: Row, below: Row) -> bool:
    """Whether skipped text is a page's title, or its description of the product."""
    if signs.introduces(row):
        return False
    return not below.apart if _is_label(row, 6) else vocabulary.PRODUCT.is_in(row.text)


def _addresses_reader(row: Row, body: Body) -> bool:
    """Whether a row has a sign of talk other than its subject, which a memory may share."""
    has_marks = signs.weight(row) > signs.of_words(row.text)
    return has_marks or body.likeness.changes_voice(row) or vocabulary.ADVICE.is_in(row.text)


def _tail_weight(row: Row, above: Row, body: Body, *, is_last: bool) -> int:
    """Weigh a row at the end of prose by its signs, and by how it is set off from the row above."""
    is_label = body.are_sentences and _is_label(row, 4)
    weight = body.prose_weight(row) + is_label
    is_addressed = _addresses_reader(row, body)
    if above.style:
        heading = signs.of_words(above.text)
        return weight + heading if (heading or is_addressed) and not above.in_category else 0
    is_copied_page = body.is_page or body.is_turn
    if not (is_label or is_copied_page or is_addressed or vocabulary.REPORT.is_in(row.text)):
        weight = min(weight, SLIGHT)
    if not row.apart:
        is_question = row.text.endswith(signs.QUESTION_MARKS)
        return weight + (body.has_talk if is_question else -(is_last and not is_label))
    weight += body.has_talk and is_last
    if signs.is_added_by_hand(row):
        return weight - SLIGHT
    return weight + (not body.is_spaced) + body.is_one_block


def mark_prose_tail(rows: list[Row], body: Body) -> None:
    """Skip the talk under records that are prose too, from the last row up."""
    neighbours = [row for above, row in pairwise(rows[-200:-1]) if not (above.style or row.style)]
    body.is_one_block = bool(neighbours) and not any(row.apart for row in neighbours)
    waiting: list[Row] = []  # These are skipped only if talk comes before them.
    is_last = True
    for above, row in reversed(list(pairwise(rows[-_LONGEST_TAIL:]))):
        if row.style:
            continue
        if row.saved or body.keeps(row):
            break
        is_label = body.are_sentences and _is_label(row, 4)
        weight = _tail_weight(row, above, body, is_last=is_last)
        is_button = (is_label and body.has_talk) or vocabulary.BUTTON.is_all_of(row.text)
        if is_last:
            may_follow_talk = is_label or (not waiting and signs.weight(above) > SURE)
        else:
            may_follow_talk = is_label or (body.is_turn and row.apart and _is_label(row, 4))
        if weight >= SURE or (body.is_page and is_button and not above.style):
            for one in (*waiting, row):
                one.skip = skips.CHATTER
            waiting, is_last = [], is_last and is_label
        elif may_follow_talk and not above.style:
            waiting.append(row)
        else:
            break
