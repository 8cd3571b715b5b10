"""This module turns what has changed in a store since the base into versions."""

import math
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from memport.layouts.folder import INDEX
from memport.layouts.folder.pieces import Found, Piece
from memport.merge.candidate import Policy
from memport.merge.decide import Action, Since, decide
from memport.merge.machines.erasures import Erasure, is_new_text, piece_without
from memport.merge.machines.versions import History, Version, content_hash
from memport.merge.match import Matching
from memport.merge.signature import Signature, Signer, text_hash
from memport.model import digest
from memport.secrets import mask
from memport.text.wanted import Wanted

_SIGNER = Signer("sketches that stay on this machine")


class Held(NamedTuple):
    """The base of one piece: the version that the last run left in the store. It has no text."""

    id: str
    lineage: str
    rank: str
    order: float
    signature: Signature
    sketch: str
    is_rival: bool
    conflict: str  # All the versions of one conflict share it.
    wording: str = ""  # A hash of what it says, without where it stands.


class Outbox:
    """Tells what travels of a store's pieces.

    New words that have a forgotten text stay in the store, and the rest travels without them.
    """

    def __init__(self, erased: Wanted, erasures: Collection[Erasure]) -> None:
        self._erased, self._erasures = erased, erasures
        self.withheld: dict[Found, Piece | None] = {}  # Each has what travels of it, if any does.

    def admits(self, found: Found, before: Version | None) -> bool:
        """Note what must stay of a piece that was the version `before`. Return whether any goes."""
        if not is_new_text(self._erased, found.piece, before, self._erasures):
            return True
        left = piece_without(self._erased, found.piece)
        # Under another name, it would be another note.
        self.withheld[found] = left if left and left.file == found.piece.file else None
        return self.withheld[found] is not None

    def piece(self, found: Found) -> Piece:
        return (self.withheld.get(found) or found.piece).map_text(mask)


def signature_of(piece: Piece, name: str) -> Signature:
    """Return the hashes by which the matcher knows a piece. `name` is the one in the store."""
    place = "" if piece.file else digest("\n".join([piece.lines[0].host, *piece.lines[0].headings]))
    return Signature(
        text=text_hash(piece.text or piece.body),
        details=content_hash(piece),
        name=name and digest(name),
        heading=place,
        project=piece.role,
        file=piece.file and digest(piece.file),
    )


def sketch_of(piece: Piece) -> str:
    return _SIGNER.sketch(piece.body.lstrip("-*+ "))


def held_as(version: Version, found: Found, conflict: str) -> Held:
    signature = signature_of(found.piece, found.name)
    sketch, wording = sketch_of(found.piece), content_hash(found.piece, with_headings=False)
    return Held(*version[:4], signature, sketch, bool(found.mark), conflict, wording)


def send(
    found: Sequence[Found],
    base: Sequence[Held] | None,
    history: History,
    outbox: Outbox,
    *,
    deletes: bool,
) -> dict[Found, Version]:
    """Add a store's changes to the history, and return the version that each piece is."""
    if base is None:
        return _join(found, history, outbox)
    signatures = {one: signature_of(one.piece, one.name) for one in found}
    matching = _match(base, signatures)
    before = {one: history.get(held.id) for one, held in matching.pairs.items()}
    found = [one for one in found if outbox.admits(one, before.get(one))]
    pairs = {one: matching.pairs[one] for one in found if one in matching.pairs}
    gone = [*matching.old, *(held for one, held in matching.pairs.items() if one not in pairs)]
    edited = {
        one
        for one, held in pairs.items()
        if held.signature.details != signatures[one].details or _is_parted(held, one)
    }
    # What is kept of a conflict is said again, or two machines that each delete the other's choice
    # would lose both. So is the head of a list that has grown, to outlive the list's deletion.
    settled = {held.conflict for held in gone} - {""}
    grown = {line.host for one in (*edited, *matching.new) for line in one.piece.lines} - {INDEX}
    said_again = {
        one
        for one, held in pairs.items()
        if (history.is_live(held.id) and held.conflict in settled)
        or (one.piece.role == "head" and one.name in grown)
    }
    moved = {one for one in edited - said_again if _has_only_moved(pairs[one], one)}
    edited |= said_again
    known = {
        one: pairs[one].order for one in found if one in pairs and not _is_parted(pairs[one], one)
    }
    orders = _orders(found, _without_moved(known, edited))
    lineages = {version.lineage for version in history.live()}

    def action_for(held: Held | None, in_store: Since) -> Action:
        in_folder = Since.EDITED if held and held.lineage in lineages else Since.GONE
        in_folder = Since.SAME if held and history.is_live(held.id) else in_folder
        # An edit outlives a deletion, as `--readd` makes it do in a conversion.
        return decide(in_store, in_folder, Policy(prune=True, readd=in_store is Since.EDITED))

    versions = {}
    for one in found:
        held = pairs.get(one)
        since = Since.NEW if held is None else Since.EDITED if one in edited else Since.SAME
        if held and action_for(held, since) in (Action.KEEP, Action.LEAVE_OUT):
            # If the folder has lost the version, the store still has its text.
            versions[one] = history.get(held.id) or history.add(
                Version(*held[:4], outbox.piece(one))
            )
        else:
            versions[one] = _issue(
                one, outbox.piece(one), held, orders[one], history, is_move=one in moved
            )
    # Another machine's edit is a version of its own, so it outlives this.
    for held in gone if deletes else ():
        history.end(held.id)
    return versions


def _match(base: Sequence[Held], signatures: dict[Found, Signature]) -> Matching[Held, Found]:
    """Pair each piece of a store with what the last run left there."""
    matching = (
        Matching(base, signatures, lambda held: held.signature, signatures.__getitem__)
        .by_key(lambda held: held.signature.details, lambda one: signatures[one].details)
        .by_key(lambda held: _in_file(held.signature), lambda one: _in_file(signatures[one]))
        .by_name()
        .by_text()
        .by_likeness(lambda held: held.sketch, lambda one: sketch_of(one.piece))
    )
    _pair_edited_rivals(matching, signatures)
    return matching


def _pair_edited_rivals(
    matching: Matching[Held, Found], signatures: dict[Found, Signature]
) -> None:
    """Rivals are too alike to tell which one was edited, but the conflict is all that matters."""
    one_of_each = {held.conflict: held for held in matching.old if held.conflict}.values()

    def place_of(one: Found) -> tuple[str, bool] | None:
        alike = Matching(one_of_each, [one], lambda held: held.signature, signatures.__getitem__)
        alike.by_likeness(lambda held: held.sketch, lambda new: sketch_of(new.piece))
        return (alike.pairs[one].conflict, bool(one.mark)) if alike.pairs else None

    if one_of_each:
        matching.by_key(lambda held: (held.conflict, held.is_rival), place_of)


def _in_file(signature: Signature) -> object:
    return signature.file and (signature.file, signature.text)


def _is_parted(held: Held, found: Found) -> bool:
    """Whether a person has chosen to keep both versions, by renaming one or unmarking it."""
    is_renamed = held.signature.file != (found.piece.file and digest(found.piece.file))
    return bool(held.conflict) and (is_renamed or (held.is_rival and not found.mark))


def _has_only_moved(held: Held, found: Found) -> bool:
    is_same = held.wording == content_hash(found.piece, with_headings=False)
    return is_same and not _is_parted(held, found)


def _issue(
    found: Found, piece: Piece, held: Held | None, order: float, history: History, *, is_move: bool
) -> Version:
    if held is None:
        return history.issue(piece, order)
    if is_move:
        history.retire(held.id)
    else:
        history.end(held.id)
    return history.issue(
        piece,
        order,
        after=held.id,
        lineage="" if _is_parted(held, found) else held.lineage,
        # Two rivals must not change places while a person works on one.
        rank=held.rank if held.conflict else "",
        is_move=is_move,
    )


def _join(found: Sequence[Found], history: History, outbox: Outbox) -> dict[Found, Version]:
    """With no base, a piece is the version that says the same, or else one of unknown age."""
    found = [
        one
        for one in found
        if history.has_had(one.piece.map_text(mask)) or outbox.admits(one, None)
    ]
    masked = {one: outbox.piece(one) for one in found}
    live = {version.id.partition("-")[0]: version for version in history.live()}
    known = {one: same for one in found if (same := live.get(content_hash(masked[one])))}
    orders = _orders(found, {one: version.order for one, version in known.items()})
    return {one: known.get(one) or history.issue_found(masked[one], orders[one]) for one in found}


def _without_moved(orders: dict[Found, float], edited: set[Found]) -> dict[Found, float]:
    """Leave out each edited piece that no longer stands between the neighbours of its number."""
    kept = dict(orders)
    for _, in_section in groupby(orders, lambda one: one.piece.lines and one.piece.lines[0][:2]):
        row = list(in_section)
        for at, one in enumerate(row):
            if one not in edited or not one.piece.lines:
                continue
            low = next((kept[row[n]] for n in range(at - 1, -1, -1) if row[n] in kept), -math.inf)
            high = next((kept[other] for other in row[at + 1 :] if other not in edited), math.inf)
            if low <= high and not low <= kept[one] <= high:
                del kept[one]
    return kept


def _orders(found: Sequence[Found], known: dict[Found, float]) -> dict[Found, float]:
    """Give each new piece a number between those of its neighbours.

    Pieces that are added together get numbers that are close, so that what another machine adds in
    the same place does not come between a list's lead-in and its items.
    """
    orders = dict(known)
    for _, in_host in groupby(found, lambda one: one.piece.lines and one.piece.lines[0].host):
        runs = [list(run) for _, run in groupby(in_host, known.__contains__)]
        for number, run in enumerate(runs):
            if run[0] in known:
                continue
            after = known[runs[number + 1][0]] if number + 1 < len(runs) else None
            low = known[runs[number - 1][-1]] if number else (after or 0) - 1
            room = after - low if after is not None and after > low else 1
            share = int(content_hash(run[0].piece.map_text(mask))[:4], 16) / 2**17
            for place, one in enumerate(run):
                orders[one] = low + room * (0.25 + share + place / len(run) / 2**10)
    return orders
