"""This module reads and spells topic files: a note, a group, a document or an index."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import Any

from memport.layouts import sections
from memport.layouts.folder import captions
from memport.layouts.folder.captions import Caption
from memport.layouts.sections import Piece
from memport.model import Entry, Kind, Origin, Scope
from memport.patterns import pattern
from memport.text import bullets, dates, frontmatter, kinds, names
from memport.text.frontmatter import Document, text_of
from memport.text.links import Link
from memport.text.markdown import trim

GROUP, DOCUMENT, INDEX = "group", "document", "index"
INDEX_METADATA: dict[str, Any] = {"type": "reference", "memport": INDEX}
# These are the values of the `type` key in a topic file's frontmatter.
_TYPE_OF_KIND: dict[Kind, str] = {
    "profile": "user",
    "instruction": "feedback",
    "project": "project",
    "reference": "reference",
}
_KIND_OF_TYPE = {name: kind for kind, name in _TYPE_OF_KIND.items()}
OWN_KEYS = {
    "name",
    "description",
    "type",
    "memport",
    "paths",
    "saved",
    "scope",
    "personal",
    "hook",
    "headings",
}
_SHARED_KEYS = ("memport", "type", "scope", "personal", "topic", "document", "paths")
DATE_KEYS = ("saved", "modified", "updated", "date", "created")
_SLUG = pattern(r"[a-z0-9_.-]+")
_TYPE_LINE = pattern(rf"( *type: +)\W?(?:{'|'.join(_KIND_OF_TYPE)})\W?\s*")
_KEY = pattern(r"[A-Za-z_][\w.-]{0,60}")


def fields_of(document: Document) -> dict[str, Any]:
    """Return flat and nested frontmatter as one mapping. As in the client, `metadata` wins."""
    nested = document.fields.get("metadata")
    if not isinstance(nested, dict):
        return document.fields
    fields = document.fields | nested
    del fields["metadata"]
    return fields


def shared_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return the part of a header that holds for each of its file's entries."""
    return {key: fields[key] for key in _SHARED_KEYS if key in fields}


def kind_of(fields: Mapping[str, Any], name: str) -> Kind | None:
    labelled = _KIND_OF_TYPE.get(str(fields.get("type")).lower())
    return labelled or _KIND_OF_TYPE.get(posixpath.basename(name).partition("_")[0])


def retyped(header: Sequence[str], kind: Kind) -> dict[int, str]:
    """Return each line of a header that gives the type, by its number, as it is for a kind."""
    found = ((number, _TYPE_LINE.fullmatch(line)) for number, line in enumerate(header))
    return {number: f"{line[1]}{_TYPE_OF_KIND[kind]}\n" for number, line in found if line}


def scope_of(fields: Mapping[str, Any]) -> Scope:
    return "user" if fields.get("scope") == "user" else "project"


def paths_of(fields: Mapping[str, Any]) -> tuple[str, ...]:
    return frontmatter.globs_of(fields["paths"]) if "paths" in fields else ()


def strings_of(value: Any) -> tuple[str, ...]:
    return tuple(map(str, value)) if isinstance(value, list) else ()


def read_note(
    fields: dict[str, Any],
    body: str,
    name: str,
    link: Link | None,
    topic: tuple[str, ...],
    origin: Origin,
) -> Entry | None:
    """Return a file's note, or None if it says nothing. `name` is relative to the folder."""
    own_name, description = text_of(fields.get("name")), text_of(fields.get("description"))
    label, hook = (link.label, link.hook) if link else (None, text_of(fields.get("hook")))
    headings = strings_of(fields.get("headings"))
    if label and bullets.TOPIC_SEPARATOR in label:
        *above, label = label.split(bullets.TOPIC_SEPARATOR)
        headings = tuple(above)
    topic += () if topic[-len(headings) :] == headings else headings
    paths = paths_of(fields)
    if hook and paths:
        hook = bullets.unqualify(hook).text or None
    is_wording = own_name and not _SLUG.fullmatch(own_name)
    title = own_name if is_wording else label or own_name
    text = trim(body) or description or hook or title
    if not text:
        return None
    extra: dict[str, Any] = {"file": name}
    if own_name and own_name != title:
        extra["name"] = own_name
    if label and label != title:
        extra["label"] = label
    if "title" in fields and fields["title"] in (title, label):
        fields = {key: value for key, value in fields.items() if key != "title"}
    if not OWN_KEYS.issuperset(fields):
        extra["frontmatter"] = {key: value for key, value in fields.items() if key not in OWN_KEYS}
    return Entry(
        text,
        kind_of(fields, name) or kinds.decide(text, topic, "project"),
        title or stem_of(name),
        description,
        hook,
        topic,
        scope_of(fields),
        paths=paths,
        saved=_saved(fields),
        personal=fields.get("personal") == "true",
        origin=origin,
        extra=extra,
    )


def _saved(fields: Mapping[str, Any]) -> str | None:
    for key in DATE_KEYS:
        if key in fields and (day := dates.of_timestamp(fields[key])):
            return day
    return None


def stem_of(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name))[0]


def note(entry: Entry, *, is_private: bool, with_hook: bool) -> str:
    """Return the text of a note's file.

    A private file keeps the frontmatter that memport does not know. `with_hook` puts the hook in
    the file, for a folder that has no index to hold it.
    """
    own_name = text_of(entry.extra.get("name")) or (entry.title if entry.file else None)
    metadata = note_metadata(entry)
    if with_hook:
        metadata["hook"] = bullets.captions(entry, own_name or "")
    if is_private:
        metadata |= dict(list(unknown_fields(entry).items())[:15])  # The client reads 30 lines.
    title = bullets.one_line(captions.title_of(entry))
    description = entry.description or entry.hook or captions.summary(entry.text, title) or title
    fields = {
        "name": own_name or names.slug(title),
        # A project's linter wants each file to have a title.
        "title": None if is_private or entry.text.lstrip().startswith("# ") else title,
        "description": description,
        "metadata": metadata,
    }
    return frontmatter.join(fields, trim(entry.text))


def unknown_fields(entry: Entry) -> dict[str, Any]:
    """Return the frontmatter that a note had, and that means nothing to memport."""
    unknown = entry.extra.get("frontmatter")
    fields = unknown.items() if isinstance(unknown, dict) else ()
    return {key: value for key, value in fields if _KEY.fullmatch(key) and key not in OWN_KEYS}


def note_metadata(entry: Entry) -> dict[str, Any]:
    headings = bullets.subject(entry.topic)
    return _metadata(entry) | {"headings": headings, "paths": entry.paths, "saved": entry.saved}


def _metadata(entry: Entry) -> dict[str, Any]:
    """Return the type, scope and privacy. They stand in the file, so that they outlast an edit."""
    is_implied = entry.scope == "user" or entry.kind == "profile"
    return {
        "type": _TYPE_OF_KIND[entry.kind],
        "scope": "user" if entry.scope == "user" else None,
        "personal": "true" if entry.personal and not is_implied else None,
    }


def group_key(entry: Entry) -> tuple[Any, ...]:
    """Return what the facts of one file share. Personal facts never share a file with others."""
    kind = entry.kind if not entry.topic or entry.kind == "profile" else None
    return entry.topic, kind, entry.scope, entry.personal


def document_key(entry: Entry) -> tuple[Any, ...]:
    """A document's sections stay together, unless that would mix privacy or paths."""
    return DOCUMENT, entry.document, entry.paths, entry.scope, entry.personal


def group_metadata(first: Entry) -> dict[str, Any]:
    return _metadata(first) | {"memport": GROUP, "topic": first.topic}


def document_metadata(first: Entry) -> dict[str, Any]:
    own = {"memport": DOCUMENT, "document": first.document, "paths": first.paths}
    return _metadata(first.but(kind="instruction")) | own


def list_of(facts: Sequence[Entry]) -> str:
    return sections.joined([Piece(fact(entry), is_item=True) for entry in facts])


def fact(entry: Entry) -> str:
    return bullets.item(bullets.qualify(entry.text.strip(), entry.saved, entry.paths))


def index(name: str, caption: Caption, lines: str, project: str | None = None) -> str:
    return with_header(name, caption, INDEX_METADATA | {"project": project}, lines)


def with_header(name: str, caption: Caption, metadata: dict[str, Any], lines: str) -> str:
    """The description repeats the hook, so that a reader can tell if the pointer was edited."""
    fields = {"name": stem_of(name), "title": caption.label, "description": caption.hook}
    return frontmatter.join(fields | {"metadata": metadata}, lines).removesuffix("\n")
