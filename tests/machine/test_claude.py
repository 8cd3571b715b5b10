"""Finding the memory folder as Claude Code does."""

import json
import shutil

import pytest

from memport.machine import projects
from tests.helpers import FIXTURES, git, run, store_of, tree, write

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
    assert projects.remap(project, {old: "/new"}) == new
