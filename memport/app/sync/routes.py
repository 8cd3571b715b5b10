"""The routes file: what a route is, and how it is read from and written to TOML."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from memport import watch
from memport.app.sync.record import routes_file
from memport.errors import SourceError, UsageError
from memport.machine import Machine
from memport.model import KINDS, Kind, digest
from memport.sources import Reader, open_file

TABLE = "route"
_PREFACE = "# The routes that `memport sync` runs. Each key is an option of `memport sync add`."
# The file spells these as the command line does.
_KEYS = {
    "sources": "source",
    "dest": "output",
    "format": "from",
    "user_level": "global",
    "only_projects": "only-project",
    "kinds": "kind",
}


@dataclass(frozen=True)
class ConvertRoute:
    """A saved `convert` that follows its sources. The fields are those of `read` and `plan`."""

    sources: tuple[str, ...]
    to: str
    dest: str | None = None
    both_ways: bool = False
    format: str | None = None
    project: str | None = None
    user_level: bool = False
    each_project: bool = False
    only_projects: tuple[str, ...] = ()
    kinds: tuple[Kind, ...] = ()
    since: str | None = None
    match: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    exclude_sensitive: bool = False
    minus: tuple[str, ...] = ()
    encoding: str | None = None
    keep_skipped: bool = False
    include_personal: bool = False
    keep_secrets: bool = False
    map: Mapping[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        arrow = "<->" if self.both_ways else "->"
        options = _options(self, "source", "to", "both-ways")
        return f"{', '.join(self.sources)} {arrow} {self.to}{options}"


@dataclass(frozen=True)
class FolderRoute:
    """A folder that other machines share."""

    folder: str  # It may start with `~`; `Machine.expand_home` resolves that.
    map: Mapping[str, str] = field(default_factory=dict)
    include_personal: bool = False

    def __str__(self) -> str:
        return f"other machines <-> {self.folder}" + _options(self, "folder")


Route = ConvertRoute | FolderRoute


def _key(name: str) -> str:
    return _KEYS.get(name, name.replace("_", "-"))


def as_table(route: Route) -> dict[str, Any]:
    """Return a route as the file has it. What is not set is left out."""
    values = {_key(one.name): getattr(route, one.name) for one in fields(route)}
    return {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in values.items()
        if value
    }


def id_of(route: Route) -> str:
    """Return a name for a route that does not depend on its place in the file."""
    return digest(repr(as_table(route)))


def with_id(machine: Machine, route_id: str) -> Route:
    """Return the saved route that `id_of` gives this name."""
    for route in load(machine):
        if id_of(route) == route_id:
            return route
    raise UsageError("That route is no longer there.")


def as_command(route: Route) -> str:
    """Return the arguments with which `sync add` saves a route."""
    sources = route.sources if isinstance(route, ConvertRoute) else ()
    return (" ".join(sources) + _options(route, "source")).lstrip()


def _options(route: Route, *shown_apart: str) -> str:
    words = []
    for key, value in as_table(route).items():
        if key in shown_apart:
            continue
        if isinstance(value, Mapping):
            value = [f"{old}={new}" for old, new in value.items()]
        for one in value if isinstance(value, list) else [value]:
            words.append(f" --{key}" if one is True else f" --{key} {one}")
    return "".join(words)


def text_of(machine: Machine) -> str:
    file = routes_file(machine)
    watch.file(file)
    return Reader(open_file(file)).text(file.name, strict=True) if file.exists() else ""


def load(machine: Machine) -> list[Route]:
    """Return the saved routes. Raises `SourceError`, with the line, if the file is broken."""
    text = text_of(machine)
    try:
        content = tomllib.loads(text)
        tables = content.pop(TABLE, [])
        is_list = isinstance(tables, list) and all(isinstance(one, dict) for one in tables)
        if content or not is_list:
            key = next(iter(content), TABLE)
            raise _Fault(f"`{key}` does not belong here; a route starts with [[{TABLE}]]", key)
        return [_route_of(table, number) for number, table in enumerate(tables, 1)]
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else len(text.splitlines())
    except _Fault as fault:
        cause, line = str(fault), fault.line_in(text)
    raise SourceError(f"{routes_file(machine)}:{line}: {cause}. Mend that line.")


class _Fault(Exception):
    """The file is TOML, but a key of the route with this number is wrong."""

    def __init__(self, cause: str, key: str | None, number: int = 0) -> None:
        super().__init__(cause)
        self.key, self.number = key, number

    def line_in(self, text: str) -> int:
        lines = [line.strip().lstrip("[ \"'") for line in text.split("\n")]
        starts = [0, *(at for at, line in enumerate(lines) if re.match(rf"{TABLE}\W*\]\]", line))]
        start = starts[min(self.number, len(starts) - 1)]
        key = re.compile(re.escape(self.key or "") + r"(?![\w-])")
        found = (at for at in range(start, len(lines)) if self.key and key.match(lines[at]))
        return next(found, start) + 1


def _route_of(table: Mapping[str, Any], number: int) -> Route:
    kind = FolderRoute if "folder" in table else ConvertRoute
    known = {_key(one.name): one for one in fields(kind)}
    values = {}
    for key, value in table.items():
        if key not in known:
            raise _Fault(f"this route takes no `{key}`", key, number)
        try:
            values[known[key].name] = _checked(value, str(known[key].type))
        except TypeError as error:
            raise _Fault(f"`{key}` must be {error}", key, number) from error
    for key in ("folder",) if kind is FolderRoute else ("source", "to"):
        if not table.get(key):
            raise _Fault(f"this route needs `{key}`", None, number)
    return kind(**values)


def _checked(value: Any, wanted: str) -> Any:
    """Return a value as the type that its field has. One text may stand for a list of one."""
    if "bool" in wanted:
        if not isinstance(value, bool):
            raise TypeError("true or false")
    elif "Mapping" in wanted:
        if not (isinstance(value, dict) and all(map(_is_text, value.values()))):
            raise TypeError('a table, such as { old = "new" }')
    elif "tuple" in wanted:
        value = tuple(value) if isinstance(value, list) else (value,)
        if not all(map(_is_text, value)):
            raise TypeError("a list of texts in quotes")
        if "Literal" in wanted and not set(value) <= set(KINDS):
            raise TypeError(f"some of {', '.join(KINDS)}")
    elif not _is_text(value):
        raise TypeError("a text in quotes")
    return value


def _is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def with_route(text: str, route: Route) -> str:
    """Return the file's text with one more route. A person's comments stay."""
    import tomlkit

    document = tomlkit.parse((text.rstrip() or _PREFACE) + "\n\n")
    document.setdefault(TABLE, tomlkit.aot()).append(as_table(route))
    return tomlkit.dumps(document)


def without_route(text: str, number: int) -> str:
    import tomlkit

    document: Any = tomlkit.parse(text)
    del document[TABLE][number - 1]
    return tomlkit.dumps(document)
