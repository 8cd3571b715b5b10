"""This module does the part of `find` and `forget` that is in a carried folder."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from memport import limits
from memport.app.machines.base import forget_names, machine_name, state_folder, writers_in
from memport.app.machines.carried import CarriedFolder, Told, file_name, writer_of
from memport.app.machines.pairing import Known
from memport.app.sync.routes import FolderRoute, Route
from memport.contract.changes import Changes
from memport.contract.workspace import Workspace
from memport.errors import FileError, MemportError, SourceError
from memport.layouts.folder.pieces import Piece
from memport.machine import Machine
from memport.merge.identity import Identities
from memport.merge.machines.erasures import Erasure, erasures_in, has_text
from memport.model import digest
from memport.notices import Code, Notice
from memport.text.wanted import Wanted

_OWN = "The next `memport sync` takes the text out of this file."
_THEIRS = (
    "Another machine's file keeps the text until that machine syncs. "
    "If it is retired, delete its folder."
)


class Carried(NamedTuple):
    """One machine's file that has the text, in these pieces."""

    route: FolderRoute
    root: Path
    name: str
    told: Told
    pieces: list[Piece]


def search(
    machine: Machine, routes: Sequence[Route], wanted: Wanted, faults: list[MemportError]
) -> Iterator[Carried]:
    for route in (route for route in routes if isinstance(route, FolderRoute)):
        root = machine.real(machine.expand_home(route.folder))
        if not os.path.isdir(root):
            faults.append(
                SourceError(f"{root}: missing, so not searched. Try again once it is back.")
            )
            continue
        folder = CarriedFolder(root, Changes())
        for name in folder.names()[0]:
            try:
                if not wanted.may_be_in(_unescaped(folder.source.data(name, limits.JSON_BYTES))):
                    continue
                told = folder.read(name)
            except FileError as error:
                faults.append(error)
                continue
            if pieces := [one.piece for one in told.versions if has_text(wanted, one.piece)]:
                yield Carried(route, root, name, told, pieces)


def _unescaped(data: bytes) -> str:
    return data.decode(errors="replace").replace("\\n", " ")


def plan(
    identities: Identities,
    found: Sequence[Carried],
    wanted: Wanted,
    changes: Changes,
    *,
    purge: bool,
) -> Iterator[Notice]:
    """Plan to tell the other machines where the text stands. Only they may write their files.

    A purge cannot leave this machine's own files to the next sync, which would save their old
    bytes in the journal.
    """
    for root, route in {one.root: one.route for one in found}.items():
        folder, writer = CarriedFolder(root, changes), machine_name(identities)
        state = state_folder(identities.machine, route.folder)
        writers = writers_in(state, writer) or {writer}
        forget_names(Workspace(state, changes), wanted)
        own_places: set[Erasure] = set()
        their_places: dict[Known, set[Erasure]] = defaultdict(set)
        for _, _, name, told, pieces in (one for one in found if one.root == root):
            places = set(erasures_in(wanted, pieces))
            if writer_of(name) not in writers:
                their_places[told.project] |= places
                yield Notice(Code.OUT_OF_REACH, _THEIRS, folder.source.where(name))
                continue
            own_places |= places
            if purge:
                # The store has what is left of these versions, and the next sync sends that.
                versions = [one for one in told.versions if one.piece not in pieces]
                folder.write(name, _with_places(told._replace(versions=versions), places))
            else:
                yield Notice(Code.OUT_OF_REACH, _OWN, folder.source.where(name))
        # A project that is not on this machine has no file of its own to tell of the text.
        for project, places in their_places.items():
            if places - own_places:
                name = file_name(min(writers), digest(f"erasures {project}"))
                old = folder.read(name) if folder.source.has(name) else Told(project, [], [], [])
                folder.write(name, _with_places(old, places))


def _with_places(told: Told, places: set[Erasure]) -> Told:
    return told._replace(erasures=sorted({*told.erasures, *places}))
