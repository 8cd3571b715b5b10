"""This is the one decision: what to do about an entry, given how it and its copy have changed.

`relate.py` finds out how they have changed, and `steps.py` spells the action out.
"""

from enum import Enum, auto

from memport.merge.candidate import Policy


class Since(Enum):
    """What has become of one side since the base."""

    SAME = auto()
    EDITED = auto()
    GONE = auto()
    NEW = auto()  # There is no base, since the target has never had the entry.


class Action(Enum):
    """What is done about one entry."""

    ADD = auto()
    KEEP = auto()  # The copy is right as it is.
    UPDATE = auto()
    LEAVE_OUT = auto()  # A person's edit or deletion stays, and the entry is not written.
    CONFLICT = auto()  # Both versions are kept, and marked.
    PREFER_TARGET = auto()  # A conflict is settled for the target's version.
    REPORT_STALE = auto()  # The source has lost the entry, and only `--prune` removes the copy.
    REMOVE = auto()
    FORGET = auto()  # Only the record goes. What is left of the copy is the person's.


_TABLE = {
    # Each key is what has become of the source's entry, and then of its copy.
    (Since.NEW, Since.GONE): Action.ADD,
    (Since.SAME, Since.SAME): Action.KEEP,
    (Since.SAME, Since.EDITED): Action.LEAVE_OUT,
    (Since.SAME, Since.GONE): Action.LEAVE_OUT,
    (Since.EDITED, Since.SAME): Action.UPDATE,
    (Since.EDITED, Since.EDITED): Action.CONFLICT,
    (Since.EDITED, Since.GONE): Action.LEAVE_OUT,
    (Since.GONE, Since.SAME): Action.REPORT_STALE,
    (Since.GONE, Since.EDITED): Action.FORGET,
    (Since.GONE, Since.GONE): Action.FORGET,
}


def decide(source: Since, copy: Since, policy: Policy) -> Action:
    """Return the action for one entry. Each option changes one action into another."""
    action = _TABLE[source, copy]
    if action is Action.LEAVE_OUT and policy.readd:
        action = Action.CONFLICT if copy is Since.EDITED else Action.ADD
    if action is Action.REPORT_STALE and policy.prune:
        return Action.REMOVE
    if action is Action.CONFLICT and policy.prefer:
        return Action.UPDATE if policy.prefer == "source" else Action.PREFER_TARGET
    return action
