"""From what the user named to entries: open, detect, read."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from memport import formats, progress
from memport.app import stores as machine
from memport.app.garbage import gc_paused
from memport.app.memory import Memory, Part, gather
from memport.app.parts import read_part, read_store, snapshot_parts
from memport.app.stores import PathLike, project_folder
from memport.contract.format import Format
from memport.disk import snapshots
from memport.errors import NoMemoryError, SourceError, UsageError
from memport.formats import FORMATS
from memport.model import Notice, digest
from memport.sources import Paste, ReadOptions, Source, open_paste, open_path


class Reading(NamedTuple):
    format: str | None = None
    project: PathLike | None = None
    user_level: bool = False
    each_project: bool = False
    options: ReadOptions = ReadOptions()


@gc_paused()
def read(
    *sources: PathLike,
    format: str | None = None,
    project: PathLike | None = None,
    user_level: bool = False,
    each_project: bool = False,
    encoding: str | None = None,
    keep_skipped: bool = False,
    allow_empty: bool = False,
) -> Memory:
    """Read files, folders, zips, snapshots, `-`, `clipboard`, or live stores by format name.

    Raises `NoMemoryError` if they hold no memory, and `SourceError` if one cannot be read.
    """
    if not sources:
        raise UsageError("Name at least one source.")
    if encoding and not _is_encoding(encoding):
        raise UsageError(
            f"There is no encoding named {encoding}. Try windows-1252, gbk or shift_jis."
        )
    reading = Reading(
        format, project, user_level, each_project, ReadOptions(encoding, keep_skipped)
    )
    parts: list[Part] = []
    empty: list[NoMemoryError] = []
    for name in dict.fromkeys(sources):
        try:
            parts += _parts_of(name, reading)
        except NoMemoryError as error:
            empty.append(error)
    memory = gather(parts)
    if not memory.entries and not allow_empty:
        raise empty[0] if empty else _no_memory(parts[0], memory.notices)
    notices = [Notice("no-memory", str(error)) for error in empty]
    return Memory(memory.entries, [*memory.notices, *notices], memory.parts)


def _is_encoding(label: str) -> bool:
    import webencodings

    return webencodings.lookup(label) is not None


def _no_memory(part: Part, notices: Sequence[Notice]) -> SourceError:
    label = part.source.label
    if faults := [notice for notice in notices if notice.code == "unreadable"]:
        return SourceError(f"{part.source.where(faults[0].file)}: {faults[0].message}")
    if part.format.target:
        advice = "`memport scan` lists the stores on this machine."
    else:
        product = part.format.name if part.format.prompt else "PRODUCT"
        advice = f"Turn memory on in the product, then ask it with `memport prompt {product}`."
    if skipped := [notice for notice in notices if notice.code == "skipped"]:
        reason = skipped[0].message.partition(":")[0]
        advice = f"All its lines were skipped ({reason}); --keep-skipped keeps them. {advice}"
    return NoMemoryError(f"{label}: no memory found. {advice}")


def _parts_of(name: PathLike, reading: Reading) -> Iterator[Part]:
    progress.say(f"reading {name}")
    if (
        isinstance(name, str)
        and name in FORMATS
        and (FORMATS[name].live or not os.path.exists(name))
    ):
        yield from _live_parts(FORMATS[name], reading)
        return
    source = (
        open_paste(str(name)) if name in ("-", "clipboard") else open_path(snapshots.find(name))
    )
    if source.named_file is None and source.root and source.root.resolve() == Path.home().resolve():
        raise source.error(None, "a home is no source. `memport scan` lists the stores in it.")
    source.options = reading.options
    place = digest(repr(source.content)) if isinstance(source, Paste) else os.path.realpath(name)
    chosen = formats.named(reading.format, "read") if reading.format else None
    source, format = _detect(source, chosen)
    if format:
        yield read_part(format, source, place)
    else:
        yield from snapshot_parts(snapshots.load(source))


def _live_parts(format: Format, reading: Reading) -> Iterator[Part]:
    folder = project_folder(reading.project)
    format = machine.at_level(format, reading.user_level)
    if reading.each_project and format.projects == "one":
        stores = [store for store in machine.stores(folder, [format]) if not store.agent]
    else:
        stores = format.live.find(folder, reading.user_level) if format.live else []
    if not stores:
        raise NoMemoryError(f"{format.name} has no store on this machine. {_how_to_get(format)}")
    found = [store for store in stores if os.path.exists(store.path)]
    if not found:
        raise NoMemoryError(
            f"{stores[0].path}: no memory found, since this does not exist. "
            "`memport scan` lists the stores on this machine."
        )
    for store in found:
        yield read_store(store, reading.options)


def _how_to_get(format: Format) -> str:
    if format.prompt:
        return f"Run `memport prompt {format.name}`, save the reply, and name that file."
    return "Name its file or folder."


def _detect(source: Source, chosen: Format | None) -> tuple[Source, Format | None]:
    """The format, or None for a snapshot. A folder that only wraps another is looked into."""
    inner: Source | None = source
    for _ in range(4):
        if inner is None:
            break
        if snapshots.is_snapshot(inner):
            return inner, None
        if chosen and chosen.detect and chosen.detect(inner):
            return inner, chosen
        if not chosen and (format := formats.detect(inner)):
            return inner, format
        inner = inner.only_folder() or _only_file(inner)
    if chosen:
        return source, chosen
    if source.root and snapshots.history(source.root)[0]:
        raise source.error(
            None, "a folder of snapshots. Name one; `memport backup --list` shows them."
        )
    if not source.children():
        raise NoMemoryError(
            f"{source.label}: no memory found, since it is empty. Name another source."
        )
    raise source.error(
        None,
        "no memory of a known format is here. Name the memory file or folder, or give --from.",
    )


def _only_file(source: Source) -> Source | None:
    """A zip or a folder around a single file stands for that file."""
    children = source.children()
    if source.named_file or len(children) != 1:
        return None
    source.named_file = children[0]
    source.label = f"{source.label}/{source.named_file}"
    return source
