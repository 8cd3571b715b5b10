"""`plan` leads from entries to files. The entries are selected, routed, masked and merged."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

from memport import formats
from memport.app import keep_out, prepare, select, shared_stores, stores
from memport.app.foreign_links import refuse_foreign_links
from memport.app.memory import Memory
from memport.app.options import Options
from memport.app.plan import Plan, in_order
from memport.app.route import route
from memport.app.send import Sender
from memport.app.turned_down import with_refusals
from memport.contract import Format
from memport.disk.journal import Journal
from memport.errors import UsageError
from memport.machine import Machine, PathLike
from memport.merge.candidate import Candidate, Policy, Result, Side
from memport.model import Entry, Kind, SourceInfo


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
    exclude_sensitive: bool = False,
    minus: Memory | None = None,
    declined: Collection[Entry] = (),
    prune: bool = False,
    readd: bool = False,
    prefer: Side | None = None,
    include_personal: bool = False,
    keep_secrets: bool = False,
    machine: Machine | None = None,
) -> Plan:
    """Work out what converting would do, and write nothing. The options are `convert`'s.

    Raises `TargetError` if the destination cannot be added to safely.
    """
    machine = machine or Machine.current()
    options = Options(
        machine,
        stores.project_folder(machine, project),
        is_project_named=bool(project),
        user_level=user_level,
        each_project=each_project,
        map=map,
        filter=select.Filter(kinds, since, match, exclude, minus, only_projects, exclude_sensitive),
        declined=declined,
        keep_secrets=keep_secrets,
        policy=policy_of(prune=prune, readd=readd, prefer=prefer),
        include_personal=include_personal,
    )
    return _plan(memory, formats.named(to, "written"), dest, options)


def plan_whole(machine: Machine, memory: Memory, format: Format, *, readd: bool = False) -> Plan:
    """Plan to hand all of a memory over in a format, which need not be a registered one."""
    options = Options(
        machine, stores.project_folder(machine, None), select.Filter(), Policy(readd=readd)
    )
    return _plan(memory, format, None, options)


def policy_of(*, prune: bool = False, readd: bool = False, prefer: Side | None = None) -> Policy:
    if prefer not in (None, "source", "target"):
        raise UsageError(f"--prefer {prefer}: give source or target.")
    return Policy(prune, readd, prefer)


def _plan(memory: Memory, format: Format, dest: PathLike | None, options: Options) -> Plan:
    return plan_with(Sender(memory, options), format, dest)


def plan_with(sender: Sender, format: Format, dest: PathLike | None) -> Plan:
    """Plan a sender's memory. The plan also has the changes that the sender began with."""
    memory, options, machine = sender.memory, sender.options, sender.machine
    generation = Journal(machine.state_folder).generation()
    entries, unchosen = shared_stores.with_chosen_projects(
        machine, memory, options.filter.only_projects
    )
    holds, parts = select.choose(machine, entries, options.filter, prune=options.policy.prune)
    if format.can_merge and not format.is_lossless():
        holds = unchosen | holds
    screened = keep_out.screen(sender.erased, _with_parts(entries, parts), holds, options.policy)
    holds, parts = {**holds, **screened.holds}, {**parts, **screened.parts}
    chosen = replace(memory, entries=_with_parts(memory.entries, parts)) if parts else memory
    candidates = prepare.candidates_of(chosen, options.declined, holds, _with_parts(entries, parts))
    candidates, results = _without_moved_stores(candidates, sender.left_behind)
    identities, readd = sender.continuity.identities, options.policy.readd
    refusals = with_refusals(candidates, memory, format, identities, sender.changes, readd=readd)
    last_seen = sender.continuity.last_seen
    routing = route(refusals.candidates, memory.sources, format, dest, options, last_seen)
    results |= {
        number: Result(
            chosen.entries[number], "held", holds[number].reason if number in holds else reason
        )
        for number, reason in routing.held.items()
    }
    pruned, notices = list[Result](), [*memory.notices, *select.notices(entries, options.filter)]
    for one_route, routed in routing.routes.items():
        merged = sender.send(one_route, routed)
        results |= merged.results
        pruned += merged.pruned
        notices += merged.notices
    notices += screened.notices
    if options.policy.readd:
        keep_out.lift(sender.erased, results.values())
    changes = sender.changes
    refuse_foreign_links(machine, changes.values())
    if changes:
        identities.save_continued(changes)
    state = sender.continuity.state_changes(has_changes=bool(changes or refusals.state_changes))
    return Plan(
        f"convert to {format.name}",
        machine,
        [results[number] for number in range(len(memory.entries))] + pruned,
        in_order(changes),
        [notice.masked() for notice in notices],
        sender.outputs,
        is_live=any(one.project for one in routing.routes),
        generation=generation,
        plan_again=partial(_plan, memory, format, dest, options),
        state_changes=[*state, *refusals.state_changes],
    )


def _with_parts(entries: Sequence[Entry], parts: Mapping[int, Entry]) -> Sequence[Entry]:
    return [parts.get(number, entry) for number, entry in enumerate(entries)] if parts else entries


def _without_moved_stores(
    candidates: list[Candidate], left_behind: Collection[SourceInfo]
) -> tuple[list[Candidate], dict[int, Result]]:
    """Hold the entries of a moved project's old store. Return the rest, and those results."""
    held = {
        one.number: Result(one.original, "held", "its project has moved, and has a newer store")
        for one in (candidates if left_behind else ())
        if one.original.provenance and one.original.provenance.source in left_behind
    }
    return [one for one in candidates if one.number not in held], held
