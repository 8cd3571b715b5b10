"""If several projects share a store, its entries go to none of them until the user has chosen."""

from collections.abc import Collection, Sequence
from functools import cache, partial
from pathlib import Path

from memport import formats
from memport.app.memory import Memory, SourceMemory
from memport.causes import Cause
from memport.machine import Machine, PathLike
from memport.machine.projects import is_named
from memport.merge.candidate import Hold
from memport.model import Entry, SourceInfo
from memport.notices import Code, Notice
from memport.phrases import name_some, quoted


def sharers(machine: Machine, source: SourceInfo) -> list[str]:
    """Return the projects that a store serves, if there are several."""
    return _projects_using(machine, source.format, source.place) if source.is_store else []


def _projects_using(machine: Machine, format_name: str, store: PathLike) -> list[str]:
    format = formats.find(format_name)
    if not (format and format.locator):
        return []
    found = format.locator.projects_using(machine, machine.real(store))
    return found if len(found) > 1 else []


def _sharers_of(
    machine: Machine, source: SourceMemory, format_name: str, project: str | None
) -> list[str]:
    """Return who shares the store that some entries are in, or that a backup took them from."""
    if source.info.is_snapshot and source.store:
        return _projects_using(machine, source.info.format, source.store.path)
    if not source.info.is_backup:
        return sharers(machine, source.info)
    format = formats.find(format_name)
    store = format and format.locator and project and format.locator.store_of(machine, project)
    return _projects_using(machine, format_name, store) if isinstance(store, Path) else []


def finding(machine: Machine, memory: SourceMemory) -> Notice | None:
    if several := sharers(machine, memory.info):
        fix = "give each project a store of its own; until then, convert it with --only-project"
        return Notice(Code.SHARED, f"one store is shared by {name_some(several, 10)}", fix=fix)
    return None


def with_chosen_projects(
    machine: Machine, memory: Memory, names: Collection[str]
) -> tuple[Sequence[Entry], dict[int, Hold]]:
    """Return the entries, and the holds of those from a shared store, by position.

    If `names` has one of the store's projects, its entries become that project's and are not held.
    """
    sources = {source.info: source for source in memory.sources}
    sharers_of = cache(partial(_sharers_of, machine))
    entries, holds = list(memory.entries), {}
    for number, entry in enumerate(entries):
        source = sources.get(entry.provenance.source) if entry.provenance else None
        if not (source and entry.scope == "project"):
            continue
        if several := sharers_of(source, entry.origin.format, entry.project):
            named = (one for one in several for name in names if is_named(machine, one, name))
            if project := next(named, None):
                entries[number] = entry.but(project=project)
            else:
                holds[number] = _hold(several)
    return entries, holds


def _hold(several: Sequence[str]) -> Hold:
    option = f"--only-project {quoted(several[0])}"
    return Hold(
        Cause.SHARED_STORE.worded(
            f"its store is shared by {name_some(several, 10)}; {option} takes it as that one's, "
            "and --review lets you choose",
            name_some(several, 10),
        )
    )
