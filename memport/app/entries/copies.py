"""This module finds the other places on this machine where an entry stands."""

import os
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from memport.app.entries.overview import OpenStore, Overview, StoredEntry
from memport.merge.identity import Identities
from memport.model import Entry


class Copy(NamedTuple):
    stored: StoredEntry
    # It is what the entry was copied from, a copy of the entry, or neither as far as is known.
    relation: Literal["original", "copy", "same"]
    differs: bool  # One of the two has been edited since.


def copies_of(overview: Overview, stored: StoredEntry) -> list[Copy]:
    """Return each entry that has the same text, or that a ledger says is the same memory."""
    identities = Identities(overview.machine)

    @cache
    def ids_of(store: OpenStore) -> frozenset[str]:
        info = store.memory.info
        return identities.ids_of(info.format, info.place, identities.checkout_of(info.place)).every

    @cache
    def versions_in(store: OpenStore) -> list[str]:
        return list(store.memory.info.versions)

    def wordings(one: StoredEntry) -> set[str]:
        return {one.entry.id, *versions_in(one.store)[one.position : one.position + 1]}

    def marks(one: StoredEntry) -> set[object]:
        return {*wordings(one), *_marks_of_descent(one.entry, ids_of(one.store))}

    own, places, found = marks(stored), {_place(stored)}, []
    for other in overview.entries.values():
        if other is stored or other.entry.subject != stored.entry.subject:
            continue
        if own.isdisjoint(marks(other)):
            continue
        # Several assistants may load one file, and that is no copy.
        if other.store is not stored.store and _place(other) in places:
            continue
        places.add(_place(other))
        differs = wordings(stored).isdisjoint(wordings(other))
        if not ids_of(other.store).isdisjoint(_stores_passed(stored.entry)):
            found.append(Copy(other, "original", differs))
        elif not ids_of(stored.store).isdisjoint(_stores_passed(other.entry)):
            found.append(Copy(other, "copy", differs))
        else:
            found.append(Copy(other, "same", differs))
    return found


def _marks_of_descent(entry: Entry, store_ids: frozenset[str]) -> Iterator[object]:
    """Yield what an entry still shares with its relatives once one of them has been edited."""
    if lineage := entry.provenance and entry.provenance.lineage:
        yield lineage.id
        yield from (version for _, version in lineage.hops)
        store_ids = frozenset([lineage.home])
    if entry.file and entry.origin.file and entry.origin.file.endswith(entry.file):
        yield from ((store_id, entry.origin.file) for store_id in store_ids)


def _stores_passed(entry: Entry) -> list[str]:
    lineage = entry.provenance and entry.provenance.lineage
    return [store_id for store_id, _ in lineage.hops] if lineage else []


def _place(stored: StoredEntry) -> tuple[str, int, str]:
    return os.path.realpath(stored.path), stored.line, stored.entry.id
