"""The machine that memport runs on, and where each client keeps things there.

No other code looks at the process's home, working folder or environment: it is given a `Machine`.
"""

import os
import platform
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from memport import watch
from memport.machine.git import Git
from memport.machine.memo import Memo, remembered

PathLike = str | os.PathLike[str]


def path_from(folder: PathLike, path: PathLike) -> str:
    """Return the way from a folder to a path, with slashes. To another drive, it is the path."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return Path(path).as_posix()


@dataclass(frozen=True, eq=False)
class Machine:
    """One user's home, working folder and environment."""

    home: Path
    working_folder: Path
    environment: Mapping[str, str] = field(repr=False)
    host_name: str
    # With a memo, what is on the disk is looked at only once. So it must not outlast one search.
    memo: Memo | None = field(default=None, repr=False, kw_only=True)
    # These are the user's folders for all programs, such as `~/.config`.
    config_home: Path
    data_home: Path
    state_home: Path
    # An id that is not saved yet is made from this, so that it is one id throughout a run.
    seed: bytes = field(default_factory=lambda: os.urandom(16), repr=False)

    @classmethod
    def current(cls) -> "Machine":
        """Return the machine as this process sees it now."""
        import platformdirs

        return cls(
            Path.home(),
            Path.cwd(),
            dict(os.environ),
            platform.node(),
            platformdirs.user_config_path(roaming=True),
            platformdirs.user_data_path(),
            platformdirs.user_state_path(),
        )

    @property
    def git(self) -> Git:
        return Git(self.environment, self.home, self.memo)

    @property
    def state_folder(self) -> Path:
        """The private folder in which memport keeps its journal and its lock."""
        return self.state_home / "memport"

    @remembered
    def absolute(self, path: PathLike) -> Path:
        """Return a path as it is meant from the working folder. Links are not resolved."""
        return Path(os.path.normpath(self.working_folder / path))

    @remembered
    def real(self, path: PathLike) -> Path:
        """Return an absolute path with its links resolved."""
        return Path(os.path.realpath(self.working_folder / path))

    def expand_home(self, path: str) -> str:
        """Return a path with the home in place of a leading `~` or `$HOME`."""
        for start in ("~", "$HOME"):
            if path == start or path.startswith((f"{start}/", start + os.sep)):
                return str(self.home) + path.removeprefix(start)
        return path

    def with_tilde(self, path: Path) -> str:
        """Return a path in a spelling that still holds under another user name."""
        if path.is_relative_to(self.home):
            return f"~/{path.relative_to(self.home).as_posix()}"
        return path.as_posix()

    @remembered
    def project_root(self, folder: Path) -> Path:
        """Return the project that a folder is in. A home that is a repository is no project."""
        root = self.git.project_root(folder)
        return self.real(folder) if self.real(self.home).is_relative_to(root) else root

    @remembered
    def project_checkout(self, folder: Path) -> Path | None:
        """Return the checkout that a folder is in, unless that holds the user's own settings."""
        checkout = self.git.checkout_of(folder)
        return checkout if checkout and self.may_be_project(checkout) else None

    def may_be_project(self, folder: Path) -> bool:
        """Whether a real folder is neither the home, nor above it, nor hidden in it."""
        home = self.real(self.home)
        if home.is_relative_to(folder):
            return False
        return not (folder.is_relative_to(home) and folder.relative_to(home).parts[0][0] == ".")

    @remembered
    def folder_of(self, project: str) -> Path | None:
        """Return the folder that a project's name means, if it is a path on this machine."""
        path = self.expand_home(project)
        if not os.path.isabs(path):
            return None
        watch.presence(path)
        return self.real(path) if os.path.isdir(path) else None
