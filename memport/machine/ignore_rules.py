"""This module reads ignore files as git does, for when there is no git or no repository to ask.

Letter case never counts, so that a private file is not missed on a disk that ignores it.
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


class _Rule(NamedTuple):
    patterns: Sequence[str]  # One for each part of a path that starts at the rule's folder.
    is_for_any_depth: bool
    is_for_folders: bool
    ignores: bool  # If not, it lets a file in again.

    def matches(self, parts: Sequence[str], *, is_folder: bool) -> bool:
        if self.is_for_folders and not is_folder:
            return False
        return _matches(self.patterns, parts[-1:] if self.is_for_any_depth else parts)


def named_by_rules(project: Path, paths: Iterable[Path], general: Sequence[Path]) -> set[Path]:
    """Return the files that a `.gitignore` above them ignores, or else a `general` file."""
    rules_in = cache(lambda file: list(_rules_in(file)))

    @cache
    def is_ignored(path: Path, *, is_folder: bool) -> bool:
        if path == project:
            return False
        if is_ignored(path.parent, is_folder=True):
            return True
        # The nearest file that has a rule for a path decides, with the last such rule.
        above = (folder for folder in path.parents if folder.is_relative_to(project))
        files = [(folder / ".gitignore", folder) for folder in above]
        for file, top in [*files, *((file, project) for file in general)]:
            parts = path.relative_to(top).as_posix().lower().split("/")
            for rule in reversed(rules_in(file)):
                if rule.matches(parts, is_folder=is_folder):
                    return rule.ignores
        return False

    return {path for path in paths if is_ignored(path, is_folder=False)}


def _rules_in(file: Path) -> Iterator[_Rule]:
    text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    for line in text.lower().split("\n"):
        line = _TRAILING_SPACES.sub("", line)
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
