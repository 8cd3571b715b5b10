"""This package has what a format implements, and everything that it needs to do so.

It is public: a format in another package imports nothing else from memport. `docs/architecture.md`
shows a whole format.
"""

from memport.contract.changes import Stage
from memport.contract.export import Export, Output, Prompt
from memport.contract.file_target import FileTarget
from memport.contract.format import Format, Shape
from memport.contract.link_root import LinkRoot
from memport.contract.locator import Locator, Store
from memport.contract.target import Access, Destination, Edit, Located, Target
from memport.contract.workspace import Workspace
from memport.errors import NoMemoryError, SourceError, TargetError
from memport.machine import Machine
from memport.model import Entry, Origin
from memport.notices import Code, Notice, SkipReason
from memport.sources import Reader, Reading, Source
from memport.sources.ledgers import EmbeddedLedger, LedgerPlace

__all__ = [
    "Access",
    "Code",
    "Destination",
    "Edit",
    "EmbeddedLedger",
    "Entry",
    "Export",
    "FileTarget",
    "Format",
    "LedgerPlace",
    "LinkRoot",
    "Located",
    "Locator",
    "Machine",
    "NoMemoryError",
    "Notice",
    "Origin",
    "Output",
    "Prompt",
    "Reader",
    "Reading",
    "Shape",
    "SkipReason",
    "Source",
    "SourceError",
    "Stage",
    "Store",
    "Target",
    "TargetError",
    "Workspace",
]
