"""Eight weeks of two teammates who share one AGENTS.md, with real git merges and real Prettier."""

import subprocess

import pytest
from markdown_it import MarkdownIt

from tests.clients.running import MODULES
from tests.helpers import (
    add_line,
    become,
    edit,
    forget,
    git,
    learn,
    rename,
    run,
    store_of,
    texts,
    write,
)

pytestmark = pytest.mark.clients

STEPS = "**How to apply:**\n* run *all* migrations\n* check a_b\n\n|Env|Port|\n|-|-|\n|dev|{}|"
RUNBOOK = "# Runbook\nPage {} first.\n```json\n{{'a':1,   \"b\":[1,2]}}\n```"
WEEKS = [
    {
        "ann": [
            (learn, "db", f"We use Postgres 15.\n\n{STEPS.format(1)}"),
            (add_line, "The API listens on port 8080"),
        ],
        "bob": [
            (learn, "cache", "The cache lasts 60 s."),
            (add_line, "Use pnpm for *every* install"),
        ],
    },
    {
        "ann": [
            (learn, "runbook", RUNBOOK.format("ops")),
            (add_line, "Use pnpm for *every* install"),
        ],
        "bob": [
            (learn, "runbook", RUNBOOK.format("the DBA")),
            (add_line, "Releases go out on Fridays"),
        ],
    },
    {
        "ann": [("db.md", "15", "16")],
        "bob": [("cache.md", "60", "90"), ("MEMORY.md", "Fridays", "Tuesdays")],
    },
    {
        "ann": [("MEMORY.md", "8080", "9090"), ("runbook.md", "ops", "on-call")],
        "bob": [(forget, "cache")],
    },
    {
        "ann": [(rename, "db", "database"), ("database.md", "|1|", "|2|")],
        "bob": [(learn, "queue", "Jobs retry __twice__.")],
    },
    {
        "ann": [(learn, "style", "Wrap at 100.")],
        "bob": [("MEMORY.md", "- Use pnpm for *every* install\n", "")],
    },
    {
        "ann": [(forget, "runbook")],
        "bob": [("runbook.md", "the DBA", "nobody"), ("queue.md", "twice", "thrice")],
    },
    {
        "ann": [("MEMORY.md", "- Use pnpm for *every* install\n", ""), (forget, "style")],
        "bob": [(add_line, "Logs are kept for a month")],
    },
]


def said(text):
    """What a text says, by another Markdown parser than memport's."""
    html = MarkdownIt("commonmark").enable("table").render(text)
    return "".join(html.replace("&quot;", "'").split())


def prettier():
    subprocess.run(
        [
            MODULES / ".bin/prettier",
            "--write",
            "**/*.md",
            ".agents/**/*.md",
            "--no-error-on-unmatched-pattern",
        ],
        check=True,
        capture_output=True,
    )


def test_each_week_the_file_says_what_the_two_stores_say(tmp_path, monkeypatch):
    git("init", "--bare", "-b", "main", origin := tmp_path / "origin.git")
    clones = {name: tmp_path / name / "tides" for name in ("ann", "bob")}
    git("clone", origin, clones["ann"])
    write(clones["ann"] / "AGENTS.md", "# Tides\n")
    for command in (["add", "-A"], ["commit", "-m", "Start"], ["push", "origin", "HEAD:main"]):
        git(*command, folder=clones["ann"])
    git("clone", origin, clones["bob"])
    conflicted = set()
    for week in WEEKS:
        remembered = set()
        for name, clone in clones.items():
            become(monkeypatch, clone.parent, clone)
            store = store_of(clone)
            for first, *rest in week[name]:
                first(store, *rest) if callable(first) else edit(store / first, *rest)
            remembered |= set(map(said, texts("claude-code")))
            assert not {"held", "conflict"} & set(
                run(
                    "convert", "claude-code", "--to", "agents-md", "--prune", "-y", "--json"
                ).outcomes
            )
            prettier()
            git("add", "-A")
            git("commit", "--allow-empty", "-m", "Memory")
            try:
                git("pull", "--no-rebase", "--no-edit", "origin", "main")
            except subprocess.CalledProcessError:
                conflicted |= set(git("diff", "--name-only", "--diff-filter=U").split())
                assert "markers" not in run("check", "--fix", status=None).out
                git("add", "-A")
                git("commit", "--no-edit")
            git("push", "origin", "HEAD:main")
        git("pull", "origin", "main", folder=clones["ann"])
        assert sorted(map(said, texts("AGENTS.md"))) == sorted(remembered)
    assert conflicted == {"AGENTS.md", ".agents/memory/runbook.md"}
