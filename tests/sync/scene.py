"""What the tests of sync share."""

from pathlib import Path

from tests.helpers import make_store, run, store_of

LEVEL = ("claude-code", "--to", "codex", "--each-project", "--both-ways")


def new_project(name, notes):
    """Return the Claude Code store of a new project."""
    (folder := Path.home() / name / ".git").mkdir(parents=True, exist_ok=True)
    return make_store(store_of(folder.parent), notes)


def many(number):
    return {f"n{n}": f"Gauge {n} reads {n * 37} cm at berth {n * 11}." for n in range(number)}


def sync(*options, status=0):
    return run("sync", "--yes", *options, status=status)


def codex_copy(name):
    [found] = Path.home().glob(f".codex/*/extensions/memport/resources/*/{name}.md")
    return found


def ad_hoc_note(name="bees"):
    """Return the path at which Codex saves what it is asked to remember."""
    return Path.home() / f".codex/memories_v2/extensions/ad_hoc/notes/{name}.md"


def routes_file():
    return Path.home() / ".config/memport/routes.toml"


def runs():
    return sorted(Path.home().glob(".local/state/memport/journal/*"))
