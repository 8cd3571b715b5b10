"""File names that Windows or macOS cannot hold, and the names that such files get there."""

import posixpath
import sys
from collections.abc import Collection, Mapping

from memport.patterns import pattern
from memport.text import relative_links
from memport.text.names import Names, caseless, folders_of

_REFUSED_BY_WINDOWS = pattern(r'[\x00-\x1f<>:"\\|?*]|[. ]+(?=/|\Z)')
_DEVICE = pattern(r"(?i)(?<![^/])(?:con|prn|aux|nul|com\d|lpt\d)(?= *(?:[./]|\Z))")


def for_every_system(names: Collection[str]) -> dict[str, str]:
    """Return a new name for each of a folder's files that some system could not hold."""
    return _apart({name: _for_windows(name) for name in names}, {})


def for_this_system(
    names: Collection[str], holding: Mapping[str, str] | None = None, *, ignores_case: bool = False
) -> dict[str, str]:
    """Return a new name for each of a folder's files that this system could not hold.

    `holding` has the files that the folder has here already, each with the name that it keeps.
    """
    if sys.platform == "win32":
        return _apart({name: _for_windows(name) for name in names}, holding or {})
    if ignores_case or sys.platform == "darwin":
        return _apart({name: name for name in names}, holding or {})
    return {}


def _for_windows(name: str) -> str:
    return _DEVICE.sub(r"\g<0>_", _REFUSED_BY_WINDOWS.sub("_", name))


def _apart(wanted: Mapping[str, str], holding: Mapping[str, str]) -> dict[str, str]:
    """Number the names that differ only in case or accents. One that needs no change goes first."""
    if not holding and _are_apart(wanted.values()):
        return {old: new for old, new in wanted.items() if new != old}
    given = {old: holding[old] for old in wanted if old in holding}
    folders = [
        folder
        for name in (*holding.values(), *sorted(wanted.values()))
        for folder in folders_of(name)
    ]
    taken = Names([*folders, *given.values()])
    spellings = {caseless(name): name for name in reversed([*holding.values(), *folders])}
    for old in sorted(wanted.keys() - given.keys(), key=lambda old: (old != wanted[old], old)):
        given[old] = _as_spelled(taken.take(*posixpath.splitext(wanted[old])), spellings)
    return {old: new for old, new in given.items() if new != old}


def _are_apart(names: Collection[str]) -> bool:
    """Whether no two of some files and their folders would be taken for one."""
    folders = {folder for name in names for folder in folders_of(name)}
    return len(set(map(caseless, [*names, *folders]))) == len(names) + len(folders)


def _as_spelled(name: str, spellings: Mapping[str, str]) -> str:
    """Where case is ignored, a file or a folder keeps the spelling that it was made with."""
    folder, slash, last = name.rpartition("/")
    last = posixpath.basename(spellings.get(caseless(name), last))
    return (folder and _as_spelled(folder, spellings)) + slash + last


def relinked(text: str, file: str, renamed: Mapping[str, str]) -> str:
    """Return the Markdown of a file with its links following the files that are renamed."""
    folder, new_folder = posixpath.dirname(file), posixpath.dirname(renamed.get(file, file))

    def new_path(path: str) -> str | None:
        new = renamed.get(posixpath.normpath(posixpath.join(folder, path)))
        return new and posixpath.relpath(f"/{new}", f"/{new_folder}")

    return relative_links.retarget(text, new_path)
