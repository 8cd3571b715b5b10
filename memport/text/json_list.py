"""A JSON list of memories: plain strings, or objects with a text and perhaps a date."""

from typing import Any

from memport.model import Entry, Origin
from memport.notices import Code
from memport.sources import Reader
from memport.text import dates, kinds

UNKNOWN_SHAPE = "this JSON is of no shape that memport knows"
SEE_FORMATS = "`memport formats` lists those that it reads."
_TEXT_KEYS = ("content", "text", "memory", "fact")
_DATE_KEYS = ("created_timestamp", "created_at", "date", "saved", "updated_at")
_PROJECT_KEY = "gizmo_id"
_KEPT_KEYS = ("status", "labels", "category", "tags")


def is_one(value: Any) -> bool:
    if not isinstance(value, list):
        return False
    first = value[0] if value else ""
    return isinstance(first, str) or (isinstance(first, dict) and bool(first.keys() & _TEXT_KEYS))


def read(
    reader: Reader, memories: list[Any], origin: Origin, topic: tuple[str, ...] = ()
) -> list[Entry]:
    entries = []
    for position, memory in enumerate(memories, 1):
        fields = memory if isinstance(memory, dict) else {"content": memory}
        text = next((fields[key] for key in _TEXT_KEYS if key in fields), None)
        if not isinstance(text, str):
            reader.note(
                Code.UNREADABLE, f"memory {position} has no text, and was left out", origin.file
            )
            continue
        project = fields.get(_PROJECT_KEY)
        dated = (dates.of_timestamp(fields.get(key)) for key in _DATE_KEYS)
        if text.strip():
            entry = Entry(
                text.strip(),
                kinds.decide(text, topic, "profile"),
                topic=topic,
                scope="project" if project else "user",
                project=str(project) if project else None,
                saved=next(filter(None, dated), None),
                origin=origin,
                extra={key: fields[key] for key in _KEPT_KEYS if fields.get(key)},
            )
            entries.append(entry)
    return entries
