"""This module holds the options of one conversion, as `convert.plan` passes them on."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from memport.app.select import Filter
from memport.machine import Machine
from memport.merge.candidate import Policy
from memport.model import Entry


class Options(NamedTuple):
    machine: Machine
    folder: Path  # The project that is meant.
    filter: Filter
    policy: Policy
    is_project_named: bool = False  # `folder` comes from `-C`, and is not just the working folder.
    user_level: bool = False
    each_project: bool = False
    map: Mapping[str, str] | None = None
    declined: Collection[Entry] = ()
    include_personal: bool = False
    keep_secrets: bool = False
    known_projects: Sequence[Path] | None = None  # With these, no others are looked for.
