"""This module reads and spells topic files: a note, a group of facts, or an index of others."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import Any

from memport.model import Entry, Kind, Origin, Scope
from memport.patterns import pattern
from memport.phrases import excerpt
from memport.text import bullets, dates, frontmatter, kinds, names
from memport.text.frontmatter import Document, text_of
from memport.text.links import Link
from memport.text.markdown import trim

GROUP, INDEX = "group", "index"
# These are the values of the `type` key in a topic file's frontmatter.
_TYPE_OF_KIND: dict[Kind, str] = {
    "profile": "user",
    "instruction": "feedback",
    "project": "project",
    "reference": "reference",
}
_KIND_OF_TYPE = {name: kind for kind, name in _TYPE_OF_KIND.items()}
_OWN_KEYS = {
    "name",
    "description",
    "type",
    "memport",
    "paths",
    "saved",
    "scope",
    "personal",
    "hook",
}
_DATE_KEYS = ("saved", "modified", "updated", "date", "created")
_SLUG = pattern(r"[a-z0-9_.-]+")
_KEY = pattern(r"[A-Za-z_][\w.-]{0,60}")
_GROUP_HOOKS: dict[Kind, str] = {
    "profile": "facts about the user",
    "instruction": "standing instructions; read them before starting work",
    "project": "facts about the work",
    "reference": "where to find things",
}


def fields_of(document: Document) -> dict[str, Any]:
    """Return flat and nested frontmatter as one mapping. As in the client, `metadata` wins."""
    nested = document.fields.get("metadata")
    if not isinstance(nested, dict):
        return document.fields
    fields = document.fields | nested
    del fields["metadata"]
    return fields


def kind_of(fields: Mapping[str, Any], name: str) -> Kind | None:
    labelled = _KIND_OF_TYPE.get(str(fields.get("type")).lower())
    return labelled or _KIND_OF_TYPE.get(posixpath.basename(name).partition("_")[0])


def scope_of(fields: Mapping[str, Any]) -> Scope:
    return "user" if fields.get("scope") == "user" else "project"


def read_note(
    fields: dict[str, Any], body: str, name: str, link: Link | None, topic: tuple[str, ...],
    origin: Origin,
) -> Entry | None:  # fmt: skip
    """Return a file's note, or None if it says nothing. `name` is relative to the folder."""
    own_name, description = text_of(fields.get("name")), text_of(fields.get("description"))
    label, hook = (link.label, link.hook) if link else (None, text_of(fields.get("hook")))
    paths = frontmatter.globs_of(fields["paths"]) if "paths" in fields else ()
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
    if not _OWN_KEYS.issuperset(fields):
        extra["frontmatter"] = {key: value for key, value in fields.items() if key not in _OWN_KEYS}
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
    for key in _DATE_KEYS:
        if key in fields and (day := dates.of_timestamp(fields[key])):
            return day
    return None


def stem_of(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name))[0]


def note_label(entry: Entry) -> str:
    return text_of(entry.extra.get("label")) or entry.title or excerpt(entry.text, 40)


def note_hook(entry: Entry) -> str:
    hook = bullets.one_line(entry.hook or entry.description or excerpt(entry.text, 80))
    return bullets.qualify(hook, None, entry.paths) if entry.paths else hook


def note(entry: Entry, *, all_keys: bool, with_hook: bool) -> str:
    """Return the text of a note's file.

    `all_keys` keeps the frontmatter that memport does not know. `with_hook` puts the hook in the
    file, for a folder that has no index to hold it.
    """
    own_name = text_of(entry.extra.get("name")) or (entry.title if entry.file else None)
    metadata = _metadata(entry) | {"paths": entry.paths, "saved": entry.saved}
    if with_hook:
        metadata["hook"] = bullets.gist(entry, own_name or "")
    unknown = entry.extra.get("frontmatter")
    if all_keys and isinstance(unknown, dict):
        kept = (key for key in unknown if _KEY.fullmatch(key) and key not in _OWN_KEYS)
        metadata |= {key: unknown[key] for key in list(kept)[:15]}  # The client reads 30 lines.
    fields = {
        "name": own_name or names.slug(note_label(entry)),
        "description": entry.description or entry.hook or excerpt(entry.text, 80),
        "metadata": metadata,
    }
    return frontmatter.join(fields, trim(entry.text))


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


def group_label(first: Entry) -> str:
    plural = "Instructions" if first.kind == "instruction" else f"{first.kind.title()} facts"
    return bullets.TOPIC_SEPARATOR.join(first.topic) or plural


def group_hook(first: Entry) -> str:
    return bullets.one_line(first.description or _GROUP_HOOKS[first.kind])


def group(name: str, facts: Sequence[Entry]) -> str:
    fields = {
        "name": stem_of(name),
        "description": group_hook(facts[0]),
        "metadata": _metadata(facts[0]) | {"memport": GROUP, "topic": facts[0].topic},
    }
    return frontmatter.join(fields, "".join(map(fact, facts))[:-1])


def fact(entry: Entry) -> str:
    return bullets.item(bullets.qualify(entry.text.strip(), entry.saved, entry.paths))


def index(name: str, description: str, lines: Sequence[str], project: str | None = None) -> str:
    metadata = {"type": "reference", "memport": INDEX, "project": project}
    fields = {"name": stem_of(name), "description": description, "metadata": metadata}
    return frontmatter.join(fields, "".join(lines)).removesuffix("\n")
