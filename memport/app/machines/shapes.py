"""The shapes of the JSON that machines exchange, and of what each keeps for itself."""

import sys
from typing import Annotated, Literal, NotRequired, TypedDict

from msgspec import Meta

from memport.app.machines.base import Sent
from memport.app.machines.pairing import Known, Paired
from memport.merge.machines.erasures import Erasure
from memport.merge.machines.send import Held

Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]
VersionId = Annotated[str, Meta(pattern=r"^[0-9a-f]{16}-[0-9a-z]+\Z")]
Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Heading = Annotated[str, Meta(pattern=r"^#{1,6} [^\r\n]*\Z")]


class LineShape(TypedDict):
    host: str
    headings: tuple[Heading, ...]
    text: str


class VersionShape(TypedDict):
    id: VersionId
    lineage: Hash
    rank: Hash
    order: Finite
    role: Literal["note", "fact", "head"]
    file: str
    text: str
    lines: list[LineShape]
    repeat: int


# A carried file spells these two as objects, and msgspec reads a named tuple only from a list.
class KnownShape(TypedDict):
    path: str
    from_home: str
    remote: NotRequired[str]
    first_commit: NotRequired[str]
    mapped: NotRequired[tuple[str, ...]]


class ErasureShape(TypedDict):
    hash: str
    lines: int
    start: int
    stop: int


class Content(TypedDict):
    project: KnownShape
    versions: list[VersionShape]
    replaced: list[VersionId]
    erasures: list[ErasureShape]


class Base(TypedDict):
    machine: Hash
    writer: Hash
    held: list[Held]
    replaced: list[VersionId]
    erasures: list[Erasure]
    learned: list[Erasure]
    project: NotRequired[Known]
    file: NotRequired[Hash]  # What this machine's file for the project is called.
    sends: NotRequired[int]  # The number of the last send that it includes.
    names: NotRequired[dict[str, str]]  # What the store calls the files that it cannot name alike.


class Sends(TypedDict):
    sends: list[Sent]


class Seen(TypedDict):
    files: dict[str, tuple[str, Known]]
    projects: dict[str, tuple[str, Known]]
    paired: dict[str, Paired]
    level: dict[str, str]
