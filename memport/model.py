"""The entry model that every format is read into and written from."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from typing import Any, Literal, NamedTuple, get_args

from memport.secrets import mask

Kind = Literal["profile", "instruction", "project", "reference"]
Scope = Literal["user", "project"]
Outcome = Literal["added", "updated", "present", "conflict", "held", "pruned"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True, init=False)
class Origin:
    """Where an entry was first read. `file` is relative to the source."""

    format: str = "memport"
    file: str | None = None
    line: int | None = None

    def __init__(
        self, format: str = "memport", file: str | None = None, line: int | None = None
    ) -> None:
        object.__setattr__(self, "__dict__", {"format": format, "file": file, "line": line})


_NOWHERE = Origin()


@dataclass(frozen=True, init=False)
class Entry:
    """One memory, as its source stores it. `docs/library.md` describes the fields."""

    text: str
    kind: Kind
    title: str | None
    description: str | None
    hook: str | None
    topic: tuple[str, ...]
    scope: Scope
    project: str | None
    paths: tuple[str, ...]
    saved: str | None
    personal: bool
    origin: Origin
    extra: Mapping[str, Any] = field(hash=False)

    def __init__(
        self,
        text: str,
        kind: Kind = "project",
        title: str | None = None,
        description: str | None = None,
        hook: str | None = None,
        topic: Sequence[str] = (),
        scope: Scope = "project",
        project: str | None = None,
        paths: Sequence[str] = (),
        saved: str | None = None,
        personal: bool = False,
        origin: Origin = _NOWHERE,
        extra: Mapping[str, Any] | None = None,
    ) -> None:
        # One assignment takes a third of the time of a frozen dataclass's thirteen.
        fields = {
            "id": None,
            "text": text,
            "kind": kind,
            "title": title,
            "description": description,
            "hook": hook,
            "topic": tuple(topic),
            "scope": scope,
            "project": project,
            "paths": tuple(paths),
            "saved": saved,
            "personal": personal or kind == "profile" or scope == "user",
            "origin": origin,
            "extra": extra or {},
        }
        object.__setattr__(self, "__dict__", fields)

    @property
    def id(self) -> str:
        """A short hash of the text, blind to secrets, line ends and outer white space."""
        known: str | None = self.__dict__["id"]
        if known is None:
            known = self.__dict__["id"] = digest(mask(normalise(self.text)))
        return known

    @property
    def file(self) -> str | None:
        """The name of the topic file, if the entry is a whole file."""
        name = self.extra.get("file")
        return name if isinstance(name, str) else None

    def but(self, **changes: Any) -> "Entry":
        """Return a copy with some fields changed."""
        fields = self.__dict__ | changes
        known = fields.pop("id")
        copy = Entry(*fields.values())
        if copy.text == self.text:
            copy.__dict__["id"] = known
        return copy

    def map_text(self, change: Callable[[str], str]) -> "Entry":
        """Apply `change` to the text in every field. Return the entry itself if none changes."""
        changes = {
            name: new
            for name in _TEXT_FIELDS
            if (old := self.__dict__[name]) and (new := map_text(old, change)) != old
        }
        return self.but(**changes) if changes else self

    def masked(self) -> "Entry":
        return self.map_text(mask_often)

    def as_json(self) -> dict[str, Any]:
        return self.__dict__ | {"id": self.id}


_TEXT_FIELDS = (
    "text", "title", "description", "hook", "topic", "project", "paths", "origin", "extra",
)  # fmt: skip


_mask_short = lru_cache(maxsize=1024)(mask)


def mask_often(text: str) -> str:
    """As `mask`, for headings and file names, which thousands of entries may share."""
    return _mask_short(text) if len(text) < 60 else mask(text)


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
    """A value is shown with its key, which may be all that marks it as a secret."""
    if not isinstance(value, str):
        return map_text(value, change)
    return change(f"{key}: {value}").removeprefix(f"{change(key)}: ")


class Notice(NamedTuple):
    """Something that was skipped, masked or worth knowing. It never holds a secret."""

    code: str
    message: str
    file: str | None = None
    line: int | None = None

    def masked(self) -> "Notice":
        return self._replace(message=mask(self.message), file=self.file and mask(self.file))


def normalise(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text).strip()


def digest(text: str) -> str:
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def excerpt(text: str, width: int = 60) -> str:
    """The start of a text on one line. Masking comes first: a cut secret is not recognised."""
    line = " ".join(mask(text[: width + 5000]).split())
    return line if len(line) <= width else line[: width - 1] + "…"


def count(number: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def name_some(names: Sequence[str], most: int = 3) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
