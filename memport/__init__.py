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
    PlanChangedError,
    SourceError,
    TargetError,
    UsageError,
    WriteError,
)
from memport.model import Entry, Origin
from memport.notices import Notice

if TYPE_CHECKING:
    from memport.app.apply import apply
    from memport.app.backup import backup
    from memport.app.catalogue import list_formats, prompt
    from memport.app.check import check
    from memport.app.convert import plan
    from memport.app.diff import diff
    from memport.app.find import find
    from memport.app.forget import forget
    from memport.app.history import history
    from memport.app.listing import list_entries
    from memport.app.memory import Memory
    from memport.app.plan import Plan
    from memport.app.read import read
    from memport.app.restore import restore
    from memport.app.scan import scan
    from memport.app.select import Filter
    from memport.app.undo import last_run, undo
    from memport.machine import Machine
    from memport.sources import NamedBytes
else:
    # Each is loaded on first use, so that a run pays only for the command that it is.
    _MODULES = {
        "apply": "app.apply",
        "backup": "app.backup",
        "check": "app.check",
        "diff": "app.diff",
        "find": "app.find",
        "forget": "app.forget",
        "history": "app.history",
        "list_entries": "app.listing",
        "list_formats": "app.catalogue",
        "plan": "app.convert",
        "prompt": "app.catalogue",
        "read": "app.read",
        "restore": "app.restore",
        "scan": "app.scan",
        "last_run": "app.undo",
        "undo": "app.undo",
        "Filter": "app.select",
        "Machine": "machine",
        "Memory": "app.memory",
        "NamedBytes": "sources",
        "Plan": "app.plan",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'memport' has no attribute {name!r}")
        return getattr(import_module(f"memport.{_MODULES[name]}"), name)

    def __dir__():
        return __all__


__version__ = "0.1.0"

__all__ = [
    "Entry",
    "Filter",
    "Machine",
    "Memory",
    "MemportError",
    "NamedBytes",
    "NoMemoryError",
    "Notice",
    "Origin",
    "Plan",
    "PlanChangedError",
    "SourceError",
    "TargetError",
    "UsageError",
    "WriteError",
    "apply",
    "backup",
    "check",
    "diff",
    "find",
    "forget",
    "history",
    "last_run",
    "list_entries",
    "list_formats",
    "plan",
    "prompt",
    "read",
    "restore",
    "scan",
    "undo",
]
