"""This module decides which rows a session starts with, so that an import pushes none out.

A start has the titles of its project's newest rows that have a known concept. If those are too
many characters, claude-mem drops its summaries, and then half of the rows.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from memport.formats.claude_mem import rows
from memport.formats.claude_mem.installation import Live
from memport.formats.claude_mem.rows import Row
from memport.layouts.budget import utf16_size

_CHARACTERS = 9_000  # Of its 10,000, the legend and other fixed text take the rest.
_AROUND_A_TITLE = 36  # These are the id, the time, an icon, and perhaps the heading of a day.


def place(own: Sequence[dict[str, Any]], live: Live) -> None:
    """Give memport's rows the free places of each start, and leave the others to the search."""
    imported = {rows.wording(row): row for row in live.observations if rows.is_own(row)}
    new = []
    for row in own:
        if earlier := imported.get(rows.wording(row)):
            # The import knows a row by its time, so with another it would add the row again.
            row.update(rows.time_columns(rows.time_of(earlier)))
            rows.set_search_only(row, rows.is_search_only(earlier))
        else:
            new.append(row)
    shown = _by_project(filter(rows.may_start_a_session, live.observations))
    summaries = _by_project(live.summaries)
    for project, waiting in _by_project(new).items():
        _fill(waiting, shown[project], summaries[project], live)


def _by_project(every: Iterable[Any]) -> dict[str, list[Any]]:
    """Group rows, the newest first. A worktree's start has its repository's rows too."""
    found = defaultdict(list)
    for row in sorted(every, key=rows.time_of, reverse=True):
        found[(rows.project_of(row) or "").partition("/")[0]].append(row)
    return found


def _fill(new: list[dict[str, Any]], shown: list[Row], summaries: list[Row], live: Live) -> None:
    shown, summaries = shown[: live.places], summaries[: live.summary_places]
    places = live.places - len(shown)
    room = _CHARACTERS - sum(_length(row, "title") for row in shown)
    room -= sum(_length(one, "request") for one in summaries)
    room -= sum(_length(one, part) for one in summaries[:1] for part in rows.SUMMARY_PARTS[1:])
    # A row that comes from claude-mem stays as it was, unless it could take another's place.
    harmless_before = 0 if places or not shown else rows.time_of(shown[-1])
    is_empty = live.places and not (shown or summaries)
    for row in sorted(new, key=rows.rank, reverse=True):
        fits = places > 0 and _length(row, "title") <= room
        if fits:
            places, room = places - 1, room - _length(row, "title")
        is_harmless = is_empty or rows.time_of(row) < harmless_before
        rows.set_search_only(row, not (fits or (is_harmless and not rows.is_timed_by_export(row))))


def _length(row: Row, column: str) -> int:
    """Return the length of a row's line, as JavaScript counts it."""
    return utf16_size(str(row.get(column) or "")) + _AROUND_A_TITLE
