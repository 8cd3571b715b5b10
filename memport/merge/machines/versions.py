"""A version is one text of a piece, with an id of its own. Its secrets are masked."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from memport.layouts.folder.pieces import Piece
from memport.model import digest
from memport.text.canonical import canonical

# This ends the id of a version that a store already had when it joined, so its age is unknown.
_FOUND = "-found"


class Version(NamedTuple):
    id: str  # The hash of what it says, a hyphen, and what tells it from an equal text.
    lineage: str
    rank: str  # In a conflict, the lowest keeps the file's name.
    order: float
    piece: Piece

    @property
    def is_found(self) -> bool:
        return self.id.endswith(_FOUND)


@lru_cache(maxsize=2**14)
def text_hash(text: str) -> str:
    return digest(canonical(text))


def content_hash(piece: Piece, *, with_headings: bool = True) -> str:
    """Return a hash of what a piece says, however a formatter has spelled it."""
    parts = [piece.role, piece.file, text_hash(piece.text), str(piece.repeat)]
    for line in piece.lines:
        place = (line.host, *map(text_hash, line.headings)) if with_headings else ()
        parts += [*place, text_hash(line.text)]
    return digest("\n".join(parts))


class History:
    """The versions of one project that any machine has told of."""

    def __init__(self, versions: Iterable[Version], replaced: Iterable[str], writer: str) -> None:
        self._writer = writer
        self._versions: dict[str, Version] = {}
        self.replaced: set[str] = set()
        self._times_replaced = Counter[str]()
        for version_id in replaced:
            self.retire(version_id)
        for version in versions:
            self.add(version)

    def add(self, version: Version) -> Version:
        """Two machines may have found the same text in different places. All choose alike."""
        self._versions[version.id] = min(version, self._versions.get(version.id, version))
        return self._versions[version.id]

    def retire(self, version_id: str) -> None:
        if version_id not in self.replaced:
            self.replaced.add(version_id)
            self._times_replaced[version_id.partition("-")[0]] += 1

    def get(self, version_id: str) -> Version | None:
        return self._versions.get(version_id)

    def is_live(self, version_id: str) -> bool:
        """A found text that has ever been replaced is an old one, as from a restored home."""
        if version_id.endswith(_FOUND):
            return not self._times_replaced[version_id.partition("-")[0]]
        return version_id not in self.replaced

    def has_had(self, piece: Piece) -> bool:
        """Whether a version that says the same has ever been replaced."""
        return bool(self.replaced and self._times_replaced[content_hash(piece)])

    def live(self) -> list[Version]:
        return sorted(one for one in self._versions.values() if self.is_live(one.id))

    def issue(
        self, piece: Piece, order: float, *, after: str = "", lineage: str = "", rank: str = ""
    ) -> Version:
        """Add a version. A plan that is made twice gives it the same id."""
        content = content_hash(piece)
        fresh = digest(f"{content} {self._times_replaced[content]}")
        own = digest(f"{fresh} {after} {self._writer}")
        return self.add(
            Version(f"{content}-{own[:10]}", lineage or fresh, rank or fresh, order, piece)
        )

    def issue_found(self, piece: Piece, order: float) -> Version:
        content = content_hash(piece)
        return self.add(Version(content + _FOUND, digest(f"{content} 0"), content, order, piece))
