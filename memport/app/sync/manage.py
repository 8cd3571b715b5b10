"""This module changes the routes file, at once or as a plan. It writes no memory."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from memport import formats
from memport.app.machines.carrier import refuse_unasked_git
from memport.app.missing import suggestion
from memport.app.plan import Plan, plan_of
from memport.app.read import read
from memport.app.route import real_mapping
from memport.app.sync import convert_route, routes
from memport.app.sync.guard import Guard
from memport.app.sync.record import routes_file
from memport.app.sync.routes import ConvertRoute, FolderRoute, Route
from memport.app.sync.run import shared_on
from memport.contract import Workspace
from memport.disk import files
from memport.disk.journal import Journal
from memport.errors import UsageError
from memport.machine import Machine


def add_route(route: Route, *, machine: Machine | None = None) -> tuple[int, Route]:
    """Check a route and save it, unless it is there. Return its number, and it as it is saved.

    Its paths are meant from the working folder, and are saved so that they hold in any other.
    """
    machine = machine or Machine.current()
    route = _checked(machine, route)
    _make_its_folder(machine, route)
    with Journal(machine.state_folder).locked():
        route, text = _added(machine, route)
        _write(machine, text)
        return routes.load(machine).index(route) + 1, route


def plan_new_route(route: Route, machine: Machine) -> Plan:
    """This is `add_route` as a plan, which can be shown first and taken back with `undo`."""
    checked = _checked(machine, route)
    plan = _plan_of("add a route", machine, lambda: _added(machine, checked)[1])
    if not plan.changes:
        raise UsageError("You have this route already.")
    make_folder = partial(_make_its_folder, machine, checked)
    again = partial(plan_new_route, route, machine)
    return replace(plan, before_writing=make_folder, plan_again=again)


def plan_without_route(route_id: str, machine: Machine) -> Plan:
    """This is `remove_route` as a plan. The route is named as `routes.id_of` names it."""

    def text() -> str:
        number = routes.load(machine).index(routes.with_id(machine, route_id)) + 1
        return routes.without_route(routes.text_of(machine), number)

    return _plan_of("remove a route", machine, text)


def _plan_of(title: str, machine: Machine, text: Callable[[], str]) -> Plan:
    file = routes_file(machine)
    return plan_of(
        title,
        machine,
        lambda changes: Workspace(file.parent, changes).write(file.name, text().encode()),
    )


def remove_route(number: int, *, machine: Machine | None = None) -> Route:
    """Take a route out of the file, and return it. What it has copied stays."""
    machine = machine or Machine.current()
    with Journal(machine.state_folder).locked():
        saved = routes.load(machine)
        if not 1 <= number <= len(saved):
            raise UsageError(f"There is no route {number}. `memport sync list` shows them.")
        _write(machine, routes.without_route(routes.text_of(machine), number))
    return saved[number - 1]


def _write(machine: Machine, text: str) -> None:
    if text != routes.text_of(machine):
        file = routes_file(machine)
        files.make_hidden_folder(file.parent)
        files.replace(os.path.realpath(file), text.encode())


def _checked(machine: Machine, route: Route) -> Route:
    mapping = real_mapping(machine, route.map)
    route = replace(route, map={old: _fixed(machine, new) for old, new in mapping.items()})
    if isinstance(route, FolderRoute):
        return _checked_folder(machine, route)
    return _checked_conversion(machine, route)


def _fixed(machine: Machine, path: str) -> str:
    return machine.with_tilde(machine.absolute(machine.expand_home(path)))


def _checked_folder(machine: Machine, route: FolderRoute) -> FolderRoute:
    route = replace(route, folder=_fixed(machine, route.folder))
    folder = machine.absolute(machine.expand_home(route.folder))
    if not (route.include_personal or _earlier(machine, route).include_personal):
        refuse_unasked_git(machine, machine.real(folder))
    if not folder.parent.is_dir():
        raise UsageError(f"{folder.parent}: no such folder. Name one that your machines share.")
    return route


def _make_its_folder(machine: Machine, route: Route) -> None:
    """A sync never makes it, since a folder that is missing may be a disk that is not there."""
    if isinstance(route, FolderRoute):
        folder = machine.absolute(machine.expand_home(route.folder))
        if not folder.is_dir():
            files.make_private_folder(folder)


def _earlier(machine: Machine, route: FolderRoute) -> FolderRoute:
    """Return the saved route of the same folder, or else this one."""
    saved = (one for one in routes.load(machine) if isinstance(one, FolderRoute))
    return next((one for one in saved if one.folder == route.folder), route)


def _added(machine: Machine, route: Route) -> tuple[Route, str]:
    """Return a route as it is saved, and the file's text with it.

    A folder has one route, so adding it again adds to its options.
    """
    saved, text = routes.load(machine), routes.text_of(machine)
    if isinstance(route, FolderRoute):
        old = _earlier(machine, route)
        route = FolderRoute(
            route.folder, {**old.map, **route.map}, old.include_personal or route.include_personal
        )
        if route != old:
            text = routes.without_route(text, saved.index(old) + 1)
    return route, text if route in saved else routes.with_route(text, route)


def _checked_conversion(machine: Machine, route: ConvertRoute) -> ConvertRoute:
    def source(name: str) -> str:
        if (format := formats.find(name)) and format.locator:
            return format.name
        if not os.path.exists(machine.absolute(machine.expand_home(name))):
            advice = suggestion(machine, name) or "A route needs a source that stays."
            raise UsageError(f"{name}: no such file or live store. {advice}")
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
