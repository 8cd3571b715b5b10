"""How a link is spelled between the file that it was read in and the file that it goes to."""

import os
from pathlib import Path
from typing import NamedTuple

from memport.machine import Machine


class LinkRoot(NamedTuple):
    """The project that a run writes for.

    The links in the entries that a target is given start at `path`, or at the home with `~/`.
    """

    path: Path
    machine: Machine

    def spell(self, file: Path) -> str:
        """Return the link to a file, as a target is given it."""
        if file.is_relative_to(self.path):
            return file.relative_to(self.path).as_posix()
        return self.machine.with_tilde(file)

    def find(self, link: str, folder: Path | None = None) -> Path | None:
        """Return the file that a link leads to from a folder, by default the root, if it exists."""
        path = self.machine.expand_home(link) if link.startswith("~/") else link
        file = Path(os.path.normpath((folder or self.path) / path))
        return file if os.path.exists(file) else None

    def seen_from(self, folder: Path, file: Path) -> str:
        """Return the link from a folder to a file. Within the project it holds in every clone."""
        if folder.is_relative_to(self.path) and file.is_relative_to(self.path):
            return Path(os.path.relpath(file, folder)).as_posix()
        return self.machine.with_tilde(file)
