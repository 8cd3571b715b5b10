"""The live stores on this machine."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from memport.contract.format import Format, Store
from memport.errors import MemportError, UsageError
from memport.formats import FORMATS
from memport.machine import claude, codex, git, projects
from memport.model import Notice
from memport.sources import Source, open_path, refuse_undecodable

PathLike = str | os.PathLike[str]


def project_folder(project: PathLike | None) -> Path:
    if not os.path.isdir(project or os.curdir):
        raise UsageError(f"{project}: no such folder. -C takes a project's folder.")
    folder = Path(os.path.realpath(project or os.curdir))
    refuse_undecodable(folder)
    return folder


def at_level(format: Format, user_level: bool) -> Format:
    """Claude Code has no user-level auto memory, so `--global` means its CLAUDE.md."""
    instead = user_level and format.live and format.live.user_level_format
    return FORMATS[instead] if instead else format


def known_projects(folder: Path) -> list[Path]:
    """The current project, and those on this machine that an assistant has been used in."""
    named = [
        *claude.project_folders().values(),
        *claude.listed_projects(),
        *codex.listed_projects(),
    ]
    found = [folder, *filter(None, (projects.folder_of(name) for name in named if name))]
    roots = dict.fromkeys(git.project_root(one) for one in found)
    return [root for root in roots if root != Path.home().resolve()]


def stores(
    folder: Path, formats: Iterable[Format], notices: list[Notice] | None = None
) -> list[Store]:
    """Each store once. With `notices`, a setting that cannot be read is reported, not raised."""
    known = known_projects(folder)
    found: dict[tuple[str, str], Store] = {}
    for format in formats:
        for store in _candidates(format, known, notices):
            place = (store.format, os.path.realpath(store.path))
            if place in found and found[place].project != store.project and not store.user_level:
                if found[place].project and store.project and projects.is_path(store.project):
                    found[place] = store._replace(project=None)  # Several projects share it.
            elif place not in found and is_there(store):
                found[place] = store
    return list(found.values())


def store_at(format: Format, source: Source) -> Store | None:
    """The live store that a folder is, if a store's place follows from its project's path."""
    if not (format.live and format.live.store_of and source.root) or source.named_file:
        return None
    every = stores(Path.cwd(), [format], [])
    return next((store for store in every if store.path.resolve() == source.root.resolve()), None)


def _candidates(format: Format, known: list[Path], notices: list[Notice] | None) -> Iterator[Store]:
    if format.live is None:
        return
    for root, user_level in [(Path.home(), True), *((root, False) for root in known)]:
        try:
            yield from format.live.find(root, user_level)
        except MemportError as error:
            if notices is None:
                raise
            notices.append(Notice("unreadable", str(error)))
    yield from format.live.others(known) if format.live.others else ()


def is_there(store: Store) -> bool:
    """A project's folder is a store only if it has that format's files."""
    if not os.path.exists(store.path):
        return False
    detect = FORMATS[store.format].detect
    is_project = store.project is not None and store.path == Path(store.project)
    return not is_project or detect is None or detect(open_path(store.path))
