"""This module reads the planned files back, so that nothing is written that would lose an entry."""

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from memport.causes import advising
from memport.contract import Located, Target
from memport.errors import TargetError
from memport.merge.ledger.record import Record, hidden_fields
from memport.merge.link import Present
from memport.merge.match import Matching
from memport.merge.signature import Signature, Signer
from memport.merge.steps import Step
from memport.model import Entry, map_text, normalise
from memport.phrases import excerpt
from memport.secrets import mask
from memport.text import links, relative_links


class WouldHideError(TargetError):
    """The planned files lack an entry that the target has now, and is meant to keep."""


class ReadBack(NamedTuple):
    """Where each entry stands in the planned files. One that did not come back is missing."""

    written: dict[Step, Located]
    staying: dict[Present, Located]


def read_back(
    target: Target, staying: Sequence[Present], writing: Sequence[Step], signer: Signer
) -> ReadBack:
    """Find, word for word, what was there before and what is new in a target opened afresh."""
    sign = _signatures(target.located, staying, writing, signer).__getitem__
    # What has not moved goes first, so that a new entry with the same text cannot take its place.
    old: Matching[Located, Present] = Matching(target.located, staying, sign, sign)
    old.by_key(sign, sign)
    moved_or_new: list[Present | Step] = [*old.new, *writing]
    found = Matching(old.old, moved_or_new, sign, sign).by_text(anywhere=True).pairs
    kept = {one: old.pairs.get(one) or found.get(one) for one in staying}
    for present, back in kept.items():
        if back is None:
            _refuse_to_hide(target, present.as_read)
    return ReadBack(
        {step: found[step] for step in writing if step in found},
        {present: back for present, back in kept.items() if back},
    )


def _signatures(
    read: Sequence[Located], staying: Sequence[Present], writing: Sequence[Step], signer: Signer
) -> dict[object, Signature]:
    """Return a signature of each exact wording. Its other fields are set only if that repeats."""
    found: dict[object, Entry] = {one: one.entry for one in read}
    wanted: dict[object, Entry] = {one: one.as_read for one in staying}
    wanted |= {step: step.writes for step in writing if step.writes}
    entries = found | wanted
    wordings = {one: _wording(entry) for one, entry in entries.items()}
    counts = (Counter(map(wordings.__getitem__, side)) for side in (found, wanted))
    repeated = {wording for side in counts for wording, times in side.items() if times > 1}
    return {
        one: signer.sign(entries[one], text=wording) if wording in repeated else Signature(wording)
        for one, wording in wordings.items()
    }


def _wording(entry: Entry) -> str:
    """A target spells the paths in links from its own folders, so those may differ."""
    return relative_links.without_paths(normalise(entry.text))


def _refuse_to_hide(target: Target, entry: Entry) -> None:
    """Raise `TargetError` for an entry that was there before, and no longer reads back."""
    # Two kinds of line rightly stop being entries: a broken link whose file now exists, and a
    # bold line that has become the heading of a list.
    if not (entry.text.startswith("**") or links.pointers(entry.text, str)):
        place = target.workspace.source.where(entry.origin.file, entry.origin.line)
        cause = f'writing here would hide "{excerpt(entry.text)}"'
        raise WouldHideError(advising(f"{place}: {cause}", "Name another place with -o."))


def with_copy(
    record: Record, entry: Entry, located: Located, signer: Signer, *, may_hold_secrets: bool
) -> Record:
    """Return a record that knows how its entry reads back, and which fields did not."""
    back = located.entry
    # A note that is read without its name can be known only by its words.
    may_lose_its_name = entry.is_note and (located.is_in_block or not back.is_note)
    return record.but(
        copy=signer.sign(back),
        masked_copy=signer.sign_masked(back) if may_hold_secrets else None,
        sketch=record.sketch or (signer.sketch(back.text) if may_lose_its_name else ""),
        hidden_fields=hidden_fields(entry, back),
        header=located.header and map_text(dict(located.header), mask),
    )


def following(
    records: Sequence[Record], staying: Mapping[Present, Located], signer: Signer
) -> list[Record]:
    """Return the records, brought up to date with the copies that the layout has had to move."""
    followed: dict[object, tuple[Present, Located | None]] = {}
    for present, back in staying.items():
        if not present.records or _place_of(back.entry) == _place_of(present.as_read):
            continue
        for record in present.records:
            # In its new place, an edited copy might pass for untouched.
            followed[_key(record)] = present, back if present.is_untouched_for(record) else None
    if not followed:
        return list(records)
    return [
        _followed(record, *followed[_key(record)], signer) if _key(record) in followed else record
        for record in records
    ]


_place_of = attrgetter("origin.file", "topic", "title", "hook", "project", "paths")
_key = attrgetter("source_id", "lineage_id", "state")


def _followed(record: Record, present: Present, back: Located | None, signer: Signer) -> Record:
    if back is None:
        return record.but(copy=record.copy._replace(details="edited"))
    return with_copy(record, present.entry, back, signer, may_hold_secrets=True)
