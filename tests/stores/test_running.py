"""A program runs with the mock, and with nothing else of this machine's."""

import json

import pytest

from tests.clients.harness.runner import ClientFailed
from tests.stores.running import MOCK, run

pytestmark = pytest.mark.stores

ASK = f"""
const post = (path, body) => fetch("{MOCK}" + path, {{method: "POST", body: JSON.stringify(body)}})
await post("/v1/chat/completions", {{model: "mock", messages: [{{role: "user", content: "潮位"}}]}})
await post("/notes", {{text: "Keeps bees"}})
console.log(JSON.stringify([process.env, Object.keys(os.networkInterfaces())]))
"""


def test_a_program_reaches_only_the_mock(home, monkeypatch):
    monkeypatch.setenv("OWN_KEY", "private")
    result = run("runtimes", "node", "--input-type=module", "-e", f"import os from 'os'\n{ASK}")
    variables, interfaces = json.loads(result.output)
    assert (variables["HOME"], interfaces) == (str(home), ["lo"])
    assert "OWN_KEY" not in variables
    assert "潮位" in result.seen
    assert result.posts == [["/notes", {"text": "Keeps bees"}]]


def test_a_failed_command_fails_the_test():
    with pytest.raises(ClientFailed, match="exited with 3"):
        run("runtimes", "sh", "-c", "exit 3")
