"""Respelling the globs that limit a rule, without changing which files they mean."""

from collections.abc import Iterable

from memport.patterns import pattern

_INNERMOST_BRACES = pattern(r"\{([^{}]*)\}")
_MOST_STEPS = 1000


def without_braces(globs: Iterable[str]) -> tuple[str, ...]:
    """Return a glob for each choice in braces, or none at all if there would be too many."""
    waiting, done = list(globs)[::-1], list[str]()
    for _ in range(_MOST_STEPS):
        if not waiting:
            return tuple(dict.fromkeys(done))
        glob = waiting.pop()
        if match := _INNERMOST_BRACES.search(glob):
            before, after = glob[: match.start()], glob[match.end() :]
            waiting += [before + choice + after for choice in reversed(match[1].split(","))]
        else:
            done.append(glob)
    return ()


def from_root(glob: str, folder: str) -> str:
    """Return a glob of a subfolder's own rule, as the project's root would spell it."""
    if not folder or glob.startswith(folder):
        return glob
    if glob.startswith("!"):
        return "!" + from_root(glob[1:], folder)
    # As in a .gitignore, a glob with no slash before its end matches at any depth.
    return folder + ("" if "/" in glob.rstrip("/") else "**/") + glob.removeprefix("/")
