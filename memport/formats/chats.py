"""The chat products whose memory is only ever text, and any plain list of facts."""

from functools import partial
from typing import Any

from memport.contract.format import Format
from memport.contract.target import utf8_size
from memport.layouts import paste
from memport.model import Entry, Origin
from memport.patterns import pattern
from memport.sources import Source
from memport.text import chat, json_list

_WEB_PAGE = pattern(r"(?i)\s*<(?:!doctype html|html)\b|\{\\rtf")
_FENCED_JSON = pattern(r'(?m)^```(?:json.*)?\n(\s*(?:\[\s*[{"]|\{\s*")[^`]*)^```$')
_WRAPPED_JSON = pattern(r'\s*(?:(?:```|//|/\*|#).*\n\s*){1,3}(?:\[\s*)?\{\s*"[^"\n]+"\s*:')
_UNWRAP = "this is JSON with other lines around it. Delete the fence or the comment."
_PASTE_BYTES = 30_000  # Neither product states a limit.
_BY_A_MODEL = "exact wording, since a model does the import"


def _read(format: str, source: Source) -> list[Entry]:
    name = source.only_file()
    head = source.head()
    if _WEB_PAGE.match(head):
        raise source.error(
            name, "this is a web page or rich text. Save the memories as plain text."
        )
    origin = Origin(format, name)
    if source.json_head():
        return _read_json(source, source.json(name), origin, json_list.UNKNOWN)
    text = source.text(name, strict=True) if _FENCED_JSON.search(head + "\n```") else ""
    fenced = _FENCED_JSON.search(text)
    if fenced and len(fenced[0]) > len(text) / 3:  # A small one is code within a memory.
        before = text[: fenced.start()]
        data = source.parse_json(fenced[1], name, before.count("\n") + 2)
        outside = before + "\n" * fenced[0].count("\n") + text[fenced.end() :]
        listed = _read_json(source, data, origin, _UNWRAP)
        return listed + chat.scan_around(source, name, format, outside)
    if _WRAPPED_JSON.match(head):
        raise source.error(name, _UNWRAP)
    return chat.scan(source, name, format)


def _read_json(source: Source, data: Any, origin: Origin, otherwise: str) -> list[Entry]:
    """A list of memories, or an object with such a list for each category."""
    lists: dict[str, Any] = data if isinstance(data, dict) else {"": data}
    if not all(json_list.is_one(memories) for memories in lists.values()):
        raise source.error(origin.file, otherwise)
    return [
        entry
        for category, memories in lists.items()
        for entry in json_list.read(source, memories, origin, (category,) if len(lists) > 1 else ())
    ]


def _product(
    name: str, summary: str, sign: str, prompt: str, product: paste.Product | None
) -> Format:
    own_line = pattern(rf"(?im)^\W{{0,4}}(?:{sign})\W{{0,4}}$")
    return Format(
        name,
        summary,
        cannot_hold=_BY_A_MODEL if product else "",
        checked="public descriptions, no live account",
        detect=lambda source: bool(own_line.search(source.head()[:1000])),
        read=partial(_read, name),
        export=partial(paste.export, product) if product else None,
        needs_project=("project",),
        prompt=prompt,
    )


GEMINI = _product(
    "gemini",
    "Gemini: saved info and replies",
    "saved information",
    "Paste this into a new Gemini chat. Google Takeout does not hold saved info.",
    paste.Product(
        _PASTE_BYTES,
        utf8_size,
        "Gemini: Settings > Import memory, then Add memory",
        'a Gem or a chat for "{project}", not the import',
        1_500,
        "Gemini: Settings > Instructions for Gemini",
        "Gemini rewords what it imports, and may leave out what it finds sensitive.",
    ),
)
GROK = _product(
    "grok",
    "Grok: its memory.md and replies",
    "who this user is",
    "Paste this into a new Grok chat. The account export holds only conversations.",
    paste.Product(
        _PASTE_BYTES,
        utf8_size,
        "Grok: Start Import, then Add to Memory",
        'the instructions or a chat of the project "{project}", not the import',
        1_500,
        "Grok: Settings > Customize",
        "Grok rewords what it imports, and may leave some of it out.",
    ),
)
PERPLEXITY = _product(
    "perplexity",
    "Perplexity: its profile text and replies",
    "user_background",
    "Paste this into a new Perplexity thread. It has no memory export.",
    None,
)
TEXT = Format(
    "text",
    "Any assistant's reply, or a plain list of facts",
    cannot_hold="",
    checked="model-written pastes",
    detect=lambda source: source.named_file is not None,
    read=partial(_read, "text"),
)
