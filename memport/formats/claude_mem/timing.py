"""This module times new rows against those that claude-mem has, so that a start shows both."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from memport.formats.claude_mem import rows

SHOWN = 50  # A session starts with so many of its project's newest rows.
_OLDEST_MS = 60 * 86_400_000  # This leaves a row a month within the 90 days that are searched.


def place(new: Sequence[dict[str, Any]], live: Sequence[rows.Row]) -> None:
    """Set the times of new rows. `live` are the rows in claude-mem's database."""
    imported = {rows.wording(row): row for row in live if rows.is_own(row)}
    shown, fresh = defaultdict(list), defaultdict(list)
    for row in live:
        if isinstance(row.get("created_at_epoch"), int) and not rows.is_invisible(row):
            shown[row.get("project")].append(row["created_at_epoch"])
    for row in new:
        if earlier := imported.get(rows.wording(row)):
            # The import knows a row by its time, so with another it would add the row again.
            row.update(rows.time_columns(earlier["created_at_epoch"]))
        elif rows.is_timed_by_export(row):
            fresh[row["project"]].append(row)
    for project in fresh.keys() & shown.keys():
        _share_the_start(fresh[project], sorted(shown[project], reverse=True))


def _share_the_start(new: list[dict[str, Any]], times: list[int]) -> None:
    """Give new rows the free places of a start, or else half. The others go behind."""
    staying = times[: SHOWN // 2]
    places = SHOWN - len(staying)
    for rank, row in enumerate(sorted(new, key=lambda row: -row["created_at_epoch"])):
        time = row["created_at_epoch"]
        if rank < places:
            time = max(time, staying[0] + places - rank)
        else:
            time = max(min(time, staying[-1] - rank), time - _OLDEST_MS)
        row.update(rows.time_columns(time))
