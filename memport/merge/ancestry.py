"""What lineage tells about two versions of an entry: if they are related, and which is newer."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property

from memport.merge.last_seen import LastSeen
from memport.merge.ledger.record import Record, State
from memport.merge.link import Present
from memport.merge.offer import Offer, OfferingSource, secret_hash
from memport.merge.signature import Signature, Signer
from memport.model import Hop, Lineage


class Ancestry:
    """Answers for one target. Each hop of a lineage is a store, and the version that it had."""

    def __init__(
        self,
        target_ids: frozenset[str],
        presents: Sequence[Present],
        givers: Sequence[OfferingSource],
        last_seen: LastSeen,
        signer: Signer,
        *,
        by_project: bool,
        takes_all_back: bool,
        keeps_outdated: bool,
    ) -> None:
        """`takes_all_back` lifts the rule of the way back. A backup `keeps_outdated` versions."""
        self.here, self.signer = target_ids, signer
        self._presents, self._last_seen, self._by_project = presents, last_seen, by_project
        self._takes_all_back, self._keeps_outdated = takes_all_back, keeps_outdated
        self._givers = {one: giver for giver in givers for one in giver.ids.every}
        self.comparable = cache(self._comparable)
        self._versions_of = cache(self._find_versions)

    def _comparable(self, present: Present) -> Signature:
        """Return the signature that an entry of the target would have if it were offered."""
        entry, record = present.entry, present.main_record
        own = self.signer.sign(entry, text=self.signer.masked_text_hash(entry.text))
        is_as_given = record and present.carried_version
        return own._replace(
            details="",
            name=record.source.name if record else own.name,
            project=own.project if self._by_project else "",
            file="",
            secret=secret_hash(entry.text, self.signer)
            or (record.source.secret if record and is_as_given else ""),
        )

    def version_of(self, present: Present) -> str:
        return present.carried_version or self.signer.masked_text_hash(present.as_read.text)

    # An offer by itself

    def version_left_here(self, offer: Offer) -> str | None:
        """Return the version that the entry had when it was last copied from the target."""
        hops = offer.lineage.hops if offer.lineage else ()
        return next((version for store, version in reversed(hops) if store in self.here), None)

    def has_been_here(self, offer: Offer) -> bool:
        return self.version_left_here(offer) == offer.version

    def is_coming_back(
        self, giver: OfferingSource, offer: Offer, already: Collection[Hop] = ()
    ) -> bool:
        """Whether an untouched copy is on its way back to a store that it came from.

        A hop that the target has `already` taken in does not count: the entry was reverted to it.
        """
        if self._takes_all_back or giver.info.is_backup or not self.has_been_here(offer):
            return False
        return not any(
            store in self.here and version == offer.version for store, version in already
        )

    def is_outdated(self, giver: OfferingSource, offer: Offer) -> bool:
        if self._takes_all_back or self._keeps_outdated or giver.info.is_backup:
            return False
        return self._is_disowned(offer.lineage, offer.version)

    def _is_disowned(self, lineage: Lineage | None, version: str) -> bool:
        """Whether the store in which a version was written is known to have lost it."""
        hops = lineage.hops if lineage else ()
        author = next((store for store, had in hops if had == version), None)
        versions = self._versions_of(author) if author else None
        return versions is not None and version not in versions

    def _find_versions(self, store_id: str) -> Collection[str] | None:
        if store_id in self.here:
            return self._versions_here
        giver = self._givers.get(store_id)
        if giver and giver.info.is_store and giver.info.is_whole and giver.files_read is None:
            return set(giver.info.versions.split())
        seen = self._last_seen.of(giver.ids.private if giver else store_id)
        return seen.versions if seen else None

    @cached_property
    def _versions_here(self) -> set[str]:
        return set(map(self.version_of, self._presents))

    def hops_to_keep(self, giver: OfferingSource, offer: Offer) -> tuple[Hop, ...]:
        """Return the hops that a new copy inherits. One that is given back starts afresh."""
        if offer.lineage is None:
            return ()
        is_lifted = (self._takes_all_back or giver.info.is_backup) and not self._keeps_outdated
        is_given_back = is_lifted and (
            self.has_been_here(offer) or self._is_disowned(offer.lineage, offer.version)
        )
        return tuple(
            (store, version)
            for store, version in offer.lineage.hops
            if store not in giver.ids.every and not (is_given_back and version == offer.version)
        )

    # An offer and an entry of the target

    def is_untouched_from(self, giver: OfferingSource, present: Present) -> bool:
        """Whether an entry is just as this source once gave it, by any way."""
        return any(
            store in giver.ids.every and version == record.source.text
            for record in present.records
            if record.state is State.COPY and present.is_untouched_for(record)
            for store, version in record.lineage.hops
        )

    def is_older(self, giver: OfferingSource, offer: Offer, present: Present) -> bool:
        """Whether an offer is outdated, or the target's entry is a later edit of it."""
        if self._takes_all_back or giver.info.is_backup:
            return False
        hops = present.lineage.hops if present.lineage else ()
        is_ancestor = any(version == offer.version for _, version in hops)
        return self.is_outdated(giver, offer) or (
            is_ancestor and self.version_of(present) != offer.version
        )

    def supersedes(
        self, giver: OfferingSource, offer: Offer, present: Present, is_news: bool
    ) -> bool:
        """Whether an offer is known to be newer than its relative in the target.

        Only an offer that `is_news` to the target can outdo a version that was put back by hand.
        """
        version = self.version_of(present)
        if giver.info.is_snapshot or version == offer.version:
            return False
        if self._is_disowned(offer.lineage, offer.version):
            return False
        if self.is_untouched_from(giver, present):
            return True
        hops = offer.lineage.hops if offer.lineage else ()
        is_descendant = any(had == version for _, had in hops) and not self.has_been_here(offer)
        is_stale = present.carried_version and self._is_disowned(present.lineage, version)
        return is_news and bool(is_descendant or is_stale)

    def are_related(self, giver: OfferingSource, offer: Offer, present: Present) -> bool:
        if present.lineage and present.lineage.id == offer.lineage_id:
            return True
        is_descendant = self.version_left_here(offer) == self.version_of(present)
        return is_descendant or self._home_of_offer(giver, offer) == self._home_of(present)

    def families(
        self, giver: OfferingSource, presents: Sequence[Present], offers: Sequence[Offer]
    ) -> Iterator[tuple[list[Present], list[Offer]]]:
        """Yield groups within which alike texts may be versions of one entry.

        They began in the same store, and that store has lost the one side's version. Two lines
        that it still has are two entries, however alike they are.
        """
        by_home: dict[str, tuple[list[Present], list[Offer]]] = defaultdict(lambda: ([], []))
        for offer in offers:
            by_home[self._home_of_offer(giver, offer)][1].append(offer)
        for present in presents:
            if (home := self._home_of(present)) in by_home:
                by_home[home][0].append(present)
        for old, new in by_home.values():
            if old:
                yield [one for one in old if self._has_lost_its_root(one.lineage)], new
                yield old, [one for one in new if self._has_lost_its_root(one.lineage)]

    def _has_lost_its_root(self, lineage: Lineage | None) -> bool:
        return lineage is not None and self._is_disowned(lineage, lineage.hops[0][1])

    def _home_of_offer(self, giver: OfferingSource, offer: Offer) -> str:
        return self._one_id(offer.lineage.home if offer.lineage else giver.ids.own)

    def _home_of(self, present: Present) -> str:
        return self._one_id(present.lineage.home) if present.lineage else "here"

    def _one_id(self, store_id: str) -> str:
        """Return the same id for all that a store has had."""
        if store_id in self.here:
            return "here"
        giver = self._givers.get(store_id)
        return giver.ids.own if giver else self._last_seen.current_id(store_id)

    # Other sources that rely on the same copy

    def others_relying_on(self, giver: OfferingSource, present: Present) -> list[Record]:
        return [
            record
            for record in present.records
            if record.source_id not in giver.ids.every
            if record.state in (State.COPY, State.SHARED)
            and record.copy.text == present.signature.text
        ]

    def is_akin(self, giver: OfferingSource, offer: Offer, record: Record) -> bool:
        """Whether a record's entry and an offer have passed the same store."""
        own = self._stores_of(offer.lineage) | {self._one_id(giver.ids.own)}
        return bool(own & self._stores_of(record.lineage))

    def has_passed(self, lineage: Lineage | None, store_id: str) -> bool:
        return self._one_id(store_id) in self._stores_of(lineage)

    def _stores_of(self, lineage: Lineage | None) -> set[str]:
        return {self._one_id(store) for store, _ in lineage.hops} if lineage else set()
