"""This module reads one source of a known format, and adds what its ledger and git know.

Each entry gets its provenance, the fields that its store cannot show, and its privacy.
"""

import os
import posixpath
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from memport import formats
from memport.app.memory import SourceMemory
from memport.app.stores import open_store
from memport.contract import Format, Store
from memport.contract.changes import Changes
from memport.contract.format import read_checked
from memport.formats.neighbours import neighbours_of
from memport.machine import Machine, path_from
from memport.machine.kept_from_git import ignored_before_init, kept_from_git
from memport.merge.identity import Identities
from memport.merge.ledger import open_ledger
from memport.merge.ledger.neighbours import with_neighbours
from memport.merge.ledger.record import State
from memport.merge.link import Present, conflicts, link
from memport.merge.signature import Signer
from memport.merge.store_versions import StoreVersions
from memport.model import Entry, Provenance, SourceInfo
from memport.notices import Code, Notice
from memport.phrases import excerpt
from memport.sources import Reading, Source
from memport.text.about_user import is_about_the_user

_SETTLE = "convert again with --prefer source or --prefer target, or delete one of the two"


def read_source(
    machine: Machine,
    format: Format,
    source: Source,
    named_as: str,
    store: Store | None = None,
    ignored: Collection[str] = (),
    *,
    with_ledger: bool = True,
) -> SourceMemory:
    """Read a source. `named_as` is its real path, or whatever else tells it from others.

    `ignored` are the files that git ignored where a snapshot was made. Without the ledger, the
    entries are fit only to be counted, since it may know that one is personal.
    """
    try:
        reading = read_checked(format, source, machine)
    except RecursionError as error:
        raise source.error(None, "its indexes are nested too deeply", "Flatten them.") from error
    is_snapshot = store is not None and not source.is_live
    is_store = format.can_merge and source.root is not None and not is_snapshot
    place = None
    if is_store and source.root:
        place = format.store_place(source.root / (source.named_file or ""), machine)
    folder = _folder_within(source, place) if place else ""
    signer = Identities(machine).signer if format.can_merge and with_ledger else None
    presents, faults = _linked(machine, format, source, reading, signer) if signer else ({}, [])
    versions = StoreVersions(reading.entries, presents, signer) if signer and is_store else ()
    is_all = place is None or format.is_whole_store(source, place)
    files = tuple(posixpath.normpath(folder + name) if folder else name for name in reading.files)
    info = SourceInfo(
        store.format if store else format.name,
        str(place or named_as),
        named_as,
        is_store=is_store,
        is_snapshot=is_snapshot,
        is_backup=is_snapshot or format.is_lossless(),
        # A folder that shows no file of the format has not lost its entries: it is missing.
        is_whole=reading.is_whole
        and bool(reading.entries or reading.files or format.may_be_empty_folder()),
        has_many_projects=format.projects != "one",
        files=files,
        files_read=None if is_all else files,
        versions=versions,
    )
    unsettled = list(conflicts(list(presents.values())))
    contested = {copy for copy, _, record in unsettled if record.state is State.RIVAL}
    parties = {rival: one.source_id for _, rival, one in unsettled if one.state is State.RIVAL}
    if format.can_export and format.can_merge:
        ignored = ()  # One file holds all of its entries, so what git does with it says nothing.
    elif not is_snapshot:
        ignored = _ignored_files(machine, source, reading)
    entries = []
    for position, entry in enumerate(reading.entries):
        # In an archive, an entry's origin is the file that it was first read from, not this one.
        file = "" if format.is_lossless() else entry.origin.file or ""
        provenance = Provenance(
            info, position, file, posixpath.normpath(folder + file) if folder else file
        )
        fields: dict[str, Any] = {}
        if (present := presents.get(position)) and signer:
            provenance = _with_lineage(
                provenance, present, signer, is_contested=present in contested
            )
            if present in parties:
                provenance = provenance._replace(in_conflict_with=parties[present])
            fields |= present.hidden_fields
        if (
            not entry.personal
            and not format.is_lossless()
            and (file in ignored or _is_under_a_personal_heading(entry, fields))
        ):
            fields["personal"] = True
        if store.user_level if store else reading.user_level:
            fields |= {"scope": "user", "project": None}
        elif store and store.project and fields.get("scope", entry.scope) == "project":
            fields["project"] = store.project
        entries.append(entry.but(**fields, provenance=provenance))
    findings = [_conflict_finding(copy, rival) for copy, rival, _ in unsettled]
    givers = {at: [record.source_id for record in one.records] for at, one in presents.items()}
    rivals = [(rival.position, copy.position) for copy, rival, _ in unsettled]
    return SourceMemory(
        format, source, info, reading, entries, store, faults, findings, givers, rivals
    )


def _ignored_files(machine: Machine, source: Source, reading: Reading) -> Collection[str]:
    """Return the files that a project keeps out of git, whose text is therefore personal."""
    names = {entry.origin.file or "" for entry in reading.entries if not entry.personal} - {""}
    if not (source.root and names):
        return ()
    root = machine.real(source.root)
    checkout = machine.project_checkout(root)
    if checkout is None:
        return ignored_before_init(machine, root, names, source.project)
    # A live store may lie in the user's dotfiles, which say nothing about who its text is for.
    if source.is_live and checkout != source.project:
        return ()
    return kept_from_git(machine, root, names, checkout)


def _is_under_a_personal_heading(entry: Entry, hidden_fields: Mapping[str, Any]) -> bool:
    headings = (*hidden_fields.get("topic", entry.topic), hidden_fields.get("title", entry.title))
    is_section = entry.is_note and not entry.file
    return any(
        heading and is_about_the_user(heading, in_document=is_section) for heading in headings
    )


def _folder_within(source: Source, place: Path) -> str:
    """Return the source's folder relative to its store's, so that a file has one name."""
    assert source.root
    root = Path(os.path.realpath(source.root))
    if root == place or not (os.path.isdir(place) or root.is_relative_to(place)):
        return ""
    return path_from(place, root) + "/"


def _linked(
    machine: Machine, format: Format, source: Source, reading: Reading, signer: Signer
) -> tuple[dict[int, Present], list[Notice]]:
    """Return the entries that are copies, by position, and what is wrong with the ledger."""
    places, entries = reading.ledger_places(source), reading.entries
    by_project = format.projects != "one"
    ledger = open_ledger(
        source, places, reading.embedded_ledger, entries, signer, by_project=by_project
    )
    faults = [Notice(Code.DAMAGED, str(fault)) for fault in dict.fromkeys(ledger.faults)]
    neighbours = neighbours_of(source, places, reading.block_files, machine)
    ledger = with_neighbours(
        ledger, neighbours, entries, reading.block_files, signer, by_project=by_project
    )
    presents = link(ledger.records, entries, reading.outside, signer) if ledger.records else []
    return {present.position: present for present in presents if present.records}, faults


def _with_lineage(
    provenance: Provenance, present: Present, signer: Signer, *, is_contested: bool
) -> Provenance:
    lineage, version = present.lineage, present.carried_version
    if lineage and is_contested:  # Until the conflict is settled, only its rival has this id.
        lineage = lineage._replace(id=f"{lineage.id}-contested")
    carried = None
    if version and version != present.signature.text:
        carried = signer.masked_text_hash(present.as_read.text), version
    return provenance._replace(lineage=lineage, carried_version=carried, is_contested=is_contested)


def _conflict_finding(copy: Present, rival: Present) -> Notice:
    entry, place = copy.as_read, rival.as_read.origin.place
    message = (
        f'"{excerpt(entry.title or entry.text, 40)}" is in conflict with the version at {place}'
    )
    return Notice(Code.CONFLICT, message, entry.origin.file, entry.origin.line, _SETTLE)


def read_store(
    machine: Machine,
    store: Store,
    *,
    encoding: str | None = None,
    keep_skipped: bool = False,
    planned: Changes | None = None,
    with_ledger: bool = True,
) -> SourceMemory:
    """Read a live store, as it will be once the `planned` changes are written."""
    source = open_store(machine, store, planned).but(encoding=encoding, keep_skipped=keep_skipped)
    format = formats.named(store.format, "read")
    place = os.path.realpath(store.path)
    return read_source(machine, format, source, place, store, with_ledger=with_ledger)
