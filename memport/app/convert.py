"""`plan`: the way from entries to files. They are selected, routed, masked and merged."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from memport import formats
from memport.app import prepare, select, stores
from memport.app.continuity import Continuity
from memport.app.export import plan_export
from memport.app.memory import Memory, SourceMemory
from memport.app.options import Options
from memport.app.plan import Plan, in_order
from memport.app.route import Route, route
from memport.contract import Destination, Format, Output
from memport.contract.target import OriginalFile
from memport.contract.workspace import Changes
from memport.disk.journal import Journal
from memport.errors import SourceError, TargetError, UsageError
from memport.machine import Machine, PathLike
from memport.merge.candidate import Candidate, Hold, Policy, Result, Side
from memport.merge.declined import decide_export
from memport.merge.run import Merged, Offered, TargetMerge
from memport.model import Entry, Kind, Provenance
from memport.notices import Code, Notice
from memport.phrases import count

_PERSONAL = Hold(
    "personal, and git would pick it up; --include-personal takes it",
    counts_as_gone=True,
    unless_unchanged=True,
)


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
        filter=select.Filter(kinds, since, match, exclude, minus, only_projects),
        declined=declined,
        keep_secrets=keep_secrets,
        policy=policy_of(prune=prune, readd=readd, prefer=prefer),
        include_personal=include_personal,
    )
    return _plan(memory, formats.named(to, "written"), dest, options)


def policy_of(*, prune: bool = False, readd: bool = False, prefer: Side | None = None) -> Policy:
    if prefer not in (None, "source", "target"):
        raise UsageError(f"--prefer {prefer}: give source or target.")
    return Policy(prune, readd, prefer)


def _plan(memory: Memory, format: Format, dest: PathLike | None, options: Options) -> Plan:
    machine = options.machine
    generation = Journal(machine.state_folder).generation()
    holds = select.reasons(machine, memory.entries, options.filter, prune=options.policy.prune)
    candidates = prepare.candidates_of(memory, options.declined, holds)
    routing = route(candidates, memory.sources, format, dest, options)
    conversion = _Conversion(memory, options)
    results = {
        number: Result(
            memory.entries[number], "held", holds[number].reason if number in holds else reason
        )
        for number, reason in routing.held.items()
    }
    pruned, notices = list[Result](), list(memory.notices)
    for one_route, routed in routing.routes.items():
        merged = conversion.send(one_route, routed)
        results |= merged.results
        pruned += merged.pruned
        notices += merged.notices
    changes = conversion.changes
    if changes:
        conversion.continuity.identities.save_continued(changes)
    return Plan(
        f"convert to {format.name}",
        machine,
        [results[number] for number in range(len(memory.entries))] + pruned,
        in_order(changes),
        [notice.masked() for notice in notices],
        conversion.outputs,
        is_live=any(one.project for one in routing.routes),
        generation=generation,
        plan_again=partial(_plan, memory, format, dest, options),
        state_changes=conversion.continuity.state_changes(has_changes=bool(changes)),
    )


class _Conversion:
    """Gathers the changes and the outputs of one plan, route by route."""

    def __init__(self, memory: Memory, options: Options) -> None:
        self.memory, self.options = memory, options
        self.changes: Changes = {}
        self.outputs: list[Output] = []
        self.continuity = Continuity(options.machine)
        self.continuity.note_sources(memory)

    def send(self, route: Route, candidates: Sequence[Candidate]) -> Merged:
        format, options = route.format, self.options
        if not (format.is_lossless() or options.policy.readd):
            candidates = prepare.without_contested(candidates)
        candidates = prepare.masked(
            candidates, format, self.memory, keep_secrets=options.keep_secrets
        )
        try:
            if route.path and format.can_merge:
                merged = self._merge(
                    format,
                    Destination(route.path, self.changes, options.machine, route.project),
                    candidates,
                )
            else:
                merged = self._export(route, candidates)
        except SourceError as error:
            if options.each_project and not candidates:  # It was only looked at for pruning.
                return Merged({}, (), [Notice(Code.UNREADABLE, str(error))])
            raise TargetError(str(error)) from error
        notices = [
            *(
                merged.notices
                if candidates
                else (one for one in merged.notices if one.code is Code.STALE)
            ),
            *prepare.masking_notices(candidates, merged.results),
            *_export_notices(route, list(merged.results.values()), options),
        ]
        return merged._replace(notices=notices)

    def _offered(self, candidates: Sequence[Candidate]) -> Offered:
        """A source that is one other project's store has nothing to say about this route."""
        here = {one.original.provenance.source for one in candidates if one.original.provenance}
        sources = [
            (source.info, source.entries)
            for source in self.memory.sources
            if source.info in here
            or source.info.has_many_projects
            or not (source.entries and self.options.each_project)
        ]
        return Offered(candidates, sources)

    def _merge(
        self, format: Format, destination: Destination, candidates: Sequence[Candidate]
    ) -> Merged:
        whole = _whole_store(format, self.memory, candidates)
        if whole:
            self.continuity.note_whole_copy(whole, destination)
        merge = TargetMerge(
            format, destination, self.continuity.identities, self.continuity.last_seen
        )
        is_personal = any(one.entry.personal for one in candidates)
        if is_personal and not self.options.include_personal and merge.target.is_public():
            candidates = [
                one.held(_PERSONAL) if one.entry.personal and not one.hold else one
                for one in candidates
            ]
        offered = replace(
            self._offered(candidates),
            original_files=original_files(format, self.memory, candidates),
            whole_store=whole.source if whole else None,
        )
        return merge.run(offered, self.options.policy)

    def _export(self, route: Route, candidates: Sequence[Candidate]) -> Merged:
        format, continuity = route.format, self.continuity
        merged = decide_export(
            self._offered(candidates),
            self.options.policy,
            continuity.identities,
            continuity.last_seen,
            self.changes,
            by_project=format.projects != "one",
            is_lossless=format.is_lossless(),
        )
        entries = [one.entry for one in candidates if merged.results[one.number].outcome == "added"]
        export = plan_export(self.options.machine, format, route.path, entries, self.changes)
        self.outputs += export.outputs
        return merged._replace(notices=export.notices)


def original_files(
    format: Format, memory: Memory, candidates: Sequence[Candidate], mark: str = ""
) -> dict[Provenance, OriginalFile]:
    """Return the notes that a format takes byte for byte, since nothing in them has to change."""
    if not any(format.copies_files_of(source.format) for source in memory.sources):
        return {}
    found = {}
    for one in candidates:
        source, provenance = memory.source_of(one.original), one.original.provenance
        if (
            source
            and provenance
            and one.entry.file
            and one.secrets != "masked"
            and format.copies_files_of(source.format)
        ):
            found[provenance] = OriginalFile(source.source, provenance.file_in_source, mark)
    return found


def _whole_store(
    format: Format, memory: Memory, candidates: Sequence[Candidate]
) -> SourceMemory | None:
    """Return the source, if it is one store whose files the format copies, and all of it goes."""
    source = memory.source_of(candidates[0].original) if candidates else None
    if not (source and format.copies_files_of(source.format)) or source.source.named_file:
        return None
    is_all = len(candidates) == len(source.entries) and all(
        memory.source_of(one.original) is source and not one.hold and one.secrets != "masked"
        for one in candidates
    )
    return source if is_all and source.reading.is_whole else None


def _export_notices(route: Route, results: Sequence[Result], options: Options) -> Iterator[Notice]:
    """Warn of an export that git would pick up, since an export holds personal entries too."""
    format, path = route.format, route.path
    if not (path and format.can_export and format.projects != "one") or options.include_personal:
        return
    personal = sum(one.entry.personal and one.outcome == "added" for one in results)
    if (personal or format.is_lossless()) and options.machine.git.would_commit(path):
        held = count(personal, "personal entry") if personal else "unmasked memory"
        yield Notice(
            Code.IN_GIT, f"holds {held}, and git would pick it up. Move or ignore it.", str(path)
        )
