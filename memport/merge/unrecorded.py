"""This module relates the offers that a target has no record of from their source.

Such an offer is not always new. It may be on its way back, be a relative or a namesake of an entry
in the target, or be a text that a person removed when another source gave it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from memport.merge.ancestry import Ancestry
from memport.merge.case import Basis, Case
from memport.merge.decide import Since
from memport.merge.ledger.record import Record, State
from memport.merge.link import Present
from memport.merge.match import Matching
from memport.merge.offer import Offer, OfferingSource


class Unrecorded:
    """Finds the case of such offers for one target, from lineage and other sources' records."""

    def __init__(
        self,
        presents: Sequence[Present],
        records: Sequence[Record],
        copy_of: Mapping[Record, Present],
        ancestry: Ancestry,
    ) -> None:
        self.presents, self.copy_of = presents, copy_of
        self.ancestry, self.signer = ancestry, ancestry.signer
        self._records = records

    def cases(
        self, giver: OfferingSource, offers: Sequence[Offer], taken: Collection[Present | None]
    ) -> Iterator[Case]:
        """Yield a case for each offer. The `taken` entries belong to the source's other offers."""
        if not offers:
            return
        unwanted = self._match_unwanted(giver, offers)
        relatives = self._match_relatives(
            giver, offers, [one for one in self.presents if one not in taken]
        )
        for offer in offers:
            if corrected := self._correction_of(giver, offer):
                yield Case(giver, offer, Since.SAME, Since.EDITED, Basis.CORRECTED, None, corrected)
                continue
            if heir := self._heir_of(giver, offer):
                if copy := self.copy_of.get(heir):
                    yield Case(giver, offer, Since.SAME, Since.EDITED, Basis.CORRECTED, None, copy)
                else:
                    yield Case(giver, offer, Since.SAME, Since.GONE, Basis.OUTDATED)
                continue
            present, record = relatives.get(offer), unwanted.get(offer)
            case = (
                self._with_relative(giver, offer, present)
                if present
                else self.without_relative(giver, offer)
            )
            is_refused_anyway = case.basis in (Basis.WAY_BACK, Basis.OUTDATED)
            if record and not is_refused_anyway and case.copy is not Since.SAME:
                is_declined = record.state is State.DECLINED
                case = Case(
                    giver, offer, Since.SAME, Since.GONE, Basis.RECORD, is_declined=is_declined
                )
            yield case

    def _correction_of(self, giver: OfferingSource, offer: Offer) -> Present | None:
        """Return the copy that another source has put in the place of this very text."""
        key = offer.version, offer.signature.project, offer.signature.limits
        record = None if giver.info.is_backup else self._corrections.get(key)
        return self.copy_of[record] if record and record.source_id not in giver.ids.every else None

    @cached_property
    def _corrections(self) -> dict[tuple[str, str, str], Record]:
        return {
            (text, record.source.project, record.source.limits): record
            for record in self.copy_of
            for text in record.earlier
        }

    def _heir_of(self, giver: OfferingSource, offer: Offer) -> Record | None:
        """Return the record of a later store that has corrected or lost this very text."""
        heirs = () if giver.info.is_backup else self._heirs.get(offer.version, ())
        ids = giver.ids.every
        return next(
            (one for store, one in heirs if store in ids and one.source_id not in ids), None
        )

    @cached_property
    def _heirs(self) -> dict[str, list[tuple[str, Record]]]:
        """For each version that an earlier store had: that store, and the later one's record."""
        heirs = defaultdict(list)
        for record in self._records:
            for store, version in record.inherited:
                if version != record.source.text:
                    heirs[version].append((store, record))
        return heirs

    def _match_unwanted(
        self, giver: OfferingSource, offers: Sequence[Offer]
    ) -> dict[Offer, Record]:
        """Find what a person has declined, deleted or reworded, though another source gave it."""
        records = [record for record in self._unwanted if record.source_id not in giver.ids.every]
        matching = Matching(
            records, offers, lambda record: record.source, lambda offer: offer.signature
        )
        matching.by_text().keep_old(lambda record: record not in self.copy_of)
        return matching.by_key(
            lambda record: record.lineage_id, lambda offer: offer.lineage_id
        ).pairs

    @cached_property
    def _unwanted(self) -> list[Record]:
        return [
            record
            for record in self._records
            if record.state in (State.COPY, State.DECLINED)
            if record not in self.copy_of or self.copy_of[record].signature.text != record.copy.text
        ]

    def _match_relatives(
        self, giver: OfferingSource, offers: Sequence[Offer], presents: Sequence[Present]
    ) -> dict[Offer, Present]:
        """Pair offers with the target's entries by lineage, then by name, then by likeness."""
        ancestry = self.ancestry
        matching = Matching(presents, offers, ancestry.comparable, ancestry.comparable_offer)
        matching.by_key(
            lambda present: present.lineage and present.lineage.id, lambda offer: offer.lineage_id
        )
        if any(offer.lineage for offer in matching.new):
            matching.by_key(ancestry.version_of, ancestry.version_left_here)
        if any(offer.earlier for offer in matching.new):
            self._match_replaced(matching)
        if any(offer.signature.name for offer in matching.new):
            matching.by_name()
        found = matching.pairs
        for old, new in ancestry.families(giver, matching.old, matching.new):
            alike = Matching(old, new, ancestry.comparable, ancestry.comparable_offer)
            alike.by_likeness(
                lambda present: self.signer.sketch(present.as_read.text),
                lambda offer: self.signer.sketch(offer.entry.text),
            )
            if set(alike.pairs.values()).isdisjoint(found.values()):
                found = alike.pairs | found
        return found

    def _match_replaced(self, matching: Matching[Present, Offer]) -> None:
        """Pair each offer with a text that it has replaced in its source."""

        def key_of(present: Present) -> tuple[str, str, str]:
            signature = self.ancestry.comparable(present)
            return self.ancestry.version_of(present), signature.project, signature.limits

        def replaced_by(offer: Offer) -> tuple[str, str, str] | None:
            own = ((one, offer.signature.project, offer.signature.limits) for one in offer.earlier)
            return next(filter(keys.__contains__, own), None)

        keys = set(map(key_of, matching.old))
        matching.by_key(key_of, replaced_by)

    def _with_relative(self, giver: OfferingSource, offer: Offer, present: Present) -> Case:
        ancestry = self.ancestry
        case = Case(giver, offer, Since.SAME, Since.EDITED, Basis.LINEAGE, present=present)
        if ancestry.is_coming_back(giver, offer):
            return replace(case, basis=Basis.WAY_BACK)
        if ancestry.is_older(giver, offer, present):
            return replace(case, basis=Basis.OUTDATED)
        if not ancestry.are_related(giver, offer, present):
            return replace(case, source=Since.EDITED, basis=Basis.NAME)
        if ancestry.supersedes(giver, offer, present, True):
            return replace(case, source=Since.EDITED, copy=Since.SAME)
        return replace(case, source=Since.EDITED)

    def without_relative(self, giver: OfferingSource, offer: Offer) -> Case:
        if offer.lineage and self.ancestry.is_coming_back(giver, offer):
            return Case(giver, offer, Since.SAME, Since.GONE, Basis.WAY_BACK)
        if offer.lineage and self.ancestry.is_outdated(giver, offer):
            return Case(giver, offer, Since.SAME, Since.GONE, Basis.OUTDATED)
        return Case(giver, offer, Since.NEW, Since.GONE)
