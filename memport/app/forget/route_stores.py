"""The places that saved routes name, which no assistant may know of."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from memport import formats
from memport.app.sync.routes import ConvertRoute, Route
from memport.contract import Source, Store
from memport.errors import MemportError
from memport.machine import Machine
from memport.sources import open_path


def projects(machine: Machine, routes: Sequence[Route]) -> set[Path]:
    """Return the projects here that `-C` and `--map` name."""
    names = [name for route in routes for name in route.map.values()]
    names += (one.project for one in routes if isinstance(one, ConvertRoute) and one.project)
    folders = (machine.folder_of(machine.expand_home(name)) for name in names)
    return {machine.project_root(folder) for folder in folders if folder}


def named(
    machine: Machine, routes: Sequence[Route], faults: list[MemportError]
) -> Iterator[tuple[Store, Source]]:
    """Yield each file or folder that a route reads or writes. Add to `faults` if one is damaged."""
    for path, format_name in dict(_paths(machine, routes)).items():
        try:
            if os.path.exists(path):
                source = open_path(path)
                format = formats.find(format_name) if format_name else formats.detect(source)
                if format:
                    yield Store(format.name, path), source
        except MemportError as error:
            faults.append(error)


def _paths(machine: Machine, routes: Sequence[Route]) -> Iterator[tuple[Path, str | None]]:
    """A target comes after the sources, since its route knows its format."""
    converting = [route for route in routes if isinstance(route, ConvertRoute)]
    read = [(name, None) for route in converting for name in route.minus]
    given = [(name, route.format) for route in converting for name in route.sources]
    written = [(route.dest, route.to) for route in converting if route.dest]
    for name, format in (*read, *given, *written):
        if not formats.find(name):
            yield machine.home / machine.expand_home(name), format
