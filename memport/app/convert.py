"""`plan`: the way from entries to files. They are selected, routed, masked and merged."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from memport import formats, progress
from memport.app import export, select, stores
from memport.app.memory import Memory
from memport.app.options import Options
from memport.app.plan import Plan, in_order
from memport.app.route import Route, route
from memport.contract import Destination, Format, Output
from memport.contract.workspace import Changes
from memport.disk.journal import Journal
from memport.errors import UsageError
from memport.machine import Machine, PathLike
from memport.merge import verify
from memport.merge.candidate import Candidate, Policy, Result
from memport.model import KINDS, Entry, Kind, normalise
from memport.notices import Code, Notice
from memport.phrases import count, excerpt
from memport.text import dates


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
        filter=select.Filter(kinds, since, match, exclude, minus, only_projects),
        declined=declined,
        keep_secrets=keep_secrets,
        policy=Policy(prune, readd, include_personal),
    )
    return _plan(memory, formats.named(to, "written"), dest, options)


def _plan(memory: Memory, format: Format, dest: PathLike | None, options: Options) -> Plan:
    machine = options.machine
    generation = Journal(machine.state_folder).generation()
    left_out = select.reasons(machine, memory.entries, options.filter)
    routing = route(_candidates(memory, options), format, dest, options)
    results = {
        number: Result(memory.entries[number], "held", reason)
        for number, reason in {**routing.held, **left_out}.items()
    }
    changes: Changes = {}
    notices, pruned, outputs = list(memory.notices), list[Result](), list[Output]()
    for one_route, routed in routing.routes.items():
        chosen = [one for one in routed if one.number not in left_out]
        if not chosen:
            continue
        masked = _masked(chosen, one_route.format, memory, options)
        if one_route.path and one_route.format.can_merge:
            destination = Destination(one_route.path, changes, machine, one_route.project)
            merged = verify.merge_into(
                one_route.format, destination, masked, memory.sources, options.policy
            )
        else:
            merged = export.plan_export(one_route, masked, options, changes)
        results |= merged.results
        pruned += merged.pruned
        outputs += merged.outputs
        notices += merged.notices
        notices += _masking_notices(chosen, masked, results)
        notices += _export_notices(one_route, list(merged.results.values()), options)
    return Plan(
        f"convert to {format.name}",
        machine,
        [results[number] for number in range(len(memory.entries))] + pruned,
        in_order(changes),
        [notice.masked() for notice in notices],
        outputs,
        is_live=any(one.project for one in routing.routes),
        generation=generation,
        plan_again=partial(_plan, memory, format, dest, options),
    )


def _candidates(memory: Memory, options: Options) -> list[Candidate]:
    declined = set(options.declined)
    return [
        Candidate(number, entry, _checked(entry, memory), bool(declined) and entry in declined)
        for number, entry in enumerate(memory.entries)
    ]


def _checked(entry: Entry, memory: Memory) -> Entry:
    """Refuse an entry that the caller has made wrongly, and repair half a surrogate pair."""
    if memory.source_of(entry):
        return entry
    is_dated = entry.saved is None or re.fullmatch(dates.SAVED, entry.saved)
    if not (entry.text.strip() and entry.kind in KINDS and is_dated):
        raise UsageError(
            f'The entry "{excerpt(entry.text)}" lacks text, or has a wrong kind or date.'
        )
    return entry.map_text(
        lambda text: text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


def _masked(
    candidates: Sequence[Candidate], format: Format, memory: Memory, options: Options
) -> Sequence[Candidate]:
    """Return the candidates as they are to be written: with LF line ends, and without secrets."""
    if format.is_lossless():
        return candidates
    ready = []
    for one in progress.track(candidates, "entries checked for secrets"):
        entry = (
            one.entry.but(text=normalise(one.entry.text)) if "\r" in one.entry.text else one.entry
        )
        source = memory.source_of(one.original)
        if not (options.keep_secrets or (source and format.copies_files_of(source.format))):
            entry = entry.masked()
        ready.append(one if entry is one.entry else one.with_entry(entry))
    return ready


def _masking_notices(
    before: Sequence[Candidate], after: Sequence[Candidate], results: Mapping[int, Result]
) -> Iterator[Notice]:
    for plain, masked in zip(before, after, strict=True):
        if masked is plain or results[plain.number].outcome in ("held", "present"):
            continue
        entry = masked.entry
        if entry != plain.entry.but(text=normalise(plain.entry.text)):
            name = excerpt(entry.title or entry.text, 40)
            yield Notice(Code.MASKED, f'a secret in "{name}"', entry.origin.file, entry.origin.line)


def _export_notices(route: Route, results: Sequence[Result], options: Options) -> Iterator[Notice]:
    """Warn of an export that git would pick up, since an export holds personal entries too."""
    format, path = route.format, route.path
    if (
        not (path and format.can_export and format.projects != "one")
        or options.policy.include_personal
    ):
        return
    personal = sum(one.entry.personal and one.outcome == "added" for one in results)
    if (personal or format.is_lossless()) and options.machine.git.would_commit(path):
        held = count(personal, "personal entry") if personal else "unmasked memory"
        yield Notice(
            Code.IN_GIT, f"holds {held}, and git would pick it up. Move or ignore it.", str(path)
        )
