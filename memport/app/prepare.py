"""This module readies entries for one destination. It checks, masks, and holds them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from memport import progress
from memport.app.continuity import Continuity
from memport.app.memory import Memory
from memport.causes import Cause
from memport.contract import Format
from memport.contract.target import OriginalFile
from memport.errors import UsageError
from memport.merge.candidate import Candidate, Hold, Result
from memport.model import KINDS, Entry, Provenance, normalise
from memport.notices import Code, Notice
from memport.phrases import excerpt
from memport.text import dates

CONTESTED = Hold(
    Cause.CONTESTED.worded(
        "in a conflict in its source; `memport check SOURCE` names it, and --readd takes it"
    )
)
_LEFTOVER = Hold(
    Cause.LEFTOVER.worded("only the index line of a note that is gone or blank; --readd takes it"),
    counts_as_gone=True,
)


def candidates_of(
    memory: Memory,
    declined: Collection[Entry],
    holds: Mapping[int, Hold],
    entries: Sequence[Entry] | None = None,
) -> list[Candidate]:
    """Return a numbered candidate for each entry. `holds` are by those numbers.

    If `entries` is given, each is written in place of the memory's entry at the same position.
    """
    declined = set(declined)
    return [
        Candidate(
            number,
            original,
            _checked(entry, memory),
            bool(declined) and original in declined,
            holds.get(number),
        )
        for number, (original, entry) in enumerate(
            zip(memory.entries, entries or memory.entries, strict=True)
        )
    ]


def _checked(entry: Entry, memory: Memory) -> Entry:
    """Refuse an entry that the caller has made wrongly, and repair half a surrogate pair."""
    if memory.source_of(entry):
        return entry
    is_dated = entry.saved is None or re.fullmatch(dates.SAVED, entry.saved)
    if not (entry.text.strip() and entry.kind in KINDS and is_dated):
        raise UsageError(
            f'The entry "{excerpt(entry.text)}" lacks text, or has a wrong kind or date.'
        )
    return entry.map_text(
        lambda text: text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


def masked(
    candidates: Sequence[Candidate],
    format: Format,
    memory: Memory,
    *,
    keep_secrets: bool,
    is_public: bool = False,
) -> list[Candidate]:
    """Return the candidates as they are to be written: with LF line ends, and without secrets."""
    if format.is_lossless() and (keep_secrets or not is_public):
        return list(candidates)
    ready = []
    for one in progress.track(candidates, "entries checked for secrets"):
        entry = (
            one.entry.but(text=normalise(one.entry.text)) if "\r" in one.entry.text else one.entry
        )
        safe = entry.masked()
        if safe is entry:
            ready.append(one if entry is one.entry else one.with_entry(entry))
            continue
        source = memory.source_of(one.original)
        if keep_secrets or (source and format.copies_files_of(source.format) and not is_public):
            ready.append(replace(one, entry=entry, secrets="kept"))
        else:
            ready.append(replace(one, entry=safe, secrets="masked"))
    return ready


def without_contested(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Hold the newer side of each open conflict, since the target would not mark it as one."""
    return [
        one.held(CONTESTED)
        if not one.hold and (found := one.original.provenance) and found.is_contested
        else one
        for one in candidates
    ]


def without_leftovers(
    candidates: Sequence[Candidate], format: Format, memory: Memory, continuity: Continuity
) -> list[Candidate]:
    """Hold what is left of a deleted note, unless its store is being moved as it is."""

    def is_moved(entry: Entry) -> bool:
        source = memory.source_of(entry)
        return source is not None and format.copies_files_of(source.format) and not entry.file

    return [
        one.held(_LEFTOVER)
        if continuity.is_left_by_deletion(one.original) and not is_moved(one.original)
        else one
        for one in candidates
    ]


def masking_notices(
    candidates: Sequence[Candidate], results: Mapping[int, Result]
) -> Iterator[Notice]:
    for one in candidates:
        if one.secrets == "masked" and results[one.number].outcome not in ("held", "present"):
            entry = one.entry
            name = excerpt(entry.title or entry.text, 40)
            yield Notice(Code.MASKED, f'a secret in "{name}"', entry.origin.file, entry.origin.line)


def original_files(
    format: Format, memory: Memory, candidates: Sequence[Candidate], mark: str = ""
) -> dict[Provenance, OriginalFile]:
    """Return the notes that a format takes byte for byte, since nothing in them has to change."""
    if not any(format.copies_files_of(source.format) for source in memory.sources):
        return {}
    found = {}
    for one in candidates:
        source, provenance = memory.source_of(one.original), one.original.provenance
        if (
            source
            and provenance
            and one.entry.file
            and one.secrets != "masked"
            and format.copies_files_of(source.format)
        ):
            found[provenance] = OriginalFile(source.as_read, provenance.file_in_source, mark)
    return found
