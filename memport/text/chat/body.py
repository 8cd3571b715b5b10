"""Finding the body of a reply: the run of records that share a shape.

What stands before or after the body in another shape is the reply's own talk, unless it reads like
a record. Inside the body, doubt keeps a row.
"""

from itertools import groupby

from memport.text import vocabulary
from memport.text.chat import edges, fences, prose, signs, skips
from memport.text.chat.edges import Body, Shape
from memport.text.chat.rows import CELLS, Row, Style
from memport.text.chat.signs import CLEAR, SLIGHT, SURE
from memport.text.words import size

_SAMPLE = 200
_RUN = 4  # So many lines of prose with no sign of talk are a list of their own.
_LONGEST_TALK_LIST = 8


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
    body = Body(_shape_of(said, items), likeness, has_talk=is_turn)
    if body.shape is not Shape.PROSE:
        _mark_talk_lists(rows, body)
        _mark_around_items([row for row in rows if not row.skip], body, is_turn)
    elif paste_has_items and len(rows) < _RUN and len(said) == len(rows):
        body.shape = Shape.LISTED
        edges.mark_tail(rows, body)
    else:
        prose.mark(rows, likeness, is_turn=is_turn)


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
    is_offer = not is_lead and signs.introduces(above) and vocabulary.ADVICE.is_in(above.text)
    if is_offer and all(row.text[0].islower() for row in items):
        return True  # The items finish a sentence such as "Would you like me to:".
    if body.shape is Shape.DATED:
        if is_lead and above.is_prose:
            return not any(map(body.likeness.holds_for, items))
        return 2 * signed >= len(items) and sum(weights) >= max(CLEAR, len(items))
    if above.style:
        clear = sum(weight >= CLEAR for weight in weights)
        is_own_voice = any(map(body.likeness.changes_voice, items)) or signs.of_words(above.text)
        return bool(is_own_voice) and 2 * clear >= len(items) and sum(weights) >= SURE
    return signs.weight(above) >= SLIGHT and 2 * signed > len(items)


def _mark_around_items(rows: list[Row], body: Body, is_turn: bool) -> None:
    held = _prose_of_the_body(rows, body)
    is_dated = body.shape is Shape.DATED
    span = [
        position
        for position, row in enumerate(rows)
        if (_is_dated(row) if is_dated else row.is_item or row in held)
    ]
    first, last = span[0], span[-1]
    inside = [row for row in rows[first : last + 1] if row.is_prose]
    for row in inside:
        if _is_interjection(row, body):
            row.skip = skips.CHATTER
    kept = [row for row in inside if not row.skip and "evidence" not in row.extra]
    if not is_turn:
        quiet = [
            row for row in rows[:_SAMPLE] if row.is_prose and _is_statement(row) and row not in held
        ]
        is_mixed = any(row not in held for row in kept) or len(quiet) > max(2, len(span))
        held |= _clinging(rows, first, last, is_mixed=is_mixed)
    lead, tail = (
        [row for row in part if row.is_prose and row not in held]
        for part in (rows[:first], rows[last + 1 :])
    )
    if not is_dated and 5 * sum(signs.is_sentence(row.text) for row in kept) >= len(span):
        body.shape = Shape.MIXED
    elif lead and tail and tail[0].apart and not any(map(body.could_hold, lead + tail)):
        body.has_talk = True  # Prose on both sides of a list frames it.
    needed = SLIGHT if rows[first - 1].style else CLEAR
    body.has_talk |= sum(max(body.weight(row), 0) for row in lead + tail) >= needed
    edges.mark_lead(lead, rows, body)
    # Dated records under headings are a model's work, which ends with a word of its own.
    body.has_talk |= is_dated and any(row.style for row in rows)
    if any(row in held and "evidence" not in row.extra for row in rows[last:]):
        body.shape = Shape.MIXED  # The last section is prose, which may have more paragraphs.
    edges.mark_tail(tail, body)


def _clinging(rows: list[Row], first: int, last: int, *, is_mixed: bool) -> set[Row]:
    """Return the plain lines at both ends of a list that belong to it, as in a person's notes.

    They have its spacing. One alone may be talk, unless the list has other plain lines or the
    talk is set apart beyond it.
    """
    is_spaced = all(row.apart for row in (rows[first + 1 : last + 1] or rows))
    above = ((rows[n], rows[n + 1].apart) for n in reversed(range(first)))
    below = ((row, row.apart) for row in rows[last + 1 :])
    found: set[Row] = set()
    for side in (above, below):
        run: list[Row] = []
        is_set_off = False
        for row, is_apart in side:
            is_set_off = is_apart and not is_spaced
            if is_set_off or row.is_fenced != rows[first].is_fenced or not _is_plain(row):
                break
            run.append(row)
        if is_mixed or is_set_off or sum(map(_is_statement, run)) > 1:
            found.update(run)
    return found


def _is_statement(row: Row) -> bool:
    return size(row.text) > 2 and signs.weight(row) < SLIGHT


def _is_plain(row: Row) -> bool:
    is_talk = signs.weight(row) >= CLEAR or signs.introduces(row) or row.after_rule
    return row.is_prose and not is_talk


def _prose_of_the_body(rows: list[Row], body: Body) -> set[Row]:
    """Return the prose that is surely memory: it stands in a section, or is one of a long run."""
    held: set[Row] = set()
    quiet: list[Row] = []
    has_had_item = in_category = False
    for above, row in zip([None, *rows], rows, strict=False):
        if not row.is_prose:
            quiet, has_had_item = [], has_had_item or row.is_item
            in_category = row.in_category if row.style else in_category
            continue
        is_in_section = in_category and not has_had_item and body.weight(row) < SURE
        is_annotated = row.saved or "evidence" in row.extra
        if is_in_section or is_annotated or _opens_section(above, row, body, has_had_item):
            held.add(row)
        elif body.weight(row) >= SLIGHT:
            quiet = []
        elif row.has_items or (above in held and not row.apart):
            held.add(row)
        elif (has_had_item or body.shape is not Shape.DATED) and size(row.text) > 2:
            quiet.append(row)
            held.update(quiet[-_RUN:] if len(quiet) >= _RUN else ())
    return held


def _opens_section(above: Row | None, row: Row, body: Body, has_had_item: bool) -> bool:
    if above is None or not above.style:
        return False
    if above.in_category:
        return not (signs.introduces(row) and body.weight(row) >= CLEAR)
    weight = body.weight(row) + signs.of_words(above.text)
    if body.shape is Shape.DATED:
        return weight < SLIGHT and (has_had_item or above.style is not Style.BARE)
    return weight < SURE


def _is_interjection(row: Row, body: Body) -> bool:
    """Whether prose between two records is surely talk."""
    if "evidence" in row.extra or row.saved:
        return False
    if signs.is_aside(row) and body.shape is Shape.DATED:
        return True
    if row.text.endswith(signs.QUESTION_MARKS):
        return body.weight(row) >= SURE
    if signs.introduces(row) or signs.is_aside(row):
        return body.weight(row) >= CLEAR
    return body.weight(row) >= (CLEAR if body.shape is Shape.DATED and row.apart else SURE + SLIGHT)
