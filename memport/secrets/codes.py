"""This module finds PINs, and the lists of words or codes that recover an account."""

from collections.abc import Iterator

from memport.patterns import pattern
from memport.secrets.english import FUNCTION_WORDS
from memport.secrets.labels import Label
from memport.secrets.links import Link, Tie
from memport.secrets.shapes import is_contrived
from memport.secrets.values import Span

_PIN = pattern(
    r"(?:\*\*|[\"'`(])?([#*]?\d(?:[ -]?\d){2,11}#?)(?![A-Za-z0-9%/-]|[.,:]\d| (?:char|digit|ms))"
)
_DATE = pattern(r"\d{4}-\d\d-\d\d")
_LIST_START = pattern(r"[^\n:=]{0,60}?(?:[:=：–—]| - |\b(?:is|are)\b|(?=\r?\n)|(?= [\"'`]))")
_ITEM = pattern(
    r"(?:[\s,;\"'`*>]|- |\d\d?[.)]\s|and (?=\S*\d)|(?<=```)te?xt){1,20}([A-Za-z0-9][\w-]{2,40})"
)
_MOST_ITEMS = 30
# These function words are in the lists that recovery phrases are drawn from.
_IN_WORD_LISTS = frozenset(("about", "above", "again", "all", "also", "always", "any", "because"))


def find_pin(text: str, label: Label, link: Link) -> Span | None:
    if not (match := _PIN.match(text, link.end)) or _DATE.match(match[1]):
        return None
    if len(match[1]) < 4 and label.name.lower() not in ("cvv", "cvc"):
        return None
    # To pin is also a verb, and a circuit board has pins.
    if link.tie is Tie.LOOSE and label.name.lower() == "pin" and not label.name.isupper():
        is_hardware = "gpio" in text[max(label.end - 30, 0) : label.end].lower()
        if is_hardware or text[label.end : link.end].strip() == "to" or len(match[1]) > 6:
            return None
    return match.span(1)


def find_recovery(text: str, label: Label) -> Iterator[Span]:
    """Yield the places of a recovery phrase's words, or of a list of one-time codes."""
    if not (start := _LIST_START.match(text, label.end)):
        return
    items = list(_items(text, start.end()))
    if label.name.lower().endswith("codes"):
        yield from _codes(text, items)
    else:
        yield from _phrase(text, items, fewest=10 if "seed" in label.name.lower() else 6)


def _items(text: str, at: int) -> Iterator[Span]:
    for _ in range(_MOST_ITEMS):
        if not (item := _ITEM.match(text, at)):
            return
        yield item.span(1)
        at = item.end()


def _codes(text: str, items: list[Span]) -> Iterator[Span]:
    """Find one-time codes. Those in one list are alike in length, and at least one is no word."""
    lengths = [end - start for start, end in items]
    alike = next((n for n, length in enumerate(lengths) if length != lengths[0]), len(items))
    if any(is_contrived(text[start:end]) for start, end in items[:alike]):
        yield from items[:alike]


def _phrase(text: str, items: list[Span], fewest: int) -> list[Span]:
    """Find a recovery phrase. Its words have three to eight letters, and few are function words."""
    spans: list[Span] = []
    words: list[str] = []
    for start, end in items:
        word = text[start:end]
        is_requoted = spans and "'" in text[spans[-1][1] : start]
        if is_requoted or not (word.isalpha() and word.islower() and len(word) <= 9):
            break
        words.append(word)
        if spans and text[spans[-1][1] : start] in (" ", ", "):
            start = spans.pop()[0]
        spans.append((start, end))
    grammar = sum(word in FUNCTION_WORDS - _IN_WORD_LISTS for word in words[:12])
    return spans if len(words) >= fewest and grammar <= len(words[:12]) // 12 else []
