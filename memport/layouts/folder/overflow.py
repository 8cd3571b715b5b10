"""This module shortens an index, by moving its last lines word for word into a sub-index."""

from memport.contract.workspace import Workspace
from memport.layouts.folder import captions, topic_files
from memport.layouts.folder.reader import SUB_INDEX
from memport.text import frontmatter, links, markdown, names

_SPARE_LINES = 20  # These are for the line that points to the sub-index, and for new notes.


def move_end(workspace: Workspace, index: str, cut: int) -> None:
    """Plan to move all from a little before the line `cut` on, which counts from 0."""
    text = workspace.source.text(index)
    lines = text.removesuffix("\n").split("\n")
    _, body, first_line = frontmatter.split(text)
    found = markdown.blocks(body, first_line)
    staying = [block for block in found if block.end <= max(cut - _SPARE_LINES, cut // 2)]
    while staying and staying[-1].kind == "heading":
        staying.pop()
    start = staying[-1].end if staying else first_line
    # A first heading of the top level is the index's title, and no topic.
    headings = [one for n, one in enumerate(staying) if one.level > (0 if n else 1)]
    above = _headings_above(found[len(staying)], headings)
    moved = above + markdown.trim("\n".join(lines[start:])) + "\n"
    pointers = (link for one in found[len(staying) :] for link in links.pointers(one.text, str))
    caption = captions.of_index(link.label or "" for link in pointers)
    name = names.Names(workspace.source.children()).take(SUB_INDEX, ".md")
    workspace.write(name, topic_files.index(name, caption, moved).encode())
    pointer, draft = links.line(caption.label, name, caption.hook), workspace.draft(index)
    draft.replace(start, len(lines), "" if headings else pointer)
    # Under a heading, the pointer would give that topic to everything in the sub-index.
    for first in headings[:1]:
        draft.replace(first.start, first.start + 1, f"{pointer}\n{lines[first.start]}\n")
    workspace.save_drafts()


def _headings_above(block: markdown.Block, earlier: list[markdown.Block]) -> str:
    """Return the headings that a block stands under, given all those before it."""
    above: list[markdown.Block] = []
    for one in (*earlier, block):
        above = [*(up for up in above if not one.level or up.level < one.level), one]
    return "".join(f"{'#' * one.level} {one.text}\n\n" for one in above[:-1])
