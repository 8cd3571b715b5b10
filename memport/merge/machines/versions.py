"""A version is one text of a piece, with an id of its own. Its secrets are masked."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from memport.layouts.folder.pieces import Piece
from memport.merge.signature import text_hash
from memport.model import digest

# This ends the id of a version that a store already had when it joined, so its age is unknown.
_FOUND = "-found"
# In the id of a version that has only moved, as under a new heading, its wording's name follows.
_MOVED = "moved"


class Version(NamedTuple):
    id: str  # The hash of what it says, a hyphen, and what tells it from an equal text.
    lineage: str
    rank: str  # In a conflict, the lowest keeps the file's name.
    order: float
    piece: Piece

    @property
    def is_found(self) -> bool:
        return self.id.endswith(_FOUND)


def content_hash(piece: Piece, *, with_headings: bool = True) -> str:
    """Return a hash of what a piece says, however a formatter has spelled it."""
    parts = [piece.role, piece.file, text_hash(piece.text), str(piece.repeat)]
    for line in piece.lines:
        place = (line.host, *map(text_hash, line.headings)) if with_headings else ()
        parts += [*place, text_hash(line.text)]
    return digest("\n".join(parts))


def wording_of(version_id: str) -> str:
    """Return a name that a version shares with all that were made from it by moves alone."""
    return version_id.partition(_MOVED)[2] or digest(version_id)


def _end_of_wording(version_id: str) -> str:
    return f"{wording_of(version_id)}-ended"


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

    def end(self, version_id: str) -> None:
        """Retire a version that was edited or deleted, wherever another machine has moved it."""
        self.retire(version_id)
        self.retire(_end_of_wording(version_id))

    def retire_ended_moves(self) -> None:
        """Their texts then count as old ones, if a store that was put back still has them."""
        for version_id in self._versions:
            if self._is_ended_move(version_id):
                self.retire(version_id)

    def _is_ended_move(self, version_id: str) -> bool:
        return _MOVED in version_id and _end_of_wording(version_id) in self.replaced

    def get(self, version_id: str) -> Version | None:
        return self._versions.get(version_id)

    def is_live(self, version_id: str) -> bool:
        """A found text that has ever been replaced is an old one, as from a restored home."""
        if version_id.endswith(_FOUND):
            return not self._times_replaced[version_id.partition("-")[0]]
        return version_id not in self.replaced and not self._is_ended_move(version_id)

    def has_had(self, piece: Piece) -> bool:
        """Whether a version that says the same has ever been replaced."""
        return bool(self.replaced and self._times_replaced[content_hash(piece)])

    def live(self) -> list[Version]:
        return sorted(one for one in self._versions.values() if self.is_live(one.id))

    def issue(
        self,
        piece: Piece,
        order: float,
        *,
        after: str = "",
        lineage: str = "",
        rank: str = "",
        is_move: bool = False,
    ) -> Version:
        """Add a version. A plan that is made twice gives it the same id."""
        content = content_hash(piece)
        fresh = digest(f"{content} {self._times_replaced[content]}")
        own = digest(f"{fresh} {after} {self._writer}")[:10]
        own += _MOVED + wording_of(after) if is_move else ""
        return self.add(Version(f"{content}-{own}", lineage or fresh, rank or fresh, order, piece))

    def succeed(self, old: Version, piece: Piece) -> None:
        """Replace a version by one that takes its place, its lineage and its rank."""
        self.retire(old.id)
        self.issue(piece, old.order, after=old.id, lineage=old.lineage, rank=old.rank)

    def issue_found(self, piece: Piece, order: float) -> Version:
        content = content_hash(piece)
        return self.add(Version(content + _FOUND, digest(f"{content} 0"), content, order, piece))
