"""One quick search finds every word that may lead to a secret. Most texts need nothing more."""

import re
from collections.abc import Iterable, Mapping

from memport.patterns import pattern

_COMMONEST_FIRST = " etaoinsrlhdcumpfgybwvk-"


class Cues:
    """Lower-case words to look for, some with a condition: a pattern that must match after it."""

    def __init__(self, words: Iterable[str], conditions: Mapping[str, str]) -> None:
        # A search slows down at each character that can start a match. So every word is entered at
        # its rarest character, and the rest is checked by looking back.
        by_entry: dict[str, list[str]] = {}
        for word in sorted(words, key=len, reverse=True):
            by_entry.setdefault(max(word, key=_rarity), []).append(word)
        self._words = [word for group in by_entry.values() for word in group]
        self._pattern = pattern(
            "|".join(
                f"{entry}(?:{'|'.join(_branch(word, entry, conditions) for word in group)})"
                for entry, group in by_entry.items()
            )
        )

    def within(self, lowered: str) -> list[tuple[str, int]]:
        """Return each cue in a lower-case text, with the place where it ends."""
        found, at = [], 0
        while match := self._pattern.search(lowered, at):
            found.append((self._words[(match.lastindex or 0) - 1], match.end()))
            at = match.start() + 1
        return found


def _rarity(character: str) -> int:
    if character in _COMMONEST_FIRST:
        return _COMMONEST_FIRST.index(character)
    return len(_COMMONEST_FIRST) if character.isalpha() or character in ":/@" else -1


def _branch(word: str, entry: str, conditions: Mapping[str, str]) -> str:
    """Return the rest of a word's pattern. It ends in an empty group, which tells the word."""
    before, _, after = word.partition(entry)
    behind = f"(?<={re.escape(word)})" if before else ""
    return f"{re.escape(after)}{behind}{conditions.get(word, '')}()"
