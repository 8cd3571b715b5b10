"""How strongly a row sounds like the reply's own talk, or like one of its records."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from memport.patterns import pattern
from memport.text import vocabulary
from memport.text.chat.rows import Row
from memport.text.words import COLONS, SENTENCE_ENDS, size

# Weights. One slight sign settles a row in another shape than the records. In the same shape, a
# row must be sure, which no single sign makes it.
SLIGHT, CLEAR, SURE = 1, 2, 3

QUESTION_MARKS = ("?", "？", "؟")
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff\ufe0f"
_ENDS_IN_EMOJI = pattern(rf"[{_EMOJI}]$")
_QUESTION = pattern(r"[?？؟](?![\w\"”'’»」)])")
_INTERJECTION = pattern(r"[^.。:：\"“]{2,20}(?:! |！).")
_EXCLAMATION = pattern(r"[!！][^\w\"”»」]{0,4}$")
_ASIDE = pattern(r"(?s)([*_])(?!\1).+\1\.?|[(（\[].+[)）\]]\.?")
_FIELD_NAME = pattern(r"\W{0,2}\w+\W{0,2}:")
_LOOKED_AT = 400  # Characters from each end of a row.
_SAMPLE = 200  # Records whose openings are compared.


def of_words(text: str) -> int:
    """Weigh the words of a text that speak of memory, of a product or of the report itself."""
    if len(text) > 2 * _LOOKED_AT:
        text = f"{text[:_LOOKED_AT]} {text[-_LOOKED_AT:]}"
    return (
        CLEAR * len(set(vocabulary.MEMORY.found_in(text)))
        + min(len(set(vocabulary.REPORT.found_in(text))), CLEAR)
        + vocabulary.ADVICE.is_in(text)
        + vocabulary.PRODUCT.is_in(text)
    )


def weight(row: Row) -> int:
    """Weigh a row's words, and the punctuation with which one addresses a reader."""
    text, end = row.text, row.text[-_LOOKED_AT:]
    return (
        of_words(text)
        + CLEAR * bool(_QUESTION.search(end))
        + CLEAR * bool(_INTERJECTION.match(text))
        + CLEAR * hands_over(row)
        + bool(_EXCLAMATION.search(end[-6:]) or _ENDS_IN_EMOJI.search(end[-1:]))
        + (row.is_prose and (introduces(row) or is_aside(row) or row.after_rule))
    )


def introduces(row: Row) -> bool:
    return row.text.rstrip("*_ ").endswith(COLONS)


def hands_over(row: Row) -> bool:
    """Whether a row only announces what follows, as "Here you go:" does."""
    is_brief = row.is_prose and introduces(row) and size(row.text.rpartition(",")[2]) <= 3
    return is_brief and vocabulary.OPENER.starts(row.text)


def is_aside(row: Row) -> bool:
    """Whether a whole row is in italics or in brackets."""
    return bool(_ASIDE.fullmatch(row.text))


def is_sentence(text: str) -> bool:
    return text.rstrip("*_)） \u200e\u200f").endswith(SENTENCE_ENDS)


def is_name(text: str, most_words: int = 4) -> bool:
    """Whether a text could name a section or a button: it is short, and no sentence."""
    return len(text) < 80 and not is_sentence(text) and size(text) <= most_words


def is_added_by_hand(row: Row) -> bool:
    """Whether a row starts as a person's addition does. A model starts with a capital."""
    text = row.text
    if vocabulary.ADVICE.starts(text):
        return False
    return vocabulary.ADDED_START.starts(text) or (text[:1].islower() and size(text) > 2)


class Likeness:
    """Tells whether a row reads like the records of a paste, by how it starts."""

    def __init__(self, records: Sequence[Row]) -> None:
        self._sample = set(records[:_SAMPLE])

    @cached_property
    def _first_person(self) -> int:
        return sum(map(_is_first_person, self._sample))

    @cached_property
    def _starts(self) -> Counter[str]:
        return Counter(sorted(_start(row.text) for row in self._sample))

    @cached_property
    def _openings(self) -> Counter[str]:
        return Counter(_opening(row.text) for row in self._sample)

    def changes_voice(self, row: Row) -> bool:
        """Whether a row says "I" although most of the records do not."""
        is_rare = 2 * self._first_person <= len(self._sample)
        return is_rare and _is_first_person(row)

    def is_exception(self, row: Row) -> bool:
        """Whether most records start with one word, or are fields, and this row is not so."""
        start, times = max(self._starts.items(), key=lambda pair: pair[1], default=("", 0))
        return times >= max(3, len(self._sample) / 2) and _start(row.text) != start

    def holds_for(self, row: Row) -> bool:
        if _QUESTION.search(row.text[-4:]) or introduces(row) or not row.text:
            return False
        others = self._openings[_opening(row.text)] - (row in self._sample)
        is_shared = others >= max(2, len(self._sample) / 5)
        is_field = _FIELD_NAME.match(row.text)
        return is_shared or (not is_field and vocabulary.RECORD_START.starts(row.text))


def _is_first_person(row: Row) -> bool:
    return vocabulary.FIRST_PERSON.is_in(row.text[:_LOOKED_AT])


def _start(text: str) -> str:
    """Return the first word of a text, or a colon if the text is a field with a value."""
    return ":" if ": " in text[:30] or ":**" in text[:30] else _opening(text).partition(" ")[0]


def _opening(text: str) -> str:
    """Return the first word, or the first two if the first may be an article or a pronoun."""
    words = text[:40].lower().split() or [""]
    if words[0] >= "\u2e80":
        return words[0][:2]
    return " ".join(words[: 1 if len(words[0]) > 3 else 2])
