"""Leaving out the parts of a file that a program writes between two marks of its own."""

from collections.abc import Callable, Iterator

from memport.contract import Reader, SkipReason
from memport.text.markdown import Block


def without_spans(
    reader: Reader,
    name: str,
    found: list[Block],
    reason: SkipReason,
    edges: Callable[[Block], tuple[bool, bool]],
) -> Iterator[Block]:
    """`edges` says whether a block opens such a part, and whether it closes one."""
    span: list[Block] = []
    for block in found:
        opens, closes = edges(block)
        if span or opens:
            span.append(block)
        else:
            yield block
        if span and closes:
            if not reader.skip(reason, "", name, span[0].start + 1):
                yield from span
            span = []
    yield from span  # With no end, nothing tells where a person's text goes on.
