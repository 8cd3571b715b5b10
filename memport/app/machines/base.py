"""The base of one store: which versions the last run left in it. It holds no text."""

from contextlib import suppress
from typing import TYPE_CHECKING

import orjson

from memport import limits
from memport.contract import Stage, Workspace
from memport.errors import FileError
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
        from memport.app.machines.shapes import Base

        source = self._state.source
        if self._state.has(self._name):
            with suppress(FileError, ValueError):
                value = orjson.loads(source.data(self._name, limits.JSON_BYTES))
                return checked(Base, value, source, self._name)
        return None

    def is_sealed(self, held: list[Held]) -> bool:
        seal = self._store.source.data(self._seal) if self._store.has(self._seal) else b""
        return seal.strip() == _seal_of(held)

    def save(self, base: "Base") -> None:
        self._state.write_bookkeeping(self._name, orjson.dumps(base, default=tuple), Stage.LEDGER)
        self._store.write_bookkeeping(self._seal, _seal_of(base["held"]) + b"\n", Stage.LEDGER)


def _seal_of(held: list[Held]) -> bytes:
    return digest(" ".join(sorted(one.id for one in held))).encode()
