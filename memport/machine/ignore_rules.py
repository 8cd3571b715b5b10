"""git may be missing, or refuse a repository that another user owns. Its rules still hold.

The answer decides what is private, so where it may differ from git's, a rule names more.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

_WITH_A_NAMED_CLASS = re.compile(r"\[[^\]]*(?:\[:\w+:\][^\]\[]*)+\]")


def named_by_rules(project: Path, paths: Iterable[Path], general: Sequence[Path]) -> set[Path]:
    """Return the paths that a `.gitignore` above them names, or a file of `general` rules."""
    rules_in = cache(_rules_in)

    @cache
    def is_named(path: Path, ending: str = "/") -> bool:
        if path == project:
            return False
        above = (folder for folder in path.parents if folder.is_relative_to(project))
        files = [(folder / ".gitignore", folder) for folder in above]
        files += [(file, project) for file in general]
        return is_named(path.parent) or any(
            rules_in(file).match_file(path.relative_to(top).as_posix().lower() + ending)
            for file, top in files
        )

    return {path for path in paths if is_named(path, "")}


def _rules_in(file: Path) -> GitIgnoreSpec:
    text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    rules = _WITH_A_NAMED_CLASS.sub("?", text.lower()).splitlines()
    return GitIgnoreSpec.from_lines(filter(_is_valid, rules))


def _is_valid(rule: str) -> bool:
    """git passes over a faulty rule, such as a Windows path that ends in a backslash."""
    try:
        GitIgnoreSpec.from_lines([rule])
    except (ValueError, re.error):
        return False
    return True
