"""What makes two entries the same memory, the same note at another time, or unchanged."""

from functools import lru_cache
from zlib import crc32

from memport.machine import Machine
from memport.model import Entry, digest
from memport.secrets import MASK
from memport.text import bullets


def source_id(machine: Machine, format: str, place: str) -> str:
    return digest(f"{machine.host_name}\n{format}\n{place}")[:12]


def key(entry: Entry, *, by_project: bool) -> tuple[str, str]:
    """Equal for the same memory: its text, and its reach, which is whom and what it is for."""
    return entry.id, _scope_key(
        entry.project_key if by_project else None, entry.paths, entry.subject
    )


@lru_cache(maxsize=4096)
def _scope_key(project: str | None, paths: tuple[str, ...], subject: tuple[str, ...]) -> str:
    return digest(repr((project, paths, subject)))[:10]


def heading_key(entry: Entry) -> str:
    """Tells apart identical texts within one source. Empty if nothing does."""
    file = entry.file
    return _hint(file) if file else _heading_key(entry.topic, entry.title)


@lru_cache(maxsize=4096)
def _heading_key(topic: tuple[str, ...], title: str | None) -> str:
    subject = bullets.subject(topic)
    return _hint(f"{subject}{title}") if subject or title else ""


def note_key(entry: Entry, *, by_project: bool) -> str:
    """The file or section that a note is, whatever it says now. A bare fact has none."""
    where = entry.file or (entry.title and (entry.origin.file, entry.topic, entry.title))
    return digest(f"{entry.project_key if by_project else None}\n{where}")[:12] if where else ""


def position(entry: Entry) -> str:
    """Where an entry that has just been read stands in its store."""
    within = "" if entry.file else "\n".join((*entry.topic, entry.title or ""))
    file = (entry.origin.file or "").rpartition("/")[2]
    return _hint(f"{entry.project or ''}\n{file}\n{within}")


def _hint(text: str) -> str:
    """A cheap hash, for telling apart entries that have the same id."""
    return hex(crc32(text.encode()))[2:]


def fingerprint(entry: Entry) -> str:
    """Changes with any edit to what an entry says, and when a secret is masked or not."""
    fields = f"{entry.id}{entry.kind}{entry.saved}{entry.text.count(MASK)}{entry.paths or ''}"
    if entry.title or entry.hook or entry.description:
        label, frontmatter = entry.extra.get("label"), entry.extra.get("frontmatter")
        fields += f"\n{entry.title}\n{entry.hook}\n{entry.description}\n{label}\n{frontmatter}"
    return _hint(fields)
