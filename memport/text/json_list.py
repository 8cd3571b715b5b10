"""A JSON list of memories: plain strings, or objects with a text and perhaps a date."""

from typing import Any

from memport.model import Entry, Origin
from memport.sources import Source
from memport.text import dates, kinds

UNKNOWN = (
    "this JSON is of no shape that memport knows. `memport formats` lists those that it reads."
)
_TEXT_KEYS = ("content", "text", "memory", "fact")
_DATE_KEYS = ("created_timestamp", "created_at", "date", "saved", "updated_at")
_KEPT_KEYS = ("status", "labels", "category", "tags")


def read(source: Source, memories: list[Any], origin: Origin) -> list[Entry]:
    entries = []
    for position, memory in enumerate(memories):
        fields = memory if isinstance(memory, dict) else {"content": memory}
        text = next((fields[key] for key in _TEXT_KEYS if key in fields), None)
        if not isinstance(text, str):
            cause = (
                f"memory {position + 1} has no text. Fetch the file again." if position else UNKNOWN
            )
            raise source.error(origin.file, cause)
        project = fields.get("gizmo_id")  # ChatGPT's name for a project.
        dated = (dates.of_timestamp(fields.get(key)) for key in _DATE_KEYS)
        if text.strip():
            entry = Entry(
                text.strip(),
                kinds.decide(text, (), "profile"),
                scope="project" if project else "user",
                project=str(project) if project else None,
                saved=next(filter(None, dated), None),
                origin=origin,
                extra={key: fields[key] for key in _KEPT_KEYS if fields.get(key)},
            )
            entries.append(entry)
    return entries
