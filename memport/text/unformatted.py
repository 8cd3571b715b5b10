"""This module guesses how a text was spelled before a formatter such as Prettier changed it.

A guess is worth something only to a caller that can check it, as against a hash of the old text.
"""

import re
from collections.abc import Iterable, Iterator

from memport.patterns import pattern
from memport.text.canonical import canonical

_WORD = pattern(r"([^\W_]+)")
_CODE = r"(?P<code>```[\s\S]*?```|`[^`\n]*`)|"
# Each takes back one habit of a formatter, outside code.
_HABITS = (
    (pattern(_CODE + r"(?<![^\W_])(?<!\\)_(?=\S)|(?<=[^\s\\])_(?![^\W_])"), "*"),
    (pattern(_CODE + r"\\(?=[*_~])"), ""),
    (pattern("(?m)" + _CODE + r"(?<=\n)\n(?= *(?:[-*+] |1\. |\|))"), ""),
    (pattern("(?m)" + _CODE + r"^- "), "* "),
)


def spellings(text: str, later_versions: Iterable[str] = ()) -> Iterator[str]:
    """Yield texts that say the same. Its `later_versions` show how its author spells."""
    guesses = [text]
    for habit, was in _HABITS:
        undone = [_outside_code(habit, was, one) for one in guesses]
        guesses = list(dict.fromkeys([*guesses, *undone]))
    respelled = [
        one for later in later_versions for guess in guesses for one in _spelled_like(guess, later)
    ]
    said = canonical(text)
    return (one for one in dict.fromkeys([*guesses, *respelled]) if canonical(one) == said)


def _outside_code(habit: re.Pattern[str], was: str, text: str) -> str:
    return habit.sub(lambda found: found["code"] or was, text)


def _spelled_like(text: str, model: str) -> Iterator[str]:
    """Yield a text with the model's markup and spaces between all words that the two share."""
    from rapidfuzz.distance import Levenshtein

    own, other = _WORD.split(text), _WORD.split(model)  # The odd parts are words.
    matches = Levenshtein.opcodes(own[1::2], other[1::2]).as_matching_blocks()
    # What stands before or after a run of shared words may be a part of the edit, or not.
    for before, after in ((0, 0), (0, 1), (1, 0), (1, 1)):
        parts = own.copy()
        for start, theirs, size in filter(lambda match: match.size, matches):
            first = 0 if before or start == theirs == 0 else 1
            is_end = (2 * (start + size) + 1, 2 * (theirs + size) + 1) == (len(own), len(other))
            last = 2 * size + (1 if after or is_end else 0)
            run = other[2 * theirs + first : 2 * theirs + last]
            parts[2 * start + first : 2 * start + last] = run
        yield "".join(parts)
