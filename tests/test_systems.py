"""What goes wrong only on Windows or macOS."""

import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import memport
from memport import in_use
from tests.helpers import COMMAND, become, make_store, note, run, store_of, texts, tree, write
from tests.systems import IS_WINDOWS, only_on_windows, only_under_wine

NOTES = {
    "why?.md": "The feed stalls at noon.",
    "Notes.md": "Heights are in metres.",
    "notes.md": "Tables come from the harbour; see [why](why?.md).",
    "aux.md": "The spare gauge is on the pier.",
    "re b:./c*.md": "Spring tides follow the full moon.",
}
ON_WINDOWS = ["MEMORY.md", "Notes.md", "aux_.md", "notes-2.md", "re b__/c_.md", "why_.md"]
ON_MACOS = ["MEMORY.md", "Notes.md", "aux.md", "notes-2.md", "re b:./c*.md", "why?.md"]
systems = pytest.mark.parametrize(
    ("system", "names"), [("win32", ON_WINDOWS), ("darwin", ON_MACOS)][: 1 if IS_WINDOWS else 2]
)


@pytest.fixture
def zipped(home):
    """A store that was zipped on Linux."""
    with zipfile.ZipFile(home / "store.zip", "w") as file:
        for number, (name, text) in enumerate(NOTES.items()):
            file.writestr(name, note(f"note-{number}", text))
        file.writestr("MEMORY.md", "".join(f"- [A note](<{name}>) — hook\n" for name in NOTES))
    return home / "store.zip"


def assert_arrived(store, names):
    files = tree(store, ledger=False)
    assert sorted(files) == names
    for name in names[1:]:
        assert name.encode() in files["MEMORY.md"]
    for text in NOTES.values():
        assert sum(text.partition(";")[0].encode() in data for data in files.values()) == 1
    assert f"({names[-1]})".encode() in files["notes-2.md"]


@systems
def test_a_zips_names_arrive_as_ones_that_the_system_holds(zipped, project, be_on, system, names):
    be_on(system)
    run("convert", zipped, "--to", "claude-code", "--yes")
    assert_arrived(store_of(project), names)
    again = run("convert", zipped, "--to", "claude-code", "--yes", "--json")
    assert set(again.outcomes) == {"present"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds such a store")
@systems
def test_a_snapshot_from_linux_can_be_copied_and_restored(zipped, project, be_on, system, names):
    store = store_of(project)
    zipfile.ZipFile(zipped).extractall(store)
    before = tree(store)
    run("backup", "-o", zipped.parent / "saved")
    [snapshot] = (zipped.parent / "saved").glob("2*")
    assert sorted(tree(next(snapshot.glob("stores/*")))) == ON_WINDOWS
    store.rename(store.with_name("gone"))
    run("restore", snapshot, "--yes")
    assert tree(store, ledger=False) == before
    store.rename(store.with_name("gone again"))
    be_on(system)
    run("restore", snapshot, "--yes")
    assert_arrived(store, names)
    assert set(run("restore", snapshot, "--yes", "--json").outcomes) == {"present"}


def test_a_backup_of_a_zip_keeps_every_file_whatever_its_name(zipped, home):
    run("backup", zipped, "-o", home / "saved")
    [snapshot] = (home / "saved").glob("2*")
    assert sorted(texts(snapshot)) == sorted(texts(zipped))
    assert len(texts(snapshot)) == len(NOTES)


@pytest.mark.skipif(IS_WINDOWS, reason="Windows holds no such store")
def test_a_purged_snapshot_with_such_names_still_opens(project):
    make_store(store_of(project), {"why?": "Lives on Zebra Lane.", "Q: when?": "At noon."})
    snapshot = memport.backup().snapshot
    run("forget", "Lives on Zebra Lane.", "--purge", "--yes")
    assert texts(snapshot) == ["At noon."]
    assert b"Zebra" not in b"".join(tree(snapshot).values())


def test_redirected_output_keeps_every_script(home):
    fact = "Пьёт чай, 喝茶 and ☕"
    done = subprocess.run([*COMMAND, "list", write(home / "茶.txt", fact)], capture_output=True)
    assert fact in done.stdout.decode()
    done = subprocess.run([*COMMAND, "list", "無.txt"], capture_output=True)
    assert "無.txt" in done.stderr.decode()


def test_memport_keeps_its_own_files_in_the_scratch_home(home):
    machine = memport.Machine.current()
    for folder in (machine.config_home, machine.data_home, machine.state_home):
        assert folder.is_relative_to(home)


@only_under_wine
def test_a_database_opens_on_a_unc_path(home):
    with closing(sqlite3.connect(home / "a #1.db")) as database:
        database.executescript(
            "CREATE TABLE observations (text); INSERT INTO observations VALUES ('Keeps bees');"
        )
    inside = home.relative_to(os.environ["PYTEST_DEBUG_TEMPROOT"])
    assert texts(Path(r"\\server\share", inside, "a #1.db")) == ["Keeps bees"]


@only_on_windows
def test_gemini_and_codex_list_projects_in_lower_case(home, monkeypatch):
    project, gone = home / "Harbour Map", home / "elsewhere"
    write(project / ".git/HEAD", "ref: refs/heads/main\n")
    become(monkeypatch, home, project)
    listed = {"projects": {str(project).lower(): "harbour-map", str(gone).lower(): "elsewhere"}}
    write(home / ".gemini/projects.json", json.dumps(listed))
    write(home / ".gemini/tmp/harbour-map/memory/MEMORY.md", "- The pier is closed.\n")
    trust = f"[projects.'{str(project).lower()}']\ntrust_level = 'trusted'\n"
    write(home / ".codex/config.toml", trust)
    write(project / ".codex/config.toml", "project_doc_max_bytes = 10\n")
    assert texts("gemini-md") == ["The pier is closed."]
    stores = run("scan", "--json").json["stores"]
    assert [one["project"] for one in stores if one["format"] == "gemini-md"] == [str(project)]
    write(project / "AGENTS.md", "Heights are in metres above chart datum.\n")
    assert "Codex" in run("check", "agents-md", status=1).out


@only_on_windows
class TestAFileThatAnotherProgramHasOpen:
    @pytest.fixture
    def command(self, home):
        source = make_store(home / "source", {"a": "One", "b": "Two"})
        command = ("convert", source, "--to", "claude-code", "--yes", "--prune")
        run(*command)
        make_store(source, {"a": "One more"}).joinpath("b.md").unlink()
        return command

    @pytest.mark.parametrize("name", ["a.md", "b.md", "MEMORY.md"])
    def test_it_is_waited_for(self, command, project, monkeypatch, name):
        with open(store_of(project) / name, "rb") as file:
            monkeypatch.setattr(in_use, "sleep", lambda seconds: file.close())
            run(*command)
            assert file.closed
        assert texts("claude-code") == ["One more"]

    def test_what_that_program_saves_meanwhile_is_kept(self, command, project, monkeypatch):
        def save(seconds):
            file.write(b"- Learnt meanwhile.\n")
            file.close()

        with open(store_of(project) / "MEMORY.md", "ab") as file:
            monkeypatch.setattr(in_use, "sleep", save)
            run(*command)
        assert texts("claude-code") == ["One more", "Learnt meanwhile."]

    def test_nothing_changes_if_it_is_never_closed(self, command, project, monkeypatch):
        before = tree(store_of(project))
        monkeypatch.setattr(in_use, "sleep", lambda seconds: None)
        with open(store_of(project) / "MEMORY.md", "rb"):
            assert "Nothing was changed" in run(*command, status=1).err
        assert tree(store_of(project)) == before


@pytest.fixture
def on_another_drive(tmp_path, home, monkeypatch):
    """The home is on Wine's drive Z, and the project on the C of its scratch prefix."""
    folder = Path("C:/", tmp_path.name)
    write(folder / ".git/HEAD", "ref: refs/heads/main\n")
    become(monkeypatch, home, folder)
    return folder


@only_under_wine
def test_a_project_on_another_drive_follows_an_import_from_the_home(on_another_drive, home):
    write(home / "notes/mine.md", "Prefers short answers.\n\n@more.md\n")
    write(home / "notes/more.md", "Works in Leith.\n")
    write("CLAUDE.md", "Heights are in metres.\n\n@~/notes/mine.md\n")
    facts = ["Heights are in metres.", "Prefers short answers.", "Works in Leith."]
    entries = run("list", "claude-md", "--json").json["entries"]
    assert [entry["text"] for entry in entries] == facts
    assert [bool(entry.get("personal")) for entry in entries] == [False, True, True]
    run("backup", "-o", home / "saved")
    [snapshot] = (home / "saved").glob("2*")
    assert all(fact in "\n".join(texts(snapshot)) for fact in facts)
    (home / "notes/mine.md").unlink()
    run("restore", snapshot, "--yes")
    assert texts("claude-md") == facts
    for command in (["scan"], ["check"], ["find", "Leith"], ["forget", "Works in Leith.", "--yes"]):
        run(*command, status=None)
    run(
        "convert",
        make_store(home / "store", {"a": "One"}),
        "--to",
        "agents-md",
        "--yes",
        status=None,
    )
    run("convert", "claude-md", "--to", "claude-code", "--yes")
    assert facts[1] in "\n".join(texts("claude-code"))
