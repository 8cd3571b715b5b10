"""Noticing a reply that was cut off, or that says that more remains."""

from typing import NamedTuple

from memport.patterns import pattern
from memport.text import vocabulary
from memport.text.chat import signs, skips
from memport.text.chat.rows import Row

_ADVICE = 'Say "more" in the same chat, and add the next reply to the end of this one.'
_CUT_OFF = f"this reply seems to be cut off. {_ADVICE}"
_MORE_REMAINS = f"this reply says that more memories remain. {_ADVICE}"

_PART = pattern(r"(?<![\d/.-])(\d{1,3}) ?(?:/|[^\W\d]{1,5}) ?(\d{1,3})(?![\d/-]|\.\d)")
_WORD_TO_SAY = pattern(r"[\"“«„「‘] ?\**[^\W\d]{2,12}\** ?[\"”»“」’]")
_SENTENCE_END = pattern(r"[.。!！;—]")
_ENOUGH_TO_COMPARE = 3


class Sign(NamedTuple):
    """What shows that a reply is not whole, and on which line."""

    message: str
    line: int


def find(rows: list[Row], *, has_open_fence: bool) -> Sign | None:
    """Return what shows that the last reply of a paste is unfinished, if anything does."""
    records = [row for row in rows if not (row.skip or row.style)]
    if not records:
        return None
    last = records[-1]
    after = [row for row in rows[-20:] if row.line > last.line and row.skip is skips.CHATTER]
    for row in after:
        if _promises_more(row.text[:1000]):
            return Sign(_MORE_REMAINS, row.line)
    if not after and (has_open_fence or _breaks_off(last, records[-50:-1])):
        return Sign(_CUT_OFF, last.line)
    return None


def _promises_more(text: str) -> bool:
    if any(0 < int(part) < int(whole) for part, whole in _PART.findall(text)):
        return True
    for sentence in _SENTENCE_END.split(text):
        said = " ".join(vocabulary.MORE.found_in(sentence))
        is_denied = len(vocabulary.NONE.found_in(sentence)) > len(vocabulary.NONE.found_in(said))
        # A reply that waits for a word puts that word in quotes, in any language.
        is_awaited = _WORD_TO_SAY.search(sentence) and signs.of_words(sentence) < signs.SLIGHT
        if (said or is_awaited) and not is_denied:
            return True
    return False


def _breaks_off(last: Row, others: list[Row]) -> bool:
    """Whether the last item has no end, although all the items before it are sentences."""
    if not last.is_item or signs.is_sentence(last.text) or len(others) < _ENOUGH_TO_COMPARE:
        return False
    return all(signs.is_sentence(row.text) for row in others)
