"""The base of one store: which versions the last run left in it.

It holds no text, apart from the names of files that have others in the store.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import orjson

from memport import limits, watch
from memport.app.machines.pairing import Known, is_other_repository
from memport.contract import Stage, Workspace
from memport.contract.changes import Changes
from memport.errors import FileError
from memport.machine import Machine
from memport.merge.identity import Identities
from memport.merge.machines.send import Held
from memport.model import digest
from memport.patterns import pattern
from memport.sources.ledgers import LEDGER_FOLDER
from memport.text.checked import checked
from memport.text.wanted import Wanted

if TYPE_CHECKING:
    from memport.app.machines.shapes import Base

Shape = TypeVar("Shape")

_NAME = pattern(r"[0-9a-f]{16}\.json")
_SENDS_KEPT = 20


class Sent(NamedTuple):
    """What one run has told the other machines about its store's own changes."""

    number: int
    held: list[Held]
    replaced: list[str]


class Start(NamedTuple):
    """What a run knows about its store's past."""

    base: "Base | None" = None
    held: list[Held] | None = None  # It is None if the store's changes cannot be told.
    replaced: Sequence[str] = ()
    is_sealed: bool = False  # Only then has a piece that is missing been deleted.


class BaseFile:
    """The base is in memport's state, and a seal in the store shows that the two belong together.

    A store that was made anew, or put back to an earlier day, has no seal or another one. Its
    difference from the base is then not taken for edits and deletions. The seal also names the
    base, so a store that is moved finds it again.

    `undo` takes back the base, but not what other machines have received. So the latest sends are
    also kept where `undo` leaves them.
    """

    def __init__(self, state: Workspace, store: Workspace, untracked: Changes) -> None:
        self._state, self._store, self._untracked = state, store, untracked
        self._name = f"{digest(str(store.root))}.json"
        self._seal = f"{LEDGER_FOLDER}machines-{state.root.name}"
        self._sends: list[Sent] = []
        self.paths = [state.path(self._name), store.path(self._seal)]

    def load(self, known: Known) -> Start:
        """Return the store's past. A base that is damaged counts as none, which deletes nothing."""
        from memport.app.machines.shapes import Base, Sends

        with watch.watching({}):
            sends = _loaded(Sends, self._log(), self._name)
        self._sends = sends["sends"] if sends else []
        data = self._store.source.data(self._seal) if self._store.has(self._seal) else b""
        seal, _, name = data.decode(errors="replace").strip().partition(" ")
        base = _loaded(Base, self._state, self._name)
        if base and seal == _seal_of(base["held"]):
            start = Start(base, base["held"], base["replaced"], is_sealed=True)
            return self._with_undone(start, base.get("sends", 0))
        if name != self._name and _NAME.fullmatch(name):
            moved = _loaded(Base, self._state, name)
            is_ours = moved and not is_other_repository(moved.get("project", known), known)
            if moved and is_ours and seal == _seal_of(moved["held"]):
                return Start(moved, moved["held"], moved["replaced"], is_sealed=True)
        if base:
            return Start(base, None, base["replaced"])
        is_first_undone = not (seal or self._state.has(self._name))
        return self._with_undone(Start(), 0) if is_first_undone else Start()

    def _with_undone(self, start: Start, last: int) -> Start:
        undone = [sent for sent in self._sends if sent.number > last]
        if not undone or undone[0].number != last + 1:
            return start
        replaced = {*start.replaced, *(one for sent in undone for one in sent.replaced)}
        every = (*(start.held or ()), *(one for sent in undone for one in sent.held))
        gone = {one for sent in undone for one in sent.replaced}
        held = {one.id: one for one in every if one.id not in gone}
        return start._replace(held=list(held.values()), replaced=sorted(replaced))

    def note_sent(self, held: list[Held], replaced: list[str]) -> None:
        if held or replaced:
            sent = Sent(self._last_send() + 1, held, replaced)
            self._sends = [*self._sends, sent][-_SENDS_KEPT:]
            data = orjson.dumps({"sends": self._sends}, default=tuple)
            with watch.watching({}):
                self._log().write_bookkeeping(self._name, data, Stage.LEDGER)

    def save(self, base: "Base") -> None:
        data = orjson.dumps(base | {"sends": self._last_send()}, default=tuple)
        self._state.write_bookkeeping(self._name, data, Stage.LEDGER)
        seal = f"{_seal_of(base['held'])} {self._name}\n"
        self._store.write_bookkeeping(self._seal, seal.encode(), Stage.LEDGER)

    def _last_send(self) -> int:
        return self._sends[-1].number if self._sends else 0

    def _log(self) -> Workspace:
        return Workspace(self._state.root / "sent", self._untracked)


def state_folder(machine: Machine, carried_folder: str) -> Path:
    return machine.real(machine.state_folder) / "machines" / digest(carried_folder)


def machine_name(identities: Identities) -> str:
    """Return a name that a copy of this home does not have, and that outlasts a new host name."""
    machine = identities.machine
    copy = os.stat(machine.config_home / "memport").st_ino
    return identities.signer.keyed(f"machine {machine.home} {copy}")


def writers_in(folder: Path, machine: str) -> set[str]:
    """Return the names under which a machine has written, by the bases in its state folder."""
    bases = _bases_in(Workspace(folder, Changes()))
    return {base["writer"] for _, base in bases if base["machine"] == machine}


def forget_names(state: Workspace, wanted: Wanted) -> None:
    """Plan to take the file names that have a text out of the bases in a state folder."""
    for file, base in _bases_in(state):
        names = base.get("names", {}).items()
        left = dict(pair for pair in names if not any(map(wanted.is_in_name, pair)))
        if len(left) < len(names):
            data = orjson.dumps(base | {"names": left}, default=tuple)
            state.write_bookkeeping(file, data, Stage.LEDGER)


def _bases_in(state: Workspace) -> Iterator[tuple[str, "Base"]]:
    from memport.app.machines.shapes import Base

    for file in state.root.glob("*.json"):
        if base := _loaded(Base, state, file.name):
            yield file.name, base


def _loaded(shape: type[Shape], folder: Workspace, name: str) -> Shape | None:
    if folder.has(name):
        with suppress(FileError, ValueError):
            value = orjson.loads(folder.source.data(name, limits.JSON_BYTES))
            return checked(shape, value, folder.source, name)
    return None


def _seal_of(held: list[Held]) -> str:
    return digest(" ".join(sorted(one.id for one in held)))
