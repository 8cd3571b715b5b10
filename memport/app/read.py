"""`read` leads from what the user named to entries. Each source is opened, detected and read."""

import os
from collections.abc import Collection, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from memport import formats, progress
from memport.app import stores
from memport.app.detect import detect
from memport.app.memory import Memory, SourceMemory, gather
from memport.app.missing import nothing_found, refuse_missing
from memport.app.read_source import read_source, read_store
from memport.causes import Cause
from memport.contract import Format, Store
from memport.contract.changes import Changes, is_planned, will_exist
from memport.contract.workspace import open_planned
from memport.disk import snapshot_signs
from memport.errors import NoMemoryError, UsageError
from memport.machine import Machine, PathLike
from memport.notices import Code, Notice
from memport.sources import NamedBytes, Source, open_bytes, open_path
from memport.sources.ledgers import LEDGER_FOLDER

SourceLike = PathLike | bytes | NamedBytes


class _Request(NamedTuple):
    """The arguments of `read` that apply to each of its sources."""

    machine: Machine
    format: str | None
    project: PathLike | None
    user_level: bool
    each_project: bool
    encoding: str | None
    keep_skipped: bool
    planned: Changes
    more_projects: Collection[Path] = ()
    only_stores: Sequence[Store] | None = None  # With these, no locator is asked.


class _MissingStore(NoMemoryError):
    def __init__(self, stores: Sequence[Store]) -> None:
        super().__init__(
            Cause.NO_MEMORY.worded(
                f"{stores[0].path}: no memory found, since nothing has been saved there. "
                "`memport scan` lists the stores on this machine.",
                str(stores[0].path),
            )
        )
        self.stores = stores


def read(
    *sources: SourceLike,
    format: str | None = None,
    project: PathLike | None = None,
    user_level: bool = False,
    each_project: bool = False,
    encoding: str | None = None,
    keep_skipped: bool = False,
    allow_empty: bool | Literal["stores"] = False,
    machine: Machine | None = None,
) -> Memory:
    """Read files, folders, zips, snapshots, bytes, or live stores by their format's name.

    With `allow_empty="stores"`, only a store may be empty, since its copies can still be pruned.

    Raises `NoMemoryError` if they hold no memory, and `SourceError` if one cannot be read.
    """
    if not sources:
        raise UsageError("Name at least one source.")
    _check_encoding(encoding)
    machine = machine or Machine.current()
    request = _Request(
        machine, format, project, user_level, each_project, encoding, keep_skipped, Changes()
    )
    found: list[SourceMemory] = []
    empty: list[NoMemoryError] = []
    for given in dict.fromkeys(sources):
        try:
            found += _read_one(given, request)
        except NoMemoryError as error:
            empty.append(error)
    memory = gather(found)
    has_emptied_store = any(one.info.is_store and one.info.is_whole for one in found)
    missing = [
        store for error in empty if isinstance(error, _MissingStore) for store in error.stores
    ]
    notices = [Notice(Code.NO_MEMORY, str(error)) for error in empty]
    memory = Memory(memory.entries, [*memory.notices, *notices], memory.sources, missing)
    if not (memory.entries or allow_empty is True or (allow_empty and has_emptied_store)):
        raise nothing_found(memory)
    return memory


def read_planned(
    names: Sequence[str],
    machine: Machine,
    planned: Changes,
    *,
    more_projects: Collection[Path],
    only_stores: Sequence[Store] | None,
    format: str | None,
    user_level: bool,
    each_project: bool,
    encoding: str | None,
    keep_skipped: bool,
) -> Memory:
    """Read sources as they will be after some changes. One that is missing is only a notice."""
    _check_encoding(encoding)
    request = _Request(
        machine,
        format,
        None,
        user_level,
        each_project,
        encoding,
        keep_skipped,
        planned,
        more_projects,
        only_stores,
    )
    found: list[SourceMemory] = []
    notices = []
    for name in dict.fromkeys(names):
        try:
            if _format_meant(machine, name) or will_exist(machine.absolute(name), planned):
                found += _read_one(name, request)
            else:
                notices.append(skipped(name))
        except _MissingStore as error:
            notices.append(skipped(error.stores[0].path))
        except NoMemoryError as error:
            notices.append(Notice(Code.NO_MEMORY, str(error)))
    memory = gather(found)
    return Memory(memory.entries, [*memory.notices, *notices], memory.sources)


def skipped(path: PathLike) -> Notice:
    return Notice(Code.NO_MEMORY, "is missing, so it is skipped and nothing is removed", str(path))


def _check_encoding(label: str | None) -> None:
    import webencodings

    if label and webencodings.lookup(label) is None:
        raise UsageError(f"There is no encoding named {label}. Try windows-1252, gbk or shift_jis.")


def _read_one(given: SourceLike, request: _Request) -> list[SourceMemory]:
    machine = request.machine
    if isinstance(given, bytes):
        given = NamedBytes(given)
    if isinstance(given, NamedBytes):
        source, place = open_bytes(given), sha256(given.content).hexdigest()
    elif isinstance(given, str) and (format := _format_meant(machine, given)):
        return _read_live(format, request)
    else:
        progress.say(f"reading {given}")
        path = snapshot_signs.find(machine, given)
        is_as_typed = path == machine.working_folder / given
        label = str(Path(given) if is_as_typed else path)
        if is_planned(path, request.planned):
            source = open_planned(path, request.planned).but(label=label)
        else:
            refuse_missing(machine, given)
            source = open_path(path, label)
        place = str(machine.real(given))
        if (
            source.named_file is None
            and source.root
            and machine.real(source.root) == machine.real(machine.home)
        ):
            raise source.error(
                None, "a home is no source", "`memport scan` lists the stores in it."
            )
    source = source.but(encoding=request.encoding, keep_skipped=request.keep_skipped)
    if emptied := _as_emptied_store(machine, source, place):
        return emptied
    source, format = detect(
        source, formats.named(request.format, "read") if request.format else None
    )
    if format is None:
        return _read_snapshot(machine, source)
    if format.can_merge and not (source.root or source.named_file):
        from memport.app.arriving_names import safe_zip

        source = safe_zip(source)
    return [read_source(machine, format, source, place)]


def _read_snapshot(machine: Machine, source: Source) -> list[SourceMemory]:
    from memport.app.arriving_names import safe_snapshot
    from memport.app.read_snapshot import read_snapshot
    from memport.disk import snapshots

    return read_snapshot(machine, safe_snapshot(snapshots.load(source)))


def _as_emptied_store(machine: Machine, source: Source, place: str) -> list[SourceMemory]:
    """Read an empty folder as each format that it may have had, so its copies can be pruned."""
    if source.root is None or source.named_file or not set(source.children()) <= {LEDGER_FOLDER}:
        return []
    possible = (format for format in formats.registry().values() if format.may_be_empty_folder())
    return [read_source(machine, format, source, place) for format in possible]


def _format_meant(machine: Machine, name: str) -> Format | None:
    """Return the format whose live store a name means. With no such store, a file wins."""
    format = formats.find(name)
    is_meant = format and (format.locator or not os.path.exists(machine.absolute(name)))
    return format if is_meant else None


def _read_live(format: Format, request: _Request) -> list[SourceMemory]:
    machine = request.machine
    progress.say(f"reading {format.name}")
    folder = stores.project_folder(machine, request.project)
    format = stores.at_level(format, request.user_level)
    if request.only_stores is not None and format.projects == "one":
        meant = [store for store in request.only_stores if store.format == format.name]
        if not meant:
            return []
    elif request.each_project and format.projects == "one":
        every = stores.find_all(machine, folder, [format], request.planned, request.more_projects)
        meant = [store for store in every.raise_faults() if not store.agent]
    else:
        meant = format.locator.find(machine, folder, request.user_level) if format.locator else []
    if not meant:
        raise NoMemoryError(f"{format.name} has no store on this machine. {_how_to_get(format)}")
    existing = [store for store in meant if will_exist(store.path, request.planned)]
    if not existing:
        raise _MissingStore(meant)
    return [
        read_store(
            machine,
            store,
            encoding=request.encoding,
            keep_skipped=request.keep_skipped,
            planned=request.planned,
        )
        for store in existing
    ]


def _how_to_get(format: Format) -> str:
    if format.has_prompt:
        return f"Run `memport prompt {format.name}`, save the reply, and name that file."
    return "Name its file or folder."
