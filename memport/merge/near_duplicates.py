"""Facts that say the same in slightly other words. They go out once, and are decided together.

Only what a run would add is ever left out. An assistant's store is copied as it stands, because
each of its lines has a copy that must follow it through edits.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memport.merge.ancestry import Ancestry
from memport.merge.link import Present
from memport.merge.offer import Offer
from memport.merge.signature import Signature
from memport.merge.steps import Step
from memport.model import Entry
from memport.text import bullets
from memport.text.gist import gist

_NEARLY_THERE = "nearly repeats an entry that is there"


class _Leader(NamedTuple):
    """A fact that is, or will be, decided on its own."""

    headings: tuple[str, ...]  # Only those that say what it is about.
    offer: Offer | None  # It is None for an entry that only the target has.


def without_near_duplicates(
    steps: Sequence[Step], presents: Sequence[Present], ancestry: Ancestry
) -> tuple[list[Step], dict[Offer, Offer]]:
    """Return the steps that remain, and each offer that was left out with the one it repeats."""
    adding = {step: offer for step in steps if (offer := step.case.offer) and _may_go(step, offer)}
    if not adding:
        return list(steps), {}
    leaders = _decided([step for step in steps if step not in adding], presents, ancestry)
    repeats: dict[Offer, Offer] = {}
    there: set[Step] = set()
    for step, offer in sorted(adding.items(), key=lambda pair: _lacks(pair[1].entry)):
        headings = bullets.own_headings(offer.entry.topic)
        alike = leaders[_key(offer.candidate.original, offer.signature)]
        # "Likes tea" under two people's names is two facts.
        leader = next((one for one in alike if headings in ((), one.headings)), None)
        if leader is None:
            alike.append(_Leader(headings, offer))
        elif leader.offer:
            repeats[offer] = leader.offer
        else:
            there.add(step)
    remaining = [
        Step(step.case, "present", _NEARLY_THERE) if step in there else step
        for step in steps
        if adding.get(step) not in repeats
    ]
    return remaining, repeats


def _may_go(step: Step, offer: Offer) -> bool:
    giver, entry = step.case.giver, offer.entry
    is_from_a_chat = giver.is_known and (not giver.info.is_store or giver.info.is_backup)
    is_new = step.outcome == "added" and not step.drops
    return is_new and is_from_a_chat and entry.personal and not entry.is_note


def _decided(
    steps: Iterable[Step], presents: Sequence[Present], ancestry: Ancestry
) -> dict[object, list[_Leader]]:
    """Return the offers that have an outcome of their own, and the entries that stay."""
    leaders: dict[object, list[_Leader]] = defaultdict(list)
    leaving = set()
    for step in steps:
        leaving |= {step.replaces, step.removes}
        if (offer := step.case.offer) and step.outcome and not offer.candidate.hold:
            leader = _Leader(bullets.own_headings(offer.entry.topic), offer)
            leaders[_key(offer.candidate.original, offer.signature)].append(leader)
    for present in presents:
        if present not in leaving:
            leader = _Leader(bullets.own_headings(present.entry.topic), None)
            leaders[_key(present.entry, ancestry.comparable(present))].append(leader)
    return leaders


def _key(entry: Entry, signature: Signature) -> object:
    return gist(entry.text), signature.project, signature.limits


def _lacks(entry: Entry) -> tuple[bool, bool]:
    """Of two wordings, the one that has a heading or a date tells more, so it leads."""
    return not bullets.own_headings(entry.topic), not entry.saved
