"""Each real client runs in the harness, and none runs without its guards."""

import socket

import pytest

from tests.clients.harness import isolation
from tests.clients.harness.clients import Run
from tests.clients.harness.runner import record
from tests.clients.running import SEES, claude_sees, missing_lines
from tests.helpers import write

pytestmark = pytest.mark.clients
INSTRUCTIONS = {
    "claude": "CLAUDE.md",
    "codex": "AGENTS.md",
    "gemini": "GEMINI.md",
    "copilot": ".github/copilot-instructions.md",
    "opencode": "AGENTS.md",
}
# These are the name of each client's tool for reading a file, and that of its parameter.
READERS = {
    "claude": ("Read", "file_path"),
    "gemini": ("read_file", "file_path"),
    "copilot": ("view", "path"),
    "opencode": ("read", "filePath"),
}


@pytest.mark.parametrize("client", SEES)
def test_a_client_loads_the_instructions_of_its_project(project, client):
    text = write(project / INSTRUCTIONS[client], "Measure tides in 潮位🌊.\n").read_text("utf-8")
    calls = []
    if client in READERS:
        tool, parameter = READERS[client]
        side = write(project / "side.md", 'The "north" gauge drifts.\n')
        calls.append((tool, {parameter: str(side)}))
        text += side.read_text("utf-8")
    assert missing_lines(text, SEES[client](project, *calls)) == []


def test_no_client_runs_in_the_real_home(home, project, monkeypatch):
    monkeypatch.setattr(isolation, "real_home", lambda: home)
    with pytest.raises(isolation.NotIsolated, match="scratch"):
        claude_sees(project)


def test_no_client_runs_without_a_namespace(home, project, monkeypatch):
    monkeypatch.setattr(isolation, "SYSTEM_PATH", str(home / "bin"))
    with pytest.raises(isolation.NotIsolated, match="needed"):
        claude_sees(project)
    for tool in ("unshare", "ip"):
        write(home / "bin" / tool, "#!/bin/sh\nexit 1\n").chmod(0o755)
    with pytest.raises(isolation.NotIsolated, match="cannot be made"):
        claude_sees(project)


def test_no_client_runs_beside_another_interface(home, project, monkeypatch):
    monkeypatch.setattr(socket, "if_nameindex", lambda: [(1, "lo"), (2, "eth0")])
    with pytest.raises(isolation.NotIsolated, match="loopback"):
        record(Run("claude", home, project))


def test_the_environment_is_cleared(monkeypatch):
    monkeypatch.setenv("OWN_KEY", "private")
    shown = isolation.run_isolated(["env"], capture_output=True, text=True).stdout
    assert [line.partition("=")[0] for line in shown.splitlines()] == ["PATH"]
