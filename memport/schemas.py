"""The two JSON shapes that memport promises. The files in `schemas/` are generated from these."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from memport.model import Entry, Kind, Origin, Outcome, Scope
from memport.text.dates import SAVED


@with_config(ConfigDict(extra="forbid"))
class EntryFields(TypedDict, total=False):
    kind: Kind
    title: str | None
    description: str | None
    hook: str | None
    topic: tuple[str, ...]
    scope: Scope
    project: str | None
    paths: tuple[str, ...]
    saved: Annotated[str, Field(pattern=f"^{SAVED}$")] | None
    personal: bool
    origin: Origin
    extra: dict[str, Any]


class ArchivedEntry(EntryFields):
    """One memory. `id` is computed anew on reading, and `provenance` is memport's own."""

    id: NotRequired[str]
    text: Annotated[str, Field(pattern=r"\S")]
    provenance: NotRequired[dict[str, Any]]


class Archive(TypedDict):
    """A memport archive."""

    memport: Literal[1]
    entries: list[ArchivedEntry]
    ledger: NotRequired[dict[str, Any]]


def entry_of(fields: ArchivedEntry) -> Entry:
    values: dict[str, Any] = {**fields}
    values.pop("id", None)
    values.pop("provenance", None)
    return Entry(**values)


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
