"""These types serve to check a ledger. One may come with a repository, so none is trusted."""

from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta

from memport.merge.ledger.record import State
from memport.model import Kind, Scope
from memport.schemas import EntryFields

_SIGNATURE = r"[0-9a-z]{0,16}(?:\.[0-9a-z]{0,16}){6}"
_SKETCH = r"(?:[0-9a-f]{4}[0-3])*"
Hash = Annotated[str, Meta(pattern=r"^[0-9a-z-]{0,80}\Z")]
Sketch = Annotated[str, Meta(pattern=rf"^{_SKETCH}\Z")]
Signature = Annotated[str, Meta(pattern=rf"^{_SIGNATURE}\Z")]
# An archive's ledger has one of these for each entry that was ever written to it.
Written = Annotated[str, Meta(pattern=rf"^{_SIGNATURE}:{_SKETCH}\Z")]


class PublicLine(TypedDict):
    lineage: Hash
    source: Signature
    copy: NotRequired[Signature]
    state: NotRequired[State]
    home: NotRequired[Hash]
    hops: NotRequired[tuple[tuple[Hash, Hash], ...]]
    inherited: NotRequired[tuple[tuple[Hash, Hash], ...]]
    earlier: NotRequired[tuple[Hash, ...]]
    old_keys: NotRequired[tuple[Hash, Hash]]
    kind: NotRequired[Kind]
    scope: NotRequired[Scope]
    personal: NotRequired[bool]


class PrivateLine(TypedDict):
    of: str
    fields: NotRequired[EntryFields]
    header: NotRequired[dict[str, Any]]
    sketch: NotRequired[Sketch]
    secret: NotRequired[Hash]
    copy: NotRequired[Signature]


class EmbeddedLine(PublicLine):
    """A record in a file that holds its own ledger."""

    source_id: Hash
    sketch: NotRequired[Sketch]
    secret: NotRequired[Hash]


class EmbeddedRest(TypedDict, total=False):
    key: Hash
    records: list[EmbeddedLine]
    written: dict[Hash, str]  # Each is a list of `Written`, with spaces between.


class OldRecord(TypedDict):
    """A record of version 1."""

    id: Hash
    place: NotRequired[Hash]
    slot: NotRequired[Hash]
    written: NotRequired[Hash]
    file: NotRequired[str]
    position: NotRequired[Hash]
    fields: NotRequired[EntryFields | None]


class OldLedger(TypedDict):
    memport_ledger: int
    targets: dict[str, list[OldRecord]]
