"""What makes two entries the same memory, the same note at another time, or unchanged."""

import posixpath
from functools import lru_cache

from memport.model import Entry, digest
from memport.secrets import MASK, mask
from memport.text import bullets

_SUBJECT_FOLDERS = ("people", "areas")
_hash = lru_cache(maxsize=4096)(lambda *parts: digest(repr(parts))[:10])


def project_of(entry: Entry) -> str | None:
    """None for a user-wide entry, and "" for an unnamed project."""
    return entry.project or "" if entry.scope == "project" else None


def subject_of(entry: Entry) -> tuple[str, ...]:
    """One sentence under two people's files is two memories."""
    return entry.topic[:2] if entry.topic and entry.topic[0] in _SUBJECT_FOLDERS else ()


def reach(entry: Entry, *, by_project: bool) -> str:
    """Identical text is the same memory only if this is the same too."""
    project = project_of(entry) if by_project else None
    return _hash(project, entry.paths, subject_of(entry))


def about(entry: Entry) -> str:
    """Tells apart identical texts within one source. Empty if nothing does."""
    file = entry.file
    if file:
        return digest(file)[:10]
    return _about(entry.topic, entry.title)


@lru_cache(maxsize=4096)
def _about(topic: tuple[str, ...], title: str | None) -> str:
    subject = bullets.subject(topic)
    return _hash(subject, title) if subject or title else ""


def slot(entry: Entry, *, by_project: bool) -> str:
    """The file or section that a note is, whatever it says now. A bare fact has none."""
    file = entry.file
    if not (file or entry.title):
        return ""
    project = project_of(entry) if by_project else None
    where = file or (entry.origin.file, entry.topic, entry.title)
    return digest(f"{project}\n{where}")[:10]


def position(entry: Entry) -> str:
    """Where an entry that has just been read stands in its store."""
    name = entry.origin.file or ""
    return _position(name, None, None) if entry.file else _position(name, entry.topic, entry.title)


@lru_cache(maxsize=4096)
def _position(name: str, topic: tuple[str, ...] | None, title: str | None) -> str:
    return digest(f"{posixpath.basename(name)}\n{topic}\n{title}")[:10]


def mark(entry: Entry) -> str:
    """Changes with any edit to what an entry says, but tells nothing of its secrets."""
    fields = f"{entry.id}{entry.kind}{entry.saved}{entry.text.count(MASK)}{entry.paths}"
    if entry.title or entry.hook or entry.description:
        fields += mask(
            f"\n{entry.title}\n{entry.hook}\n{entry.description}\n{entry.extra.get('label')}"
        )
    return digest(fields)[:12]
