"""git may be missing, or refuse a repository that another user owns. Its rules still hold."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec


def named_by_rules(checkout: Path, paths: Iterable[Path], general: Sequence[Path]) -> set[Path]:
    """Return the paths that a `.gitignore` above them names, or a file of `general` rules."""
    rules_in = cache(_rules_in)

    def is_named(path: Path) -> bool:
        above = (folder for folder in path.parents if folder.is_relative_to(checkout))
        files = [(folder / ".gitignore", folder) for folder in above]
        files += [(file, checkout) for file in general]
        return any(rules_in(file).match_file(path.relative_to(top)) for file, top in files)

    return set(filter(is_named, paths))


def _rules_in(file: Path) -> GitIgnoreSpec:
    text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    return GitIgnoreSpec.from_lines(filter(_is_valid, text.splitlines()))


def _is_valid(rule: str) -> bool:
    """git passes over a faulty rule, such as a Windows path that ends in a backslash."""
    try:
        GitIgnoreSpec.from_lines([rule])
    except (ValueError, re.error):
        return False
    return True
