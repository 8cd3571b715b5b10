"""How much of `MEMORY.md` Claude Code loads."""

from typing import NamedTuple

from memport.layouts.budget import utf16_size
from memport.layouts.folder import INDEX
from memport.sources import Source
from memport.text import frontmatter, markdown

MOST_LINES = 200
MOST_UNITS = 25_000
EASY_LINES = 140  # Past this, the client tells the model to prune the index.


class Load(NamedTuple):
    lines: int  # As the client counts them.
    units: int
    cut: int  # The first line of the file that does not load; past the end if all do.
    blank_at_end: int  # They start to count when more is appended.
    newline: str

    @property
    def fullness(self) -> float:
        return max(self.lines / MOST_LINES, self.units / MOST_UNITS)


def load_of(source: Source) -> Load:
    text = source.text(INDEX) if source.has(INDEX) else ""
    newline = "\r\n" if text and b"\r\n" in source.data(INDEX) else "\n"
    every = text.removesuffix("\n").split("\n")
    _, body, first = frontmatter.split(text)
    found = markdown.blocks(body, first) if "<!--" in body else []
    free = {n for block in found if block.kind == "comment" for n in range(block.start, block.end)}
    counted = [n for n in range(first, len(every)) if n not in free]
    filled = [position for position, n in enumerate(counted) if every[n].strip()]
    if not filled:
        return Load(0, 0, len(every) + 1, 0, newline)
    units, cut = -len(newline), len(every) + 1
    for lines, n in enumerate(counted[filled[0] : filled[-1] + 1], 1):
        units += utf16_size(every[n]) + len(newline)
        if lines > MOST_LINES or units > MOST_UNITS:
            cut = min(cut, n)
    return Load(filled[-1] - filled[0] + 1, units, cut, len(counted) - 1 - filled[-1], newline)
