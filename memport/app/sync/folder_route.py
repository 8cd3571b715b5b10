"""A folder route keeps this machine level with the others that share a folder."""

import os

from memport import watch
from memport.app.sync.routes import FolderRoute
from memport.app.sync.shared import Contribution, Shared
from memport.notices import Code, Notice


def plan(route: FolderRoute, shared: Shared) -> Contribution:
    folder = shared.machine.expand_home(route.folder)
    watch.presence(folder)
    if not os.path.isdir(folder):
        return Contribution(
            notices=[Notice(Code.NO_MEMORY, "is missing, so it is skipped", folder)]
        )
    from memport.app.machines.run import plan_folder

    return plan_folder(route, shared)
