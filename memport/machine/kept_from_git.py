"""Text from a file that a project keeps out of git is personal. This module finds those files."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from memport import watch
from memport.machine import Machine
from memport.machine.git import Git, real_paths


def kept_from_git(
    machine: Machine, folder: Path, names: Iterable[str], project: Path, outer: Path | None = None
) -> set[str]:
    """Return the files of a folder that are ignored, or that a link brings in from elsewhere.

    `outer` is a checkout that the project lies in, and whose rules count too.
    """
    git, top, folder = machine.git, os.path.join(project, ""), machine.real(folder)
    paths = {folder / name: name for name in names}
    real = real_paths(paths)
    inside = [path for path in real.values() if str(path).startswith(top)]
    if git.checkout_of(project) == project:
        ignored = set(_ignored(git, inside, {project, outer or project}))
    else:
        ignored = _named_by_rules(git, project, inside)
    # A link that leads out of the project is the user's own, unless the team has committed it.
    links = {path: _first_link(path) for path in paths if not str(real[path]).startswith(top)}
    committed = git.tracked(filter(None, links.values()))
    own = {paths[path] for path, link in links.items() if link and link not in committed}
    return own | {paths[path] for path in paths if real[path] in ignored}


def private_notes(machine: Machine, store: Path, names: Collection[str]) -> set[str]:
    """Return the notes whose words must stay out of an index that git picks up."""
    checkout = machine.git.checkout_of(store)
    return kept_from_git(machine, store, names, checkout) if checkout else set()


def project_to_be(machine: Machine, folder: Path) -> Path | None:
    """Return a folder that is no repository yet, if it has rules for when it is one."""
    has_rules = machine.may_be_project(folder) and watch.exists(folder / ".gitignore")
    return folder if has_rules else None


def _ignored(git: Git, paths: Sequence[Path], projects: Collection[Path]) -> Iterator[Path]:
    for own, inside in git.by_checkout(paths).items():
        for checkout in {own, *projects}:
            answer = git.ignored_in(checkout, inside)
            if answer is not None:
                yield from answer
            # A project says nothing of a submodule's files, since its rules do not reach them.
            elif checkout == own or not git.can_open(checkout):
                yield from _named_by_rules(git, checkout, inside)


def _named_by_rules(git: Git, project: Path, paths: Sequence[Path]) -> set[Path]:
    from memport.machine.ignore_rules import named_by_rules

    git.watch_rules(project, paths)
    return named_by_rules(project, paths, git.general_rules(project))


def _first_link(path: Path) -> Path | None:
    return next((part for part in (*reversed(path.parents), path) if part.is_symlink()), None)
