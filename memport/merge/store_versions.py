"""Only a merge asks which versions a store holds, so a run that just reads never hashes them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from memport.merge.link import Present
from memport.merge.signature import Signer
from memport.model import Entry


class StoreVersions:
    """The hash of each text in a store, in its order. `copies` are by their positions."""

    def __init__(
        self, entries: Sequence[Entry], copies: Mapping[int, Present], signer: Signer
    ) -> None:
        self._entries, self._copies, self._signer = entries, copies, signer

    @cached_property
    def _hashes(self) -> list[str]:
        carried = {position: copy.carried_version for position, copy in self._copies.items()}
        return [
            carried.get(position) or self._signer.masked_text_hash(entry.text)
            for position, entry in enumerate(self._entries)
        ]

    def __iter__(self) -> Iterator[str]:
        return iter(self._hashes)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle of one entry takes the hashes along, and never the other texts."""
        return str.split, (" ".join(self._hashes),)
