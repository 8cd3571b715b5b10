"""Choosing entries: by kind, date, wording, project, or what another source lacks."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memport.app.memory import Memory
from memport.errors import UsageError
from memport.machine import Machine, projects
from memport.merge.candidate import Hold
from memport.model import KINDS, Entry, Kind
from memport.notices import Code, Notice
from memport.patterns import pattern
from memport.phrases import name_some, quoted
from memport.text import bullets, dates, wrapping
from memport.text.gist import gist

_EXCLUDE, _EXCLUDE_SENSITIVE = "--exclude", "--exclude-sensitive"
_UNESCAPED_PLUSES = pattern(r"(?<!\\)\+\+")  # They are meant as in "C++".
Test = Callable[[Entry], bool]


@dataclass(frozen=True)
class Filter:
    """Which entries to take. `match` and `exclude` are regular expressions, blind to case."""

    kinds: Collection[Kind] = ()
    since: str | None = None
    match: Collection[str] = ()
    exclude: Collection[str] = ()
    minus: Memory | None = None
    only_projects: Collection[str] = ()
    exclude_sensitive: bool = False

    def __post_init__(self) -> None:
        # One string is one value, and not a collection of letters.
        for name in ("kinds", "match", "exclude", "only_projects"):
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, (value,))


class Selection(NamedTuple):
    """What a filter makes of some entries, by their positions."""

    holds: dict[int, Hold]  # Why an entry is left out.
    parts: dict[int, Entry]  # What stands in for an entry of which `minus` lacks only a part.


def choose(
    machine: Machine, entries: Sequence[Entry], choice: Filter, *, prune: bool = False
) -> Selection:
    holds = _reasons(machine, entries, choice, prune)
    if choice.minus is None:
        return Selection(holds, {})
    from memport.app.diff.forgotten import remainder

    left = remainder(entries, choice.minus.entries)
    parts = {n: part for n, part in left.items() if n not in holds and part is not entries[n]}
    there = {
        n: Hold("not forgotten, since the --minus source still says it")
        for n in range(len(entries))
        if n not in left
    }
    return Selection(there | holds, parts)


def _reasons(
    machine: Machine, entries: Sequence[Entry], choice: Filter, prune: bool
) -> dict[int, Hold]:
    found: dict[int, Hold] = {}
    for option, passes in _tests(machine, entries, choice):
        # --exclude says that an entry should not be there. The others only narrow one run.
        hold = Hold(
            f"left out by {option}",
            counts_as_gone=prune and option in (_EXCLUDE, _EXCLUDE_SENSITIVE),
        )
        for number, entry in enumerate(entries):
            if number not in found and not passes(entry):
                found[number] = hold
    return found


def notices(entries: Sequence[Entry], choice: Filter) -> Iterator[Notice]:
    """Yield a warning for each pattern that matches nothing, and for a gap in `minus`."""
    for option, patterns in (("--match", choice.match), (_EXCLUDE, choice.exclude)):
        for one in patterns:
            if not any(map(_mentions([one]), entries)):
                yield Notice(Code.NO_MATCH, f"{option} {quoted(one)} matches no entry").masked()
    if choice.exclude_sensitive:
        message = "--exclude-sensitive goes by English wording and can miss, so read what is left"
        yield Notice(Code.AFTERWARDS, message)
    if choice.minus:
        yield from choice.minus.gaps


def _tests(machine: Machine, entries: Sequence[Entry], choice: Filter) -> list[tuple[str, Test]]:
    tests: list[tuple[str, Test]] = []
    if choice.exclude:
        tests.append((_EXCLUDE, _all_but(entries, _mentions(choice.exclude))))
    if choice.exclude_sensitive:
        from memport.app.privacy import sensitive

        tests.append((_EXCLUDE_SENSITIVE, _all_but(entries, lambda entry: bool(sensitive(entry)))))
    if choice.only_projects:
        wanted = _projects_named(machine, entries, choice.only_projects)
        tests.append(("--only-project", lambda entry: entry.project_key in wanted))
    if unknown := set(choice.kinds) - set(KINDS):
        raise UsageError(f"There is no kind {unknown.pop()}. Choose from: {', '.join(KINDS)}.")
    if choice.kinds:
        tests.append(("--kind", lambda entry: entry.kind in choice.kinds))
    if choice.since:
        since = dates.parse(choice.since) or dates.parse(f"{choice.since}-01")
        if since is None:
            raise UsageError(f"--since {choice.since}: not one clear date. Write it as 2026-03-04.")
        tests.append(("--since, having no date", lambda entry: entry.saved is not None))
        tests.append(("--since", lambda entry: (saved := entry.saved or "") >= since[: len(saved)]))
    if choice.match:
        tests.append(("--match", _mentions(choice.match)))
    return tests


def _all_but(entries: Sequence[Entry], is_unwanted: Test) -> Test:
    """Return a test that fails the unwanted entries, and their near-duplicates with them."""

    def key(entry: Entry) -> object:
        return gist(entry.text), entry.project_key, entry.paths, entry.subject

    unwanted = {key(entry) for entry in entries if not entry.is_note and is_unwanted(entry)}

    def is_near_duplicate(entry: Entry) -> bool:
        """Under a heading of its own, the same wording may be about something else."""
        return bool(unwanted) and not bullets.own_headings(entry.topic) and key(entry) in unwanted

    return lambda entry: not (is_unwanted(entry) or is_near_duplicate(entry))


def _projects_named(machine: Machine, entries: Sequence[Entry], names: Iterable[str]) -> set[str]:
    every = sorted({entry.project for entry in entries if entry.project})
    wanted: set[str] = set()
    for name in names:
        meant = [project for project in every if projects.is_named(machine, project, name)]
        if len(meant) != 1:
            fault = "fits several projects" if meant else "fits no project of the source"
            listed = name_some(meant or every, 10) or "none by name"
            raise UsageError(f"--only-project {name} {fault}. It has: {listed}.")
        wanted.update(meant)
    return wanted


def _mentions(patterns: Iterable[str]) -> Test:
    rules = []
    for one in patterns:
        try:
            rules.append(re.compile(_UNESCAPED_PLUSES.sub(r"\\+\\+", one), re.IGNORECASE))
        except re.error as error:
            raise UsageError(
                f"{one}: not a regular expression ({error}). Put \\ before special characters."
            ) from error

    def mentions(entry: Entry) -> bool:
        wording = filter(None, entry.wording)
        # A phrase is the same where a line wrap or emphasis runs through it.
        spellings = (one for text in wording for one in {text, wrapping.as_read(text)})
        return any(rule.search(text) for text in spellings for rule in rules)

    return mentions
