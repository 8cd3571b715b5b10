"""This module reads Claude.ai's memory files, and a chat reply that writes them out."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from memport.formats.claude_ai.signs import NAME, PATH_HEADING
from memport.layouts.folder import topic_files
from memport.model import Entry, Kind, Origin
from memport.patterns import pattern
from memport.sources import Reader
from memport.text import frontmatter, markdown, outline
from memport.text.chat import categories

_FILE_FACTS = pattern(
    r"(?i)\s*(?:[-*] )?[\[*_]*(?:last )?(?:updated|size|version|modified)\b[^:\n]{0,10}:.*\d.*"
)
_FENCE = pattern(r"(`{3,}|~{3,})\w*\s*")
_FOLDER_KINDS: dict[str, Kind] = {
    "profile": "profile",
    "preferences": "instruction",
    "areas": "project",
}


class File(NamedTuple):
    """One memory file, whether it is on disk, in an export or written out in a reply."""

    path: str  # Within the memory, without a leading slash.
    text: str
    name: str  # The source's file that holds it.
    first_line: int | None = 0  # None where lines cannot be counted.


def project_names(files: list[File]) -> dict[str, str]:
    """Return each project's title from its `index.md`, since its folder may be named by id."""
    indexes = (file for file in files if re.fullmatch(r"projects/[^/]+/index\.md", file.path))
    titles = (
        (file.path.split("/")[1], frontmatter.split(file.text).fields.get("name"))
        for file in indexes
    )
    return {
        folder: title
        for folder, title in titles
        if isinstance(title, str) and title not in ("", "index")
    }


def read(reader: Reader, files: list[File], names: Mapping[str, str]) -> list[Entry]:
    names = {**project_names(files), **names}
    return [entry for file in files for entry in _entries(reader, file, names)]


def _entries(reader: Reader, file: File, project_names: Mapping[str, str]) -> Iterator[Entry]:
    parts = posixpath.splitext(file.path)[0].split("/")
    project = None
    if parts[0] == "projects" and len(parts) > 2:
        project, parts = project_names.get(parts[1], parts[1]), parts[2:]
    fields, body, body_line = frontmatter.split(file.text)
    description = frontmatter.text_of(fields.get("description"))
    if len(parts) == 1 and not project and parts[0] not in _FOLDER_KINDS:
        parts = [frontmatter.text_of(fields.get("name")) or parts[0]]
    labelled = _FOLDER_KINDS.get(parts[0]) or topic_files.kind_of(fields, parts[-1])
    extra = {
        key: value for key, value in fields.items() if value and key not in ("name", "description")
    }
    shared = Entry(
        "",
        description=description,
        scope="project" if project else "user",
        project=project,
        personal=parts[0] == "people",
        extra={"frontmatter": extra} if extra else {},
    )
    every = markdown.blocks(body, body_line + (file.first_line or 0))
    # A line with a tag, such as `[stated]`, is a memory of its own in any list.
    found = list(outline.facts(reader, file.name, every, lambda block: block.text[:1] == "["))
    if description and not found and description != project:
        found = [((), markdown.Block("text", file.first_line or 0, 0, description))]
    for headings, block in found:
        # `[observed]` and `[inferred]` stay: without them, a guess would read as a fact.
        text = block.text.removeprefix("[stated]").lstrip() or block.text
        yield shared.but(
            text=text,
            kind=labelled or categories.decide(text, None, "project" if project else "profile"),
            topic=(*parts, *headings),
            origin=Origin(NAME, file.name, None if file.first_line is None else block.start + 1),
        )


def split_dump(name: str, text: str) -> tuple[list[File], str]:
    """Return the files in a reply, and the text outside them with its lines where they were."""
    lines = text.split("\n")
    outside = list(lines)
    files = []
    number = 0
    while number < len(lines):
        heading = PATH_HEADING.fullmatch(lines[number])
        number += 1
        if heading:
            first = number - 1
            while number < len(lines) and (
                not lines[number].strip() or _FILE_FACTS.fullmatch(lines[number])
            ):
                number += 1
            start, end, number = _extent(lines, number)
            files.append(
                File(heading[1].lstrip("/"), "\n".join(lines[start:end]) + "\n", name, start)
            )
            outside[first:number] = [""] * (number - first)
    return files, "\n".join(outside)


def _extent(lines: list[str], start: int) -> tuple[int, int, int]:
    """Return the lines where a file's text starts and ends, and where the reply goes on."""
    rest = range(start, len(lines))
    limit = next((n for n in rest if PATH_HEADING.fullmatch(lines[n])), len(lines))
    fence = _FENCE.fullmatch(lines[start]) if start < limit else None
    if fence:
        # The last closing fence, since a file may hold fences of the same length.
        end = next((n for n in range(limit - 1, start, -1) if lines[n].strip() == fence[1]), limit)
        return start + 1, end, min(end + 1, limit)
    items = [n for n in range(start, limit) if lines[n].startswith(("- ", "* ", "  "))]
    end = items[-1] + 1 if items and limit == len(lines) else limit  # The reply may sign off.
    return start, end, end
