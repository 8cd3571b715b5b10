"""What git makes of a folder."""

import os
from collections.abc import Sequence
from pathlib import Path


def checkout_of(folder: Path) -> Path | None:
    """The nearest folder with a `.git`. As for the clients, the marker is enough."""
    folder = Path(os.path.realpath(folder))
    return next((up for up in (folder, *folder.parents) if os.path.exists(up / ".git")), None)


def project_root(folder: Path) -> Path:
    return checkout_of(folder) or Path(os.path.realpath(folder))


def main_checkout(folder: Path) -> Path:
    """As `project_root`, but a linked worktree gives the repository that it belongs to."""
    root = project_root(folder)
    try:
        own = (root / _line(root / ".git").removeprefix("gitdir:").strip()).resolve()
        common = (own / _line(own / "commondir")).resolve()
        is_known_to_git = (own / _line(own / "gitdir")).resolve() == root / ".git"
    except (OSError, ValueError):
        return root
    if not is_known_to_git:
        return root
    return common.parent if common.name == ".git" else common


def _line(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).strip()


def ignored(paths: Sequence[Path]) -> set[Path]:
    """Those of the paths, all in one project, that git ignores. If git cannot say, none."""
    checkout = checkout_of(paths[0].parent)
    if checkout is None:
        return set()
    import subprocess

    real = {os.fsencode(os.path.realpath(path)): path for path in paths}
    try:
        answer = subprocess.run(
            # A repository's own settings must not make git start a program.
            ["git", "-c", "core.fsmonitor=false", "check-ignore", "-z", "--stdin"],
            cwd=checkout,
            input=b"\0".join(real),
            capture_output=True,
            check=False,
        )
    except OSError:
        return set()
    return {real[name] for name in answer.stdout.split(b"\0") if name in real}


def would_commit(path: Path) -> bool:
    return checkout_of(path.parent) is not None and not ignored([path])
