"""This module reads ChatGPT's JSON of saved memories, custom instructions and the summary."""

from collections.abc import Iterator
from typing import Any

from memport.errors import NoMemoryError
from memport.formats.chatgpt.signs import NAME
from memport.model import Entry, Kind, Origin
from memport.sources import Reader
from memport.text import json_list, kinds
from memport.text.chat import wording

_INSTRUCTION_FIELDS: dict[str, tuple[str, Kind]] = {
    "name_user_message": ("Preferred name: ", "profile"),
    "role_user_message": ("Role: ", "profile"),
    "other_user_message": ("", "profile"),
    "about_user_message": ("", "profile"),
    "traits_model_message": ("", "instruction"),
    "about_model_message": ("", "instruction"),
}


def read(reader: Reader, name: str) -> list[Entry]:
    """Read the JSON of whichever screen a file holds."""
    data = reader.json(name)
    origin = Origin(NAME, name)
    if isinstance(data, dict) and "memory_num_tokens" in data and "memories" in data:
        if not data["memories"] and data["memory_num_tokens"]:
            raise NoMemoryError(
                f"{reader.source.label}: the memories were left out of this file. "
                "Fetch it again with include_memory_entries=true."
            )
        return json_list.read(reader, data["memories"], origin)
    if isinstance(data, dict) and isinstance(data.get("sections"), list) and "memories" not in data:
        return list(_summary(data["sections"], origin))
    if isinstance(data, dict) and data.keys() & _INSTRUCTION_FIELDS.keys():
        others = {"memories": data["memories"]} if data.get("memories") else []
        return [*_instructions(data, origin), *json_list.read(reader, others, origin)]
    return json_list.read(reader, data, origin)


def _summary(sections: list[Any], origin: Origin) -> Iterator[Entry]:
    for section in sections:
        if isinstance(section, dict) and (text := str(section.get("description") or "").strip()):
            topic = (str(section["title"]),) if section.get("title") else ()
            if kinds.label_of("".join(topic)) not in wording.NOT_MEMORY:
                yield Entry(text, "profile", topic=topic, scope="user", origin=origin)


def _instructions(data: dict[str, Any], origin: Origin) -> Iterator[Entry]:
    """Read custom instructions. Two of the texts stand twice, under an old and a new name."""
    texts = {
        label + data[key].strip(): kind
        for key, (label, kind) in _INSTRUCTION_FIELDS.items()
        if isinstance(data.get(key), str) and data[key].strip()
    }
    return (Entry(text, kind, scope="user", origin=origin) for text, kind in texts.items())
