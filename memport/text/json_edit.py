"""This module adds and removes items of one list in a JSON file, and keeps all its other text.

The text must be valid JSON, apart from comments. A fault raises `ValueError`.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from memport.patterns import pattern

STRING_OR_COMMENT = pattern(r'("(?:[^"\\]|\\.)*")|//.*|/\*[\s\S]*?\*/')
_GAP = pattern(r"[\s,:\ufeff]*")
_INDENT = pattern(r'\n([ \t]+)"')


class _Member(NamedTuple):
    key: str | None
    value: Any
    start: int
    value_start: int
    end: int


def _plain(text: str) -> str:
    """Return the text with spaces for its comments, so that every position holds."""
    return STRING_OR_COMMENT.sub(lambda match: match[1] or " " * len(match[0]), text)


def _past_gap(plain: str, at: int) -> int:
    found = _GAP.match(plain, at)
    return found.end() if found else at


def _members(plain: str, opening: int, bracket: str) -> list[_Member]:
    if plain[opening] != bracket:
        raise ValueError(f"line {plain.count(chr(10), 0, opening) + 1} should have a {bracket}")
    decode, members = json.JSONDecoder().raw_decode, []
    at = _past_gap(plain, opening + 1)
    while plain[at] not in "]}":
        start, key = at, None
        if bracket == "{":
            key, at = decode(plain, at)
            at = _past_gap(plain, at)
        value, end = decode(plain, at)
        members.append(_Member(key, value, start, at, end))
        at = _past_gap(plain, end)
    return members


def _way(plain: str, keys: Sequence[str]) -> list[tuple[int, list[_Member]]]:
    """Return where each container on the way to the list opens, and its members, as far as any."""
    way, opening = [], _past_gap(plain, 0)
    for key in keys:
        way.append((opening, members := _members(plain, opening, "{")))
        found = [one for one in members if one.key == key]
        if not found:
            return way
        opening = found[-1].value_start
    return [*way, (opening, _members(plain, opening, "["))]


def items(text: str, keys: Sequence[str]) -> list[Any]:
    way = _way(_plain(text), keys)
    return [one.value for one in way[-1][1]] if len(way) > len(keys) else []


def depth(text: str, keys: Sequence[str]) -> int:
    """Return how many of the keys on the way to a list are there."""
    return len(_way(_plain(text), keys)) - 1


def with_item(text: str, keys: Sequence[str], item: Any) -> str:
    """Append an item to the list under some keys, which are added if they are missing."""
    way = _way(_plain(text), keys)
    (opening, members), missing = way[-1], keys[len(way) - 1 :]
    item = [item] if missing else item
    for key in reversed(missing[1:]):
        item = {key: item}
    newline, unit = _layout(text)
    label = f"{json.dumps(missing[0])}: " if missing else ""
    new = f"\n{label}{json.dumps(item, indent=unit)}".replace("\n", newline + unit * len(way))
    if members:
        return f"{text[: members[-1].end]},{new}{text[members[-1].end :]}"
    return text[: opening + 1] + new + newline + unit * (len(way) - 1) + text[opening + 1 :]


def _layout(text: str) -> tuple[str, str]:
    """Return a text's line end, and one step of its indent."""
    return "\r\n" if "\r\n" in text else "\n", found[1] if (found := _INDENT.search(text)) else "  "


def without_items(
    text: str, keys: Sequence[str], is_meant: Callable[[Any], bool], kept: int
) -> str:
    """Remove items from a list, and each key after the first `kept` that is left with nothing."""
    while any(map(is_meant, items(text, keys))):
        plain = _plain(text)
        way = _way(plain, keys)
        gone = next(one for one in way[-1][1] if is_meant(one.value))
        opening, members = way.pop()
        while len(members) == 1 and len(way) > kept:
            inner = opening
            opening, members = way.pop()
            gone = next(one for one in members if one.value_start == inner)
        at = members.index(gone)
        before, after = text[: gone.start].rstrip(), text[gone.end :]
        ends_in_comment = before[-1] != plain[len(before) - 1]
        if ends_in_comment and not after.startswith(("\r", "\n")):  # It may need its line end.
            before = text[: gone.start]
        if at:
            comma = plain.index(",", members[at - 1].end)
            before = before[:comma] + before[comma + 1 :]
        elif len(members) > 1:
            after = text[gone.end : (comma := plain.index(",", gone.end))] + text[comma + 1 :]
        elif not before[opening + 1 :]:
            newline, unit = _layout(before + after)
            added = newline + unit * len(way)  # This is what `with_item` puts after a first item.
            after = after.removeprefix(added) if after.startswith(added) else after.lstrip()
        text = before + after
    return text
