"""A backup holds all that it counts, and `restore`, `diff` and `undo` say only what is so."""

import errno
import os
import shutil

import pytest

import memport
from memport import Entry, limits
from memport.app.backup import run as backup_run
from memport.disk import files
from tests.helpers import (
    convert,
    edit,
    git,
    make_store,
    outcomes,
    rename,
    run,
    store_of,
    texts,
    token,
    tree,
    write,
)
from tests.systems import move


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


def lock(monkeypatch, folder):
    """Make a folder unreadable. Its mode would not stop root."""
    really_scan = os.scandir

    def scandir(path="."):
        if os.path.normpath(path) == str(folder):
            raise PermissionError(13, "Permission denied", str(path))
        return really_scan(path)

    monkeypatch.setattr(os, "scandir", scandir)


def test_a_store_that_cannot_be_read_is_named_and_the_rest_is_saved(home, project, monkeypatch):
    make_store(store_of(project), {"a": "One"})
    lock(monkeypatch, make_store(store_of(home / "locked"), {"b": "Two"}))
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
    move(project, home / "moved")
    assert "moved" in run("undo", status=1).err
    move(home / "moved", project)
    run("undo")
    assert tree(project) == {}


def test_an_undo_that_fails_keeps_its_record(project, monkeypatch):
    write("AGENTS.md", "# Mine\n")
    convert([Entry("Use tabs.")], "agents-md")

    def refuse(every):
        raise PermissionError(13, "Permission denied", every[0].path)

    with monkeypatch.context() as patch:
        patch.setattr(files, "replace_all", refuse)
        assert "Took back" not in run("undo", status=1).err
    run("undo")
    assert tree(project) == {"AGENTS.md": b"# Mine\n"}


def test_a_store_that_cannot_be_read_is_not_called_forgotten(home, project, monkeypatch):
    make_store(store_of(project), {"a": "One"})
    locked = make_store(store_of(home / "locked"), {"b": "Two"})
    memport.backup()
    lock(monkeypatch, locked)
    assert {notice["code"] for notice in run("backup", "--json", status=1).json["notices"]} == {
        "unreadable"
    }


def test_a_store_that_is_gone_is_called_forgotten(home, project):
    make_store(store_of(project), {"a": "One"})
    gone = make_store(store_of(home / "gone"), {"b": "Two"})
    memport.backup()
    shutil.rmtree(gone)
    assert [notice["code"] for notice in run("backup", "--json").json["notices"]] == ["forgotten"]


def test_a_note_that_cannot_be_read_is_not_called_forgotten(home, project):
    store = make_store(store_of(project), {"a": "One", "b": "Two"})
    memport.backup()
    (store / "b.md").unlink()
    (store / "b.md").symlink_to(home / "unmounted/b.md")
    [source] = run("backup", "--json", status=1).json["sources"]
    assert source["difference"] is None


def test_a_store_that_is_a_dangling_link_fails_the_backup(home, project):
    make_store(store_of(home / "other"), {"a": "One"})
    store_of(project).parent.mkdir()
    store_of(project).symlink_to(home / "unmounted/memory")
    ran = run("backup", "--json", status=1)
    assert str(store_of(project)) in str(ran.json["notices"])
    assert texts(ran.json["snapshot"]) == ["One"]


def test_diff_finds_a_shared_store_in_a_snapshot_by_its_path(home, monkeypatch):
    twins = [home / name for name in ("my_app", "my-app")]
    store = make_store(store_of(twins[0]), {"client": "The client uses Oracle."})
    make_store(store_of(home / "other"), {"bike": "The bike is blue."})
    for twin in twins:
        git("init", "--quiet", str(twin))
        write(store.parent / f"{twin.name}.jsonl", f'{{"cwd": "{twin.as_posix()}"}}\n')
    snapshot = memport.backup().snapshot
    edit(store / "client.md", "Oracle", "Postgres")
    for twin in twins:
        monkeypatch.chdir(twin)
        found = run("diff", snapshot, "claude-code", "--json", status=1).json
        assert [len(found[key]) for key in ("added", "removed", "changed")] == [0, 0, 1]


@pytest.mark.parametrize(
    ("old", "new"), [("About oven", "Read before baking"), ("type: project", "type: reference")]
)
def test_restore_holds_a_note_with_another_description_or_type_until_asked(project, old, new):
    store = make_store(store_of(project), {"oven": "The oven runs hot."})
    saved = tree(store, ledger=False)
    command = ("restore", memport.backup().snapshot, "--yes", "--json")
    edit(store / "oven.md", old, new)
    edited = tree(store, ledger=False)
    for options in ((), ("--prefer", "target")):
        assert run(*command, *options, status=None).outcomes == ["held"]
        assert tree(store, ledger=False) == edited
    assert run(*command, "--prefer", "source").outcomes == ["updated"]
    assert tree(store, ledger=False) == saved
    assert run(*command).outcomes == ["present"]


def test_restore_holds_a_store_that_would_leak_and_puts_back_the_others(project):
    write("CLAUDE.md", f"Deploy with {token()}\n")
    store = make_store(store_of(project), {"oven": "The oven runs hot."})
    snapshot = memport.backup().snapshot
    write("CLAUDE.md", "Use tabs.\n")
    git("add", "--all")
    shutil.rmtree(store)
    plan = memport.apply(memport.restore(snapshot, prefer="source"))
    [held] = [result for result in plan.results if result.outcome == "held"]
    assert "git would pick up" in held.reason
    assert tree(project) == {"CLAUDE.md": b"Use tabs.\n"}
    assert texts(store) == ["The oven runs hot."]


@pytest.fixture
def linked(project, request):
    """Two instruction files that are one, and a snapshot of them. Both are then deleted."""
    real, link = (project / name for name in request.param[1:])
    write(real, "Use tabs.\n")
    request.param[0](real.name, link)
    snapshot = memport.backup().snapshot
    link.unlink()
    real.unlink()
    return snapshot, real, link


LINKS = [
    (make, *names)
    for make in (os.symlink, os.link)
    for names in (("AGENTS.md", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md"))
]


@pytest.mark.parametrize(("linked", "make"), [(one, one[0]) for one in LINKS], indirect=["linked"])
def test_restore_makes_linked_files_one_file_again_and_undo_removes_both(project, linked, make):
    snapshot, real, link = linked
    run("restore", snapshot, "--yes")
    assert link.samefile(real)
    assert (real.is_symlink(), link.is_symlink()) == (False, make is os.symlink)
    assert real.read_bytes() == b"Use tabs.\n"
    run("undo")
    assert os.listdir(project) == [".git"]


@pytest.mark.parametrize("linked", LINKS, indirect=True)
def test_restore_does_not_link_to_a_file_that_now_says_something_else(linked):
    snapshot, real, link = linked
    write(real, "Run the linter first.\n")
    run("restore", snapshot, "--yes")
    assert (real.read_bytes(), link.read_bytes()) == (b"Run the linter first.\n", b"Use tabs.\n")


@pytest.mark.parametrize("linked", LINKS, indirect=True)
def test_restore_writes_two_files_where_the_system_allows_no_links(linked, monkeypatch):
    def refuse(*arguments):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    snapshot, real, link = linked
    for name in ("symlink", "link"):
        monkeypatch.setattr(os, name, refuse)
    run("restore", snapshot, "--yes")
    assert real.read_bytes() == link.read_bytes() == b"Use tabs.\n"


def test_restore_does_not_say_that_a_file_which_is_there_was_not_put_back():
    write("CLAUDE.md", "Be brief.\n\n@package.json\n")
    imported = write("package.json", '{"name": "tides"}\n')
    snapshot = memport.backup().snapshot
    plan = memport.restore(snapshot)
    assert (set(outcomes(plan)), list(plan.notices)) == ({"present"}, [])
    imported.unlink()
    assert "not put back" in run("restore", snapshot, "--yes", status=None).err


def test_readd_writes_again_what_a_partial_undo_took_back(home, project):
    source = make_store(home / "store", {"db": "We use Postgres.", "ci": "CI is Buildkite."})
    convert(source, "claude-code")
    edit(store_of(project) / "db.md", "Postgres", "SQLite")
    run("undo", "--keep-changed")
    assert texts("claude-code") == ["We use SQLite."]
    assert outcomes(convert(source, "claude-code")) == ["held", "held"]
    assert outcomes(convert(source, "claude-code", readd=True)) == ["conflict", "added"]


def test_a_copy_that_undo_leaves_is_still_updated(project):
    store = make_store(store_of(project), {"db": "We use Postgres 15."})
    convert("claude-code", "agents-md")
    write("AGENTS.md", (project / "AGENTS.md").read_bytes() + b"\nUse tabs.\n")
    assert "Nothing was left to take back" in run("undo", "--keep-changed").err
    edit(store / "db.md", "15", "16")
    assert outcomes(convert("claude-code", "agents-md")) == ["updated"]
    assert sorted(texts("AGENTS.md")) == ["Use tabs.", "We use Postgres 16."]


@pytest.mark.parametrize("change", [os.unlink, lambda file: edit(file, "Oil", "Sell")])
def test_a_backup_saves_the_note_that_it_counted_though_that_changes_meanwhile(
    project, monkeypatch, change
):
    file = make_store(store_of(project), {"a": "Oil the winch"}) / "a.md"
    really_find = backup_run.read_every_store

    def find(*arguments):
        found = really_find(*arguments)
        change(file)
        return found

    monkeypatch.setattr(backup_run, "read_every_store", find)
    assert texts(memport.backup().snapshot) == ["Oil the winch"]
