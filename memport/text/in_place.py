"""This module replaces or removes a known text in a Markdown file, and leaves every other byte.

The text may stand there more than once, or with comments between its lines. So each function yields
a few results, the likeliest first, and the caller takes the one that reads back as it should.
"""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from memport.patterns import pattern
from memport.text.passages import with_edits, without_passages

_MOST_PLACES = 3
_BULLET = pattern(r"[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?")


def replaced(file: str, first_line: int, old: str, new: str) -> Iterator[str]:
    """Yield the file with `new` in the place of `old`. Lines count from 0."""
    newline = "\r\n" if "\r\n" in file else "\n"
    for was, now in dict.fromkeys([(old, new), _changed_lines(old, new)]):
        for place in _places(file, first_line, was):
            lead = file[file.rfind("\n", 0, place.start()) + 1 : place.start()]
            bullet = _BULLET.match(lead)
            indent = re.sub(r"\S", " ", bullet[0]) if bullet else ""
            first, *rest = now.split("\n")
            lines = [first, *(line and indent + line for line in rest)]
            yield file[: place.start()] + newline.join(lines) + file[place.end() :]


def _changed_lines(old: str, new: str) -> tuple[str, str]:
    """Return two texts without the lines that they share at either end. Each keeps one line."""
    was, now = old.split("\n"), new.split("\n")
    for end in (0, -1):
        while min(len(was), len(now)) > 1 and was[end] == now[end]:
            del was[end], now[end]
    return "\n".join(was), "\n".join(now)


def _places(file: str, first_line: int, text: str) -> Iterator[re.Match[str]]:
    """In a list item, the text's later lines are indented."""
    start = sum(len(line) + 1 for line in file.split("\n", first_line)[:first_line])
    spelled = re.compile(r"\r?\n[ \t]*".join(map(re.escape, text.split("\n"))))
    return islice(spelled.finditer(file, start), _MOST_PLACES if text.strip() else 0)


def removed(file: str, first_line: int, old: str) -> Iterator[str]:
    """Yield the file without the passages of `old`, and without a heading that had only those."""
    lines, numbers = file.split("\n"), list[int]()
    unread = iter(range(first_line, len(lines)))
    for wanted in filter(None, map(str.strip, old.split("\n"))):
        fitting = (n for n in unread if wanted in lines[n] and _is_alike(lines[n], wanted))
        if (number := next(fitting, None)) is None:
            return
        numbers.append(number)
    yield without_passages(file, numbers)
    # A tool's comment right above the text would be taken for the next one's.
    comments = takewhile(lambda n: lines[n].startswith("<!--"), reversed(range(numbers[0])))
    yield with_edits(file, dict.fromkeys([*comments, *numbers], ""))


def _is_alike(line: str, text: str) -> bool:
    """A heading in the file can only stand for a heading in the text."""
    return text.startswith("#") or not line.startswith("#")
