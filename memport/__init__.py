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
    from memport.app.backup import backup
    from memport.app.check import check
    from memport.app.convert import apply, plan
    from memport.app.diff import diff
    from memport.app.memory import Memory
    from memport.app.plan import Plan
    from memport.app.read import read
    from memport.app.restore import restore
    from memport.app.scan import scan
    from memport.app.undo import undo
else:
    # Loaded on first use, so that a run pays only for the command that it is.
    _MODULES = {
        "backup": "backup",
        "check": "check",
        "diff": "diff",
        "apply": "convert",
        "plan": "convert",
        "Memory": "memory",
        "read": "read",
        "Plan": "plan",
        "restore": "restore",
        "scan": "scan",
        "undo": "undo",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'memport' has no attribute {name!r}")
        return getattr(import_module(f"memport.app.{_MODULES[name]}"), name)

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
