"""Finding the body of a reply: the run of records that share a shape.

What stands before or after the body in another shape is the reply's own talk, unless it reads like
a record. Inside the body, doubt keeps a row.
"""

from itertools import groupby, pairwise

from memport.text.chat import edges, fences, signs, skips
from memport.text.chat.edges import Body, Shape
from memport.text.chat.rows import CELLS, Row, Style
from memport.text.chat.signs import CLEAR, SLIGHT, SURE
from memport.text.words import size

_RUN = 4  # So many lines of prose with no sign of talk are a list of their own.
_LONGEST_TALK_LIST = 8
_LONGEST_PROSE_LEAD = 40


def mark(rows: list[Row], *, is_turn: bool = False, paste_has_items: bool = False) -> None:
    """Skip the talk in one reply. If it is a turn of a chat, another turn may have the list."""
    if fences.hold_the_body(rows):
        fences.mark_outside(rows)
        rows, is_turn, paste_has_items = [row for row in rows if row.is_fenced], False, False
    said = [row for row in rows if not row.style]
    if all(row.is_dated for row in said):
        return
    items = [row for row in said if row.is_item or "evidence" in row.extra]
    likeness = signs.Likeness(items if 2 * len(items) >= len(said) else said)
    body = Body(_shape_of(said, items), likeness, has_talk=is_turn, is_turn=is_turn)
    if body.shape is not Shape.PROSE:
        _mark_talk_lists(rows, body)
        _mark_around_items([row for row in rows if not row.skip], body)
    elif paste_has_items and len(rows) < _RUN and len(said) == len(rows):
        body.shape = Shape.LISTED
        edges.mark_tail(rows, body)
    elif said:
        _mark_around_prose(rows, body)


def _is_dated(row: Row) -> bool:
    """Rows of a table count as dated, since they are as unlike talk."""
    return row.is_dated or row.marker == CELLS


def _shape_of(said: list[Row], items: list[Row]) -> Shape:
    dated = sum(map(_is_dated, items))
    if dated and 3 * dated >= len(items) and (dated > 1 or len(said) < 2 * _RUN):
        return Shape.DATED
    return Shape.LISTED if items else Shape.PROSE


def _mark_talk_lists(rows: list[Row], body: Body) -> None:
    """Skip a short list of caveats or offers that stands before or after all the records."""
    lists: list[tuple[Row | None, list[Row]]] = []
    above = None
    for is_item, run in groupby(rows, key=lambda row: row.is_item):
        group = list(run)
        if is_item:
            lists.append((above, group))
        above = group[-1]
    for end in (-1, 0):
        while len(lists) > 1 and (above := lists[end][0]):
            if not _is_talk_list(above, lists[end][1], body, is_lead=end == 0):
                break
            for row in (above, *lists.pop(end)[1]):
                row.skip = skips.CHATTER
            body.has_talk = True


def _is_talk_list(above: Row, items: list[Row], body: Body, *, is_lead: bool) -> bool:
    if len(items) > _LONGEST_TALK_LIST or above.in_category:
        return False
    if any(_is_dated(row) or row.saved or row.is_verbatim for row in items):
        return False
    weights = [0 if body.likeness.holds_for(row) else signs.weight(row) for row in items]
    signed = sum(weight >= SLIGHT for weight in weights)
    if body.shape is Shape.DATED:
        if is_lead and above.is_prose:
            return not any(map(body.likeness.holds_for, items))
        return 2 * signed >= len(items)
    if above.style:
        clear = sum(weight >= CLEAR for weight in weights)
        is_own_voice = any(map(body.likeness.changes_voice, items)) or signs.of_words(above.text)
        return bool(is_own_voice) and 2 * clear >= len(items) and sum(weights) >= SURE
    return signs.weight(above) >= SLIGHT and 2 * signed > len(items)


def _mark_around_items(rows: list[Row], body: Body) -> None:
    held = _prose_of_the_body(rows, body)
    is_dated = body.shape is Shape.DATED
    span = [
        position
        for position, row in enumerate(rows)
        if (_is_dated(row) if is_dated else row.is_item or row in held)
    ]
    lead, tail = (
        [row for row in part if row.is_prose and row not in held]
        for part in (rows[: span[0]], rows[span[-1] + 1 :])
    )
    inside = [row for row in rows[span[0] : span[-1] + 1] if row.is_prose]
    for row in inside:
        if _is_interjection(row, body):
            row.skip = skips.CHATTER
    prose = [row for row in inside if not row.skip and "evidence" not in row.extra]
    if not is_dated and 5 * sum(signs.is_sentence(row.text) for row in prose) >= len(span):
        body.shape = Shape.MIXED
    has_headings = any(row.style for row in rows)
    is_framed = (
        any(row.style and row.style is not Style.BARE for row in rows)
        and bool(lead and tail)
        and body.shape is not Shape.MIXED
    )
    body.has_talk |= is_framed or any(body.weight(row) >= SLIGHT for row in lead + tail)
    edges.mark_lead(lead, rows, body)
    # Dated records under headings are a model's work, which ends with a word of its own.
    body.has_talk |= is_dated and has_headings
    edges.mark_tail(tail, body)


def _prose_of_the_body(rows: list[Row], body: Body) -> set[Row]:
    """Return the prose that is surely memory: it opens a section, or is one of a long run."""
    held: set[Row] = set()
    quiet: list[Row] = []
    is_past_lead = body.shape is not Shape.DATED
    for above, row in zip([None, *rows], rows, strict=False):
        if not row.is_prose:
            quiet, is_past_lead = [], is_past_lead or row.is_item
        elif row.saved or "evidence" in row.extra or _opens_section(above, row, body):
            held.add(row)
        elif is_past_lead and size(row.text) > 2 and body.weight(row) < SLIGHT:
            quiet.append(row)
            held.update(quiet[-_RUN:] if len(quiet) >= _RUN else ())
        else:
            quiet = []
    return held


def _opens_section(above: Row | None, row: Row, body: Body) -> bool:
    if above is None or not above.style:
        return False
    if above.in_category:
        return not (signs.introduces(row) and body.weight(row) >= CLEAR)
    needed = SLIGHT if body.shape is Shape.DATED else SURE
    return body.weight(row) + signs.of_words(above.text) < needed


def _is_interjection(row: Row, body: Body) -> bool:
    """Whether prose between two records is surely talk."""
    if "evidence" in row.extra or row.saved:
        return False
    is_set_off = signs.introduces(row) or signs.is_aside(row)
    if is_set_off:
        return body.weight(row) >= CLEAR
    return body.weight(row) >= (CLEAR if body.shape is Shape.DATED and row.apart else SURE + SLIGHT)


def _is_framed_block(rows: list[Row], body: Body) -> bool:
    """Whether one block of lines stands between two single paragraphs that are unlike it."""
    if (
        len(rows) < 5
        or not (rows[1].apart and rows[-1].apart)
        or any(row.apart for row in rows[2:-1])
    ):
        return False
    return not any(
        row.style or body.likeness.holds_for(row) or signs.is_added_by_hand(row)
        for row in (rows[0], rows[-1])
    )


def _first_section(rows: list[Row], body: Body) -> int | None:
    """Return the position of the first heading over a memory, if one is near the top."""
    for position, (row, below) in enumerate(pairwise(rows[: 2 * _RUN])):
        if row.style and not below.style:
            weight = signs.of_words(row.text) + body.weight(below) * (row.style is Style.BARE)
            is_too_late = sum(one.is_prose for one in rows[:position]) >= _RUN
            if not is_too_late and (row.in_category or weight < CLEAR):
                return position
    return None


def _mark_around_prose(rows: list[Row], body: Body) -> None:
    """Skip the talk around records that are prose too. Only spacing and signs can show it."""
    sample = [row for row in rows[:200] if not row.style]
    longer = [row for row in sample if not signs.is_name(row.text, 3)]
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
    if first_heading is not None:
        body.shape = Shape.MIXED
        edges.mark_lead([row for row in rows[:first_heading] if row.is_prose], rows, body)
        body.shape = Shape.PROSE
    else:
        edges.mark_prose_lead(rows[: _LONGEST_PROSE_LEAD + 1], body)
    edges.mark_prose_tail([row for row in rows if not row.skip], body)
