"""What git makes of a folder."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Git:
    """Answers questions about repositories, and runs git only where its files do not tell."""

    environment: Mapping[str, str]

    def checkout_of(self, folder: Path) -> Path | None:
        """Return the nearest folder with a `.git`. As for the clients, the marker is enough."""
        folder = Path(os.path.realpath(folder))
        return next((up for up in (folder, *folder.parents) if os.path.exists(up / ".git")), None)

    def project_root(self, folder: Path) -> Path:
        """Return the checkout that a folder is in, or else the folder itself."""
        return self.checkout_of(folder) or Path(os.path.realpath(folder))

    def main_checkout(self, folder: Path) -> Path:
        """Return the project's root, or for a linked worktree the repository that it belongs to."""
        root = self.project_root(folder)
        try:
            own = (root / _line(root / ".git").removeprefix("gitdir:").strip()).resolve()
            common = (own / _line(own / "commondir")).resolve()
            is_known_to_git = (own / _line(own / "gitdir")).resolve() == root / ".git"
        except (OSError, ValueError):
            return root
        if not is_known_to_git:
            return root
        return common.parent if common.name == ".git" else common

    def ignored(self, paths: Sequence[Path]) -> set[Path]:
        """Return those of the paths, all in one project, that git ignores."""
        checkout = self.checkout_of(paths[0].parent)
        if checkout is None:
            return set()
        real = {os.fsencode(os.path.realpath(path)): path for path in paths}
        answer = self._run(checkout, "check-ignore", "-z", "--stdin", given=b"\0".join(real))
        return {real[name] for name in (answer or b"").split(b"\0") if name in real}

    def tracked(self, paths: Sequence[Path]) -> set[Path]:
        """Return those of the paths, all real and in one project, that git tracks."""
        checkout = self.checkout_of(paths[0].parent) if paths else None
        if checkout is None:
            return set()
        inside = [path for path in paths if path.is_relative_to(checkout)]
        common = os.path.relpath(os.path.commonpath(inside), checkout) if inside else "."
        listed = self._run(checkout, "--literal-pathspecs", "ls-files", "-z", "--", common) or b""
        names = set(listed.split(b"\0"))
        return {
            path for path in inside if os.fsencode(path.relative_to(checkout).as_posix()) in names
        }

    def has_version(self, path: Path, data: bytes) -> bool:
        """Whether git tracks a file, and can give back these bytes from its history."""
        if not self.tracked([path]):
            return False
        name = self._run(path.parent, "hash-object", "--no-filters", "--stdin", given=data)
        return (
            bool(name)
            and self._run(path.parent, "cat-file", "-e", os.fsdecode(name or b"").strip())
            is not None
        )

    def stages(self, path: Path) -> tuple[bytes | None, ...]:
        """Return the base, our version and theirs of a file in conflict. Each may be missing."""
        return tuple(
            self._run(path.parent, "cat-file", "blob", f":{stage}:./{path.name}") for stage in "123"
        )

    def would_commit(self, path: Path) -> bool:
        """Whether `git add` would pick a file up. If git cannot say, it is assumed to."""
        return self.checkout_of(path.parent) is not None and not self.ignored([path])

    def _run(self, checkout: Path, *arguments: str, given: bytes = b"") -> bytes | None:
        """Return what git prints, or None if it fails or is not installed."""
        import subprocess

        try:
            done = subprocess.run(
                # A repository's own settings must not make git start a program.
                ["git", "-c", "core.fsmonitor=false", *arguments],
                cwd=checkout,
                env=self.environment,
                input=given,
                capture_output=True,
                check=False,
            )
        except OSError:
            return None
        return None if done.returncode else done.stdout


def _line(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).strip()
