"""This module reads ignore files as git does, for when there is no git or no repository to ask.

Whether letter case counts depends on the disk. So that no private file is missed on any, it counts
only in a rule that lets a file in again.
"""

import glob
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import NamedTuple

_TRAILING_SPACES = re.compile(r"(?<!\\) +$")
_ESCAPED = re.compile(r"\\(.)")
_WITH_A_NAMED_CLASS = re.compile(r"\[[^\]]*(?:\[:\w+:\][^\]\[]*)+\]")
_Parts = tuple[str, ...]  # The names on the way from the project to a file or a folder.


class _Rule(NamedTuple):
    patterns: Sequence[str]  # One for each part of a path that starts at the rule's folder.
    is_for_any_depth: bool
    is_for_folders: bool
    ignores: bool  # If not, it lets a file in again.

    def matches(self, parts: Sequence[str], *, is_folder: bool) -> bool:
        if self.is_for_folders and not is_folder:
            return False
        names = parts[-1:] if self.is_for_any_depth else parts
        return _matches(self.patterns, [name.lower() for name in names] if self.ignores else names)


def named_by_rules(project: Path, paths: Iterable[Path], general: Sequence[Path]) -> set[Path]:
    """Return the files that a `.gitignore` above them ignores, or else a `general` file."""

    @cache
    def rules_for(folder: _Parts) -> list[tuple[_Rule, int]]:
        """Return the rules that hold in a folder, each with the depth at which it stands.

        The one that decides comes first: it is the last in the nearest file.
        """
        files = [project.joinpath(*folder, ".gitignore"), *(() if folder else general)]
        own = [(rule, len(folder)) for file in files for rule in reversed([*_rules_in(file)])]
        return own + rules_for(folder[:-1]) if folder else own

    @cache
    def is_ignored(path: _Parts, *, is_folder: bool) -> bool:
        if not path:
            return False
        if is_ignored(path[:-1], is_folder=True):
            return True
        for rule, depth in rules_for(path[:-1]):
            if rule.matches(path[depth:], is_folder=is_folder):
                return rule.ignores
        return False

    start = len(project.parts)
    return {path for path in paths if is_ignored(path.parts[start:], is_folder=False)}


def _rules_in(file: Path) -> Iterator[_Rule]:
    text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    for line in text.split("\n"):
        line = _TRAILING_SPACES.sub("", line if line.startswith("!") else line.lower())
        pattern = line.removeprefix("!").removesuffix("/")
        if pattern and not line.startswith("#"):
            patterns = _for_fnmatch(pattern).removeprefix("/").split("/")
            yield _Rule(patterns, "/" not in pattern, line.endswith("/"), not line.startswith("!"))


def _for_fnmatch(pattern: str) -> str:
    pattern = _WITH_A_NAMED_CLASS.sub("?", pattern).replace("[^", "[!")
    return _ESCAPED.sub(lambda escaped: glob.escape(escaped[1]), pattern)


def _matches(patterns: Sequence[str], names: Sequence[str]) -> bool:
    if not (patterns and names):
        return not (patterns or names)
    if patterns[0] != "**":
        return fnmatchcase(names[0], patterns[0]) and _matches(patterns[1:], names[1:])
    return len(patterns) == 1 or any(_matches(patterns[1:], names[n:]) for n in range(len(names)))
