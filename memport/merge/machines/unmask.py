"""This module carries a text's secrets over into another machine's edit of its masked copy."""

from collections import defaultdict, deque

from memport.layouts.folder.pieces import Piece
from memport.secrets import MASK, mask
from memport.secrets.refill import hidden_by_masks, lead_of


def with_secrets_of(own: Piece, edited: Piece) -> Piece | None:
    """Return an edit with the secrets in place, or None if one of them has no sure place there.

    A secret's place is a mask with the same words before it on its line.
    """
    secrets: dict[str, deque[str]] = defaultdict(deque)
    for text in own.texts:
        between = mask(text).split(MASK)
        hidden = hidden_by_masks(text, between)
        if hidden is None:
            return None
        for before, secret in zip(between, hidden, strict=False):
            secrets[lead_of(before)].append(secret)
    if all(secret == MASK for queue in secrets.values() for secret in queue):
        return edited
    masked = edited.map_text(mask)
    if edited != masked:
        kept = "\n".join(edited.texts)
        return edited if all(one in kept for queue in secrets.values() for one in queue) else None
    leads = [lead_of(before) for text in masked.texts for before in text.split(MASK)[:-1]]
    if any(leads.count(lead) != len(queue) for lead, queue in secrets.items()):
        return None
    have_same_lead = any(len(set(queue)) > 1 for queue in secrets.values())
    if have_same_lead and _before_last_masks(own.map_text(mask)) != _before_last_masks(masked):
        return None  # Secrets with the same words before them may have changed places.

    def fill(text: str) -> str:
        *parts, last = text.split(MASK)
        filled = (part + (secrets[lead_of(part)] or deque([MASK])).popleft() for part in parts)
        return "".join(filled) + last

    filled = masked.map_text(fill)
    # If the edit has taken a secret's cue away, the next run would send the secret out.
    return filled if filled.map_text(mask) == masked else None


def _before_last_masks(piece: Piece) -> list[str]:
    """Return all that stands before the last mask of each text."""
    return [text.rpartition(MASK)[0] for text in piece.texts if MASK in text]
