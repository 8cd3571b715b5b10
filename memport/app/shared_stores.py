"""A store that several projects share. Its entries go to none of them until the user has chosen."""

import shlex
from collections.abc import Collection, Sequence

from memport import formats
from memport.app.memory import Memory, SourceMemory
from memport.machine import Machine, projects
from memport.merge.candidate import Hold
from memport.model import Entry, SourceInfo
from memport.notices import Code, Notice
from memport.phrases import name_some


def sharers(machine: Machine, source: SourceInfo) -> list[str]:
    """Return the projects that a store serves, if there are several."""
    format = formats.find(source.format)
    if not (format and format.locator and source.is_store):
        return []
    found = format.locator.projects_using(machine, machine.real(source.place))
    return found if len(found) > 1 else []


def finding(machine: Machine, memory: SourceMemory) -> Notice | None:
    if several := sharers(machine, memory.info):
        fix = "give each project a store of its own; until then, convert it with --only-project"
        return Notice(Code.SHARED, f"one store is shared by {name_some(several, 10)}", fix=fix)
    return None


def with_chosen_projects(
    machine: Machine, memory: Memory, names: Collection[str]
) -> tuple[Sequence[Entry], dict[int, Hold]]:
    """Return the entries, those of a shared store as the named project's, or else their holds."""
    infos = {entry.provenance.source for entry in memory.entries if entry.provenance}
    shared = {info: several for info in infos if (several := sharers(machine, info))}
    if not shared:
        return memory.entries, {}
    chosen = {
        info: next(
            (one for one in several for name in names if projects.is_named(machine, one, name)),
            None,
        )
        for info, several in shared.items()
    }
    entries, holds = list(memory.entries), {}
    for number, entry in enumerate(entries):
        info = entry.provenance.source if entry.provenance else None
        if info not in shared or entry.scope != "project":
            continue
        if project := chosen[info]:
            entries[number] = entry.but(project=project)
        else:
            holds[number] = _hold(shared[info])
    return entries, holds


def _hold(several: Sequence[str]) -> Hold:
    option = f"--only-project {shlex.quote(several[0])}"
    return Hold(
        f"its store is shared by {name_some(several, 10)}; {option} takes it as that one's, "
        "and --review lets you choose"
    )
