"""This module refuses a plan in which a project's symbolic link chooses where memport writes."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from memport.causes import advising
from memport.contract.changes import Change
from memport.errors import TargetError
from memport.machine import Machine

_MARKDOWN = (".md", ".mdc", ".markdown")


def refuse_foreign_links(machine: Machine, changes: Iterable[Change]) -> None:
    """Raise `TargetError` if a change would go through a link that came with someone else's files.

    A user's own links are followed: from the home into a dotfiles repository, or from an untracked
    instruction file to a shared one.
    """
    is_foreign = cache(lambda link: _leaves_its_project(machine, link))
    for change in changes:
        if change.named_as is None:
            continue
        named, real = Path(change.named_as), Path(change.path)
        has_a_fixed_kind = (
            named.suffix.lower() in _MARKDOWN or change.is_bookkeeping or named.name == ".gitignore"
        )
        is_other_kind = has_a_fixed_kind and named.is_symlink() and _kind(named) != _kind(real)
        is_gits_own = ".git" in real.parts and ".git" not in named.parts
        link = named if is_other_kind else next(filter(is_foreign, _links_in(named)), None)
        if link or is_gits_own:
            raise TargetError(
                advising(
                    f"{link or named}: a link to {os.path.realpath(link or named)}, where memport "
                    "does not write for this project",
                    "Replace the link, or name the real file with -o.",
                )
            )


def _kind(path: Path) -> str:
    is_rules_file = path.name.startswith(".") and path.name.endswith("rules")
    is_markdown = is_rules_file or path.suffix.lower() in _MARKDOWN
    return ".md" if is_markdown else path.suffix or path.name


def _links_in(path: Path) -> Iterator[Path]:
    return (part for part in (path, *path.parents) if part.is_symlink())


def _leaves_its_project(machine: Machine, link: Path) -> bool:
    """Whether a link leads out of its project, and is not known to be the user's own."""
    checkout = machine.project_checkout(link.parent)
    if checkout is None or machine.real(link).is_relative_to(checkout):
        return False
    return bool(machine.git.tracked([machine.real(link.parent) / link.name]))
