"""Writing to an OpenClaw workspace: a block in MEMORY.md, and side files that its search finds."""

from memport.contract import Destination, Edit, LedgerPlace, Target, TargetError, Workspace
from memport.formats.openclaw.reader import NAME, SIDE, WorkspaceReader
from memport.layouts.block.searched import SearchedWriter
from memport.machine import openclaw
from memport.machine.openclaw import MEMORY

_TITLE = "# Memory\n\n"


class AgentWorkspace(Target):
    keeps_order = True
    ledger = LedgerPlace(SIDE, NAME)

    def __init__(self, destination: Destination) -> None:
        self.path, self.machine = openclaw.workspace_at(destination.path), destination.machine
        self.workspace = Workspace(self.path, destination.changes)
        source = self.workspace.source
        self.agent = openclaw.agent_at(self.machine, self.path)
        is_state = source.has(openclaw.CONFIG) or self.path in openclaw.state_folders(self.machine)
        if is_state and not self.agent:
            raise TargetError(f"{self.path}: OpenClaw's own folder. Name a workspace in it.")
        if source.has(MEMORY):
            source.data(MEMORY)  # An unreadable host is an error, not a notice.
        self.found = WorkspaceReader(source, self.machine)
        if self.found.host.fault:
            raise self.found.host.fault
        self.located = self.found.located
        self.is_new = openclaw.awaits_first_run(source, self.agent)
        if self.is_new:
            self.no_room = (
                "OpenClaw would skip its first run; finish your first talk with it, then try again"
            )

    def is_public(self) -> bool:
        files = (MEMORY, f"{SIDE}any.md")
        return any(self.machine.git.would_commit(self.path / name) for name in files)

    def needs_mending(self) -> bool:
        return bool(self.found.host.topic_folder.with_stale_captions())

    def render(self, edit: Edit) -> None:
        if not self.is_new:
            limits = openclaw.limits(self.workspace.source, self.agent)
            writer = SearchedWriter(self.workspace, edit, limits)
            writer.write(self.found.host, _TITLE, openclaw.LEARNING_LIMIT)
