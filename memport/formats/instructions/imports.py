"""Finding the `@path` imports in a text, as each client does."""

import re
from collections.abc import Iterator

from memport.patterns import pattern
from memport.text.markdown import events

_CLAUDE_IMPORT = pattern(r"(?<!\S)@((?:[\w.~-]|/(?=\S))(?:\\ |[^\s\\])*)", re.ASCII)
_GEMINI_IMPORT = pattern(r"(?<!\S)@([A-Za-z./]\S*)")
_GEMINI_CODE = pattern(r"(`{1,20}).*?\1", re.DOTALL)
_COPILOT_IMPORT = pattern(r"(?<![A-Za-z0-9])@([\w./-]+\.\w+)(?![\w#*])")
_FENCED = pattern(r"^ *(`{3,20}|~{3,20}).*?^ *\1", re.DOTALL | re.MULTILINE)
_BACKTICKS = pattern(r"(?<!`)(`{1,20})(?!`).*?\1", re.DOTALL)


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
    """Gemini CLI spares only what stands between backticks, which it pairs over the whole file."""
    if "@" not in text:
        return []
    # Pairing longer runs as it does could take minutes, so beside one nothing counts as spared.
    return _GEMINI_IMPORT.findall(text if "`" * 21 in text else _GEMINI_CODE.sub("code", text))


def copilot_imports(text: str) -> list[str]:
    """Copilot CLI spares code spans, and follows only relative paths that have a suffix."""
    if "@" not in text:
        return []
    prose = "\n".join(_BACKTICKS.sub("code", line) for line in _FENCED.sub("", text).split("\n"))
    return [path for path in _COPILOT_IMPORT.findall(prose) if not path.startswith("/")]
