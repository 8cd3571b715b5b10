"""A backup holds all that it counts, and `restore`, `diff` and `undo` say only what is so."""

import os
import shutil

import pytest

import memport
from memport import Entry, limits
from memport.disk import files
from tests.helpers import (
    convert,
    edit,
    git,
    make_store,
    rename,
    run,
    store_of,
    texts,
    tree,
    write,
)


@pytest.mark.parametrize(
    ("importer", "line", "imported"),
    [
        (".claude/CLAUDE.md", "@~/style.md", "style.md"),
        ("tides/CLAUDE.md", "@docs/style.md", "tides/docs/style.md"),
        ("tides/CLAUDE.md", "@../team/style.md", "team/style.md"),
    ],
)
def test_a_snapshot_holds_imported_files_and_puts_them_back(home, importer, line, imported):
    written = [
        write(home / importer, f"Be brief.\n\n{line}\n"),
        write(home / imported, "Use British spelling.\n"),
    ]
    before = tree(home)
    made = memport.backup()
    assert "Use British spelling." in texts(made.snapshot)
    assert sum(source.entries for source in made.sources) == len(texts(made.snapshot))
    for file in written:
        file.unlink()
    run("restore", made.snapshot, "--yes")
    assert tree(home) == before


def test_a_store_that_cannot_be_read_is_named_and_the_rest_is_saved(home, project, monkeypatch):
    make_store(store_of(project), {"a": "One"})
    locked = make_store(store_of(home / "locked"), {"b": "Two"})
    really_scan = os.scandir

    def scandir(path="."):
        if os.path.normpath(path) == str(locked):
            raise PermissionError(13, "Permission denied", str(path))
        return really_scan(path)

    monkeypatch.setattr(os, "scandir", scandir)
    ran = run("backup", "--json", status=1)
    assert "locked" in ran.json["notices"][0]["file"]
    assert texts(ran.json["snapshot"]) == ["One"]


def test_a_search_that_hit_its_limit_is_named(project, monkeypatch):
    for name in ("", "a/", "b/", "c/"):
        write(f"{name}AGENTS.md", f"Rule of {name or 'all'}\n")
    monkeypatch.setattr(limits, "FOLDERS_SEARCHED", 2)
    assert "tides" in run("backup", status=1).err


def test_restore_does_not_double_a_renamed_note(project):
    store = make_store(store_of(project), {"port": "Port 8080."})
    snapshot = memport.backup().snapshot
    rename(store, "port", "api")
    before = tree(store)
    assert run("restore", snapshot, "--yes", "--json").outcomes == ["present"]
    assert tree(store) == before


def test_restore_leaves_nothing_beside_a_tracked_file_that_is_newer(project):
    write("AGENTS.md", "Use tabs.\n")
    git("add", "--all")
    git("commit", "--message", "Add rules")
    snapshot = memport.backup().snapshot
    write("AGENTS.md", "Run the linter first.\n")
    assert run("restore", snapshot, "--yes", "--json", status=None).outcomes == ["held"]
    assert tree(project) == {"AGENTS.md": b"Run the linter first.\n"}


def test_diff_compares_a_store_with_its_own_part_of_a_snapshot(home, project):
    store = make_store(store_of(project), {"oven": "The oven runs hot."})
    make_store(store_of(home / "other"), {"bike": "The bike is blue."})
    write("CLAUDE.md", "- Use tabs.\n")
    snapshot = memport.backup().snapshot
    for live in ("claude-code", "claude-md", store):
        run("diff", snapshot, live)
    shutil.rmtree(store)
    removed = run("diff", snapshot, "claude-code", "--json", status=1).json["removed"]
    assert [entry["text"] for entry in removed] == ["The oven runs hot."]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("oven.md", "About oven", "Read before baking"),
        ("oven.md", "type: project", "type: reference"),
        ("MEMORY.md", "[Oven]", "[Stove]"),
        ("MEMORY.md", "hook of oven", "heat"),
    ],
)
def test_diff_sees_a_changed_description_type_title_or_hook(project, file, old, new):
    store = make_store(store_of(project), {"oven": "The oven runs hot."})
    snapshot = memport.backup().snapshot
    edit(store / file, old, new)
    assert len(run("diff", snapshot, "claude-code", "--json", status=1).json["changed"]) == 1


def test_undo_refuses_while_the_project_is_elsewhere_and_works_once_it_is_back(home, project):
    convert([Entry("Use tabs.")], "agents-md")
    project.rename(home / "moved")
    assert "moved" in run("undo", status=1).err
    (home / "moved").rename(project)
    run("undo")
    assert tree(project) == {}


def test_an_undo_that_fails_keeps_its_record(project, monkeypatch):
    write("AGENTS.md", "# Mine\n")
    convert([Entry("Use tabs.")], "agents-md")

    def refuse(path, *arguments, **options):
        raise PermissionError(13, "Permission denied", path)

    with monkeypatch.context() as patch:
        patch.setattr(files, "replace", refuse)
        assert "Took back" not in run("undo", status=1).err
    run("undo")
    assert tree(project) == {"AGENTS.md": b"# Mine\n"}
