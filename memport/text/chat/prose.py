"""The talk around records that are prose too. Only spacing, voice and signs can show it.

A row is skipped when its signs, and what its place adds to them, reach `SURE`.
"""

from dataclasses import dataclass
from itertools import pairwise

from memport.text import vocabulary
from memport.text.chat import edges, headings, signs, skips
from memport.text.chat.edges import Body, Shape
from memport.text.chat.rows import Row, Style
from memport.text.chat.signs import CLEAR, SLIGHT, SURE
from memport.text.words import size

_LONGEST_EDGE = 40  # No more rows than these are talk at either end.
_LEAD_OVER_HEADINGS = 4  # So many rows of prose over the first heading are records themselves.
_SAMPLE = 200


@dataclass
class _Prose(Body):
    """What is known about a body of prose."""

    is_turn: bool = False  # The reply is one turn of a copied chat.
    are_sentences: bool = True  # The records end in full stops, and so a button stands out.
    is_spaced: bool = False  # Blank lines separate the records, and so one sets nothing off.
    is_one_block: bool = False  # No blank line stands between two records of a section.
    is_page: bool = False  # The paste starts with a page's title, and may end with its buttons.

    def keeps(self, row: Row) -> bool:
        """Whether a row among prose reads too much like a record to be skipped."""
        is_reasoning = self.likeness.changes_voice(row) and signs.weight(row) > SURE
        return self.likeness.holds_for(row) and not is_reasoning

    def prose_weight(self, row: Row) -> int:
        """Weigh a row among prose, where it counts if its voice or its start is not theirs."""
        weight = signs.weight(row)
        if weight == 0:
            return 0
        if self.likeness.changes_voice(row):
            weight += SLIGHT
        elif weight == CLEAR and vocabulary.MEMORY.is_in(row.text):
            is_title = _is_label(row, 5 if self.is_page else 3)
            weight = CLEAR if is_title else SLIGHT  # A memory may itself speak of memory.
        is_footer = (self.is_page or self.is_turn) and vocabulary.PRODUCT.is_in(row.text[:14])
        return weight + CLEAR * is_footer + self.likeness.is_exception(row)


def mark(rows: list[Row], likeness: signs.Likeness, *, is_turn: bool) -> None:
    """Skip the talk at both ends of a reply that has no list."""
    sample = [row for row in rows if not row.style][:_SAMPLE]
    longer = [row for row in sample if not signs.is_name(row.text, 3)]
    body = _Prose(Shape.MIXED, likeness, has_talk=is_turn, is_turn=is_turn)
    body.are_sentences = 2 * sum(signs.is_sentence(row.text) for row in longer) > len(longer)
    body.is_spaced = 3 * sum(row.apart for row in sample[1:]) > 2 * len(sample[1:])
    ends = body.weight(sample[0]), body.weight(rows[-1])
    body.has_talk |= min(ends) >= SLIGHT and max(ends) >= CLEAR
    if any(row.style is Style.FORM for row in rows):
        body.is_page = body.has_talk = True
    if _is_framed_block(rows, body):
        rows[0].skip = rows[-1].skip = skips.CHATTER
        body.has_talk, rows = True, rows[1:-1]
    first_heading = _first_section(rows, body)
    if first_heading is None:
        _mark_lead(rows[: _LONGEST_EDGE + 1], body)
    else:
        edges.mark_lead([row for row in rows[:first_heading] if row.is_prose], rows, body)
    _mark_tail([row for row in rows if not row.skip], body)


def _is_framed_block(rows: list[Row], body: _Prose) -> bool:
    """Whether one block of lines stands between two single paragraphs that are unlike it."""
    if len(rows) < 5 or not (rows[1].apart and rows[-1].apart):
        return False
    if any(row.apart for row in rows[2:-1]):
        return False
    return not any(row.style or body.could_hold(row) for row in (rows[0], rows[-1]))


def _first_section(rows: list[Row], body: _Prose) -> int | None:
    """Return the position of the first heading over a memory, if one is near the top."""
    for position, (row, below) in enumerate(pairwise(rows[: 2 * _LEAD_OVER_HEADINGS])):
        if row.style and not below.style:
            weight = signs.of_words(row.text) + body.weight(below) * (row.style is Style.BARE)
            is_too_late = sum(one.is_prose for one in rows[:position]) >= _LEAD_OVER_HEADINGS
            if not is_too_late and (row.in_category or weight < CLEAR):
                return position
    return None


def _is_label(row: Row, most_words: int) -> bool:
    """Whether a row could be a title or a button. A field with a value could not."""
    return bool(row.style) or (
        signs.is_name(row.text, most_words) and not headings.is_field(row.text)
    )


def _mark_lead(rows: list[Row], body: _Prose) -> None:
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
            waiting, body.has_talk = [], body.has_talk or not is_label or signs.introduces(row)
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
            if row.is_prose and size(row.text) <= 3 and _names_a_control(row):
                row.skip = skips.PRODUCT_WORDING


def _names_a_control(row: Row) -> bool:
    """Whether a short line of a page is the page's own. It may as well be a memory like "Vegan"."""
    is_known = vocabulary.BUTTON.is_in(row.text) or vocabulary.CONTROL.is_in(row.text)
    return is_known or signs.weight(row) >= SLIGHT


def _lead_bonus(row: Row, below: Row, body: _Prose, *, is_first: bool) -> int:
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


def _addresses_reader(row: Row, body: _Prose) -> bool:
    """Whether a row has a sign of talk other than its subject, which a memory may share."""
    has_marks = signs.weight(row) > signs.of_words(row.text)
    return has_marks or body.likeness.changes_voice(row) or vocabulary.ADVICE.is_in(row.text)


def _tail_weight(row: Row, above: Row, body: _Prose, *, is_last: bool) -> int:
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


def _mark_tail(rows: list[Row], body: _Prose) -> None:
    """Skip the talk under records that are prose too, from the last row up."""
    neighbours = [
        row for above, row in pairwise(rows[-_SAMPLE:-1]) if not (above.style or row.style)
    ]
    body.is_one_block = bool(neighbours) and not any(row.apart for row in neighbours)
    waiting: list[Row] = []  # These are skipped only if talk comes before them.
    is_last = True
    for above, row in reversed(list(pairwise(rows[-_LONGEST_EDGE:]))):
        if row.style:
            continue
        if row.saved or body.keeps(row):
            break
        is_label = body.are_sentences and _is_label(row, 4)
        weight = _tail_weight(row, above, body, is_last=is_last)
        is_button = is_label and body.has_talk and _names_a_control(row)
        is_button |= vocabulary.BUTTON.is_all_of(row.text)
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
