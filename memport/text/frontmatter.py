"""Frontmatter as assistants write it.

A plain value is kept as text: YAML would reject `a: b`, cut `issue #12` and retype `007`.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import orjson

from memport.patterns import pattern

_KEY = r"[\w\"'][\w\"' .-]{0,80}"
_HEADER = pattern(
    rf"\s*---[ \t]*\n((?=(?:#.*\n|\n)*{_KEY}:|---)(?:(?!---[ \t]*$).*\n)*)---[ \t]*$\n?",
    re.MULTILINE,
)
_OPENING = pattern(r"\s*---[ \t]*\n")
_FIELD = pattern(rf"^({_KEY}):[ \t]*(.*)((?:\n(?!{_KEY}:|\Z).*)*)", re.MULTILINE)
_NESTED = pattern(rf"\s*(\n[ \t]+){_KEY}:(?:\s|$)")
_LIST = pattern(r"(?:\n[ \t]*(?:- .*)?)+")
_QUOTED = pattern(r"""\"([^"\\]*)"|'([^']*)'""")
# Claude Code ends the frontmatter at any `---`, and YAML forbids or folds the other characters.
_UNSAFE = pattern(r"(?<=-)-(?=-)|[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_PLAIN = pattern(r"(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][a-z0-9_]*(?:-[a-z0-9_]+)*")
_SPECIAL = "\"'[{>|"  # What starts a value that is more than its letters.
_TIME = pattern(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d")
_SAME_AS = {
    **dict.fromkeys(("true", "yes", "on"), "true"),
    **dict.fromkeys(("false", "no", "off"), "false"),
    **dict.fromkeys(("null", "~"), ""),
}
_DEEPEST = 5
_MOST_BRACKETS = 50


class Document(NamedTuple):
    fields: dict[str, Any]
    body: str
    body_line: int  # How many lines come before the body.


def split(text: str) -> Document:
    header = _HEADER.match(text)
    if header is None:
        return Document({}, text, 0)
    return Document(_fields(header[1], 0), text[header.end() :], header[0].count("\n"))


def is_unclosed(text: str) -> bool:
    """Claude Code drops all from a first `---` to the next, even if it is prose."""
    opening = _OPENING.match(text)
    return opening is not None and "\n---" not in text[opening.end() - 1 :]


def _fields(header: str, depth: int) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, first, rest in _FIELD.findall(header):
        if key in fields:
            key += f"_{len(fields)}"  # A repeated key must not cost the first its value.
        is_plain = not rest and first[:1] not in _SPECIAL
        fields[key] = first.rstrip() if is_plain else _value(first.rstrip(), rest.rstrip(), depth)
    return fields


def _value(first: str, rest: str, depth: int) -> Any:
    if not first and rest:
        if (nested := _NESTED.match(rest)) and depth < _DEEPEST:
            return _fields(rest.replace(nested[1], "\n"), depth + 1)
        if _LIST.fullmatch(rest):
            items = (line.strip()[2:].strip() for line in rest.split("\n") if line.strip())
            return [_value(item, "", depth) for item in items]
    text = " ".join([first, *rest.split()]).strip() if rest else first
    if not text or text[0] not in _SPECIAL:
        return text
    if quoted := _QUOTED.fullmatch(text):
        return quoted[1] or quoted[2] or ""
    if text[0] in '"[' and not rest and text.count("[") <= _MOST_BRACKETS:
        with suppress(orjson.JSONDecodeError):  # As memport and Claude Code quote, and quicker.
            return orjson.loads(text)
    return _yaml(first + rest, text)


def _yaml(source: str, fallback: str) -> Any:
    import yaml

    # Aliases and deep nesting can make a few bytes cost gigabytes.
    is_deep = source.count("[") + source.count("{") > _MOST_BRACKETS
    if source[:1] in "[{" and ("&" in source or is_deep):
        return fallback
    try:
        return yaml.load(f"value: {source}", yaml.CBaseLoader)["value"]
    except (yaml.YAMLError, ValueError):
        return fallback


def text_of(value: Any) -> str | None:
    """A field that should be text, whatever it was parsed as."""
    if type(value) is list and value:
        return f"[{', '.join(map(str, value))}]"
    return str(value).strip() or None if value else None


def in_one_spelling(value: Any) -> Any:
    """Return a value that stays the same when a program loads it as YAML and saves it again."""
    if isinstance(value, list):
        return list(filter(None, map(in_one_spelling, value)))
    if isinstance(value, dict):
        return {key: in_one_spelling(item) for key, item in value.items()}
    if not isinstance(value, str):
        return value
    if _TIME.match(value):
        from datetime import datetime

        with suppress(ValueError):
            return datetime.fromisoformat(value).isoformat()
    # In capitals, a word such as NO is likelier a code.
    return _SAME_AS.get(value[:1].lower() + value[1:], value)


def globs_of(value: Any) -> tuple[str, ...]:
    """Patterns from a list or a string, split at the commas outside braces."""
    items = value if isinstance(value, list) else [str(value or "")]
    globs = (
        glob.strip().strip("\"'")
        for item in items
        for glob in re.findall(r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^,])+", _unbracketed(str(item)))
    )
    return tuple(filter(None, globs))


def _unbracketed(text: str) -> str:
    """`[*.ts, *.tsx]` is no valid YAML, so it arrives as text."""
    return text[1:-1] if text.startswith("[") and text.endswith("]") else text


def span_of(text: str, key: str) -> tuple[int, int] | None:
    """Return the lines that a top-level field takes in a file's frontmatter."""
    header = _HEADER.match(text)
    for field in _FIELD.finditer(text, *header.span(1)) if header else ():
        if field[1] == key:
            start = text.count("\n", 0, field.start())
            return start, start + field[0].rstrip("\n").count("\n") + 1
    return None


def join(fields: Mapping[str, Any], body: str) -> str:
    return f"---\n{lines(fields)}---\n\n{body}\n"


def lines(fields: Mapping[str, Any], indent: str = "") -> str:
    """Return the fields that have a value, spelled so that Prettier leaves them as they are."""
    return "".join(_field(key, value, indent) for key, value in fields.items() if value)


def _field(key: str, value: Any, indent: str) -> str:
    if isinstance(value, Mapping) and not indent:
        return f"{key}:\n{lines(value, '  ')}"
    if isinstance(value, tuple):
        return f"{indent}{key}:\n" + "".join(f"{indent}  - {quote(item)}\n" for item in value)
    return f"{indent}{key}: {quote(value)}\n"


def reads_back_unquoted(text: str) -> bool:
    """Whether `split` takes a value as it stands, though YAML might not."""
    return bool(text) and text[0] not in _SPECIAL and text.isprintable() and text == text.strip()


def quote(value: Any) -> str:
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    quoted = _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", orjson.dumps(value).decode())
    if isinstance(value, str) and '"' in value and "\\" not in quoted.replace('\\"', ""):
        return "'" + value.replace("'", "''") + "'"
    return quoted
