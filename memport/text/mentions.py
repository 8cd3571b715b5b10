"""Keeping an `@` in an entry from being taken for a `@path` import, by any client.

In prose it is written as `&#64;`, which no client expands and every Markdown viewer shows as `@`.
Code cannot be escaped, and the clients disagree on what is code, so an entry with a risky `@` in
code must stay out of the files that they load.
"""

from collections.abc import Callable

from memport.patterns import pattern
from memport.text.markdown import outside_code

_ENTITY = "&#64;"
# Only an `@` that follows a letter or a digit, as in an address, is no import for any client.
_AT = pattern(r"(?<![A-Za-z0-9])@")
_LITERAL_ENTITY = pattern(r"&((?:amp;)*)#64;")
# Blocks of version 1 have a backslash before the `@`, which does not stop Copilot CLI.
_OLD_ESCAPE = pattern(r"(?<!\\)((?:\\\\)*)\\@")
_RISKY_IN_CODE = pattern(r"(?<![A-Za-z0-9`])@[^\s`]")
# Copilot CLI pairs backticks within one line, whether or not a backslash stands before them.
_CODE_IN_LINE = pattern(r"(?<!`)(`{1,20})(?!`).*?(?<!`)\1(?!`)")

ImportRule = Callable[[str], list[str]]


def escape(text: str) -> str:
    """Escape the `@` in prose, and leave code as it is."""
    return outside_code(text, escape_everywhere) if "@" in text or "#64;" in text else text


def unescape(text: str, *, with_backslashes: bool) -> str:
    """Undo `escape`. With `with_backslashes`, undo the spelling of older blocks too."""
    if "#64;" not in text and not (with_backslashes and "\\@" in text):
        return text
    return outside_code(
        text, lambda prose: unescape_everywhere(prose, with_backslashes=with_backslashes)
    )


def escape_everywhere(text: str) -> str:
    """Escape a caption, code spans and all, since it has no side file to fall back on."""
    if "#64;" in text:
        text = _LITERAL_ENTITY.sub(r"&amp;\1#64;", text)
    return _AT.sub(_ENTITY, text) if "@" in text else text


def unescape_everywhere(text: str, *, with_backslashes: bool = False) -> str:
    if with_backslashes:
        text = _OLD_ESCAPE.sub(lambda match: match[1][::2] + "@", text)
    return _LITERAL_ENTITY.sub(lambda match: f"&{match[1][4:]}#64;" if match[1] else "@", text)


def may_import(text: str) -> bool:
    """Whether some client might find an import in a text, whatever stands before it in the file."""
    return "@" in text and bool(
        _RISKY_IN_CODE.search(text)
        or _AT.search(_CODE_IN_LINE.sub(" ", text))
        or escape(text).count("@") != text.count("@")
    )


def no_imports(text: str) -> list[str]:
    return []
