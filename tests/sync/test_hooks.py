"""The start hooks: how they are installed, and what they do when a shell runs them."""

import json
import subprocess

import pytest

from memport import Machine
from memport.disk.journal import Journal
from tests.helpers import all_text, forget, learn, run, texts, token, tree, write
from tests.sync.scene import LEVEL, many, new_project, routes_file, runs, sync

FILES = {
    "claude-code": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}
OWN_HOOK = '{"hooks": [{"type": "command", "command": "date"}]}'


@pytest.fixture
def start(home, monkeypatch):
    """Install the hooks, and return a function that starts one as its assistant would."""
    monkeypatch.setenv("MEMPORT_HOOK_SECONDS", "300")  # A busy machine must not fail a test.
    for file in FILES.values():
        (home / file).parent.mkdir()
    run("sync", "hooks", "install", "--yes")

    def start(assistant):
        [group] = json.loads((home / FILES[assistant]).read_text())["hooks"]["SessionStart"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(group["hooks"][0]["command"], shell=True, text=True, **pipes)

    return start


def said(process):
    out, err = process.communicate("{}")
    assert (process.returncode, err) == (0, "")
    return out and json.loads(out)["hookSpecificOutput"]["additionalContext"]


def test_install_asks_and_touches_only_assistants_that_are_here(home):
    run("sync", "hooks", "install", status=2)
    (home / ".codex").mkdir()
    run("sync", "hooks", "install", status=1)
    assert tree(home) == {}
    assert "approve" in run("sync", "hooks", "install", "--yes").err
    assert list(tree(home)) == [".codex/hooks.json"]
    assert "already" in run("sync", "hooks", "install").err


@pytest.mark.parametrize(
    "settings",
    [
        "{}\n",
        "{ }",
        '{\n  "theme": "x", /* c */\n  "hooks": {}\n}\n',
        '{\n  "hooks": {\n    "SessionStart": [\n    ]\n  }\n}\n',
        '{"hooks": { /* None yet. */ }}',
        '{"hooks": {"SessionStart": []}}',
        '{"theme":"dark","n":1.50}',
        '{\r\n\t"theme": "潮"\r\n}\r\n',
        '{\n  // A "hooks": comment, with a comma.\n  "url": "http://x/*y*/" // Last.\n}\n',
        f'{{"hooks": {{"Stop": [{OWN_HOOK}]}}, "z": 1}}',
        f'{{"hooks": {{"SessionStart": [{OWN_HOOK}]}}}}',
    ],
)
def test_the_rest_of_a_settings_file_keeps_its_bytes(home, settings):
    file = write(home / FILES["gemini"], settings)
    run("sync", "hooks", "install", "--yes")
    if "/*" not in settings:
        assert (
            "memport"
            in json.loads(file.read_bytes())["hooks"]["SessionStart"][-1]["hooks"][0]["command"]
        )
    assert b"memport" in file.read_bytes()
    run("sync", "hooks", "remove", "--yes")
    assert file.read_bytes() == settings.encode()


def test_a_file_that_install_made_is_removed_again(home):
    (home / ".codex").mkdir()
    run("sync", "hooks", "install", "--yes")
    run("sync", "hooks", "remove", "--yes")
    assert tree(home) == {} and (home / ".codex").is_dir()


def test_a_hook_with_an_old_path_is_replaced_and_its_neighbour_stays(home):
    hooks = [{"command": "/old/python -m memport sync hooks run gemini"}, {"command": "date"}]
    file = write(
        home / FILES["gemini"],
        json.dumps({"hooks": {"SessionStart": [{"hooks": hooks}, json.loads(OWN_HOOK)]}}),
    )
    run("sync", "hooks", "install", "--yes")
    now = json.dumps(json.loads(file.read_text()))
    assert (now.count("memport sync"), now.count('"date"'), now.count("/old/")) == (1, 2, 0)


@pytest.mark.parametrize("settings", ["{", "[]", '{"hooks": []}', '{"hooks": {"SessionStart": 1}}'])
def test_a_broken_settings_file_is_left_alone(home, settings):
    file = write(home / FILES["gemini"], settings)
    assert "settings.json" in run("sync", "hooks", "install", "--yes", status=1).err
    assert file.read_text() == settings


def test_it_hands_over_only_this_projects_news_within_a_budget(home, start):
    store = new_project("tides", {"db": f"Postgres, with the token {token()}"})
    new_project("hives", {"queen": "The queen is blue."})
    run("sync", "add", *LEVEL)
    news = said(start("codex"))
    assert "Postgres" in news and "queen" not in news and token() not in news
    assert said(start("codex")) == "" and len(runs()) == 2
    for name, text in many(150).items():
        learn(store, name, text)
    news = said(start("codex"))
    assert len(news) < 4_500 and "not shown here" in news
    learn(store, "torch", "Bring a torch.")
    assert said(start("claude-code")) == ""
    assert "Bring a torch." in all_text(home / ".codex")


def test_it_never_passes_the_guard(start):
    store = new_project("tides", many(8))
    run("sync", "add", *LEVEL)
    sync()
    for name in many(8):
        forget(store, name)
    assert said(start("codex")) == ""
    assert len(texts("codex")) == 8
    assert "8 of the 8 entries" in run("sync", "list").out


def test_its_error_waits_for_sync_list(start):
    assert said(start("gemini")) == ""
    write(routes_file(), "[[route")
    assert said(start("gemini")) == ""
    routes_file().unlink()
    run("sync", "add", *LEVEL)
    assert "The last hook failed" in run("sync", "list").out
    said(start("gemini"))
    assert "failed" not in run("sync", "list").out


def test_hooks_at_once_write_each_entry_once(start):
    new_project("tides", many(5))
    run("sync", "add", *LEVEL)
    for process in [start(name) for name in FILES]:
        said(process)
    sync()
    assert sorted(texts("codex")) == sorted(many(5).values())
    assert len(runs()) == 2 and "failed" not in run("sync", "list").out


def test_it_ends_while_another_run_holds_the_lock(home, start, monkeypatch):
    monkeypatch.delenv("MEMPORT_HOOK_SECONDS")
    new_project("tides", many(1))
    run("sync", "add", *LEVEL)
    with Journal(Machine.current().state_folder).locked():
        assert said(start("codex")) == ""
    sync()
    assert len(texts("codex")) == 1
