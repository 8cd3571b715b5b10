"""A convert route is a saved `convert` that prunes, planned over what other routes have planned."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from memport import formats
from memport.app import select, stores
from memport.app.convert import plan_with
from memport.app.memory import Memory, gather
from memport.app.options import Options
from memport.app.read import read_planned, skipped
from memport.app.route import Route, real_mapping
from memport.app.send import Sender
from memport.app.sync.guard import Removal
from memport.app.sync.narrow import can_narrow
from memport.app.sync.routes import ConvertRoute
from memport.app.sync.shared import Arrival, Contribution, Shared
from memport.causes import Cause
from memport.contract import Format
from memport.contract.changes import will_exist
from memport.errors import UsageError
from memport.machine import Machine, projects
from memport.merge.candidate import Candidate, Hold, Merged, Policy, Result, Side
from memport.notices import Code, Notice

_OTHER_SIDE: dict[Side, Side] = {"source": "target", "target": "source"}
_EMPTIED = Hold(
    Cause.EMPTIED.worded("it has lost its text, as most of its store has; --force takes it")
)
_GONE = Cause.STORE_MISSING.worded("its store is missing; `memport convert` fills that again")


def directions(route: ConvertRoute) -> list[ConvertRoute]:
    """Return the one or two conversions that a route is."""
    there = replace(route, both_ways=False)
    if not route.both_ways:
        return [there]
    source, *others = route.sources
    live = formats.find(source)
    if others or not (back_to := source if live else route.format):
        raise UsageError("--both-ways takes one source: a live store, or a path with --from.")
    back = replace(
        there,
        sources=(route.dest or route.to,),
        format=route.to if route.dest else None,
        to=back_to,
        dest=None if live else source,
        encoding=None,
    )
    return [there, back]


def plan(route: ConvertRoute, shared: Shared, *, is_way_back: bool = False) -> Contribution:
    """Plan one direction of a route."""
    # `--prefer source` means the route's first source, whichever way an entry is going.
    prefer = _OTHER_SIDE[shared.prefer] if shared.prefer and is_way_back else shared.prefer
    machine = shared.machine
    project = route.project and machine.expand_home(route.project)
    if project and not machine.folder_of(project):
        return Contribution(notices=[skipped(project)])
    folder = stores.project_folder(machine, project)
    machine = replace(machine, working_folder=folder)
    narrowing = shared.narrowing if can_narrow(route) else None
    known = None
    if narrowing:
        known = list(filter(None, map(machine.folder_of, sorted(narrowing.projects))))

    def read(names: Sequence[str], format: str | None) -> Memory:
        return read_planned(
            [machine.expand_home(name) for name in names],
            machine,
            shared.changes,
            more_projects=shared.projects,
            only_stores=narrowing.stores if narrowing else None,
            format=format,
            user_level=route.user_level,
            each_project=route.each_project,
            encoding=route.encoding,
            keep_skipped=route.keep_skipped,
        )

    format = formats.named(route.to, "written")
    memory = read(route.sources, route.format)
    if not format.is_lossless():
        memory = _without_missing_projects(machine, memory, route.map)
    minus = read(route.minus, None) if route.minus else None
    if minus and not minus.sources:  # Without it, what it holds back would go out.
        return Contribution(notices=minus.notices)
    options = Options(
        machine,
        folder,
        select.Filter(
            route.kinds,
            route.since,
            route.match,
            route.exclude,
            minus,
            route.only_projects,
            route.exclude_sensitive,
        ),
        Policy(prune=True, prefer=prefer),
        is_project_named=bool(project),
        user_level=route.user_level,
        each_project=route.each_project,
        map=route.map,
        include_personal=route.include_personal,
        keep_secrets=route.keep_secrets,
        known_projects=known,
    )
    dest = route.dest and machine.expand_home(route.dest)
    made = plan_with(_GuardedSender(memory, options, shared), format, dest)
    # The guard has its own word for what it kept, and advice is only for a route that wrote.
    has_written = any(one.outcome in ("added", "updated") for one in made.results)
    unwanted = (Code.STALE,) if has_written else (Code.STALE, Code.STAGED)
    return Contribution(made.results, [one for one in made.notices if one.code not in unwanted])


def _without_missing_projects(
    machine: Machine, memory: Memory, map: Mapping[str, str] | None
) -> Memory:
    """Leave out the stores of projects that are away, so that their copies stay as they are."""
    mapping = real_mapping(machine, map)
    away = {
        one.info: one.store.path
        for one in memory.sources
        if one.info.is_store and one.store and one.store.project
        if not machine.folder_of(projects.remap(one.store.project, mapping))
    }
    if not away:
        return memory
    here = gather([one for one in memory.sources if one.info not in away])
    # A project may be gone for good, so this is not among the notices that every run repeats.
    message = "its project is missing, so it is skipped and nothing is removed"
    notices = [Notice(Code.NOT_READ, message, str(path)) for path in away.values()]
    missing = [one for one in memory.notices if one.code is Code.NO_MEMORY]
    return replace(here, notices=[*here.notices, *missing, *notices])


class _GuardedSender(Sender):
    """Sends as `convert` does, but removes only what the guard allows."""

    def __init__(self, memory: Memory, options: Options, shared: Shared) -> None:
        super().__init__(memory, options, shared.changes, shared.continuity)
        self.shared = shared

    def send(self, route: Route, candidates: Sequence[Candidate]) -> Merged:
        if not (route.path and route.format.can_merge):
            raise UsageError(
                f"A route needs a store that memport can read back and keep up to date. "
                f"Name a file with -o, or use `memport convert` for {route.format.name}."
            )
        earlier, options = self.changes.copy(), self.options
        is_of_one_project = route.format.projects == "one" and not route.is_user_level
        known = options.known_projects
        if is_of_one_project and known is not None and route.project not in known:
            # Only some of this project's entries were read, so the others must not count as gone.
            return Merged({one.number: Result(one.original, "present") for one in candidates})
        if self._has_gone(route.format, route.path, candidates):
            held = {one.number: Result(one.original, "held", _GONE) for one in candidates}
            return Merged(held, notices=[skipped(route.path)])
        merged = super().send(route, candidates)
        removals = self._removals(route, route.path, merged)
        if removals and not self.shared.guard.allows(*removals):
            emptied = {one.number for one in merged.emptied}
            candidates = [
                one.held(_EMPTIED) if one.number in emptied else one for one in candidates
            ]
            self.changes.reset(to=earlier)
            self.options = options._replace(policy=options.policy._replace(prune=False))
            merged = super().send(route, candidates)
            self.options = options
        if route.project:
            self._note_arrivals(route, route.project, candidates, merged)
        return merged

    def _has_gone(self, format: Format, path: Path, candidates: Sequence[Candidate]) -> bool:
        """Whether a missing store is not a new one, since some entries have come from it."""
        if will_exist(path, self.changes):
            return False
        place = str(format.store_place(path, self.machine))
        ids = self.continuity.identities.ids_of(format.name, place, None).every
        found = (one.original.provenance for one in candidates)
        lineages = (one.lineage for one in found if one and one.lineage)
        return any(store in ids for lineage in lineages for store, _ in lineage.hops)

    def _removals(self, route: Route, path: Path, merged: Merged) -> list[Removal]:
        """Count a store whole, and where it holds many projects, each one's part too."""
        gone = [one.entry.project for one in merged.pruned]
        gone += [one.entry.project for one in merged.emptied]
        if not gone:
            return []
        held = [entry.project for entry in merged.held_before]
        place = route.format.store_place(path, self.machine)
        whole = Removal(path, len(gone), len(held), place=place)
        parts = filter(None, dict.fromkeys(gone)) if route.format.projects != "one" else ()
        return [
            whole,
            *(Removal(path, gone.count(one), held.count(one), one, place) for one in parts),
        ]

    def _note_arrivals(
        self, route: Route, folder: Path, candidates: Sequence[Candidate], merged: Merged
    ) -> None:
        for one in candidates:
            if merged.results[one.number].outcome not in ("added", "updated"):
                continue
            project: Path | None = None if route.is_user_level else folder
            if route.format.projects != "one":
                named = one.entry.project_key
                project = self.machine.folder_of(named) if named else None
                if named and not project:
                    continue
            self.shared.projects.update([project] if project else [])
            self.shared.arrivals.append(Arrival(route.format.name, project, one.entry.masked()))
