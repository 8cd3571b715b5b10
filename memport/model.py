"""The entry model that every format is read into and written from."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import lru_cache
from hashlib import sha256
from typing import Any, Literal, NamedTuple, get_args

from memport.secrets import mask

Kind = Literal["profile", "instruction", "project", "reference"]
Scope = Literal["user", "project"]
Outcome = Literal["added", "updated", "present", "conflict", "held", "pruned"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# A topic that starts with one of these goes on with the person or the area that it is about.
_SUBJECT_TOPICS = ("people", "areas")


@dataclass(frozen=True)
class Origin:
    """Where an entry was first read, however far it has travelled since.

    `file` is relative to that first source.
    """

    format: str = "memport"
    file: str | None = None
    line: int | None = None

    @property
    def place(self) -> str:
        """The file and the line as a message spells them, as far as they are known."""
        return ":".join(str(part) for part in (self.file, self.line) if part)


Hop = tuple[str, str]  # A store's id, and the hash of the version that the entry had there.


class Lineage(NamedTuple):
    """What an entry and its copies share through edits, renames and hops."""

    id: str
    home: str  # The id of the store that it began in.
    hops: tuple[Hop, ...]  # The stores that it has passed, the latest last.
    earlier: tuple[str, ...] = ()  # The versions that it has replaced where it was read.


@dataclass(frozen=True, eq=False)
class SourceInfo:
    """What all the entries of one source know about it."""

    format: str
    place: str  # The real path of the store that it is all or part of, however it was named.
    named_as: str = ""  # The real path that the user named.
    is_store: bool = False  # It changes over time, unlike a paste, an export or a snapshot.
    is_snapshot: bool = False
    is_backup: bool = False  # It may give back what a store has lost.
    is_whole: bool = True  # Nothing that was named failed to be read.
    has_many_projects: bool = False
    files: tuple[str, ...] = field(default=(), repr=False)  # All that were read, in the store.
    files_read: tuple[str, ...] | None = None  # This is set if only a part of the store was named.
    versions: Iterable[str] = field(default=(), repr=False)  # The hash of each text of a store.


class Provenance(NamedTuple):
    """Where `read` has just found an entry. It lets a later run recognise the entry's copies."""

    source: SourceInfo
    position: int  # The entry's place among those of its source, counted from 0.
    file_in_source: str
    file: str  # The same file, relative to the whole store.
    lineage: Lineage | None = None  # This is set if the entry is itself a copy.
    # If a copy is not spelled as its original is, this has the hashes of the two texts.
    carried_version: tuple[str, str] | None = None
    is_contested: bool = False  # The entry is the newcomer in an unsettled conflict.
    in_conflict_with: str | None = None  # The id of the store that such a newcomer came from.


@dataclass(frozen=True)
class Entry:
    """One memory, as its source stores it. `docs/library.md` describes the fields."""

    text: str
    kind: Kind = "project"
    title: str | None = None
    description: str | None = None
    hook: str | None = None
    topic: tuple[str, ...] = ()
    scope: Scope = "project"
    project: str | None = None
    paths: tuple[str, ...] = ()
    saved: str | None = None
    personal: bool = False
    origin: Origin = Origin()
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    provenance: Provenance | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not self.personal and (self.kind == "profile" or self.scope == "user"):
            object.__setattr__(self, "personal", True)
        # Callers may give lists, but an entry must stay hashable.
        if type(self.topic) is not tuple or type(self.paths) is not tuple:
            object.__setattr__(self, "topic", tuple(self.topic))
            object.__setattr__(self, "paths", tuple(self.paths))

    @property
    def id(self) -> str:
        """A short hash of the text, blind to secrets, line ends and outer white space."""
        return _id_of(self.text)

    @property
    def file(self) -> str | None:
        """The name of the topic file, if the entry is a whole file."""
        name = self.extra.get("file")
        return name if isinstance(name, str) else None

    @property
    def document(self) -> str | None:
        """The name of the hand-written document, if the entry is a part of one."""
        name = self.extra.get("document")
        return name if isinstance(name, str) else None

    @property
    def uuid(self) -> str | None:
        """The id that its first store gave it, and keeps through every correction."""
        uuid = self.extra.get("uuid")
        return uuid if isinstance(uuid, str) else None

    @property
    def is_note(self) -> bool:
        """Whether the entry has a name of its own. Any other entry is a fact."""
        return bool(self.title or self.hook or self.file)

    @property
    def is_leftover(self) -> bool:
        """Whether it is only the index line of a file that is gone or blank."""
        return "leftover" in self.extra

    @property
    def is_leftover_of_copy(self) -> bool:
        """Whether memport wrote that line, and the file that it pointed to."""
        return self.extra.get("leftover") == "copy"

    def as_leftover(self, of: Literal["note", "copy"] = "note") -> "Entry":
        """Only the file could say whether the line is personal, so it is taken to be."""
        return self.but(personal=True, extra={**self.extra, "leftover": of})

    @property
    def is_only_caption(self) -> bool:
        """Whether it says no more than its title, description or hook does."""
        return self.text in (self.title, self.description, self.hook)

    @property
    def wording(self) -> list[str]:
        """Its text, and each caption and heading that it has."""
        return [*filter(None, (self.text, self.title, self.description, self.hook)), *self.topic]

    @property
    def subject(self) -> tuple[str, ...]:
        """The person or area that it is about. One sentence about two people is two memories."""
        return self.topic[:2] if self.topic and self.topic[0] in _SUBJECT_TOPICS else ()

    @property
    def project_key(self) -> str | None:
        """Its project: None for a user-wide entry, and "" if the source does not name it."""
        return self.project or "" if self.scope == "project" else None

    def but(self, **changes: Any) -> "Entry":
        """Return a copy with some fields changed."""
        if not _FIELDS.issuperset(changes):
            raise TypeError(f"An entry has no field named {min(changes.keys() - _FIELDS)}.")
        # A frozen class sets its fields one by one, so a copy is much quicker than `__init__`.
        copy = object.__new__(Entry)
        values = vars(copy)
        values |= vars(self)
        values |= changes
        copy.__post_init__()
        return copy

    def map_text(self, change: Callable[[str], str]) -> "Entry":
        """Apply `change` to the text in every field. Return the entry itself if none changes."""
        changes = {
            name: new
            for name in _TEXT_FIELDS
            if (old := getattr(self, name)) and (new := map_text(old, change)) != old
        }
        return self.but(**changes) if changes else self

    def masked(self) -> "Entry":
        """Return the entry without secrets, or the entry itself if it has none."""
        return self.map_text(mask)

    def as_json(self) -> dict[str, Any]:
        origin = self.origin
        return {
            "id": self.id,
            "text": self.text,
            "kind": self.kind,
            "title": self.title,
            "description": self.description,
            "hook": self.hook,
            "topic": self.topic,
            "scope": self.scope,
            "project": self.project,
            "paths": self.paths,
            "saved": self.saved,
            "personal": self.personal,
            "origin": {"format": origin.format, "file": origin.file, "line": origin.line},
            "extra": self.extra,
        }


_FIELDS = frozenset(one.name for one in fields(Entry))
_TEXT_FIELDS = (
    "text", "title", "description", "hook", "topic", "project", "paths", "origin", "extra",
)  # fmt: skip


@lru_cache(maxsize=2**17)
def _id_of(text: str) -> str:
    return digest(mask(normalise(text)))


def map_text(value: Any, change: Callable[[str], str]) -> Any:
    """Apply `change` to each string within a field's value."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, Origin):
        file = value.file and change(value.file)
        return value if file == value.file else Origin(value.format, file, value.line)
    if isinstance(value, list | tuple):
        return type(value)([map_text(item, change) for item in value])
    if isinstance(value, Mapping):
        return {change(key): _map_field(key, item, change) for key, item in value.items()}
    return value


def _map_field(key: str, value: Any, change: Callable[[str], str]) -> Any:
    """Change a value together with its key, which may be all that marks it as a secret."""
    if not isinstance(value, str):
        return map_text(value, change)
    return change(f"{key}: {value}").removeprefix(f"{change(key)}: ")


def normalise(text: str) -> str:
    """Return a text with LF line ends, composed accents and no outer white space."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text).strip()


def digest(text: str) -> str:
    """Return a hash of 16 hexadecimal digits."""
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]
