"""The links in a Markdown text that lead to files, and so depend on where the text stands."""

import posixpath
import re
from collections.abc import Callable
from urllib.parse import unquote

from memport.patterns import pattern
from memport.text.markdown import outside_code

_LINK = pattern(
    r"""(?P<opening> \]\( | ^\ {0,3}\[(?!\^)[^\]\n]+\]:[ \t]+ )
        (?P<target> <[^<>\n]+> | (?:[^\s()<]|\([^\s()]*\))+ )
        (?= \) | [ \t]+["'] | [ \t]*$ )""",
    re.MULTILINE | re.VERBOSE,
)
_WIKI_LINK = pattern(r"\[\[([^\[\]|#\n]{1,200})[^\[\]\n]{0,200}\]\]")
FROM_ROOT = "mdc:"  # An editor writes this before a path that starts at the project's root.
_NO_FILE = pattern(rf"(?!{FROM_ROOT})[a-zA-Z][\w+.-]+:|//")
_LEADING_FOLDERS = pattern(rf"^(?:{FROM_ROOT}|~/|\.{{0,2}}/)*")


def has_any(text: str) -> bool:
    """Whether a text is worth searching. This is quick, and may say yes of a text with none."""
    return "](" in text or "]:" in text


def retarget(text: str, change: Callable[[str], str | None]) -> str:
    """Give each link the path that `change` returns for its present one, unless that is None."""

    def changed(link: re.Match[str]) -> str:
        path, mark, anchor = link["target"].strip("<>").partition("#")
        new = change(unquote(path)) if path and not _NO_FILE.match(path) else None
        if new is None or new == unquote(path):
            return link[0]
        target = new.replace("%", "%25").replace("#", "%23") + mark + anchor
        return link["opening"] + (f"<{target}>" if re.search(r"[\s()]", target) else target)

    return outside_code(text, lambda prose: _LINK.sub(changed, prose)) if has_any(text) else text


def paths(text: str) -> list[str]:
    """Return where each link leads, as it is spelled."""
    found: list[str] = []
    retarget(text, found.append)
    return found


def wiki_names(text: str) -> list[str]:
    """Return the names in links such as `[[deploy]]`."""
    return [name.strip() for name in _WIKI_LINK.findall(text)] if "[[" in text else []


def without_paths(text: str) -> str:
    """Return a text that is the same wherever its links lead."""
    return _LINK.sub(r"\g<opening>-", text) if has_any(text) else text


def with_names_only(text: str) -> str:
    """Return a text that is the same from whichever folder its links are spelled."""
    return retarget(text, lambda path: posixpath.basename(_ending(path)) or "-")


def may_lead_alike(text: str, other: str) -> bool:
    """Whether two texts' links may be the same ones, spelled from different folders."""
    pairs = zip(map(_ending, paths(text)), map(_ending, paths(other)), strict=False)
    return all(f"/{a}".endswith(f"/{b}") or f"/{b}".endswith(f"/{a}") for a, b in pairs)


def _ending(path: str) -> str:
    return _LEADING_FOLDERS.sub("", path).rstrip("/")
