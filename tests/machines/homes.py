"""Several homes, each with its own copy of the carried folder, and a carrier that tests drive."""

import json
import shutil

import memport
from tests.helpers import become, git, run, store_of, tree, write


class Home:
    """One machine with one project. Using `store`, `run` or `sync` makes it the current one."""

    def __init__(self, monkeypatch, path, project="code/tides", folder=None):
        self.monkeypatch, self.path = monkeypatch, path.resolve()
        self.project = self.path / project
        self.folder = folder or self.path / "Dropbox/memport"
        self.project.mkdir(parents=True, exist_ok=True)
        self.folder.parent.mkdir(parents=True, exist_ok=True)

    def enter(self):
        become(self.monkeypatch, self.path)

    @property
    def store(self):
        return self.store_of(self.project)

    def store_of(self, project):
        self.enter()
        return store_of(project)

    def run(self, *arguments, **options):
        self.enter()
        return run(*arguments, **options)

    def join(self, *options):
        self.run("sync", "add", "--folder", self.folder, *options)
        return self

    def sync(self, **options):
        self.enter()
        plan = memport.apply(memport.sync(**options))
        assert [one.error for one in plan.routes if one.error] == []
        return plan

    def has_used(self, *projects):
        """Claude Code lists each folder that it has been started in."""
        listed = {str(one): {} for one in projects or [self.project]}
        write(self.path / ".claude.json", json.dumps({"projects": listed}))
        return self

    def files(self):
        return {name: data.decode() for name, data in tree(self.store, ledger=False).items()}

    def text(self):
        return "\n".join(self.files().values())

    def findings(self):
        found = self.run("check", "claude-code", "-C", self.project, "--json", status=None)
        return [one["code"] for one in found.json["findings"]]

    def copy_to(self, path):
        shutil.copytree(self.path, path, symlinks=True)


def carry(source, *targets):
    """Give each target the files that are newer in the source, as a sync tool does."""
    for name, (_, mtime) in tree(source.folder, mtimes=True).items():
        for file in (target.folder / name for target in targets if target is not source):
            if not file.exists() or file.stat().st_mtime_ns < mtime:
                file.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(source.folder / name, file)


def level(*homes, rounds=2):
    for _ in range(rounds):
        for home in homes:
            home.sync()
            carry(home, *homes)


def repository(folder, remote=None, first="first"):
    folder.mkdir(parents=True, exist_ok=True)
    git("init", "-q", "-b", "main", folder=folder)
    git("commit", "-q", "--allow-empty", "-m", first, folder=folder)
    if remote:
        git("remote", "add", "origin", remote, folder=folder)
    return folder


def said(plan):
    return "\n".join(f"{one.code}: {one.file}: {one.message}" for one in plan.notices)
