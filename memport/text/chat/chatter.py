"""Telling what is no memory. Position decides before wording, and doubt keeps a row."""

from itertools import pairwise, takewhile

from memport.text import kinds, outline
from memport.text.chat import skips, wording
from memport.text.chat.rows import Row

_LIST_FROM = 4  # So many lines of prose in a row are a list of their own.


def mark(rows: list[Row]) -> None:
    """Set `skip` on the rows that are no memory."""
    _mark_other_turns(rows)
    _mark_other_sections(rows)
    _mark_title([row for row in rows if not row.skip])
    live = [row for row in rows if not row.skip]
    if _is_fenced(live):
        _mark_outside_fences(live)
    else:
        _mark_ends(live)
    _mark_placeholders([row for row in live if not row.skip])


def _mark_other_turns(rows: list[Row]) -> None:
    """A copy of the whole page holds the sidebar and the prompt, with its example lines."""
    turns = [row for row in rows if not row.is_dated and not row.marker and len(row.text) < 30]
    users = {row for row in turns if wording.USER_TURN.fullmatch(row.text.rstrip(":：") + ":")}
    if not users:
        return
    replies = {
        row for row in turns if wording.ASSISTANT_TURN.fullmatch(row.text.rstrip(":：") + ":")
    }
    first_turn = min(row.line for row in users)
    replies = {row for row in replies if row.line > first_turn}
    is_reply = not replies
    for row in rows:
        if row in users or row in replies:
            is_reply, row.skip = row in replies or not replies, skips.OTHER_TURN
        elif not is_reply:
            row.skip = skips.OTHER_TURN


def _mark_other_sections(rows: list[Row]) -> None:
    section: Row | None = None
    for row in rows:
        if row.level and (
            section is None or row.level <= section.level or wording.is_known(row.text)
        ):
            section = row if kinds.label_of(row.text) in wording.NOT_MEMORY else None
        elif section:
            row.skip = skips.under(section.text)


def _mark_title(rows: list[Row]) -> None:
    for row, following in pairwise(rows[:4]):
        if row.marker or row.is_dated or row.more or len(row.text) > 80:
            return
        if wording.is_known(row.text) or row.text.startswith(wording.PROJECT_HEADING):
            return
        is_top = row.level == 1 and sum(other.level == 1 for other in rows) == 1
        is_over_more = following.level or following.is_fenced > row.is_fenced
        if wording.TITLE.fullmatch(row.text) or (
            is_top and (is_over_more or wording.NAMES_AN_EXPORT.search(row.text))
        ):
            row.skip = outline.TITLE
        elif not is_top:
            return


def _is_fenced(rows: list[Row]) -> bool:
    """Whether the memories were given in fences, as export prompts ask."""
    inside = [row for row in rows if row.is_fenced]
    outside = sum(row.is_prose and not row.is_fenced for row in rows) if inside else 0
    return any(not row.is_prose for row in inside) or len(inside) > outside


def _paragraphs(rows: list[Row]) -> list[list[Row]]:
    found: list[list[Row]] = []
    for row in rows:
        if found and not row.apart and row.is_prose and found[-1][0].is_prose:
            found[-1].append(row)
        else:
            found.append([row])
    return found


def _mark_outside_fences(rows: list[Row]) -> None:
    is_under_heading = False  # Under a heading that has no fence of its own.
    edges = [row for row in rows if row.apart or row.level or not row.is_fenced]
    for paragraph in _paragraphs(edges):
        first = paragraph[0]
        if first.is_fenced or first.level:
            is_under_heading = not first.is_fenced and wording.is_known(first.text)
            if not first.is_fenced and not is_under_heading and _is_lead_in(first):
                first.skip = skips.CHATTER
        elif first.is_prose and len(paragraph) < _LIST_FROM:
            for row in paragraph:
                if not is_under_heading or row.speaks_of(wording.CLOSING):
                    row.skip = skips.CHATTER


def _is_lead_in(heading: Row) -> bool:
    """A sentence that ends in a colon looks like a heading."""
    if heading.level <= 6 or wording.is_known(heading.text):
        return False
    return heading.speaks_of(wording.OPENING, wording.ABOUT_MEMORY)


def _mark_ends(rows: list[Row]) -> None:
    if not rows:
        return
    has_list = any(row.marker or row.is_dated for row in rows if not row.level)
    if not has_list and wording.MEMORY_IS_EMPTY.search(rows[0].text[:500]):
        for row in rows:
            row.skip = skips.MEMORY_IS_EMPTY
        return
    _mark_lead(rows, has_list)
    _mark_tail(rows, has_list)


def _mark_lead(rows: list[Row], has_list: bool) -> None:
    lead = list(takewhile(lambda row: row.is_prose, rows))
    introduces = len(lead) < min(len(rows), _LIST_FROM)
    if has_list and _is_lead_in(rows[len(lead)]):
        rows[len(lead)].skip = skips.CHATTER
    for row in lead if introduces else lead[:1]:
        is_about_it = introduces and row.speaks_of(wording.ABOUT_MEMORY)
        is_apart = introduces and rows[len(lead)].apart and row.text.endswith((":", "："))
        if is_about_it or is_apart or row.speaks_of(wording.OPENING):
            row.skip = skips.CHATTER


def _mark_tail(rows: list[Row], has_list: bool) -> None:
    tail = list(takewhile(lambda row: row.is_prose, reversed(rows[1:])))
    if has_list and len(tail) < _LIST_FROM and not rows[-len(tail) - 1].level:
        # A reply that opens with chatter tends to close with a call or a question.
        endings = tuple("?？؟!！" if rows[0].skip else "?？؟")
        for row in tail:
            signs = (wording.CLOSING, wording.OPENING, wording.ABOUT_MEMORY)
            is_closing = row.text.endswith(endings) or wording.SIGNATURE.fullmatch(row.text)
            if is_closing or row.speaks_of(*signs):
                row.skip = skips.CHATTER
        return
    for row in takewhile(lambda row: row.speaks_of(wording.CLOSING), tail):
        if row.apart:
            row.skip = skips.CHATTER


def _mark_placeholders(rows: list[Row]) -> None:
    for position, row in enumerate(rows):
        if row.saved or row.level or row.more or len(row.text) > 120:
            continue
        is_first = position > 0 and bool(rows[position - 1].level)
        is_last = position + 1 == len(rows) or bool(rows[position + 1].level)
        if ":" in row.text and wording.NOTHING_KNOWN.fullmatch(row.text):
            row.skip = skips.NOTHING_KNOWN
        elif is_first and is_last and wording.NOTHING_STORED.fullmatch(row.text):
            row.skip = skips.NOTHING_STORED
        elif _is_bare_label(row) and (is_last or _is_label_line(rows[position + 1])):
            row.skip = skips.BARE_LABEL


def _is_bare_label(row: Row) -> bool:
    return row.is_prose and row.text.endswith(":") and len(row.text.split()) <= 3


def _is_label_line(row: Row) -> bool:
    return row.is_prose and ":" in row.text
