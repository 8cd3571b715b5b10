"""Markdown blocks under their headings: as separate facts, or as whole sections."""

from collections.abc import Iterator
from typing import NamedTuple

from memport.notices import SkipReason
from memport.patterns import pattern
from memport.sources import Reader
from memport.text import kinds
from memport.text.markdown import Block, trim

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
            yield Section(section.topic, None, [heading._replace(kind="text")])


def _is_content(reader: Reader, name: str, block: Block) -> bool:
    if block.kind != "comment":
        return bool(block.text)
    return not (
        _TOOL_MARKER.match(block.text) or reader.skip(COMMENT, block.text, name, block.start + 1)
    )


def _is_statement(reader: Reader, name: str, heading: Block) -> bool:
    """A heading with nothing under it may be the memory itself."""
    if not heading.text or kinds.is_label(heading.text):
        return False
    if len(heading.text.split()) >= _WORDS_IN_A_STATEMENT or not heading.text.isascii():
        return True
    return not reader.skip(EMPTY_HEADING, heading.text, name, heading.start + 1)


def facts(reader: Reader, name: str, found: list[Block]) -> Iterator[tuple[Topic, Block]]:
    """Yield each list item and paragraph, with the headings above it."""
    for section in content(reader, name, found):
        topic = section.path
        for block in separate(section.body):
            yield topic, block


def separate(body: list[Block]) -> Iterator[Block]:
    """Blocks that stand alone: code stays with the text that introduces it."""
    run: list[Block] = []
    for block in body:
        if run and not (block.kind == "code" and block.start - run[-1].end < 3):
            yield _joined(run)
            run = []
        if block.kind != "rule":
            run.append(block)
    if run:
        yield _joined(run)


def _joined(run: list[Block]) -> Block:
    if len(run) == 1:
        return run[0]
    return run[0]._replace(end=run[-1].end, text="\n\n".join(block.text for block in run))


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
