"""This module tells which text is an evident edit of which, from sketches of their words."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from memport.patterns import pattern
from memport.text import similar

# In a script without spaces, each character counts as a word.
_WORD = pattern(r"[\u0e00-\u0eff\u2e80-\u9fff]|[^\W_\u0e00-\u0eff\u2e80-\u9fff]+")
# In "Hosting: Heroku" the label is all that an edit keeps.
_LABELLED_VALUE = pattern(r"([^:：\n]{1,40})(?::\**\s|：)\s*\S+(?:\s\S+){0,3}")
_GENERAL_LABELS = {"bug", "fix", "gotcha", "important", "note", "rule", "tip", "todo", "warning"}
_SKETCHED_CHARACTERS = 600
_CODE_LENGTH = 5
_ALIKE = 60  # This share of two texts' words, in hundredths, must be common to both.
_LEAD = 5  # The best pair must be so much more alike than any that competes with it.
_SHORTEST_EXTENDED = 6  # A text whose words weigh this much is recognised inside a longer one.


class Sketcher:
    """Makes sketches. `keyed` returns a hash of a word, in hexadecimal digits."""

    def __init__(self, keyed: Callable[[str], str]) -> None:
        self._keyed, self._word_code = keyed, cache(self._code_of)

    def sketch(self, text: str) -> str:
        """Return a short keyed code for each word.

        Two sketches show how alike their texts are, so a ledger can recognise an edit without
        holding any text.
        """
        words = _WORD.findall(text[:_SKETCHED_CHARACTERS].lower())
        return self._label_code(text) + "".join(map(self._word_code, words))

    def _label_code(self, text: str) -> str:
        """A label before a short value has a code of its own, with a weight of 0."""
        labelled = len(text) < _SKETCHED_CHARACTERS and _LABELLED_VALUE.fullmatch(text)
        label = " ".join(_WORD.findall(labelled[1].lower())) if labelled else ""
        if not label or label in _GENERAL_LABELS:
            return ""
        return f"{self._keyed(label)[: _CODE_LENGTH - 1]}0"

    def _code_of(self, word: str) -> str:
        """The last digit is the word's weight: a long word tells more than "is" or "the"."""
        return f"{self._keyed(word)[: _CODE_LENGTH - 1]}{min(len(word), 8) // 3 + 1}"


def _words(sketch: str) -> list[str]:
    """Return a sketch's words, each as many times as it weighs."""
    codes = (sketch[at : at + _CODE_LENGTH] for at in range(0, len(sketch), _CODE_LENGTH))
    return [code for code in codes for _ in range(int(code[-1]))]


def _label(sketch: str) -> str:
    """Return the code of the label in a text such as "Hosting: Heroku", if it has one."""
    return sketch[:_CODE_LENGTH] if sketch[_CODE_LENGTH - 1 :].startswith("0") else ""


def clear_pairs(old_sketches: Sequence[str], new_sketches: Sequence[str]) -> list[tuple[int, int]]:
    """Return the positions of the texts that are alike, and that have no close competitor."""
    before, after = list(map(_words, old_sketches)), list(map(_words, new_sketches))
    scores = []
    for n, near in enumerate(similar.candidates(list(map(set, before)), list(map(set, after)))):
        label = _label(old_sketches[n])
        for m in near:
            least = _ALIKE if label and label == _label(new_sketches[m]) else 0
            if (score := max(least, _likeness(before[n], after[m]))) >= _ALIKE:
                scores.append((score, n, m))
    of_old, of_new = defaultdict(list), defaultdict(list)
    for score, n, m in scores:
        of_old[n].append(score)
        of_new[m].append(score)
    return [
        (n, m) for score, n, m in scores if _leads(score, of_old[n]) and _leads(score, of_new[m])
    ]


def _leads(score: float, scores: Sequence[float]) -> bool:
    """Whether one of some scores is well above all the others."""
    return sum(other > score - _LEAD for other in scores) == 1


def _likeness(before: list[str], after: list[str]) -> float:
    from rapidfuzz.distance import LCSseq

    common, shorter = LCSseq.similarity(before, after), min(len(before), len(after))
    score = 200 * common / (len(before) + len(after))
    is_extended = shorter >= _SHORTEST_EXTENDED and common >= 0.9 * shorter
    return max(score, _ALIKE) if is_extended else score
