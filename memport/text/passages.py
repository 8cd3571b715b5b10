"""The passages of a Markdown text: each is a list item, a paragraph, a heading, a row or a line."""

import unicodedata
from collections.abc import Collection, Iterator

from memport.text import markdown


def folded(text: str) -> bytes:
    """Spell a text so that letter case, wrapping, emphasis and escapes make no difference.

    The hashes of erased text are made from this, so a change needs a migration.
    """
    text = text.replace("&#64;", "@").replace("\\", "").replace("*", "").replace("`", "")
    words = unicodedata.normalize("NFC", text.casefold()).split()
    return " ".join(words).encode("utf-8", "replace")


def passages_at(text: str, lines: Collection[int], first_line: int = 0) -> Iterator[range]:
    """Yield the lines of the smallest passage around each of some lines, which count from 0."""
    for block in markdown.blocks(text, first_line):
        whole = range(block.start, block.end)
        if not (here := [line for line in lines if line in whole]):
            continue
        if block.kind == "item" and len(whole) > 1 and block.start not in here:
            inner = list(passages_at(block.text, here, block.start))
            is_own_text = not inner or inner[0].start == block.start
            yield from [whole] if is_own_text else inner
        elif _can_lose_lines(block, here):
            yield from (range(line, line + 1) for line in here)
        else:
            yield whole


def _can_lose_lines(block: markdown.Block, lines: Collection[int]) -> bool:
    """Whether a table or a piece of code is still one without some of its lines."""
    if markdown.is_table(block.text):
        inner = range(block.start + 2, block.end)
    elif block.kind in ("code", "html"):
        inner = range(block.start + 1, block.end - 1)
    else:
        return False
    return len(lines) < len(inner) and all(line in inner for line in lines)


def without_lines(text: str, gone: Collection[int]) -> str:
    """Take lines out, and the blank line that set them apart. All other characters stay."""
    *ended, last = text.split("\n")
    lines = [f"{line}\n" for line in ended] + ([last] if last else [])
    kept: list[str] = []
    is_after_gap = False
    for number, line in enumerate(lines):
        is_spare = is_after_gap and not line.strip() and not (kept and kept[-1].strip())
        if number not in gone and not is_spare:
            kept.append(line)
        is_after_gap = number in gone
    if is_after_gap and kept and not kept[-1].strip():
        kept.pop()
    return "".join(kept)
