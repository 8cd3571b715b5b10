"""A store that was restored or moved leaves the earlier one behind, which may still be in use.

That one has the old text of all that has been corrected or forgotten since. So a record notes the
version that each earlier store had, and outlives its entry for that alone.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from memport.merge.identity import LEFT_BEHIND
from memport.merge.last_seen import LastSeen
from memport.merge.ledger.record import NOTHING, Record, State
from memport.merge.link import Present
from memport.merge.offer import Offer, OfferingSource
from memport.merge.steps import Step
from memport.model import Hop, digest

_STORES_KEPT = 4  # A record remembers so many earlier stores.


def _taken_over(giver: OfferingSource, records: Sequence[Record]) -> list[tuple[Record, str]]:
    """Return the records that a later store has inherited from a source, with what that had."""
    return [
        (record, version)
        for record in records
        for store, version in record.inherited
        if store == giver.ids.own and record.source_id not in giver.ids.every
    ]


def shares_left_behind(giver: OfferingSource, records: Sequence[Record]) -> list[Record]:
    """Return a base for each entry that a source still has in common with a later store.

    That store took the source's records, so the first run since would not know an edit without.
    """
    own = giver.ids.own + LEFT_BEHIND
    taken = _taken_over(giver, records)
    if not taken or any(record.source_id == own for record in records):
        return []
    shared = {"state": State.SHARED, "inherited": (), "sketch": "", "hidden_fields": {}}
    return [
        record.but(source_id=own, source=record.source._replace(secret=""), **shared)
        for record, version in taken
        if record.state is State.COPY and version == record.source.text
    ]


def apart_if_left_behind(
    giver: OfferingSource, records: Sequence[Record], presents: Sequence[Present]
) -> OfferingSource:
    """Give a source another id if a later store has taken over its copies.

    Under its own id, that store would take its new copies over too, and prune them.
    """
    ids = giver.ids
    heirs = {record.source_id for record, _ in _taken_over(giver, records)}
    if not heirs:
        return giver
    own = ids.own + LEFT_BEHIND
    offers = [replace(offer, source_id=own) for offer in _in_later_project(giver, heirs, presents)]
    return replace(giver, ids=ids._replace(own=own, tracked=own), offers=offers)


def _in_later_project(
    giver: OfferingSource, heirs: Collection[str], presents: Sequence[Present]
) -> Iterator[Offer]:
    """Yield the offers of a store of one project, under the path that the project has now."""
    later = {
        record.source.project: present.entry.project
        for present in presents
        for record in present.records
        if record.source_id in heirs and record.source.project and present.entry.project
    }
    for offer in giver.offers:
        if len(later) == 1 and offer.entry.project and not giver.info.has_many_projects:
            [(key, project)] = later.items()
            candidate = offer.candidate.with_entry(offer.entry.but(project=project))
            signature = offer.signature._replace(project=key)
            yield replace(offer, candidate=candidate, signature=signature)
        else:
            yield offer


class Inheritance:
    """Keeps in one target's ledger what the stores that were left behind had."""

    def __init__(self, records: Sequence[Record], last_seen: LastSeen) -> None:
        self._records, self._last_seen = records, last_seen
        self._retired = {one.inherited for one in records if one.state is State.RETIRED}

    def steps(self, giver: OfferingSource, steps: Sequence[Step]) -> Iterator[Step]:
        """Yield a source's steps, with records that say what it has inherited."""
        earlier = sorted(one for one in giver.ids.continued if not self._last_seen.is_gone(one))
        is_first = earlier and all(one.source_id != giver.ids.own for one in self._records)
        for step in steps:
            old, offer = step.case.record, step.case.offer
            inherited = old.inherited if old and not old.kept_by else ()
            if old and old.source_id in earlier and not old.is_rival:
                inherited = (*inherited, (old.source_id, old.source.text))
            elif is_first and offer and not old:
                inherited = tuple((store, offer.version) for store in earlier)
            yield self._with(step, inherited[-_STORES_KEPT:]) if inherited else step

    def _with(self, step: Step, inherited: tuple[Hop, ...]) -> Step:
        written = step.written_record and step.written_record.but(inherited=inherited)
        keeps = [one if one.is_rival else one.but(inherited=inherited) for one in step.keeps]
        is_last = step.case.record in step.drops and not (written or keeps)
        if is_last and inherited not in self._retired:
            self._retired.add(inherited)
            source_id, lineage_id = step.case.giver.ids.own, digest(str(inherited))[:12]
            keeps = [
                Record(source_id, lineage_id, NOTHING, state=State.RETIRED, inherited=inherited)
            ]
        return replace(step, written_record=written, keeps=keeps)
