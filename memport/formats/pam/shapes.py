"""These types serve to check the parts of a PAM file that memport reads."""

from typing import Any, NotRequired, TypedDict

from memport.schemas import EntryFields


class Metadata(TypedDict):
    memport: NotRequired[EntryFields]


class Memory(TypedDict):
    id: str
    type: str
    content: str
    content_hash: str
    temporal: dict[str, Any]
    status: NotRequired[str]
    summary: NotRequired[str | None]
    tags: NotRequired[list[str]]
    confidence: NotRequired[Any]
    metadata: NotRequired[Metadata | None]


class Store(TypedDict):
    memories: list[Memory]
    integrity: NotRequired[dict[str, Any] | None]
