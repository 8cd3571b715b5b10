"""Lists of words in many languages, and measures of text that hold in any script."""

import re
from functools import cached_property

from memport.patterns import pattern

SENTENCE_ENDS = tuple('.!?。！？;؟।۔…"”»」')
COLONS = (":", "：")
_UNSPACED = pattern(r"[\u0e00-\u0eff\u2e80-\u9fff]")
_THAI = pattern(r"[\u0e00-\u0eff]")
_NEVER = "(?!)"


def size(text: str) -> int:
    """Count the words of a text. In scripts without spaces, that is an estimate."""
    words = len(text.split())
    if text.isascii():
        return words
    return max(words, len(_UNSPACED.findall(text)) // 2 - len(_THAI.findall(text)) // 4)


def _joins_words(phrase: str) -> bool:
    """Whether a phrase is in a script that has no spaces, or glues particles to its words."""
    return "\u0590" <= phrase[0] < "\u1e00" or phrase[0] >= "\u2e80"


class Words:
    """Phrases, separated by commas, that are looked for in any letter case.

    A phrase matches whole words, or the start of a word if it ends in `*`. In scripts such as
    Chinese, Korean and Arabic it matches anywhere.
    """

    def __init__(self, listed: str) -> None:
        self.phrases = [" ".join(phrase.split()) for phrase in listed.split(",")]

    @cached_property
    def _spaced(self) -> re.Pattern[str]:
        return _at_word_starts([phrase for phrase in self.phrases if not _joins_words(phrase)])

    @cached_property
    def _ascii(self) -> re.Pattern[str]:
        """Most texts need only this part of the list, which is quicker to compile and to run."""
        return _at_word_starts([phrase for phrase in self.phrases if phrase.isascii()])

    @cached_property
    def _joined(self) -> re.Pattern[str]:
        return re.compile("|".join(filter(_joins_words, self.phrases)) or _NEVER)

    def found_in(self, text: str) -> list[str]:
        """Return the words of a text that are in the list, in lower case."""
        if text.isascii():
            return self._ascii.findall(" " + text.lower())
        folded = _fold(text)
        return self._spaced.findall(" " + folded) + self._joined.findall(folded)

    def is_in(self, text: str) -> bool:
        """Whether a text holds any of the phrases."""
        if text.isascii():
            return self._ascii.search(" " + text.lower()) is not None
        folded = _fold(text)
        return bool(self._spaced.search(" " + folded) or self._joined.search(folded))

    def starts(self, text: str) -> bool:
        """Whether a text starts with one of the phrases."""
        return _fold(text).lstrip("*_([（ ").startswith(tuple(self.found_in(text[:40])))

    def ends(self, text: str) -> bool:
        """Whether a text ends with one of the phrases, apart from punctuation."""
        return _fold(text).rstrip("*_)]）.。। ").endswith(tuple(self.found_in(text[-40:])))

    def is_all_of(self, text: str) -> bool:
        """Whether a text is one of the phrases, apart from punctuation."""
        return _fold(text).strip("*_()[]（）.。 ") in self.found_in(text[:60])


def _fold(text: str) -> str:
    return text.replace("İ", "i").lower().replace("’", "'").replace("\xa0", " ")


def _at_word_starts(phrases: list[str]) -> re.Pattern[str]:
    """Group the phrases by their first letter, so that most words are passed over at once."""
    by_initial: dict[str, list[str]] = {}
    for phrase in sorted(phrases, key=len, reverse=True):
        rest = re.escape(phrase[1:].removesuffix("*"))
        by_initial.setdefault(phrase[0], []).append(rest + (r"[^\W_]*" * phrase.endswith("*")))
    groups = "|".join(f"{initial}(?:{'|'.join(rests)})" for initial, rests in by_initial.items())
    return re.compile(rf"[\W_]({groups or _NEVER})(?![^\W_])")
