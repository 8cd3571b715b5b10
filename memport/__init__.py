"""Move what an AI assistant remembers to another assistant, another machine or a backup.

memory = memport.read("reply.txt")
plan = memport.plan(memory, to="claude-code")
memport.apply(plan)
"""

from memport.errors import (
    MemportError,
    NoMemoryError,
    SourceError,
    TargetError,
    UsageError,
    WriteError,
)
from memport.model import Entry, Notice, Origin
from memport.pipeline.backing_up import backup
from memport.pipeline.checking import check
from memport.pipeline.comparing import diff
from memport.pipeline.planning import apply, plan
from memport.pipeline.reading import Memory, read
from memport.pipeline.report import Plan
from memport.pipeline.restoring import restore
from memport.pipeline.scanning import scan
from memport.pipeline.undoing import undo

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
