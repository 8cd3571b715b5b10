"""What a Markdown text says, whichever way a formatter has spelled it."""

from collections.abc import Callable
from functools import cache, partial

from memport.model import normalise
from memport.patterns import pattern

_MARKUP = pattern(r"[\\`*_\[\]<>&|~\n\t]")
_LINE_MARKERS = ("-", "+", "#")
_CODE_BLOCK = pattern(r'(?s)<pre><code(?: class="language-([^"]*)")?>(.*?)</code></pre>')
_BLOCK_TAG = pattern(r"(</?(?:li|ul|ol|blockquote)\b[^>]*>)")
_CODE_SPAN = pattern(r"(<code>[^<]*</code>)")
_BARE_LINK = pattern(r'<a href="(?:mailto:)?([^"]*)">\1</a>')
_LINK_DEFINITION = pattern(r"(?m)^ {0,3}\[[^\]\n]+\]:[ \t]*\S+")
_AFTER_LANGUAGE = pattern(r"(?m)^[-*+>\d.) \t]*(?:```+|~~~+)[ \t]*[^\s`~][^\s`]*[ \t]([^`\n]*)$")
_NUMBERING = pattern(r"(?m)^[ >]*\d+[.)] ")
_WORD = pattern(r"[^\W_]+")
# Prettier rewrites code in these languages too, but changes only what the pattern below matches.
_FORMATTED_LANGUAGES = {
    "css", "graphql", "html", "javascript", "js", "json", "json5", "jsonc", "jsx", "less", "scss",
    "ts", "tsx", "typescript", "vue", "yaml", "yml",
}  # fmt: skip
_CODE_LAYOUT = pattern(r"""[\s"';,()]""")


def canonical(text: str) -> str:
    """Return one spelling for all texts that differ only in bullets, escapes, wrapping and such."""
    text = normalise(text)
    if not (_MARKUP.search(text) or text.startswith(_LINE_MARKERS) or text[:1].isdecimal()):
        # A space is the only white space that counts as printable.
        return text if text.isprintable() and "  " not in text else " ".join(text.split())
    html = _as_html(text)
    parts = _CODE_BLOCK.split(html)
    said = [_prose(parts[0])]
    for at in range(1, len(parts), 3):
        language, code, prose = parts[at : at + 3]
        said += [_code(language or "", code), _prose(prose)]
    return "\n".join(filter(None, [*said, *_unrendered(text, html)])) or text


def _unrendered(text: str, html: str) -> list[str]:
    """Return what a model reads in a text, though a browser would not show it."""
    found = _AFTER_LANGUAGE.findall(text) if "<pre>" in html else []
    if "]:" in text:
        found += _LINK_DEFINITION.findall(text)
    if "]:" in text or "<table>" in html:
        from html import unescape

        # These are the title of a link that is never used, and cells beyond a table's header.
        shown = set(_WORD.findall(unescape(" ".join([html, *found]))))
        lines = (line for line in text.split("\n") if "]:" in line or "|" in line)
        words = _WORD.findall(_NUMBERING.sub("", unescape("\n".join(lines))))
        found += [word for word in words if word not in shown]
    return [" ".join(one.split()) for one in found]


@cache
def _renderer() -> Callable[[str], str]:
    import pyromark

    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
    return partial(pyromark.html, options=options)


def _as_html(text: str) -> str:
    html = _renderer()(text.encode("utf-8", "replace").decode())
    return html.replace("&quot;", '"').replace("&#x27;", "'") if "&" in html else html


def _prose(html: str) -> str:
    """Paragraph tags go, because a blank line between list items adds them."""
    words = " ".join(html.replace("<br />", " ").replace("<p>", " ").replace("</p>", " ").split())
    if "<" not in words and "*" not in words:
        return words
    parts = _CODE_SPAN.split(words)
    parts[::2] = map(_without_emphasis, parts[::2])  # The odd parts are code.
    words = "".join(parts)
    if "<li" in words or "<blockquote" in words:
        words = "".join(part.strip() for part in _BLOCK_TAG.split(words))
    return _BARE_LINK.sub(r"\1", words) if "<a " in words else words


def _without_emphasis(html: str) -> str:
    """Prettier turns asterisks into underscores, even where that changes the emphasis."""
    html = html.replace("<strong>", "__").replace("</strong>", "__")
    return html.replace("<em>", "_").replace("</em>", "_").replace("*", "_")


def _code(language: str, code: str) -> str:
    if language.lower() in _FORMATTED_LANGUAGES:
        return f"```{language}\n{_CODE_LAYOUT.sub('', code)}"
    return f"```{language}\n" + "\n".join(line.rstrip() for line in code.strip("\n").split("\n"))
