"""`add_route` and `remove_route` change the routes file. Neither writes any memory."""

import os
from collections.abc import Callable
from dataclasses import replace

from memport import formats
from memport.app.machines.carrier import refuse_unasked_git
from memport.app.read import read
from memport.app.route import real_mapping
from memport.app.sync import convert_route, routes
from memport.app.sync.guard import Guard
from memport.app.sync.record import routes_file
from memport.app.sync.routes import ConvertRoute, FolderRoute, Route
from memport.app.sync.run import shared_on
from memport.disk import files
from memport.disk.journal import Journal
from memport.errors import UsageError
from memport.machine import Machine


def add_route(route: Route, *, machine: Machine | None = None) -> tuple[int, Route]:
    """Check a route and save it, unless it is there. Return its number, and it as it is saved.

    Its paths are meant from the working folder, and are saved so that they hold in any other.
    """
    machine = machine or Machine.current()
    mapping = real_mapping(machine, route.map)
    route = replace(route, map={old: _fixed(machine, new) for old, new in mapping.items()})
    if isinstance(route, FolderRoute):
        route = _checked_folder(machine, route)
    else:
        route = _checked_conversion(machine, route)
    with Journal(machine.state_folder).locked():
        if isinstance(route, FolderRoute):
            route = _in_place_of_earlier(machine, route)
        if route not in routes.load(machine):
            _rewrite(machine, lambda text: routes.with_route(text, route))
        return routes.load(machine).index(route) + 1, route


def remove_route(number: int, *, machine: Machine | None = None) -> Route:
    """Take a route out of the file, and return it. What it has copied stays."""
    machine = machine or Machine.current()
    with Journal(machine.state_folder).locked():
        saved = routes.load(machine)
        if not 1 <= number <= len(saved):
            raise UsageError(f"There is no route {number}. `memport sync list` shows them.")
        _rewrite(machine, lambda text: routes.without_route(text, number))
    return saved[number - 1]


def _rewrite(machine: Machine, change: Callable[[str], str]) -> None:
    file = routes_file(machine)
    files.make_hidden_folder(file.parent)
    files.replace(os.path.realpath(file), change(routes.text_of(machine)).encode())


def _fixed(machine: Machine, path: str) -> str:
    return machine.with_tilde(machine.absolute(machine.expand_home(path)))


def _checked_folder(machine: Machine, route: FolderRoute) -> FolderRoute:
    route = replace(route, folder=_fixed(machine, route.folder))
    folder = machine.absolute(machine.expand_home(route.folder))
    if not (route.include_personal or _earlier(machine, route).include_personal):
        refuse_unasked_git(machine, machine.real(folder))
    if not folder.is_dir():
        if not folder.parent.is_dir():
            raise UsageError(f"{folder.parent}: no such folder. Name one that your machines share.")
        # A sync never makes it, since a folder that is missing may be a disk that is not there.
        files.make_private_folder(folder)
    return route


def _earlier(machine: Machine, route: FolderRoute) -> FolderRoute:
    """Return the saved route of the same folder, or else this one."""
    saved = (one for one in routes.load(machine) if isinstance(one, FolderRoute))
    return next((one for one in saved if one.folder == route.folder), route)


def _in_place_of_earlier(machine: Machine, route: FolderRoute) -> FolderRoute:
    """A folder has one route, so adding it again adds to its options."""
    old = _earlier(machine, route)
    new = FolderRoute(
        route.folder, {**old.map, **route.map}, old.include_personal or route.include_personal
    )
    if new != old:
        number = routes.load(machine).index(old) + 1
        _rewrite(machine, lambda text: routes.with_route(routes.without_route(text, number), new))
    return new


def _checked_conversion(machine: Machine, route: ConvertRoute) -> ConvertRoute:
    def source(name: str) -> str:
        if (format := formats.find(name)) and format.locator:
            return format.name
        if not os.path.exists(machine.absolute(machine.expand_home(name))):
            raise UsageError(
                f"{name}: no such file or live store. A route needs a source that stays."
            )
        return _fixed(machine, name)

    if not route.sources:
        raise UsageError("Name at least one source.")
    sources = tuple(map(source, route.sources))
    paths = [name for name in sources if not formats.find(name)]
    is_of_a_project = route.project or not (route.user_level or (route.each_project and not paths))
    project = machine.project_root(machine.absolute(machine.expand_home(route.project or ".")))
    if route.project and not machine.folder_of(_fixed(machine, route.project)):
        raise UsageError(f"{route.project}: no such folder. -C takes a project's folder.")
    route = replace(
        route,
        sources=sources,
        to=formats.named(route.to, "written").name,
        dest=route.dest and _fixed(machine, route.dest),
        minus=tuple(map(source, route.minus)),
        project=machine.with_tilde(project) if is_of_a_project else None,
    )
    if route.both_ways and paths and not route.format:
        memory = read(machine.expand_home(paths[0]), allow_empty=True, machine=machine)
        route = replace(route, format=next((one.format.name for one in memory.sources), None))
    for direction in convert_route.directions(route):
        convert_route.plan(direction, shared_on(machine, Guard(force=False, sizes={})))
    return route
