"""A full disk, a refused permission or kill -9, at every step that writes."""

import errno
import itertools
import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import pytest

import memport
from memport import Entry, Machine
from memport.disk import snapshot_signs, staging
from tests.disk.faults import failing, strike
from tests.helpers import (
    COMMAND,
    convert,
    edit,
    git,
    make_store,
    outcomes,
    run,
    store_of,
    texts,
    tree,
    write,
)
from tests.promises.entries import VARIED

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
every_fault = pytest.mark.parametrize(
    "error", [errno.ENOSPC, errno.EACCES, None], ids=["full", "denied", "killed"]
)


def converting(to):
    def prepare(home):
        write("AGENTS.md", "# Mine\n")
        make_store(store_of("."), {"own": "Mine"})
        convert(make_store(home / "source", {"a": "One", "b": "---\n\nTwo"}), to)
        (home / "source/b.md").unlink()
        make_store(home / "source", {"a": "Changed", "c": "# Three"}, ["A fact"])
        return "convert", home / "source", "--to", to, "--yes", "--prune"

    return prepare


def restoring(home):
    store = make_store(store_of("."), {"a": "One", "b": "Two"})
    snapshot = memport.backup().snapshot
    (store / "a.md").unlink()
    make_store(store, {"b": "Changed"})
    return "restore", snapshot, "--yes"


def undoing(home):
    run(*converting("claude-code")(home))
    return ("undo",)


def trials(home, command, error, prepare=lambda: None):
    """Yield after each fault, with the home as it was before the first."""
    pristine = shutil.copytree(home, home.with_name("pristine"))
    for step in itertools.count():
        os.chdir(pristine)  # Windows cannot remove the working folder.
        shutil.rmtree(home)
        shutil.copytree(pristine, home)
        os.chdir(home / "tides")
        prepare()
        statuses = []
        if not strike(lambda: statuses.append(run(*command, status=None).status), step, error):  # noqa: B023
            assert step > 5
            return
        yield statuses[0] if statuses else None


def visible(home):
    return {name: data for name, data in tree(home).items() if ".memport-tmp" not in name}


@every_fault
@pytest.mark.parametrize(
    "prepare",
    [converting("claude-code"), converting("agents-md"), restoring, undoing],
    ids=["claude-code", "agents-md", "restore", "undo"],
)
def test_each_file_is_old_or_new_and_a_second_run_finishes(home, prepare, error, record_property):
    command = prepare(home)
    old = tree(home)
    saved = shutil.copytree(home, home.with_name("saved"))
    run(*command)
    new = tree(home)
    os.chdir(home.parent)
    shutil.rmtree(home)
    saved.rename(home)
    struck = 0
    for status in trials(home, command, error):
        struck += 1
        now = visible(home)
        assert all(now.get(name) in (old.get(name), new.get(name)) for name in {*now, *old})
        if status == 1 and prepare is not undoing:
            assert tree(home) == old
        if prepare is not undoing or now != new:
            run(*command)
        assert tree(home) == new
        if prepare is not undoing:
            run("undo")
            assert tree(home) == old
    record_property("faults", struck)


@every_fault
def test_a_snapshot_is_never_left_half_written(home, error, record_property):
    make_store(store_of("."), {"a": "One", "b": "Two"})
    struck = 0
    for _ in trials(home, ("backup",), error):
        struck += 1
        run("backup")
        [snapshot] = snapshot_signs.default_folder(Machine.current()).iterdir()
        assert texts(snapshot) == ["One", "Two"]
    record_property("faults", struck)


@every_fault
def test_a_hard_linked_file_stays_one_and_comes_through_a_fault(home, error):
    store = make_store(home / "source", {"a": "One"})
    command = ("convert", store, "--to", "agents-md", "--yes")
    write("AGENTS.md", "# Mine\n")
    link = partial(os.link, home / "tides/AGENTS.md", home / "tides/CLAUDE.md")
    for _ in trials(home, command, error, prepare=link):
        run(*command)
        assert os.path.samefile("AGENTS.md", "CLAUDE.md")
        assert texts("AGENTS.md") == ["One"]
        run("undo")
        assert tree(".") == {"AGENTS.md": b"# Mine\n", "CLAUDE.md": b"# Mine\n"}


def test_a_hard_linked_file_that_was_cut_off_is_mended_by_the_next_run(home):
    command = ("convert", make_store(home / "source", {"a": "One"}), "--to", "agents-md", "--yes")
    os.link(write("AGENTS.md", "Mine, and long enough to be torn.\n"), "CLAUDE.md")

    program = """
import os, pathlib
from memport import cli
from memport.disk import files

def tear(path, data, mtime):
    pathlib.Path(path).write_bytes(data[:7])
    os._exit(9)

files._overwrite = tear
cli.main()
"""
    assert subprocess.run([sys.executable, "-c", program, *command]).returncode == 9
    run(*command)
    assert texts("AGENTS.md") == ["Mine, and long enough to be torn.", "One"]


def test_undo_takes_back_a_run_that_was_killed(home):
    command = converting("agents-md")(home)
    old = tree(home)
    for _ in trials(home, command, None):
        if tree(home) != old:
            run("undo")
            assert tree(home) == old


@pytest.mark.parametrize("to", ["claude-code", "agents-md"])
def test_four_runs_at_once_lose_nothing(home, to):
    sources = [make_store(home / f"s{n}", {f"n{n}": f"Note {n}"}, [f"Fact {n}"]) for n in range(4)]
    running = [
        subprocess.Popen([*COMMAND, "convert", source, "--to", to, "--yes"]) for source in sources
    ]
    assert [process.wait() for process in running] == [0] * 4
    assert sorted(texts(to)) == [f"{what} {n}" for what in ("Fact", "Note") for n in range(4)]
    assert all(outcomes(convert(source, to)) == ["present"] * 2 for source in sources)


def test_an_edit_between_plan_and_apply_is_kept(project):
    index = make_store(store_of(project), {"own": "Mine"}) / "MEMORY.md"
    plan = memport.plan(memport.Memory(VARIED), "claude-code")
    edit(index, "hook of own\n", "hook of own\n- Learned meanwhile\n")
    write(index.with_name("testing.md"), "Written meanwhile")
    memport.apply(plan)
    assert {"Learned meanwhile", "Written meanwhile", VARIED[7].text} < set(texts("claude-code"))


def test_an_edit_during_the_write_itself_is_kept(project, monkeypatch):
    index = make_store(store_of(project), {"own": "Mine"}) / "MEMORY.md"
    really_sync = os.fsync

    def sync(descriptor):
        is_index_waiting = os.path.exists(staging.temporary_for(str(index)))
        if is_index_waiting and "meanwhile" not in index.read_text("utf-8"):
            edit(index, "hook of own\n", "hook of own\n- Learned meanwhile\n")
        really_sync(descriptor)

    monkeypatch.setattr(os, "fsync", sync)
    convert([Entry("New")], "claude-code")
    assert texts("claude-code") == ["Mine", "Learned meanwhile", "New"]


def test_each_of_many_files_is_on_the_disk_before_it_is_put_in_place(project, monkeypatch):
    synced, placed = set(), []
    really_sync, really_replace = os.fsync, os.replace

    def sync(descriptor):
        really_sync(descriptor)
        synced.add(os.fstat(descriptor).st_ino)

    def replace(temporary, path):
        placed.append(os.stat(temporary).st_ino in synced)
        really_replace(temporary, path)

    monkeypatch.setattr(os, "fsync", sync)
    monkeypatch.setattr(os, "replace", replace)
    convert([Entry(f"Gauge {n}", title=f"Note {n}") for n in range(150)], "claude-code")
    assert len(placed) > 150
    assert all(placed)


def test_each_file_of_a_snapshot_is_on_the_disk_before_the_snapshot_has_its_name(monkeypatch):
    make_store(store_of("."), {f"n{n}": f"Gauge {n}" for n in range(150)})
    folder, synced, really_sync = snapshot_signs.default_folder(Machine.current()), set(), os.fsync

    def sync(descriptor):
        really_sync(descriptor)
        if not any(folder.glob("[!.]*")):
            synced.add(os.fstat(descriptor).st_ino)

    monkeypatch.setattr(os, "fsync", sync)
    saved = [path for path in memport.backup().snapshot.rglob("*") if path.is_file()]
    assert len(saved) > 150
    assert {path.stat().st_ino for path in saved} <= synced


def test_a_temporary_file_that_was_left_behind_is_no_obstacle(project):
    index = make_store(store_of(project), {"own": "Mine"}) / "MEMORY.md"
    left = write(staging.temporary_for(str(index)), "Half of an ind")
    convert([Entry("New")], "claude-code")
    assert texts("claude-code") == ["Mine", "New"]
    assert not left.exists()


@pytest.mark.parametrize("step", [60, 200, 260, 420])
def test_a_full_disk_among_many_files_leaves_nothing_behind(project, step):
    store = make_store(store_of(project), {"own": "Mine"})
    before = tree(store)
    notes = [Entry(f"Gauge {n}", title=f"Note {n}") for n in range(150)]
    with (
        failing(step, errno.ENOSPC),
        pytest.raises(memport.WriteError, match="Nothing was changed"),
    ):
        convert(notes, "claude-code")
    assert tree(store) == before


def test_a_killed_run_leaves_nothing_private_where_git_would_pick_it_up(home):
    write(".gitignore", "notes/*.md\n")
    store = make_store(home / "source", {"a": "I leave in May", "b": "I row in June"}, kind="user")
    for _ in trials(home, ("convert", store, "--to", "markdown", "-o", "notes", "--yes"), None):
        picked_up = git("ls-files", "--others", "--exclude-standard", "-z").split("\0")[:-1]
        assert [name for name in picked_up if b"I leave" in Path(name).read_bytes()] == []


def test_many_files_are_written_where_no_thread_can_start(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    convert([Entry(f"Gauge {n}", title=f"Note {n}") for n in range(40)], "claude-code")
    assert len(texts("claude-code")) == 40


def test_an_undo_that_cannot_finish_is_named_by_the_next_run(project, monkeypatch):
    convert([Entry("Use tabs")], "agents-md")
    really_unlink = os.unlink

    def unlink(path):
        if str(path).endswith(".jsonl"):
            raise PermissionError(errno.EPERM, "Not permitted", path)
        really_unlink(path)

    monkeypatch.setattr(os, "unlink", unlink)
    monkeypatch.setattr("memport.in_use.sleep", lambda seconds: None)
    run("undo", status=1)
    said = run("convert", "-", "--to", "claude-code", "--yes", stdin="Tea", status=1).err
    assert ".jsonl: Not permitted. An earlier run that did not finish" in said


@pytest.mark.parametrize("command", [("backup",), ("forget", "winch", "--yes")], ids=str)
def test_a_purge_reaches_what_a_killed_run_has_left(home, command):
    make_store(store_of("."), {"a": "Feed the quokka\n\nOil the winch"})
    for _ in trials(home, command, None):
        run("forget", "quokka", "--purge", "--yes")
        files = (path for path in home.rglob("*") if path.is_file())
        assert [path for path in files if b"quokka" in path.read_bytes()] == []
