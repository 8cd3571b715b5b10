"""This module finds each entry's base, and how the entry and its copy have changed since.

The base is the target's record for the source, if there is one. If not, `same_text.py` and
`unrecorded.py` look for the entry by its text and by its lineage.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from memport.merge.ancestry import Ancestry
from memport.merge.case import Basis, Case
from memport.merge.decide import Since
from memport.merge.identity import LEFT_BEHIND
from memport.merge.ledger.record import Record, State
from memport.merge.link import Present
from memport.merge.match import Matching
from memport.merge.offer import Offer, OfferingSource
from memport.merge.same_text import SameTexts
from memport.merge.signature import Signature
from memport.merge.unrecorded import Unrecorded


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
        by_source = [record for own in self._records.values() for record in own]
        self._same_texts = SameTexts(presents, self.copy_of, ancestry)
        self._unrecorded = Unrecorded(presents, by_source, self.copy_of, ancestry)

    def cases(self, giver: OfferingSource) -> list[Case]:
        """Return a case for each of a source's offers, and for each record that it has lost."""
        if not (self.presents or self._records):
            return [self._unrecorded.without_relative(giver, offer) for offer in giver.offers]
        own = [
            record
            for source_id in sorted(giver.ids.every)
            for record in self._records.get(source_id, ())
            if record.state is not State.RETIRED
        ]
        rivals = defaultdict(list)
        for record in own:
            if record.is_rival:
                rivals[record.lineage_id].append((record, self.copy_of.get(record)))
        # These records relied on another source's copy, which has gone. They are dropped.
        void = [
            one
            for one in own
            if one.state in (State.SHARED, State.RELEASED) and one not in self.copy_of
        ]
        main = [record for record in own if not record.is_rival and record not in void]
        matching = self._match_records(giver, main)
        same = self._same_texts.find(giver, matching)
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
        cases += self._unrecorded.cases(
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

    def _match_records(
        self, giver: OfferingSource, records: Sequence[Record]
    ) -> Matching[Record, Offer]:
        """Pair a source's records with its offers: by text, lineage, name, and then likeness."""
        projects = {offer.signature.project for offer in giver.offers}
        is_left_behind = giver.ids.own.endswith(LEFT_BEHIND) and not giver.info.has_many_projects

        def signature_of(record: Record) -> Signature:
            # A store that has moved has a new project path, so its records get that one too.
            has_moved = is_left_behind or record.source_id in giver.ids.continued
            if has_moved and len(projects) == 1:
                return record.source._replace(project=next(iter(projects)))
            return record.source

        def by_lineage() -> None:
            matching.by_key(
                lambda record: record.lineage_id,
                lambda offer: (offer.lineage or offer.entry.uuid) and offer.lineage_id,
            )

        settled = [offer for offer in giver.offers if not offer.is_contested]
        matching = Matching(records, settled, signature_of, lambda offer: offer.signature)
        matching.by_text().keep_old(giver.may_have_changed)
        by_lineage()
        matching.by_name()
        if giver.info.is_store:  # In a paste, a like text may as well be another entry.
            matching.by_likeness(self._base_sketch, self._offer_sketch)
        # A conflict's newcomer goes last, since it may have the text that its rival once had.
        matching.new += [offer for offer in giver.offers if offer.is_contested]
        matching.by_text()
        by_lineage()
        return matching.by_name()

    def _base_sketch(self, record: Record) -> str:
        copy = self.copy_of.get(record)
        return record.sketch or (self.signer.sketch(copy.as_read.text) if copy else "")

    def _offer_sketch(self, offer: Offer) -> str:
        """A copy of the target's own entry is no edit of another one, however alike they are."""
        ancestry, lineage = self.ancestry, offer.lineage
        if lineage and lineage.home in ancestry.here and ancestry.has_been_here(offer):
            return ""
        return self.signer.sketch(offer.entry.text)

    def _with_record(
        self, giver: OfferingSource, offer: Offer, record: Record, same_text: Present | None
    ) -> Case:
        """Return the case of an offer that the target has had from this source before."""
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
        if record.source_id in giver.ids.continued and offer.version in record.earlier:
            # The store was restored from a snapshot that is older than the correction.
            return replace(case, copy=Since.EDITED, basis=Basis.OUTDATED)
        if present.is_untouched_for(record):
            is_edited = has_new_text or self._has_new_details(offer, record, present)
            return replace(case, source=Since.EDITED) if is_edited and giver.is_known else case
        if present is not same_text and ancestry.supersedes(giver, offer, present, has_new_text):
            return replace(case, source=Since.EDITED)
        if has_new_text and ancestry.is_older(giver, offer, present):
            return replace(case, copy=Since.EDITED, basis=Basis.OUTDATED)
        # Only new text counts here. A new title must not put the old text beside a person's edit.
        return replace(case, source=Since.EDITED if has_new_text else Since.SAME, copy=Since.EDITED)

    def _has_new_details(self, offer: Offer, record: Record, present: Present) -> bool:
        old, new = record.source, offer.signature
        if not old.says_the_same(new) or old.name != new.name:
            return True
        return (
            old.project != new.project and self.ancestry.comparable(present).project != new.project
        )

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

    def _with_same_text(self, giver: OfferingSource, offer: Offer, present: Present) -> Case:
        basis = Basis.WAY_BACK if self.ancestry.has_been_here(offer) else Basis.NONE
        return Case(giver, offer, Since.SAME, Since.SAME, basis, None, present, present)
