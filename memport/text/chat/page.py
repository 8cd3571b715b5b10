"""What a copied page adds to its memories: buttons, counters, and dates on lines of their own."""

from collections import Counter
from itertools import pairwise

from memport.patterns import pattern
from memport.text import vocabulary
from memport.text.chat import headings, signs, skips, wording
from memport.text.chat.rows import Row, Style
from memport.text.chat.stamps import Calendar, means_unknown, names_saving

# This matches a lone symbol, a counter such as 12/150, a gauge such as "87% full", a time or tags.
_ORNAMENT = pattern(
    r"[\W_]{1,6}|\d[\d,.]* ?/ ?\d[\d,.]*|\d+ ?% \w+|\d\d?:\d\d(?: ?[AP]M)?"
    r"|(?:#[^\W\d][\w/-]* ?){2,}"
)
_TIME_AGO = pattern(r"(?i)(?!.*\d{4})(\w+)\b.*\b(?:\d\d? \w+|ago|yesterday|today|just now)")
_THINKING_TIME = pattern(
    r"(?:Thought|Reasoned|Worked) for (?:\d+ ?m\w* )?(?:\d+|a few|a couple of) ?s\w*"
    r"|Searched (?:memory|the web|past chats)"
)
_FENCE_LANGUAGE = pattern(r"[a-z]{2,12}")
_TOP = 4  # A date among so many first rows is that of the note or the page.
_SAMPLE = 200


def mark_controls(rows: list[Row]) -> None:
    """Skip buttons. A word such as "Edit" is one only where the records have another shape."""
    names = {row for row in rows if len(row.text) < 30 and _could_be_control(row)}
    if not names:
        return
    sample = rows[:_SAMPLE]
    records = sum(row.is_item or signs.is_sentence(row.text) for row in sample)
    stands_out = 4 * records >= len(sample)
    repeated = _repeated(rows, names, least=2 if stands_out else 3)
    for above, row, below in zip([None, *rows], rows, [*rows[1:], None], strict=False):
        if row not in names:
            continue
        is_button = stands_out and _is_button(row, below)
        if is_button or row.text in repeated or _ORNAMENT.fullmatch(row.text):
            row.skip = skips.PRODUCT_WORDING
        # A copy of a code block has its language over its Copy button.
        if is_button and above and above in names and _FENCE_LANGUAGE.fullmatch(above.text):
            above.skip = skips.PRODUCT_WORDING


def _could_be_control(row: Row) -> bool:
    if not row.is_prose or row.is_code or row.indent or row.skip or signs.introduces(row):
        return False
    is_marked = row.text.startswith(("<", "*", "# ", "##"))
    is_short = signs.is_name(row.text) or row.text in ("...", "…")
    return not is_marked and is_short and not wording.is_known(row.text)


def _is_button(row: Row, below: Row | None) -> bool:
    if (ago := _TIME_AGO.fullmatch(row.text)) and names_saving(ago[1]):
        return True
    heads_code = below is not None and (below.is_item or below.text.startswith("#"))
    return (
        bool(_THINKING_TIME.fullmatch(row.text))
        or vocabulary.BUTTON.is_all_of(row.text)
        or (heads_code and vocabulary.BUTTON.is_in(row.text))
    )


def _repeated(rows: list[Row], names: set[Row], least: int) -> set[str]:
    """Return the names that recur between memories. One that only heads lists is a heading."""
    found = {row.text for row, below in pairwise(rows) if row in names and not below.is_item}
    found |= {
        row.text
        for above, row in pairwise(rows)
        if row in names and (above in names or above.text.startswith("#"))
    }
    found -= {row.text for row, below in pairwise(rows) if row.text == below.text}
    times = Counter(row.text for row in names)
    return {text for text in found if times[text] >= least}


def mark_signature(rows: list[Row]) -> None:
    """Skip a last line such as "Imported from: ChatGPT", which Gemini's prompt asks for."""
    for row in rows[-6:]:
        name = row.text.replace("：", ":").partition(":")[2]
        is_signed = row.is_prose and len(row.text) < 60 and vocabulary.PRODUCT.is_all_of(name)
        if is_signed and any(other.is_item for other in rows):
            row.skip = skips.PRODUCT_WORDING


def pass_on_spacing(rows: list[Row]) -> None:
    """Let the blank line over a button or a table's header count for the row below it."""
    for row, below in pairwise(rows):
        if row.skip and row.apart:
            below.apart = True


def attach_dates(rows: list[Row], calendar: Calendar) -> list[Row]:
    """Give each date that has a line to itself to the row above it, or make it a heading."""
    live = [row for row in rows if not row.skip]
    found = {
        position: date
        for position, row in enumerate(live)
        if not row.marker and len(row.text) < 60 and (date := _date_alone(row, calendar))
    }
    if not found:
        return rows
    first = min(found)
    is_one_place = max(found) - first == len(found) - 1
    if is_one_place and first < _TOP and live[first].is_prose and not live[first].indent:
        _skip_properties(live, list(found))
        return rows
    unknown = [
        row
        for row in live
        if row.is_prose and names_saving(row.text[:30]) and means_unknown(row.text[:30])
    ]
    if first > 0 and _follow_their_rows(live, list(found)):
        taken = {live[n] for n, date in found.items() if _give_to_owner(live, n, date, found)}
        for row in (row for row in unknown if not row.indent):
            row.skip = skips.NOTHING_KNOWN
        return [row for row in rows if row not in taken]
    if len(found) > 1 or live[first].is_dated:
        for position, date in found.items():
            headings.make(live[position], Style.DATE, date)
        for row in unknown:
            headings.make(row, Style.DATE, "")
    return rows


def _date_alone(row: Row, calendar: Calendar) -> str | None:
    if row.is_dated:
        return None if row.text or row.more or row.raw.rstrip().endswith("-") else row.saved
    is_plain = not (row.is_code or row.style or row.text.startswith("#"))
    return calendar.alone(row.text) if is_plain else None


def _skip_properties(rows: list[Row], positions: list[int]) -> None:
    """Skip the dates at the top of a note, with the other fields of their paragraph."""
    start, end = positions[0], positions[-1] + 1
    is_header = len(positions) > 1 or any(row.is_item for row in rows)
    if is_header and _is_property(rows[start]):
        while end < min(len(rows), 2 * _TOP) and not rows[end].apart and _is_property(rows[end]):
            end += 1
        while start > 0 and not rows[start].apart and _is_property(rows[start - 1]):
            start -= 1
    for row in rows[start:end]:
        row.skip = skips.FRONT_MATTER


def _is_property(row: Row) -> bool:
    return row.is_prose and headings.is_field(row.text[:24])


def _give_to_owner(rows: list[Row], position: int, date: str, dates: dict[int, str]) -> bool:
    """Give a date to the row that it is indented under, or else to the row above it."""
    nearest = rows[max(position - _TOP, 0) : position][::-1]
    owner = next((row for row in nearest if row.indent < rows[position].indent), nearest[0])
    if owner.saved or position - 1 in dates:
        return False
    owner.saved = date
    return True


def _follow_their_rows(rows: list[Row], positions: list[int]) -> bool:
    """Whether dates stand under their memories. Spacing tells, or else how the list ends."""
    votes = 0
    for position in positions:
        is_apart_below = position + 1 == len(rows) or rows[position + 1].apart
        votes += is_apart_below - rows[position].apart + (rows[position].indent > 0)
    if 2 * abs(votes) > len(positions):
        return votes > 0
    if positions[-1] + 1 == len(rows):
        return True
    after = rows[positions[-1] + 1]
    return after.is_prose and (signs.is_name(after.text, 2) or signs.weight(after) >= signs.SURE)
