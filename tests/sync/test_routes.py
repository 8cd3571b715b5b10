"""Routes are saved, run as one plan, and follow their sources."""

import itertools
import os
import shutil
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing

import pexpect
import pytest

import memport
from tests.helpers import (
    COMMAND,
    TARGETS,
    all_text,
    dest_for,
    edit,
    forget,
    learn,
    make_store,
    run,
    store_of,
    texts,
    token,
    tree,
    write,
)
from tests.sync.scene import (
    LEVEL,
    ad_hoc_note,
    codex_copy,
    many,
    new_project,
    routes_file,
    runs,
    sync,
)


@pytest.fixture
def store(home):
    (home / ".codex").mkdir()
    new_project("hives", {"queen": "The queen is marked blue."})
    found = new_project("tides", {"db": "The database is Postgres 15.", "ci": "CI runs nightly."})
    run("sync", "add", *LEVEL)
    return found


def test_adding_a_route_saves_it_once_and_writes_no_memory(home, store):
    run("sync", "add", *LEVEL)
    saved = {"source": ["claude-code"], "to": "codex", "both-ways": True, "each-project": True}
    assert tomllib.loads(routes_file().read_text()) == {"route": [saved]}
    assert tree(home / ".codex") == {}


@pytest.mark.parametrize(
    "arguments",
    [
        ("claude-code", "--to", "chatgpt"),
        ("nowhere.txt", "--to", "codex"),
        ("-", "--to", "codex"),
        ("claude-code", "--to", "codex", "--match", "("),
        ("claude-code", "codex", "--to", "agents-md", "--both-ways"),
        ("claude-code", "--to", "codex", "--global", "--each-project"),
        ("claude-code", "--folder", "box"),
        ("claude-code",),
    ],
)
@pytest.mark.parametrize("has_memory", [True, False])
def test_a_route_that_cannot_work_is_refused(arguments, has_memory):
    if has_memory:
        make_store(store_of("."), {"db": "Postgres"})
    run("sync", "add", *arguments, status=2)
    assert not routes_file().exists()


def test_it_adds_updates_and_removes_and_takes_in_new_projects(home, store):
    sync()
    edit(store / "db.md", "15", "16")
    forget(store, "ci")
    sync()
    new_project("kelp", {"depth": "Kelp grows to ten metres."})
    write(ad_hoc_note(), "Answer in Welsh.\n")
    sync()
    held = all_text(home / ".codex", ledger=False)
    assert "Postgres 16" in held and "ten metres" in held
    assert "Postgres 15" not in held and "nightly" not in held
    assert "Answer in Welsh." in all_text(home / ".claude")
    ad_hoc_note().unlink()
    sync()
    assert "Welsh" not in all_text(home, ledger=False)
    assert memport.sync(afresh=True).changes == []


def test_a_deletion_is_carried_though_a_like_note_came_the_other_way(home):
    one = make_store(home / "one", {"north": "Berth 2 takes the pilot boat."})
    make_store(home / "two", {"south": "Berth 5 takes the pilot boat."})
    run("sync", "add", one, "--to", "claude-code", "-o", home / "two", "--both-ways")
    sync()
    forget(one, "north")
    sync()
    assert texts(one) == texts(home / "two") == ["Berth 5 takes the pilot boat."]


def test_an_edited_copy_corrects_its_original(store):
    sync()
    edit(codex_copy("db"), "15", "17")
    sync()
    assert "The database is Postgres 17." in texts(store)
    assert memport.sync(afresh=True).changes == []


@pytest.mark.parametrize(("side", "kept", "lost"), [("source", "16", "17"), ("target", "17", "16")])
def test_a_conflict_is_listed_until_a_side_is_preferred(home, store, side, kept, lost):
    sync()
    edit(store / "db.md", "15", "16")
    edit(codex_copy("db"), "15", "17")
    assert "in conflict" in sync().err
    assert "in conflict" in sync().err
    assert "in conflict" in run("sync", "list").out
    sync("--prefer", side)
    assert f"The database is Postgres {kept}." in texts(store)
    assert f"Postgres {lost}" not in all_text(home, ledger=False)
    assert "nothing pending" in run("sync", "list").out


def test_a_conflict_counts_once_though_both_directions_meet_it(store):
    sync()
    edit(store / "db.md", "15", "16")
    edit(codex_copy("db"), "15", "17")
    assert sync("--json").json["routes"][0]["counts"] == {"conflict": 1}
    assert "held" not in run("sync", "list").out


def test_advice_of_an_option_that_sync_lacks_says_where_to_give_it(store):
    sync()
    codex_copy("db").unlink()
    assert "--readd is an option of `memport convert`" in sync().err
    assert (store / "db.md").exists()
    run("convert", *LEVEL[:-1], "--readd", "--yes")
    assert "Postgres 15" in codex_copy("db").read_text("utf-8")
    assert "--readd" not in sync().err


def test_only_yes_writes_and_a_run_with_nothing_to_do_leaves_no_record(home, store):
    before = tree(home)
    assert "--yes" in run("sync", status=1).err
    assert "+The queen is marked blue." in run("sync", "--dry-run").out
    assert "3 to add" in run("sync", "--check", status=1).err
    assert "never run; 3 to add" in run("sync", "list").out
    assert tree(home) == before
    assert sync("--quiet")[1:] == ("", "")
    assert run("sync", "--check").err == run("sync").err == "Nothing to do.\n"
    assert run("sync", "--json").json["files"] == []
    assert run("sync", "list", "--json").json["routes"][0]["last_run"]
    assert len(runs()) == 1


CHAIN = [
    ("claude-code", "--to", "codex"),
    ("codex", "--to", "gemini-md", "--each-project"),
    ("gemini-md", "--to", "memport", "-o", "../all.json"),
]


def test_the_order_does_not_matter_and_one_run_is_one_undo(home):
    make_store(store_of("."), {"db": "The database is Postgres 15."})
    before, results = tree(home), []
    for routes in itertools.permutations(CHAIN):
        for route in routes:
            run("sync", "add", *route)
        sync()
        assert texts(home / "all.json") == ["The database is Postgres 15."]
        assert memport.sync(afresh=True).changes == []
        results.append(tree(home, ledger=False))
        run("undo")
        assert tree(home) == before
        routes_file().unlink()
    assert all(result == results[0] for result in results)


@pytest.mark.parametrize("format", [*TARGETS, "--global"])
def test_a_store_that_the_same_run_makes_is_read_as_it_will_be(home, format):
    store = make_store(home / "first", {"db": "The database is Postgres 15."}, kind="user")
    if format == "--global":
        there, middle = ("gemini-md", "--global"), ("gemini-md", "--global")
    else:
        dest = dest_for(format, home / "between")
        there, middle = (format, "-o", dest), (dest, "--from", format)
    run("sync", "add", store, "--to", *there, "--include-personal")
    sync()
    run("sync", "add", *middle, "--to", "memory-tool", "-o", home / "last")
    run("undo")
    for version in ("15", "16"):
        edit(store / "db.md", "15", version)
        sync()
        assert texts(home / "last") == [f"The database is Postgres {version}."]
        assert memport.sync(afresh=True).changes == []


def test_a_route_means_the_same_from_any_folder(home, project, monkeypatch):
    make_store(store_of("."), {"db": "Postgres"})
    run("sync", "add", "claude-code", "--to", "agents-md")
    monkeypatch.chdir(home)
    sync()
    assert "Postgres" in all_text(project)


def test_two_folders_stay_level_both_ways(home):
    one = make_store(home / "one", {"db": "Postgres"})
    run("sync", "add", one, "--to", "memory-tool", "-o", home / "two", "--both-ways")
    sync()
    write(home / "two/ci.md", "CI runs nightly.\n")
    sync()
    assert sorted(texts(one)) == ["CI runs nightly.", "Postgres"]


def test_a_route_that_fails_does_not_stop_the_others(home, project, store):
    run("sync", "add", "claude-code", "--to", "gemini-md")
    write(home / ".codex/config.toml", "= broken")
    for _ in range(2):
        assert "Route 1: " in sync(status=1).err
    assert "Postgres" in all_text(project)
    assert "config.toml" in run("sync", "list").out
    (home / ".codex/config.toml").unlink()
    sync()
    assert "Postgres" in all_text(home / ".codex")


@pytest.mark.parametrize(
    ("lines", "line"),
    [
        ("to = codex", 7),
        ('to = "codex"\ncolour = 1', 8),
        ('to = "codex"\neach-project = "yes"', 8),
        ('to = "codex"\nkind = ["recipe"]', 8),
        ("", 5),
        ('to = "codex"\n[other]', 8),
    ],
)
def test_a_broken_routes_file_is_reported_with_its_line(lines, line):
    good = '[[route]]\nsource = "codex"\nto = "agents-md"\n\n'
    write(routes_file(), f'{good}[[route]]\nsource = "claude-code"\n{lines}\n')
    for command in (("sync",), ("sync", "list"), ("sync", "remove", "1")):
        assert f"routes.toml:{line}: " in run(*command, status=1).err


def test_removing_a_route_keeps_comments_and_copies(home, store):
    sync()
    write(routes_file(), "# Mine.\n" + routes_file().read_text())
    run("sync", "add", "claude-code", "--to", "agents-md")
    run("sync", "remove", "3", status=2)
    run("sync", "remove", "1")
    assert routes_file().read_text().startswith("# Mine.\n")
    assert run("sync", "list").out.startswith("1  claude-code -> agents-md")
    assert "Postgres" in all_text(home / ".codex")


def test_with_no_routes_it_suggests_some_that_work(home):
    new_project("tides", {"db": "Postgres"})
    for name in (".codex", ".gemini", "Dropbox"):
        (home / name).mkdir()
    lines = [line.split()[1:] for line in run("sync").err.splitlines() if "sync add" in line]
    assert len(lines) == 3
    for line in lines:
        run(*line)
    sync()
    assert "Postgres" in all_text(home / ".codex") and "Postgres" in all_text(home / "tides")


@pytest.mark.parametrize("gone", ["store", "client", "project"])
def test_what_is_missing_removes_nothing(home, project, gone, monkeypatch):
    store = new_project("tides", {"db": "Postgres"})
    run("sync", "add", "claude-code", "--to", "codex")
    sync()
    before = tree(home / ".codex")
    monkeypatch.chdir(home)
    shutil.rmtree({"store": store, "client": home / ".claude", "project": project}[gone])
    assert "skipped" in sync().err
    assert tree(home / ".codex") == before


def test_secrets_are_masked(home, store):
    learn(store, "key", f"The deploy token is {token()}")
    assert token() not in "".join(sync()[1:]) + all_text(home / ".codex")
    assert token() in all_text(store)
    assert memport.sync(afresh=True).changes == []


def lose(store, number):
    for n in range(number):
        forget(store, f"n{n}")


@pytest.mark.parametrize(
    ("had", "lost", "is_guarded"), [(10, 6, True), (12, 6, False), (5, 5, False)]
)
def test_removing_most_of_a_store_needs_force(home, had, lost, is_guarded):
    store = new_project("tides", many(had))
    new_project("hives", many(40))
    run("sync", "add", *LEVEL)
    sync()
    lose(store, lost)
    for name in ("torch", "rope", "flask"):
        learn(store, name, f"Bring a {name}.")
    if is_guarded:
        for _ in range(2):
            assert f"{lost} of the {had} entries" in sync(status=1).err
        assert len(texts("codex")) == 40 + had + 3
        run("sync", "--check", status=1)
    sync(*["--force"] * is_guarded)
    assert len(texts("codex")) == 40 + had + 3 - lost


@pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal")
@pytest.mark.parametrize(("answer", "left"), [("y", 2), ("n", 10)])
def test_a_person_can_confirm_a_large_removal(answer, left):
    store = new_project("tides", many(10))
    run("sync", "add", *LEVEL)
    sync()
    lose(store, 8)
    child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "sync"], encoding="utf-8", timeout=60)
    child.expect("8 of the 10 entries")
    child.sendline(answer)
    if child.expect(["Write this", pexpect.EOF]) == 0:
        child.sendline("y")
        child.expect(pexpect.EOF)
    assert len(texts("codex")) == left


@pytest.mark.parametrize("route", [LEVEL, ("claude-code", "--to", "memory-tool", "-o", "../out")])
def test_a_snapshot_is_taken_before_the_days_first_removal(route):
    store = new_project("tides", many(4))
    run("sync", "add", *route)
    sync()
    assert memport.history().snapshots == []
    for name in ("n0", "n1"):
        forget(store, name)
        sync()
    [snapshot] = memport.Machine.current().data_home.glob("memport/snapshots/2*")
    assert many(1)["n0"] in texts(snapshot)


def test_a_sync_with_nothing_to_do_loads_no_format(home, store):
    write(home / ".claude.json", '{"numStartups": 1, "projects": {}}')
    sync()
    edit(store / "db.md", "15", "16")
    sync()
    edit(home / ".claude.json", "1", "2")
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "sync"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "Nothing to do" in said and "memport.formats" not in said


@pytest.mark.parametrize("where", ["source", "copy", "the target's own note"])
def test_one_changed_note_leaves_other_projects_unread(home, store, monkeypatch, where):
    write(ad_hoc_note(), "Lives at number 15.\n")
    sync()
    edit(
        {"source": store / "db.md", "copy": codex_copy("db")}.get(where, ad_hoc_note()), "15", "16"
    )
    opened, real = [], os.open
    monkeypatch.setattr(
        os, "open", lambda path, *a, **k: opened.append(str(path)) or real(path, *a, **k)
    )
    assert "1 updated" in sync().err
    assert opened and [path for path in opened if "hives" in path] == []
    assert memport.sync(afresh=True).changes == []


def test_a_row_that_is_only_in_a_databases_log_is_noticed(home):
    columns = "id INTEGER PRIMARY KEY, project, type, title, narrative, created_at"
    with closing(sqlite3.connect(home / "claude-mem.db", isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        database.execute(f"CREATE TABLE observations ({columns})")
        for number, text in enumerate(["Uses Postgres.", "CI runs nightly."], 1):
            row = (number, "tides", "decision", f"Note {number}", text, "2026-03-04T10:00:00Z")
            database.execute("INSERT INTO observations VALUES (?, ?, ?, ?, ?, ?)", row)
            run("sync", "add", home / "claude-mem.db", "--to", "memport", "-o", home / "all.json")
            sync()
            assert len(texts(home / "all.json")) == number


def test_what_is_saved_during_a_sync_is_not_missed(home, store):
    plan = memport.sync()
    edit(store / "db.md", "15", "16")
    learn(store, "new", "Bring a torch.")
    memport.apply(plan)
    sync()
    assert {"The database is Postgres 16.", "Bring a torch."} <= set(texts("codex"))


def test_a_changed_variable_or_an_undo_is_noticed(home, store, monkeypatch):
    sync()
    run("undo")
    assert "3 added" in sync().err
    monkeypatch.setenv("CODEX_HOME", str(home / "elsewhere"))
    sync()
    assert "Postgres" in all_text(home / "elsewhere")
