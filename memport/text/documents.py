"""The text of a document that someone saved a reply in. Each library loads only when needed."""

import datetime
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from memport import limits
from memport.causes import Cause
from memport.errors import FileError, MemportError
from memport.notices import SkipReason
from memport.patterns import pattern
from memport.sources import Reader, file_types
from memport.sources.file_types import FileType
from memport.text.chat import delimited

# A parser needs many times a part's size in memory, so parts have a lower limit than text files.
PART_BYTES = 16 * 2**20
_AS_TEXT = "Copy the memories into a plain text file, and use that."
_PAGE_PART = SkipReason("a part of the page", is_conversation=True)
_MARGIN_TEXT = SkipReason("a page's header or footer")
_UNSEEN = "head, script, style, noscript, template, svg, img"
_AROUND_THE_CONTENT = "nav, aside, footer, button, [role=navigation], .sr-only"
# This is how pages mark who speaks. The scanner decides whether the page is really a chat.
_SPEAKERS = {
    "User": "[data-message-author-role=user], [data-testid=user-message], user-query, "
    ".user, .human",
    "Assistant": "[data-message-author-role=assistant], .font-claude-response, model-response, "
    ".assistant",
}
_INDENT = pattern(r"(?:(?<=<p>)|(?<=<br />))[ \t]+")
_KEPT_SPACE = "\ue000"  # It stands in for the spaces of an indent, which HTML would drop.
_PAGE_NUMBER = pattern(r"(?i)(?:https?://\S+ +|page )?\d{1,4}(?: ?/ ?| of )\d{1,4}|page \d{1,4}")
_MARGIN = 2  # So many lines at either end of a page may be its header or footer.


class Document(NamedTuple):
    """A file's text."""

    text: str
    has_lines: bool  # The lines of the text are those of the file, so notices can name them.
    is_wrapped: bool = False  # Its lines end where the page does.


def read(reader: Reader, name: str) -> Document:
    """Return the text of a text file or a document. Refuse any other file by what it is."""
    source = reader.source
    found = file_types.of_file(source, name)
    if found is None:
        if source.is_binary(name):
            advice = Cause.UNKNOWN_FORMAT.worded("Name a text file, or give its --encoding.")
            raise source.error(name, "this is not text", advice)
        return Document(reader.text(name, strict=True), has_lines=True)
    if found not in _READERS:
        raise source.error(name, f"this is {found.value}, which memport does not read", _AS_TEXT)
    try:
        text = _within_limits(_READERS[found](reader, name), reader, name)
    except MemportError:
        raise
    except Exception as error:  # On a damaged file, these libraries raise errors of any type.
        cause = f"this is {found.value} that is damaged or has a password"
        raise source.error(name, cause, _AS_TEXT) from error
    if not text.strip():
        raise source.error(name, f"this is {found.value} with no text in it", _AS_TEXT)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Document(text, has_lines=False, is_wrapped=found is FileType.PDF)


def _too_large(reader: Reader, name: str, limit: int) -> FileError:
    return reader.source.error(name, f"over the limit of {limit >> 20} MiB once unpacked", _AS_TEXT)


def _within_limits(parts: Iterable[str], reader: Reader, name: str) -> str:
    """Join the parts of a document, and stop as soon as they outgrow a text file."""
    kept, characters, lines = [], 0, 0
    for part in parts:
        characters, lines = characters + len(part), lines + part.count("\n") + 1
        if characters > limits.FILE_BYTES:
            raise _too_large(reader, name, limits.FILE_BYTES)
        if lines > limits.ENTRIES:
            raise reader.source.error(name, f"over the limit of {limits.ENTRIES:,} lines", _AS_TEXT)
        kept.append(part)
    # A library may return the two halves of an emoji apart.
    return "\n".join(kept).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _office_file(reader: Reader, name: str) -> io.BytesIO:
    """Return the bytes of an Office file, once it is clear that they unpack to a safe size."""
    import zipfile

    data = io.BytesIO(reader.data(name))
    with zipfile.ZipFile(data) as parts:
        sizes = [part.file_size for part in parts.infolist()]
        if max(sizes) > PART_BYTES:
            raise _too_large(reader, name, PART_BYTES)
        if sum(sizes) > limits.FILE_BYTES:
            raise _too_large(reader, name, limits.FILE_BYTES)
        if any(b"<!ENTITY" in parts.read(part) for part in parts.infolist()):
            raise ValueError("Office writes no XML entities, and they can expand without limit")
    return data


def _docx(reader: Reader, name: str) -> Iterator[str]:
    import mammoth

    converted = mammoth.convert_to_html(
        _office_file(reader, name),
        style_map="p[style-name='Title'] => h1:fresh",
        convert_image=lambda image: [],
    )
    html = _INDENT.sub(lambda indent: _KEPT_SPACE * len(indent[0].expandtabs(4)), converted.value)
    for line in _markdown(html, reader, name).split("\n"):
        text = line.lstrip(_KEPT_SPACE)
        yield " " * (len(line) - len(text)) + text.replace(_KEPT_SPACE, " ")


def _xlsx(reader: Reader, name: str) -> Iterator[str]:
    import warnings

    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # It warns of styles that it does not know.
        book = openpyxl.load_workbook(_office_file(reader, name), read_only=True, data_only=True)
        for sheet in book.worksheets:
            yield f"\n## {sheet.title}" if len(book.worksheets) > 1 else ""
            sheet.reset_dimensions()  # The size that a sheet states may be wrong, or huge.
            rows = (
                [_cell_text(value) for value in row] for row in sheet.iter_rows(values_only=True)
            )
            first = list(islice(rows, 2))
            if len(first) == 1 and len(first[0]) == 1:
                yield first[0][0]  # A lone cell is a remark, and no table.
            else:
                yield from map(delimited.as_pipes, chain(first, rows))


def _cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def _pdf(reader: Reader, name: str) -> Iterator[str]:
    import logging

    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It logs each flaw that it gets past.
    pages, unpacked = [], 0
    for page in pypdf.PdfReader(io.BytesIO(reader.data(name))).pages:
        contents = page.get_contents()
        unpacked += 0 if contents is None else len(contents.get_data())
        if unpacked > PART_BYTES:
            raise _too_large(reader, name, PART_BYTES)
        pages.append(page.extract_text().rstrip("\n").split("\n"))
    yield from _without_margins(pages, reader, name)


def _without_margins(pages: list[list[str]], reader: Reader, name: str) -> Iterator[str]:
    """Yield the lines of some pages, and report page numbers and running headers as skipped."""
    margins = [{*lines[:_MARGIN], *lines[-_MARGIN:]} for lines in pages]
    times = Counter(line for margin in margins for line in margin)
    for lines, margin in zip(pages, margins, strict=True):
        for line in lines:
            is_running = times[line] == len(pages) > 1 and any(map(str.isalpha, line))
            is_margin = line in margin and (is_running or _PAGE_NUMBER.fullmatch(line.strip()))
            if not (is_margin and reader.skip(_MARGIN_TEXT, line, name, None)):
                yield line


def _rtf(reader: Reader, name: str) -> Iterator[str]:
    from striprtf.striprtf import rtf_to_text

    yield rtf_to_text(reader.text(name, strict=True))  # type: ignore[no-untyped-call]


def _html(reader: Reader, name: str) -> Iterator[str]:
    yield _markdown(reader.text(name, strict=True), reader, name)


def _mhtml(reader: Reader, name: str) -> Iterator[str]:
    import email

    parts = email.message_from_bytes(reader.data(name)).walk()
    page = next(part for part in parts if part.get_content_type() == "text/html")
    content = page.get_payload(decode=True)
    assert isinstance(content, bytes)
    yield _markdown(content.decode(page.get_content_charset("utf-8")), reader, name)


def _markdown(html: str, reader: Reader, name: str) -> str:
    """Return the content of a page as Markdown, and report its menus and buttons as skipped."""
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html, "html.parser")
    for element in page.select(_UNSEEN):
        element.decompose()
    for element in page.select(_AROUND_THE_CONTENT):
        text = "" if element.decomposed else element.get_text(" ", strip=True)
        if text and reader.skip(_PAGE_PART, text, name, None):
            element.decompose()
    for element in page.select("pre div"):
        element.append("\n")  # The name of a code block's language must not run into the code.
    for text_node in page.find_all(string=re.compile(r"\|")):
        if text_node.find_parent(["td", "th"]):
            text_node.replace_with(str(text_node).replace("|", "\\|"))
    turns = {name: page.select(selector) for name, selector in _SPEAKERS.items()}
    for name, elements in turns.items() if all(turns.values()) else ():
        for element in elements:
            element.insert_before(page.new_tag("p", string=f"{name}:"))
    converter = MarkdownConverter(
        heading_style="atx", bullets="-", escape_asterisks=False, escape_underscores=False
    )
    return str(converter.convert_soup(page))


_READERS: dict[FileType, Callable[[Reader, str], Iterator[str]]] = {
    FileType.DOCX: _docx,
    FileType.XLSX: _xlsx,
    FileType.PDF: _pdf,
    FileType.RTF: _rtf,
    FileType.HTML: _html,
    FileType.MHTML: _mhtml,
}
