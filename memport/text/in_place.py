"""This module replaces or removes a known text in a Markdown file, and leaves every other byte.

The text may stand in the file more than once, so each function yields a few results to choose from.
"""

import re
from collections.abc import Iterator
from itertools import islice

from memport.patterns import pattern
from memport.text.passages import without_passages

_MOST_PLACES = 3
_BULLET = pattern(r"[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?")


def replaced(file: str, first_line: int, old: str, new: str) -> Iterator[str]:
    """Yield the file with `new` in the place of `old`. Lines count from 0."""
    for place in _places(file, first_line, old):
        lead = file[file.rfind("\n", 0, place.start()) + 1 : place.start()]
        bullet = _BULLET.match(lead)
        indent = re.sub(r"\S", " ", bullet[0]) if bullet else ""
        first, *rest = new.split("\n")
        lines = [first, *(line and indent + line for line in rest)]
        newline = "\r\n" if "\r\n" in file else "\n"
        yield file[: place.start()] + newline.join(lines) + file[place.end() :]


def removed(file: str, first_line: int, old: str) -> Iterator[str]:
    """Yield the file without the passages of `old`, and without a heading that had only those."""
    for place in _places(file, first_line, old):
        start = file.count("\n", 0, place.start())
        yield without_passages(file, range(start, start + place[0].count("\n") + 1))


def _places(file: str, first_line: int, text: str) -> Iterator[re.Match[str]]:
    """In a list item, the text's later lines are indented."""
    start = sum(len(line) + 1 for line in file.split("\n", first_line)[:first_line])
    spelled = re.compile(r"\r?\n[ \t]*".join(map(re.escape, text.split("\n"))))
    return islice(spelled.finditer(file, start), _MOST_PLACES)
