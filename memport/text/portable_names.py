"""File names that Windows or macOS cannot hold, and the names that such files get there."""

import posixpath
import sys
from collections.abc import Collection, Mapping

from memport.patterns import pattern
from memport.text import relative_links
from memport.text.names import Names, folders_of

_REFUSED_BY_WINDOWS = pattern(r'[\x00-\x1f<>:"\\|?*]|[. ]+(?=/|\Z)')
_DEVICE = pattern(r"(?i)(?<![^/])(?:con|prn|aux|nul|com\d|lpt\d)(?= *(?:[./]|\Z))")


def for_every_system(names: Collection[str]) -> dict[str, str]:
    """Return a new name for each of a folder's files that some system could not hold."""
    return _apart({name: _for_windows(name) for name in names})


def for_this_system(names: Collection[str]) -> dict[str, str]:
    """Return a new name for each of a folder's files that this system could not hold."""
    if sys.platform == "win32":
        return for_every_system(names)
    return _apart({name: name for name in names}) if sys.platform == "darwin" else {}


def _for_windows(name: str) -> str:
    return _DEVICE.sub(r"\g<0>_", _REFUSED_BY_WINDOWS.sub("_", name))


def _apart(wanted: Mapping[str, str]) -> dict[str, str]:
    """Number the names that differ only in case or accents. One that needs no change goes first."""
    taken = Names(folder for name in wanted.values() for folder in folders_of(name))
    later = []
    for old, new in sorted(wanted.items()):
        if old == new and new not in taken:
            taken.take(new, "")
        else:
            later.append(old)
    return {old: taken.take(*posixpath.splitext(wanted[old])) for old in later}


def relinked(text: str, file: str, renamed: Mapping[str, str]) -> str:
    """Return the Markdown of a file with its links following the files that are renamed."""
    folder, new_folder = posixpath.dirname(file), posixpath.dirname(renamed.get(file, file))

    def new_path(path: str) -> str | None:
        new = renamed.get(posixpath.normpath(posixpath.join(folder, path)))
        return new and posixpath.relpath(f"/{new}", f"/{new_folder}")

    return relative_links.retarget(text, new_path)
