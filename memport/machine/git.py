"""What git makes of a folder."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha1, sha256
from pathlib import Path

from memport import watch
from memport.machine.memo import Memo, remembered
from memport.patterns import pattern
from memport.sources.tree import folders_above

_EXCLUDES_FILE = pattern(r'(?im)^\s*excludesfile\s*=\s*"?([^"#;\r\n]*[^"#;\s])')


@dataclass(frozen=True, eq=False)
class Git:
    """Answers questions about repositories, and runs git only where its files do not tell."""

    environment: Mapping[str, str]
    home: Path
    memo: Memo | None = None

    @remembered
    def checkout_of(self, folder: Path) -> Path | None:
        """Return the nearest folder with a `.git`. As for the clients, the marker is enough."""
        folder = Path(os.path.realpath(folder))
        for up in (folder, *folder.parents):
            watch.presence(marker := os.path.join(up, ".git"))
            if os.path.exists(marker):
                return up
        return None

    def project_root(self, folder: Path) -> Path:
        """Return the checkout that a folder is in, or else the folder itself."""
        return self.checkout_of(folder) or Path(os.path.realpath(folder))

    @remembered
    def main_checkout(self, folder: Path) -> Path:
        """Return the project's root, or for a linked worktree the repository that it belongs to."""
        root = self.project_root(folder)
        try:
            own = _own_folder(root)
            common = (own / _line(own / "commondir")).resolve()
            is_known_to_git = (own / _line(own / "gitdir")).resolve() == root / ".git"
        except (OSError, ValueError):
            return root
        if not is_known_to_git:
            return root
        return common.parent if common.name == ".git" else common

    def ignored(self, paths: Iterable[Path]) -> set[Path]:
        """Return the paths that are sure to be ignored, so that private text may go there."""
        real, found = real_paths(paths), set[Path]()
        for checkout, inside in self.by_checkout(real.values()).items():
            found.update(self.ignored_in(checkout, inside) or ())
        return {path for path in real if real[path] in found}

    def ignored_in(self, checkout: Path, paths: Sequence[Path]) -> list[Path] | None:
        """Return the real paths that a checkout ignores, or None if git cannot say.

        It refuses the whole question if one of the paths is in a submodule.
        """
        self.watch_rules(checkout, paths)
        named = {os.fsencode(path): path for path in paths}
        answer = self._check_ignore(checkout, named)
        if answer:
            watch.file(_own_folder(checkout) / "index")  # `git add --force` overrides the rules.
        return None if answer is None else [named[name] for name in answer if name in named]

    def _check_ignore(
        self, checkout: Path, names: Iterable[bytes], *options: str
    ) -> list[bytes] | None:
        command = ("check-ignore", *options, "-z", "--stdin")
        said = self._run(checkout, *command, given=b"\0".join(names), may_find_nothing=True)
        return None if said is None else said.split(b"\0")[:-1]

    def named_in_index(self, checkout: Path, paths: Iterable[Path]) -> set[Path]:
        """Return paths that are sure to be tracked, without running git.

        The usual index has each name after its length. A compressed one shows few or none.
        """
        watch.file(file := _own_folder(checkout) / "index")
        index = file.read_bytes() if os.access(file, os.R_OK) else b""
        names = {path: os.fsencode(path.relative_to(checkout).as_posix()) for path in paths}
        return {
            path for path, name in names.items() if len(name).to_bytes(2) + name + b"\0" in index
        }

    def watch_rules(self, checkout: Path, paths: Iterable[Path]) -> None:
        """Note that the work depends on each file whose rules may name some paths."""
        for file in self.general_rules(checkout):
            watch.file(file)
        for folder in map(Path, folders_above(map(str, paths))):
            if folder.is_relative_to(checkout):
                watch.file(folder / ".gitignore")

    def general_rules(self, checkout: Path) -> list[Path]:
        """Return the ignore files that are no part of a project. They are found without git."""
        users = Path(self.environment.get("XDG_CONFIG_HOME") or self.home / ".config", "git")
        common = self.common_folder(checkout)
        chosen = users / "ignore"
        for config in (users / "config", self.home / ".gitconfig", common / "config"):
            watch.file(config)
            with suppress(OSError):
                for name in _EXCLUDES_FILE.findall(os.fsdecode(config.read_bytes())):
                    chosen = self.home / name[2:] if name[:2] == "~/" else checkout / name
        return [common / "info/exclude", chosen]

    def tracked(self, paths: Iterable[Path]) -> set[Path]:
        """Return those of some real paths that their own checkout tracks."""
        groups = self.by_checkout(paths).items()
        return {path for checkout, inside in groups for path in self._tracked_in(checkout, inside)}

    def _tracked_in(self, checkout: Path, paths: Sequence[Path]) -> set[Path]:
        inside = [path for path in paths if path.is_relative_to(checkout)]
        common = Path(os.path.commonpath(inside or [checkout])).relative_to(checkout).as_posix()
        listed = self._run(checkout, "--literal-pathspecs", "ls-files", "-z", "--", common) or b""
        names = set(listed.split(b"\0"))
        return {
            path for path in inside if os.fsencode(path.relative_to(checkout).as_posix()) in names
        }

    def kept_versions(self, versions: Collection[tuple[Path, bytes]]) -> set[tuple[Path, bytes]]:
        """Return the versions of tracked files that git can give back from its history."""
        found = set()
        for checkout, paths in self.by_checkout(path for path, _ in versions).items():
            tracked = self._tracked_in(checkout, paths)
            named = [(name, one) for one in versions if one[0] in tracked for name in _ids(one[1])]
            asked = b"".join(name + b"\n" for name, _ in named)
            said = self._run(checkout, "cat-file", "--batch-check", given=asked) if named else None
            known = {line.split()[0] for line in (said or b"").splitlines() if b" blob " in line}
            found |= {one for name, one in named if name in known}
        return found

    def by_checkout(self, paths: Iterable[Path]) -> dict[Path, list[Path]]:
        """Group real paths by their checkouts, and leave out those that are in none."""
        checkout_of, found = cache(lambda folder: self.checkout_of(Path(folder))), defaultdict(list)
        for path in paths:
            if checkout := checkout_of(os.path.dirname(path)):
                found[checkout].append(path)
        return found

    def stages(self, path: Path) -> tuple[bytes | None, ...]:
        """Return the base, our version and theirs of a file in conflict. Each may be missing."""
        return tuple(
            self._run(path.parent, "cat-file", "blob", f":{stage}:./{path.name}") for stage in "123"
        )

    def would_add(self, paths: Iterable[str]) -> list[Path]:
        """Return the real paths that `git add` would take. If git cannot say, that is all."""
        found, others = list[Path](), list[Path]()
        for path in map(Path, paths):
            (found if _has_other_names(path) else others).append(path)
        for checkout, every in self.by_checkout(others).items():
            inside = [path for path in every if ".git" not in path.parts[len(checkout.parts) :]]
            if inside and not _is_codex_baseline(checkout):
                ignored = set(self.ignored_in(checkout, inside) or ())
                found += [path for path in inside if path not in ignored]
        return found

    def would_commit(self, path: Path) -> bool:
        return bool(self.would_add([os.path.realpath(path)]))

    def cannot_ignore(self, paths: Collection[Path]) -> bool:
        """Whether git would take any of some files whatever `info/exclude` says.

        It takes one that is tracked, or that a rule lets in. If git cannot say, any may be so.
        """
        if any(map(_has_other_names, paths)):
            return True
        for checkout, inside in self.by_checkout(paths).items():
            said = self._check_ignore(checkout, map(os.fsencode, inside), "-v")
            # A rule is the third of every four fields.
            if said is None or any(rule[:1] == b"!" for rule in said[2::4]) or self.tracked(inside):
                return True
        return False

    def remote(self, checkout: Path) -> str:
        """Return the address of `origin`, or else of the first remote. It is empty with none."""
        listed = self._run(checkout, "config", "--local", "--get-regexp", r"^remote\..*\.url$")
        pairs = [line.partition(" ")[::2] for line in os.fsdecode(listed or b"").splitlines()]
        return dict(pairs).get("remote.origin.url", pairs[0][1] if pairs else "")

    def first_commit(self, checkout: Path) -> str:
        """Return the commit that a history starts with. A shallow clone does not know it."""
        if (self.common_folder(checkout) / "shallow").exists():
            return ""
        found = self._run(checkout, "rev-list", "--max-parents=0", "--first-parent", "HEAD")
        return os.fsdecode(found or b"").strip()

    def common_folder(self, checkout: Path) -> Path:
        """Return the `.git` folder that a checkout uses, also from a worktree or a submodule."""
        own = _own_folder(checkout)
        return (own / _line(own / "commondir")).resolve() if (own / "commondir").is_file() else own

    def _run(
        self, checkout: Path, *arguments: str, given: bytes = b"", may_find_nothing: bool = False
    ) -> bytes | None:
        """Return what git prints, or None if it fails or is not installed."""
        import subprocess

        try:
            done = subprocess.run(
                # A repository's own settings must not make git start a program.
                ["git", "-c", "core.fsmonitor=false", *arguments],
                cwd=checkout,
                env=dict(self.environment),
                input=given,
                capture_output=True,
                check=False,
            )
        except OSError:
            return None
        is_answer = done.returncode == 0 or (may_find_nothing and done.returncode == 1)
        return done.stdout if is_answer else None


def real_paths(paths: Iterable[Path]) -> dict[Path, Path]:
    """Resolve the links in many absolute paths, with only one look at each of their folders."""
    is_real = cache(lambda folder: os.path.realpath(folder) == folder)

    def real(path: Path) -> Path:
        has_no_link = is_real(os.path.dirname(path)) and not os.path.islink(path)
        return path if has_no_link else Path(os.path.realpath(path))

    return {path: real(path) for path in paths}


def _own_folder(checkout: Path) -> Path:
    """Return the folder with a checkout's index. In a worktree or a submodule, `.git` names it."""
    own = checkout / ".git"
    if own.is_file():
        return (checkout / _line(own).removeprefix("gitdir:").strip()).resolve()
    return own


def _has_other_names(path: Path) -> bool:
    """Nothing tells where a hard link's other names are, so one may be in any repository."""
    return os.path.isfile(path) and os.stat(path).st_nlink > 1


def _ids(data: bytes) -> list[bytes]:
    """Return the id that git gives to a file's bytes, in each of its two kinds of repository."""
    blob = b"blob %d\0%b" % (len(data), data)
    hashes = (sha1(blob, usedforsecurity=False), sha256(blob))
    return [one.hexdigest().encode() for one in hashes]


def _line(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).strip()


def _is_codex_baseline(checkout: Path) -> bool:
    """Codex makes its memory folder a repository only to see what has changed, and never pushes."""
    return checkout.name in ("memories", "memories_v2") and any(
        os.path.exists(checkout / name) for name in (".codex-baseline", "raw_memories.md")
    )
