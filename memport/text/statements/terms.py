"""The distinctive words of a sentence, in a form that does not change when they are inflected."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from memport.patterns import pattern
from memport.text import vocabulary
from memport.text.statements import common_words


class Sort(Enum):
    WORD = auto()
    NAME = auto()
    NUMBER = auto()


class Term(NamedTuple):
    """A word or, in a script without spaces, a character."""

    keys: tuple[str, ...]  # A text that has any of these has the term.
    root: str  # A text in which this is only a part of a word probably has it. It may be empty.
    weight: float  # How much its absence tells. An ordinary word weighs 1.
    sort: Sort
    start: int
    end: int


_HAN = "\u3400-\u9fff々"
_KATAKANA = "\u30a1-\u30fa\u30fc"
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_TOKEN = pattern(
    rf"""(?x) (?P<number>\d+(?:[.,:]\d+)*)(?:st|nd|rd|th)?
    | (?P<word>(?:[^\W\d_\u3000-\u9fff{_UNSPACED}]|[{_MARKS}])+(?:\+\+|\#)?)
    | (?P<katakana>[{_KATAKANA}]{{2,}})
    | (?P<han>(?:(?![{common_words.CHINESE_GRAMMAR}])[{_HAN}])+)
    | (?P<unspaced>[{_UNSPACED}]+)"""
)
_ENGLISH_ENDING = pattern(r"(?<=\w{3})(?:ings?|ied|ies|ed|(?<!s)s)$")
_ADVERB = pattern(r"\w{3}[^aipb]ly$|ably$|\w{4}mente$")
_LAST_VOWELS = pattern(r"(?<=\w{3})[aeiouyаеиоуыэюяйьіїєαεηιουω]+$")
_DOUBLED = pattern(r"(?<=\w\w(\w))\1$")
_SEMITIC_PREFIX = pattern(r"^(?:[وف]?(?:[بك]?ال|لل)|[وبل]|ו?[בלמש]?ה|ו?[בלמש]|ו)(?=\w{3})")
_KOREAN_PARTICLE = pattern(r"(?<=.)[은는이가을를의에와과도로]$")
_ACCENTS = pattern("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_THOUSANDS = pattern(r"[.,](?=\d{3}\b)")
_STEM_LENGTH = 5
_SHORTEST_ROOT = 4
VAGUE, _SHORT, _TELLING = 0.25, 0.5, 2.0


def terms_of(sentence: str) -> list[Term]:
    """Return a sentence's terms in their order, without the words of its grammar."""
    terms: list[Term] = []
    shows_names = _listed(common_words.GERMAN).isdisjoint(sentence.lower().split())
    for position, found in enumerate(_TOKEN.finditer(sentence)):
        text, (start, end) = found[0], found.span()
        if found.lastgroup == "word":
            if word := _word(text, shows_names and position > 0):
                terms.append(Term(*word, start, end))
        elif found.lastgroup == "number":
            number = _THOUSANDS.sub("", unicodedata.normalize("NFKC", found["number"]))
            terms.append(Term((number,), "", _TELLING, Sort.NUMBER, start, end))
        elif found.lastgroup == "katakana":
            terms.append(Term((text.rstrip("ー"),), text[:4], 1.0, Sort.WORD, start, end))
        else:
            terms += _characters(text, start, is_han=found.lastgroup == "han")
    return terms


def _characters(run: str, start: int, *, is_han: bool) -> Iterator[Term]:
    """With no spaces to show words, a character is known by the short runs that it is in."""
    length, weight = (2, 0.5) if is_han else (4, 0.2)
    runs = [run[at : at + length] for at in range(max(len(run) - length, 0) + 1)]
    for at, character in enumerate(run):
        keys = tuple(runs[max(at - length + 1, 0) : at + 1])
        yield Term(keys, character * is_han, weight, Sort.WORD, start + at, start + at + 1)


@lru_cache(maxsize=65_536)
def _word(text: str, may_be_name: bool) -> tuple[tuple[str, ...], str, float, Sort] | None:
    word = text.lower()
    is_name = may_be_name and text[0].isupper() and text != "I"
    is_name |= text[1:] != word[1:]  # As in "SQL" and "iPhone".
    if word in _listed(common_words.GRAMMAR + " " + common_words.CONJUNCTIONS) and not is_name:
        return None
    if number := _numbers().get(word):
        return (number,), "", 1.0, Sort.NUMBER
    stem = _stem(word)
    root = stem if len(stem) >= _SHORTEST_ROOT or _is_korean(stem) else ""
    base = _base(word)
    keys = (stem, _synonyms()[base]) if base in _synonyms() else (stem,)
    if is_name and not vocabulary.PRODUCT.is_all_of(word):
        # A name keeps its start in an adjective, as in "Rennes" and "rennais".
        root = folded(word)[:_SHORTEST_ROOT] if len(word) > _SHORTEST_ROOT else root
        return keys, root, _TELLING, Sort.NAME
    # A summary names its assistant only to say that a subject came up.
    is_vague = is_name or base in _vague() or bool(_ADVERB.search(word))
    is_short = len(word) < 3 and not _is_korean(word)
    return keys, root, VAGUE if is_vague else _SHORT if is_short else 1.0, Sort.WORD


def folded(text: str) -> str:
    """Return a text in the spelling of roots: in lower case, and without accents."""
    text = text.lower()
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def _base(word: str) -> str:
    """Return a word without the endings that most languages inflect."""
    return _DOUBLED.sub("", _LAST_VOWELS.sub("", _ENGLISH_ENDING.sub("", folded(word))))


def _stem(word: str) -> str:
    if _is_korean(word):
        return _KOREAN_PARTICLE.sub("", word)[:2]
    if "\u0590" <= word[0] <= "\u06ff":
        return re.sub("[أإآ]", "ا", _SEMITIC_PREFIX.sub("", folded(word)))[:_SHORTEST_ROOT]
    return _base(word)[:_STEM_LENGTH]


def _is_korean(word: str) -> bool:
    return "\uac00" <= word[:1] <= "\ud7a3"


@cache
def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


@cache
def _vague() -> frozenset[str]:
    return frozenset(map(_base, common_words.VAGUE.split()))


@cache
def _synonyms() -> dict[str, str]:
    groups = (group.split() for group in common_words.SYNONYMS.split(","))
    return {_base(word): f"={group[0]}" for group in groups for word in group}


@cache
def _numbers() -> dict[str, str]:
    groups = enumerate(common_words.NUMBERS.split(","), 2)
    return {word: str(value) for value, group in groups for word in group.split()}
