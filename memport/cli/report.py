"""This module prints a report: counts first, like notices grouped, and the next step last."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from memport.app.plan import Plan
from memport.cli.terminal import place, say, short, show
from memport.contract import Output
from memport.model import Entry, Outcome
from memport.notices import Code, Notice
from memport.phrases import count, excerpt
from memport.secrets import mask

_MOST_REASONS = 10
_MOST_FOLDERS = 30

_OUTCOMES: dict[Outcome, tuple[str, str]] = {  # The wording when done, and when only planned.
    "added": ("added", "to add"),
    "updated": ("updated", "to update"),
    "present": ("already there", "already there"),
    "conflict": ("in conflict", "in conflict"),
    "held": ("held", "held"),
    "pruned": ("pruned", "to prune"),
}
_CHANGING: tuple[Outcome, ...] = ("added", "updated", "pruned")
_PLANNED = {"created": "create", "changed": "change", "removed": "remove"}
_SUMMARIES = {
    Code.SKIPPED: ("line", "skipped for not looking like memory (--keep-skipped keeps them)"),
    Code.MASKED: ("entry", "with a secret masked (--keep-secrets keeps it)"),
}
# These mean that the result is not what it seems, so they come last, in colour, and are never cut.
_WARNINGS = {Code.NO_MATCH: "Warning", Code.INCOMPLETE: "INCOMPLETE"}
_LAST = (Code.LIKELY_DROPPED, Code.STAGED, Code.NEXT, Code.AFTERWARDS, *_WARNINGS)
_FEW = 3
_MOST_NAMES = 25


def report(plan: Plan, *, is_done: bool, verbose: bool, with_names: bool = False) -> None:
    """`with_names` lists the entries that change, as a person needs before saying yes."""
    counts = plan.counts
    if plan.results:
        total = count(len(plan.results) - counts["pruned"], "entry")
        words = in_words(counts, is_done=is_done)
        say(f"{total}: {words}" if plan.has_every_entry else words, bold=True)
    for entry, outcome, _ in plan.results if verbose else ():
        say(f"  {outcome:8} {excerpt(entry.title or entry.text, 68)}")
    for outcome in _CHANGING if with_names and not verbose else ():
        if entries := [one.entry for one in plan.results if one.outcome == outcome]:
            say(f"{_OUTCOMES[outcome][1].capitalize()}:")
            show_names(entries, _MOST_NAMES)
    if with_names and not verbose and plan.results and plan.memory_changes:
        say("Files:")
    show_files(plan, is_done=is_done, verbose=verbose)
    reasons = Counter(
        (one.outcome, one.reason)
        for one in plan.results
        if one.reason and one.outcome in ("held", "conflict")
    )
    for (outcome, reason), number in list(reasons.items())[: None if verbose else _MOST_REASONS]:
        say(f"{number:,} {_OUTCOMES[outcome][0]}: {mask(reason)}", fg="yellow")
        if outcome == "conflict" and not verbose:
            show_names([one.entry for one in plan.results if one[1:] == (outcome, reason)], _FEW)
    if len(reasons) > _MOST_REASONS and not verbose:
        say(f"And {len(reasons) - _MOST_REASONS} more reasons; -v shows them.", fg="yellow")
    show_notices([*plan.notices, *_where_to_paste(plan.outputs)], verbose=verbose)


def in_words(counts: Counter[Outcome], *, is_done: bool) -> str:
    return ", ".join(
        f"{counts[key]:,} {words[not is_done]}" for key, words in _OUTCOMES.items() if counts[key]
    )


def show_names(entries: Sequence[Entry], most: int) -> None:
    for entry in entries[:most]:
        name = " › ".join([*entry.topic[-1:], entry.title]) if entry.title else entry.text
        say(f"  {excerpt(name, 76)}")
    if len(entries) > most:
        say(f"  and {len(entries) - most:,} more; -v shows all", dim=True)


def _where_to_paste(outputs: Sequence[Output]) -> Iterator[Notice]:
    numbered = [
        (number, output.advice) for number, output in enumerate(outputs, 1) if output.advice
    ]
    for advice, run in groupby(numbered, key=lambda pair: pair[1]):
        first, *rest = (number for number, _ in run)
        which = f"pastes {first} to {rest[-1]} each go" if rest else f"paste {first} goes"
        yield Notice(Code.NEXT, f"{which if len(outputs) > 1 else 'this goes'} to {advice}")


def show_files(plan: Plan, *, is_done: bool, verbose: bool) -> None:
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for change in reversed(plan.changes if verbose else plan.memory_changes):
        groups[change.action, os.path.dirname(change.path)].append(change.path)
    most = len(groups) if verbose else _MOST_FOLDERS
    for (action, folder), paths in islice(groups.items(), most):
        verb = action if is_done else _PLANNED[action]
        if verbose or len(paths) == 1:
            say("\n".join(f"  {verb} {short(mask(path))}" for path in reversed(paths)))
        else:
            say(f"  {verb} {len(paths):,} files in {short(os.path.join(folder, '')) or './'}")
    if rest := sum(map(len, islice(groups.values(), most, None))):
        say(f"  and {count(rest, 'more file')}; -v shows all", dim=True)


def show_notices(notices: Sequence[Notice], *, verbose: bool) -> None:
    groups: dict[Code, list[Notice]] = defaultdict(list)
    for notice in notices:
        groups[notice.code].append(notice)
    for code in sorted(groups, key=lambda code: _LAST.index(code) if code in _LAST else -1):
        lines = [_line(notice) for notice in dict.fromkeys(groups[code])]
        most = len(lines) if verbose or code in (Code.NEXT, Code.OUT_OF_REACH, *_WARNINGS) else _FEW
        if code in _WARNINGS:
            say("\n".join(f"{_WARNINGS[code]}: {line}" for line in lines), fg="yellow", bold=True)
        elif code in _SUMMARIES:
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


def show_diff(plan: Plan) -> None:
    for file in plan.file_diffs():
        name = short(file.path)
        show(f"--- {os.devnull if file.action == 'created' else name}", bold=True)
        show(f"+++ {os.devnull if file.action == 'removed' else name}", bold=True)
        for hunk in file.hunks:
            old, new = (len(hunk.context) + len(lines) for lines in (hunk.removed, hunk.added))
            show(f"@@ -{hunk.old_line},{old} +{hunk.new_line},{new} @@", fg="cyan")
            _show_lines(" ", hunk.context)
            _show_lines("-", hunk.removed, fg="red")
            _show_lines("+", hunk.added, fg="green")


def _show_lines(sign: str, lines: Sequence[str], **style: str) -> None:
    if lines:
        show("\n".join(sign + line for line in lines), **style)
