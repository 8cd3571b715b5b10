"""This module finds what wrote to memory in the chats of a history, and builds nothing else."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Raw, Struct, json

from memport import progress
from memport.formats.chatgpt import forgetting
from memport.formats.chatgpt.signs import shards
from memport.notices import Code
from memport.sources import Reader, json_items, open_zip
from memport.sources.zipped import DAMAGE

_NULL = Raw(b"null")


class Write(NamedTuple):
    """Something that put text into memory, or showed what it held."""

    time: float
    role: str  # bio, snapshot, profile or instructions
    text: str
    file: str
    project: str | None = None


class _Content(Struct):
    # What is said takes most of a history's bytes, and is parsed only if it goes to memory.
    parts: Raw = _NULL
    text: Raw = _NULL
    content_type: Any = None
    model_set_context: Any = None
    user_profile: Any = None
    user_instructions: Any = None


class _Message(Struct):
    recipient: Any = None
    create_time: Any = None
    content: _Content | None = None


class _Node(Struct):
    message: _Message | None = None


class _Chat(Struct):
    mapping: dict[str, _Node]
    create_time: Any = None
    gizmo_id: Any = None


def writes(reader: Reader) -> Iterator[Write]:
    for name in shards(reader.source):
        if name.lower().endswith(".zip") and not reader.source.named_file:
            inner = open_zip(reader.source.open(name), reader.source.where(name))
            inner = inner.only_folder() or inner
            if not any(shard.lower().endswith(".zip") for shard in shards(inner)):
                yield from writes(Reader(inner))
            continue
        latest: dict[tuple[str, str], Write] = {}  # Settings repeat in every chat.
        for number, chat in enumerate(progress.track(_chats(reader, name), "chats"), 1):
            try:
                for write in _writes_in(chat, name):
                    if write.role == "bio":
                        yield from (
                            write._replace(text=one) for one in forgetting.apart(write.text)
                        )
                    elif write.time >= latest.get((write.role, write.text), write).time:
                        latest[write.role, write.text] = write
            except (AttributeError, OverflowError, TypeError, ValueError):
                reader.note(
                    Code.UNREADABLE, f"chat {number} is of an unknown shape, and was left out", name
                )
        yield from latest.values()


def _chats(reader: Reader, name: str) -> Iterator[_Chat | None]:
    try:
        yield from json_items.items(reader, name, _Chat)
    except (ValueError, RecursionError, OSError, *DAMAGE) as error:
        cause = "damaged, cut short or not UTF-8"
        raise reader.source.error(name, cause, "Download the export again.") from error


def _writes_in(chat: _Chat | None, name: str) -> Iterator[Write]:
    if chat is None:
        raise ValueError("not a chat")
    for node in chat.mapping.values():
        message = node.message
        if not (message and (content := message.content)):
            continue
        is_bio = message.recipient in ("bio", "bio.update")
        if not is_bio and content.content_type == "text":
            continue
        time = float(message.create_time or chat.create_time or 0)
        if is_bio:
            parts = json.decode(content.parts) or [json.decode(content.text)]
            text = "\n".join(part for part in parts if isinstance(part, str)).strip()
            project = str(chat.gizmo_id or "")
            yield Write(time, "bio", text, name, project if project.startswith("g-p-") else None)
        for role, context in (
            ("snapshot", content.model_set_context),
            ("profile", content.user_profile),
            ("instructions", content.user_instructions),
        ):
            if context:
                yield Write(time, role, context.strip(), name)
