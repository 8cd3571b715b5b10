"""A hook's sync asks nobody, leaves its error for `sync list`, and hands over what has arrived."""

import json
from collections.abc import Iterable
from contextlib import suppress

from memport.app.apply import apply
from memport.app.sync import record
from memport.app.sync.run import SyncPlan, sync
from memport.app.sync.shared import Arrival
from memport.disk.journal import Journal
from memport.machine import Machine, assistants
from memport.phrases import count
from memport.secrets import mask

_BUDGET_BYTES = 4_000
_PREFACE = (
    "These memories have just been added to your memory files, or corrected there, after you "
    "loaded them. Where they differ from what you loaded, these are newer."
)


def sync_unattended(assistant: str, machine: Machine | None = None) -> str:
    """Run every route, and return the hook's output for an assistant. That is mostly nothing."""
    machine = machine or Machine.current()
    journal = Journal(machine.state_folder)
    try:
        with journal.locked():  # A second hook waits here, and then finds nothing left to do.
            journal.recover()
            plan = apply(sync(machine=machine))
    except Exception as error:
        with suppress(Exception), journal.locked():
            record.save_state(machine, record.HOOK_ERROR, mask(str(error) or repr(error)))
        return ""
    assert isinstance(plan, SyncPlan)
    missed = [
        name
        for one in assistants.every(machine)
        if one.name == assistant
        for name in one.loads_early
    ]
    folder = machine.working_folder
    here = (None, machine.project_root(folder), machine.git.main_checkout(folder))
    news = _news(one for one in plan.arrivals if one.format in missed and one.project in here)
    output = {"hookEventName": "SessionStart", "additionalContext": news}
    return json.dumps({"hookSpecificOutput": output}) if news else ""


def _news(arrivals: Iterable[Arrival]) -> str:
    """Return whole entries, as many as the budget takes, and the number of the rest."""
    items, room, left_out = [], _BUDGET_BYTES, 0
    for item in dict.fromkeys(map(_item, arrivals)):
        if len(item.encode()) < room:
            items.append(item)
            room -= len(item.encode()) + 1
        else:
            left_out += 1
    if left_out:
        items.append(f"Read those files again for {count(left_out, 'entry')} not shown here.")
    return "\n".join([_PREFACE, *items]) if items else ""


def _item(arrival: Arrival) -> str:
    entry = arrival.entry
    above = " › ".join(filter(None, [*entry.topic, entry.title]))
    condition = f"(only for {', '.join(entry.paths)})" if entry.paths else ""
    label = " ".join(filter(None, [above, condition]))
    return "- " + (f"{label}: {entry.text}" if label else entry.text).replace("\n", "\n  ")
