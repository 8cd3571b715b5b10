"""Writing to an OpenClaw workspace: a block in MEMORY.md, and side files that its search finds."""

from memport.contract import Destination, Edit, TargetError, Workspace
from memport.formats.openclaw.reader import WorkspaceReader
from memport.layouts.block.searched import SearchedTarget
from memport.machine import openclaw


class AgentWorkspace(SearchedTarget):
    host, title, learning_limit = openclaw.MEMORY, "# Memory\n\n", openclaw.LEARNING_LIMIT

    def __init__(self, destination: Destination) -> None:
        path, machine = openclaw.workspace_at(destination.path), destination.machine
        workspace, agent = Workspace(path, destination.changes), openclaw.agent_at(machine, path)
        source = workspace.source
        if (source.has(openclaw.CONFIG) or path in openclaw.state_folders(machine)) and not agent:
            raise TargetError(f"{path}: OpenClaw's own folder. Name a workspace in it.")
        super().__init__(workspace, machine, WorkspaceReader)
        self.agent, self.is_new = agent, openclaw.awaits_first_run(source, agent)
        if self.is_new:
            self.no_room = (
                "OpenClaw would skip its first run; finish your first talk with it, then try again"
            )

    def limits(self) -> dict[str, int]:
        return openclaw.limits(self.workspace.source, self.agent)

    def render(self, edit: Edit) -> None:
        if not self.is_new:
            super().render(edit)
