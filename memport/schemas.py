"""The two JSON shapes that memport promises. The files in `schemas/` are generated from these."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from memport import model
from memport.model import Entry, Kind, Outcome, Scope
from memport.text.dates import SAVED

_Day = Annotated[str, Meta(pattern=f"^{SAVED}$")]


class Origin(Struct, forbid_unknown_fields=True):
    """Where an entry was first read. `file` is relative to that first source."""

    format: str = "memport"
    file: str | None = None
    line: int | None = None


class EntryFields(Struct, kw_only=True, forbid_unknown_fields=True):
    """Any of an entry's fields. An unknown one is refused, since it would be lost."""

    kind: Kind | UnsetType = UNSET
    title: str | UnsetType | None = UNSET
    description: str | UnsetType | None = UNSET
    hook: str | UnsetType | None = UNSET
    topic: tuple[str, ...] | UnsetType = UNSET
    scope: Scope | UnsetType = UNSET
    project: str | UnsetType | None = UNSET
    paths: tuple[str, ...] | UnsetType = UNSET
    saved: _Day | UnsetType | None = UNSET
    personal: bool | UnsetType = UNSET
    origin: Origin | UnsetType = UNSET
    extra: dict[str, Any] | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.saved and self.saved.endswith("\n"):  # In Python, `$` lets that through.
            raise ValueError("`saved` is no date")

    def given(self) -> dict[str, Any]:
        """Return the fields that are set, as an `Entry` takes them."""
        every = ((name, getattr(self, name)) for name in EntryFields.__struct_fields__)
        fields = {name: value for name, value in every if value is not UNSET}
        if self.origin is not UNSET:
            fields["origin"] = model.Origin(*structs.astuple(self.origin))
        return fields


class ArchivedEntry(EntryFields, kw_only=True):
    """One memory. `id` is computed anew on reading, and `provenance` is memport's own."""

    id: str | UnsetType = UNSET
    text: Annotated[str, Meta(pattern=r"\S")]
    provenance: dict[str, Any] | UnsetType = UNSET

    def entry(self) -> Entry:
        return Entry(self.text, **self.given())


class Archive(TypedDict):
    """A memport archive."""

    memport: Literal[1]
    entries: list[ArchivedEntry]
    ledger: NotRequired[dict[str, Any]]


class ReportedEntry(TypedDict):
    id: str
    origin: Origin
    outcome: Outcome
    reason: str | None


class ReportedFile(TypedDict):
    path: str
    action: Literal["created", "changed", "removed"]


class ReportedNotice(TypedDict):
    code: str
    message: str
    file: str | None
    line: int | None


class ReportedOutput(TypedDict):
    """Text that would have gone to standard output, with secrets masked."""

    text: str
    advice: str


class GuardedRemoval(TypedDict):
    store: str
    project: str | None
    removed: int
    of: int


class ReportedRoute(TypedDict):
    """One route of a sync. The removals in `guarded` were left out, since they need --force."""

    number: int
    route: str
    counts: dict[Outcome, int]
    error: str | None
    guarded: list[GuardedRemoval]


class Report(TypedDict):
    """What a run did, or with --dry-run would do."""

    entries: list[ReportedEntry]
    files: list[ReportedFile]
    notices: list[ReportedNotice]
    outputs: NotRequired[list[ReportedOutput]]
    routes: NotRequired[list[ReportedRoute]]
