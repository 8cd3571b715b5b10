"""This is the one rule for what git would pick up. It is decided on each file's real path.

Personal entries, entries that look sensitive and unmasked secrets go there only with their option.
An assistant's store holds them back. A backup or an export keeps them, and git is made to skip it.
"""

import os
import re
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from memport.causes import Cause
from memport.contract import Stage, Workspace
from memport.contract.changes import Changes
from memport.disk.files import IGNORE_ALL
from memport.machine import Machine
from memport.machine.kept_from_git import is_ignored_repository
from memport.merge.candidate import Candidate, Hold
from memport.model import Entry

if TYPE_CHECKING:
    from memport.text.sensitive import Sensitivity

_TAKES_IT = "git could share it; --include-personal writes it anyway"


def sensitive(entry: Entry) -> "Sensitivity | None":
    """Return what an entry seems to tell about someone's private life. This is a hint."""
    from memport.text.sensitive import sensitivity

    wording = filter(None, (entry.title, entry.hook, entry.description, entry.text))
    return sensitivity("\n".join(wording))


def hold_from_git(entry: Entry) -> Hold | None:
    """Return why an entry may not go where git picks it up, or None if it may."""
    if entry.personal:
        reason = Cause.IN_GIT.worded(f"personal, and {_TAKES_IT}")
    elif found := sensitive(entry):
        reason = Cause.IN_GIT.worded(f"looks sensitive ({found}), and {_TAKES_IT}")
    else:
        return None
    return Hold(reason, counts_as_gone=True)


def is_held_as_sensitive(entry: Entry, reason: str | None) -> bool:
    """Whether a result's reason is the hint's, and no surer rule holds the entry."""
    hold = hold_from_git(entry) if reason and not entry.personal else None
    return hold is not None and hold.reason == reason


def personal_in_project(
    machine: Machine, destination: Path, candidates: Sequence[Candidate]
) -> Sequence[Candidate]:
    """Mark what comes from a repository that the destination's project ignores.

    Anywhere else, such as in that repository itself, the same text is not personal.
    """
    checkout = machine.project_checkout(destination)
    if checkout is None:
        return candidates

    @cache
    def is_ignored(place: str) -> bool:
        return os.path.isabs(place) and is_ignored_repository(machine, Path(place), checkout)

    return [
        one.with_entry(one.entry.but(personal=True))
        if (provenance := one.original.provenance) and is_ignored(provenance.source.place)
        else one
        for one in candidates
    ]


def is_private(entry: Entry) -> bool:
    return bool(hold_from_git(entry)) or entry.masked() is not entry


def picked_up(machine: Machine, changes: Changes, earlier: Changes) -> list[Path]:
    """Return the memory files that were planned since `earlier`, and that git would take."""
    hidden = tuple(
        os.path.join(os.path.dirname(path), "")
        for path, change in changes.items()
        if change.after == IGNORE_ALL and os.path.basename(path) == ".gitignore"
    )
    return machine.git.would_add(
        path
        for path, change in changes.items()
        if change.after is not None and not change.is_bookkeeping
        if earlier.get(path) is not change and not path.startswith(hidden)
    )


def keep_from_git(machine: Machine, paths: Collection[Path], changes: Changes) -> bool:
    """Plan to make git ignore some files, in this clone only. Return False if it would not."""
    git = machine.git
    if git.cannot_ignore(paths):
        return False
    for checkout, inside in git.by_checkout(paths).items():
        workspace = Workspace(git.common_folder(checkout) / "info", changes, private=False)
        old = workspace.source.data("exclude") if workspace.has("exclude") else b""
        lines = (os.fsencode(_pattern_for(path.relative_to(checkout))) for path in inside)
        known = set(old.splitlines())
        if added := b"".join(line + b"\n" for line in lines if line not in known):
            start = old if old.endswith(b"\n") or not old else old + b"\n"
            workspace.write_bookkeeping("exclude", start + added, Stage.IGNORE)
    return True


def _pattern_for(path: Path) -> str:
    return "/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", path.as_posix()).replace("\n", "?")
