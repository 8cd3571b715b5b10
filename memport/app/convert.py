"""`plan` and `apply`: the way from entries to files."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeVar, cast

from memport import formats, progress
from memport.app import export as exporting
from memport.app import route as routing
from memport.app import select as choosing
from memport.app.garbage import gc_paused
from memport.app.memory import Memory
from memport.app.options import Filter, Item, Options
from memport.app.plan import Plan, Result
from memport.app.route import Route
from memport.app.stores import PathLike, project_folder
from memport.contract.format import Output
from memport.contract.workspace import Change, Changes
from memport.disk import journal
from memport.errors import UsageError
from memport.machine import git
from memport.merge import verify as writing
from memport.model import KINDS, Entry, Kind, Notice, count, excerpt, normalise
from memport.text import dates

_ATTEMPTS = 5
Value = TypeVar("Value", bound=str)


def plan(
    memory: Memory,
    to: str,
    dest: PathLike | None = None,
    *,
    project: PathLike | None = None,
    user_level: bool = False,
    each_project: bool = False,
    only_projects: Collection[str] = (),
    map: Mapping[str, str] | None = None,
    kinds: Collection[Kind] = (),
    since: str | None = None,
    match: Collection[str] = (),
    exclude: Collection[str] = (),
    minus: Memory | None = None,
    declined: Collection[Entry] = (),
    prune: bool = False,
    readd: bool = False,
    include_personal: bool = False,
    keep_secrets: bool = False,
) -> Plan:
    """Work out what converting would do, and write nothing. The options are `convert`'s.

    Raises `TargetError` if the destination cannot be added to safely.
    """
    choice = Filter(
        _several(kinds), since, _several(match), _several(exclude), minus, _several(only_projects)
    )
    flags = (prune, readd, include_personal, keep_secrets)
    folder = project and project_folder(project)
    options = Options(folder, user_level, each_project, map or {}, choice, declined, *flags)
    return _plan(memory, to, dest, options)


def _several(values: Collection[Value]) -> Collection[Value]:
    """One string is one value, not a collection of letters."""
    return cast("Collection[Value]", (values,)) if isinstance(values, str) else values


@gc_paused()
def _plan(memory: Memory, to: str, dest: PathLike | None, options: Options) -> Plan:
    format = formats.named(to, "written")
    generation = journal.generation()
    items = list(_items(memory))
    for item, reason in zip(items, choosing.reasons(memory.entries, options.choice), strict=True):
        if reason:
            item.settle("held", reason)
    changes: Changes = {}
    notices, pruned, outputs = list(memory.notices), list[Result](), list[Output]()
    routes = routing.route(items, format, dest, options)
    for route, its_items in routes.items():
        if not its_items:
            continue
        masked = _prepare(route, its_items, options)
        if route.path and route.format.target:
            written = writing.plan_route(route, its_items, options, changes)
            pruned += written.pruned
            notices += written.notices
        else:
            export = exporting.plan_export(route, its_items, options, changes)
            outputs += export.outputs
            notices += export.notices
        notices += _privacy_notices(route, its_items, masked, options)
    results = [Result(item.original, item.outcome or "held", item.reason) for item in items]
    return Plan(
        f"convert to {format.name}",
        results + pruned,
        in_order(changes),
        [notice.masked() for notice in notices],
        outputs,
        is_live=any(route.project for route in routes),
        generation=generation,
        again=partial(_plan, memory, to, dest, options),
    )


def in_order(changes: Changes) -> list[Change]:
    return sorted(changes.values(), key=lambda change: change.stage)


def _items(memory: Memory) -> Iterator[Item]:
    """`memory.entries` may have been filtered, changed or made by the caller."""
    read = {
        id(entry): Item(entry, part, as_read.origin.file, came_from)
        for part in memory.parts
        for entry, as_read, came_from in zip(
            part.entries, part.as_read, part.came_from, strict=True
        )
    }
    for entry in memory.entries:
        if item := read.pop(id(entry), None):
            yield item
            continue
        is_dated = entry.saved is None or re.fullmatch(dates.SAVED, entry.saved)
        if not (entry.text.strip() and entry.kind in KINDS and is_dated):
            raise UsageError(
                f'The entry "{excerpt(entry.text)}" lacks text, or has a wrong kind or date.'
            )
        item = Item(entry, None, None, "")
        item.entry = entry.map_text(_without_surrogates)
        yield item


def _without_surrogates(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _prepare(route: Route, items: Sequence[Item], options: Options) -> list[Item]:
    """Mask what must be masked, and return those items."""
    format, masked = route.format, []
    if format.lossless:
        return []
    for item in progress.track(items, "entries checked for secrets"):
        if "\r" in item.entry.text:
            item.entry = item.entry.but(text=normalise(item.entry.text))
        is_copy = format.copies_files and item.part and item.part.format is format
        if (
            not (options.keep_secrets or is_copy)
            and (entry := item.entry.masked()) is not item.entry
        ):
            item.entry = entry
            masked.append(item)
    return masked


def _privacy_notices(
    route: Route, items: Sequence[Item], masked: Sequence[Item], options: Options
) -> Iterator[Notice]:
    for item in masked:
        if item.outcome not in ("held", "present"):
            origin = item.entry.origin
            name = excerpt(item.entry.title or item.entry.text, 40)
            yield Notice("masked", f'a secret in "{name}"', origin.file, origin.line)
    is_export = route.path and route.format.export and route.format.projects != "one"
    if is_export and route.path and not options.include_personal:
        personal = sum(item.entry.personal and item.outcome == "added" for item in items)
        if (personal or route.format.lossless) and git.would_commit(route.path):
            held = count(personal, "personal entry") if personal else "unmasked memory"
            yield Notice(
                "in-git",
                f"holds {held}, and git would pick it up. Move or ignore it.",
                str(route.path),
            )


def apply(plan: Plan) -> Plan:
    """Carry out a plan, all of it or none, and return the plan that was carried out.

    If a file has changed since the plan was made, it is made again, so that edit is kept.
    Raises `WriteError` if a file cannot be written.
    """
    is_current = plan.generation == journal.generation() and not journal.is_interrupted()
    if is_current and not plan.changes:
        return plan
    with journal.locked():
        journal.recover()
        for attempt in range(1, _ATTEMPTS + 1):
            if plan.again and (attempt > 1 or plan.generation != journal.generation()):
                plan = plan.again()
            try:
                if plan.changes:
                    journal.write(plan.changes, plan.title)
                break
            except journal.Changed:
                if attempt == _ATTEMPTS:
                    raise
    return plan
