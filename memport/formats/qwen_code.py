"""Qwen Code's memory: topic files with a flat header, and an index that it writes from those."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from memport.contract import Code, Entry, Locator, Machine, Notice, Source, Store, TargetError
from memport.layouts.budget import utf16_size
from memport.layouts.folder import INDEX, topic_files
from memport.layouts.folder.captions import Caption
from memport.layouts.folder.generated_index import IndexedFolder, Limits
from memport.layouts.folder.indexed_store import IndexedFormat, IndexedStyle
from memport.layouts.folder.style import FACTS_A_FILE
from memport.machine import claude, qwen
from memport.patterns import pattern

NAME = "qwen-code"
_LINES_TRIED = 20
_TYPES = ("user", "feedback", "project", "reference")
_RECALLED = 1200  # Only so many characters of a file are searched and sent.
_LONGEST_LINE, _LONGEST_FIELD = 150, 120
_LONGEST_STEM = 80  # Once it is spelled as a link, which must not reach the end of the line.
_HEADER = pattern(r"(?s)---\n(.*?)\n---")
_CONTROL = pattern(r"[\x00-\x1f\x7f-\x9f]")
_INVISIBLE = pattern(r"[\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


class _Style(IndexedStyle):
    def label(self, name: str, caption: Caption) -> str:
        """Leave room for the link, and for the start of the hook."""
        room = max(_LONGEST_FIELD - len(quote(name)), 20)
        return _cut(caption.label, room).replace("\ufffd…", "…")

    def stem(self, wanted: str) -> str:
        if len(quote(wanted)) > _LONGEST_STEM:
            wanted = wanted.rpartition("/")[2]
        while len(quote(wanted)) > _LONGEST_STEM:
            wanted = wanted[:-1].rstrip(" .-")
        return wanted

    def room_for(self, fact: Entry) -> int:
        return -(-utf16_size(f"{topic_files.fact(fact)}\n") * FACTS_A_FILE // _RECALLED)


def _index_line(name: str, text: str) -> str | None:
    """Return the line that the client makes for a file, or None if it ignores the file."""
    header = _HEADER.match(text)

    def field(key: str) -> str:
        found = header and re.search(rf"(?m)^{key}:[^\S\n]*(.+)$", header[1])
        return found[1].strip() if found else ""

    if (kind := field("type")) not in _TYPES:
        return None
    label, hook = _shown(field("name") or field("title")), _shown(field("description"))
    link = quote(name[:_LONGEST_FIELD])
    return _cut(f"- [{label or kind}]({link}) — {hook or kind}", _LONGEST_LINE)


def _shown(value: str) -> str:
    visible = _INVISIBLE.sub("", _CONTROL.sub(" ", value))
    return _cut(" ".join(visible.replace("`", "'").replace("](", "] (").split()), _LONGEST_FIELD)


def _cut(text: str, units: int) -> str:
    if utf16_size(text) <= units:
        return text
    start = text.encode("utf-16-le")[: 2 * (units - 1)]
    return start.decode("utf-16-le", "replace").rstrip() + "…"


class _Folder(IndexedFolder):
    limits = Limits(200, 25_000, "> WARNING: MEMORY.md is too large")

    def line_for(self, name: str, text: str) -> str | None:
        return _index_line(name, text)


class _Locator(Locator):
    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        project = None if user_level else str(qwen.project_of(machine, folder))
        return [Store(NAME, self.destination(machine, folder, user_level), project, user_level)]

    def destination(self, machine: Machine, folder: Path, user_level: bool) -> Path:
        return qwen.user_memory(machine) if user_level else qwen.project_memory(machine, folder)

    def _projects(self, machine: Machine) -> dict[Path, str | None]:
        with suppress(TargetError):  # `find` reports the settings that cannot be read.
            return claude.projects_below(qwen.base_folder(machine) / "projects")
        return {}

    def known_projects(self, machine: Machine) -> list[str]:
        return list(filter(None, self._projects(machine).values()))

    def other_stores(self, machine: Machine, projects: Sequence[Path]) -> Iterator[Store]:
        for folder, project in self._projects(machine).items():
            yield Store(NAME, folder / "memory", project or folder.name)
        for root in projects:
            yield Store(NAME, root / qwen.TEAM_MEMORY, str(root), agent="team", label="team")

    def projects_using(self, machine: Machine, store: Path) -> list[str]:
        """Two paths may be spelled as one name."""
        is_live = store.match("projects/*/memory")
        folders = map(Path, claude.folders_named(store.parent) if is_live else ())
        using = (one for one in folders if machine.real(qwen.project_memory(machine, one)) == store)
        return sorted(map(str, using))

    def store_of(self, machine: Machine, project: str) -> Path | None:
        return qwen.project_memory(machine, Path(project)) if Path(project).is_absolute() else None


class QwenCode(IndexedFormat):
    name = NAME
    client = "Qwen Code"
    summary = "Qwen Code's project, user and team memory"
    cannot_hold = "more than one project a store"
    checked_against = "Qwen Code 0.24.4"
    locator = _Locator()
    style = _Style
    topic_folder = _Folder

    def folder_in(self, source: Source) -> str:
        """A folder under `projects/` holds chats, and the store in `memory/`."""
        children = source.children()
        return "memory/" if "memory/" in children and INDEX not in children else ""

    def has_signs(self, source: Source) -> bool:
        folder = self.folder_in(source)
        if source.root and qwen.is_memory_folder(source.root / folder):
            return True
        # Claude Code's files may have the same header, but it keeps them in no such folders.
        lines = source.head(folder + INDEX).split("\n")[:_LINES_TRIED]
        found = (re.search(rf"\]\(((?:{'|'.join(_TYPES)})/[\w.-]+)\)", line) for line in lines)
        return any(
            link.string == _index_line(link[1], source.head(folder + link[1]))
            for link in filter(None, found)
        )

    def switched_off(self, machine: Machine, project: Path) -> list[Notice]:
        if not (file := qwen.off_switch(machine, project)):
            return []
        fix = f"remove memory.enableManagedAutoMemory from {machine.with_tilde(file)}"
        return [Notice(Code.NOT_LOADED, "memory is switched off in Qwen Code", fix=fix)]


FORMAT = QwenCode()
