"""The passages of a Markdown text: each is a list item, a paragraph, a heading, a row or a line."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from memport.patterns import pattern
from memport.text import markdown, outline
from memport.text.markdown import Block

UNTITLED = "Untitled"
_BULLET, _INDENT = pattern(r"\s*\S+\s+"), pattern(r"\s*")
# A comment that gives a passage's status goes with it, or it would be taken for the next one's.
_STATUS = pattern(r"\bstatus:")
_MARKER = "<!-- memport:"  # No section reaches into or out of memport's block.


def folded(text: str) -> bytes:
    """Spell a text so that letter case, wrapping, emphasis and escapes make no difference.

    The hashes of erased text are made from this, so a change needs a migration.
    """
    return " ".join(folded_letters(text).split()).encode("utf-8", "replace")


def folded_letters(text: str) -> str:
    """Do all of `folded` but for the white space, which takes most of its time."""
    text = text.replace("&#64;", "@").replace("\\", "").replace("*", "").replace("`", "")
    return unicodedata.normalize("NFC", text.casefold())


class _Passage(NamedTuple):
    lines: range
    is_lead_in: bool = False  # Some of the code, table or list that it introduces stays.
    has_bullet: bool = False


def _passages_at(text: str, lines: Collection[int], first_line: int = 0) -> list[_Passage]:
    """Return the smallest passage around each of some lines, which count from 0."""
    found = _blocks(text, first_line)
    passages = list(_passages_in(found, lines))
    gone = {one.lines.start for one in passages if not one.is_lead_in}
    lead_ins = {
        first.start
        for first, rest in outline.lead_ins(found)
        if not gone.issuperset(block.start for block in rest)
    }
    return [
        one._replace(is_lead_in=True) if one.lines.start in lead_ins else one for one in passages
    ]


def _passages_in(found: list[Block], lines: Collection[int]) -> Iterator[_Passage]:
    lines = sorted(lines)
    for block in found:
        whole = range(block.start, block.end)
        if not (here := lines[bisect_left(lines, block.start) : bisect_left(lines, block.end)]):
            continue
        if block.kind == "item" and len(whole) > 1:
            yield from _passages_in_item(block, here)
        elif _can_lose_lines(block, here):
            yield from (_Passage(range(line, line + 1)) for line in here)
        else:
            yield _Passage(whole, has_bullet=block.kind == "item")


def _passages_in_item(item: Block, lines: Collection[int]) -> list[_Passage]:
    """An item goes with its first words, unless those are a lead-in.

    A copy has a lead-in and what follows as one item, and must lose no more than its source.
    """
    inner = _passages_at(item.text, lines, item.start)
    if inner and inner[0].lines.start != item.start:
        return inner
    if inner and inner[0].is_lead_in:
        first, second, *_ = _blocks(item.text, item.start)
        # A list that is nested with no gap only says more about the item.
        if not (second.kind == "item" and second.start == first.end):
            return [inner[0]._replace(has_bullet=True), *inner[1:]]
    return [_Passage(range(item.start, item.end), has_bullet=True)]


def _untitled(line: str, has_bullet: bool) -> str:
    start = (_BULLET if has_bullet else _INDENT).match(line)
    return f"{start[0] if start else ''}{UNTITLED}:"


def _can_lose_lines(block: Block, lines: Collection[int]) -> bool:
    """Whether a table or a piece of code is still one without some of its lines."""
    if markdown.is_table(block.text):
        inner = range(block.start + 2, block.end)
    elif block.kind in ("code", "html"):
        inner = range(block.start + 1, block.end - 1)
    else:
        return False
    return len(lines) < len(inner) and all(line in inner for line in lines)


def _blocks(text: str, first_line: int = 0) -> list[Block]:
    """Split a text that may have any line ends, and bytes that were not UTF-8."""
    plain = text.replace("\r\n", "\n").encode("utf-8", "replace").decode()
    return markdown.blocks(plain, first_line)


def is_bare(text: str) -> bool:
    """Whether a text has nothing but headings."""
    return all(block.kind in ("heading", "rule") for block in _blocks(text))


def without_passages(
    text: str,
    lines: Collection[int],
    is_caption: Callable[[Block], bool] = lambda block: False,
    *,
    pointers: Collection[int] = (),
) -> str:
    """Take out the passage around each of some lines, and each heading that loses all it had.

    A heading among the lines becomes "Untitled" if something is left under it, since that would
    otherwise join the section before. So does a lead-in, unless it is one of the `pointers`. A
    caption only introduces what follows it, and goes with that.
    """
    passages = _passages_at(text, lines) if lines else []
    gone = {line for passage in passages for line in passage.lines}
    found = _blocks(text) if gone else []
    edits = dict.fromkeys(gone, "")
    for comment, block in pairwise(found):
        if block.start in gone and comment.kind == "comment" and _STATUS.search(comment.text):
            edits |= dict.fromkeys(range(comment.start, comment.end), "")
    no_lead_ins = {*pointers, *(block.start for block in found if is_caption(block))}
    old_lines = text.split("\n")
    for place, is_lead_in, has_bullet in passages:
        if is_lead_in and place.start not in no_lead_ins:
            gone.discard(place.start)
            edits[place.start] = _untitled(old_lines[place.start], has_bullet)
    for position, block in reversed(list(enumerate(found))):
        is_heading, is_hit = block.kind == "heading", block.start in gone
        if not (is_heading or is_caption(block)):
            continue
        after = (found[later] for later in range(position + 1, len(found)))
        below = list(_introduced(block, after, is_caption))
        left = [one for one in below if not gone.issuperset(range(one.start, one.end))]
        if is_hit and left and (is_heading or block.text.endswith(":**")):
            gone.discard(block.start)
            edits[block.start] = (
                f"{'#' * block.level} {UNTITLED}" if is_heading else f"**{UNTITLED}:**"
            )
        elif below and not left and block.level != 1:
            gone.update(range(block.start, block.end))
            edits |= dict.fromkeys(range(block.start, block.end), "")
    return with_edits(text, edits)


def _introduced(
    first: Block, after: Iterable[Block], is_caption: Callable[[Block], bool]
) -> Iterator[Block]:
    """Yield the blocks that stand under a heading or a caption."""
    for block in after:
        if block.kind == "heading" and not (first.level and block.level > first.level):
            return
        if block.text.startswith(_MARKER) or (not first.level and is_caption(block)):
            return
        if block.kind != "comment":
            yield block


def with_edits(text: str, edits: Mapping[int, str]) -> str:
    """Replace some lines. An empty text removes one, and the blank line that set it apart."""
    *ended, last = text.split("\n")
    lines = [f"{line}\n" for line in ended] + ([last] if last else [])
    kept: list[str] = []
    is_after_gap = False
    for number, line in enumerate(lines):
        is_spare = is_after_gap and not line.strip() and not (kept and kept[-1].strip())
        new = edits.get(number)
        if new:
            kept.append(new + line[len(line.rstrip("\r\n")) :])
        elif new is None and not is_spare:
            kept.append(line)
        is_after_gap = new == ""
    if is_after_gap and kept and not kept[-1].strip():
        kept.pop()
    return "".join(kept)
