"""Machines for the tests of Memory and Check-up: a usual one, a crowded one and a failing one."""

import memport
from tests.helpers import (
    add_line,
    convert,
    edit,
    learn,
    make_store,
    note,
    run,
    store_of,
    token,
    write,
)

DEPLOY = "Deploy with `make ship` from the main branch.\n\nNever deploy on a Friday."
FEED = "The feed is refreshed every ten minutes."
DATUM = "Heights are in metres above chart datum."


def usual(home, project):
    """Two projects, with one's memory copied to a second assistant. Return that project's store."""
    store = make_store(store_of(project), {}, [FEED, DATUM])
    learn(store, "deploy", DEPLOY, kind="feedback", description="How a release goes out")
    learn(store, "ann", "Ann runs a café in Leith, and [deploys](deploy.md) herself.", kind="user")
    sections = "## Style\n\n- Use tabs.\n- Wrap at 80.\n\n## Tests\n\nRun `make test` first.\n"
    write(project / "AGENTS.md", f"# Tides\n\n{sections}")
    write(home / ".claude/CLAUDE.md", "## Replies\n\nKeep them short, and use British spelling.\n")
    (home / "garden").mkdir()
    beds = {f"bed-{n}": f"Bed {n} has beans in row {n * 7}." for n in range(170)}
    make_store(store_of(home / "garden"), beds)
    convert("claude-code", "codex")
    return store


def crowded(home, project, notes=260):
    store = usual(home, project)
    for n in range(notes):
        learn(store, f"gauge-{n}", f"Gauge {n} reads {n * 3} mm low. " + "Check it. " * (n % 30))
    for name in ("a-project-with-a-very-long-name-" * 3, "harbour", "ferries", "gone"):
        make_store(store_of(write(home / name / "README", "").parent), {"plan": f"About {name}."})
    (home / "gone/README").unlink()
    (home / "gone").rmdir()
    return store


def failing(home, project):
    """A machine with a finding of most kinds, and a route that has run into a conflict."""
    store = usual(home, project)
    run("sync", "add", "claude-code", "--to", "codex", "--both-ways")
    edit(store / "deploy.md", "Friday", "Monday")
    for copy in (home / ".codex").rglob("deploy.md"):
        edit(copy, "on a Friday", "at the weekend")
    memport.apply(memport.sync())
    learn(store, "pier", f"The pier camera needs {token()} to start.")
    write(store / "stray.md", note("stray", "Nothing points here."))
    add_line(store, "[Old moorings](moorings.md) — who lies where")
    add_line(store, DATUM.replace("are", "are all"))
    write(project / "CLAUDE.md", "Be brief.\n")
    write(home / ".codex/memories_v2/memory_summary.md", "## User preferences\n\n- Likes maps.\n")
    return store
