"""Text from a file that a project keeps out of git is personal. This module finds those files."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from memport import watch
from memport.machine import Machine
from memport.machine.git import Git, real_paths
from memport.text.names import folders_of


def kept_from_git(machine: Machine, folder: Path, names: Iterable[str], checkout: Path) -> set[str]:
    """Return the files of a folder that are ignored, or that a link brings in from elsewhere."""
    git, top, folder = machine.git, os.path.join(checkout, ""), machine.real(folder)
    paths = {folder / name: name for name in names}
    real = real_paths(paths)
    inside = [path for path in real.values() if str(path).startswith(top)]
    ignored = set(_ignored(git, inside, checkout))
    # A link that leads out of the project is the user's own, unless the team has committed it.
    links = {path: _first_link(path) for path in paths if not str(real[path]).startswith(top)}
    committed = git.tracked(filter(None, links.values()))
    own = {paths[path] for path, link in links.items() if link and link not in committed}
    return own | {paths[path] for path in paths if real[path] in ignored}


def ignored_before_init(
    machine: Machine, folder: Path, names: Collection[str], project: Path | None
) -> set[str]:
    """Return the files of a real folder that git will ignore once their project is a repository.

    That project starts at the outermost `.gitignore`, or else at `project`. If there are only
    ignore files further down, it starts at the folder.
    """
    possible = list(takewhile(machine.may_be_project, (folder, *folder.parents)))
    starts = [one for one in possible if watch.exists(one / ".gitignore") or one == project]
    if possible and not starts:
        below = {one for name in names for one in folders_of(name)}
        starts = [folder] if any(watch.exists(folder / one / ".gitignore") for one in below) else []
    if not starts:
        return set()
    top = os.path.join(starts[-1], "")
    paths = {os.path.normpath(os.path.join(folder, name)): name for name in names}
    inside = [Path(path) for path in paths if path.startswith(top)]
    return {paths[str(path)] for path in _named_by_rules(machine.git, starts[-1], inside)}


def private_notes(machine: Machine, store: Path, names: Collection[str]) -> set[str]:
    """Return the notes whose words must stay out of an index that git picks up."""
    checkout = machine.git.checkout_of(store)
    return kept_from_git(machine, store, names, checkout) if checkout else set()


def is_ignored_repository(machine: Machine, place: Path, checkout: Path) -> bool:
    """Whether a file or a store has a repository of its own, which a checkout ignores."""
    git = machine.git
    own = git.checkout_of(place)
    if not (own and checkout in own.parents):
        return False
    is_worktree = git.common_folder(own) == git.common_folder(checkout)
    file = place / "any.md" if place.is_dir() else place
    return not is_worktree and bool(_ignored_in(git, checkout, own, [file]))


def _ignored(git: Git, paths: Sequence[Path], project: Path) -> Iterator[Path]:
    for own, inside in git.by_checkout(paths).items():
        for checkout in {own, project}:
            yield from _ignored_in(git, checkout, own, inside)


def _ignored_in(git: Git, checkout: Path, own: Path, paths: Sequence[Path]) -> Collection[Path]:
    """Return the paths that a checkout ignores. They belong to `own`, which may lie within it."""
    answer = git.ignored_in(checkout, paths)
    if answer is not None:
        return answer
    # No rule holds for what is tracked, be that a file or a whole submodule.
    if own != checkout and git.named_in_index(checkout, [own]):
        return ()
    named = _named_by_rules(git, checkout, paths)
    return named - git.named_in_index(checkout, named)


def _named_by_rules(git: Git, project: Path, paths: Sequence[Path]) -> set[Path]:
    from memport.machine.ignore_rules import named_by_rules

    git.watch_rules(project, paths)
    return named_by_rules(project, paths, git.general_rules(project))


def _first_link(path: Path) -> Path | None:
    return next((part for part in (*reversed(path.parents), path) if part.is_symlink()), None)
