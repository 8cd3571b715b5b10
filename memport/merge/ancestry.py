"""This module uses lineage to tell whether two versions are related, and which is newer.

A lineage lists the stores that an entry has passed, each with the version that it had there. A
version is "disowned" once the store where it was written no longer has it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property

from memport.merge.identity import LEFT_BEHIND
from memport.merge.last_seen import LastSeen
from memport.merge.ledger.record import Record, State
from memport.merge.link import Present
from memport.merge.offer import Offer, OfferingSource, secret_hash
from memport.merge.signature import Signature, Signer
from memport.model import Entry, Hop, Lineage


def _is_later(one: Entry, other: Entry) -> bool:
    """Whether both are versions of a memory that has an id, and `one` was saved after `other`."""
    is_same_memory = one.uuid is not None and one.uuid == other.uuid
    return bool(is_same_memory and one.saved and other.saved and one.saved > other.saved)


class Ancestry:
    """Answers questions about the lineage of one target's entries and of what is offered to it."""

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
        """Set up the answers for a target that has had each of `target_ids` as a source.

        With `takes_all_back`, the target accepts even a version that it once had and has dropped.
        With `keeps_outdated`, as for an archive, it accepts one that another store has dropped.
        """
        self.here, self.signer = target_ids, signer
        self._presents, self._last_seen, self._by_project = presents, last_seen, by_project
        self._takes_all_back, self._keeps_outdated = takes_all_back, keeps_outdated
        self._givers = {one: giver for giver in givers for one in giver.ids.every}
        self.comparable = cache(self._comparable)
        self._versions_of = cache(self._find_versions)

    def _comparable(self, present: Present) -> Signature:
        """Return the signature that an entry of the target would have if it were offered."""
        entry, record = present.entry, present.main_record
        own = self.signer.sign(entry, text=self.signer.portable_hash(entry.text))
        is_as_given = record and present.carried_version
        return own._replace(
            details="",
            name=record.source.name if record else own.name,
            project=own.project if self._by_project else "",
            file="",
            secret=secret_hash(entry.text, self.signer)
            or (record.source.secret if record and is_as_given else ""),
        )

    def comparable_offer(self, offer: Offer) -> Signature:
        """Return the signature of an offer that can be compared with what `comparable` gives."""
        text = self.signer.portable_hash(offer.entry.text)
        return offer.signature._replace(text=text, details="", file="")

    def version_of(self, present: Present) -> str:
        return present.carried_version or self.signer.masked_text_hash(present.as_read.text)

    # An offer by itself

    def version_left_here(self, offer: Offer) -> str | None:
        """Return the version that the entry had when it was last copied from the target."""
        hops = offer.lineage.hops if offer.lineage else ()
        return next((version for store, version in reversed(hops) if store in self.here), None)

    def has_been_here(self, offer: Offer) -> bool:
        """Whether the offer has the very version with which it left the target."""
        return self.version_left_here(offer) == offer.version

    def is_coming_back(
        self, giver: OfferingSource, offer: Offer, already: Collection[Hop] = ()
    ) -> bool:
        """Whether an untouched copy is on its way back to a store that it came from.

        `already` has the hops in the target's record of the entry. If this version is among them,
        the source has reverted to it on purpose, and that counts as an edit.
        """
        if self._takes_all_back or giver.info.is_backup or not self.has_been_here(offer):
            return False
        return not any(
            store in self.here and version == offer.version for store, version in already
        )

    def is_outdated(self, giver: OfferingSource, offer: Offer) -> bool:
        """Whether an offer is refused because its version was dropped where it was written."""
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
        """Return every version that a store holds, or None if that is not known."""
        if store_id in self.here:
            return self._versions_here
        giver = self._givers.get(store_id)
        if giver and giver.info.is_store and giver.info.is_whole and giver.files_read is None:
            return set(giver.info.versions)
        seen = self._last_seen.of(giver.ids.private if giver else store_id)
        return seen.versions if seen else None

    @cached_property
    def _versions_here(self) -> set[str]:
        return set(map(self.version_of, self._presents))

    def hops_to_keep(self, giver: OfferingSource, offer: Offer) -> tuple[Hop, ...]:
        """Return the hops that a new copy inherits.

        A dropped version that is put back on request loses its hops. Otherwise the next run would
        take it for outdated again.
        """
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
        if _is_later(present.entry, offer.entry):
            return True
        return self.is_outdated(giver, offer) or (
            is_ancestor and self.version_of(present) != offer.version
        )

    def supersedes(
        self, giver: OfferingSource, offer: Offer, present: Present, is_news: bool
    ) -> bool:
        """Whether an offer is known to be newer than its relative in the target.

        `is_news` says that the target has not been given this text before. If it has, and now holds
        an older one, a person has put that back, and lineage must not overrule them.
        """
        version = self.version_of(present)
        if giver.info.is_snapshot or version == offer.version:
            return False
        if self._is_disowned(offer.lineage, offer.version):
            return False
        if self.is_untouched_from(giver, present):
            return True
        hops = offer.lineage.hops if offer.lineage else ()
        before = [*offer.earlier, *(had for _, had in hops)]
        is_descendant = version in before and not self.has_been_here(offer)
        is_stale = present.carried_version and (
            self._is_disowned(present.lineage, version) or _is_later(offer.entry, present.entry)
        )
        return is_news and bool(is_descendant or is_stale)

    def are_related(self, giver: OfferingSource, offer: Offer, present: Present) -> bool:
        """Whether the two are versions of one entry, or at least began in the same store."""
        if present.lineage and present.lineage.id == offer.lineage_id:
            return True
        is_descendant = self.version_of(present) in (self.version_left_here(offer), *offer.earlier)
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
        """Whether the store that a lineage began in no longer has its first version."""
        return lineage is not None and self._is_disowned(lineage, lineage.hops[0][1])

    def _home_of_offer(self, giver: OfferingSource, offer: Offer) -> str:
        return self._one_id(offer.lineage.home if offer.lineage else giver.ids.own)

    def _home_of(self, present: Present) -> str:
        return self._one_id(present.lineage.home) if present.lineage else "here"

    def _one_id(self, store_id: str) -> str:
        """Return one id for a store, whichever of its present or earlier ids is given."""
        if store_id in self.here:
            return "here"
        giver = self._givers.get(store_id)
        return giver.ids.own if giver else self._last_seen.current_id(store_id)

    # Other sources that rely on the same copy

    def others_relying_on(self, giver: OfferingSource, present: Present) -> list[Record]:
        """Return the records of the other sources that gave this entry's present text."""
        return [
            record
            for record in present.records
            # A store that this one has left behind must not stop a correction or a prune.
            if record.source_id.removesuffix(LEFT_BEHIND) not in giver.ids.every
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
