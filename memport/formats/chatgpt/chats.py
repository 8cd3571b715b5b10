"""This module finds what wrote to memory in the chats of a history, and builds nothing else."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Raw, Struct, json

from memport import limits, progress
from memport.formats.chatgpt import forgetting
from memport.formats.chatgpt.signs import shards
from memport.notices import Code
from memport.sources import Reader, json_items, open_zip
from memport.sources.zipped import DAMAGE

_MEMORY_TOOLS = ("bio", "bio.update")
_DOWNLOAD_AGAIN = "Download the export again."
_NULL = Raw(b"null")
# Any of these may stand where an object belongs, so that one odd message costs no other.
_Odd = str | float | bool | list[Any] | None
_LEFT_OUT = "is of an unknown shape, and was left out with any memory or request to forget in it"


class Write(NamedTuple):
    """Something that put text into memory, or showed what it held."""

    time: float
    role: str  # bio, snapshot, profile or instructions
    text: str
    file: str
    project: str | None = None


class _Content(Struct, gc=False):
    # What is said takes most of a history's bytes, and is parsed only if it goes to memory.
    parts: Raw = _NULL
    text: Raw = _NULL
    content_type: Any = None
    model_set_context: Any = None
    user_profile: Any = None
    user_instructions: Any = None


class _Message(Struct, gc=False):
    recipient: Any = None
    create_time: Any = None
    content: _Content | _Odd = None


class _Node(Struct, gc=False):
    message: _Message | _Odd = None


class _Chat(Struct, gc=False):
    mapping: dict[str, _Node | _Odd]
    create_time: Any = None
    gizmo_id: Any = None


def writes(reader: Reader) -> Iterator[Write]:
    for name in shards(reader.source):
        if name.lower().endswith(".zip") and not reader.source.named_file:
            yield from _in_zip(reader, name)
            continue
        latest: dict[tuple[str, str], Write] = {}  # Settings repeat in every chat.
        try:
            for write in _in_file(reader, name):
                if write.role == "bio":
                    yield from (write._replace(text=one) for one in forgetting.apart(write.text))
                elif write.time >= latest.get((write.role, write.text), write).time:
                    latest[write.role, write.text] = write
        except RecursionError as error:
            cause = f"over the limit of {limits.JSON_DEPTH} levels of nesting"
            raise reader.source.error(name, cause, _DOWNLOAD_AGAIN) from error
        yield from latest.values()


def _in_zip(reader: Reader, name: str) -> Iterator[Write]:
    source = open_zip(reader.source.open(name), reader.source.where(name))
    inner = Reader(source.only_folder() or source)
    if not any(shard.lower().endswith(".zip") for shard in shards(inner.source)):
        yield from writes(inner)
    for notice in inner.finish([]).notices:
        reader.note(notice.code, notice.message, f"{name}/{notice.file}")


def _in_file(reader: Reader, name: str) -> Iterator[Write]:
    for number, chat in enumerate(progress.track(_chats(reader, name), "chats"), 1):
        if chat is None:
            reader.note(Code.UNREADABLE, f"chat {number} {_LEFT_OUT}", name)
            continue
        for message in _beyond_talk(chat):
            try:
                yield from _writes_of(message, chat, name)
            except (AttributeError, OverflowError, TypeError, ValueError):
                reader.note(Code.UNREADABLE, f"a message of chat {number} {_LEFT_OUT}", name)


def _chats(reader: Reader, name: str) -> Iterator[_Chat | None]:
    try:
        yield from json_items.items(reader, name, _Chat)
    except (ValueError, OSError, *DAMAGE) as error:
        cause = "damaged, cut short or not UTF-8"
        raise reader.source.error(name, cause, _DOWNLOAD_AGAIN) from error


def _beyond_talk(chat: _Chat) -> Iterator[_Message | _Odd]:
    """Yield the messages that are neither empty nor plain talk."""
    for node in chat.mapping.values():
        message = node.message if isinstance(node, _Node) else node
        if not isinstance(message, _Message):
            if message:
                yield message
        elif content := message.content:
            is_text = isinstance(content, _Content) and content.content_type == "text"
            if not is_text or message.recipient in _MEMORY_TOOLS:
                yield message


def _writes_of(message: _Message | _Odd, chat: _Chat, name: str) -> Iterator[Write]:
    if not (isinstance(message, _Message) and isinstance(content := message.content, _Content)):
        raise TypeError("no message")
    time = float(message.create_time or chat.create_time or 0)
    if message.recipient in _MEMORY_TOOLS:
        parts = json.decode(content.parts, type=list[Any] | None) or [json.decode(content.text)]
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
