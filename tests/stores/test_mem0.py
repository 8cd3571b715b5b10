"""The real mem0 imports what memport wrote, and memport reads what it gives out."""

import json

import pytest

import memport
from memport import Entry
from tests.helpers import convert, outcomes, write
from tests.promises.entries import VARIED
from tests.stores.running import MOCK, run

pytestmark = pytest.mark.stores

ENV = {
    "MEM0_TELEMETRY": "false",
    "MEM0_API_KEY": "none",
    "MEM0_BASE_URL": MOCK,
    "OPENAI_API_KEY": "none",
    "OPENAI_BASE_URL": f"{MOCK}/v1",
}
USE_THE_LIBRARY = """
import json, os, pathlib
from mem0 import Memory

store = {"provider": "qdrant", "config": {"path": os.path.expanduser("~/qdrant")}}
memory = Memory.from_config({"vector_store": store})

def add(text, user, metadata=None):
    return memory.add(text, user_id=user, metadata=metadata, infer=False)["results"][0]["id"]

def save(name, value):
    pathlib.Path.home().joinpath(name).write_text(json.dumps(value))

boat, habit = add("Mara sails a ketch.", "mara"), add("Smokes", "mara")
add("Bob keeps goats.", "bob")
memory.update(boat, "Mara sails a yawl.")
memory.delete(habit)
for record in json.loads(pathlib.Path.home().joinpath("import.json").read_text()):
    add(record["memory"], "mara", record["metadata"])
for user in ("mara", "bob"):
    save(f"{user}.json", memory.get_all(filters={"user_id": user}, top_k=1000))
save("history.json", memory.history(boat) + memory.history(habit))
"""


def test_the_printed_command_imports_each_entry_in_any_locale(home):
    [notice] = convert(VARIED, "mem0", home / "my import.json").notices
    command = notice.message.split("`")[1].replace("YOUR_ID", "mara")
    ascii_only = {"LANG": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = run("mem0", "sh", "-c", f"{command} -o json", env=ENV | ascii_only)
    added = [body for path, body in result.posts if path == "/v3/memories/add/"]
    assert [body["user_id"] for body in added] == ["mara"] * len(VARIED)
    for entry, body in zip(VARIED, added, strict=True):
        assert entry.text in body["messages"][0]["content"]
        assert body["metadata"]["memport"].get("saved") == entry.saved


def test_the_import_keeps_two_users_apart(home):
    records = [{"memory": "Prefers email", "user_id": user} for user in ("ann", "bob")]
    source = write(home / "all.json", json.dumps({"results": records}))
    [notice] = convert(source, "mem0", home / "import.json").notices
    result = run("mem0", "sh", "-c", notice.message.split("`")[1], env=ENV)
    assert [body["user_id"] for path, body in result.posts if "/add/" in path] == ["ann", "bob"]


def test_the_library_gives_back_what_memport_wrote_beside_its_own(home):
    convert(VARIED, "mem0", home / "import.json")
    run("mem0", "python", "-c", USE_THE_LIBRARY, env=ENV)
    back = {entry.text: entry for entry in memport.read(home / "mara.json").entries}
    assert back.pop("Mara sails a yawl.").topic == ("people", "mara")
    plain = {"origin": Entry("").origin, "extra": {}}
    assert {one.but(**plain) for one in back.values()} == {one.but(**plain) for one in VARIED}
    assert outcomes(convert(home / "mara.json", "mem0", home / "import.json")).count("added") == 1
    assert [one.topic for one in memport.read(home / "bob.json").entries] == [("people", "bob")]
    history = memport.read(home / "history.json")
    assert [entry.text for entry in history.entries] == ["Mara sails a yawl."]
