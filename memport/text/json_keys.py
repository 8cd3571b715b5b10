"""What the keys and values of JSON with no fixed schema stand for."""

from functools import lru_cache
from typing import Any

import orjson

from memport.patterns import pattern
from memport.text import dates, kinds, vocabulary
from memport.text.chat import categories, columns
from memport.text.words import size

SENTENCE = 3  # Words. A shorter value means little without its key.
_TEXT_KEYS = ("content", "text", "memory", "fact")
_DETAIL_KEYS = ("id", "status", "gizmo_id", "created_at", "created_timestamp", "updated_at")
_SPEAKER_KEYS = ("role", "sender", "author", "speaker")
_CONTAINER_KEYS = ("items", "data", "results", "entries", "records")
_WORD_BREAK = pattern(r"_|(?<=[a-z])(?=[A-Z])")
_SAMPLE = 50


@lru_cache(maxsize=1024)
def in_words(key: str) -> str:
    """Spell a key such as `createdAt` or `created_at` with spaces."""
    return _WORD_BREAK.sub(" ", key[:100])


def is_category(key: str) -> bool:
    return kinds.is_label(in_words(key)) or categories.of_heading(in_words(key)) is not None


def is_container(key: str) -> bool:
    """Whether a key says no more than that the memories are under it."""
    return key.lower() in _CONTAINER_KEYS or vocabulary.MEMORY.is_in(in_words(key))


def text_key(record: dict[str, Any]) -> str | None:
    """Return the key that holds a record's text, if one is named so."""
    for key in _TEXT_KEYS:
        if key in record and not isinstance(record[key], list | dict):
            return key
    for key, value in record.items():
        is_text = isinstance(value, str) and not dates.of_timestamp(value)
        if is_text and columns.names_text(in_words(key)) and all(map(is_flat, record.values())):
            return key
    return None


def is_only_details(record: dict[str, Any]) -> bool:
    """Whether a record has only what a product notes about a memory, such as its id and status."""
    return all(key in _DETAIL_KEYS and not _is_sentence(value) for key, value in record.items())


def is_record(fields: dict[str, Any]) -> bool:
    """Whether an object outside any list is one memory, rather than a group or a document."""
    key = text_key(fields)
    is_one_line = key in _TEXT_KEYS and "\n" not in as_text(fields[key])
    return is_one_line and all(map(is_flat, fields.values()))


def is_keyed_list(fields: dict[str, Any]) -> bool:
    """Whether an object is a list of texts whose keys are only numbers, ids or dates."""
    return bool(fields) and all(
        isinstance(text, str) and key[-1:].isdecimal() for key, text in fields.items()
    )


def speaker(message: dict[str, Any]) -> str:
    return next((message[key] for key in _SPEAKER_KEYS if isinstance(message.get(key), str)), "")


def said_in(message: Any) -> str:
    """Return the text of a chat message, which may be wrapped in parts."""
    if isinstance(message, list):
        return "\n".join(map(said_in, message))
    if not isinstance(message, dict):
        return as_text(message)
    named = [key for key in _TEXT_KEYS if message.get(key)][:1]
    keys = named or [key for key in message if key not in _SPEAKER_KEYS]
    return max((said_in(message[key]) for key in keys), key=size, default="")


def is_assistant(name: str) -> bool:
    return bool(name) and (
        vocabulary.ASSISTANT.is_all_of(name) or vocabulary.PRODUCT.is_all_of(name)
    )


def is_flat(value: Any) -> bool:
    """Whether a value fits in one cell: it is no object, and no list of sentences or objects."""
    if isinstance(value, list):
        return not any(isinstance(item, list | dict) or _is_sentence(item) for item in value)
    return not isinstance(value, dict)


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    if isinstance(value, str):
        return value.strip()
    return "" if value is None else orjson.dumps(value).decode()


def _is_sentence(value: Any) -> bool:
    return isinstance(value, str) and size(value) >= SENTENCE


def holds_memories(value: Any, *, is_named: bool) -> bool:
    """Whether JSON has records or sentences in a list, or any text under a key for memory."""
    if isinstance(value, dict):
        return (
            is_record(value)
            or is_keyed_list(value)
            or any(
                holds_memories(item, is_named=is_named or is_container(key) or is_category(key))
                for key, item in value.items()
            )
        )
    if not isinstance(value, list):
        return is_named and isinstance(value, str) and size(value) > 1
    sample = value[:_SAMPLE]
    if any(map(_is_sentence, sample)) or (is_named and all(isinstance(x, str) for x in sample)):
        return True
    return any(
        text_key(item)
        or any(map(_is_sentence, item.values()))
        or holds_memories(item, is_named=is_named)
        for item in sample
        if isinstance(item, dict)
    )
