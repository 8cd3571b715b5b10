"""This module recognises a list that looks like a note, since its header was replaced.

The base still knows it: by its name, or by its facts if it was renamed too. Taken for a note, it
would keep the old text of each fact that another machine has corrected meanwhile.
"""

from collections.abc import Iterator, Sequence

from memport.layouts.folder.pieces import Found
from memport.merge.machines.send import Held
from memport.merge.signature import text_hash
from memport.model import digest
from memport.text import markdown


def unmarked_lists(found: Sequence[Found], base: Sequence[Held]) -> Iterator[str]:
    """Yield the names of the notes that are lists."""
    roles = {held.signature.name: held.signature.project for held in base if held.signature.name}
    heads = {name for name, role in roles.items() if role == "head"}
    lost_facts: set[str] = set()
    if heads - {digest(one.name) for one in found}:
        lost_facts = {held.signature.text for held in base if held.signature.project == "fact"}
        lost_facts -= {text_hash(one.piece.body) for one in found if one.piece.role == "fact"}
    for one in found:
        if one.piece.role != "note" or one.mark:
            continue
        role = roles.get(digest(one.name))
        if role == "head" or (role is None and lost_facts):
            body = one.piece.body
            said = [block for block in markdown.blocks(body) if block.kind != "heading"]
            is_closed = not (said and markdown.unclosed(said[-1]))
            if is_closed and (role == "head" or _is_list_of(body, said, lost_facts)):
                yield one.name


def _is_list_of(body: str, said: Sequence[markdown.Block], facts: set[str]) -> bool:
    """Whether a text is a plain list with half of these facts, or half made of them."""
    lines = body.split("\n")
    known = sum(text_hash("\n".join(lines[one.start : one.end])) in facts for one in said)
    is_plain = all(block.kind == "item" for block in said)
    return is_plain and 2 * known >= min(len(said), len(facts)) > 0
