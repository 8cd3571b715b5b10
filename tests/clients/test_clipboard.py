"""`--copy` and the `clipboard` source, with xclip on a virtual screen."""

import shlex
import subprocess

import pexpect
import pytest

from tests.helpers import COMMAND, write

pytestmark = pytest.mark.clients


@pytest.fixture(autouse=True)
def screen(monkeypatch):
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"], stdout=subprocess.PIPE
    ) as server:
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        yield
        server.terminate()


def on_clipboard():
    return subprocess.check_output(["xclip", "-selection", "clipboard", "-o"], text=True)


def test_each_paste_is_copied_in_turn_and_can_be_read_back():
    write("facts.txt", "- Keeps bees 🐝\n- Never use slang\n")
    command = shlex.join([*COMMAND, "convert", "facts.txt", "--to", "claude-ai", "--copy"])
    # The shell stays, as a person's does: xclip holds the text only while the terminal is open.
    child = pexpect.spawn("sh", ["-c", f"{command}; read line"])
    child.expect("Press Enter")
    assert "- Keeps bees 🐝" in on_clipboard()
    assert "Keeps bees 🐝" in subprocess.check_output([*COMMAND, "list", "clipboard"], text=True)
    child.sendline()
    child.expect("Copied paste 2 of 2")
    assert on_clipboard() == "- Never use slang\n"


def test_a_prompt_is_copied():
    child = pexpect.spawn("sh", ["-c", f"{shlex.join(COMMAND)} prompt grok --copy; read line"])
    child.expect("Copied")
    assert on_clipboard() == subprocess.check_output([*COMMAND, "prompt", "grok"], text=True)
