"""An entry as a list item or a caption, with its date and its `paths` in words, and back."""

import re
from typing import NamedTuple

from memport.model import Entry
from memport.patterns import pattern
from memport.text import kinds
from memport.text.dates import SAVED

TOPIC_SEPARATOR = " › "
_GLOBS = r"only for `[^`\n]+`(?:, `[^`\n]+`)*"
_QUALIFIER = pattern(rf"\((?:({SAVED})|({_GLOBS})(?:; ({SAVED}))?)\)")


class Qualified(NamedTuple):
    text: str
    saved: str | None = None
    paths: tuple[str, ...] = ()


def qualify(text: str, saved: str | None, paths: tuple[str, ...] = ()) -> str:
    """Put the limits after a text. If the text itself ends like that, a backslash tells."""
    if found := _find_qualifier(text):
        text = f"{text[: found.start()]}\\{found[0]}"
    words = "; ".join(filter(None, [paths_in_words(paths), saved]))
    if not words:
        return text
    return f"{text}\n\n({words})" if "\n" in text else f"{text} ({words})".lstrip()


def unqualify(text: str) -> Qualified:
    saved, paths = None, ()
    found = _find_qualifier(text)
    if found and not text[found.start() - 1 : found.start()].strip():
        text = text[: found.start()].rstrip()
        saved, paths = found[1] or found[3], tuple(re.findall(r"`([^`]+)`", found[2] or ""))
        found = _find_qualifier(text)
    if found and text[found.start() - 1 : found.start()] == "\\":
        text = text[: found.start() - 1] + found[0]
    return Qualified(text, saved, paths)


def _find_qualifier(text: str) -> re.Match[str] | None:
    if not text.endswith(")"):
        return None
    starts = (text.rfind("("), text.rfind("(only for `"))
    return next(filter(None, (_QUALIFIER.fullmatch(text, at) for at in starts if at >= 0)), None)


def paths_in_words(paths: tuple[str, ...]) -> str:
    globs = ", ".join(f"`{one_line(glob).replace('`', '?') or '*'}`" for glob in paths)
    return f"only for {globs}" if paths else ""


def item(text: str) -> str:
    """Every further line is indented, so nothing in the text can end the item."""
    first, *rest = text.strip().split("\n")
    marker = "-" if first.strip("- \t") else "*"  # Dashes alone would make a rule.
    return "\n".join([f"{marker} {first}", *(f"  {line}" if line else "" for line in rest)]) + "\n"


def one_line(text: str) -> str:
    """For a title or a hook: no line break, and nothing that opens or closes a comment."""
    return " ".join(text.split()).replace("<!--", "<\\!--").replace("-->", "--\\>")


def subject(topic: tuple[str, ...]) -> tuple[str, ...]:
    """The headings that say what an entry is about, not merely what kind it is."""
    return tuple(heading for heading in topic if not kinds.is_label(heading))


def gist(entry: Entry, shown: str, *, description: bool = False) -> str:
    """The wording that an entry has beside its text, less what `shown` already says."""
    parts: list[str] = []
    label = entry.extra.get("label")
    for part in (entry.title, label, entry.hook, entry.description if description else None):
        if not isinstance(part, str) or part == entry.text:
            continue
        said = _words(" ".join([shown, *parts]))
        if part is entry.hook or not _words(part) <= said:
            parts.append(part)
    return one_line(" — ".join(parts))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))
