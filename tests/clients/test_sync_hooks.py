"""With the hooks installed, what one real client has saved reaches another's model unasked."""

import json
import sys

import pytest

from tests.clients.harness.isolation import run_isolated
from tests.clients.running import MODULES, claude_sees, codex_sees, gemini_sees
from tests.helpers import run, store_of, write
from tests.sync.scene import LEVEL, ad_hoc_note

pytestmark = pytest.mark.clients
FACT = "The harbour gauge is called Zephyrine."
LIST_HOOKS = """
import json, subprocess, sys
server = subprocess.Popen([sys.argv[1], "app-server"], stdin=-1, stdout=-1, text=True)
for number, (method, params) in enumerate(json.loads(sys.argv[2])):
    print(json.dumps({"id": number, "method": method, "params": params}), file=server.stdin, flush=True)
    answer = next(line for line in server.stdout if json.loads(line).get("id") == number)
server.stdin.close()
print(answer)
"""


def approve_in_codex(home, project):
    """Record the user's approval as Codex's own prompt does, with the hash that Codex gives."""
    calls = [
        ("initialize", {"clientInfo": {"name": "test", "version": "1"}}),
        ("hooks/list", {"cwds": [str(project)]}),
    ]
    command = [sys.executable, "-c", LIST_HOOKS, str(MODULES / ".bin/codex"), json.dumps(calls)]
    done = run_isolated(
        ["env", f"HOME={home}", *command], capture_output=True, text=True, timeout=60
    )
    [hook] = json.loads(done.stdout)["result"]["data"][0]["hooks"]
    write(
        home / ".codex/config.toml",
        f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n',
    )


@pytest.fixture(autouse=True)
def installed(home):
    for name in (".claude", ".codex", ".gemini"):
        (home / name).mkdir()
    run("sync", "add", *LEVEL)
    run("sync", "add", "claude-code", "--to", "gemini-md", "--each-project", "--both-ways")
    run("sync", "hooks", "install", "--yes")


def save_in_claude_code(project):
    index = store_of(project) / "MEMORY.md"
    claude_sees(project, ("Write", {"file_path": str(index), "content": f"- {FACT}\n"}))
    assert FACT in index.read_text("utf-8")


def test_from_claude_code_to_codex_once_the_hook_is_approved(home, project):
    save_in_claude_code(project)
    assert FACT not in codex_sees(project)
    approve_in_codex(home, project)
    assert FACT in codex_sees(project)
    assert "extensions/memport/resources/tides-" in codex_sees(project)


def test_from_claude_code_to_gemini(project):
    save_in_claude_code(project)
    first, second = gemini_sees(project), gemini_sees(project)
    assert FACT in first and FACT in second
    assert "just been added" in first and "just been added" not in second


def test_from_codex_to_claude_code(project):
    write(ad_hoc_note(), f"{FACT}\n")
    assert FACT in claude_sees(project)


def test_from_gemini_to_claude_code(project):
    saving = ("write_file", {"file_path": str(project / "GEMINI.md"), "content": f"- {FACT}\n"})
    gemini_sees(project, saving, client_arguments=["--approval-mode", "auto_edit"])
    assert FACT in (project / "GEMINI.md").read_text("utf-8")
    # A document is not put in the index whole, so the model follows its pointer.
    seen = claude_sees(project, ("Read", {"file_path": str(store_of(project) / "gemini-md.md")}))
    assert "](gemini-md.md)" in seen and FACT in seen
