"""Which destination each entry goes to. One project's memory never reaches another unasked."""

import os
import shlex
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from memport.app import stores as machine
from memport.app.options import Item, Options
from memport.app.stores import PathLike, project_folder
from memport.contract.format import Format
from memport.errors import UsageError
from memport.machine import git, projects
from memport.merge import identity
from memport.sources import refuse_undecodable


class Route(NamedTuple):
    format: Format
    path: Path | None  # None for standard output.
    project: Path | None = None  # Set for a live store.


def route(
    items: Sequence[Item], format: Format, dest: PathLike | None, options: Options
) -> dict[Route, list[Item]]:
    """Share out the items that are not yet held. Those that belong nowhere are held."""
    folder = project_folder(options.project)
    if options.user_level and options.each_project:
        raise UsageError("--global and --each-project exclude each other. Give one.")
    _apply_map(items, options)
    every, items = items, [item for item in items if not item.outcome]
    if format.projects != "one":
        _name_projects(items, format, folder, options)
        return {_route_to(format, dest, folder, options.user_level): list(items)}
    if options.each_project:
        if dest is not None or not (format.live and format.live.destination):
            raise UsageError(
                f"One {format.name} file or folder holds one project, "
                "so --each-project needs live stores. Leave out -o."
            )
        return _each_to_its_own(items, format, folder)
    return {
        _route_to(format, dest, folder, options.user_level): _for_one(
            items, _of_one_project(every, options), folder, options
        )
    }


def _route_to(format: Format, dest: PathLike | None, folder: Path, user_level: bool) -> Route:
    if dest is not None and dest != "-":
        refuse_undecodable(Path(dest))
        return Route(format, Path(os.path.abspath(dest)))
    format = machine.at_level(format, user_level)
    if format.live and format.live.destination and dest is None:
        return Route(format, format.live.destination(folder, user_level), folder)
    if format.export is None:
        raise UsageError(f"{format.name} cannot go to standard output. Name a place with -o.")
    return Route(format, None)


def mapping_of(options: Options) -> dict[str, str]:
    return {old: os.path.realpath(os.path.expanduser(new)) for old, new in options.map.items()}


def _apply_map(items: Sequence[Item], options: Options) -> None:
    mapping = mapping_of(options)
    remap = cache(lambda project: projects.remap(project, mapping))
    for item in items if mapping else ():
        if item.entry.project and (project := remap(item.entry.project)) != item.entry.project:
            item.entry = item.entry.but(project=project)


def _of_one_project(items: Sequence[Item], options: Options) -> set[Item]:
    """The items of sources that are one project's memory, and so go where they are sent."""
    if options.choice.only_projects:
        return set(items)
    is_store = [bool(item.part and item.part.format.projects == "one") for item in items]
    is_snapshot = [
        bool(item.part and item.part.store and not item.part.source.live) for item in items
    ]
    direct = [store and not saved for store, saved in zip(is_store, is_snapshot, strict=True)]
    rest = [item for item, is_direct in zip(items, direct, strict=True) if not is_direct]
    scopes = {
        item.part.place
        if item.part and item.part.format.projects == "one"
        else identity.project_of(item.entry)
        for item in rest
    }
    is_shared = any(item.part and item.part.format.projects == "machine" for item in rest)
    return set(items) - set(rest if is_shared or len(scopes) > 1 else ())


def _name_projects(items: Sequence[Item], format: Format, folder: Path, options: Options) -> None:
    scopes = format.needs_project or (("project",) if options.project else ())
    here = str(git.main_checkout(folder))
    for item in items if scopes else ():
        if item.entry.project is None and options.user_level and "user" not in scopes:
            item.entry = item.entry.but(scope="user")
        elif item.entry.project is None and item.entry.scope in scopes:
            item.entry = item.entry.but(project=here)


def _for_one(items: Sequence[Item], sent: set[Item], folder: Path, options: Options) -> list[Item]:
    root = git.main_checkout(folder)

    @cache
    def is_this_project(project: str) -> bool:
        if there := projects.folder_of(project):
            return git.main_checkout(there) == root
        is_name = not projects.is_path(project) and project.casefold() == root.name.casefold()
        return is_name or project == projects.encode(str(root))

    taken = []
    for item in items:
        project = identity.project_of(item.entry)
        if project is None:
            taken.append(item)
        elif item in sent or (not options.user_level and (not project or is_this_project(project))):
            scope = "user" if options.user_level else "project"
            if item.entry.project or options.user_level:
                item.entry = item.entry.but(project=None, scope=scope)
            taken.append(item)
        elif project:
            option = f"--only-project {shlex.quote(item.original.project or project)}"
            item.settle("held", f"of another project; {option} or --each-project takes it")
        else:
            item.settle("held", "of one project; leave out --global to take it")
    return taken


def _each_to_its_own(
    items: Sequence[Item], format: Format, folder: Path
) -> dict[Route, list[Item]]:
    roots = cache(lambda: machine.known_projects(folder))

    @cache
    def route_of(project: str | None) -> Route | None:
        if project is None:
            return _route_to(format, None, folder, user_level=True)
        there = projects.folder_of(project) or _known(project, roots()) if project else folder
        return _route_to(format, None, git.project_root(there), False) if there else None

    routes: dict[Path | None, Route] = {}
    shares: dict[Route, list[Item]] = defaultdict(list)
    for item in items:
        project = identity.project_of(item.entry)
        try:
            found = route_of(project)
        except UsageError:
            item.settle("held", f"user-wide, and {format.name} has no user-level file")
            continue
        if found is None:
            old = shlex.quote(f"{item.original.project}=FOLDER")
            item.settle("held", f"its project is not on this machine; --map {old} says where it is")
        else:
            item.entry = item.entry.but(project=None)
            shares[routes.setdefault(found.path, found)].append(item)
    return shares


def _known(project: str, roots: Sequence[Path]) -> Path | None:
    """The one project here that a bare or an encoded name means."""
    meant = [root for root in roots if project in (root.name, projects.encode(str(root)))]
    return meant[0] if len(meant) == 1 else None
