"""memport and the real Claude Code agree on where auto memory is, and on whether it loads."""

import json
import re

import pytest

import memport
from memport import Entry
from tests.clients.running import claude_sees
from tests.helpers import convert, texts, write

pytestmark = pytest.mark.clients
NOTE = Entry("The gauge drifts.", title="Gauge", hook="north gauge hook")
FILES = {
    "user": "~/.claude/settings.json",
    "state": "~/.claude.json",
    "shared": ".claude/settings.json",
    "local": ".claude/settings.local.json",
}
PLACES = ["environment", *FILES]


@pytest.fixture
def set_variable(home, monkeypatch):
    """Return a function that sets a variable, and returns what the client's environment needs."""

    def set_in(place, name, value):
        if place == "environment":
            monkeypatch.setenv(name, value)
            return [f"{name}={value}"]
        write(FILES[place].replace("~", str(home)), json.dumps({"env": {name: value}}))
        return []

    return set_in


def assert_agreement_on_loading(project, env):
    notices = convert([NOTE], "claude-code").notices
    loads = NOTE.hook in claude_sees(project, env=env)
    assert any("switched off" in notice.message for notice in notices) != loads
    assert any("switched off" in one.message for one in memport.check().findings) != loads


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    "name",
    [
        "CLAUDE_CODE_REMOTE_MEMORY_DIR",
        "CLAUDE_COWORK_MEMORY_PATH_OVERRIDE",
        "CLAUDE_CONFIG_DIR",
        "CLAUDE_CODE_PROJECT_DIR_NAME",
    ],
)
def test_a_variable_that_may_move_the_folder(home, project, set_variable, name, place):
    env = set_variable(place, name, "work" if name.endswith("NAME") else str(home / "moved"))
    convert([NOTE], "claude-code")
    assert NOTE.hook in claude_sees(project, env=env)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    "name",
    [
        "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
        "CLAUDE_CODE_DISABLE_CLAUDE_MDS",
        "CLAUDE_CODE_SIMPLE",
        "CLAUDE_CODE_SAFE_MODE",
        "CLAUDE_CODE_REMOTE",
    ],
)
def test_a_variable_that_may_switch_it_off(project, set_variable, name, place):
    assert_agreement_on_loading(project, set_variable(place, name, "1"))


@pytest.mark.parametrize("enabled", [True, False])
@pytest.mark.parametrize("value", ["", "0", "off", "No", "TRUE", "on", "maybe"])
def test_the_variable_against_the_setting(project, set_variable, value, enabled):
    write(FILES["shared"], json.dumps({"autoMemoryEnabled": enabled}))
    env = set_variable("environment", "CLAUDE_CODE_DISABLE_AUTO_MEMORY", value)
    assert_agreement_on_loading(project, env)


def test_settings_win_over_the_environment(project, set_variable):
    env = set_variable("environment", "CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1")
    set_variable("user", "CLAUDE_CODE_DISABLE_AUTO_MEMORY", "0")
    assert_agreement_on_loading(project, env)


@pytest.mark.parametrize("key", ["paths", "globs", "applyTo"])
def test_check_finds_a_rule_whose_limit_is_ignored(project, key):
    write(".claude/rules/types.md", f'---\n{key}: "src/**"\n---\nUse type hints.\n')
    is_found = any(key in finding.message for finding in memport.check().findings)
    assert is_found == ("Use type hints." in claude_sees(project)) == (key != "paths")


def test_the_last_managed_drop_in_wins(project, tmp_path, monkeypatch):
    managed = tmp_path / "etc/claude-code"
    monkeypatch.setenv("MEMPORT_MANAGED_DIR", str(managed))
    drop_ins = (f"managed-settings.d/{name}" for name in ("1.json", "2.json", "3.txt", ".4.json"))
    for number, name in enumerate(["managed-settings.json", *drop_ins]):
        settings = {"autoMemoryDirectory": f"~/brain-{number}", "claudeMd": f"Policy {number}."}
        write(managed / name, json.dumps(settings))
    convert([NOTE], "claude-code")
    seen = claude_sees(project, etc=managed.parent)
    assert NOTE.hook in seen
    assert texts("claude-md", user_level=True) == re.findall(r"Policy \d\.", seen) == ["Policy 2."]
