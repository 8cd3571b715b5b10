"""This module makes the steps of all of a run's sources agree about one target.

A text that is offered twice is added once. No entry is changed twice, or removed while another
source needs it.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from memport.causes import Cause
from memport.merge.candidate import Result
from memport.merge.case import Case
from memport.merge.decide import Since
from memport.merge.inheritance import Inheritance
from memport.merge.ledger.record import Record, State
from memport.merge.link import Present
from memport.merge.near_duplicates import without_near_duplicates
from memport.merge.offer import Offer, OfferingSource
from memport.merge.relate import Relating
from memport.merge.steps import Step, Stepping, unwritten
from memport.model import normalise
from memport.patterns import pattern
from memport.text import bullets, relative_links

_MARKER = pattern(r"^\s*(?:[-*+]|#+|\d+[.)]) ")
_REPEAT = Cause.REPEAT.worded("repeats an earlier entry")
_OUTDATED = "another source has a later version"
_BUSY = "another source changes the same entry in this run; run again to take it"


class Settled(NamedTuple):
    """The steps for one target, and the offers that need no step of their own."""

    steps: Sequence[Step]
    repeats: Mapping[Offer, Offer]  # Each offer that repeats another, with the first.
    # The records of other sources that rely on what a step writes.
    sharers: Mapping[Step, Sequence[Record]]
    own_already: Sequence[Offer] = ()  # These were read from the target's own files.

    def records_written_by(self, step: Step) -> list[Record]:
        return [step.written_record, *self.sharers.get(step, ())] if step.written_record else []

    def records_kept(self, before: Iterable[Record]) -> list[Record]:
        """Return what a ledger holds after the steps, apart from the records of what they write."""
        dropped = {record for step in self.steps for record in step.drops}
        kept = [record for record in before if record not in dropped]
        return kept + [record for step in self.steps for record in step.keeps]

    def without(self, unfit: Mapping[Step, str]) -> "Settled":
        """Return the same steps, with the `unfit` ones held, each for its reason."""
        steps = (unwritten(one.case, unfit[one]) if one in unfit else one for one in self.steps)
        # The larger entry that was to take a copy's place may be among them.
        kept = [Step(one.case, is_stale=True) if one.is_absorbed else one for one in steps]
        return self._replace(steps=kept)

    def results(self) -> dict[int, Result]:
        found = {
            offer.candidate.number: Result(offer.candidate.original, step.outcome, step.reason)
            for step in self.steps
            if (offer := step.case.offer) and step.outcome
        }
        for offer in self.own_already:
            found[offer.candidate.number] = Result(offer.candidate.original, "present")
        # A repeat within one source may be of an entry that itself repeats another source's.
        for offer, first in reversed(list(self.repeats.items())):
            _, outcome, reason = found[first.candidate.number]
            original = offer.candidate.original
            if outcome != "held":
                outcome, reason = "present", _REPEAT
            found[offer.candidate.number] = Result(original, outcome, reason)
        return found

    def pruned(self) -> list[Result]:
        return [
            Result(step.removes.entry, "pruned", _why_removed(step))
            for step in self.steps
            if step.removes and step.case.offer is None
        ]


def _why_removed(step: Step) -> str:
    if step.is_absorbed:
        return "now a part of another entry"
    return "may no longer go there" if step.is_barred else "no longer in the source"


def settle(
    givers: Sequence[OfferingSource],
    relating: Relating,
    stepping: Stepping,
    target_files: Callable[[], Collection[str]],
    *,
    keeps_every_wording: bool,
    inheritance: Inheritance | None = None,
) -> Settled:
    """Decide every offer and every record of the sources. `target_files` are real paths."""
    steps: list[Step] = []
    repeats: dict[Offer, Offer] = {}
    own_already: list[Offer] = []
    for giver in givers:
        reflected = {offer for offer in giver.offers if _is_reflection(giver, offer, target_files)}
        own_already += reflected
        offers = [offer for offer in giver.offers if offer not in reflected]
        own_repeats = _repeats_within(offers)
        repeats |= own_repeats
        giver = replace(giver, offers=[offer for offer in offers if offer not in own_repeats])
        handed_over = _emptied_files(giver, relating) if reflected else ()
        own = [
            step
            for case in relating.cases(giver)
            if case.offer or not (case.record and case.record.source.file in handed_over)
            for step in _steps_of(case, relating, stepping)
        ]
        own = list(_without_absorbed(own))
        steps += inheritance.steps(giver, own) if inheritance else own
    steps.sort(
        key=lambda step: step.case.offer.candidate.number if step.case.offer else float("inf")
    )
    sharers: dict[Step, list[Record]] = {}
    if len(givers) > 1:
        steps = list(_adding_once(_only_the_latest(steps), repeats, sharers))
    steps = list(_agreeing(steps))
    if not keeps_every_wording:
        steps, nearly = without_near_duplicates(steps, relating.presents, relating.ancestry)
        repeats |= nearly
    return Settled(steps, repeats, sharers, own_already)


def _only_the_latest(steps: Sequence[Step]) -> list[Step]:
    """Where exports have several versions of a memory with an id, write only the latest."""
    entries = {step: step.case.offer.entry for step in steps if step.case.offer}
    dated = {step: one for step, one in entries.items() if one.uuid and one.saved}
    latest = {one.uuid: one for one in sorted(dated.values(), key=lambda one: one.saved or "")}
    outdated = {
        step
        for step, one in dated.items()
        if step.writes and one.saved != latest[one.uuid].saved and one.id != latest[one.uuid].id
    }
    return [unwritten(step.case, _OUTDATED) if step in outdated else step for step in steps]


def _is_reflection(
    giver: OfferingSource, offer: Offer, target_files: Callable[[], Collection[str]]
) -> bool:
    """Whether a source reads its own entry's copy, because it imports the target's file."""
    provenance = offer.candidate.original.provenance
    hops = offer.lineage.hops if offer.lineage else ()
    if not (provenance and any(store in giver.ids.every for store, _ in hops)):
        return False
    return os.path.realpath(os.path.join(giver.info.place, provenance.file)) in target_files()


def _emptied_files(giver: OfferingSource, relating: Relating) -> set[str]:
    """Return the hashes of the source's files that have no entry of their own.

    A file that is cut down to an import of the target has handed its text over, and not lost it.
    """
    with_entries = {offer.signature.file for offer in giver.offers}
    return set(map(relating.signer.short_hash, giver.info.files)) - with_entries


def _without_absorbed(steps: Sequence[Step]) -> Iterator[Step]:
    """Remove the copies whose every line is now part of a larger entry from the same file."""
    lines_by_file: dict[str, list[set[str]]] = defaultdict(list)
    for step in steps if any(step.is_stale for step in steps) else ():
        if step.writes and step.case.offer and "\n" in step.writes.text:
            lines = _lines(step.writes.text)
            for file in (step.case.offer.signature.file, ""):  # An old record names no file.
                lines_by_file[file].append(lines)
    for step in steps:
        record, copy = step.case.record, step.case.present
        if step.is_stale and not (step.is_barred or step.case.kept_by) and record and copy:
            old = _lines(copy.as_read.text)
            if any(old <= new for new in lines_by_file.get(record.source.file, ())):
                step = replace(step, is_stale=False, removes=copy, drops=[record], is_absorbed=True)
        yield step


def _lines(text: str) -> set[str]:
    lines = relative_links.without_paths(text).split("\n")
    return {_MARKER.sub("", line).strip() for line in lines} - {""}


def _same_memory(offer: Offer) -> tuple[str, ...]:
    return normalise(offer.candidate.original.text), offer.signature.project, offer.signature.limits


def _repeats_within(offers: Sequence[Offer]) -> dict[Offer, Offer]:
    """Return each offer that repeats an earlier one of its source, with that earlier one.

    The same text is no repeat in another note, or under a heading that names another subject.
    """
    if len({offer.version for offer in offers}) == len(offers):
        return {}
    firsts: dict[object, Offer] = {}
    repeats = {}
    for offer in offers:
        entry, key = offer.entry, (_same_memory(offer), offer.candidate.hold)
        place = entry.file or (*bullets.subject(entry.topic), *filter(None, [entry.title]))
        first = firsts.setdefault(key, offer)
        if place:
            first = firsts.setdefault((key, place), offer)
        if first is not offer:
            repeats[offer] = first
    return repeats


def _steps_of(case: Case, relating: Relating, stepping: Stepping) -> list[Step]:
    """Return a case's step, and a second that prunes its copy if it may no longer go here."""
    step, record = stepping.step(case), case.record
    hold = case.offer.candidate.hold if case.offer else None
    if not (hold and record and case.present and hold.counts_as_gone):
        return [step]
    lost = replace(stepping.step(relating.lost(case.giver, record)), is_barred=True)
    if lost.removes and lost.removes is case.same_text:
        step = unwritten(replace(case, same_text=None), hold.reason)
    return [step, lost] if lost.case.copy is Since.SAME else [step]


def _adding_once(
    steps: Iterable[Step], repeats: dict[Offer, Offer], sharers: dict[Step, list[Record]]
) -> Iterator[Step]:
    """Yield the steps, apart from those that add a text which another source adds too.

    Each of those is noted in `repeats`. If it is from a store, its record goes in `sharers`.
    """
    firsts: dict[object, Step] = {}
    for step in steps:
        offer = step.case.offer
        if not (offer and step.outcome == "added" and step.written_record and not step.drops):
            yield step
            continue
        first = firsts.setdefault(_same_memory(offer), step)
        if first.case.giver is step.case.giver:
            yield step
        elif first.case.offer:
            repeats[offer] = first.case.offer
            if step.case.giver.info.is_store:
                sharers.setdefault(first, []).append(step.written_record.but(state=State.SHARED))


def _agreeing(steps: Sequence[Step]) -> Iterator[Step]:
    """Change each entry of the target once at most, and remove none that an offer relies on."""
    needed = {step.case.same_text for step in steps if step.outcome == "present"}
    needed |= {step.replaces for step in steps}
    changed: set[Present | None] = set()
    for step in steps:
        if not (step.replaces or step.removes):
            yield step
        elif step.replaces and step.replaces in changed:
            yield unwritten(step.case, _BUSY)
        elif step.removes and (step.removes in needed or step.removes in changed):
            yield replace(step, removes=None)
        else:
            changed |= {step.replaces, step.removes}
            yield step
