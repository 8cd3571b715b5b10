"""Index lines: `- [Label](file.md) — hook`, and the looser ways in which people point to a file."""

from collections.abc import Callable
from typing import NamedTuple

from memport.patterns import pattern
from memport.text.bullets import one_line

Resolve = Callable[[str], str | None]

_LABEL = r"[^\[\]\\]*(?:(?:\\.|\[[^\[\]]*\])[^\[\]\\]*)*"
_TARGET = r"<[^<>\n]+>|(?!\))[^()\n]*(?:\([^()\n]*\)[^()\n]*)*"
_LINK = pattern(rf"(?<!\\)\[({_LABEL})\]\(({_TARGET})\)")
_FILE_NAME = pattern(r"(?<![\w./-])[\w./-]+\.md(?![\w/-])")
_LEADING_NAME = pattern(r"[`*]*([\w./-]+\.md)[`*]*(?=$|:| +[-—–])")
_SEPARATOR = pattern(r"[*_]{0,2}\s*(?:(?:[—–:：]|--?(?=\s))\s*)?")
_WORD = pattern(r"[^\W_]")
_ESCAPE = pattern(r"\\([\[\]\\])")
_SCHEME = pattern(r"[a-zA-Z][\w+.-]+:|#")


class Link(NamedTuple):
    file: str
    label: str | None
    hook: str | None


def bracketed(label: str) -> str:
    """Return a label as it stands in a link."""
    escaped = label.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return f"[{one_line(escaped)}]"


def line(label: str, target: str, hook: str) -> str:
    target = f"<{target}>" if any(character in target for character in " ()") else target
    return f"- {bracketed(label)}({target})" + (f" — {one_line(hook)}\n" if hook else "\n")


def pointers(text: str, resolve: Resolve) -> list[Link]:
    """The files that a line points to, if pointing is all that it does."""
    first = _LINK.search(text)
    if first is None:
        bare = _LEADING_NAME.match(text)
        file = bare and resolve(bare[1])
        return [Link(file, None, _hook(text[bare.end() :]))] if bare and file else []
    before, after = text[: first.start()], text[first.end() :]
    file = None if before and _WORD.search(before) else resolve(_target(first[2]))
    if file is None:
        return []
    if "](" in after and not _WORD.search(_LINK.sub("", after)):
        row = [(resolve(_target(target)), label) for label, target in _LINK.findall(text)]
        if all(name for name, _ in row):
            return [Link(name, _label(label), None) for name, label in row if name]
    return [Link(file, _label(before.rstrip("*_") + first[1]), _hook(after))]


def relabelled(row: str, label_for: Callable[[str, str], str | None]) -> str:
    """Give each link of a row the label for its old one and its target. None drops a link."""
    first, second, *_ = found = list(_LINK.finditer(row))
    labels = ((label_for(one[1], _target(one[2])), one[2]) for one in found)
    kept = [f"[{label}]({target})" for label, target in labels if label is not None]
    if kept == [one[0] for one in found]:
        return row
    between = row[first.end() : second.start()]
    return row[: first.start()] + between.join(kept) + row[found[-1].end() :] if kept else ""


def targets(text: str) -> list[str]:
    """Where a text's links lead, web addresses aside."""
    found = (_target(target) for _, target in _LINK.findall(text))
    return [target for target in found if not _SCHEME.match(target)]


def is_local(target: str) -> bool:
    """Whether a link starts at its own file, and not at the web or at the home."""
    return not (_SCHEME.match(target) or target.startswith(("~/", "$")))


def file_names(text: str) -> list[str]:
    return _FILE_NAME.findall(text)


def _target(raw: str) -> str:
    return raw[1:-1] if raw.startswith("<") else raw.partition(' "')[0].strip()


def _label(raw: str) -> str | None:
    label = (_ESCAPE.sub(r"\1", raw) if "\\" in raw else raw).strip()
    return (label.replace("**", "") if label.endswith("**") else label) or None


def _hook(after: str) -> str | None:
    separator = _SEPARATOR.match(after)
    return after[separator.end() if separator else 0 :] or None
