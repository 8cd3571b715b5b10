"""What a Markdown text says, whichever way a formatter has spelled it."""

from itertools import cycle

from memport.model import normalise
from memport.patterns import pattern

_MARKUP = pattern(r"[\\`*_\[\]<>&|~\n\t]|^[-+#\d]")
_CODE_BLOCK = pattern(r'(?s)<pre><code(?: class="language-([^"]*)")?>(.*?)</code></pre>')
_PARAGRAPH = pattern(r"</?p>|<br />")
_SPACE_AT_TAG = pattern(r" ?(</?(?:li|ul|ol|blockquote)\b[^>]*>) ?")
_CODE_SPAN = pattern(r"(<code>[^<]*</code>)")
_BARE_LINK = pattern(r'<a href="(?:mailto:)?([^"]*)">\1</a>')
_LINK_DEFINITION = pattern(r"(?m)^ {0,3}\[[^\]\n]+\]:[ \t]*\S+")
# Prettier rewrites code in these languages too, but changes only what the pattern below matches.
_FORMATTED_LANGUAGES = {
    "css", "graphql", "html", "javascript", "js", "json", "json5", "jsonc", "jsx", "less", "scss",
    "ts", "tsx", "typescript", "vue", "yaml", "yml",
}  # fmt: skip
_CODE_LAYOUT = pattern(r"""[\s"';,()]""")


def canonical(text: str) -> str:
    """Return one spelling for all texts that differ only in bullets, escapes, wrapping and such."""
    text = normalise(text)
    if not _MARKUP.search(text):
        return " ".join(text.split())
    parts = _CODE_BLOCK.split(_as_html(text))
    said = [_prose(parts[0])]
    for language, code, prose in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        said += [_code(language or "", code), _prose(prose)]
    if "]:" in text:  # A definition that no link uses is not rendered.
        said += [" ".join(found.split()) for found in _LINK_DEFINITION.findall(text)]
    return "\n".join(filter(None, said)) or text


def _as_html(text: str) -> str:
    import pyromark

    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
    html = pyromark.html(text.encode("utf-8", "replace").decode(), options=options)
    return html.replace("&quot;", '"').replace("&#x27;", "'")


def _prose(html: str) -> str:
    """Paragraph tags go, because a blank line between list items adds them."""
    words = " ".join(_PARAGRAPH.sub(" ", html).split())
    if "<" not in words and "*" not in words:
        return words
    words = "".join(
        part if is_code else _without_emphasis(part)
        for is_code, part in zip(cycle([False, True]), _CODE_SPAN.split(words))
    )
    if "<li" in words or "<blockquote" in words:
        words = _SPACE_AT_TAG.sub(r"\1", words)
    return _BARE_LINK.sub(r"\1", words)


def _without_emphasis(html: str) -> str:
    """Prettier turns asterisks into underscores, even where that changes the emphasis."""
    html = html.replace("<strong>", "__").replace("</strong>", "__")
    return html.replace("<em>", "_").replace("</em>", "_").replace("*", "_")


def _code(language: str, code: str) -> str:
    if language.lower() in _FORMATTED_LANGUAGES:
        return f"```{language}\n{_CODE_LAYOUT.sub('', code)}"
    return f"```{language}\n" + "\n".join(line.rstrip() for line in code.strip("\n").split("\n"))
