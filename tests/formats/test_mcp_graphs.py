"""A graph is read in each of its common shapes, and damage to one record spares the others."""

import json

import pytest

import memport
from memport import Entry
from tests.helpers import convert, outcomes, run, texts, tree, write

ORLA = {"name": "Orla", "entityType": "person", "observations": ["Keeps goats", "Rows"]}
WORKS = {"from": "Orla", "to": "Ferry", "relationType": "works_on"}
TYPED = [{"type": "entity", **ORLA}, {"type": "relation", **WORKS}]
ENTITY, RELATION = map(json.dumps, TYPED)
SAID = ["Keeps goats", "Rows", "Orla works on Ferry."]
DATED = ORLA | {
    "observations": [
        {"content": "Keeps goats", "timestamp": "2026-03-04T10:00:00Z"},
        {"text": "Rows"},
    ]
}
SHAPES = {
    "no type": f"{json.dumps(ORLA)}\n{json.dumps(WORKS)}",
    "one object": json.dumps({"entities": [ORLA], "relations": [WORKS]}),
    "indented": json.dumps({"version": 2, "entities": [ORLA], "relations": [WORKS]}, indent=2),
    "by name": json.dumps({"entities": {"Orla": ORLA}, "relations": [WORKS]}),
    "a list": json.dumps(TYPED, indent=2),
    "each indented": "\n".join(json.dumps(one, indent=2) for one in TYPED),
    "from Windows": f"\ufeff{ENTITY}\r\n\r\n{RELATION}\r\n",
    "dated": f"{json.dumps(DATED)}\n{RELATION}",
}
DAMAGED = {
    "cut short": f"{ENTITY}\n{RELATION}\n{ENTITY[:40]}",
    "cut within a letter": f"{ENTITY}\n{RELATION}\n".encode() + '{"name":"潮'.encode()[:-1],
    "run together": f"{ENTITY}{RELATION}",
    "added after a cut": f"{ENTITY}\n{ENTITY[:40]}{RELATION}",
    "no start": f"{ENTITY[20:]}\n{ENTITY}\n{RELATION}",
    "half a relation": f'{ENTITY}\n{{"type":"relation","from":"Orla"}}\n{RELATION}',
    "no record": f'{ENTITY}\n[1]\n{{"type":"entity","name":[],"observations":7}}\n{RELATION}',
    "one object cut short": SHAPES["indented"][:-5],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_read_and_loses_forgotten_text(home, shape):
    path = write(home / "memory.json", SHAPES[shape])
    memory = memport.read(path)
    assert ([one.text for one in memory.entries], memory.notices) == (SAID, [])
    assert memory.entries[0].topic == ("people", "Orla")
    assert memory.entries[0].saved == ("2026-03-04" if shape == "dated" else None)
    run("forget", "goats", "--also", path, "--yes")
    assert texts(path) == SAID[1:]


def test_one_object_stays_one_object_when_it_is_added_to(home):
    path = write(home / "memory.json", SHAPES["indented"])
    convert([Entry("Be brief", "instruction")], "mcp-memory", path)
    added = {
        "name": "Instruction",
        "entityType": "instruction memory",
        "observations": ["Be brief"],
    }
    assert json.loads(path.read_bytes()) == {
        "version": 2,
        "entities": [ORLA, added],
        "relations": [WORKS],
    }


@pytest.mark.parametrize("damage", DAMAGED)
def test_the_sound_records_of_a_damaged_graph_are_read_and_saved(home, damage, monkeypatch):
    path = write(home / "memory.jsonl", DAMAGED[damage])
    monkeypatch.setenv("MEMORY_FILE_PATH", str(path))
    assert texts(path) == SAID
    assert "damaged" in [finding.code for finding in memport.check(path).findings]
    assert path.read_bytes() in tree(memport.backup().snapshot).values()


def test_what_is_in_a_damaged_line_is_not_pruned(home):
    path = write(home / "memory.jsonl", f"{ENTITY}\n{RELATION}")
    convert(path, "claude-code", home / "store")
    write(path, f"{ENTITY}\n{RELATION[:-9]}")
    assert outcomes(convert(path, "claude-code", home / "store", prune=True)) == ["present"] * 2


def test_forget_keeps_a_damaged_line_and_says_that_it_has_the_text(home):
    cut = '{"type":"entity","name":"Ann","observations":["Milks goats'
    path = write(home / "memory.jsonl", f"{ENTITY}\n{cut}\n{RELATION}")
    assert [hit.line for hit in memport.find("goats", also=[path]).hits] == [2, 1]
    plan = memport.apply(memport.forget("goats", also=[path]))
    assert (texts(path), path.read_text("utf-8").split("\n")[1]) == (SAID[1:], cut)
    assert (str(path), 2) in [(notice.file, notice.line) for notice in plan.notices]


@pytest.mark.parametrize("content", [SHAPES["dated"], DAMAGED["cut within a letter"]])
def test_nothing_is_added_where_the_server_might_not_load_it(home, content):
    path = write(home / "memory.jsonl", content)
    before = tree(home)
    assert (
        "memory.jsonl:"
        in run("convert", "-", "--to", "mcp-memory", "-o", path, stdin="Tea", status=1).err
    )
    assert tree(home) == before


def test_an_entity_needs_no_name_and_valid_json_is_never_called_invalid(home):
    path = write(
        home / "a.json",
        json.dumps({"entityType": "note", "observations": [{"text": "Tidal"}]}, indent=2),
    )
    assert texts(path) == ["Tidal"]
    other = write(home / "b.json", json.dumps({"nodes": [{"id": 1}]}, indent=2))
    ran = run("list", other, "--from", "mcp-memory", status=1)
    assert "no memory found" in ran.err


PLANET = {"name": "Mercury", "entityType": "planet", "observations": ["Has no moons"]}
METAL = {"name": "Mercury", "entityType": "metal", "observations": ["Is liquid"]}


def test_a_name_with_two_types_keeps_both(home):
    target = home / "b.jsonl"
    for more in ([], ["Is hot by day"]):
        nodes = [PLANET | {"observations": ["Has no moons", *more]}, METAL]
        convert(write(home / "a.json", json.dumps(nodes)), "mcp-memory", target)
        written = list(map(json.loads, target.read_text("utf-8").splitlines()))
        assert written == [{"type": "entity", **node} for node in nodes]


def test_a_namesake_of_another_type_replaces_nothing_in_a_table(home):
    target = write(home / "b.json", json.dumps({"entities": {"Mercury": PLANET}, "relations": []}))
    same = PLANET | {"entityType": "Planet", "observations": ["Is small"]}
    convert(write(home / "a.json", json.dumps([METAL, same])), "mcp-memory", target)
    assert json.loads(target.read_text("utf-8"))["entities"] == {
        "Mercury": PLANET | {"observations": ["Has no moons", "Is small"]},
        "Mercury 2": METAL,
    }
