"""The steps that turn pasted text into rows, in their order."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from memport.text.chat import (
    bare_headings,
    body,
    continuations,
    delimited,
    fences,
    fields,
    headings,
    joining,
    page,
    placeholders,
    refusals,
    repairs,
    sections,
    skips,
    stamps,
    tables,
    turns,
    unfinished,
)
from memport.text.chat.rows import CELLS, Line, Row
from memport.text.chat.splitter import Splitter
from memport.text.chat.stamps import Calendar


class Scan(NamedTuple):
    """All that a paste holds. A row that is no memory has its reason in `skip`."""

    rows: list[Row]
    calendar: Calendar
    gap: unfinished.Sign | None = None  # What shows that the reply is not whole.


class _Turn(NamedTuple):
    """The rows of one reply, and whether it ends within a fence."""

    rows: list[Row]
    has_open_fence: bool


def scan_paste(text: str, *, is_csv: bool = False) -> Scan:
    """Read a reply, a copied chat or page, or a person's own list."""
    lines, aside = repairs.lines_of(text)
    spoken = turns.split(delimited.with_pipes(lines, is_csv=is_csv))
    return _scan_replies(spoken.replies, Calendar(text), aside + spoken.aside, bool(spoken.aside))


def scan_messages(messages: list[str]) -> Scan:
    """Read the assistant's messages of a chat that was saved as data."""
    lines, aside = [], []
    for message in messages:
        own_lines, own_aside = repairs.lines_of(message)
        lines.append(delimited.with_pipes(own_lines, is_csv=False))
        aside += own_aside
    scan = _scan_replies(lines, Calendar("\n".join(messages)), [], is_chat=True)
    return scan._replace(rows=aside + scan.rows)


def scan_stored(text: str) -> Scan:
    """Read a text that a product stored. It has no turns and no talk."""
    lines, aside = repairs.lines_of(text)
    calendar = Calendar(text)
    rows = _structure_of(lines, calendar).rows
    placeholders.mark(_live(rows))
    return Scan(_finished([rows], aside, calendar), calendar)


def scan_remainder(text: str) -> Scan:
    """Read the text around memories that were taken out, as if they had stood in a fence."""
    lines, aside = repairs.lines_of(text)
    calendar = Calendar(text)
    rows = _structure_of(lines, calendar).rows
    sections.mark_title(_live(rows))
    placeholders.mark(_live(rows))
    fences.mark_outside(_live(rows))
    return Scan(_finished([rows], aside, calendar), calendar)


def _scan_replies(
    replies: list[list[Line]], calendar: Calendar, aside: list[Row], is_chat: bool
) -> Scan:
    read = [_structure_of(lines, calendar) for lines in replies]
    has_items = any(row.is_item for turn in read for row in turn.rows)
    for rows, _ in read:
        sections.mark_echoed_prompt(_live(rows))
        sections.mark_title(_live(rows))
        if not refusals.mark(live := _live(rows)):
            placeholders.mark(live)
            body.mark(_without_empty_sections(rows), is_turn=is_chat, paste_has_items=has_items)
    rows = _finished((turn.rows for turn in read), aside, calendar)
    sign = unfinished.find(read[-1].rows, has_open_fence=read[-1].has_open_fence)
    return Scan(rows, calendar, sign)


def _structure_of(lines: list[Line], calendar: Calendar) -> _Turn:
    """Find the headings and the records of one reply."""
    splitter = Splitter(lines, calendar)
    rows = splitter.split()
    stamps.take_unknown_marks(rows)
    stamps.give_back_event_dates(rows)
    continuations.mark(rows)
    rows = joining.join_lines(rows)
    if any(row.marker == CELLS for row in rows):
        rows = tables.read(rows, calendar)
    rows = fields.fold(rows, calendar)
    page.mark_controls(rows)
    page.mark_signature(rows)
    page.pass_on_spacing(rows)
    rows = page.attach_dates(rows, calendar)
    said = [row for row in rows if not (row.skip or row.is_code)]
    bare_headings.mark(said, headings.mark(said))
    rows = joining.join_records(rows, calendar)
    for row in rows:
        if not row.style:
            joining.finish(row, calendar)
    headings.set_levels(_live(rows))
    sections.mark_other_sections(rows)
    sections.mark_categories(rows)
    return _Turn(rows, bool(splitter.open_fence))


def _finished(replies: Iterable[list[Row]], aside: list[Row], calendar: Calendar) -> list[Row]:
    """Return all rows in their order, once it is known which are memories."""
    rows = [row for reply in replies for row in reply if row.text or row.style]
    stamps.take_trailing_dates(rows, calendar)
    sections.mark_empty_headings(rows)
    return sorted(aside + rows, key=lambda row: row.line) if aside else rows


def _without_empty_sections(rows: list[Row]) -> list[Row]:
    """Leave out each placeholder's heading too, or the next row would seem to stand under it."""
    emptied = {above for above, row in pairwise(rows) if row.skip is skips.NOTHING_STORED}
    return [row for row in rows if not row.skip and row not in emptied]


def _live(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not row.skip]
