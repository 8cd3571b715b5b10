"""The real MCP memory server loads what memport wrote, and the other way round."""

import json
import os
import subprocess

import pytest

from tests.clients.running import MODULES
from tests.helpers import convert, outcomes, texts
from tests.promises.entries import VARIED

pytestmark = pytest.mark.clients


def call(graph, tool, **arguments):
    hello = {
        "protocolVersion": "2025-03-26",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": tool, "arguments": arguments}},
    ]
    done = subprocess.run(
        [MODULES / ".bin/mcp-server-memory"],
        input="".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages),
        env={**os.environ, "MEMORY_FILE_PATH": str(graph)},
        capture_output=True,
        text=True,
        timeout=30,
        check=True,
    )
    return json.loads(done.stdout.splitlines()[-1])["result"]["structuredContent"]


def test_the_server_and_memport_share_a_graph(home):
    graph = home / "memory.jsonl"
    mara = {"name": "Mara", "entityType": "person", "observations": ["Sails a ketch"]}
    tides = {"name": "tides", "entityType": "library", "observations": []}
    relation = {"from": "Mara", "to": "tides", "relationType": "maintains"}
    call(graph, "create_entities", entities=[mara, tides])
    call(graph, "create_relations", relations=[relation])
    assert texts(graph) == ["Sails a ketch", "tides (library)", "Mara maintains tides."]
    convert(VARIED, "mcp-memory", graph)
    loaded = call(graph, "read_graph")
    assert (loaded["entities"][:2], loaded["relations"]) == ([mara, tides], [relation])
    observations = "\n".join(
        text for entity in loaded["entities"] for text in entity["observations"]
    )
    assert [entry.text for entry in VARIED if entry.text not in observations] == []
    call(graph, "add_observations", observations=[{"entityName": "Mara", "contents": ["Rows"]}])
    call(graph, "delete_entities", entityNames=["単位"])
    assert outcomes(convert(VARIED, "mcp-memory", graph)).count("held") == 1
