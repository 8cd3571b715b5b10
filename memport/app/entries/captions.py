"""This module changes a note's captions where they stand: in its header, heading and index line."""

import posixpath
import re
from collections.abc import Mapping
from urllib.parse import unquote

from memport.model import Entry
from memport.text import frontmatter, links
from memport.text.passages import with_edits

_HEADER_KEYS = ("name", "title", "description", "hook")


def captions_of(entry: Entry) -> dict[str, str]:
    """Return a note's captions by their names. The label is the words of its link in an index."""
    every = {
        "title": entry.title,
        "description": entry.description,
        "label": entry.extra.get("label"),
        "hook": entry.hook,
    }
    return {name: words for name, words in every.items() if words and entry.is_note}


def with_captions(entry: Entry, captions: Mapping[str, str]) -> Entry:
    """Return the entry with other captions. An empty one is taken away."""
    fields = {name: words or None for name, words in captions.items()}
    extra = dict(entry.extra)
    if "label" in fields:
        del extra["label"]
        if (label := fields.pop("label")) and label != fields.get("title", entry.title):
            extra["label"] = label
    return entry.but(**fields, extra=extra)


def rewordings(old: Entry, new: Entry) -> dict[str, str]:
    """Return the new words of each caption that has changed, by its old words."""
    now = {"label": new.title or "", **captions_of(new)}
    pairs = ((words, now.get(name, "")) for name, words in captions_of(old).items())
    return {was: words for was, words in pairs if was != words}


def in_own_file(text: str, entry: Entry, reworded: Mapping[str, str]) -> str:
    """Return a note's file with the new words in its header, or in its section's heading."""
    plain, edits = text.replace("\r\n", "\n"), dict[int, str]()
    if entry.file:
        fields = frontmatter.split(plain).fields
        for key in _HEADER_KEYS:
            was, span = fields.get(key), frontmatter.span_of(plain, key)
            if span and isinstance(was, str) and was in reworded:
                edits |= dict.fromkeys(range(*span), "")
                edits[span[0]] = frontmatter.lines({key: reworded[was]}).rstrip("\n")
    elif entry.title and entry.title in reworded and entry.origin.line:
        number = entry.origin.line - 1
        edits[number] = plain.split("\n")[number].replace(entry.title, reworded[entry.title], 1)
    return with_edits(text, edits)


def in_index(text: str, index: str, file: str, reworded: Mapping[str, str]) -> str:
    """Return an index with the new words in each line that points to a file."""

    def resolve(target: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(index), unquote(target)))

    edits = {}
    for number, line in enumerate(text.replace("\r\n", "\n").split("\n")):
        item = re.sub(r"^\s*(?:[-*+]|\d+[.)])\s+", "", line)
        found = links.pointers(item, resolve)
        if len(found) != 1 or found[0].file != file:
            continue
        _, label, hook = found[0]
        new = line
        if hook and hook in reworded:
            start, _, end = new.rpartition(hook)
            new = start + reworded[hook] + end if reworded[hook] else start.rstrip(" —–:：-")
        if label and label in reworded:
            new = new.replace(f"[{label}]", links.bracketed(reworded[label]), 1)
        if new != line:
            edits[number] = new
    return with_edits(text, edits)
