"""This module works out the difference that a plan makes to a file, masked for showing."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

from memport.contract.changes import Change
from memport.secrets import mask
from memport.secrets.files import masked_file

_CONTEXT_LINES = 2
_USUAL_MOST_EDITS = 5_000


@dataclass(frozen=True)
class Hunk:
    """One run of changed lines, and the lines before it. Line numbers are a unified diff's."""

    old_line: int
    new_line: int
    context: list[str]
    removed: list[str]
    added: list[str]


@dataclass(frozen=True)
class FileDiff:
    path: str
    action: str
    hunks: list[Hunk]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def diff_of(change: Change) -> FileDiff:
    hunks = _hunks(_lines(change.before), _lines(change.after))
    return FileDiff(mask(change.path), change.action, list(hunks))


def _lines(data: bytes | None) -> list[str]:
    text = masked_file((data or b"").decode(errors="replace").replace("\r\n", "\n"))
    return text.removesuffix("\n").split("\n") if text else []


def _hunks(old: list[str], new: list[str]) -> Iterator[Hunk]:
    # difflib takes quadratic time on the many alike lines of a large archive.
    from rapidfuzz.distance import Levenshtein

    steps = Levenshtein.opcodes(old, new, score_hint=_USUAL_MOST_EDITS).as_list()
    unchanged: list[str] = []
    for is_equal, run in groupby(steps, lambda step: step[0] == "equal"):
        together = list(run)
        (_, start, _, new_start, _), (_, _, end, _, new_end) = together[0], together[-1]
        if is_equal:
            unchanged = old[max(end - _CONTEXT_LINES, start) : end]
        else:
            removed = old[start:end]
            old_line = start - len(unchanged) + bool(unchanged or removed)
            new_line = new_start - len(unchanged) + 1
            yield Hunk(old_line, new_line, unchanged, removed, new[new_start:new_end])
