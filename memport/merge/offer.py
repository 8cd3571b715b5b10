"""This module turns candidates into offers: it signs them, and groups them by their source."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from memport.merge.candidate import Candidate
from memport.merge.identity import Identities, StoreIds
from memport.merge.ledger.record import Record
from memport.merge.signature import Signature, Signer
from memport.model import Entry, Lineage, SourceInfo, digest

# Entries that the caller has made have no source to compare with, so they only ever add.
_NO_SOURCE = SourceInfo("", "entries of the caller's own")


@dataclass(eq=False)
class Offer:
    """A candidate with the hashes and the lineage by which the merge compares it."""

    candidate: Candidate
    source_id: str
    signature: Signature
    lineage: Lineage | None  # It is set if the entry is itself a copy.

    @property
    def entry(self) -> Entry:
        return self.candidate.entry

    @property
    def version(self) -> str:
        return self.signature.text

    @property
    def earlier(self) -> Sequence[str]:
        """The versions that it has replaced in its source, whichever store gave those."""
        return self.lineage.earlier if self.lineage else ()

    @property
    def is_contested(self) -> bool:
        """Whether it is the newcomer in a conflict that is still open in its source."""
        provenance = self.candidate.original.provenance
        return provenance is not None and provenance.is_contested

    @property
    def lineage_id(self) -> str:
        """A new lineage gets the same id in every target, so that its copies know each other."""
        if self.lineage:
            return self.lineage.id
        own = self.signature
        if uuid := self.entry.uuid:  # It holds in every export, whatever the file is called.
            return digest(f"{uuid} {own.project} {own.limits}")[:12]
        which = own.name or own.text + own.heading + own.secret
        return digest(f"{self.source_id} {own.project} {own.limits} {which}")[:12]


@dataclass(frozen=True, eq=False)
class OfferingSource:
    """All that one source offers to one target. The merge calls it a `giver`."""

    info: SourceInfo
    ids: StoreIds
    offers: Sequence[Offer]
    files_read: Collection[str] | None  # The hashes of their names. None means the whole store.
    # This returns the version and the file of each entry that the source has but sends to another
    # target. The file is empty where it is not known.
    elsewhere: Callable[[], Collection[tuple[str, str]]]
    is_complete: bool = False  # It was read whole, so an entry that is missing was deleted.

    @property
    def is_known(self) -> bool:
        """Whether the entries were read from a source, and not made by the caller."""
        return self.info is not _NO_SOURCE

    def may_have_changed(self, record: Record) -> bool:
        """Whether a record whose text is not offered may be of an edited or deleted entry.

        It is not if the entry went to another target, or if its file was not read.
        """
        text, file = record.source.text, record.source.file
        if (text, file) in self.elsewhere() or (text, "") in self.elsewhere():
            return False
        return self.is_known and (self.files_read is None or file in self.files_read)


def offers_of(
    candidates: Sequence[Candidate],
    sources: Sequence[tuple[SourceInfo, Sequence[Entry]]],
    identities: Identities,
    checkout: Path | None,
    *,
    by_project: bool,
) -> list[OfferingSource]:
    """Group and sign candidates for a target in `checkout`.

    `sources` are those whose every entry is known, even if they offer none.
    """
    grouped: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
    infos: dict[tuple[str, str], dict[SourceInfo, Sequence[Entry] | None]] = defaultdict(dict)
    for info, entries in sources:
        infos[info.format, info.place][info] = entries
    for candidate in candidates:
        info = candidate.original.provenance.source if candidate.original.provenance else _NO_SOURCE
        infos[info.format, info.place].setdefault(info, None)
        grouped[info.format, info.place].append(candidate)
    found = []
    for key, parts in infos.items():
        signing = _Signing(next(iter(parts)), identities, checkout, by_project)
        found.append(signing.source(grouped[key], parts))
    return found


class _Signing:
    """Makes the offers of one source, which the user may have named in several parts."""

    def __init__(
        self, info: SourceInfo, identities: Identities, checkout: Path | None, by_project: bool
    ) -> None:
        self.info, self.identities, self.signer = info, identities, identities.signer
        self.by_project = by_project
        self.ids = identities.ids_of(info.format, info.place, checkout)
        self.own_checkout = identities.checkout_of(info.place)
        self.leaves_repository = self.own_checkout is None or self.own_checkout != checkout

    def source(
        self, candidates: Sequence[Candidate], parts: dict[SourceInfo, Sequence[Entry] | None]
    ) -> OfferingSource:
        tracked = self._tracked_files(one.original for one in candidates)
        offers = [self._offer(one, tracked) for one in candidates]
        elsewhere = cache(partial(self._elsewhere, offers, parts))
        files = [info.files_read for info in parts]
        read = {self.signer.short_hash(name) for names in files for name in names or ()}
        is_complete = all(info.is_whole and entries is not None for info, entries in parts.items())
        return OfferingSource(
            self.info, self.ids, offers, None if None in files else read, elsewhere, is_complete
        )

    def _elsewhere(
        self, offers: Sequence[Offer], parts: dict[SourceInfo, Sequence[Entry] | None]
    ) -> set[tuple[str, str]]:
        offered = {offer.candidate.original.provenance for offer in offers}
        versions = {offer.version for offer in offers}
        found: set[tuple[str, str]] = set()
        for info, entries in parts.items():
            if entries is None:
                found |= {(one, "") for one in info.versions if one not in versions}
            else:
                others = (entry for entry in entries if entry.provenance not in offered)
                found |= {
                    (version_of(entry, self.signer), self._file_hash(entry)) for entry in others
                }
        return found

    def _tracked_files(self, entries: Iterable[Entry]) -> set[str]:
        if self.own_checkout is None or self.ids.tracked == self.ids.own:
            return set()
        names = {entry.provenance.file for entry in entries if entry.provenance}
        paths = {Path(os.path.normpath(Path(self.info.place, name))): name for name in names}
        git = self.identities.machine.git
        # What a repository within the project tracks is not in every clone of the project.
        own = git.by_checkout(paths).get(self.own_checkout, ())
        return {paths[path] for path in git.tracked(own)}

    def _offer(self, candidate: Candidate, tracked: Collection[str]) -> Offer:
        original, entry = candidate.original, candidate.entry
        provenance = original.provenance
        version = version_of(original, self.signer)
        is_kept = candidate.secrets == "kept"
        signature = self.signer.sign(
            entry.masked() if is_kept else entry,
            text=version,
            file=self._file_name(original),
            secret=secret_hash(original.text, self.signer),
        )
        if is_kept:  # Giving or leaving out --keep-secrets is an edit.
            signature = signature._replace(details=f"{signature.details}k")
        if not self.by_project and signature.project:
            signature = signature._replace(project="")
        lineage = provenance.lineage if provenance else None
        if lineage and self.leaves_repository:
            lineage = self.identities.carried_out_of(self.own_checkout, lineage)
        is_tracked = provenance is not None and provenance.file in tracked
        return Offer(
            candidate, self.ids.tracked if is_tracked else self.ids.own, signature, lineage
        )

    def _file_name(self, entry: Entry) -> str:
        """One file may hold the same text for several projects, which are not the same entry."""
        file = entry.provenance.file if entry.provenance else ""
        return f"{file} {entry.project}" if self.info.has_many_projects and entry.project else file

    def _file_hash(self, entry: Entry) -> str:
        return self.signer.short_hash(self._file_name(entry))


def version_of(entry: Entry, signer: Signer) -> str:
    """Return the hash by which every store knows this text of an entry."""
    own = signer.masked_text_hash(entry.text)
    provenance = entry.provenance
    if provenance and provenance.carried_version and provenance.carried_version[0] == own:
        return provenance.carried_version[1]
    return own


def secret_hash(text: str, signer: Signer) -> str:
    """Return a keyed hash of a text that holds a secret, and nothing for any other."""
    has_secret = signer.masked_text_hash(text) != signer.text_hash(text)
    return signer.keyed(signer.text_hash(text)) if has_secret else ""
