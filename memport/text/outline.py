"""Markdown blocks under their headings: as separate facts, or as whole sections."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from memport.notices import SkipReason
from memport.patterns import pattern
from memport.sources import Reader
from memport.text import kinds
from memport.text.markdown import Block, blocks, is_table, trim

Topic = tuple[str, ...]
TITLE = SkipReason("a title")
COMMENT = SkipReason("a comment")
EMPTY_HEADING = SkipReason("an empty heading")
_TOOL_MARKER = pattern(
    r"(?i)\s*<!--[^\n]{0,60}(?<![a-z])(?:begin|start|end)(?![a-z])[^\n]{0,60}-->$"
)
_PLAIN_TITLE = pattern(
    r"(?i)(?:\S+ ){0,4}\S*(?:memor|index|notes|메모리|记忆|記憶|メモリ)\S*(?: \S+){0,3}"
)
_WORDS_IN_A_STATEMENT = 4
_CLOSED_SENTENCE = pattern(r"[.!?。！？][*_)\"”']*$")
_POINTS_AHEAD = pattern(r"(?i)\b(?:following|follows|below|these|this order)\b[^.]*\.$")
_ENDS_IN_COLON = pattern(r"[:：][*_]*$")


class Section(NamedTuple):
    topic: Topic  # The headings above its own.
    heading: Block | None
    body: list[Block]

    @property
    def path(self) -> Topic:
        return (*self.topic, self.heading.text) if self.heading else self.topic


def sections(found: list[Block]) -> list[Section]:
    result = [Section((), None, [])]
    above: list[Block] = []
    for block in found:
        if block.kind != "heading":
            result[-1].body.append(block)
            continue
        above = [heading for heading in above if heading.level < block.level]
        result.append(Section(tuple(heading.text for heading in above), block, []))
        above.append(block)
    return result


def without_title(reader: Reader, name: str, found: list[Block]) -> list[Block]:
    """Drop an index's title: its first heading, if that is its only one of level 1."""
    headings = [block for block in found if block.kind == "heading"]
    if not headings or [block for block in headings if block.level == 1] != headings[:1]:
        return found
    title = headings[0]
    if _PLAIN_TITLE.fullmatch(title.text) or reader.skip(TITLE, title.text, name, title.start + 1):
        return [block for block in found if block is not title]
    return found


def content(reader: Reader, name: str, found: list[Block]) -> Iterator[Section]:
    """Yield the sections that say something. Comments and empty headings are reported."""
    every = sections(found)
    for section, following in zip(every, [*every[1:], None], strict=True):
        body = [block for block in section.body if _is_content(reader, name, block)]
        heading = section.heading
        is_parent = following is not None and len(following.topic) > len(section.topic)
        if any(block.kind != "rule" for block in body):
            yield section._replace(body=body)
        elif heading and not is_parent and _is_statement(reader, name, heading):
            yield Section(section.topic, None, [heading._replace(kind="statement")])


def _is_content(reader: Reader, name: str, block: Block) -> bool:
    if block.kind != "comment":
        return bool(block.text)
    return not (
        _TOOL_MARKER.match(block.text) or reader.skip(COMMENT, block.text, name, block.start + 1)
    )


def _is_statement(reader: Reader, name: str, heading: Block) -> bool:
    """A heading with nothing under it may be the memory itself."""
    if heading.text in ("", name.rpartition("/")[2]) or kinds.is_label(heading.text):
        return False
    if len(heading.text.split()) >= _WORDS_IN_A_STATEMENT or not heading.text.isascii():
        return True
    return not reader.skip(EMPTY_HEADING, heading.text, name, heading.start + 1)


def facts(
    reader: Reader,
    name: str,
    found: list[Block],
    stands_alone: Callable[[Block], bool] = lambda block: False,
) -> Iterator[tuple[Topic, Block]]:
    """Yield each passage that can be read by itself, with the headings above it.

    If an item `stands_alone`, its list is taken apart, and the lead-in counts as a heading.
    """
    for section in content(reader, name, found):
        for run in _runs(section.body):
            if len(run) == 1 or not any(map(stands_alone, run)):
                yield section.path, _joined(run)
                continue
            topic = section.path
            if _is_label(run[0]) and not stands_alone(run[0]):
                topic += (" ".join(run.pop(0).text.replace("**", "").split()).rstrip(":："),)
            for part in _runs(run, joins_lists=False):
                yield topic, _joined(part)


def separate(body: list[Block]) -> Iterator[Block]:
    """Yield the passages that can be read by themselves.

    A list, a table or code stays with the text that introduces it, and numbered steps together.
    """
    return map(_joined, _runs(body))


def lead_ins(body: list[Block]) -> Iterator[tuple[Block, list[Block]]]:
    """Yield each paragraph or bullet that introduces other blocks, with those."""
    for first, *rest in _runs(body):
        is_step = first.number and rest and rest[0].kind == "item"
        if rest and first.kind in ("text", "item") and not is_step:
            yield first, rest


class LeadIns:
    """Tells what introduces each list and table of a text, for a reader who starts within one."""

    def __init__(self, text: str) -> None:
        self._runs = [run for run in _runs(blocks(text)) if run[1:] or is_table(run[0].text)]

    def at(self, line: int) -> str:
        place = bisect_left(self._runs, line, key=lambda run: run[0].start)
        if not place or line >= self._runs[place - 1][-1].end:
            return ""
        run = self._runs[place - 1]
        first, last = run[0], run[-1]
        lead_in = (
            f"{first.text}\n\n" if run[1:] and first.kind == "text" and first.end <= line else ""
        )
        is_in_table = last.start + 1 < line and is_table(last.text)
        return lead_in + ("\n".join(last.text.split("\n", 2)[:2]) + "\n" if is_in_table else "")


def _runs(body: list[Block], *, joins_lists: bool = True) -> Iterator[list[Block]]:
    run: list[Block] = []
    for block in body:
        is_its_code = bool(run) and block.kind == "code" and block.start - run[-1].end < 3
        if run and not (is_its_code or (joins_lists and _goes_on(run, block))):
            yield run
            run = []
        if block.kind != "rule":
            run.append(block)
    if run:
        yield run


def _goes_on(run: list[Block], block: Block) -> bool:
    """Whether a block would lose its meaning apart from those before it."""
    first, last = run[0], run[-1]
    if block.kind == "text" and is_table(block.text):
        return last.kind == "text" and _introduces(last, block)
    if block.kind == "text":  # Paragraphs may stand for the items of a list.
        is_prose = all(one.kind == "text" and not is_table(one.text) for one in run)
        return is_prose and _announces(first) and not _announces(block)
    if block.kind != "item":
        return False
    if last.kind == "text":
        return _introduces(last, block)
    if first.kind == "item" and not first.number:
        # A bullet such as "Never do these:" may head a list that its writer did not indent.
        is_lead_in = last.kind == "item" and _ENDS_IN_COLON.search(first.text)
        return bool(is_lead_in) and not _ENDS_IN_COLON.search(block.text)
    return any(one.kind == "item" for one in run)


def _introduces(text: Block, following: Block) -> bool:
    if is_table(text.text):
        return False
    is_closed = _CLOSED_SENTENCE.search(text.text[-20:]) and not text.text.endswith("**")
    return not is_closed or text.end == following.start or bool(_POINTS_AHEAD.search(text.text))


def _announces(block: Block) -> bool:
    return _is_label(block) or bool(_POINTS_AHEAD.search(block.text) and "these" not in block.text)


def _is_label(block: Block) -> bool:
    is_bold = block.text.startswith("**") and block.text.endswith("**")
    return block.kind == "text" and (is_bold or bool(_ENDS_IN_COLON.search(block.text)))


def _joined(run: list[Block]) -> Block:
    first = run[0]
    if len(run) == 1:
        return first
    has_list = any(block.kind == "item" for block in run[1:])
    parts = [_with_marker(first) if has_list and first.number else first.text]
    for before, block in pairwise(run):
        is_tight = before.kind == block.kind == "item" and before.end == block.start
        parts += ["\n" if is_tight and (first.number or before is not first) else "\n\n"]
        parts += [_with_marker(block) if block.kind == "item" else block.text]
    return first._replace(end=run[-1].end, text="".join(parts))


def _with_marker(item: Block) -> str:
    marker = f"{item.number or '-'} "
    first, *rest = item.text.split("\n")
    return "\n".join([marker + first, *(line and " " * len(marker) + line for line in rest)])


def text_of(section: Section, lines: list[str]) -> str:
    """A section's body word for word, less the blocks that were taken out of it."""
    body = section.body
    first = next(n for n, block in enumerate(body) if block.kind != "rule")
    last = max(n for n, block in enumerate(body) if block.kind != "rule")
    kept: list[str] = []
    position = body[first].start
    for block in body[first : last + 1]:
        gap = lines[position : block.start]
        kept += [""] if any(line.strip() for line in gap) else gap
        kept += lines[block.start : block.end]
        position = block.end
    return trim("\n".join(kept))
