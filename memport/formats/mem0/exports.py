"""This module finds the current memories in each kind of JSON that mem0 gives out."""

import datetime
from collections.abc import Iterator
from typing import Any, NotRequired, TypedDict

from memport.contract import Code, Reader, SkipReason
from memport.formats.mem0.records import EXPIRY
from memport.text import dates
from memport.text.checked import checked

_LIST_KEYS = ("results", "memories", "data")
_WITHDRAWN = ("deleted", "archived", "paused")
# Each way of listing stops at some number unless an option says otherwise, and does not tell.
_DEFAULT_SIZES = {"results": (20, "get_all's top_k"), "data": (100, "--page-size")}


class _Record(TypedDict):
    memory: str
    metadata: NotRequired[dict[str, Any] | None]


def current_records(reader: Reader, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each memory in use with its position, as `get_all` spells one."""
    source, data = reader.source, reader.json(name)
    wrapper = data if isinstance(data, dict) else {}
    listed = next((wrapper[key] for key in _LIST_KEYS if key in wrapper), data)
    records = [
        _as_result(one, wrapper) for one in checked(list[dict[str, Any]], listed, source, name)
    ]
    # The check mends a value such as "null" in quotes, but returns only the keys that it knows.
    sound = checked(list[_Record], records, source, name)
    records = [record | one for record, one in zip(records, sound, strict=True)]
    _note_what_is_missing(reader, name, wrapper)
    # A history has a record for each change, and the last one stands.
    last = {str(one["memory_id"]): one for one in records if "memory_id" in one}
    for position, record in enumerate(records):
        is_last = last.get(str(record.get("memory_id")), record) is record
        state = _state_of(record) if is_last else "replaced"
        text = record["memory"]
        if not text.strip():
            if not state:
                reader.note(Code.UNREADABLE, f"memory {position + 1} has no text", name)
        elif not (state and reader.skip(SkipReason(f"{state} in mem0"), text, name, None)):
            yield position, record


def _as_result(record: dict[str, Any], wrapper: dict[str, Any]) -> dict[str, Any]:
    """OpenMemory and a history have their own keys for the text, and the import takes two more."""
    keys = ("memory", "content", "text", "new_memory", "old_memory")
    result = record | {"memory": next(filter(None, map(record.get, keys)), "")}
    if isinstance(user := wrapper.get("user"), dict):  # Its records have only the user's row id.
        result["user_id"] = user.get("user_id")
    scope = wrapper.get("scope")  # The command line may name the user only once, up there.
    return scope | result if isinstance(scope, dict) else result


def _state_of(record: dict[str, Any]) -> str | None:
    """Return why a memory is no longer in use, if it is not."""
    state = str(record.get("state")).lower()
    if state in _WITHDRAWN:
        return state
    expiry = dates.of_timestamp(record.get(EXPIRY))
    if expiry and expiry < datetime.datetime.now(datetime.UTC).date().isoformat():
        return "expired"
    is_deleted = record.get("event") == "DELETE" or record.get("is_deleted")
    return "deleted" if is_deleted or (record.get("deleted_at") and state != "active") else None


def _note_what_is_missing(reader: Reader, name: str, wrapper: dict[str, Any]) -> None:
    if wrapper.get("next"):
        message = "this is one page of several. Save the other pages too, and name them all"
        reader.note(Code.INCOMPLETE, message, name)
    for key, (size, option) in _DEFAULT_SIZES.items() if "next" not in wrapper else ():
        if isinstance(wrapper.get(key), list) and len(wrapper[key]) == size:
            message = f"mem0 stops at {size} memories by default. For the rest, raise {option}"
            reader.note(Code.INCOMPLETE, message, name)
    if wrapper.get("relations"):
        reader.note(
            Code.NOT_READ, "the graph that mem0 derives from the memories was not read", name
        )
