"""Keeping an `@` in an entry from being taken for a `@path` import."""

from collections.abc import Callable

from memport.patterns import pattern
from memport.text.markdown import events

# An `@` that starts a word or follows markup, with the backslashes before it.
_AT = pattern(r"(?<!\\)(?:(\\+)|(?<![^\W_])(?:(?<!/)|(?<=\\/)))@")
_ESCAPED_AT = pattern(r"(?<!\\)((?:\\\\)*)\\@")

ImportRule = Callable[[str], list[str]]


def escape(text: str) -> str:
    return _outside_code(text, escape_everywhere) if "@" in text else text


def unescape(text: str) -> str:
    return _outside_code(text, unescape_everywhere) if "\\@" in text else text


def escape_everywhere(text: str) -> str:
    """For a caption, which has no side file to fall back on: code spans too."""
    return _AT.sub(lambda match: (match[1] or "") * 2 + "\\@", text) if "@" in text else text


def unescape_everywhere(text: str) -> str:
    return _ESCAPED_AT.sub(lambda match: match[1][::2] + "@", text)


def _outside_code(text: str, change: Callable[[str], str]) -> str:
    data = text.encode()
    pieces, position = [], 0
    for event, span in events(text):
        if span["start"] >= position and _is_literal(event):
            pieces.append(change(data[position : span["start"]].decode()))
            pieces.append(data[span["start"] : span["end"]].decode())
            position = span["end"]
    return "".join([*pieces, change(data[position:].decode())])


def _is_literal(event: object) -> bool:
    if not isinstance(event, dict):
        return False
    started = event.get("Start")
    return (
        "Code" in event
        or "InlineHtml" in event
        or (isinstance(started, dict) and "CodeBlock" in started)
    )


def no_imports(text: str) -> list[str]:
    return []
