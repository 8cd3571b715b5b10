"""Finding the memory folder as Claude Code does."""

import json
import os
import shutil
import sys

import pytest

from memport.machine import projects
from tests.helpers import FIXTURES, git, make_store, run, store_of, tree, write

VECTORS = json.loads((FIXTURES / "claude-code-folder-names.json").read_text("utf-8"))


def default_store(home, folder):
    return home / ".claude/projects" / projects.encode(str(folder)) / "memory"


def settings(path, value):
    write(path, json.dumps({"autoMemoryDirectory": value}))


@pytest.mark.parametrize("vector", VECTORS)
def test_folder_names(vector):
    assert projects.encode(vector["path"]) == vector["folder"]


def test_a_windows_path():
    assert projects.encode("C:\\Users\\Ann\\my_app") == "C--Users-Ann-my-app"


def test_subfolders_links_and_worktrees_share_the_main_checkouts_store(home, project):
    git("commit", "-q", "--allow-empty", "-m", "start")
    git("worktree", "add", "-q", home / "branch")
    (project / "src").mkdir()
    (home / "link").symlink_to(project)
    for folder in (project / "src", home / "link", home / "branch"):
        assert store_of(folder) == default_store(home, project)
    shutil.copytree(home / "branch", home / "copy")
    assert store_of(home / "copy") == default_store(home, home / "copy")


def test_outside_git_each_folder_has_its_own(home):
    (home / "a/b").mkdir(parents=True)
    assert store_of(home / "a/b") == default_store(home, home / "a/b")


def test_the_config_folder_and_the_project_name_can_be_set(home, project, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "work")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "")
    assert store_of(project) == default_store(home, project)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "config"))
    assert store_of(project) == home / "config/projects/work/memory"


def test_the_first_settings_file_wins(home, project, tmp_path):
    for name, file in [
        ("user", home / ".claude/settings.json"),
        ("shared", project / ".claude/settings.json"),
        ("local", project / ".claude/settings.local.json"),
        ("managed", tmp_path / "managed/managed-settings.json"),
    ]:
        settings(file, f"~/{name}")
        assert store_of(project) == home / name


def test_shared_settings_are_not_found_from_a_subfolder(home, project):
    settings(project / ".claude/settings.json", "~/shared")
    (project / "src").mkdir()
    assert store_of(project / "src") == default_store(home, project)


@pytest.mark.parametrize("value", ["relative", "~", "~/", "$HOME/x", "", 7])
def test_a_rejected_value_falls_to_the_default_not_to_the_next_file(home, project, value):
    settings(home / ".claude/settings.json", "~/user")
    settings(project / ".claude/settings.local.json", value)
    assert store_of(project) == default_store(home, project)


def test_broken_settings_never_send_a_write_to_a_guessed_place(home):
    write(home / ".claude/settings.json", '{\n  "autoMemoryDirectory": "~/brain",\n}')
    before = tree(home)
    ran = run("convert", "-", "--to", "claude-code", "--yes", stdin="Likes tea", status=1)
    assert "settings.json:" in ran.err
    assert tree(home) == before


@pytest.mark.parametrize(
    ("project", "old", "new"),
    [
        ("/Users/ann/code/app", "/Users/ann", "/new/code/app"),
        ("/Users/annika/app", "/Users/ann", "/Users/annika/app"),
        ("C:\\Users\\Ann\\code\\app", "c:\\users\\ann", "/new/code/app"),
        ("/Users/ann/code/app", "-Users-ann", "/new/code/app"),
        ("-Users-ann-app", "/Users/ann/app", "/new"),
        ("-Users-ann-app", "/Users/ann", "-new-app"),
        ("Winter Tour", "Winter Tour", "/new"),
        ("Winter Tour", "Winter", "Winter Tour"),
    ],
)
def test_map(project, old, new):
    assert projects.remap(project, {old: "/new"}).replace(os.sep, "/") == new


@pytest.mark.parametrize(("system", "name"), [("darwin", "-caf-"), ("linux", "-cafe-")])
def test_accents_are_joined_to_their_letters_only_on_macos(monkeypatch, system, name):
    monkeypatch.setattr(sys, "platform", system)
    assert projects.encode("/cafe\u0301") == name


def test_a_managed_drop_in_wins_over_the_managed_file(home, project, tmp_path):
    settings(tmp_path / "managed/managed-settings.json", "~/main")
    settings(tmp_path / "managed/managed-settings.d/10-team.json", "~/team")
    assert store_of(project) == home / "team"


def test_a_backup_has_the_stores_from_before_and_after_a_move(home, project, monkeypatch):
    make_store(store_of(project), {"old": "From before."})
    monkeypatch.setenv("CLAUDE_CODE_REMOTE_MEMORY_DIR", str(home / "moved"))
    make_store(store_of(project), {"new": "From after."})
    assert store_of(project).is_relative_to(home / "moved/projects")
    run("backup", "-o", home / "usb")
    assert {path.name for path in (home / "usb").rglob("*.md")} >= {"old.md", "new.md"}


@pytest.mark.parametrize(
    "off", [{"autoMemoryEnabled": False}, {"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}]
)
def test_check_names_the_file_that_switches_auto_memory_off(home, project, off):
    file = write(home / ".claude/settings.json", json.dumps(off))
    run("check")  # With no notes, nothing is missed.
    make_store(store_of(project), {"oven": "The oven runs hot."})
    [finding] = run("check", "--json", status=1).json["findings"]
    assert "~/.claude/settings.json" in finding["fix"]
    file.unlink()
    run("check")


def test_traces_of_cloud_memory_are_noticed_unless_the_store_stays_local(home, project):
    write(home / ".claude/.cloud-memory-backups/tides/MEMORY.md", "- Set aside\n")
    arguments = ("convert", "-", "--to", "claude-code", "--yes", "--json")
    assert "cloud memory" in run(*arguments, stdin="Likes tea").out
    settings(project / ".claude/settings.local.json", "~/brain")
    assert "cloud memory" not in run(*arguments, stdin="Likes tea").out


def test_check_finds_another_clients_key_in_a_rule():
    rule = write(".claude/rules/types.md", "---\nglobs: src/**\n---\nUse type hints.\n")
    [finding] = run("check", "--json", status=1).json["findings"]
    assert finding["fix"] == "rename `globs` to `paths`"
    write(rule, "---\nglobs: src/**\npaths: src/**\n---\nUse type hints.\n")
    run("check")
