"""Whether one memory has another's entries word for word, in whichever file or format."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence

from memport.machine import projects
from memport.model import Entry, normalise
from memport.secrets import mask

Project = str | None


def project_of(entry: Entry) -> Project:
    """Formats name projects differently, so only a project's short name counts."""
    project = entry.project_key
    return project and projects.short_name(project)


def same_project(
    entries: Sequence[Entry], others: Sequence[Entry]
) -> Callable[[Project, Project], bool]:
    """Return a test for whether a project of `entries` is one of `others`.

    If each side has just one project, its name does not count.
    """
    named_here = set(map(project_of, entries)) - {None, ""}
    named_there = set(map(project_of, others)) - {None, ""}
    is_one_project = len(named_here) <= 1 and len(named_there) <= 1

    def is_same(here: Project, there: Project) -> bool:
        if here == there or "" in (here, there):
            return True
        if there in named_here:
            return False
        return not named_here or (is_one_project and there is not None)

    return is_same


def unshared(old: Sequence[Entry], new: Sequence[Entry]) -> tuple[list[int], list[int]]:
    """Return the positions of the entries that only `old` has, and of those that only `new` has."""
    removed, added = _lacking(old, new), _lacking(new, old)
    arrived: dict[object, deque[int]] = defaultdict(deque)
    for m in added:
        arrived[new[m].id, new[m].paths].append(m)
    moves = {}
    for n in removed:
        waiting = arrived.get((old[n].id, old[n].paths))
        if waiting and _has_moved(old[n], new[waiting[0]]):
            moves[n] = waiting.popleft()
    moved_in = set(moves.values())
    return [n for n in removed if n not in moves], [m for m in added if m not in moved_in]


def _has_moved(was: Entry, entry: Entry) -> bool:
    """A line that leaves one project for another is a loss to the first, and so no mere move."""
    both = {project_of(was), project_of(entry)}
    return (len(both) == 1 or None in both) and not _differ_in_secrets(was, entry)


def _lacking(entries: Sequence[Entry], others: Sequence[Entry]) -> list[int]:
    with_key: dict[object, list[Entry]] = defaultdict(list)
    for other in others:
        with_key[_key(other)].append(other)
    is_same = same_project(others, entries)
    return [
        n
        for n, entry in enumerate(entries)
        if not any(
            is_same(project_of(other), project_of(entry)) and not _differ_in_secrets(other, entry)
            for other in with_key.get(_key(entry), ())
        )
    ]


def _differ_in_secrets(one: Entry, other: Entry) -> bool:
    """Two texts with one id differ at most in their secrets. A mask may stand for either."""
    if one.text == other.text or normalise(one.text) == normalise(other.text):
        return False
    return mask(one.text) != one.text and mask(other.text) != other.text


def _key(entry: Entry) -> object:
    return entry.id, entry.paths, entry.subject
