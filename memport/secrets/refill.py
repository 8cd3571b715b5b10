"""This module puts a text's secrets back into a person's edit of its masked form."""

from collections import defaultdict

from memport.secrets import MASK, mask


def refilled(original: str, edited: str) -> str | None:
    """Return the edit with a secret for each mask, or None if one has no sure place there.

    A mask is known by the words before it on its line, or by being the only one left.
    """
    between, parts = mask(original).split(MASK), edited.split(MASK)
    if parts == between:
        return original
    if len(parts) == 1 or mask(original) == original:
        return edited
    secrets = hidden_by_masks(original, between)
    chosen = _pair(between[:-1], parts[:-1])
    if secrets is None or chosen is None:
        return None
    filled = "".join(part + secrets[n] for part, n in zip(parts, chosen, strict=False)) + parts[-1]
    # If the edit has taken a secret's cue away, the secret would be shown and sent from now on.
    return filled if mask(filled) == mask(edited) else None


def _pair(old: list[str], new: list[str]) -> list[int] | None:
    """Return the old mask that each new one is. Each mask is given as the text before it."""
    places: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, texts in enumerate((old, new)):
        for number, before in enumerate(texts):
            places[lead_of(before)][side].append(number)
    paired: dict[int, int] = {}
    for was, now in places.values():
        if len(was) == len(now):
            paired.update(zip(now, was, strict=True))
    spare = set(range(len(old))).difference(paired.values())
    if len(spare) == 1 and len(paired) == len(new) - 1:
        return [paired.get(number, min(spare)) for number in range(len(new))]
    return [paired[number] for number in range(len(new))] if len(paired) == len(new) else None


def hidden_by_masks(text: str, between: list[str]) -> list[str] | None:
    """Return what each mask stands for, given the text between the masks."""
    if len(between) == 1:
        return []
    hidden, at = [], len(between[0])
    for part in between[1:-1]:
        end = text.find(part, at + 1)
        if end < 0:
            return None
        hidden.append(text[at:end])
        at = end + len(part)
    return [*hidden, text[at : len(text) - len(between[-1])]]


def lead_of(before: str) -> str:
    """Return the words that stand before a mask on its line, or else on the line above."""
    return before.rstrip().rpartition("\n")[2].strip()
