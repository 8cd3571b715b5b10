"""Which rows continue the row above them, so that a memory of several lines stays one."""

from itertools import pairwise
from typing import NamedTuple

from memport.patterns import pattern
from memport.text import kinds, vocabulary
from memport.text.chat import annotations, signs, skips, wording
from memport.text.chat.rows import BULLET, CELLS, Row
from memport.text.chat.stamps import Calendar
from memport.text.words import COLONS, size

_WRAPPED_FROM = 55  # A line that has been wrapped is at least this long.
_SAMPLE = 200
_ELEMENT = pattern(r"<([\w-]{1,30})((?: [^<>]{0,200})?)>([^<>]+)</\1>")
_ATTRIBUTE = pattern(r'([\w-]{1,30})="([^"]*)"')


class _Wrapping(NamedTuple):
    """What a paste shows about having been wrapped at a fixed width, as the text of a PDF is."""

    widest: int
    is_evident: bool  # A full line stops in mid-sentence, and the next one finishes it.

    @classmethod
    def of(cls, rows: list[Row]) -> "_Wrapping":
        widest = max((len(row.raw) for row in rows), default=0)
        return cls(
            widest,
            any(
                len(above.raw) >= max(_WRAPPED_FROM, 0.7 * widest) and row.raw[:1].islower()
                for above, row in pairwise(rows)
                if above.raw[:1].isupper() and not (row.apart or signs.is_sentence(above.raw))
            ),
        )


def join_lines(rows: list[Row]) -> list[Row]:
    """Join what belongs together whatever the headings are: code, quotations and wrapped lines."""
    joined: list[Row] = []
    wrapping = _Wrapping.of(rows[:_SAMPLE])
    for row in rows:
        above = joined[-1] if joined else None
        if above is None or (row.is_dated and not row.indent):
            joined.append(row)
        elif above.is_item and not above.text and row.raw.startswith("  >") and not row.blanks:
            above.is_verbatim = True
            above.more.append(row.raw[4:])
        elif row.is_code or (not row.apart and row.is_prose and _is_wrapped(above, row, wrapping)):
            above.absorb(row)
        elif above.marker and not (above.text or above.is_dated or above.more or row.marker):
            row.marker, row.indent, row.apart = above.marker, above.indent, above.apart
            joined[-1] = row  # The marker was copied onto a line of its own.
        else:
            joined.append(row)
    return joined


def _is_wrapped(above: Row, row: Row, wrapping: _Wrapping) -> bool:
    """Whether a line goes on with a long line above it that stopped in mid-sentence."""
    last = above.more[-1] if above.more else above.raw
    if last.endswith((".", "。")) or above.skip or row.skip or above.style or above.marker == CELLS:
        return False
    width = len(last) * (2 if last[-1:] >= "\u2e80" else 1)  # East Asian characters are wide.
    if width < _WRAPPED_FROM or signs.is_sentence(last) or last.rstrip().endswith(COLONS):
        return False
    if row.text[0] in "#<|*" or above.text.startswith("#") or above.is_verbatim:
        return False
    if above.is_item and row.text[0].islower():
        return True
    if len(last) < 0.7 * wrapping.widest:
        return False  # Other lines are much longer, so this one was not full.
    if row.text[0].islower():
        return bool(above.more) or not above.text[:1].islower()
    is_completed = signs.is_sentence(row.text) or len(row.text) >= _WRAPPED_FROM
    return (
        (above.is_item or wrapping.is_evident)
        and is_completed
        and signs.weight(row) < signs.CLEAR
        and not annotations.is_evidence(row.text)
    )


def join_records(rows: list[Row], calendar: Calendar) -> list[Row]:
    """Join to each record the rows that stand under it. The headings must be known."""
    annotator = annotations.Annotator(rows, calendar)
    last_dated = next((row.line for row in reversed(rows) if row.is_dated), 0)
    # Where even a record with no date has a mark for that, a line without one is no record.
    are_all_marked = any(row.is_dated and not row.saved for row in rows)
    joined: list[Row] = []
    record: Row | None = None
    runs_on = False
    for row in rows:
        if row.style or row.skip or row.marker == CELLS:
            runs_on = kinds.label_of(row.text) in wording.RUN_ON if row.style else runs_on
            record = None
        elif record is None or row.is_dated or _is_sibling(record, row):
            record = row
        elif annotator.take(record, row):
            continue
        elif _is_under(record, row) or (
            record.is_item and _runs_on(record, row, runs_on, row.line < last_dated, are_all_marked)
        ):
            record.absorb(row)
            record.has_items |= row.marker != ""
            continue
        else:
            record = row
        joined.append(row)
    return joined


def _is_sibling(record: Row, row: Row) -> bool:
    """Whether a row is surely a record of its own."""
    if row.indent == record.indent and row.marker == record.marker and not record.is_dated:
        # Of two lines of prose, the second may be the first one's evidence.
        return row.marker != "" or not (":" in row.text or "：" in row.text)
    return record.is_verbatim or row.is_fenced != record.is_fenced


def _is_under(record: Row, row: Row) -> bool:
    """Whether a row is indented under a record, or finishes its sentence."""
    if not record.is_prose:
        return row.indent >= record.indent + 2
    if row.indent < record.indent + 2 and not row.marker:
        return False
    if "evidence" in record.extra:
        return False  # A copy has indented the next memory under this one's evidence.
    if record.text.endswith(COLONS):
        return row.marker != "" and not row.blanks and _finishes_sentence(record, row)
    is_talk = signs.weight(record) >= signs.CLEAR and not row.text[:1].islower()
    return row.indent >= record.indent + 2 and not (is_talk or (row.marker and row.apart))


def _finishes_sentence(record: Row, item: Row) -> bool:
    """Whether a list item is a fragment that finishes a line such as "Is allergic to:"."""
    is_call = "," in record.text.partition(" ")[0]  # It starts as "Certainly, here it is:" does.
    is_talk = is_call or signs.weight(record) >= signs.CLEAR
    if is_talk and not vocabulary.RECORD_START.starts(record.text):
        return False
    if item.text[:1].islower():
        return bool(record.more) or size(item.text) <= 3
    return size(item.text) <= 2 and size(record.text) <= 4


def _runs_on(record: Row, row: Row, runs_on: bool, is_inside: bool, are_all_marked: bool) -> bool:
    """Whether a row that is not indented still continues a list item."""
    if runs_on and row.is_prose and not row.apart:
        return True
    if not record.is_dated or (row.marker and row.marker == record.marker):
        return False
    if record.text.endswith(COLONS) or not record.text:
        return is_inside or not (record.more and row.apart)
    return is_inside and are_all_marked and row.is_prose and not row.apart


def finish(row: Row, calendar: Calendar) -> None:
    """Make a row's lines one text, and take off what the product added to it."""
    if row.is_verbatim:
        row.text = "\n".join(row.more).strip()
        return
    if row.more:
        import textwrap

        more = textwrap.dedent("\n".join(line.rstrip().expandtabs(4) for line in row.more))
        row.text = f"{row.text}\n{more}".strip()
    text = row.text
    if not text and row.is_dated:
        row.text, row.skip = row.raw.strip(), skips.BARE_LABEL
    if "cite" in text:
        row.text = wording.CITATION.sub("", text)
    if "evidence" in row.extra:
        row.extra["evidence"] = wording.CITATION.sub("", row.extra["evidence"])
    if "onfidence" in text:
        annotations.take_confidence(row)
    if text.startswith("[stated] "):
        row.text = row.text.removeprefix("[stated]").lstrip()
    elif text.startswith("<") and (element := _ELEMENT.fullmatch(text)):
        _unwrap(row, element[1], element[2], element[3].strip(), calendar)


def _unwrap(row: Row, name: str, attributes: str, text: str, calendar: Calendar) -> None:
    """Read an XML element. Its name stays in the text if the text is too short to stand alone."""
    row.marker, row.text = BULLET, text if size(text) > 2 or attributes else f"{name}: {text}"
    for key, value in _ATTRIBUTE.findall(attributes):
        if not row.saved and (saved := calendar.saved(value)):
            row.saved = saved
        else:
            row.extra[key] = value
