"""An entry as a list item or a caption, with its date and its `paths` in words, and back."""

import re
from typing import NamedTuple

from memport.model import Entry
from memport.patterns import pattern
from memport.text import conditions, kinds
from memport.text.dates import SAVED

TOPIC_SEPARATOR = " › "
_COMPARED = 1500  # A summary of a longer text is worth showing even if it has no word of its own.
_DECISIVE = {"no", "not", "never", "don", "only", "alway", "excep", "unle", "witho"}
_FILLERS = {"a", "an", "and", "are", "at", "for", "in", "is", "it", "of", "on", "the", "to"}
_GLOBS = r"only for `[^`\n]+`(?:, `[^`\n]+`)*"
_QUALIFIER = pattern(rf"\((?:({SAVED})|({_GLOBS})(?:; ({SAVED}))?)\)")


class Qualified(NamedTuple):
    text: str
    saved: str | None = None
    paths: tuple[str, ...] = ()


def qualify(text: str, saved: str | None, paths: tuple[str, ...] = ()) -> str:
    """Put the date and paths after a text. If the text ends like that itself, it is escaped."""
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
    return tuple(heading for heading in topic if not kinds.is_implied(heading))


def own_headings(topic: tuple[str, ...]) -> tuple[str, ...]:
    """Return a topic without the headings that a product puts over anyone's memories."""
    return tuple(heading for heading in topic if not kinds.is_label(heading))


def label_of(note: Entry) -> str | None:
    """Return what an index called a note, unless that is its title or only the name of its file."""
    label = note.extra.get("label")
    return label if isinstance(label, str) and label.strip("`") != note.file else None


def captions(entry: Entry, shown: str, *, description: bool = False) -> str:
    """Return the wording that an entry has beside its text, less what only repeats.

    `shown` is what stands above the text already.
    """
    parts: list[str] = []
    names = (None if entry.title == entry.file else entry.title, label_of(entry))
    summaries = (entry.hook, entry.description if description else None)
    for part, text in [*((one, "") for one in names), *((one, entry.text) for one in summaries)]:
        if isinstance(part, str) and part != entry.text:
            said = " ".join([shown, *parts, text[:_COMPARED]])
            is_condition = part is entry.hook and conditions.of(entry)
            if is_condition or _says_more(part, said, is_summary=bool(text)):
                parts.append(part)
    return one_line(" — ".join(parts))


def _says_more(words: str, said: str, *, is_summary: bool) -> bool:
    """A mere rewording has few words of its own, and no new number or "not"."""
    own = _stems(words)
    new = own - _stems(said)
    is_rewording = is_summary and 4 * len(new) <= len(own) and new.isdisjoint(_DECISIVE)
    is_rewording = is_rewording and all(word.isalpha() and word.isascii() for word in new)
    return bool(new) and not is_rewording


def description_adds_much(entry: Entry) -> bool:
    """Whether a description says more than its entry's hook, which is mostly a rewording of it."""
    if not (entry.hook and entry.description):
        return not entry.hook
    own = _stems(entry.description)
    return 2 * len(own - _stems(f"{entry.title} {entry.hook} {entry.text[:_COMPARED]}")) > len(own)


def _stems(text: str) -> set[str]:
    """Return the words that carry meaning, cut so that "deploys" and "deployed" are one."""
    words = set(re.findall(r"[^\W_]+", text.lower())) - _FILLERS
    return {
        word[:5].rstrip("s") or word if word.isalpha() and word.isascii() else word
        for word in words
    }
