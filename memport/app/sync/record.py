"""The record of the last sync has a stamp of all that the routes depend on.

It lets a sync with nothing to do end before anything heavy is imported. Losing it loses no memory.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import orjson

import memport
from memport import watch
from memport.disk import files
from memport.machine import Machine

HOOK_ERROR = "hook-error.json"
# Raise this when unchanged files would get another plan, so that a sync looks at them again.
_PLANNING_VERSION = 2


@dataclass(frozen=True)
class Record:
    """What the last sync left. A record that another release wrote does not count."""

    release: str = ""
    routes: list[str] = field(default_factory=list)  # The ids of those that were run.
    is_finished: bool = False  # No route failed, so only a change gives a sync more to do.
    is_quiet: bool = False  # Nor is there anything to tell again, such as a conflict.
    journal: str = ""  # A stamp of the journal, which an interrupted command changes.
    stamps: watch.Stamps = field(default_factory=dict)
    guarded: dict[str, int] = field(default_factory=dict)  # These are the guard's `sizes`.
    # These let `narrow.py` plan only the projects that have changed.
    stores: list[tuple[str, str, str | None, bool]] = field(default_factory=list)
    parts: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    rests: dict[str, Any] = field(default_factory=dict)
    carried: dict[str, str] = field(default_factory=dict)


def routes_file(machine: Machine) -> Path:
    return machine.config_home / "memport" / "routes.toml"


def state_file(machine: Machine, name: str = "record.json") -> Path:
    return machine.state_folder / "sync" / name


def release_on(machine: Machine) -> str:
    return f"{memport.__version__} {_PLANNING_VERSION} {machine.home} {machine.config_home}"


def journal_stamp(machine: Machine) -> str:
    return watch.stamp(watch.FOLDER + str(machine.state_folder / "journal"), {})


def load(machine: Machine) -> Record:
    with suppress(OSError, ValueError, TypeError):
        record = Record(**orjson.loads(state_file(machine).read_bytes()))
        if record.release == release_on(machine):
            return record
    return Record()


def save_state(machine: Machine, name: str, value: object) -> None:
    """Write one of sync's private files as JSON. The journal's lock must be held."""
    file = state_file(machine, name)
    files.make_hidden_folder(file.parent)
    files.replace(str(file), orjson.dumps(value))


class Survey(NamedTuple):
    """The last record, and which of its subjects have changed since."""

    machine: Machine
    last: Record
    changed: frozenset[str]

    @property
    def has_nothing_to_do(self) -> bool:
        is_same = not self.changed and self.last.journal == journal_stamp(self.machine)
        return self.last.is_finished and is_same

    @property
    def has_nothing_to_say(self) -> bool:
        return self.last.is_quiet and self.has_nothing_to_do


def survey(machine: Machine) -> Survey:
    last = load(machine)
    return Survey(machine, last, frozenset(watch.changed(last.stamps, machine.environment)))


def note_run(machine: Machine) -> None:
    """The record's time is that of the last run, even one that had nothing to do."""
    with suppress(OSError):
        files.touch(state_file(machine))
