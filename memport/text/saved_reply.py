"""A reply or a list of memories in whatever file it was saved: text, a document, CSV or JSON."""

from typing import Any, NamedTuple

import orjson

from memport.model import Entry, Origin
from memport.patterns import pattern
from memport.sources import Reader
from memport.text import chat, documents, json_list, wrapping

_JSON_START = pattern(r'(?m)^(?:\[\s{0,200}[{"]|\{\s{0,200}")')
_JSON_END = pattern(r"(?m)[\]}][ \t]*$(?!\s{0,200}[\]}{,\"])")
_ARCHIVE = pattern(r'\{\s*"memport"\s*:')
_TWO_OBJECTS = pattern(r"\{.*\}[ \t]*\n\s*\{")


class Embedded(NamedTuple):
    """JSON that stands in a text, and that text with blank lines in the JSON's place."""

    json: str
    line: int
    outside: str


def read(reader: Reader, format: str) -> list[Entry]:
    """Read the one file that a source names."""
    name = reader.source.only_file()
    origin = Origin(format, name)
    if reader.source.json_head():
        return json_list.read(reader, _parsed(reader, reader.json_text(name), name, 1), origin)
    return read_document(reader, origin, documents.read(reader, name))


def read_document(reader: Reader, origin: Origin, document: documents.Document) -> list[Entry]:
    """Read a file's text as a paste, or as the JSON that is its body."""
    name = origin.file or ""
    embedded = embedded_json(document.text)
    if embedded is None:
        is_csv = name.lower().endswith((".csv", ".tsv"))
        entries = chat.read_paste(
            reader, origin, document.text, has_lines=document.has_lines, is_csv=is_csv
        )
        if document.is_wrapped:
            return [entry.but(text=wrapping.unwrapped(entry.text)) for entry in entries]
        return entries
    if _ARCHIVE.match(embedded.json):
        cause = "this is an archive with other lines around it"
        raise reader.source.error(name, cause, "Delete the fence or the comment.")
    listed = json_list.read(reader, _parsed(reader, embedded.json, name, embedded.line), origin)
    return listed + chat.read_around(reader, origin, embedded.outside)


def embedded_json(text: str) -> Embedded | None:
    """Find the JSON that is the body of a text. A little of it is only code within a memory."""
    start = _JSON_START.search(text) if '"' in text else None
    end = start and _JSON_END.search(text, start.start())
    if not (start and end):
        return None
    before, json, after = text[: start.start()], text[start.start() : end.end()], text[end.end() :]
    if len(json) < len(text) / 4 or not _is_json(json):
        return None
    return Embedded(json, before.count("\n") + 1, before + "\n" * json.count("\n") + after)


def _is_json(text: str) -> bool:
    try:
        orjson.loads(_as_one_value(text))
    except orjson.JSONDecodeError:
        return False
    return True


def _as_one_value(text: str) -> str:
    """Return JSON Lines as one list, with each value still on its line. Other JSON is unchanged."""
    if not _TWO_OBJECTS.match(text.lstrip()[:100_000]):
        return text
    lines = text.rstrip().split("\n")
    return "[" + "\n".join(line + "," * bool(line.strip()) for line in lines)[:-1] + "]"


def _parsed(reader: Reader, text: str, name: str, line: int) -> Any:
    return reader.parse_json(_as_one_value(text), name, line)
