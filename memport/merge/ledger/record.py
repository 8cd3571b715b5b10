"""This module defines a ledger's record of one entry, and how it is spelled in JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from memport.merge.signature import Signature
from memport.model import Entry, Hop, Lineage, map_text
from memport.secrets import mask

if TYPE_CHECKING:
    from memport.merge.ledger.shapes import PrivateLine, PublicLine

VERSION = 2
VERSION_KEY = "memport_ledger"
NOTHING = Signature()
_FIELDS = (
    "kind", "title", "description", "hook", "topic", "scope", "project", "paths", "saved",
    "personal", "origin", "extra",
)  # fmt: skip
_FIXED_WORDS = ("kind", "scope", "personal")  # These can be committed, since they hold no text.
_EDITABLE = ("title", "description", "hook", "saved", "paths")


class State(StrEnum):
    """What a record says about the relation between a source's entry and the target."""

    COPY = "copy"  # memport wrote the entry. A person may have edited or deleted it since.
    SHARED = "shared"  # The source has the same text as another source's copy, and relies on it.
    RELEASED = "released"  # The source has lost the entry, but another still relies on the copy.
    DECLINED = "declined"  # A person turned the entry down, so there is no copy.
    RIVAL = "rival"  # The target's own version of an entry that is in conflict.
    NAMESAKE = "namesake"  # An unrelated note of the same name, which is a conflict too.
    RETIRED = "retired"  # The source has lost the entry, but a store that it continues may have it.


@dataclass(eq=False)
class Record:
    """The base of one entry: its source's version and its copy, as the last run left them."""

    source_id: str
    lineage_id: str
    source: Signature
    copy: Signature = NOTHING
    state: State = State.COPY
    home: str = ""  # The store that the lineage began in, if that is not the source.
    hops: tuple[Hop, ...] = ()  # The stores that the entry had passed before the source.
    hidden_fields: Mapping[str, Any] = field(default_factory=dict)  # The target cannot show them.
    sketch: str = ""  # The words of a fact, so that its edits are recognised without its text.
    # The copy's signature without its secrets, if it has any. Only this one is committed.
    masked_copy: Signature | None = None
    earlier: tuple[str, ...] = ()  # The hashes of the texts that the copy has replaced.
    old_keys: tuple[str, ...] = ()  # What version 1 knew it by, until its source has claimed it.
    header: Mapping[str, Any] | None = None  # That of the copy's file, if it has several entries.
    inherited: tuple[Hop, ...] = ()  # The stores that the source continues, with what they had.
    kept_by: str = ""  # The other format whose ledger has this record. A run never saves it.

    def but(self, **changes: Any) -> "Record":
        return Record(**vars(self) | changes)

    @property
    def lineage(self) -> Lineage:
        """The lineage of the copy, whose last hop is the source."""
        hops = (*self.hops, (self.source_id, self.source.text))
        return Lineage(self.lineage_id, self.home or self.source_id, hops, self.earlier)

    def lineage_of(self, text: str) -> Lineage:
        """Return the lineage of a copy that has this text now, which may be an earlier version."""
        if text not in self.earlier:
            return self.lineage
        stores = (store for store, _ in self.lineage.hops)
        return self.lineage._replace(hops=tuple((store, text) for store in stores), earlier=())

    @property
    def is_rival(self) -> bool:
        return self.state in (State.RIVAL, State.NAMESAKE)

    def is_spelled_as(self, other: "Record") -> bool:
        """Whether two records have equal fields. `==` compares records by identity."""
        return vars(self) == vars(other)

    def public_line(self) -> dict[str, Any]:
        """Return what may be committed: hashes and fixed words."""
        line: dict[str, Any] = {"lineage": self.lineage_id, "source": spell(self.source)}
        if (copy := self.masked_copy or self.copy) != self.source:
            line["copy"] = spell(copy)
        if self.state is not State.COPY:
            line["state"] = self.state
        if self.home or self.hops:
            line |= {"home": self.home, "hops": self.hops}
        if self.earlier:
            line["earlier"] = self.earlier
        if self.inherited:
            line["inherited"] = self.inherited
        if self.old_keys:
            line["old_keys"] = self.old_keys
        if self.hidden_fields:
            line |= {
                name: self.hidden_fields[name]
                for name in _FIXED_WORDS
                if name in self.hidden_fields
            }
        return line

    def private_line(self) -> dict[str, Any] | None:
        """Return what must stay on this machine, if there is anything."""
        fields = {k: v for k, v in self.hidden_fields.items() if k not in _FIXED_WORDS}
        kept = {
            "fields": fields,
            "header": self.header,
            "sketch": self.sketch,
            "secret": self.source.secret,
            "copy": self.masked_copy and spell(self.copy),
        }
        kept = {key: value for key, value in kept.items() if value}
        if not kept:
            return None
        return {"of": private_key(self.lineage_id, self.state, self.source.text), **kept}


def private_key(lineage_id: str, state: str, version: str) -> str:
    """Return what ties a private line to its public one, which git may have replaced."""
    return f"{lineage_id}.{state}.{version}"


def spell(signature: Signature) -> str:
    """Return a signature as one string, without the hash of its secret."""
    return ".".join(signature[:-1])


def parse(spelled: str, secret: str = "") -> Signature:
    return Signature._make([*spelled.split("."), secret])


def record_of(source_id: str, public: "PublicLine", private: "PrivateLine | None" = None) -> Record:
    """Put a record together from its lines, which have been validated."""
    private = private or {"of": ""}
    copy = parse(public.get("copy", public["source"]))
    words = {name: value for name, value in public.items() if name in _FIXED_WORDS}
    return Record(
        source_id,
        public["lineage"],
        parse(public["source"], private.get("secret", "")),
        parse(private["copy"]) if "copy" in private else copy,
        public.get("state", State.COPY),
        public.get("home", ""),
        public.get("hops", ()),
        private["fields"].given() | words if "fields" in private else words,
        private.get("sketch", ""),
        copy if "copy" in private else None,
        public.get("earlier", ()),
        public.get("old_keys", ()),
        private.get("header"),
        public.get("inherited", ()),
    )


def hidden_fields(entry: Entry, read_back: Entry) -> dict[str, Any]:
    """Return the fields of an entry that did not come back from the target, masked."""
    given, shown = vars(entry), vars(read_back)
    fields = {name: map_text(given[name], mask) for name in _FIELDS if given[name] != shown[name]}
    if entry.scope == "user" and "project" in fields:
        fields["project"] = None
    return fields


def fields_to_restore(entry: Entry, record: Record, *, is_untouched: bool) -> Mapping[str, Any]:
    """Return the hidden fields that an entry should get back. What a person has edited wins."""
    if is_untouched:
        return record.hidden_fields
    fields = record.hidden_fields.items()
    return {
        name: value for name, value in fields if not (name in _EDITABLE and getattr(entry, name))
    }
