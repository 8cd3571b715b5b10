"""A memory's text as HTML that shows all of its wording, and can run or load nothing.

Memory is only loosely Markdown: it is full of paths, globs and sums that a renderer takes for
markup. So the parser only says where the structure is. The words are copied from the text itself,
and whatever the parser passes over is shown as it was typed, unless it is known to be markup.
"""

import re
from collections.abc import Callable
from html import escape
from typing import Any

from memport.patterns import pattern
from memport.text import markdown

# Takes a link's target, or the name in a `[[link]]`, and gives that note's address if it has one.
FindNote = Callable[[str], str | None]

_PLAIN_LINE = pattern(r"(?!\d+[.)])[^\W_][^\n*_`\[]*")
# These stay text: a tag or `<placeholder>`, a plus, ">= 3.11", and a number such as "007.".
_NEVER_MARKUP = pattern(r"(?<!\]\()<|(?<!\S)(?:\+|>(?=\S)|0(?=\d+[.)]))")
_CODE_SPAN = pattern(r"(?<!`)(`{1,20})(?!`).{1,500}?(?<!`)\1(?!`)")
_WEB_ADDRESS = pattern(r"(?i)https?://|mailto:")
_LINK_IN_PROSE = pattern(
    r"""\[\[ (?P<name>[^\[\]|\n]{1,200}) (?:\|[^\[\]\n]{1,200})? \]\]
    | \b https?:// (?: [!#-&*-;=?-Z\\^_a-z~] | \([!#-&*-;=?-Z_a-z~]*\) )+ (?<![.,;:!?*_])""",
    re.VERBOSE,
)
_LINK_TITLE = pattern(r"""(?s)\]\(\s*(?:<[^>]*>|\S+)\s+(["'(].*)\)\Z""")
_ITEM_MARKER = pattern(r"[\s>]*(?:(\d+)[.)]|[-*+])")
_HEADING_MARKER = pattern(r"[ \t]*#{1,6}(?=\s|$)")
_FENCE = pattern(r"[ \t]*(?:`{3,}|~{3,})(.*)")
_CLOSING_FENCE = pattern(r"[\s>]*(?:`{3,}|~{3,})\s*")
_UNDERLINE = pattern(r"[ \t]*\n[\s>]*(?:=+|-+)\s*")
_DELIMITER_ROW = pattern(r"\s*[ \t>|:-]*")
# Stars that touch one of these belong to a sum, a path or a pattern.
_JOINED_BEFORE = pattern(r"[A-Za-z0-9/\\*_.=)\]]\Z")
_JOINED_AFTER = pattern(r"[A-Za-z0-9/\\*_=]|\.[A-Za-z0-9*]")
# Underscores are never dropped, since they may belong to names. Nor are the stars of `*test*`.
_EMPHASISED = {
    "**": pattern(r"(?s)[^/\\*,)].*(?<![/\\_=*])"),
    "*": pattern(r"""(?s)(?=\S+\s)(?:[^\W_]|[`"“‘«(\[]).*(?<![/\\_=*-])"""),
}
_INNER_EMPHASIS = pattern(r"(?<!\S)(\*\*?)([^\W_][^*]*[^\W_])\1(?![\w*])")
_BLOCKS = {"Paragraph": "p", "BlockQuote": "blockquote"}


def to_html(text: str, find_note: FindNote | None = None) -> str:
    """Return a text as HTML. A link that leads to neither the web nor a note is shown as typed."""
    if _PLAIN_LINE.fullmatch(text) and "://" not in text:
        return f"<p>{escape(text, quote=False)}</p>"
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
    return _Renderer(text, find_note or (lambda target: None)).render()


def _for_the_parser(text: str) -> str:
    """Hide what must not be taken for markup, and leave every byte in its place."""
    text = _NEVER_MARKUP.sub("?", text)
    if "|" in text:
        text = _CODE_SPAN.sub(lambda span: span[0].replace("|", "?"), text)
    return text


def _name_and_details(tag: Any) -> tuple[str, Any]:
    return (tag, None) if isinstance(tag, str) else next(iter(tag.items()))


class _Renderer:
    def __init__(self, text: str, find_note: FindNote) -> None:
        self.text = text
        self.data = text.encode()  # The parser counts in bytes.
        self.find_note = find_note
        self.position = 0  # All before it is shown, or is markup.
        self.html: list[str] = []
        self.prose = ""  # The parser cuts a run of text into pieces, which are joined here.
        self.open: list[tuple[str, str]] = []  # Each element's name, and the HTML that closes it.
        self.numbers: list[int] = []  # What a browser would put before each open list's next item.
        self.alignments: tuple[str, ...] = ()
        self.column = 0

    def render(self) -> str:
        for event, span in markdown.events(_for_the_parser(self.text)):
            kind, tag = _name_and_details(event)
            start, end = max(span["start"], self.position), span["end"]
            if kind == "End":
                self._close(end)
                continue
            self._pass_over(start)
            if kind == "Start":
                name, details = _name_and_details(tag)
                self.open.append((name, self._open(name, details, end)))
            else:
                self._leaf(kind, self._take(end))
        self._pass_over(len(self.data))
        self._write("")
        return "".join(self.html)

    def _take(self, end: int) -> str:
        taken = self.data[self.position : end].decode()
        self.position = max(self.position, end)
        return taken

    def _skip(self, markup: re.Pattern[str], end: int) -> re.Match[str] | None:
        """Move past some markup, if it comes next."""
        line_end = self.data.find(b"\n", self.position + 1, end)
        found = markup.match(self.data[self.position : end if line_end < 0 else line_end].decode())
        self.position += len(found[0].encode()) if found else 0
        return found

    def _is_in(self, *names: str) -> bool:
        return any(name in names for name, _ in self.open)

    def _is_in_link(self) -> bool:
        return any(name == "Link" and closing for name, closing in self.open)

    def _pass_over(self, end: int) -> None:
        """Show what the parser has left out: a backslash, a link's definition, a cell too many."""
        if end <= self.position:
            return
        left_out = self._take(end)
        inside = self.open[-1][0] if self.open else ""
        if inside in ("TableHead", "TableRow"):
            for cell in filter(str.strip, left_out.strip(" \t\n").split("|")):
                if cell.strip(" >") or self.column:
                    self._write(f"<td>{escape(cell.strip(), quote=False)}</td>")
        elif left_out.strip(" \t\n>"):
            words = left_out.lstrip(" \t\n>")
            if words == "\\" or inside not in ("", "BlockQuote", "List", "Item", "Table"):
                self.prose += words if self.prose.endswith("\n") else left_out
            else:
                self._write(f'<p class="typed">{self._linked(words.strip())}</p>')

    def _write(self, html: str) -> None:
        if self.prose:
            is_plain = self._is_in("CodeBlock") or self._is_in_link()
            self.html.append(
                escape(self.prose, quote=False) if is_plain else self._linked(self.prose)
            )
            self.prose = ""
        self.html.append(html)

    def _element(self, name: str, attributes: str = "") -> str:
        self._write(f"<{name}{attributes}>")
        return f"</{name}>"

    def _leaf(self, kind: str, typed: str) -> None:
        if kind == "Code":
            fence = len(typed) - len(typed.lstrip("`"))
            self._write(f"<code>{escape(typed[fence:-fence], quote=False)}</code>")
        elif kind == "Rule":
            self._write("<hr>")
        elif kind in ("SoftBreak", "HardBreak"):
            self.prose += typed.strip() + "\n"
        else:
            self.prose += typed

    def _open(self, name: str, details: Any, end: int) -> str:
        """Start an element, and return the HTML that closes it."""
        match name:
            case "Heading":  # It is no heading of the page, so it stays out of the page's outline.
                self._skip(_HEADING_MARKER, end)
                return self._element("p", ' class="heading"')
            case "List":
                self.numbers.append(1)
                return self._element("ul" if details is None else "ol")
            case "Item":
                return self._open_item(end)
            case "CodeBlock":
                fence = None if details == "Indented" else self._skip(_FENCE, end)
                language = escape(fence[1].strip()) if fence else ""
                self._write(f"<pre><small>{language}</small>" if language else "<pre>")
                return self._element("code") + "</pre>"
            case "Table":
                self.alignments = details
                self._write('<div class="table" tabindex="0">')  # A keyboard can then scroll it.
                return self._element("table") + "</div>"
            case "TableHead" | "TableRow":
                self.column = 0
                return self._element("tr")
            case "TableCell":
                return self._open_cell()
            case "Emphasis" | "Strong":
                return self._open_emphasis(name, end)
            case "Link" | "Image":
                return self._open_link(name, details, end)
        return self._element(_BLOCKS.get(name, "p"))

    def _open_item(self, end: int) -> str:
        """Start a list item, with the number that it was given, in order or not."""
        marker = self._skip(_ITEM_MARKER, end)
        expected = self.numbers[-1]
        number = int(marker[1]) if marker and marker[1] else expected
        self.numbers[-1] = number + 1
        return self._element("li", "" if number == expected else f' value="{number}"')

    def _open_cell(self) -> str:
        alignment = self.alignments[self.column].lower()
        self.column += 1
        return self._element(
            "th" if self._is_in("TableHead") else "td",
            f' class="{alignment}"' if alignment in ("center", "right") else "",
        )

    def _open_emphasis(self, name: str, end: int) -> str:
        """Drop the marks only around a phrase that stands by itself, unlike those of `2*3*4`."""
        width = 2 if name == "Strong" else 1
        start = self.position
        marks = self.data[start : start + width].decode()
        inner = self.data[start + width : end - width].decode()
        # Stars at the edge may be those of a second emphasis, as in `***both at once***`.
        words = _INNER_EMPHASIS.sub(r"\2", inner)
        before = self.data[max(0, start - 4) : start].decode(errors="ignore")
        after = self.data[end : end + 4].decode(errors="ignore")
        if self._is_in("Emphasis", "Strong"):
            before, after = before.rstrip("*"), after.lstrip("*")
        is_phrase = marks in _EMPHASISED and _EMPHASISED[marks].fullmatch(words)
        if not is_phrase or _JOINED_BEFORE.search(before) or _JOINED_AFTER.match(after):
            self.prose += self._take(start + width)
            return ""
        self.position += width
        return self._element("strong" if name == "Strong" else "em")

    def _open_link(self, name: str, details: Any, end: int) -> str:
        target = details["dest_url"]
        address = target if _WEB_ADDRESS.match(target) else self.find_note(target)
        has_label = not self.data.startswith(b"[]", self.position)
        if name == "Image" or not address or not has_label:
            return ""
        self.position += 1
        self._write(_link_tag(address))
        return "</a>"

    def _close(self, end: int) -> None:
        name, closing = self.open[-1]
        rest = self.data[self.position : end].decode()
        if name in ("Emphasis", "Strong", "Link", "Image"):
            self._take(end)
            self.prose += "" if closing else rest
        elif (name == "CodeBlock" and _CLOSING_FENCE.fullmatch(rest)) or (
            name == "Heading" and _UNDERLINE.fullmatch(rest)
        ):
            self._take(end)
        self._pass_over(end)
        if closing:
            self._write(closing)
        self.open.pop()
        if name == "Link" and closing and (title := _LINK_TITLE.match(rest)):
            self.prose += f" {title[1]}"
        elif name == "List":
            self.numbers.pop()
        elif name == "TableHead":
            self._skip(_DELIMITER_ROW, len(self.data))

    def _linked(self, prose: str) -> str:
        """Return prose as HTML in which web addresses and `[[names]]` are links."""
        pieces, position = [], 0
        for found in _LINK_IN_PROSE.finditer(prose) if "[[" in prose or "://" in prose else ():
            if address := self.find_note(found["name"]) if found["name"] else found[0]:
                label = found[0][2:-2] if found["name"] else found[0]
                pieces.append(escape(prose[position : found.start()], quote=False))
                pieces.append(f"{_link_tag(address, label)}{escape(label, quote=False)}</a>")
                position = found.end()
        return "".join([*pieces, escape(prose[position:], quote=False)])


def _link_tag(address: str, label: str = "") -> str:
    """A link to the web opens a tab of its own. Its title is its address, unless its label is."""
    if not _WEB_ADDRESS.match(address):
        return f'<a href="{escape(address)}">'
    title = "" if label == address else f' title="{escape(address)}"'
    return f'<a href="{escape(address)}"{title} target="_blank" rel="noreferrer">'
