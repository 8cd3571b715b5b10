"""This module reads a ledger of version 1: one `.memport.json` for all sources and targets.

Its records become records of version 2 under their old source ids. A source claims its own when it
is next converted. The hashes in this module are version 1's, and must never change.
"""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from zlib import crc32

import orjson

from memport.contract import Reader, Source, Stage, Workspace
from memport.errors import FileError
from memport.merge.ledger.record import NOTHING, VERSION_KEY, Record, State
from memport.merge.match import Matching
from memport.merge.offer import OfferingSource
from memport.merge.signature import Signature, Signer
from memport.model import Entry, digest, normalise
from memport.text import similar
from memport.text.checked import checked
from memport.text.unformatted import spellings

if TYPE_CHECKING:
    from memport.merge.ledger.shapes import OldRecord

_OLD = "v1-"
_ADVICE = "Take one side with `git checkout --ours`, or delete it: its entries then count as yours."
_FEWEST_TO_ADOPT = 3
_ALIKE = 50  # An offered text that is so like a copy, in hundredths, may be its later version.
# Version 1 hashed the masked text, and knew fewer secrets, so an id is one of these two.
_OLD_IDS: tuple[Callable[[Entry], str], ...] = (
    lambda entry: digest(normalise(entry.text)),
    lambda entry: entry.id,
)


def load(source: Source, name: str) -> tuple[dict[str, list["OldRecord"]], list[FileError]]:
    """Return the old records of each target in a file, or what is wrong with it."""
    if not source.has(name):
        return {}, []
    from memport.merge.ledger.shapes import OldLedger

    try:
        data = Reader(source).json(name)
        if isinstance(data, dict) and data.get(VERSION_KEY, 1) != 1:
            cause = f"a ledger of version {data[VERSION_KEY]}"
            return {}, [source.error(name, cause, "Upgrade memport to read it.")]
        return checked(OldLedger, data, source, name)["targets"], []
    except FileError as error:
        return {}, [FileError(error.place, "memport's ledger is damaged", _ADVICE)]


def converted(
    old: Sequence["OldRecord"],
    entries: Sequence[Entry],
    signer: Signer,
    *,
    by_project: bool,
    offered: Sequence[Entry] = (),
) -> list[Record]:
    """Return old records as new ones. The target's entries supply what version 1 did not hash.

    The `offered` entries help to recognise a copy that a formatter has changed.
    """
    written = [n for n, record in enumerate(old) if record.get("written")]
    positions = [_position(entry) for entry in entries] if written else []
    matching = Matching(written, range(len(positions)), lambda _: NOTHING, lambda _: NOTHING)
    as_written = [(one["id"], one.get("written"), one.get("position")) for one in old]
    ids = [[id_of(entry) for entry in entries] for id_of in _OLD_IDS] if written else []
    for own in ids:
        now = [
            (key, _mark(key, entry), at)
            for key, entry, at in zip(own, entries, positions, strict=True)
        ]
        matching.by_key(as_written.__getitem__, now.__getitem__)
    untouched = set(matching.pairs.values())
    for own in ids:
        matching.by_key(lambda n: old[n]["id"], own.__getitem__)
    if matching.old:
        left = {m: entries[m] for m in matching.new}
        respelled = _ids_before_formatting([old[n] for n in matching.old], left, offered)
        matching.by_key(lambda n: old[n]["id"], respelled.get)
    same_text = set(matching.pairs.values())
    untouched |= {
        n
        for m, n in matching.pairs.items()
        if n not in untouched and _was_only_formatted(old[n], entries[m])
    }
    matching.by_key(lambda n: old[n].get("slot") and old[n].get("position"), positions.__getitem__)
    copies = {n: entries[m] for m, n in matching.pairs.items()}
    records = []
    for n, record in enumerate(old):
        new = _without_copy(record, n)
        if copy := copies.get(n):
            fields = record.get("fields")
            new = _with_copy(new, fields.given() if fields else {}, copy, signer, by_project)
            if n not in untouched:
                text = new.copy.text if n in same_text else record["id"]
                new = new.but(copy=new.copy._replace(text=text, details="edited"), masked_copy=None)
                if n not in same_text:
                    new = new.but(source=new.source._replace(text=record["id"]))
        records.append(new)
    return records


def _ids_before_formatting(
    old: Sequence["OldRecord"], entries: Mapping[int, Entry], offered: Sequence[Entry]
) -> dict[int, str]:
    """Return the old id of each entry that is a reformatted copy. Version 1 hashed its spelling."""
    ids = {one["id"] for one in old}
    files = {posixpath.basename(one.get("file", "")) for one in old}
    numbers = [
        m for m, one in entries.items() if posixpath.basename(one.origin.file or "") in files
    ]
    found = _old_ids_among(ids, [entries[m].text for m in numbers], offered)
    return {numbers[n]: old_id for n, old_id in found.items()}


def _old_ids_among(
    ids: Collection[str], texts: Sequence[str], originals: Sequence[Entry]
) -> dict[int, str]:
    """Return the id that each text had in an earlier spelling. The `originals` suggest some."""
    later = [one.masked().text for one in originals]
    versions = defaultdict(list)
    for _, n, m in similar.pairs(texts, later, _ALIKE):
        versions[n].append(later[m])
    found = {}
    for n, text in enumerate(texts):
        guesses = (digest(normalise(one)) for one in spellings(text, versions[n]))
        if old_id := next(filter(ids.__contains__, guesses), None):
            found[n] = old_id
    return found


def _was_only_formatted(old: "OldRecord", entry: Entry) -> bool:
    """Whether a copy that has its old text has its old captions too, in whatever spelling."""
    titles, hooks = (list(spellings(one)) if one else [one] for one in (entry.title, entry.hook))
    guesses = (entry.but(title=title, hook=hook) for title in titles for hook in hooks)
    return any(_mark(old["id"], guess) == old.get("written") for guess in guesses)


def _without_copy(old: "OldRecord", number: int) -> Record:
    signature = Signature(old["id"])
    return Record(
        _OLD + old.get("place", ""),
        digest(f"{old['id']} {number}")[:12],
        signature,
        signature._replace(file=digest(old.get("file", ""))[:8]),
        State.COPY if old.get("written") else State.DECLINED,
        old_keys=(old["id"], old.get("slot", "")),
    )


def _with_copy(
    record: Record, fields: Mapping[str, Any], copy: Entry, signer: Signer, by_project: bool
) -> Record:
    source = signer.sign(copy.but(**fields).masked(), file="")
    return record.but(
        source=source if by_project else source._replace(project=""),
        copy=signer.sign(copy),
        masked_copy=signer.sign_masked(copy),
        hidden_fields=fields,
    )


def old_id(host_name: str, format: str, path: str) -> str:
    """Return the id under which version 1 recorded a source."""
    return _OLD + digest(f"{host_name}\n{format}\n{path}")[:12]


def with_old_lineage(
    giver: OfferingSource, host_name: str, target_entries: Sequence[Entry]
) -> OfferingSource:
    """Return a source that knows its old ids, and which of its old copies were only reformatted.

    Reading it could not tell that of each copy. The target may have the original, which helps.
    """
    unsure = [
        (offer, offer.lineage)
        for offer in giver.offers
        if offer.lineage and offer.lineage.hops[-1][0].startswith(_OLD)
        if offer.lineage.hops[-1][1] != offer.version
    ]
    ids, texts = {one.hops[-1][1] for _, one in unsure}, [one.entry.text for one, _ in unsure]
    untouched = {}
    for n in _old_ids_among(ids, texts, target_entries) if unsure else ():
        offer, lineage = unsure[n]
        hops = ((lineage.hops[-1][0], offer.version),)
        untouched[offer] = replace(offer, lineage=lineage._replace(hops=hops))
    return replace(
        giver,
        ids=giver.ids._replace(every=giver.ids.every | _old_ids_of(giver, host_name)),
        offers=[untouched.get(offer, offer) for offer in giver.offers],
    )


def _old_ids_of(giver: OfferingSource, host_name: str) -> set[str]:
    info = giver.info
    return {old_id(host_name, info.format, path) for path in (info.place, info.named_as)}


def claimed(
    records: Sequence[Record], givers: Sequence[OfferingSource], host_name: str, *, by_project: bool
) -> list[Record]:
    """Return the records, with the old ones that are these sources' under their present ids."""
    old = [record for record in records if record.source_id.startswith(_OLD)]
    replaced: dict[Record, Record] = {}
    for giver in givers if old else ():
        free = [record for record in old if record not in replaced and record.old_keys]
        replaced |= _claimed_by(giver, free, host_name, by_project)
    return [replaced.get(record, record) for record in records]


def _claimed_by(
    giver: OfferingSource, old: Sequence[Record], host_name: str, by_project: bool
) -> dict[Record, Record]:
    places = _old_ids_of(giver, host_name)
    # A store that this one has copied from has the same texts, and is still another source.
    upstream = {store for one in giver.offers if one.lineage for store, _ in one.lineage.hops}
    old = [one for one in old if one.source_id in places or one.source_id not in upstream]
    old.sort(key=lambda record: record.source_id not in places)
    matching = Matching(
        old, giver.offers, lambda record: record.source, lambda offer: offer.signature
    )
    matching.by_text()
    for id_of in _OLD_IDS:
        ids = {offer: id_of(offer.candidate.original) for offer in matching.new}
        matching.by_key(lambda record: record.old_keys[0], ids.get)
    same_text = set(matching.pairs)
    places |= _mostly_offered(old, set(matching.pairs.values()))
    # A note that was declined stays so whoever's it was, since the host name may have changed.
    matching.keep_old(lambda record: record.source_id in places or record.state is State.DECLINED)
    matching.by_key(lambda record: record.old_keys[1], lambda offer: _slot(offer.entry, by_project))
    found = {
        record: record.but(source_id=giver.ids.own) for record in old if record.source_id in places
    }
    for offer, record in matching.pairs.items():
        if offer not in same_text:
            source = offer.signature._replace(text=record.source.text, secret="")
        elif record.source.details:
            source = record.source._replace(text=offer.version)
        else:
            source = offer.signature
        found[record] = record.but(source_id=offer.source_id, source=source)
    return found


def _mostly_offered(old: Sequence[Record], offered: Collection[Record]) -> set[str]:
    """Return the old sources that are evidently this one, under another host name or path."""
    by_place = defaultdict(list)
    for record in old:
        by_place[record.source_id].append(record in offered)
    return {
        place
        for place, found in by_place.items()
        if sum(found) >= _FEWEST_TO_ADOPT and 2 * sum(found) > len(found)
    }


def retire(workspace: Workspace, name: str, keys: Collection[str]) -> None:
    """Take some targets' records out of an old ledger, and remove it once it has none."""
    data = Reader(workspace.source).json(name)
    data["targets"] = {key: records for key, records in data["targets"].items() if key not in keys}
    content = orjson.dumps(data, option=orjson.OPT_APPEND_NEWLINE) if data["targets"] else None
    workspace.write_bookkeeping(name, content, Stage.REMOVAL, private=workspace.private)


def _hint(text: str) -> str:
    return hex(crc32(text.encode()))[2:]


def _slot(entry: Entry, by_project: bool) -> str:
    """Return version 1's hash of a note's name in its source."""
    where = entry.file or (entry.title and (entry.origin.file, entry.topic, entry.title))
    return digest(f"{entry.project_key if by_project else None}\n{where}")[:12] if where else ""


def _position(entry: Entry) -> str:
    """Return version 1's hash of where a copy stands in its target."""
    within = "" if entry.file else "\n".join((*entry.topic, entry.title or ""))
    return _hint(f"{entry.project or ''}\n{posixpath.basename(entry.origin.file or '')}\n{within}")


def _mark(entry_id: str, entry: Entry) -> str:
    """Return version 1's hash of a copy as it was written, which shows whether it is untouched."""
    fields = (
        f"{entry_id}{entry.kind}{entry.saved}{entry.text.count('[REDACTED]')}{entry.paths or ''}"
    )
    if entry.title or entry.hook or entry.description:
        label, frontmatter = entry.extra.get("label"), entry.extra.get("frontmatter")
        fields += f"\n{entry.title}\n{entry.hook}\n{entry.description}\n{label}\n{frontmatter}"
    return _hint(fields)
