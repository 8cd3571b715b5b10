"""A file's new bytes wait in a staging folder beside it, until they are safely on the disk.

That folder tells git to ignore it, since a run that is killed leaves private text there. Names are
always the same, so that a later run can clear them away.
"""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from memport.in_use import patiently
from memport.model import digest
from memport.sources.tree import STAGING_PREFIX

# Users who share a project may not write to each other's folders, so each has their own.
FOLDER = f"{STAGING_PREFIX}-{getattr(os, 'getuid', lambda: 0)()}"
_IGNORE_FILE = ".gitignore"


def temporary_for(path: str) -> str:
    """Return the path at which a file's new bytes wait. It is not `.md`, so no client loads it."""
    folder, _, name = path.rpartition(os.sep)
    return os.sep.join((folder, FOLDER, digest(name)))


def folders_for(paths: Iterable[str]) -> set[str]:
    return {os.sep.join((path.rpartition(os.sep)[0], FOLDER)) for path in paths}


def make(folder: str) -> str:
    """Make a staging folder, and return the path that its ignore file must get."""
    if os.path.islink(folder):  # It may have come with a repository, and could lead anywhere.
        raise OSError(errno.EEXIST, "A link has the name of memport's own folder", folder)
    with suppress(FileExistsError):
        os.mkdir(folder)
    return os.path.join(folder, _IGNORE_FILE)


def remove_if_unused(folder: str) -> None:
    if os.path.islink(folder) or not os.path.isdir(folder):
        return
    if os.listdir(folder) == [_IGNORE_FILE]:
        patiently(os.unlink, os.path.join(folder, _IGNORE_FILE))
    with suppress(OSError):
        os.rmdir(folder)


def clear_below(folder: Path) -> None:
    """Remove what killed runs have left in a folder of memport's own, and two levels down."""
    for pattern in (FOLDER, f"*/{FOLDER}", f"*/*/{FOLDER}"):
        for left in list(folder.glob(pattern)):
            shutil.rmtree(left)
