"""Choosing entries: by kind, date, wording, project, or what another source lacks."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from memport.app.options import Filter
from memport.errors import UsageError
from memport.machine import projects
from memport.merge import identity
from memport.model import KINDS, Entry, name_some
from memport.text import dates

Test = Callable[[Entry], bool]


def reasons(entries: Sequence[Entry], choice: Filter) -> list[str | None]:
    """For each entry, why it is left out; None if it is taken."""
    tests = _tests(entries, choice)
    if not tests:
        return [None] * len(entries)
    return [
        next((f"left out by {option}" for option, passes in tests if not passes(entry)), None)
        for entry in entries
    ]


def _tests(entries: Sequence[Entry], choice: Filter) -> list[tuple[str, Test]]:
    tests: list[tuple[str, Test]] = []
    if choice.only_projects:
        wanted = _projects_named(entries, choice.only_projects)
        tests.append(("--only-project", lambda entry: identity.project_of(entry) in wanted))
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
    if choice.exclude:
        is_excluded = _mentions(choice.exclude)
        tests.append(("--exclude", lambda entry: not is_excluded(entry)))
    if choice.minus:
        has = contains(choice.minus.entries, entries)
        tests.append(("--minus", lambda entry: not has(entry)))
    return tests


def _projects_named(entries: Sequence[Entry], names: Iterable[str]) -> set[str]:
    every = sorted({entry.project for entry in entries if entry.project})
    wanted: set[str] = set()
    for name in names:
        meant = [project for project in every if projects.is_named(project, name)]
        if len(meant) != 1:
            fault = "fits several projects" if meant else "fits no project of the source"
            listed = name_some(meant or every, 10) or "none by name"
            raise UsageError(f"--only-project {name} {fault}. It has: {listed}.")
        wanted.update(meant)
    return wanted


def _mentions(patterns: Iterable[str]) -> Test:
    rules = []
    for pattern in patterns:
        try:
            rules.append(re.compile(pattern.replace("++", r"\+\+"), re.IGNORECASE))  # As in C++.
        except re.error as error:
            raise UsageError(
                f"{pattern}: not a regular expression ({error}). Put \\ before special characters."
            ) from error

    def mentions(entry: Entry) -> bool:
        wording = filter(
            None, [entry.text, entry.title, entry.hook, entry.description, *entry.topic]
        )
        return any(rule.search(text) for text in wording for rule in rules)

    return mentions


def contains(entries: Sequence[Entry], others: Sequence[Entry]) -> Test:
    """Tests whether `entries` hold one of `others`. Formats name projects differently."""
    places: dict[object, set[str | None]] = defaultdict(set)
    for entry in entries:
        places[identity.key(entry, by_project=False)].add(_short_project(entry))
    named_here = {_short_project(entry) for entry in entries} - {None, ""}
    named_there = {_short_project(entry) for entry in others} - {None, ""}
    is_one_project = len(named_here) <= 1 and len(named_there) <= 1

    def holds(entry: Entry) -> bool:
        found = places.get(identity.key(entry, by_project=False))
        if not found:
            return False
        project = _short_project(entry)
        if project in found or "" in found or project == "":
            return True
        return project not in named_here and (
            not named_here or (is_one_project and project is not None)
        )

    return holds


def _short_project(entry: Entry) -> str | None:
    project = identity.project_of(entry)
    return project and projects.short_name(project)
