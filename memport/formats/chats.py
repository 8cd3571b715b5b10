"""These formats are the chat products whose memory is only text, and any plain list of facts."""

import re
from collections.abc import Collection
from typing import Any

from memport.contract import Format, Machine, Reader, Reading, Shape, Source
from memport.layouts import paste
from memport.layouts.budget import utf8_size
from memport.model import Entry, Origin
from memport.patterns import pattern
from memport.text import chat, json_list

_WEB_PAGE = pattern(r"(?i)\s*<(?:!doctype html|html)\b|\{\\rtf")
_FENCED_JSON = pattern(r'(?m)^```(?:json.*)?\n(\s*(?:\[\s*[{"]|\{\s*")[^`]*)^```$')
_WRAPPED_JSON = pattern(r'\s*(?:(?:```|//|/\*|#).*\n\s*){1,3}(?:\[\s*)?\{\s*"[^"\n]+"\s*:')
_UNWRAP = ("this is JSON with other lines around it", "Delete the fence or the comment.")
_UNKNOWN = (json_list.UNKNOWN_SHAPE, json_list.SEE_FORMATS)
_PASTE_BYTES = 30_000  # Neither product states a limit.
_BY_A_MODEL = "exact wording, since a model does the import"


def _read(format: str, reader: Reader) -> list[Entry]:
    name = reader.source.only_file()
    head = reader.source.head()
    if _WEB_PAGE.match(head):
        raise reader.source.error(
            name, "this is a web page or rich text", "Save the memories as plain text."
        )
    origin = Origin(format, name)
    if reader.source.json_head():
        return _read_json(reader, reader.json(name), origin, _UNKNOWN)
    text = reader.text(name, strict=True) if _FENCED_JSON.search(head + "\n```") else ""
    fenced = _FENCED_JSON.search(text)
    if fenced and len(fenced[0]) > len(text) / 3:  # A small one is code within a memory.
        before = text[: fenced.start()]
        data = reader.parse_json(fenced[1], name, before.count("\n") + 2)
        outside = before + "\n" * fenced[0].count("\n") + text[fenced.end() :]
        listed = _read_json(reader, data, origin, _UNWRAP)
        return listed + chat.scan_around(reader, name, format, outside)
    if _WRAPPED_JSON.match(head):
        raise reader.source.error(name, *_UNWRAP)
    return chat.scan(reader, name, format)


def _read_json(reader: Reader, data: Any, origin: Origin, refusal: tuple[str, str]) -> list[Entry]:
    """A list of memories, or an object with such a list for each category."""
    lists: dict[str, Any] = data if isinstance(data, dict) else {"": data}
    if not all(json_list.is_one(memories) for memories in lists.values()):
        raise reader.source.error(origin.file, *refusal)
    return [
        entry
        for category, memories in lists.items()
        for entry in json_list.read(reader, memories, origin, (category,) if len(lists) > 1 else ())
    ]


class Text(Format):
    name = "text"
    summary = "Any assistant's reply, or a plain list of facts"
    checked_against = "model-written pastes"
    shapes: Collection[Shape] = (Shape.JSON, Shape.MARKDOWN, Shape.TEXT)

    def detect(self, source: Source) -> bool:
        return source.named_file is not None

    def read(self, source: Source, machine: Machine) -> Reading:
        reader = Reader(source)
        return reader.finish(_read(self.name, reader))


class _Product(Text, paste.ChatFormat):
    """A product that is recognised by one heading of its own, and is otherwise plain text."""

    checked_against = "public descriptions, no live account"
    shapes = (Shape.MARKDOWN, Shape.TEXT)
    own_heading: str

    def detect(self, source: Source) -> bool:
        heading = rf"(?im)^\W{{0,4}}{self.own_heading}\W{{0,4}}$"
        return bool(re.search(heading, source.head()[:1000]))


class Gemini(_Product, paste.PasteFormat):
    name = "gemini"
    summary = "Gemini: saved info and replies"
    cannot_hold = _BY_A_MODEL
    own_heading = "saved information"
    prompt_advice = "Paste this into a new Gemini chat. Google Takeout does not hold saved info."
    product = paste.Product(
        limit=_PASTE_BYTES,
        measure=utf8_size,
        where="Gemini: Settings > Import memory, then Add memory",
        project_where='a Gem or a chat for "{project}", not the import',
        instructions_limit=1_500,
        instructions_where="Gemini: Settings > Instructions for Gemini",
        drops="Gemini rewords what it imports, and may leave out what it finds sensitive.",
    )


class Grok(_Product, paste.PasteFormat):
    name = "grok"
    summary = "Grok: its memory.md and replies"
    cannot_hold = _BY_A_MODEL
    own_heading = "who this user is"
    prompt_advice = "Paste this into a new Grok chat. The account export holds only conversations."
    product = paste.Product(
        limit=_PASTE_BYTES,
        measure=utf8_size,
        where="Grok: Start Import, then Add to Memory",
        project_where='the instructions or a chat of the project "{project}", not the import',
        instructions_limit=1_500,
        instructions_where="Grok: Settings > Customize",
        drops="Grok rewords what it imports, and may leave some of it out.",
    )


class Perplexity(_Product):
    name = "perplexity"
    summary = "Perplexity: its profile text and replies"
    own_heading = "user_background"
    prompt_advice = "Paste this into a new Perplexity thread. It has no memory export."


GEMINI, GROK, PERPLEXITY, TEXT = Gemini(), Grok(), Perplexity(), Text()
