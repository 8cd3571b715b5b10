"""This module decides what a store is to hold, once its own changes are in the history."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from memport.layouts.folder.pieces import Found, Piece, target_of
from memport.merge.candidate import Policy
from memport.merge.decide import Action, Since, decide
from memport.merge.machines.erasures import piece_without
from memport.merge.machines.send import signature_of, sketch_of
from memport.merge.machines.unmask import with_secrets_of
from memport.merge.machines.versions import History, Version, content_hash, wording_of
from memport.merge.match import Matching
from memport.model import digest
from memport.secrets import mask
from memport.text.wanted import Wanted

_FOLLOW = Policy(prune=True)


class Kept(NamedTuple):
    """A live version, as this store is to hold it."""

    version: Version
    piece: Piece  # It has the secrets that this machine knows.
    old: Found | None
    action: Action
    conflict: str = ""
    mark: str = ""


class Levelled(NamedTuple):
    kept: list[Kept]
    removed: list[Found]


def level(
    own: dict[Found, Version], history: History, erased: Wanted, withheld: Collection[Found]
) -> Levelled:
    """Return what becomes of a store whose pieces are the versions in `own`.

    Each of the `withheld` has words that its version lacks, which no other machine may remove.
    """
    _retire_needless(history)
    in_store = {version.id: found for found, version in own.items()}
    kept = {
        version.id: Kept(version, found.piece, found, decide(Since.SAME, Since.SAME, _FOLLOW))
        if (found := in_store.get(version.id))
        else Kept(version, version.piece, None, decide(Since.NEW, Since.GONE, _FOLLOW))
        for version in history.live()
    }
    outdated = [found for found, version in own.items() if version.id not in kept]
    outdated += (found for found, version in own.items() if in_store[version.id] is not found)
    heirs = _heirs(outdated, own, [one.version for one in kept.values() if one.old is None])
    removed = []
    for found in dict.fromkeys(outdated):
        version, heir = own[found], heirs.get(found)
        if found in withheld:
            if not (heir and content_hash(heir.piece) == content_hash(version.piece)):
                lineage = (heir or version).lineage
                heir = history.issue(
                    version.piece, version.order, after=version.id, lineage=lineage
                )
            kept[heir.id] = Kept(heir, found.piece, found, Action.KEEP)
            continue
        # A rival that stays takes the place of a deleted text too, and so needs its secrets.
        left = piece_without(erased, found.piece)
        successor = kept[heir.id] if heir else _rival_of(left, version, kept)
        piece = successor and _filled(left, successor)
        in_folder = Since.EDITED if successor else Since.GONE
        # A secret that the other machines never had counts as this store's edit of its copy.
        action = decide(in_folder, Since.EDITED if successor and not piece else Since.SAME, _FOLLOW)
        if successor and left and action is Action.CONFLICT:
            masked, lineage = left.map_text(mask), successor.version.lineage
            again = history.issue(masked, version.order, after=version.id, lineage=lineage)
            kept[again.id] = Kept(again, left, found, action)
        elif successor and piece and heir:
            is_same = content_hash(piece) == content_hash(found.piece)
            piece, action = (found.piece, Action.KEEP) if is_same else (piece, action)
            kept[heir.id] = Kept(heir, piece, found, action)
        else:
            removed.append(found)
            if successor and piece:
                kept[successor.version.id] = successor._replace(piece=piece)
    return Levelled(_with_conflicts(list(kept.values())), removed)


def _filled(own: Piece | None, successor: Kept) -> Piece | None:
    if own and content_hash(successor.version.piece) == content_hash(own.map_text(mask)):
        return own
    return with_secrets_of(own, successor.piece) if own else successor.piece


def _rival_of(own: Piece | None, version: Version, kept: dict[str, Kept]) -> Kept | None:
    if own is None or own.map_text(mask) == own:
        return None
    keys = set(_keys(version))
    return next((one for one in kept.values() if keys & set(_keys(one.version))), None)


def _retire_needless(history: History) -> None:
    """Retire what only repeats another version. Every machine chooses the same ones."""
    history.retire_ended_moves()
    live = sorted(history.live(), key=lambda one: (one.is_found, one.id))
    files = {one.piece.file for one in live}
    seen: set[str] = set()
    for version in live:
        piece = version.piece
        # The head of a list is its title or a caption that memport made, so any one will do.
        is_head = piece.role == "head"
        key = piece.file if is_head else content_hash(piece, with_headings=not piece.file)
        # A line that was left when its note was deleted gives way to the line of a new note.
        line = piece.lines[0] if piece.role == "fact" else None
        is_left_over = line and (target := target_of(line)) in files and target != line.host
        # If two machines have moved a text to different places, one of the places will do.
        keys = {key, wording_of(version.id)}
        if keys & seen or is_left_over:
            history.retire(version.id)
        if not keys & seen:
            seen |= keys


def _heirs(
    outdated: Sequence[Found], own: dict[Found, Version], new: Sequence[Version]
) -> dict[Found, Version]:
    """Find the version that has replaced each outdated piece, if any has."""
    matching = Matching(
        outdated,
        new,
        lambda found: signature_of(own[found].piece, found.piece.file),
        lambda version: signature_of(version.piece, version.piece.file),
    )
    matching.by_key(
        lambda found: content_hash(own[found].piece), lambda one: content_hash(one.piece)
    )
    matching.by_key(lambda found: own[found].rank, lambda version: version.rank)
    matching.by_key(lambda found: own[found].lineage, lambda version: version.lineage).by_name()
    # A piece that was in the store before it joined does not know its lineage.
    matching.keep_old(lambda found: own[found].is_found).by_text()
    matching.by_likeness(
        lambda found: sketch_of(own[found].piece), lambda one: sketch_of(one.piece)
    )
    return {found: version for version, found in matching.pairs.items()}


def _keys(version: Version) -> list[str]:
    """Versions that share a key are in conflict."""
    return [version.lineage, *filter(None, [version.piece.file])]


def _with_conflicts(kept: list[Kept]) -> list[Kept]:
    """Mark all but the first of the versions that share a lineage or a name."""
    by_key: dict[str, list[Kept]] = defaultdict(list)
    for one in kept:
        for key in _keys(one.version):
            by_key[key].append(one)
    marked: dict[str, Kept] = {}
    for first in sorted(
        kept, key=lambda one: (one.piece.role != "head", one.version.rank, one.version.id)
    ):
        if first.version.id in marked:
            continue
        group = [first]
        for member in group:
            group += (one for key in _keys(member.version) for one in by_key.pop(key, ()))
        rivals = {one.version.id: one for one in group if one.piece.role != "head"}
        rivals.pop(first.version.id, None)
        conflict = first.version.id if rivals else ""
        marked[first.version.id] = first._replace(conflict=conflict)
        marks: set[str] = set()
        for version_id, one in sorted(rivals.items()):
            # Two machines may each have edited the same rival, which leaves both with its rank.
            mark = (digest(version_id) if one.version.rank[:6] in marks else one.version.rank)[:6]
            marks.add(mark)
            marked[version_id] = one._replace(conflict=conflict, mark=mark)
    return list(marked.values())
