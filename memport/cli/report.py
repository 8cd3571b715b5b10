"""The report for a person: counts first, like notices grouped, the next step last."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from memport.app.plan import Plan, masked_file
from memport.cli.terminal import place, say, short, show
from memport.contract.format import Output
from memport.contract.target import LEDGER
from memport.contract.workspace import Change
from memport.model import Notice, Outcome, count, excerpt
from memport.secrets import mask

_OUTCOMES: dict[Outcome, tuple[str, str]] = {  # Once done, and while only planned.
    "added": ("added", "to add"),
    "updated": ("updated", "to update"),
    "present": ("already there", "already there"),
    "conflict": ("in conflict", "in conflict"),
    "held": ("held", "held"),
    "pruned": ("pruned", "to prune"),
}
_PLANNED = {"created": "create", "changed": "change", "removed": "remove"}
_SUMMARIES = {
    "skipped": ("line", "skipped as no memory (--keep-skipped keeps them)"),
    "masked": ("entry", "with a secret masked (--keep-secrets keeps it)"),
}
_LAST = ("likely-dropped", "staged", "next", "afterwards")
_FEW = 3
_DIFFED_LINES = 5_000


def report(plan: Plan, *, is_done: bool, verbose: bool) -> None:
    counts = plan.counts
    if plan.results:
        parts = [
            f"{counts[key]:,} {words[not is_done]}"
            for key, words in _OUTCOMES.items()
            if counts[key]
        ]
        say(
            f"{count(len(plan.results) - counts['pruned'], 'entry')}: {', '.join(parts)}", bold=True
        )
    for entry, outcome, _ in plan.results if verbose else ():
        say(f"  {outcome:8} {excerpt(entry.title or entry.text, 68)}")
    show_files(plan.changes, is_done=is_done, verbose=verbose)
    reasons = Counter(
        (one.outcome, one.reason)
        for one in plan.results
        if one.reason and one.outcome in ("held", "conflict")
    )
    for (outcome, reason), number in list(reasons.items())[: None if verbose else 10]:
        say(f"{_OUTCOMES[outcome][0].capitalize()}, {number:,}: {mask(reason)}", fg="yellow")
    if len(reasons) > 10 and not verbose:
        say(f"And {len(reasons) - 10} more reasons; -v shows them.", fg="yellow")
    show_notices([*plan.notices, *_where_to_paste(plan.outputs)], verbose=verbose)


def _where_to_paste(outputs: Sequence[Output]) -> Iterator[Notice]:
    numbered = [
        (number, output.advice) for number, output in enumerate(outputs, 1) if output.advice
    ]
    for advice, run in groupby(numbered, key=lambda pair: pair[1]):
        first, *rest = (number for number, _ in run)
        which = f"pastes {first} to {rest[-1]} each go" if rest else f"paste {first} goes"
        yield Notice("next", f"{which if len(outputs) > 1 else 'this goes'} to {advice}")


def show_files(changes: Sequence[Change], *, is_done: bool, verbose: bool) -> None:
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for change in reversed(changes):
        if verbose or os.path.basename(change.path) != LEDGER:
            groups[change.action, os.path.dirname(change.path)].append(mask(change.path))
    for (action, folder), paths in groups.items():
        verb = action if is_done else _PLANNED[action]
        if verbose or len(paths) == 1:
            say("\n".join(f"  {verb} {short(path)}" for path in reversed(paths)))
        else:
            say(f"  {verb} {len(paths):,} files in {short(os.path.join(folder, '')) or './'}")


def show_notices(notices: Sequence[Notice], *, verbose: bool) -> None:
    groups: dict[str, list[Notice]] = defaultdict(list)
    for notice in notices:
        groups[notice.code].append(notice)
    for code in sorted(groups, key=lambda code: _LAST.index(code) if code in _LAST else -1):
        lines = [_line(notice) for notice in dict.fromkeys(groups[code])]
        most = len(lines) if verbose or code == "next" else _FEW
        if code in _SUMMARIES:
            noun, what = _SUMMARIES[code]
            say(f"{count(len(groups[code]), noun)} {what}:")
            say("\n".join(f"  {line}" for line in lines[:most]), dim=True)
        else:
            say("\n".join(lines[:most]))
        if len(lines) > most:
            say(f"  and {len(lines) - most:,} more; -v shows all", dim=True)


def _line(notice: Notice) -> str:
    where = place(notice.file, notice.line)
    return f"{where}: {notice.message}" if where else notice.message[0].upper() + notice.message[1:]


def show_diff(changes: Sequence[Change]) -> None:
    colours = {"+": "green", "-": "red", "@": "cyan"}
    for change in changes:
        if os.path.basename(change.path) != LEDGER:
            name = short(change.path)
            show(f"--- {name if change.before is not None else os.devnull}", bold=True)
            show(f"+++ {name if change.after is not None else os.devnull}", bold=True)
            for sign, lines in _hunks(_lines(change.before), _lines(change.after)):
                show(
                    "\n".join(sign + line for line in lines),
                    **({"fg": colours[sign]} if sign in colours else {}),
                )


def _lines(data: bytes | None) -> list[str]:
    text = masked_file((data or b"").decode(errors="replace").replace("\r\n", "\n"))
    return text.removesuffix("\n").split("\n") if text else []


def _hunks(old: list[str], new: list[str]) -> Iterator[tuple[str, list[str]]]:
    from rapidfuzz.distance import Levenshtein

    steps = Levenshtein.opcodes(old, new, score_hint=_DIFFED_LINES).as_list()
    for tag, start, end, new_start, new_end in steps:
        if tag != "equal":
            before = min(start, 2)
            old_size, new_size = end - start + before, new_end - new_start + before
            old_line, new_line = start - before + bool(old_size), new_start - before + 1
            yield "@", [f"@ -{old_line},{old_size} +{new_line},{new_size} @@"]
            parts = (
                (" ", old[start - before : start]),
                ("-", old[start:end]),
                ("+", new[new_start:new_end]),
            )
            yield from ((sign, lines) for sign, lines in parts if lines)
