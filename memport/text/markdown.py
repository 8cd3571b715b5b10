"""The top-level blocks of a Markdown text, with their lines."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from memport.patterns import pattern

_OTHER_BULLET = pattern(r"(\n *)[•◦▪‣●○·–—](?=[ \t\xa0])")
_UNBREAKABLE = pattern(r"(\n *(?:[-*+]|#+|\d+[.)]))\xa0")  # As copied from a web page.
_ITEM_MARKER = pattern(r"[ \t]*(?:\d{1,3}[.)]|[^\s\d])[ \t]?")  # "2024." stays in the text.
_NUMBER = pattern(r"[ \t]*(\d{1,3}[.)])")
_ATX_HEADING = pattern(r" *#+(?:[ \t\xa0]+|$)")
_FENCE = pattern(r" {0,3}(`{3,}|~{3,})")
_TABLE = pattern(r"[^\n]*\|[^\n]*\n *\|? *:?-+:? *\|")
_LITERAL = pattern(r"[*`<\\]|(?<![^\W_])_|_(?![^\W_])")
_KEPT_SPACE = "\0"
_MAY_HOLD_CODE = pattern(r"[`<\t]|~~~|    ")
_KINDS = {"HtmlBlock": "html", "Rule": "rule", "CodeBlock": "code"}


class Block(NamedTuple):
    """`kind` is heading, item, code, html, comment, rule, or text for anything else."""

    kind: str
    start: int  # Lines count from 0, and `end` is the line after the block.
    end: int
    text: str  # A heading or a list item comes without its marker.
    level: int = 0
    number: str = ""  # The marker of an item in a numbered list, such as "2.".


def events(text: str) -> Iterable[tuple[Any, Any]]:
    """Parser events, each with its span in UTF-8 bytes."""
    import pyromark

    return pyromark.events_with_range(text, options=pyromark.Options.ENABLE_TABLES)


def blocks(text: str, first_line: int = 0) -> list[Block]:
    """Split a text so that every line that is not blank is in exactly one block."""
    lines = text.split("\n")
    found: list[Block] = []
    covered = 0
    for tag, start, end in [*_spans(text), ("End", len(lines), len(lines))]:
        start = max(start, covered)
        # Link definitions raise no event.
        if start > covered and (gap := [n for n in range(covered, start) if lines[n].strip()]):
            found.append(_block("", lines[gap[0] : gap[-1] + 1], first_line + gap[0]))
        if end > start:
            found.append(_block(tag, lines[start:end], first_line + start))
            covered = end
    return found


def _spans(text: str) -> Iterator[tuple[Any, int, int]]:
    if not text.isascii():
        text = _OTHER_BULLET.sub(r"\1-", f"\n{text}")
        text = (_UNBREAKABLE.sub(r"\1 ", text) if "\xa0" in text else text)[1:]
    # Links have no bearing on blocks, and would double the events of an index.
    text = text.replace("- [", "- x").replace("](", "xx")
    data = text.encode()
    line = counted = inside = 0
    for event, span in events(text):
        if span["start"] < inside:
            continue
        tag = event.get("Start") if type(event) is dict else event
        if tag is None or (type(tag) is dict and "List" in tag):
            continue
        inside = span["end"]
        content = data[span["start"] : inside]
        begin = inside - len(content.lstrip())
        line += data.count(b"\n", counted, begin)
        counted = begin
        yield tag, line, line + content.strip().count(b"\n") + 1


def _block(tag: Any, lines: list[str], start: int) -> Block:
    end = start + len(lines)
    if tag == "Item":
        number = _NUMBER.match(lines[0])
        return Block("item", start, end, _item_text(lines), 0, number[1] if number else "")
    name = tag if isinstance(tag, str) else next(iter(tag))
    if name == "Heading":
        return Block("heading", start, end, _heading_text(lines), int(tag[name]["level"][1]))
    kind, text = _KINDS.get(name, "text"), "\n".join(lines).rstrip()
    if kind == "html" and text.lstrip().startswith("<!--") and text.find("-->") == len(text) - 3:
        kind = "comment"
    return Block(kind, start, end, text)


def _item_text(lines: list[str]) -> str:
    marker = _ITEM_MARKER.match(lines[0])
    width = marker.end() if marker else 0
    if len(lines) == 1:
        return lines[0][width:].strip()
    return "\n".join([lines[0][width:], *(dedent(line, width) for line in lines[1:])]).strip()


def _heading_text(lines: list[str]) -> str:
    if len(lines) > 1:
        return " ".join(line.strip() for line in lines[:-1])
    text = _ATX_HEADING.sub("", lines[0], count=1).strip()
    unclosed = text.rstrip("#")
    return unclosed.rstrip() if unclosed[-1:] in " \t" else text


def is_table(text: str) -> bool:
    return "|" in text and bool(_TABLE.match(text))


def words_of(text: str) -> Iterator[str]:
    """Yield a text's words and code spans, without its other markup, as Markdown for one line."""
    prose: list[str] = []
    for event, _ in events(text):
        inner = event.get("Start") or event.get("End") if isinstance(event, dict) else None
        name = next(iter(inner)) if isinstance(inner, dict) else inner
        kind, said = next(iter(event.items())) if isinstance(event, dict) else (event, "")
        # An `@` is escaped later on, which cannot be done in code.
        if kind == "Code" and "`" not in said and "@" not in said:
            prose.append(f"`{said.replace(' ', _KEPT_SPACE)}`")
        elif kind in ("Text", "Code", "InlineHtml"):
            prose.append(_LITERAL.sub(r"\\\g<0>", said))
        elif name not in ("Emphasis", "Strong", "Link"):
            prose.append(" ")
    return (word.replace(_KEPT_SPACE, " ") for word in "".join(prose).split())


def dedent(line: str, width: int) -> str:
    if line.startswith("\t"):
        return line[1:]
    return line[min(width, len(line) - len(line.lstrip(" "))) :]


def trim(text: str) -> str:
    """Drop blank lines at both ends, but not the first line's indent, which may make it code."""
    text = text.rstrip().lstrip("\n")
    if not text[:1].isspace():
        return text
    return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


def unclosed(block: Block) -> str | None:
    """Name what a block leaves open, and so would swallow any text after it."""
    if block.kind == "code" and (fence := _FENCE.match(block.text)):
        last = block.text.rpartition("\n")[2]
        closes = _FENCE.fullmatch(last) and last.lstrip().startswith(fence[1])
        return None if closes and "\n" in block.text else "code fence"
    if block.kind == "html":
        text = block.text.lstrip().lower()
        for opening, closing in _HTML_PAIRS:
            if text.startswith(opening) and closing not in text:
                return "comment" if opening == "<!--" else f"{opening} tag"
    return None


_HTML_PAIRS = (
    ("<!--", "-->"),
    ("<?", "?>"),
    ("<![cdata[", "]]>"),
    ("<!", ">"),
    *(
        (f"<{tag}{end}", f"</{tag}>")
        for tag in ("pre", "script", "style", "textarea")
        for end in "> "
    ),
)


def fenced(text: str, info: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`{3,}", text))])
    return f"{fence}{info}\n{text}\n{fence}"


def outside_code(text: str, change: Callable[[str], str], *, in_tags: bool = False) -> str:
    """Apply `change` to all that is no code. It reaches HTML tags only with `in_tags`."""
    if not _MAY_HOLD_CODE.search(text):
        return change(text)
    data = text.encode()
    pieces, position = [], 0
    for event, span in events(text):
        if span["start"] >= position and _is_literal(event, in_tags):
            pieces.append(change(data[position : span["start"]].decode()))
            pieces.append(data[span["start"] : span["end"]].decode())
            position = span["end"]
    return "".join([*pieces, change(data[position:].decode())])


def _is_literal(event: object, in_tags: bool) -> bool:
    if not isinstance(event, dict):
        return False
    started = event.get("Start")
    return (
        "Code" in event
        or ("InlineHtml" in event and not in_tags)
        or (isinstance(started, dict) and "CodeBlock" in started)
    )
