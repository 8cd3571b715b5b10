"""A reply that has no memory to show, and says so. All of it is talk, its advice included.

A mistake here would skip a whole paste, so any row that could be a memory rules a refusal out.
"""

from memport.patterns import pattern
from memport.text import vocabulary
from memport.text.chat import signs, skips
from memport.text.chat.rows import CELLS, Row
from memport.text.words import size

_LONGEST_REFUSAL = 24  # Rows.
_SENTENCE_END = pattern(r"[.!?] |[。！？]")


def mark(rows: list[Row]) -> bool:
    """Skip a reply that denies having memory to show, and say whether it is one."""
    said = [row for row in rows[: 2 * _LONGEST_REFUSAL] if not row.style]
    if not said or len(said) > _LONGEST_REFUSAL or len(rows) > 2 * _LONGEST_REFUSAL:
        return False
    if not (said[0].is_prose and _denies(said)) or any(map(_is_record, said)):
        return False
    paragraphs: list[Row] = []
    for above, block in _blocks(rows):
        if len(block) == 1 and block[0].is_prose and not (above and signs.introduces(above)):
            paragraphs += block
        elif not _is_advice(above, block, follows_denial=above is said[0]):
            return False
    has_advice = len(paragraphs) < len(said)
    # What introduces advice, or signs off after it, needs no sign of its own.
    free = [
        row for row in paragraphs if not (has_advice and (row is said[-1] or signs.introduces(row)))
    ]
    quiet = [row for row in free if not _is_talk(row)]
    if 4 * len(quiet) >= max(len(paragraphs), 1):
        return False
    for row in rows:
        row.skip = skips.REFUSAL
    return True


def _denies(said: list[Row]) -> bool:
    """Whether a reply opens by saying "no" about memory, and has enough signs of talk in all."""
    if _is_empty_state(said[-1].text):
        return True
    opening = [row.text[:600] for row in said[:2] if row.is_prose and row.apart]
    has_list = any(row.is_item for row in said)
    # Over a list, "no" must be said of memory itself. "Nothing was reworded" is no denial.
    parts = _SENTENCE_END.split(". ".join(opening)) if has_list else [" ".join(opening)]
    is_denied = any(
        vocabulary.NONE.is_in(part) and signs.of_words(part) >= signs.SLIGHT for part in parts
    )
    names_memory = any(map(vocabulary.MEMORY.is_in, opening))
    return is_denied and names_memory and sum(map(signs.weight, said)) >= signs.SURE


def _is_empty_state(text: str) -> bool:
    """Whether a line is what a page shows in place of its list, such as "No saved memories"."""
    return size(text) <= 4 and vocabulary.NONE.is_in(text) and signs.of_words(text) > signs.SURE


def _is_record(row: Row) -> bool:
    if row.is_dated or row.is_fenced or row.marker == CELLS or signs.Likeness([]).holds_for(row):
        return True
    return vocabulary.ADDED_START.starts(row.text) and signs.weight(row) < signs.SLIGHT


def _blocks(rows: list[Row]) -> list[tuple[Row | None, list[Row]]]:
    """Return each list and each run of prose without a blank line, with the row above it."""
    found: list[tuple[Row | None, list[Row]]] = []
    for above, row in zip([None, *rows], rows, strict=False):
        if row.style:
            continue
        is_sequel = above and not above.style and above.is_item == row.is_item
        if above and is_sequel and (row.is_item or not (row.apart or signs.introduces(above))):
            found[-1][1].append(row)
        else:
            found.append((above, [row]))
    return found


def _is_talk(row: Row) -> bool:
    """One weak sign is too little, since a memory may mention a list or say "no"."""
    voice = vocabulary.FIRST_PERSON.is_in(row.text) + vocabulary.ADVICE.is_in(row.text)
    return signs.weight(row) + voice + vocabulary.NONE.is_in(row.text) >= signs.CLEAR


def _is_advice(above: Row | None, block: list[Row], *, follows_denial: bool) -> bool:
    """Whether a list in a refusal tells the user what to do, rather than what is known."""
    weights = [signs.weight(row) for row in block]
    if block[0].is_prose and min(weights) >= signs.SLIGHT:
        return sum(weights) >= signs.CLEAR * len(block)
    signed = sum(weight >= signs.SLIGHT for weight in weights)
    if above and vocabulary.ADVICE.is_in(above.text[-(24 if follows_denial else 80) :]):
        return True
    return block[0].is_item and signed > 1 and 2 * signed >= len(block) + follows_denial
