"""A format describes its instruction files to the shared reader with a `Syntax`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from memport.layouts.block.marked import Style
from memport.sources import Reader
from memport.text.markdown import Block
from memport.text.mentions import ImportRule


@dataclass(frozen=True)
class Syntax:
    """How one client reads its instruction files. A subclass adds what tools write into them."""

    style: Style
    imports: ImportRule
    import_depth: int = 0
    # A file with this ending is a rule that is on only if its frontmatter says when.
    conditional_suffix: str | None = None

    def without_generated(self, reader: Reader, name: str, found: list[Block]) -> list[Block]:
        """Return a file's blocks, less those that a tool has put there."""
        return found

    def occasion(self, fields: Mapping[str, Any]) -> str | None:
        """Return the only occasion on which a rule applies, if its frontmatter limits it so."""
        return None

    def lists_facts(self, heading: str) -> bool:
        """Whether a section is a list of separate facts about the user, and not one note."""
        return False

    def is_foreign_pointer(self, line: str) -> bool:
        """Whether a pointer in the block may belong to another format that shares the file."""
        return False
