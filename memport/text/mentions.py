"""`@path` imports: finding them as a client does, and keeping an entry's `@` from being one."""

import re
from collections.abc import Callable, Iterator

from memport.patterns import pattern
from memport.text.markdown import events

# An `@` that starts a word or follows markup, with the backslashes before it.
_AT = pattern(r"(?<!\\)(?:(\\+)|(?<![^\W_])(?:(?<!/)|(?<=\\/)))@")
_ESCAPED_AT = pattern(r"(?<!\\)((?:\\\\)*+)\\@")
_CLAUDE_IMPORT = pattern(r"(?<!\S)@((?:[\w.~-]|/(?=\S))(?:\\ |[^\s\\])*)", re.ASCII)
_GEMINI_IMPORT = pattern(r"(?<!\S)@([A-Za-z./]\S*)")
_BACKTICKS = pattern(r"(?<!`)(`{1,20}+)(?!`).*?\1", re.DOTALL)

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


def claude_imports(text: str) -> list[str]:
    if "@" not in text:
        return []
    paths = (path for run in _scanned_by_claude(text) for path in _CLAUDE_IMPORT.findall(run))
    return [path.replace("\\ ", " ").partition("#")[0].rstrip(".,") for path in paths]


def _scanned_by_claude(text: str) -> Iterator[str]:
    """Runs of text. In a list item the client also scans code spans and comments."""
    data = text.encode()
    items = hidden_until = 0
    start = end = 0
    for event, span in events(text):
        if not isinstance(event, dict) or span["start"] < hidden_until:
            continue
        started = event.get("Start")
        items += (started == "Item") - (event.get("End") == "Item")
        if isinstance(started, dict) and ("CodeBlock" in started or "Table" in started):
            hidden_until = span["end"]
        elif "Text" in event:
            escaped = data[span["start"] - 1 : span["start"] + 1] == b"\\@"
            if span["start"] != end or escaped:
                yield data[start:end].decode()
                start = span["start"] - escaped
            end = span["end"]
        elif items and ("Code" in event or "InlineHtml" in event or "Html" in event):
            yield data[span["start"] : span["end"]].decode()
    yield data[start:end].decode()


def gemini_imports(text: str) -> list[str]:
    """Gemini CLI spares only what stands between backticks."""
    return _GEMINI_IMPORT.findall(_BACKTICKS.sub("code", text)) if "@" in text else []


def no_imports(text: str) -> list[str]:
    return []
