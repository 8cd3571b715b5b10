"""A case says how one entry of a source stands to a target. `relate.py` finds the cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from memport.merge.decide import Since
from memport.merge.ledger.record import Record
from memport.merge.link import Present
from memport.merge.offer import Offer, OfferingSource


class Basis(Enum):
    """How memport knows that the target has had an entry. It chooses the reason in the report."""

    NONE = auto()
    RECORD = auto()  # The target's record of the entry, from this source or another.
    LINEAGE = auto()  # The entry and one in the target descend from the same.
    NAME = auto()  # An unrelated note in the target has the same name.
    WAY_BACK = auto()  # The target has had this very version.
    OUTDATED = auto()  # The store where this version was written no longer has it.
    CORRECTED = auto()  # Another source had this version too, and has corrected it.


@dataclass(eq=False)
class Case:
    """One entry of a source, or one record whose entry the source has lost.

    `source` and `copy` say what has become of each side since the base. They are all that `decide`
    looks at.
    """

    giver: OfferingSource
    offer: Offer | None
    source: Since
    copy: Since
    basis: Basis = Basis.NONE
    record: Record | None = None  # The source's own record.
    present: Present | None = None  # The copy, or whatever stands in its place.
    same_text: Present | None = None  # An entry of the target that has the offered text.
    rivals: Sequence[tuple[Record, Present | None]] = ()  # The other sides of an open conflict.
    is_declined: bool = False

    @property
    def rival_records(self) -> list[Record]:
        return [record for record, _ in self.rivals]

    @property
    def kept_by(self) -> str:
        """The other format that wrote the source's copy to the same block or folder, if any."""
        return self.record.kept_by if self.record else ""
