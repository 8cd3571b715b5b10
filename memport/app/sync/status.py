"""`list_routes` says how each route stands, and `suggest_routes` which ones would help."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import combinations
from typing import Any, NamedTuple

import orjson

from memport.app.sync import record, routes
from memport.app.sync.run import RoutePlan, sync
from memport.machine import Machine, assistants


class RouteList(NamedTuple):
    """Each route with what a sync would do now, and when it last ran, if it has."""

    routes: Sequence[tuple[RoutePlan, datetime | None]]
    hook_error: str | None  # Why the last hook failed, unless a sync has succeeded since.

    def as_json(self) -> dict[str, Any]:
        return {
            "routes": [
                one.as_json() | {"last_run": ran and ran.isoformat(timespec="seconds")}
                for one, ran in self.routes
            ],
            "hook_error": self.hook_error,
        }


def list_routes(*, machine: Machine | None = None) -> RouteList:
    machine = machine or Machine.current()
    plan, have_run = sync(afresh=True, machine=machine), record.load(machine).routes
    ran = hook_error = None
    with suppress(OSError):
        ran = datetime.fromtimestamp(record.state_file(machine).stat().st_mtime, UTC)
    with suppress(OSError, ValueError):
        hook_error = str(orjson.loads(record.state_file(machine, record.HOOK_ERROR).read_bytes()))
    return RouteList(
        [(one, ran if routes.id_of(one.route) in have_run else None) for one in plan.routes],
        hook_error,
    )


def suggest_routes(*, machine: Machine | None = None) -> list[routes.Route]:
    """Return routes that would keep the assistants on this machine level, and other machines."""
    present = assistants.present(machine or Machine.current())
    # Routes through the first assistant reach all the others.
    pairs = list(combinations(present, 2))[: max(len(present) - 1, 0)]
    between = [
        routes.ConvertRoute((one.memory,), other.memory, both_ways=True, each_project=True)
        for one, other in pairs
    ]
    return [*between, routes.FolderRoute("~/Dropbox/memport")]
