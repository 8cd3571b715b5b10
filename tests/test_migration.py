"""Stores that were in use with ledgers of version 1 go on as if nothing had happened.

The files were written on the host `old-laptop`, with the source at /home/you/store.
"""

import hashlib
import platform
import shutil
from pathlib import Path

import pytest

import memport
from tests.helpers import (
    FIXTURES,
    all_text,
    convert,
    edit,
    forget,
    git,
    outcomes,
    run,
    texts,
    tree,
    write,
)
from tests.promises import oracles

IN_USE = FIXTURES / "released/1/in-use"


def old_source_id(host, path):
    return hashlib.sha256(f"{host}\nclaude-code\n{path}".encode()).hexdigest()[:12]


@pytest.fixture(params=["the same host", "another host"])
def store(request, home, project, monkeypatch):
    shutil.copytree(IN_USE / "tides", project, dirs_exist_ok=True)
    shutil.copytree(IN_USE / "backup", home / "backup")
    write(home / ".local/state/memport/declined.json", (IN_USE / "declined.json").read_bytes())
    if request.param == "the same host":
        monkeypatch.setattr("platform.node", lambda: "old-laptop")
        for ledger in [*home.rglob(".memport.json"), *home.rglob("declined.json")]:
            then, now = (
                old_source_id("old-laptop", at) for at in ("/home/you/store", home / "store")
            )
            edit(ledger, then, now)
    return shutil.copytree(IN_USE / "store", home / "store")


def test_old_copies_update_and_prune_and_old_deletions_hold(store):
    if platform.node() != "old-laptop":
        convert(store, "agents-md")  # Version 1 knew a source by its host, so only its text tells.
    edit(store / "db.md", "15", "16")
    edit(store / "MEMORY.md", "port 8080", "port 9090")
    edit(store / "billing.md", "first", "second")
    forget(store, "deploy")
    convert(store, "agents-md", prune=True)
    now = [
        "The API listens on port 9090",
        "We use Postgres 16.",
        "The nightly run takes two hours.",
        "The cache lasts 60 seconds.",
    ]
    assert texts("AGENTS.md") == now
    assert convert(store, "agents-md", prune=True).changes == []
    edit(store / "ci.md", "an hour", "a day")
    assert convert(store, "agents-md").counts["conflict"] == 1


def test_the_way_back_brings_nothing_back_even_as_the_first_run(store):
    if platform.node() != "old-laptop":
        convert(store, "agents-md")
    edit(store / "db.md", "15", "16")
    forget(store, "deploy")
    convert("agents-md", "claude-code", store)
    assert "Postgres 15" not in all_text(store, ledger=False)
    assert not (store / "deploy.md").exists()


def test_hidden_fields_are_kept_but_no_longer_committed(store, project):
    before = memport.read("agents-md").entries
    assert "The move is due in May" in [entry.description for entry in before]
    convert(store, "agents-md")
    assert memport.read("agents-md").entries == before
    git("add", "-A")
    assert "due in May" not in git("diff", "--cached")
    assert not list(project.rglob(".memport.json"))


def test_a_teammate_who_migrates_first_leaves_the_old_copies_their_owners(store):
    convert(
        write("../other.txt", "## Project\n- Ships on Fridays\n"),
        "agents-md",
        include_personal=True,
    )
    edit(store / "db.md", "15", "16")
    assert convert(store, "agents-md").counts == {"updated": 1, "present": 3, "held": 3}


def test_an_archive_takes_in_the_ledger_beside_it(store, home):
    edit(store / "db.md", "15", "16")
    convert(store, "memport", home / "backup/archive.json")
    assert list(tree(home / "backup")) == ["archive.json"]
    assert "Postgres 15" not in all_text(home / "backup")


def test_what_was_declined_for_a_paste_stays_out(store):
    for _ in range(2):
        assert "Invoices" not in run("convert", store, "--to", "grok").out


def test_an_old_run_can_be_undone(home, project):
    shutil.copytree(IN_USE / "untouched", project, dirs_exist_ok=True)
    [record] = (IN_USE / "journal").iterdir()
    moved = record.read_bytes().replace(b"/home/you", Path(home).as_posix().encode())
    write(home / ".local/state/memport/journal" / record.name, moved)
    run("undo")
    assert tree(project) == {}


@pytest.mark.parametrize(("to", "file"), [("agents-md", "AGENTS.md"), ("gemini-md", "GEMINI.md")])
def test_an_old_block_that_a_client_would_import_from_is_reported_and_mended(project, to, file):
    shutil.copytree(FIXTURES / "released/1/mentions", project, dirs_exist_ok=True)
    before = memport.read(to).entries
    assert "Never commit @.env to git" in [entry.text for entry in before]
    assert "import" in run("check", to, status=1).out
    assert outcomes(convert(list(before[:1]), to)) == ["present"]
    text = Path(file).read_text("utf-8")
    assert oracles.copilot_imports(text) == oracles.gemini_imports(text) == []
    assert set(texts(to)) == {entry.text for entry in before}
    run("check", to)


@pytest.fixture
def formatted(home, project, monkeypatch):
    """Version 1 wrote this store to AGENTS.md, and the real Prettier then formatted that."""
    folder = FIXTURES / "released/1/formatted"
    shutil.copytree(folder / "tides", project, dirs_exist_ok=True)
    monkeypatch.setattr("platform.node", lambda: "old-laptop")
    then, now = (old_source_id("old-laptop", at) for at in ("/home/you/store", home / "store"))
    edit(project / ".agents/memory/.memport.json", then, now)
    return shutil.copytree(folder / "store", home / "store")


def test_a_reformatted_copy_takes_an_edit_that_was_made_before_the_upgrade(formatted):
    edit(formatted / "db.md", "15", "16")
    edit(formatted / "ports.md", "5432", "6543")
    edit(formatted / "MEMORY.md", "ten minutes", "five minutes")
    forget(formatted, "deploy")
    ran = run("convert", formatted, "--to", "agents-md", "--prune", "--yes", "--json")
    assert ran.outcomes == ["updated"] * 3 + ["pruned"]
    assert sorted(texts("AGENTS.md")) == sorted(texts(formatted))


def test_a_reformatted_copy_that_was_edited_too_is_a_conflict(formatted):
    edit("AGENTS.md", "Postgres 15", "Postgres 14")
    edit(formatted / "db.md", "15", "16")
    assert convert(formatted, "agents-md").counts == {"conflict": 1, "present": 3}


def test_a_reformatted_copy_brings_nothing_back(formatted):
    edit(formatted / "db.md", "15", "16")
    forget(formatted, "deploy")
    before = texts(formatted)
    convert("agents-md", "claude-code", formatted)
    assert texts(formatted) == before


def test_the_original_shows_that_a_copy_on_its_way_back_was_only_reformatted(formatted):
    edit(formatted / "ports.md", "5432", "6543")
    before = tree(formatted)
    assert convert("agents-md", "claude-code", formatted).counts == {"present": 3, "held": 1}
    assert tree(formatted) == before


def test_a_reformatted_copy_that_was_edited_too_comes_back_as_a_conflict(formatted):
    edit("AGENTS.md", "8080", "9090")
    edit(formatted / "ports.md", "5432", "6543")
    assert convert("agents-md", "claude-code", formatted).counts == {"present": 3, "conflict": 1}


def test_an_old_copy_in_a_third_store_does_not_keep_a_deleted_entry(formatted, home):
    third = home / "third"
    convert(formatted, "serena", third)
    convert("agents-md", "serena", third)
    forget(formatted, "deploy")
    assert convert(formatted, "serena", third, prune=True).counts["pruned"] == 1
    assert "make ship" not in all_text(third)


def test_a_store_of_copies_does_not_take_over_the_old_copies_of_their_source(formatted, project):
    clone = shutil.copytree(project, project.parent / "clone")
    convert(clone / "AGENTS.md", "agents-md")
    forget(formatted, "deploy")
    assert convert(formatted, "agents-md", prune=True).counts == {"present": 3, "pruned": 1}
