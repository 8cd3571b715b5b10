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
    from memport.app.backup.history import history
    from memport.app.backup.run import backup
    from memport.app.catalogue import list_formats, prompt
    from memport.app.check import check
    from memport.app.convert import plan
    from memport.app.diff.difference import diff
    from memport.app.forget.find import find
    from memport.app.forget.run import forget
    from memport.app.listing import list_entries
    from memport.app.memory import Memory
    from memport.app.plan import Plan
    from memport.app.read import read
    from memport.app.restore.run import restore
    from memport.app.scan import scan
    from memport.app.select import Filter
    from memport.app.sync.hooks import install_hooks, remove_hooks
    from memport.app.sync.manage import add_route, remove_route
    from memport.app.sync.routes import ConvertRoute, FolderRoute
    from memport.app.sync.run import sync
    from memport.app.sync.status import list_routes, suggest_routes
    from memport.app.undo import last_run, undo
    from memport.machine import Machine
    from memport.sources import NamedBytes
else:
    # Each is loaded on first use, so that a run pays only for the command that it is.
    _MODULES = {
        "apply": "app.apply",
        "backup": "app.backup.run",
        "check": "app.check",
        "diff": "app.diff.difference",
        "find": "app.forget.find",
        "forget": "app.forget.run",
        "history": "app.backup.history",
        "list_entries": "app.listing",
        "list_formats": "app.catalogue",
        "plan": "app.convert",
        "prompt": "app.catalogue",
        "read": "app.read",
        "restore": "app.restore.run",
        "scan": "app.scan",
        "last_run": "app.undo",
        "undo": "app.undo",
        "add_route": "app.sync.manage",
        "remove_route": "app.sync.manage",
        "ConvertRoute": "app.sync.routes",
        "FolderRoute": "app.sync.routes",
        "sync": "app.sync.run",
        "install_hooks": "app.sync.hooks",
        "remove_hooks": "app.sync.hooks",
        "list_routes": "app.sync.status",
        "suggest_routes": "app.sync.status",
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
    "ConvertRoute",
    "Entry",
    "Filter",
    "FolderRoute",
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
    "add_route",
    "apply",
    "backup",
    "check",
    "diff",
    "find",
    "forget",
    "history",
    "install_hooks",
    "last_run",
    "list_entries",
    "list_formats",
    "list_routes",
    "plan",
    "prompt",
    "read",
    "remove_hooks",
    "remove_route",
    "restore",
    "scan",
    "suggest_routes",
    "sync",
    "undo",
]
