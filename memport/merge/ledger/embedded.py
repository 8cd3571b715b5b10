"""This module handles a ledger that is inside its target's file, as an archive's is.

An entry's record stands in the entry. A list of all that was written stands beside the entries, so
that one which a person has deleted, record and all, stays deleted.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from memport.contract import Source
from memport.errors import FileError
from memport.merge.ledger.files import Loaded
from memport.merge.ledger.record import Record, State, parse, record_of
from memport.sources.ledgers import EmbeddedLedger
from memport.text.checked import checked

if TYPE_CHECKING:
    from memport.merge.ledger.shapes import EmbeddedLine, EmbeddedRest

_ADVICE = "Delete that key: the entries that it is about then count as yours."


def load(source: Source, embedded: EmbeddedLedger, key_id: str) -> Loaded:
    lines = list(filter(None, embedded.of_entries))
    if not (lines or embedded.rest):
        return Loaded([], [])
    from memport.merge.ledger.shapes import EmbeddedLine, EmbeddedRest, Written

    name = source.only_file()
    try:
        rest = checked(EmbeddedRest, embedded.rest, source, name, _ADVICE)
        every = [
            *checked(list[EmbeddedLine], lines, source, name, _ADVICE),
            *rest.get("records", ()),
        ]
        deleted = checked(dict[str, list[Written]], _deleted(every, rest), source, name, _ADVICE)
    except FileError as error:
        cause = f"its `provenance` or `ledger` is damaged, {error.cause}"
        return Loaded([], [source.error(name, cause, _ADVICE)])
    is_own_key = rest.get("key") == key_id
    records = [
        record_of(
            line["source_id"],
            line,
            {"of": "", "secret": line.get("secret", ""), "sketch": line.get("sketch", "")}
            if is_own_key
            else None,
        )
        for line in every
    ]
    records += [
        _record_of_deleted(source_id, written, is_own_key)
        for source_id, own in deleted.items()
        for written in own
    ]
    return Loaded(records, [])


def _deleted(lines: Sequence["EmbeddedLine"], rest: "EmbeddedRest") -> dict[str, list[str]]:
    """Return, by their source, the entries that were once written and are no longer in the file."""
    known = {(line["source_id"], line["source"]) for line in lines}
    return {
        source_id: [one for one in own.split() if (source_id, one.partition(":")[0]) not in known]
        for source_id, own in rest.get("written", {}).items()
    }


def _record_of_deleted(source_id: str, written: str, is_own_key: bool) -> Record:
    spelled, _, sketch = written.partition(":")
    signature = parse(spelled)
    return Record(
        source_id, signature.text, signature, signature, sketch=sketch if is_own_key else ""
    )


def dump(
    of_entries: Sequence[Record | None], others: Sequence[Record], key_id: str
) -> EmbeddedLedger:
    """Return the ledger to embed. `of_entries` has the record, if any, of each entry."""
    lines = [_line(record) if record else None for record in of_entries]
    written: dict[str, list[str]] = defaultdict(list)
    for line in filter(None, lines):
        if line.get("state", State.COPY) is State.COPY:
            written[line["source_id"]].append(f"{line['source']}:{line.get('sketch', '')}")
    rest: dict[str, Any] = {
        "key": key_id,
        "written": {source_id: " ".join(spelled) for source_id, spelled in written.items()},
        "records": sorted(
            map(_line, others), key=lambda line: (line["source_id"], line["lineage"])
        ),
    }
    return EmbeddedLedger(lines, rest)


def _line(record: Record) -> dict[str, Any]:
    line = {"source_id": record.source_id, **record.public_line()}
    if record.source.secret:
        line["secret"] = record.source.secret
    if record.sketch:
        line["sketch"] = record.sketch
    return line
