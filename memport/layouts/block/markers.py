"""Finding the two comments that enclose memport's block, and refusing a file that hides them."""

from collections.abc import Sequence

from memport.patterns import pattern
from memport.sources import Source
from memport.text import (
    frontmatter,
    git_markers,
    markdown,
)
from memport.text.markdown import Block

BEGIN, END = "<!-- memport:begin -->", "<!-- memport:end -->"
_MARKER = pattern(r"(?i)\s*<!--\s*memport:(begin|end)\s*-->\s*")


def is_marker(line: str) -> bool:
    return bool(_MARKER.fullmatch(line))


def find(source: Source, name: str, text: str, found: list[Block]) -> tuple[int, int] | None:
    """The positions of the two markers among a file's blocks. Raise if writing there is unsafe."""
    refuse_unclosed(source, name, text, found)
    markers = [
        (position, match[1].lower())
        for position, block in enumerate(found)
        if block.kind == "comment" and (match := _MARKER.fullmatch(block.text))
    ]
    buried = (
        block.start + offset
        for block in found
        if block.kind not in ("comment", "code") and "memport:" in block.text
        for offset, line in enumerate(block.text.split("\n"))
        if _MARKER.fullmatch(line)
    )
    line = next(buried, None)
    if line is None and [word for _, word in markers] in ([], ["begin", "end"]):
        return (markers[0][0], markers[1][0]) if markers else None
    line = found[markers[-1][0]].start if line is None else line
    advice = (
        f"Leave one {BEGIN} and one {END} after it, each on a line of its own after a blank "
        "line, and try again."
    )
    raise source.error(name, "memport's markers are damaged", advice, line + 1)


def with_lost_markers(found: list[Block], title: str) -> list[Block]:
    """Return a file's blocks with markers around the section of a title, if it has none left."""
    headings = [n for n, block in enumerate(found) if block.kind == "heading" and block.level <= 2]
    start = next((n for n in headings if found[n].text == title), None)
    if start is None or any("memport:" in block.text.lower() for block in found):
        return found
    end = next((n for n in headings if n > start), len(found))
    first, last = found[start].start, found[end - 1].end
    inner = [Block("comment", first, first, BEGIN), *found[start:end]]
    return [*found[:start], *inner, Block("comment", last, last, END), *found[end:]]


def marker_lines(lines: Sequence[str]) -> tuple[int, int] | None:
    """Return the lines from the first marker to the last, without parsing what is between."""
    found = [n for n, line in enumerate(lines) if "memport:" in line and _MARKER.fullmatch(line)]
    return (found[0], found[-1] + 1) if len(found) > 1 else None


def conflicted_span(text: str) -> tuple[int, int] | None:
    """Return the lines of the block and of the git conflicts that touch it, if any do."""
    hunks = list(git_markers.hunks(text))
    block = marker_lines(text.split("\n")) if hunks else None
    touching = [one for one in hunks if block and one.start < block[1] and one.end > block[0]]
    if not (block and touching):
        return None
    return min(block[0], touching[0].start), max(block[1], touching[-1].end)


def refuse_unclosed(source: Source, name: str, text: str, found: list[Block]) -> None:
    what, line = ("frontmatter", 1) if frontmatter.is_unclosed(text) else (None, 0)
    if found and not what:
        what, line = markdown.unclosed(found[-1]), found[-1].start + 1
    if what:
        cause = f"this {what} is never closed, and would swallow what memport adds"
        raise source.error(name, cause, "Close it and try again.", line)
