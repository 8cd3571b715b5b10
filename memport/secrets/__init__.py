"""This package finds and masks secrets in text.

A vendor's token is known by its shape. Any other secret needs a *cue*, such as a label or a flag,
and a value that fits the cue. Each rule reads a bounded stretch around its cue, so time is linear.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache

from memport.secrets import commands, labelled, labels, logins, tables, vendors
from memport.secrets.cues import Cues
from memport.secrets.values import MASK, Span

__all__ = ["MASK", "mask"]

# A rule is given the text, and the start and end of its cue.
_Rule = Callable[[str, int, int], Iterable[Span]]

_RULES: dict[str, _Rule] = {
    **dict.fromkeys(labels.KINDS, labelled.find),
    **logins.RULES,
    **commands.RULES,
}
_CONDITIONS = {**labels.CONDITIONS, **logins.CONDITIONS}
# One mask can bring another secret within a cue's reach. Real text settles in two or three passes,
# and text that is built to need thousands is masked whole.
_MOST_PASSES = 8
_LONG = 4096
_CUES = Cues(_RULES, _CONDITIONS)
_ASCII_CUES = Cues(filter(str.isascii, _RULES), _CONDITIONS)


def mask(text: str) -> str:
    """Return the text with each secret replaced by `MASK`. Masking again changes nothing."""
    return _mask_short(text) if len(text) < _LONG else _mask_long(text)


def _mask(text: str) -> str:
    for _ in range(_MOST_PASSES):
        if (masked := _mask_once(text)) == text:
            return text
        text = masked
    return MASK


# A run needs each text's mask several times: for its id, its version and its copy. A cache
# that is too small for one pass over the entries would never be hit.
_mask_short = lru_cache(maxsize=2**20)(_mask)
_mask_long = lru_cache(maxsize=16)(_mask)


def _mask_once(text: str) -> str:
    text = vendors.masked(text)
    lowered = text.replace("İ", "I").lower()  # Positions must hold, and İ lowers to two characters.
    if not (cues := (_ASCII_CUES if text.isascii() else _CUES).within(lowered)):
        return text
    spans = list(tables.find(text)) if "\n" in text else []
    for cue, end in cues:
        start = end - len(cue)
        # A cue inside a secret that was already found announces nothing.
        if not (spans and spans[-1][0] <= start < spans[-1][1]):
            spans += _RULES[cue](text, start, end)
    return _without(text, sorted(spans)) if spans else text


def _without(text: str, spans: list[Span]) -> str:
    pieces, copied = [], 0
    for start, end in spans:
        if start >= copied:
            pieces += [text[copied:start], MASK]
        copied = max(copied, end)
    return "".join([*pieces, text[copied:]])
