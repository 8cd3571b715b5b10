import errno
import itertools
import os
import stat

import pytest

import memport
from memport import Entry, Machine, WriteError
from memport.contract.changes import Change
from memport.disk import journal
from tests.helpers import convert, edit, make_store, run, store_of, texts, tree, write
from tests.promises.entries import VARIED
from tests.systems import has_mode, needs_modes


def test_the_index_is_written_last():
    paths = [os.path.basename(change.path) for change in convert(VARIED, "claude-code").changes]
    assert (paths[-2].endswith(".jsonl"), paths[-1]) == (True, "MEMORY.md")


def test_undo_names_the_run_and_refuses_a_file_that_has_changed(project):
    write("AGENTS.md", "Mine\n")
    convert(VARIED, "agents-md")
    edit("AGENTS.md", "Mine", "Still mine")
    before = tree(project)
    assert "AGENTS.md: changed or moved since" in run("undo", status=1).err
    assert tree(project) == before
    assert "convert to agents-md" in run("undo", "--keep-changed").err
    assert tree(project, ledger=False) == {"AGENTS.md": before["AGENTS.md"]}
    assert "nothing to undo" in run("undo", status=1).err


def test_the_journal_is_private_and_capped(monkeypatch):
    monkeypatch.setattr(journal, "_MOST_RUNS", 3)
    for n in range(5):
        convert([Entry(f"Fact {n}")], "agents-md")
    runs = list((Machine.current().state_folder / "journal").iterdir())
    assert [has_mode(file, 0o600) for file in runs] == [True] * 3


@needs_modes
def test_only_the_new_folders_above_a_private_file_are_private(project):
    (project / "usual").mkdir()
    changes = [
        Change(str(project / "notes/shared.md"), None, b"Ours"),
        Change(str(project / "notes-own/deep/private.md"), None, b"Mine", private=True),
    ]
    runs = journal.Journal(Machine.current().state_folder)
    with runs.locked():
        runs.write(changes, "two files", str(project))
    assert (project / "notes").stat().st_mode == (project / "usual").stat().st_mode
    assert has_mode(project / "notes-own", 0o700)
    assert has_mode(project / "notes-own/deep", 0o700)


def test_a_read_only_file_is_not_replaced(project, monkeypatch):
    write("AGENTS.md", "Mine\n")
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Root may write to anything.
    assert (
        "read-only"
        in run(
            "convert", "-", "--to", "agents-md", "-y", "--include-personal", stdin="Tea", status=1
        ).err
    )
    assert tree(project) == {"AGENTS.md": b"Mine\n"}


@pytest.mark.parametrize("dest", ["taken/a.json", "folder"])
def test_a_destination_that_cannot_be_a_file_is_refused(project, dest):
    write("taken", "A file")
    (project / "folder").mkdir()
    run("convert", "-", "--to", "memport", "-o", dest, stdin="Tea", status=1)
    assert tree(project) == {"taken": b"A file"}


def test_writing_and_undoing_need_no_call_that_windows_lacks(project, monkeypatch):
    write("AGENTS.md", "Mine\n")
    for name in ("chown", "fchown", "uname", "mkfifo", "symlink"):
        monkeypatch.delattr(os, name, raising=False)
    convert(VARIED, "agents-md")
    run("backup")
    run("undo")
    assert tree(project) == {"AGENTS.md": b"Mine\n"}


def test_a_failure_among_many_files_written_at_once_changes_nothing(project, monkeypatch):
    really_replace = os.replace

    def replace(temporary, path):
        if path.endswith("note-40.md"):
            raise OSError(errno.ENOSPC, "No space left on device", temporary)
        really_replace(temporary, path)

    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(WriteError, match=r"note-40\.md: No space left"):
        convert([Entry(f"Text {n}", title=f"Note {n}") for n in range(100)], "claude-code", "out")
    assert [path.name for path in project.iterdir()] == [".git"]


def test_a_file_is_whole_though_the_system_takes_only_a_little_at_a_time(monkeypatch):
    really_write = os.write
    monkeypatch.setattr(os, "write", lambda descriptor, data: really_write(descriptor, data[:7]))
    convert([Entry("The gauge is read at noon.")], "agents-md")
    assert texts("AGENTS.md") == ["The gauge is read at noon."]


@pytest.mark.parametrize("call", ["write", "fsync"])
def test_a_full_disk_among_many_files_names_one_and_leaves_none(project, monkeypatch, call):
    really, calls = getattr(os, call), itertools.count()

    def failing(*arguments):
        if next(calls) == 50:
            raise OSError(errno.ENOSPC, "No space left on device")
        return really(*arguments)

    monkeypatch.setattr(os, call, failing)
    with pytest.raises(WriteError, match=r"note-\d+\.md: No space left"):
        convert([Entry(f"Text {n}", title=f"Note {n}") for n in range(100)], "claude-code", "out")
    assert [path.name for path in project.iterdir()] == [".git"]


@needs_modes
def test_a_read_only_note_comes_back_without_being_opened_for_writing(project, monkeypatch):
    really_open = os.open

    def as_a_user_opens(path, flags, *arguments):  # Root may write to anything.
        if flags == os.O_WRONLY and not os.stat(path).st_mode & 0o200:
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return really_open(path, flags, *arguments)

    file = make_store(store_of(project), {"a": "Oil the winch", "b": "Wash the deck"}) / "a.md"
    file.chmod(0o444)
    snapshot = memport.backup().snapshot
    monkeypatch.setattr(os, "open", as_a_user_opens)
    run("forget", "Oil the winch", "--yes")
    run("undo")
    assert has_mode(file, 0o444)
    file.unlink()
    run("restore", snapshot, "--yes", "--readd")
    assert has_mode(file, 0o444)


@needs_modes
def test_a_projects_folders_are_open_to_teammates_though_its_ledger_has_a_private_file(project):
    convert([Entry("Long\n" * 300, title="Tides", description="Private words")], "agents-md")
    usual = stat.S_IMODE(write("made/by-hand", "").parent.stat().st_mode)
    [private] = project.glob(".agents/**/*.private.jsonl")
    assert has_mode(private, 0o600)
    assert all(has_mode(folder, usual) for folder in private.parents[:3])
