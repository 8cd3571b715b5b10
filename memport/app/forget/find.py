"""`find` searches every store on this machine. It reads bytes, and parses only where it must."""

import json
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from memport import formats, limits
from memport.app import stores
from memport.app.forget import route_stores
from memport.app.sync import routes
from memport.contract import Format, Source, Store
from memport.errors import FileError, MemportError, UsageError
from memport.machine import Machine, PathLike
from memport.model import Entry
from memport.notices import Code, Notice
from memport.patterns import pattern
from memport.secrets import MASK, mask
from memport.sources import open_path
from memport.sources.ledgers import OLD_LEDGER, is_ledger_file
from memport.text.file_text import FileText, is_prose
from memport.text.names import folders_of
from memport.text.passages import folded
from memport.text.wanted import Phrase, Wanted

if TYPE_CHECKING:
    from memport.app.machines.forgetting import Carried

_ESCAPED_LETTERS = pattern(r"(?:\\u[0-9a-fA-F]{4})+")
_BOOKKEEPING = pattern(
    r'"(?:of|sketch|secret|format|line)":\s*"?[\w.-]*"?'
    r'|"(?:fields|origin|extra|file|title|description|hook|topic|kind|scope|project|paths|saved'
    r'|personal)":'
)


class Hit(NamedTuple):
    """One place that holds the text. It is masked."""

    format: str
    store: str
    file: str
    line: int | None  # It is None in a file's name, and in a file that has no lines to speak of.
    text: str


class Found(NamedTuple):
    hits: list[Hit]
    notices: list[Notice]

    def as_json(self) -> dict[str, Any]:
        return {
            "hits": [hit._asdict() for hit in self.hits],
            "notices": [notice.as_json() for notice in self.notices],
        }


class Searched(NamedTuple):
    """A store that holds the text."""

    store: Store
    format: Format
    source: Source
    names: list[str]  # These are all of its files.
    hits: dict[str, list[Hit]]


class Search(NamedTuple):
    """All that holds the text."""

    stores: list[Searched]
    carried: list["Carried"]
    notices: list[Notice]

    def hits(self, wanted: Wanted) -> list[Hit]:
        carried = (hit for one in self.carried for hit in _in_carried(wanted, one))
        return [*_hits_of(self.stores), *dict.fromkeys(carried)]


def find(
    text: str,
    *,
    also: Collection[PathLike] = (),
    project: PathLike | None = None,
    machine: Machine | None = None,
) -> Found:
    """Find a literal text, in any letter case, in every live store and in those that `also` names.

    All that the saved routes name is searched too. A store that cannot be read is a notice.
    """
    wanted = phrase_of(text)
    found = search(machine or Machine.current(), wanted, also, project)
    return Found(found.hits(wanted), found.notices)


def phrase_of(text: str) -> Phrase:
    if not folded(text):
        raise UsageError("TEXT is empty. Give the words to look for.")
    return Phrase(text)


def _hits_of(found: Collection[Searched]) -> list[Hit]:
    """Return each hit once, though several clients may load its file."""
    once: dict[object, Hit] = {}
    for hit in (hit for one in found for hits in one.hits.values() for hit in hits):
        once.setdefault((os.path.realpath(hit.file), hit.line, hit.text), hit)
    return list(once.values())


def search(
    machine: Machine, wanted: Wanted, also: Collection[PathLike], project: PathLike | None
) -> Search:
    machine = replace(machine, memo={})
    folder = stores.project_folder(machine, project)
    faults: list[MemportError] = []
    saved = _saved_routes(machine, faults)
    projects = route_stores.projects(machine, saved)
    live, unread = stores.find_all(machine, folder, formats.registry().values(), None, projects)
    faults += unread
    named = [one for path in also for one in _named_stores(machine, path)]
    routed = list(route_stores.named(machine, saved, faults))
    known = {machine.real(one.path) for one in (*dict(named), *live)} if routed else set()
    named += (one for one in routed if machine.real(one[0].path) not in known)
    found = []
    for store, source in [*((store, None) for store in live), *named]:
        format = formats.named(store.format, "read")
        try:
            source = source or stores.open_store(machine, store)
            names = format.files_to_search(source, machine)
            searched = Searched(store, format, source, names, {})
            searched.hits.update(hits_in(machine, searched, wanted, faults))
        except MemportError as error:
            faults.append(error)
            continue
        if searched.hits:
            found.append(searched)
    carried = []
    if any(isinstance(route, routes.FolderRoute) for route in saved):
        from memport.app.machines import forgetting

        carried = list(forgetting.search(machine, saved, wanted, faults))
    notices = dict.fromkeys(Notice(Code.UNREADABLE, mask(str(one))) for one in faults)
    return Search(found, carried, list(notices))


def _saved_routes(machine: Machine, faults: list[MemportError]) -> Sequence[routes.Route]:
    try:
        return routes.load(machine)
    except MemportError as error:
        faults.append(error)
        return []


def _in_carried(wanted: Wanted, carried: "Carried") -> Iterator[Hit]:
    root, file = mask(str(carried.root)), mask(str(carried.root / carried.name))
    for piece in carried.pieces:
        text = "\n".join(piece.texts)
        shown = [line for _, line in _masked_lines(text, wanted.places(text))]
        for line in shown or ["(the name of a note)"]:
            yield Hit("folder", root, file, None, line)


def note_folders(entries: Iterable[Entry]) -> set[str]:
    """Return the folders that are a part of a note's own name, and not of its store's layout."""
    return {
        entry.origin.file.removesuffix(entry.file) + folder
        for entry in entries
        if entry.file and entry.origin.file and entry.origin.file.endswith(entry.file)
        for folder in folders_of(entry.file)
    }


def _folders_with(machine: Machine, searched: Searched, wanted: Wanted) -> tuple[str, ...]:
    """Return the start of the names in each folder of notes that is named after the text."""
    every = {name.rpartition("/")[0] for name in searched.names} - {""}
    if not any(wanted.may_be_in(folder) and wanted.is_in_name(folder) for folder in every):
        return ()
    folders = note_folders(searched.format.read(searched.source, machine).entries)
    return tuple(f"{one}/" for one in folders if wanted.is_in_name(one.rpartition("/")[2]))


def _named_stores(machine: Machine, path: PathLike) -> list[tuple[Store, Source]]:
    source = open_path(machine.absolute(path))
    found = [format for format in formats.all_in(source) if format.can_merge]
    if not (found and source.root):
        raise UsageError(f"{path}: no store that memport writes. `memport formats` lists those.")
    return [(Store(format.name, machine.absolute(path)), source) for format in found]


def hits_in(
    machine: Machine, searched: Searched, wanted: Wanted, faults: list[MemportError]
) -> dict[str, list[Hit]]:
    """Return a store's hits by file, and add each file that cannot be read to `faults`."""
    store, format, source, names, _ = searched
    found = {}
    folders = _folders_with(machine, searched, wanted)
    for name in names:
        try:
            if name == source.named_file and not is_prose(name, source.head()):
                lines = list(_in_entries(machine, format, source, wanted))
            elif is_in_file(wanted, name, data := source.data(name, limits.JSON_BYTES)):
                lines = list(_in_file(wanted, name, FileText.of(data).text))
            elif name.startswith(folders):
                lines = [(None, "(the name of its folder)")]
            else:
                continue
        except FileError as error:
            faults.append(error)
            continue
        path = mask(os.path.normpath(Path(source.root or "", name)))
        if lines:
            found[name] = [Hit(format.name, mask(str(store.path)), path, *one) for one in lines]
    return found


def is_in_file(wanted: Wanted, name: str, data: bytes) -> bool:
    """Whether a file's name or its content has the text."""
    text = FileText.of(data).text
    if "\\u" in text and not is_prose(name, text):
        text = _ESCAPED_LETTERS.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    if not wanted.may_be_in(f"{name} {text}"):
        return False
    if is_ledger_file(name):
        is_private = ".private." in name or name.endswith(OLD_LEDGER)
        return is_private and wanted.is_in_name(_without_bookkeeping(text))
    if "\\n" in text and not is_prose(name, text):
        text = text.replace("\\n", " ")
    return wanted.is_in(text) or wanted.is_in_name(name.rpartition("/")[2].rpartition(".")[0])


def _without_bookkeeping(ledger: str) -> str:
    """Take out a ledger's own keys and hashes, in which a short text may occur by chance."""
    return _BOOKKEEPING.sub(" ", ledger)


def _in_file(wanted: Wanted, name: str, text: str) -> Iterator[tuple[int | None, str]]:
    text = text.encode("utf-8", "replace").decode()
    if is_ledger_file(name):
        yield from (
            (number, "(a hidden field in memport's ledger)")
            for number, line in enumerate(text.split("\n"), 1)
            if wanted.is_in_name(_without_bookkeeping(line.partition('"fields":')[2]))
        )
    elif places := wanted.places(text):
        yield from _masked_lines(text, places)
    else:
        yield None, "(the name of the file)"


def _masked_lines(text: str, places: list[range]) -> Iterator[tuple[int, str]]:
    """Only the lines around a secret may tell that it is one, so the whole text is masked."""
    lines, masked = text.split("\n"), mask(text)
    safe = masked.split("\n")
    for place in places:
        if len(safe) == len(lines):
            shown = [safe[number] for number in place]
        else:
            shown = [one if (one := mask(lines[n])) in masked else MASK for n in place]
        yield place.start + 1, " ".join(line.strip() for line in shown)


def _in_entries(
    machine: Machine, format: Format, source: Source, wanted: Wanted
) -> Iterator[tuple[int | None, str]]:
    reading = format.read(source, machine)
    if reading.gaps:  # A damaged line gives no entry, but may hold the text.
        name, damaged = source.only_file(), {gap.line for gap in reading.gaps}
        lines = source.decode(source.data(name, limits.JSON_BYTES)).split("\n")
        for number, text in enumerate(lines, 1):
            if number in damaged and is_in_file(wanted, name, text.encode()):
                yield number, "(a damaged line)"
    for entry in reading.entries:
        if wanted.entry_without(entry) is not entry:
            text = "\n".join(entry.wording)
            shown = [line for _, line in _masked_lines(text, wanted.places(text))]
            line = None if format.is_lossless() else entry.origin.line
            yield line, shown[0] if shown else "(a field of an entry)"
