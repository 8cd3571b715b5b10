"""What the pointer to a topic file says: a label and a hook, in the source's own words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memport.model import Entry
from memport.patterns import pattern
from memport.secrets import MASK, mask
from memport.text import bullets, links

LONGEST_LIST = 200  # The words that are picked from several entries take at most so many bytes.
_BINDING = "Read before starting work."
_MORE_LABEL = "More memories"
_MORE_HOOK = "look here for anything not listed above"
_MOST_EXAMPLES = 90
_LOOKED_AT = 5000  # A secret that starts in the first words of a text ends within so many letters.
_MARKUP = pattern(
    rf"""(?P<mask>{re.escape(MASK)}) | ^[ \t]*(?:\#+|[-*+>]|\d+[.)])[ \t]+ | ```\w* | [*`|<>\[\]\\]+
         | (?<!\w)_+ | _+(?!\w) | :?-{{3,}}:?""",
    re.MULTILINE | re.VERBOSE,
)


class Caption(NamedTuple):
    label: str
    hook: str


def opening(text: str, width: int) -> str:
    """Return the first words of a text without its markup, which a cut could leave open."""
    start = links.labels_only(mask(text[:_LOOKED_AT])[: width * 4])
    line = " ".join(_MARKUP.sub(lambda found: found["mask"] or "", start).split())
    if len(line) <= width:
        return line
    whole_words = line[:width].rpartition(" ")[0]
    return (whole_words if len(whole_words) > width // 2 else line[:width]).rstrip(",;:") + "…"


def title_of(note: Entry) -> str:
    return bullets.label_of(note) or note.title or opening(note.text, 40)


def of_note(note: Entry) -> Caption:
    title = title_of(note)
    own = (words for words in (note.hook, note.description) if words and words != title)
    hook = bullets.one_line(next(own, None) or opening(note.text, 80))
    label = bullets.TOPIC_SEPARATOR.join([*bullets.subject(note.topic), title])
    return Caption(label, bullets.qualify(hook, None, note.paths) if note.paths else hook)


def group_label(fact: Entry) -> str:
    plural = "Instructions" if fact.kind == "instruction" else f"{fact.kind.title()} facts"
    return bullets.TOPIC_SEPARATOR.join(fact.topic) or plural


def document_name(entry: Entry) -> str:
    """Return the words that tell an entry's document from others, such as "api style"."""
    *folders, file = (entry.document or "").split("/")
    stem = file.lstrip(".").partition(".")[0]
    if not stem.isupper():
        return re.sub(r"[-_]+", " ", stem)
    # A name in capitals is one that a client looks for in every folder.
    return " ".join([*(name for name in folders[-2:] if name[0] != "."), stem.lower(), "md"])


def of_several(entries: Sequence[Entry], *, is_document: bool) -> Caption:
    """Return the caption of a group of facts, or of the sections of a document."""
    first = entries[0]
    if is_document:
        label, contents = _outline_of(entries)
    else:
        label = group_label(first)
        contents = (opening(entry.text, 60) for entry in entries)
    paths = first.paths if is_document else ()
    is_binding = first.kind == "instruction" or is_document
    description = opening(first.description or "", 120).rstrip(".")
    parts = [
        _BINDING if is_binding and not paths else "",
        description and f"{description}.",
        f"Covers: {_listed(contents, LONGEST_LIST)}",
    ]
    return Caption(
        bullets.one_line(label), bullets.qualify(" ".join(filter(None, parts)), None, paths)
    )


def _outline_of(entries: Sequence[Entry]) -> tuple[str, Iterator[str]]:
    """Return the headings that all sections share, and the words for what comes below those."""
    paths = [(*one.topic, one.title) if one.title else one.topic for one in entries]
    depth = next(
        (n for n, level in enumerate(zip(*paths, strict=False)) if len(set(level)) > 1),
        min(map(len, paths)),
    )
    label = bullets.TOPIC_SEPARATOR.join(paths[0][:depth])
    has_headings = any(path[depth:] for path in paths)
    contents = (
        opening(path[depth] if path[depth:] else entry.text, 60)
        for entry, path in zip(entries, paths, strict=True)
        if path[depth:] or not has_headings
    )
    return label or document_name(entries[0]).capitalize().replace(" md", ".md"), contents


def of_index(labels: Iterable[str]) -> Caption:
    """Return the caption of a sub-index, whose lines have these labels."""
    examples = _listed((opening(label, 30) for label in labels), _MOST_EXAMPLES)
    return Caption(_MORE_LABEL, f"{_MORE_HOOK}, such as {examples}" if examples else _MORE_HOOK)


LONGEST_OF_INDEX = Caption(_MORE_LABEL, f"{_MORE_HOOK}, such as {'x' * _MOST_EXAMPLES}; …")


def _listed(parts: Iterable[str], size: int) -> str:
    """Join as many different parts as fit in so many bytes."""
    taken: list[str] = []
    for part in filter(None, (part.rstrip(".:;") for part in parts)):
        if part not in taken:
            size -= len(part.encode()) + 2
            if size < 0 and taken:
                return "; ".join([*taken, "…"])
            taken.append(part)
    return "; ".join(taken)
