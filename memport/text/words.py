"""Lists of words in many languages, and measures of text that hold in any script."""

import re
from functools import cached_property
from itertools import filterfalse

SENTENCE_ENDS = tuple('.!?。！？;؟।۔…"”»」')
COLONS = (":", "：")
_MEASURED = 100  # Characters. No rule needs the size of a longer text exactly.
_NEVER = "(?!)"
# This table puts ASCII text in lower case, with a space before every word.
_ASCII_WORDS = bytes(
    ord(char.lower() if char.isalnum() or char in "'./-" else " ") if char.isascii() else 0
    for char in map(chr, range(256))
)


def size(text: str) -> int:
    """Count the words of a text. In scripts without spaces, that is an estimate."""
    words = len(text.split())
    if text.isascii():
        return words
    start = text[:_MEASURED]
    east_asian = sum("\u2e80" <= char <= "\u9fff" for char in start)
    thai = sum("\u0e00" <= char <= "\u0eff" for char in start)
    return max(words, east_asian // 2 + thai // 5)


def _is_east_asian(text: str) -> bool:
    return "\u2e80" <= text[:1] <= "\ud7a3"


def _joins_words(phrase: str) -> bool:
    """Whether a phrase is in a script that has no spaces, or glues particles to its words."""
    return "\u0590" <= phrase[0] < "\u1e00" or _is_east_asian(phrase)


class Words:
    """Phrases, separated by commas, that are looked for in any letter case.

    A phrase matches whole words, or the start of a word if it ends in `*`. In scripts such as
    Chinese, Korean and Arabic it matches anywhere.
    """

    def __init__(self, listed: str) -> None:
        self._listed = listed

    @cached_property
    def phrases(self) -> list[str]:
        return [" ".join(phrase.split()) for phrase in self._listed.split(",")]

    @cached_property
    def _spaced(self) -> re.Pattern[str]:
        spaced = [phrase for phrase in self.phrases if not _joins_words(phrase)]
        return re.compile(rf"[\W_]{_any_of(spaced)}")

    @cached_property
    def _ascii(self) -> re.Pattern[bytes]:
        """Most texts need only this part of the list, which is quicker to compile and to run."""
        return re.compile(f" {_any_of(list(filter(str.isascii, self.phrases)))}".encode())

    @cached_property
    def _joined(self) -> re.Pattern[str]:
        return re.compile("|".join(filter(_joins_words, self.phrases)) or _NEVER)

    def found_in(self, text: str) -> list[str]:
        """Return the words of a text that are in the list, in lower case."""
        if text.isascii():
            found = self._ascii.findall(f" {text}".encode().translate(_ASCII_WORDS))
            return [word.decode() for word in found]
        return self._spaced.findall(_spaced_part(text)) + self._joined.findall(text)

    def is_in(self, text: str) -> bool:
        """Whether a text holds any of the phrases."""
        if text.isascii():
            return self._ascii.search(f" {text}".encode().translate(_ASCII_WORDS)) is not None
        if _is_east_asian(text):  # Any Latin word in such a text is taken to be English.
            english = text.encode("ascii", "replace").decode()
            return bool(self._joined.search(text)) or self.is_in(english)
        return bool(self._joined.search(text) or self._spaced.search(_spaced_part(text)))

    def is_in_any(self, texts: list[str]) -> bool:
        """Whether any of many texts holds a phrase. It is quicker than asking for each."""
        east_asian = " ".join(filter(_is_east_asian, texts))
        return self.is_in(east_asian) or self.is_in(" ".join(filterfalse(_is_east_asian, texts)))

    def starts(self, text: str) -> bool:
        """Whether a text starts with one of the phrases."""
        start = text[:40].lstrip("*_([（ ")
        if start.isascii():
            return self._ascii.match(f" {start}".encode().translate(_ASCII_WORDS)) is not None
        if _joins_words(start):
            return self._joined.match(start) is not None
        return self._spaced.match(_spaced_part(start)) is not None

    def ends(self, text: str) -> bool:
        """Whether a text ends with one of the phrases, apart from punctuation."""
        return _fold(text).rstrip("*_)]）.。। ").endswith(tuple(self.found_in(text[-40:])))

    def is_all_of(self, text: str) -> bool:
        """Whether a text is one of the phrases, apart from punctuation."""
        return _fold(text).strip("*_()[]（）.。 ") in self.found_in(text[:60])


def _fold(text: str) -> str:
    return text.replace("İ", "i").lower().replace("’", "'").replace("\xa0", " ")


def _spaced_part(text: str) -> str:
    """Return a text after a space, with spaces for East Asian letters, which may touch a name."""
    folded = " " + _fold(text)
    if max(folded) < "\u2e80":
        return folded
    return "".join(char if char < "\u2e80" else " " for char in folded)


def _any_of(phrases: list[str]) -> str:
    """Return a pattern with the phrases grouped by initial, so that most words fail at once."""
    by_initial: dict[str, list[str]] = {}
    for phrase in sorted(phrases, key=len, reverse=True):
        rest = re.escape(phrase[1:].removesuffix("*"))
        by_initial.setdefault(phrase[0], []).append(rest + r"\w*" * phrase.endswith("*"))
    groups = "|".join(f"{initial}(?:{'|'.join(rests)})" for initial, rests in by_initial.items())
    return rf"({groups or _NEVER})(?![^\W_])"
