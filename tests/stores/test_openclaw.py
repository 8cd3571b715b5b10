"""The real OpenClaw loads or finds what memport wrote, and a new workspace gets its first run."""

import json

import pytest

import memport
from memport import Entry
from tests.helpers import convert, outcomes, texts, write
from tests.stores.running import MOCK, run

pytestmark = pytest.mark.stores

MODEL = {"id": "mock", "name": "mock", "contextWindow": 200000, "maxTokens": 4096}
PROVIDER = {"baseUrl": f"{MOCK}/v1", "apiKey": "none", "api": "openai-completions"}
FACT = Entry("Give depths in metres.", "instruction")


def configure(home, defaults=(), **agents):
    config = {
        "agents": {"defaults": {"model": {"primary": "mock/mock"}, **dict(defaults)}, **agents},
        "memory": {"search": {"provider": "none"}},
        "models": {"providers": {"mock": {**PROVIDER, "models": [MODEL]}}},
    }
    write(home / ".openclaw/openclaw.json", f"// This is JSON5.\n{json.dumps(config)}")
    return home / ".openclaw/workspace"


def talk():
    words = ("agent", "--local", "--agent", "main", "--message", "hi")
    return run("openclaw", "openclaw", *words).seen


def search(word):
    return run("openclaw", "openclaw", "memory", "search", word, "--json").output


def test_a_new_workspace_gets_its_first_run_and_then_the_memory(home):
    workspace = configure(home)
    assert outcomes(convert([FACT], "openclaw")) == ["held"]
    talk()
    assert (workspace / "BOOTSTRAP.md").exists()
    assert texts("openclaw", allow_empty=True) == []
    assert outcomes(convert([FACT], "openclaw")) == ["held"]
    (workspace / "BOOTSTRAP.md").unlink()  # The agent does this at the end of its first talk.
    assert outcomes(convert([FACT], "openclaw")) == ["added"]
    assert FACT.text in talk()


@pytest.mark.parametrize("lines", [250, 487], ids=["half full", "full"])
def test_nothing_is_pushed_out_and_the_rest_is_found(home, lines):
    workspace = configure(home)
    own = [f"Gauge {n:03} drifts a little to the east." for n in range(lines)]
    write(workspace / "MEMORY.md", "".join(f"- {line}\n" for line in own))
    write(workspace / "USER.md", "- Sails a ketch.\n")
    notes = [Entry(f"Buoy {n} leans. " * 40, title=f"Buoy {n}") for n in range(30)]
    notes.append(Entry("The apiary faces south. " * 600, title="Bees"))
    assert set(outcomes(convert([FACT, *notes], "openclaw"))) == {"added"}
    seen = talk()
    assert [line for line in [*own, "Sails a ketch."] if line not in seen] == []
    assert FACT.text in seen or (lines > 250 and FACT.text in search("depths"))
    assert "apiary faces south" in search("apiary")


@pytest.mark.parametrize(
    ("defaults", "entries"),
    [
        ({}, {"main": {}, "ops": {"workspace": "~/ops"}, "mia": {}}),
        ({"workspace": "~/all"}, {"ops": {}, "mia": {"default": True}}),
        (
            {"workspace": "${HOME}/${SHED}"},
            {"ops": {"workspace": "~/$${A}"}, "mia": {"default": True}},
        ),
    ],
)
def test_memport_finds_each_agents_workspace_where_openclaw_has_it(home, defaults, entries):
    ownership = {} if defaults else {"ownership": "explicit"}
    configure(home, defaults, entries=entries, **ownership)
    write(home / ".openclaw/.env", "SHED='my shed' # Mine.\n")
    listed = json.loads(run("openclaw", "openclaw", "agents", "list", "--json").output)
    for agent in listed:
        write(f"{agent['workspace']}/MEMORY.md", "- Tides peak at six.\n")
    found = [store.path for store in memport.scan().stores]
    assert (len(found), set(found)) == (len(entries), {agent["workspace"] for agent in listed})


def test_openclaw_goes_on_learning_beside_a_full_block(home):
    workspace = configure(home)
    host = write(workspace / "MEMORY.md", "- Gauges drift a little to the east.\n" * 100)
    write(workspace / "memory/2026-08-01.md", "- The apiary has nine hives and faces south.\n")
    notes = [Entry(f"Buoy {n} leans. " * 40, title=f"Buoy {n}") for n in range(30)]
    convert(notes, "openclaw")
    before = host.read_text("utf-8")
    search("apiary")
    any_recall = ("--min-score", 0, "--min-recall-count", 0, "--min-unique-queries", 0)
    run("openclaw", "openclaw", "memory", "promote", "--apply", *any_recall)
    assert host.read_text("utf-8").startswith(before)
    assert "The apiary has nine hives and faces south." in texts(host)
    assert set(outcomes(convert(notes, "openclaw"))) == {"present"}
