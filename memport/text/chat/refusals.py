"""A reply that has no memory to show, and says so. All of it is talk, its advice included."""

from memport.text import vocabulary
from memport.text.chat import signs, skips
from memport.text.chat.rows import CELLS, Row
from memport.text.words import size

_LONGEST_REFUSAL = 24  # Rows.


def mark(rows: list[Row]) -> bool:
    """Skip a reply that denies having memory to show, and goes on only with talk and advice."""
    said = [row for row in rows if not row.style]
    if not said or len(said) > _LONGEST_REFUSAL or not said[0].is_prose or not _denies(said):
        return False
    if any(row.is_dated or row.is_fenced or row.marker == CELLS for row in said):
        return False
    paragraphs: list[Row] = []
    for above, block in _blocks(rows):
        if len(block) == 1 and block[0].is_prose and not (above and signs.introduces(above)):
            paragraphs += block
        elif not _is_advice(above, block):
            return False
    has_advice = len(paragraphs) < len(said)
    quiet = [row for row in paragraphs if not (_is_talk(row) or (has_advice and row is said[-1]))]
    is_about_user = signs.Likeness([]).holds_for
    if 3 * len(quiet) >= max(len(paragraphs), 1) or any(map(is_about_user, paragraphs)):
        return False
    if any(map(signs.is_added_by_hand, quiet)):
        return False
    for row in rows:
        row.skip = skips.REFUSAL
    return True


def _denies(said: list[Row]) -> bool:
    """Whether a reply opens by saying "no" about memory, and has enough signs of talk in all."""
    if _is_empty_state(said[-1].text):
        return True
    is_apology = size(said[0].text) <= 8 and len(said) > 1 and said[1].is_prose and said[1].apart
    opening = " ".join(row.text[:600] for row in said[: 1 + is_apology])
    if not vocabulary.NONE.is_in(opening) or signs.of_words(opening) < signs.CLEAR:
        return False
    return sum(map(signs.weight, said)) >= signs.SURE


def _is_empty_state(text: str) -> bool:
    """Whether a line is what a page shows in place of its list, such as "No saved memories"."""
    return size(text) <= 4 and vocabulary.NONE.is_in(text) and signs.of_words(text) > signs.SURE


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
    return signs.weight(row) >= signs.SLIGHT or vocabulary.NONE.is_in(row.text)


def _is_advice(above: Row | None, block: list[Row]) -> bool:
    """Whether a list in a refusal tells the user what to do, rather than what is known."""
    if block[0].is_prose and all(map(_is_talk, block)):
        return len(block) == 1 or sum(map(signs.weight, block)) > signs.CLEAR * len(block)
    if above and vocabulary.ADVICE.is_in(above.text[-80:]):
        return True
    return block[0].is_item and 2 * sum(signs.weight(row) > 0 for row in block) >= len(block)
