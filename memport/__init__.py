"""Move what an AI assistant remembers to another assistant, another machine or a backup.

memory = memport.read("reply.txt")
plan = memport.plan(memory, to="claude-code")
memport.apply(plan)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from memport.errors import (
    MemportError,
    NoMemoryError,
    SourceError,
    TargetError,
    UsageError,
    WriteError,
)
from memport.model import Entry, Notice, Origin

if TYPE_CHECKING:
    from memport.pipeline.backing_up import backup
    from memport.pipeline.checking import check
    from memport.pipeline.comparing import diff
    from memport.pipeline.memory import Memory
    from memport.pipeline.planning import apply, plan
    from memport.pipeline.reading import read
    from memport.pipeline.report import Plan
    from memport.pipeline.restoring import restore
    from memport.pipeline.scanning import scan
    from memport.pipeline.undoing import undo
else:
    # Loaded on first use, so that a run pays only for the command that it is.
    _MODULES = {
        "backup": "backing_up",
        "check": "checking",
        "diff": "comparing",
        "apply": "planning",
        "plan": "planning",
        "Memory": "memory",
        "read": "reading",
        "Plan": "report",
        "restore": "restoring",
        "scan": "scanning",
        "undo": "undoing",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'memport' has no attribute {name!r}")
        return getattr(import_module(f"memport.pipeline.{_MODULES[name]}"), name)

    def __dir__():
        return __all__


__version__ = "0.1.0"

__all__ = [
    "Entry",
    "Memory",
    "MemportError",
    "NoMemoryError",
    "Notice",
    "Origin",
    "Plan",
    "SourceError",
    "TargetError",
    "UsageError",
    "WriteError",
    "apply",
    "backup",
    "check",
    "diff",
    "plan",
    "read",
    "restore",
    "scan",
    "undo",
]
