"""This module brings ledgers up to date when text is erased from sources and copies at once.

Each base then says that neither side has changed, so the next run has nothing to do.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from memport.merge.ledger.record import Record
from memport.merge.link import Present
from memport.merge.offer import secret_hash, version_of
from memport.merge.signature import Signature, Signer
from memport.model import Entry
from memport.text.wanted import Wanted


class Outcome(NamedTuple):
    """What the erasure has made of one entry. Each is as its store shows it."""

    old: Present
    new: Entry | None


def outcomes(
    presents: Sequence[Present], after: Sequence[Entry], wanted: Wanted, signer: Signer
) -> Iterator[Outcome]:
    """Pair a store's entries with those that it has afterwards. One may be hard to tell."""
    by_text = defaultdict(list)
    for entry in reversed(after):
        by_text[signer.text_hash(entry.text)].append(entry)
    for present in presents:
        left = wanted.entry_without(present.as_read)
        texts = [left.text, present.as_read.text] if left else []
        same = next(filter(None, (by_text[signer.text_hash(text)] for text in texts)), None)
        if left and not same and left.is_note:  # Its links or its layout have changed too.
            same = [entry for entry in after if _place(entry) == _place(present.as_read)]
        if same or not left:
            yield Outcome(present, same.pop() if same else None)


def _place(note: Entry) -> object:
    return note.origin.file, note.file or (note.topic, note.title)


class Rebasing:
    """Learns how the entries of all stores have changed, and then corrects any record."""

    def __init__(self, wanted: Wanted, signer: Signer) -> None:
        self._wanted, self._signer = wanted, signer
        # For each version, the new value of each field of a signature, by its name and old value.
        self._fields: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)

    def note(self, old: Entry, new: Entry, *, is_copy: bool) -> None:
        """Note an entry with all its fields. An original tells more than a copy does."""
        before, after = self._as_source(old), self._as_source(new)
        fields = self._fields[before.text]
        for name, was, now in zip(Signature._fields, before, after, strict=True):
            if not (is_copy and (name, was) in fields):
                fields[name, was] = now

    def _as_source(self, entry: Entry) -> Signature:
        signer, provenance = self._signer, entry.provenance
        return signer.sign(
            entry.masked(),
            text=version_of(entry, signer),
            file=provenance.file if provenance else "",
            secret=secret_hash(entry.text, signer),
        )

    def _version(self, old: str) -> str:
        return self._fields.get(old, {}).get(("text", old), old)

    def _header_without(self, header: Mapping[str, Any]) -> dict[str, Any]:
        """Only a header's headings, paths and document are a person's words."""
        return {
            key: value
            for key, value in header.items()
            if key not in ("topic", "paths", "document") or not self._wanted.is_in_name(str(value))
        }

    def record(self, record: Record, outcome: Outcome | None) -> Record | None:
        """Return a record as it now is, or None if its copy is gone."""
        if outcome and outcome.new is None:
            return None
        fields = self._fields.get(record.source.text, {})
        texts = (outcome.old.as_read.text, outcome.new.text) if outcome and outcome.new else ()
        source = Signature._make(
            fields.get((name, value), value) for name, value in record.source._asdict().items()
        )
        record = record.but(
            source=source,
            hops=tuple((store, self._version(version)) for store, version in record.hops),
            hidden_fields=self._wanted.fields_without(record.hidden_fields, *texts),
            header=record.header and self._header_without(record.header),
        )
        if not (outcome and outcome.new) or outcome.new == outcome.old.as_read:
            return record
        new, signer = outcome.new, self._signer
        if record.sketch and new.text != outcome.old.as_read.text:
            record = record.but(sketch=signer.sketch(new.text))
        if not outcome.old.is_untouched_for(record):
            return record
        return record.but(copy=signer.sign(new), masked_copy=signer.sign_masked(new))
