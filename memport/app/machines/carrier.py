"""This module decides whether a carried folder may be one that git picks up.

All of a user's memory goes into the folder, personal notes too. Whoever names a repository that
holds nothing else has asked for that. In any other, such as their dotfiles, they may not know.
"""

from pathlib import Path

from memport.app.machines.carried import ANY_LAYOUT, file_name
from memport.causes import advising
from memport.errors import TargetError
from memport.machine import Machine
from memport.patterns import pattern
from memport.sources import open_folder

_USUAL_FILE = pattern(r"(?i)\.git(?:/|ignore|attributes|keep)?|(?:readme|licen[sc]e)(?:\.\w+)?")


def is_in_git(machine: Machine, folder: Path) -> bool:
    return machine.git.would_commit(folder / file_name("machine", "project"))


def refuse_unasked_git(machine: Machine, folder: Path) -> None:
    """Raise `TargetError` if a repository that has other uses would pick up the folder."""
    checkout = machine.git.checkout_of(folder)
    if checkout is None or _holds_only(checkout, folder) or not is_in_git(machine, folder):
        return
    raise TargetError(
        advising(
            f"{folder}: git would pick up all your memory there, "
            f"with the other files of {checkout}",
            "Give the folder a private repository of its own, or add it with --include-personal.",
        )
    )


def _holds_only(checkout: Path, folder: Path) -> bool:
    source, parts = open_folder(checkout), folder.relative_to(checkout).parts
    for depth in range(len(parts) + 1):
        for name in source.children("".join(f"{part}/" for part in parts[:depth])):
            is_on_the_way = depth < len(parts) and name == f"{parts[depth]}/"
            if not (is_on_the_way or _USUAL_FILE.fullmatch(name) or ANY_LAYOUT.fullmatch(name)):
                return False
    return True
