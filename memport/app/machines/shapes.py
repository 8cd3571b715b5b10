"""The shapes of the JSON that machines exchange, and of what each keeps for itself."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field, FiniteFloat
from typing_extensions import TypedDict

from memport.app.machines.base import Sent
from memport.app.machines.pairing import Known, Paired
from memport.merge.machines.erasures import Erasure
from memport.merge.machines.send import Held

Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
VersionId = Annotated[str, Field(pattern=r"^[0-9a-f]{16}-[0-9a-z]+$")]
Heading = Annotated[str, Field(pattern=r"^#{1,6} [^\r\n]*$")]


class LineShape(TypedDict):
    host: str
    headings: tuple[Heading, ...]
    text: str


class VersionShape(TypedDict):
    id: VersionId
    lineage: Hash
    rank: Hash
    order: FiniteFloat
    role: Literal["note", "fact", "head"]
    file: str
    text: str
    lines: list[LineShape]
    repeat: int


class Content(TypedDict):
    project: Known
    versions: list[VersionShape]
    replaced: list[VersionId]
    erasures: list[Erasure]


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
