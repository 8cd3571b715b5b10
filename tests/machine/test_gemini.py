"""Finding Gemini CLI's files as it does, and keeping its side files loaded."""

import json
import shutil

import pytest

import memport
from memport import Entry
from tests.helpers import (
    all_text,
    become,
    convert,
    edit,
    forget,
    git,
    learn,
    make_store,
    outcomes,
    run,
    texts,
    tree,
    write,
)

LIST = ".agents/memory/.imports-GEMINI.md"


def side_note(title, text="Text"):
    return Entry(f"# {title}\n\n{text}", title=title)


def name_files(folder, *names):
    write(folder / ".gemini/settings.json", json.dumps({"context": {"fileName": names}}))


def private_memory(state, starts):
    slugs = {str(folder): f"slug-{n}" for n, folder in enumerate(starts)}
    write(state / "projects.json", json.dumps({"projects": slugs}))
    return [
        write(state / f"tmp/{slug}/memory/MEMORY.md", f"- Fact of {slug}\n").parent
        for slug in slugs.values()
    ]


def test_the_home_can_be_moved(home, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "moved"))
    convert([Entry("Likes tea", scope="user")], "gemini-md", user_level=True)
    assert "Likes tea" in (home / "moved/.gemini/GEMINI.md").read_text("utf-8")
    assert not (home / ".gemini").exists()


def test_settings_may_have_comments_and_cannot_name_a_file_elsewhere(home):
    names = '["../secret.md", ".env", "docs//a.md", "CONTEXT.md"]'
    write(".gemini/settings.json", f'/* a\n"b */ {{"context": {{"fileName": {names}}}}} // c')
    for name in (home / "secret.md", ".env", "CONTEXT.md", "api/CONTEXT.md"):
        write(name, f"In {name}\n")
    assert texts("gemini-md") == ["In CONTEXT.md", "In api/CONTEXT.md"]


def test_broken_settings_are_reported_and_the_usual_file_is_still_read(home):
    write(home / ".gemini/settings.json", "{")
    write("GEMINI.md", "Ours.\n")
    memory = memport.read("gemini-md")
    assert [entry.text for entry in memory.entries] == ["Ours."]
    assert "settings.json" in memory.notices[0].message


def test_files_of_other_names_come_back_on_a_machine_without_the_setting(home, project):
    name_files(home, "CONTEXT.md")
    files = [home / ".gemini/CONTEXT.md", project / "CONTEXT.md", project / "api/CONTEXT.md"]
    for number, file in enumerate(files):
        write(file, f"Rule {number}.\n")
    snapshot = memport.backup(folder=home / "usb").snapshot
    for file in (*files, home / ".gemini/settings.json"):
        file.unlink()
    run("restore", snapshot, "--yes")
    assert [file.read_text("utf-8") for file in files] == [f"Rule {n}.\n" for n in range(3)]


def test_a_configured_file_is_one_source_however_it_is_named(home):
    name_files(home, "CONTEXT.md")
    write("CONTEXT.md", "## Units\n\nGive depths in metres.\n")
    convert("gemini-md", "cursor")
    edit("CONTEXT.md", "metres", "feet")
    memory = memport.read("CONTEXT.md", format="gemini-md")
    assert outcomes(memport.plan(memory, "cursor")) == ["updated"]


@pytest.mark.parametrize("state", [".gemini", ".cache/.gemini"])
def test_every_start_folders_memory_is_found_without_drafts(home, project, state):
    (project / "api").mkdir()
    (home / "other").mkdir()
    starts = [project, project / "api", home / "other", home / "gone", home]
    stores = private_memory(home / state, starts)
    write(stores[0] / "skills/deploy/SKILL.md", "A draft.\n")
    assert texts("gemini-md") == ["Fact of slug-0", "Fact of slug-1"]
    assert texts(stores[0]) == ["Fact of slug-0"]
    saved = all_text(memport.backup(folder=home / "usb").snapshot)
    assert [n for n in range(5) if f"Fact of slug-{n}" not in saved] == []
    assert "A draft." not in saved


def test_the_imports_follow_the_source_and_leave_nothing_behind(home, project):
    store = make_store(home / "store", {"feed": "# Feed\n\nLocal times."}, ["A fact"])
    convert(store, "gemini-md")
    learn(store, "gauge", "# Gauge\n\nIt drifts.")
    forget(store, "feed")
    convert(store, "gemini-md", prune=True)
    assert (project / LIST).read_text("utf-8").endswith("\n\n- @./gauge.md\n")
    assert all_text(project).count(f"@./{LIST}") == 1
    assert texts("gemini-md") == ["A fact", "# Gauge\n\nIt drifts."]
    assert convert(store, "gemini-md").changes == []
    forget(store, "gauge")
    convert(store, "gemini-md", prune=True)
    assert list(tree(project, ledger=False)) == ["GEMINI.md"]
    assert (project / "GEMINI.md").read_text("utf-8").endswith("- A fact\n\n<!-- memport:end -->\n")


@pytest.mark.parametrize("mend", ["check", "convert"])
def test_a_block_without_its_imports_is_found_and_mended(project, mend):
    write("GEMINI.md", "Ours.\r\n")
    convert([side_note("Feed")], "gemini-md")
    whole = tree(project, ledger=False)
    edit("GEMINI.md", f"- Loaded at the start: @./{LIST}\r\n", "")
    (project / LIST).unlink()
    assert "check --fix" in run("check", status=1).out
    if mend == "check":
        run("check", "--fix")
    else:
        convert([side_note("Feed")], "gemini-md")
    assert tree(project, ledger=False) == whole
    run("check")


def test_the_imports_are_backed_up_and_restored(home, project):
    convert([side_note("Feed")], "gemini-md")
    whole, snapshot = tree(project), memport.backup(folder=home / "usb").snapshot
    shutil.rmtree(".agents")
    (project / "GEMINI.md").unlink()
    run("restore", snapshot, "--yes")
    assert tree(project) == whole


def test_an_ignored_files_imports_are_ignored_too():
    write(".gitignore", "GEMINI.md\n")
    convert([side_note("Feed").but(personal=True)], "gemini-md")
    assert git("status", "--porcelain") == "?? .gitignore\n"
    run("check")


def test_a_link_to_agents_md_gets_no_import(project):
    write("AGENTS.md", "Ours.\n")
    (project / "GEMINI.md").symlink_to("AGENTS.md")
    convert([side_note("Feed")], "gemini-md")
    assert "@" not in all_text(project, ledger=False)


@pytest.mark.parametrize("text", ["Never commit @.env", "word " * 60_000], ids=["at", "large"])
def test_it_says_what_is_neither_imported_nor_within_reach(home, monkeypatch, text):
    note = side_note("Keys", text).but(scope="user")
    [notice] = convert([note], "gemini-md", user_level=True).notices
    assert "may not be able to open" in notice.message
    assert "@./" not in all_text(home / ".gemini")
    become(monkeypatch, home)
    run("check", "--global", status=1)


def test_an_imported_file_keeps_its_paths_in_a_snapshot(home):
    write("api/GEMINI.md", "@../shared.md\n")
    write("shared.md", "Shared.\n")
    snapshot = memport.backup(folder=home / "usb").snapshot
    assert [entry.paths for entry in memport.read(snapshot).entries] == [("api/**",)]
