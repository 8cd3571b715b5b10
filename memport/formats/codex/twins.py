"""A user's entry stands twice in a Codex home: in a file, and in the block. Either may be edited.

The two are still one entry then, whose text is the edited one.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from memport.contract import Located
from memport.model import Entry, digest
from memport.text import relative_links
from memport.text.likeness import Sketcher, clear_pairs


class Twins(NamedTuple):
    """The two places of an entry, which no longer have the same text."""

    in_folder: Located
    inline: Located
    is_edited_inline: bool


def may_stand_twice(entry: Entry) -> bool:
    """The block's copy is known by its text, which a link would make differ from the file's."""
    return not relative_links.paths(entry.text)


def edited(
    in_folder: Sequence[Located], inline: Sequence[Located], is_as_written: Callable[[Entry], bool]
) -> Iterator[Twins]:
    """Pair the entries that have no equal in the other place, if just one of the two is edited."""
    for one, other in _alike(in_folder, inline):
        if (is_old := is_as_written(one.entry)) != is_as_written(other.entry):
            yield Twins(one, other, is_old)


def _alike(
    in_folder: Sequence[Located], inline: Sequence[Located]
) -> Iterator[tuple[Located, Located]]:
    """Notes are paired by their titles, and facts by their words."""
    by_title = defaultdict(list)
    for one in in_folder:
        by_title[one.entry.title].append(one)
    facts = by_title.pop(None, [])
    for other in inline:
        if len(namesakes := by_title.pop(other.entry.title, [])) == 1:
            yield namesakes[0], other
    lines = [other for other in inline if not other.entry.is_note]
    if facts and lines:
        sketch = Sketcher(digest).sketch
        sketches = ([sketch(one.entry.text) for one in side] for side in (facts, lines))
        yield from ((facts[n], lines[m]) for n, m in clear_pairs(*sketches))
