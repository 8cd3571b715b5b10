"""This module finds which of a store's entries are the copies that its ledger knows.

A copy carries no marker, and a person may have moved or edited it. So it is found by its text
first, and then by its lineage, its name or its likeness.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from memport.merge.ledger.record import NOTHING, Record, State, fields_to_restore
from memport.merge.match import Matching
from memport.merge.signature import Signature, Signer
from memport.model import Entry, Lineage


@dataclass(eq=False)
class Present:
    """An entry that is in a store now. With no records, it is a person's or the assistant's."""

    position: int  # Its place among the store's entries.
    as_read: Entry
    signature: Signature
    records: Sequence[Record] = ()

    def is_untouched_for(self, record: Record) -> bool:
        return record.copy.says_the_same(self.signature)

    @cached_property
    def main_record(self) -> Record | None:
        """The record that best tells where the entry's present text came from."""
        telling = [one for one in self.records if one.source != NOTHING]
        if len(telling) < 2:
            return telling[0] if telling else None
        return max(
            telling,
            key=lambda one: (
                one.copy.text == self.signature.text,
                one.state is State.COPY,
                len(one.hops),
            ),
        )

    @property
    def lineage(self) -> Lineage | None:
        """The lineage of the entry, if it is a copy."""
        return self.main_record.lineage_of(self.signature.text) if self.main_record else None

    @property
    def carried_version(self) -> str | None:
        """The version that its source gave, as long as nobody has edited the text."""
        record = self.main_record
        return record.source.text if record and record.copy.text == self.signature.text else None

    @property
    def version(self) -> str:
        return self.carried_version or self.signature.text

    @property
    def hidden_fields(self) -> Mapping[str, Any]:
        record = self.main_record
        if record is None:
            return {}
        return fields_to_restore(self.as_read, record, is_untouched=self.is_untouched_for(record))

    @cached_property
    def entry(self) -> Entry:
        """The entry with the fields that its store cannot show."""
        fields = self.hidden_fields
        return self.as_read.but(**fields) if fields else self.as_read


def link(
    records: Sequence[Record], entries: Sequence[Entry], outside: Collection[int], signer: Signer
) -> list[Present]:
    """Give each entry its records. Those at the `outside` positions are never copies."""
    signatures = [signer.sign(entry) for entry in entries]
    inside = dict.fromkeys(n for n in range(len(entries)) if n not in outside)
    found: dict[int, list[Record]] = defaultdict(list)

    def matching(old: Sequence[Record], positions: Iterable[int]) -> Matching[Record, int]:
        return Matching(old, positions, lambda record: record.copy, signatures.__getitem__)

    def take(done: Matching[Record, int]) -> list[Record]:
        for position, record in done.pairs.items():
            found[position].append(record)
        return done.old

    # Each copy gets an entry of its own if there is one, and otherwise shares another source's.
    owners = [record for record in records if record.state is State.COPY]
    shares = [record for record in records if record.state in (State.SHARED, State.RELEASED)]
    left = take(matching(owners, inside).by_text(anywhere=True)) + shares
    rivals = [record for record in records if record.is_rival]
    with_text = defaultdict(list)
    for n, signature in enumerate(signatures) if left or rivals else ():
        with_text[signature.text].append(n)

    def same_text(own: Sequence[Record], positions: Collection[int]) -> list[Record]:
        same = {n for record in own for n in with_text.get(record.copy.text, ()) if n in positions}
        source_id = own[0].source_id
        free = [
            n for n in sorted(same) if all(one.source_id != source_id for one in found.get(n, ()))
        ]
        return take(matching(own, free).by_text(anywhere=True))

    @cache
    def files() -> set[str]:
        return {signature.file for signature in signatures}

    def is_one_line(n: int) -> bool:
        said = [line for line in entries[n].text.split("\n") if line and line[0] != "#"]
        return entries[n].is_note and len(said) == 1

    def edited(lost: Sequence[Record], positions: Iterable[int]) -> None:
        rest = matching(lost, list(_may_be_edits(lost, positions, found)))
        rest.by_key(
            lambda record: record.lineage_id,
            lambda n: found[n][0].lineage_id if n in found else None,
        )
        sketches = (lambda record: record.sketch), (lambda n: signer.sketch(entries[n].text))
        rest.by_name().by_likeness(*sketches).by_likeness_without_label(*sketches)
        # A file with one fact reads as a note, once it has another name and another header.
        rest.keep_old(lambda record: bool(record.header) and record.copy.file not in files())
        take(
            rest.by_likeness_anywhere(
                sketches[0], lambda n: sketches[1](n) if is_one_line(n) else ""
            )
        )

    # Rivals are matched before edited copies, or a rival could be mistaken for such an edit.
    # Unlike a copy, a rival may be in a person's own prose.
    anywhere = range(len(entries))
    lost_copies = [one for own in _by_source(left).values() for one in same_text(own, inside)]
    lost_copies = _follow_corrections(lost_copies, found)
    for own in _by_source(rivals).values():
        if lost := same_text(own, anywhere):
            edited(lost, anywhere)
    for lost in _by_source([one for one in lost_copies if one.state is State.COPY]).values():
        edited(lost, inside)
    return [Present(n, entry, signatures[n], found.get(n, ())) for n, entry in enumerate(entries)]


def _follow_corrections(lost: Sequence[Record], found: dict[int, list[Record]]) -> list[Record]:
    """Give a record the entry that another source has put in its copy's place. Return the rest."""
    corrected = {
        (text, record.copy.project): position
        for position, records in (found.items() if lost else ())
        for record in records
        for text in record.earlier
    }
    rest = []
    for record in lost:
        position = corrected.get((record.copy.text, record.copy.project))
        if position is None or any(one.source_id == record.source_id for one in found[position]):
            rest.append(record)
        else:
            found[position].append(record)
    return rest


def _by_source(records: Sequence[Record]) -> dict[str, list[Record]]:
    grouped = defaultdict(list)
    for record in records:
        grouped[record.source_id].append(record)
    return grouped


def _may_be_edits(
    lost: Sequence[Record], positions: Iterable[int], found: Mapping[int, Sequence[Record]]
) -> Iterator[int]:
    """Yield the entries that may be edits of one source's lost copies.

    Another source's copy is one only if it has the same lineage, or if it was a rival before.
    """
    source_id = lost[0].source_id
    lineages = {record.lineage_id for record in lost}
    rivals = {record.copy.name for record in lost if record.is_rival} - {""}
    for position in positions:
        known = found.get(position, ())
        if any(record.source_id == source_id for record in known):
            continue
        is_no_copy = all(record.is_rival for record in known)
        if is_no_copy or any(
            one.lineage_id in lineages or one.copy.name in rivals for one in known
        ):
            yield position


def conflicts(presents: Sequence[Present]) -> Iterator[tuple[Present, Present, Record]]:
    """Yield each unsettled conflict: a source's copy, its rival, and the rival's record."""
    copies = {
        (record.source_id, record.lineage_id): present
        for present in presents
        for record in present.records
        if record.state is State.COPY
    }
    for rival in presents:
        for record in rival.records:
            if record.is_rival and (copy := copies.get((record.source_id, record.lineage_id))):
                yield copy, rival, record
