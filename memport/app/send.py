"""This module takes a run's entries to each destination: masked, screened for git, and merged."""

from collections.abc import Sequence
from pathlib import Path

from memport.app import keep_out, linked_files, prepare, privacy
from memport.app.continuity import Continuity
from memport.app.erased import Erased
from memport.app.export import plan_export
from memport.app.memory import Memory, SourceMemory
from memport.app.options import Options
from memport.app.route import Route
from memport.contract import Destination, Format, Output
from memport.contract.changes import Changes
from memport.errors import SourceError, TargetError
from memport.formats.neighbours import neighbours_of
from memport.merge.candidate import Candidate, Merged, Offered
from memport.merge.declined import decide_export
from memport.merge.run import TargetMerge
from memport.notices import Code, Notice

_IGNORED = (
    "holds personal entries or secrets, so git is told to ignore it, in .git/info/exclude. "
    "To commit it, use `git add --force`."
)


class Sender:
    """Gathers the changes and the outputs of one plan."""

    def __init__(
        self,
        memory: Memory,
        options: Options,
        changes: Changes | None = None,
        continuity: Continuity | None = None,
    ) -> None:
        """Conversions that make one plan together share their `changes` and `continuity`."""
        self.memory, self.options, self.machine = memory, options, options.machine
        self.changes = Changes() if changes is None else changes
        self.outputs: list[Output] = []
        self.continuity = continuity or Continuity(options.machine)
        self.erased = Erased(self.continuity.identities, self.changes)
        self.continuity.note_sources(memory)
        self.left_behind = self.continuity.left_behind(memory)

    def send(self, route: Route, candidates: Sequence[Candidate]) -> Merged:
        """Plan one destination, and return what becomes of each of its candidates."""
        if not (route.format.is_lossless() or self.options.policy.readd):
            candidates = prepare.without_contested(candidates)
            candidates = prepare.without_leftovers(
                candidates, route.format, self.memory, self.continuity
            )
        if route.path:
            candidates = privacy.personal_in_project(self.machine, route.path, candidates)
        try:
            merged = self._without_leaks(route, candidates)
        except SourceError as error:
            if self.options.each_project and not candidates:  # It was only looked at for pruning.
                return Merged({}, (), [Notice(Code.UNREADABLE, str(error))])
            raise TargetError(str(error)) from error
        if candidates:
            return merged
        return merged._replace(notices=[one for one in merged.notices if one.code is Code.STALE])

    def _without_leaks(self, route: Route, candidates: Sequence[Candidate]) -> Merged:
        """Plan a route, and plan it again if git would take something private from it."""
        earlier = self.changes.copy()
        merged, written = self._attempt(route, candidates, is_public=False)
        exposed = privacy.picked_up(self.machine, self.changes, earlier) if written else []
        if not (exposed and any(map(self._needs_an_option, written))):
            return merged
        is_export = route.format.can_export and route.format.projects != "one"
        if is_export and privacy.keep_from_git(self.machine, exposed, self.changes):
            notice = Notice(Code.IN_GIT, _IGNORED, str(route.path))
            return merged._replace(notices=[*merged.notices, notice])
        self.changes.reset(to=earlier)
        return self._attempt(route, candidates, is_public=True)[0]

    def _needs_an_option(self, candidate: Candidate) -> bool:
        entry, options = candidate.entry, self.options
        if not options.include_personal and privacy.hold_from_git(entry):
            return True
        return not options.keep_secrets and entry.masked() is not entry

    def _attempt(
        self, route: Route, candidates: Sequence[Candidate], *, is_public: bool
    ) -> tuple[Merged, list[Candidate]]:
        """Return the result, and the candidates that are written without being screened for git."""
        format, merge = route.format, None
        if route.path and format.can_merge:
            destination = Destination(route.path, self.changes, self.machine, route.project)
            if whole := self._whole_store(format, candidates):
                self.continuity.note_whole_copy(whole, destination)
            merge = TargetMerge(
                format,
                destination,
                self.continuity.identities,
                self.continuity.last_seen,
                neighbours_of,
            )
            is_public = is_public or merge.target.is_public()
        link_root = linked_files.root_for(self.machine, route, self.options.folder)
        if not format.is_lossless():
            candidates = linked_files.with_links_from(link_root, candidates, format, self.memory)
        candidates = prepare.masked(
            candidates,
            format,
            self.memory,
            keep_secrets=self.options.keep_secrets,
            is_public=is_public,
        )
        if is_public and not self.options.include_personal:
            candidates = [
                one if one.hold else one.held(privacy.hold_from_git(one.entry))
                for one in candidates
            ]
        if merge:
            whole = None if is_public else self._whole_store(format, candidates)
            offered = self._offered(candidates)._replace(
                original_files=prepare.original_files(format, self.memory, candidates),
                whole_store=whole.as_read if whole else None,
                link_root=link_root,
            )
            merged = merge.run(offered, self.options.policy)
        else:
            merged = self._export(format, route.path, candidates)
        notices = [*merged.notices, *prepare.masking_notices(candidates, merged.results)]
        notices += linked_files.links_to_held_notes(candidates, merged.results)
        written = [
            one
            for one in candidates
            if merged.results[one.number].outcome not in ("held", "present")
        ]
        return merged._replace(notices=notices), [] if is_public else written

    def _offered(self, candidates: Sequence[Candidate]) -> Offered:
        """Return the candidates, with the sources whose lost entries may be pruned here.

        With `--each-project`, that leaves out the stores of the other projects.
        """
        here = {one.original.provenance.source for one in candidates if one.original.provenance}
        sources = [
            (source.info, source.entries)
            for source in self.memory.sources
            if source.info not in self.left_behind
            if source.info in here
            or source.info.has_many_projects
            or not (source.entries and self.options.each_project)
        ]
        return Offered(candidates, sources)

    def _export(self, format: Format, path: Path | None, candidates: Sequence[Candidate]) -> Merged:
        merged = decide_export(
            self._offered(candidates),
            self.options.policy,
            self.continuity.identities,
            self.continuity.last_seen,
            self.changes,
            by_project=format.projects != "one",
            is_lossless=format.is_lossless(),
        )
        entries = [one.entry for one in candidates if merged.results[one.number].outcome == "added"]
        export = plan_export(self.machine, format, path, entries, self.changes)
        self.outputs += export.outputs
        return merged._replace(notices=export.notices)

    def _whole_store(self, format: Format, candidates: Sequence[Candidate]) -> SourceMemory | None:
        """Return the source, if it is one store that goes whole, and whose files are copied."""
        source = self.memory.source_of(candidates[0].original) if candidates else None
        if not (source and format.copies_files_of(source.format)) or source.source.named_file:
            return None
        is_all = len(candidates) == len(source.entries) and all(
            self.memory.source_of(one.original) is source and not one.hold for one in candidates
        )
        if not (is_all and source.reading.is_whole):
            return None
        if self.options.policy.readd:
            return source
        return None if keep_out.is_in_files(self.erased, source, self.machine) else source
