"""The seam where the rest of a reply was added to a part that had been cut off."""

from memport.text import vocabulary
from memport.text.chat import signs, skips
from memport.text.chat.rows import Row
from memport.text.words import size

_NEAR = 6  # Rows. A continuation may repeat a heading and a few records.
_LONGEST_LEAD_IN = 25  # Words.


def mark(rows: list[Row]) -> None:
    """Skip the talk at each seam, and the half line over it if the whole line follows."""
    for position, row in enumerate(rows):
        if row.is_item and position + 1 < len(rows):
            below = rows[position + 1]
            if below.resumes or not below.is_item:
                _mark_seam(row, rows[position + 1 : position + 1 + _NEAR])


def _mark_seam(last: Row, following: list[Row]) -> None:
    talk = []
    for row in following:
        if not row.is_prose or row.resumes or row.indent or row.text.startswith(("#", "**")):
            break
        talk.append(row)
    after = following[len(talk) :]
    if not after:
        return
    whole = _whole_line(last, after)
    says_more = [row for row in talk if _says_more(row)]
    # Under a heading such as "Continuing education:", a longer item is only another memory.
    is_finished = bool(says_more and whole and signs.is_sentence(whole.text))
    if not (after[0].resumes or is_finished or any(map(_is_lead_in, says_more))):
        return
    needed = signs.SLIGHT if after[0].resumes else signs.CLEAR
    for row in talk:
        if row in says_more or signs.weight(row) >= needed:
            row.skip = skips.CHATTER
    if whole:
        last.skip = skips.REPEATED_BELOW


def _whole_line(last: Row, after: list[Row]) -> Row | None:
    """Return the item that repeats an unfinished one, and goes on."""
    stub = last.text.removesuffix("...").rstrip("… ")
    if not stub or signs.is_sentence(stub):
        return None
    return next((row for row in after if row.is_item and row.text.startswith(stub)), None)


def _says_more(row: Row) -> bool:
    return size(row.text) <= _LONGEST_LEAD_IN and vocabulary.MORE.is_in(row.text)


def _is_lead_in(row: Row) -> bool:
    """Whether a line such as "Continuing where I stopped:" is talk, and no heading."""
    is_spoken = vocabulary.FIRST_PERSON.is_in(row.text) or vocabulary.OPENER.starts(row.text)
    return signs.introduces(row) and is_spoken
