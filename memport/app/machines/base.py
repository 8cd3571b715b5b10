"""The base of one store: which versions the last run left in it. It holds no text."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from memport import limits
from memport.contract import Stage, Workspace
from memport.errors import FileError
from memport.machine import Machine
from memport.merge.identity import Identities
from memport.merge.machines.send import Held
from memport.model import digest
from memport.sources.ledgers import LEDGER_FOLDER
from memport.text.checked import checked

if TYPE_CHECKING:
    from memport.app.machines.shapes import Base


class BaseFile:
    """The base is in memport's state, and a seal in the store shows that the two belong together.

    A store that was made anew, or put back to an earlier day, has no seal or another one. Its
    difference from the base is then not taken for edits and deletions.
    """

    def __init__(self, state: Workspace, store: Workspace) -> None:
        self._state, self._store = state, store
        self._name = f"{digest(str(store.root))}.json"
        self._seal = f"{LEDGER_FOLDER}machines-{state.root.name}"
        self.paths = [state.path(self._name), store.path(self._seal)]

    def load(self) -> "Base | None":
        """Return the base. One that is damaged counts as none, which deletes nothing."""
        return _load(self._state, self._name)

    def is_sealed(self, held: list[Held]) -> bool:
        seal = self._store.source.data(self._seal) if self._store.has(self._seal) else b""
        return seal.strip() == _seal_of(held)

    def save(self, base: "Base") -> None:
        self._state.write_bookkeeping(self._name, orjson.dumps(base, default=tuple), Stage.LEDGER)
        self._store.write_bookkeeping(self._seal, _seal_of(base["held"]) + b"\n", Stage.LEDGER)


def state_folder(machine: Machine, carried_folder: str) -> Path:
    return machine.real(machine.state_folder) / "machines" / digest(carried_folder)


def machine_name(identities: Identities) -> str:
    """Return a name that a copy of this home does not have, and that outlasts a new host name."""
    machine = identities.machine
    copy = os.stat(machine.config_home / "memport").st_ino
    return identities.signer.keyed(f"machine {machine.home} {copy}")


def writers_in(folder: Path, machine: str) -> set[str]:
    """Return the names under which a machine has written, by the bases in its state folder."""
    state = Workspace(folder, {})
    bases = (_load(state, file.name) for file in folder.glob("*.json"))
    return {base["writer"] for base in bases if base and base["machine"] == machine}


def _load(state: Workspace, name: str) -> "Base | None":
    from memport.app.machines.shapes import Base

    if state.has(name):
        with suppress(FileError, ValueError):
            value = orjson.loads(state.source.data(name, limits.JSON_BYTES))
            return checked(Base, value, state.source, name)
    return None


def _seal_of(held: list[Held]) -> bytes:
    return digest(" ".join(sorted(one.id for one in held))).encode()
