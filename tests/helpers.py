"""What the tests share: running the command, making stores, and fake secrets."""

import json
import random
import shutil
import string
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from click.testing import CliRunner

import memport
from memport.cli import main
from memport.formats import registry
from memport.machine import claude
from tests.systems import home_variables

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
COMMAND = [sys.executable, "-m", "memport"]

TARGETS = [name for name, format in registry().items() if format.can_merge]
EXPORTS = [
    name for name, format in registry().items() if format.can_export and not format.can_merge
]
_DESTS = {
    "agents-md": "AGENTS.md",
    "claude-md": "CLAUDE.md",
    "gemini-md": "GEMINI.md",
    "copilot": ".github/copilot-instructions.md",
    "cursor": ".cursor/rules",
    "memory-tool": "memories",
}


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def outcomes(self):
        return [entry["outcome"] for entry in self.json["entries"]]


def run(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert status is None or result.exit_code == status, result.output
    return Ran(result.exit_code, result.stdout, result.stderr)


def convert(source, to, dest=None, **options):
    """Convert through the library. `source` may be a list of entries."""
    memory = memport.Memory(source) if isinstance(source, list) else memport.read(source)
    return memport.apply(memport.plan(memory, to, dest, **options))


def outcomes(plan):
    return [result.outcome for result in plan.results]


def texts(source, **options):
    return [entry.text for entry in memport.read(source, **options).entries]


def dest_for(format, folder):
    """A place to write a format to, whatever the format."""
    return folder / _DESTS.get(format, "out")


def source_for(format, folder):
    """What to name to read all of that back. Rules lie beside an instruction file."""
    return folder if format in _DESTS else dest_for(format, folder)


def sample(name):
    [path] = [path for path in (FIXTURES / name).iterdir() if path.name != "expect.json"]
    return path


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def edit(path, old, new):
    content = Path(path).read_bytes()
    assert old.encode() in content
    write(path, content.replace(old.encode(), new.encode()))


def note(name, text, kind="project", description=None):
    description = description or f"About {name}"
    return (
        f"---\nname: {name}\ndescription: {description}\nmetadata:\n  type: {kind}\n---\n\n{text}\n"
    )


def make_store(folder, notes, facts=(), kind="project"):
    """A Claude Code store, from file stems and their texts."""
    for name, text in notes.items():
        write(Path(folder) / f"{name}.md", note(name, text, kind))
    lines = [f"- [{name.title()}]({name}.md) — hook of {name}\n" for name in notes]
    write(Path(folder) / "MEMORY.md", "".join([*lines, *(f"- {fact}\n" for fact in facts)]))
    return Path(folder)


def store_of(project):
    return claude.memory_folder(memport.Machine.current(), Path(project))


def tree(folder, *, ledger=True, mtimes=False):
    """Each file's bytes, apart from git's files and memport's own state."""
    folder = Path(folder)
    return {
        path.relative_to(folder).as_posix(): (path.read_bytes(), path.stat().st_mtime_ns)
        if mtimes
        else path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not {".git", ".local", ".config"} & set(path.relative_to(folder).parts)
        and (ledger or not {".memport", ".memport.json"} & set(path.parts))
    }


def all_text(folder, **options):
    return b"\n".join(tree(folder, **options).values()).decode()


def git(*arguments, folder="."):
    if not shutil.which("git"):
        pytest.skip("needs git")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def noise(length, alphabet=string.ascii_letters + string.digits, seed=0):
    """Secrets are built when the tests run, so that none is committed."""
    return "".join(random.Random(f"{length} {seed}").choices(alphabet, k=length))


def token(seed=0):
    return "gh" + "p_" + noise(36, seed=seed)


def learn(store, name, text, **fields):
    """Add a note to a Claude Code store, as its assistant would."""
    write(store / f"{name}.md", note(name, text, **fields))
    add_line(store, f"[{name.title()}]({name}.md) — hook of {name}")


def add_line(store, text):
    index = store / "MEMORY.md"
    write(index, (index.read_bytes() if index.exists() else b"") + f"- {text}\n".encode())


def forget(store, name):
    (store / f"{name}.md").unlink()
    lines = (store / "MEMORY.md").read_text("utf-8").splitlines(keepends=True)
    write(store / "MEMORY.md", "".join(line for line in lines if f"({name}.md)" not in line))


def rename(store, old, new):
    (store / f"{old}.md").rename(store / f"{new}.md")
    edit(store / "MEMORY.md", f"({old}.md)", f"({new}.md)")


def become(monkeypatch, home, folder=None):
    """Go on as another user, with a home of their own."""
    for name, value in home_variables(home).items():
        monkeypatch.setenv(name, value)
    (folder or home).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(folder or home)
