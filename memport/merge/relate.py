"""Finding each entry's base, and how the entry and its copy have changed since.

The base is the target's record for the source, if there is one. Otherwise it is what the entry's
lineage shares with the target, which is how the way back gets the same decision.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from memport.merge.ancestry import Ancestry
from memport.merge.decide import Since
from memport.merge.ledger.record import Record, State
from memport.merge.link import Present
from memport.merge.match import Matching
from memport.merge.offer import Offer, OfferingSource
from memport.merge.signature import Signature


class Basis(Enum):
    """What a case rests on, which is what its report must explain."""

    NONE = auto()
    RECORD = auto()  # The target's record of the entry, from this source or another.
    LINEAGE = auto()  # The entry and one in the target descend from the same.
    NAME = auto()  # An unrelated note in the target has the same name.
    WAY_BACK = auto()  # The target has had this very version.
    OUTDATED = auto()  # The store where this version was written no longer has it.
    CORRECTED = auto()  # Another source had this version too, and has corrected it.


@dataclass(frozen=True, eq=False)
class Case:
    """One entry of a source, or one record whose entry the source has lost."""

    giver: OfferingSource
    offer: Offer | None
    source: Since
    copy: Since
    basis: Basis = Basis.NONE
    record: Record | None = None  # The source's own record.
    present: Present | None = None  # The copy, or whatever stands in its place.
    same_text: Present | None = None  # An entry of the target that has the offered text.
    rivals: Sequence[tuple[Record, Present | None]] = ()  # These are left from an earlier conflict.
    is_declined: bool = False


class Relating:
    """Relates the offers of each source to one target."""

    def __init__(
        self, presents: Sequence[Present], records: Sequence[Record], ancestry: Ancestry
    ) -> None:
        self.presents, self.records = presents, records
        self.ancestry, self.signer = ancestry, ancestry.signer
        self.copy_of = {record: present for present in presents for record in present.records}
        self._records: dict[str, list[Record]] = defaultdict(list)
        # Where a merge in git has left two records for one entry, the one with a copy leads.
        for record in sorted(records, key=lambda record: record not in self.copy_of):
            self._records[record.source_id].append(record)

    def cases(self, giver: OfferingSource) -> list[Case]:
        if not (self.presents or self._records):
            return [self._without_relative(giver, offer) for offer in giver.offers]
        own = [
            record
            for source_id in sorted(giver.ids.every)
            for record in self._records.get(source_id, ())
        ]
        rivals = defaultdict(list)
        for record in own:
            if record.is_rival:
                rivals[record.lineage_id].append((record, self.copy_of.get(record)))
        void = [
            one
            for one in own
            if one.state in (State.SHARED, State.RELEASED) and one not in self.copy_of
        ]
        main = [record for record in own if not record.is_rival and record not in void]
        matching = self._match_records(giver, main)
        same = self._same_texts(giver, matching)
        cases = [
            replace(
                self._with_record(giver, offer, record, same.get(offer)),
                rivals=rivals.pop(record.lineage_id, ()),
            )
            for offer, record in matching.pairs.items()
        ]
        taken = {*same.values(), *(self.copy_of.get(record) for record in matching.pairs.values())}
        cases += [
            self._with_same_text(giver, offer, same[offer])
            for offer in matching.new
            if offer in same
        ]
        lost = matching.old if giver.is_complete else []
        taken |= {self.copy_of.get(record) for record in main}
        cases += self._without_record(
            giver, [offer for offer in matching.new if offer not in same], taken
        )
        cases += [
            replace(self.lost(giver, record), rivals=rivals.pop(record.lineage_id, ()))
            for record in lost
        ]
        lineages = {record.lineage_id for record in main}
        void += [
            record
            for lineage, left in rivals.items()
            if lineage not in lineages
            for record, _ in left
        ]
        return cases + [Case(giver, None, Since.GONE, Since.GONE, record=record) for record in void]

    # The source's own records

    def _match_records(
        self, giver: OfferingSource, records: Sequence[Record]
    ) -> Matching[Record, Offer]:
        projects = {offer.signature.project for offer in giver.offers}

        def signature_of(record: Record) -> Signature:
            # A store that has moved took its project along.
            if record.source_id in giver.ids.continued and len(projects) == 1:
                return record.source._replace(project=next(iter(projects)))
            return record.source

        matching = Matching(records, giver.offers, signature_of, lambda offer: offer.signature)
        matching.by_text().keep_old(giver.may_have_changed)
        matching.by_key(
            lambda record: record.lineage_id, lambda offer: offer.lineage and offer.lineage.id
        )
        matching.by_name()
        if giver.info.is_store:  # A new paste in an old file is no edit of it.
            matching.by_likeness(self._base_sketch, self._offer_sketch)
        return matching

    def _base_sketch(self, record: Record) -> str:
        copy = self.copy_of.get(record)
        return record.sketch or (self.signer.sketch(copy.as_read.text) if copy else "")

    def _offer_sketch(self, offer: Offer) -> str:
        return self.signer.sketch(offer.entry.text)

    def _with_record(
        self, giver: OfferingSource, offer: Offer, record: Record, same_text: Present | None
    ) -> Case:
        present, ancestry = self.copy_of.get(record), self.ancestry
        case = Case(giver, offer, Since.SAME, Since.SAME, Basis.RECORD, record, present, same_text)
        has_new_text = not record.source.has_same_text(offer.signature)
        if has_new_text and ancestry.is_coming_back(giver, offer, already=record.hops):
            return replace(case, copy=Since.EDITED, basis=Basis.WAY_BACK)
        if present is None:
            source = Since.EDITED if has_new_text else Since.SAME
            return replace(
                case, source=source, copy=Since.GONE, is_declined=record.state is State.DECLINED
            )
        if present.is_untouched_for(record):
            is_edited = has_new_text or self._has_new_details(offer, record, present)
            return replace(case, source=Since.EDITED) if is_edited and giver.is_known else case
        if present is not same_text and ancestry.supersedes(giver, offer, present, has_new_text):
            return replace(case, source=Since.EDITED)
        if has_new_text and ancestry.is_older(giver, offer, present):
            return replace(case, copy=Since.EDITED, basis=Basis.OUTDATED)
        # New captions alone must not set an old text beside a person's correction of it.
        return replace(case, source=Since.EDITED if has_new_text else Since.SAME, copy=Since.EDITED)

    def _has_new_details(self, offer: Offer, record: Record, present: Present) -> bool:
        old, new = record.source, offer.signature
        if not old.says_the_same(new) or old.name != new.name:
            return True
        return old.project != new.project and self._comparable(present).project != new.project

    def lost(self, giver: OfferingSource, record: Record) -> Case:
        """Return the case of a record whose entry is gone from the source, or counts as gone."""
        present = self.copy_of.get(record)
        if present is None:
            copy = Since.GONE
        elif present.is_untouched_for(record) or self.ancestry.is_untouched_from(giver, present):
            copy = Since.SAME
        else:
            copy = Since.EDITED
        return Case(giver, None, Since.GONE, copy, Basis.RECORD, record, present)

    # The same text, wherever it came from

    def _same_texts(
        self, giver: OfferingSource, matching: Matching[Record, Offer]
    ) -> dict[Offer, Present]:
        """Find the entry of the target, if any, that already has each offer's text."""
        found = {}
        for offer, record in matching.pairs.items():
            copy = self.copy_of.get(record)
            if (
                copy
                and copy.signature.text == record.copy.text
                and record.source.has_same_text(offer.signature)
            ):
                found[offer] = copy
        rest = [offer for offer in giver.offers if offer not in found]
        if not rest:
            return found
        taken = set(found.values())
        texts = {self.signer.masked_text_hash(offer.entry.text) for offer in rest}
        free = [one for text in texts for one in self._with_text.get(text, ()) if one not in taken]
        free.sort(key=lambda present: present.position)
        own = {self.copy_of[record] for record in matching.pairs.values() if record in self.copy_of}
        same = Matching(free, rest, self._comparable, self._comparable_offer)
        same.by_key(
            lambda present: present in own and (present, self._comparable(present).text),
            lambda offer: (
                offer in matching.pairs
                and (self.copy_of.get(matching.pairs[offer]), self._comparable_offer(offer).text)
            ),
        )
        same.keep_old(lambda present: present not in own).by_text()
        # On its way home, an entry may have lost the name that its project has here.
        same.by_key(
            lambda present: self._comparable(present).text,
            lambda offer: self.ancestry.has_been_here(offer) and self._comparable_offer(offer).text,
        )
        return found | {
            offer: present
            for offer, present in same.pairs.items()
            if not self._has_other_secret(offer, present)
        }

    @cached_property
    def _with_text(self) -> dict[str, list[Present]]:
        found = defaultdict(list)
        for present in self.presents:
            found[self.signer.masked_text_hash(present.as_read.text)].append(present)
        return found

    def _comparable(self, present: Present) -> Signature:
        """Return the signature that an entry of the target would have as an offer."""
        return self.ancestry.comparable(present)

    def _comparable_offer(self, offer: Offer) -> Signature:
        text = self.signer.masked_text_hash(offer.entry.text)
        return offer.signature._replace(text=text, details="", file="")

    def _has_other_secret(self, offer: Offer, present: Present) -> bool:
        """Two texts that differ only in a secret are two texts. An unknown mask may be either."""
        theirs = self._comparable(present).secret
        return bool(theirs and offer.signature.secret and theirs != offer.signature.secret)

    def _with_same_text(self, giver: OfferingSource, offer: Offer, present: Present) -> Case:
        basis = Basis.WAY_BACK if self.ancestry.has_been_here(offer) else Basis.NONE
        return Case(giver, offer, Since.SAME, Since.SAME, basis, None, present, present)

    # Entries that the target has no record of from this source

    def _without_record(
        self, giver: OfferingSource, offers: Sequence[Offer], taken: Collection[Present | None]
    ) -> Iterator[Case]:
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
            present, record = relatives.get(offer), unwanted.get(offer)
            case = (
                self._with_relative(giver, offer, present)
                if present
                else self._without_relative(giver, offer)
            )
            if (
                record
                and case.basis not in (Basis.WAY_BACK, Basis.OUTDATED)
                and case.copy is not Since.SAME
            ):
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
        every = (record for records in self._records.values() for record in records)
        return [
            record
            for record in every
            if record.state in (State.COPY, State.DECLINED)
            if record not in self.copy_of or self.copy_of[record].signature.text != record.copy.text
        ]

    def _match_relatives(
        self, giver: OfferingSource, offers: Sequence[Offer], presents: Sequence[Present]
    ) -> dict[Offer, Present]:
        ancestry = self.ancestry
        matching = Matching(presents, offers, self._comparable, self._comparable_offer)
        matching.by_key(
            lambda present: present.lineage and present.lineage.id, lambda offer: offer.lineage_id
        )
        if any(offer.lineage for offer in matching.new):
            matching.by_key(ancestry.version_of, ancestry.version_left_here)
        if any(offer.signature.name for offer in matching.new):
            matching.by_name()
        found = matching.pairs
        for old, new in ancestry.families(giver, matching.old, matching.new):
            alike = Matching(old, new, self._comparable, self._comparable_offer)
            alike.by_likeness(
                lambda present: self.signer.sketch(present.as_read.text), self._offer_sketch
            )
            found = (
                alike.pairs | found
                if not set(alike.pairs.values()) & set(found.values())
                else found
            )
        return found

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

    def _without_relative(self, giver: OfferingSource, offer: Offer) -> Case:
        if offer.lineage and self.ancestry.is_coming_back(giver, offer):
            return Case(giver, offer, Since.SAME, Since.GONE, Basis.WAY_BACK)
        if offer.lineage and self.ancestry.is_outdated(giver, offer):
            return Case(giver, offer, Since.SAME, Since.GONE, Basis.OUTDATED)
        return Case(giver, offer, Since.NEW, Since.GONE)
