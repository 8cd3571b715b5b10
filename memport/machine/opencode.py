"""Whether opencode is used on this machine."""

import os
from pathlib import Path

from memport.machine import Machine

_PROJECT_FILES = ("opencode.json", "opencode.jsonc", ".opencode")


def is_used(machine: Machine, project: Path) -> bool:
    """Its first start makes a config folder, which has the same place on every system."""
    config_home = machine.environment.get("XDG_CONFIG_HOME") or machine.home / ".config"
    signs = [
        machine.absolute(config_home) / "opencode",
        *(project / name for name in _PROJECT_FILES),
    ]
    return any(map(os.path.exists, signs))
