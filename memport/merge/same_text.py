"""This module finds the offers whose text a target already has, wherever that text came from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from memport.merge.ancestry import Ancestry
from memport.merge.ledger.record import Record
from memport.merge.link import Present
from memport.merge.match import Matching
from memport.merge.offer import Offer, OfferingSource
from memport.text.relative_links import may_lead_alike


class SameTexts:
    """Looks up one target's entries by their text. Each serves at most one offer of a source."""

    def __init__(
        self, presents: Sequence[Present], copy_of: Mapping[Record, Present], ancestry: Ancestry
    ) -> None:
        self.presents, self.copy_of = presents, copy_of
        self.ancestry, self.signer = ancestry, ancestry.signer

    def find(
        self, giver: OfferingSource, matching: Matching[Record, Offer]
    ) -> dict[Offer, Present]:
        """Find the entry of the target, if any, that already has each offer's text."""
        found = {}
        for offer, record in matching.pairs.items():
            copy = self.copy_of.get(record)
            is_as_written = copy and copy.signature.text == record.copy.text
            if copy and is_as_written and record.source.has_same_text(offer.signature):
                found[offer] = copy
        rest = [offer for offer in giver.offers if offer not in found]
        if not rest:
            return found
        taken = set(found.values())
        texts = {self.signer.portable_hash(offer.entry.text) for offer in rest}
        free = [one for text in texts for one in self._with_text.get(text, ()) if one not in taken]
        free.sort(key=lambda present: present.position)
        copies = {offer: self.copy_of.get(record) for offer, record in matching.pairs.items()}
        own = set(copies.values())
        of_present, of_offer = self.ancestry.comparable, self.ancestry.comparable_offer
        same = Matching(free, rest, of_present, of_offer)
        # An offer's own copy goes first, and serves no other offer.
        same.by_key(
            lambda present: present in own and (present, of_present(present).text),
            lambda offer: offer in copies and (copies[offer], of_offer(offer).text),
        )
        same.keep_old(lambda present: present not in own).by_text()
        # An entry that comes back may have lost its project's name, so its text alone decides.
        same.by_key(
            lambda present: of_present(present).text,
            lambda offer: self.ancestry.has_been_here(offer) and of_offer(offer).text,
        )
        return found | {
            offer: present
            for offer, present in same.pairs.items()
            if not self._has_other_secret(offer, present)
            and may_lead_alike(offer.entry.text, present.as_read.text)
        }

    @cached_property
    def _with_text(self) -> dict[str, list[Present]]:
        found = defaultdict(list)
        for present in self.presents:
            found[self.signer.portable_hash(present.as_read.text)].append(present)
        return found

    def _has_other_secret(self, offer: Offer, present: Present) -> bool:
        """Two texts that differ only in a secret are two texts. An unknown mask may be either."""
        theirs = self.ancestry.comparable(present).secret
        return bool(theirs and offer.signature.secret and theirs != offer.signature.secret)
