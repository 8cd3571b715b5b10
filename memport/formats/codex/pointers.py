"""The words with which memport ties a folder in a Codex home to its project."""

import re
from collections.abc import Mapping

from memport.formats.codex.layout import INDEX, OWN_EXTENSION, is_global_file
from memport.layouts.folder import topic_files
from memport.layouts.folder.captions import Caption
from memport.machine import projects
from memport.text import frontmatter, links

_HOOK = "read first when working on "


def line(project: str | None, target: str) -> str:
    """Return the line of the global block that points to a folder's index."""
    if project:
        return links.line(projects.short_name(project), target, _HOOK + project)
    return links.line("About the user", target, "the user's profile and preferences in full")


def index(project: str | None) -> str:
    """Return the index of a folder that has no files yet."""
    return topic_files.index(INDEX, Caption("", _description(project)), "", project)


def _description(project: str | None) -> str:
    return f"Memories of the project {project}" if project else "Memories of the user"


def relocated(name: str, data: bytes, moved: Mapping[str, str]) -> bytes:
    """Return an index or the global file with the paths in these words moved."""
    is_index = OWN_EXTENSION in name and name.endswith(f"/{INDEX}")
    if not (is_index or is_global_file(name)):
        return data
    for old, new in moved.items():
        if is_index:
            for before, after in ((old, new), (_description(old), _description(new))):
                data = data.replace(_field(before), _field(after), 1)
        else:
            hook = re.compile(re.escape((_HOOK + old).encode()) + rb"(?=\r?$)", re.MULTILINE)
            data = (_HOOK + new).encode().join(hook.split(data))
            data = data.replace(f"]({old}/memories".encode(), f"]({new}/memories".encode())
    return data


def _field(value: str) -> bytes:
    return f": {frontmatter.quote(value)}".encode()
