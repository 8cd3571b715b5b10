"""The places that memory can come from and go to, as a person chooses among them."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from memport import formats
from memport.app import convert, stores
from memport.app.memory import Memory
from memport.app.plan import Plan
from memport.contract import Format, Prompt
from memport.errors import MemportError
from memport.machine import Machine
from memport.merge.candidate import Side
from memport.text import templates


class Place(NamedTuple):
    """One of an assistant's live stores, or with no `path` that of each entry's own project."""

    format: str
    path: Path | None
    project: Path | None = None  # It is None for a store that serves all projects.


class Choices(NamedTuple):
    """What a person has decided about the entries that a first plan held."""

    include_personal: bool = False
    readd: bool = False
    prefer: Side | None = None
    from_any_project: bool = False


def chats_to_ask() -> list[str]:
    return formats.choices("prompted")


def chats_to_paste_into() -> list[str]:
    return [name for name in chats_to_ask() if formats.named(name, "prompted").can_export]


def prompt_for_any_chat() -> Prompt:
    advice = "Paste this into a new chat with the assistant."
    return Prompt(templates.render("prompt.j2", product=None), advice)


def assistants(machine: Machine) -> dict[str, bool]:
    """Return the formats whose live stores can be written, and whether each has one here."""
    live = [one for one in formats.registry().values() if one.locator and one.can_merge]
    found = stores.find_all(machine, stores.project_folder(machine, None), live).stores
    # An assistant may keep what serves all projects in a file of another format.
    owners = {one.locator.user_level_format(): one.name for one in live if one.locator}
    in_use = {(store.user_level and owners.get(store.format)) or store.format for store in found}
    return {
        format.name: format.name in in_use
        for format in sorted(live, key=lambda format: format.name)
        if _store_places(machine, format)
    }


def places_in(machine: Machine, name: str, memory: Memory) -> list[Place]:
    """Return where a memory could go in an assistant, with the likeliest place first."""
    format = formats.named(name, "written")
    places = _store_places(machine, format)
    projects = {entry.project_key for entry in memory.entries} - {None}
    # An entry that does not name its project would go to whichever folder memport runs in.
    can_sort = "" not in projects and any(machine.folder_of(one or "") for one in projects)
    return [Place(name, None), *places] if can_sort and format.projects == "one" else places


def _store_places(machine: Machine, format: Format) -> list[Place]:
    projects = stores.known_projects(machine, stores.project_folder(machine, None))
    found: dict[Path, Place] = {}
    for project in (None, *sorted(projects)):
        locator = stores.at_level(format, project is None).locator
        with suppress(MemportError):  # Not every assistant has a store for all projects.
            path = locator and locator.destination(machine, project or machine.home, not project)
            if path:
                found.setdefault(path, Place(format.name, path, project))
    return list(found.values())


def plan_for(machine: Machine, memory: Memory, place: Place, choices: Choices) -> Plan:
    is_one_of_many = formats.named(place.format, "written").projects == "one" and bool(place.path)
    is_user_level = is_one_of_many and place.project is None
    if choices.from_any_project and is_one_of_many:
        entries = [
            entry.but(project=None, scope="user" if is_user_level else entry.scope)
            for entry in memory.entries
        ]
        memory = replace(memory, entries=entries)
    return convert.plan(
        memory,
        place.format,
        project=place.project,
        user_level=is_user_level,
        each_project=place.path is None,
        include_personal=choices.include_personal,
        readd=choices.readd,
        prefer=choices.prefer,
        machine=machine,
    )
