"""The markers that git leaves in a file when a merge conflicts."""

from collections.abc import Iterator
from typing import NamedTuple

from memport.causes import Cause
from memport.notices import Code
from memport.patterns import pattern
from memport.sources import Reader
from memport.text import markdown

_HUNK = pattern(r"(?m)^(<{7}|\|{7}|>{7})(?: .*)?$|^(={7})$")
_CAUSE = "has git's conflict markers"
_BY_HAND = "keep what is right and delete the markers"
LEFT_OPEN = "<<<<<<< ours"  # `check --fix` marks with this what only a person can settle.


class Hunk(NamedTuple):
    """Two versions of some lines. `start` and `end` are lines of the file, markers included."""

    start: int
    end: int
    ours: list[str]
    theirs: list[str]
    is_left_open: bool


def hunks(text: str) -> Iterator[Hunk]:
    if "<<<<<<<" not in text:
        return
    lines = text.split("\n")
    marks: dict[str, int] = {}
    for number, line in enumerate(lines):
        if found := _HUNK.fullmatch(line):
            sign = found[0][0]
            marks = {sign: number} if sign == "<" else {sign: number} | marks
            if sign == ">" and "<" in marks and "=" in marks:
                ours = lines[marks["<"] + 1 : marks.get("|", marks["="])]
                theirs = lines[marks["="] + 1 : number]
                is_left_open = lines[marks["<"]] == LEFT_OPEN
                yield Hunk(marks["<"], number + 1, ours, theirs, is_left_open)
                marks = {}


def outside_code(text: str) -> list[Hunk]:
    """Return the hunks of a Markdown text, less those that it only shows as an example."""
    found = list(hunks(text))
    code = [block for block in markdown.blocks(text) if block.kind == "code"] if found else []
    return [one for one in found if not any(block.start < one.start < block.end for block in code)]


def side(text: str, *, ours: bool) -> str:
    """Return a text with each conflict settled for one side."""
    lines = text.split("\n")
    for hunk in reversed(list(hunks(text))):
        lines[hunk.start : hunk.end] = hunk.ours if ours else hunk.theirs
    return "\n".join(lines)


def report(reader: Reader, name: str, hunk: Hunk) -> None:
    """Note that a file is in conflict. Nothing may be written to a store that has one."""
    fix = _BY_HAND if hunk.is_left_open else f"run `memport check --fix`, or {_BY_HAND}"
    if reader.source.is_destination:
        advice = Cause.MEND_FIRST.worded(f"First {fix}.")
        raise reader.source.error(name, _CAUSE, advice, hunk.start + 1)
    message = f"{_CAUSE}, so what they touch was not read"
    reader.note(Code.GIT_CONFLICT, message, name, hunk.start + 1, fix)
