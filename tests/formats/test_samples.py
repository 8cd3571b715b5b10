"""Each sample in `fixtures/` meets its `expect.json`, with its format detected."""

import json
import re

import pytest

import memport
from tests.helpers import FIXTURES, run, sample

SAMPLES = sorted(path.parent.name for path in FIXTURES.glob("*/expect.json"))


def wording(entry):
    return "\n".join(filter(None, [entry[key] for key in ("text", "title", "description", "hook")]))


@pytest.mark.parametrize("name", SAMPLES)
def test_sample(name):
    expect = json.loads((FIXTURES / name / "expect.json").read_text("utf-8"))
    if expect.get("entries") == 0:
        ran = run("list", sample(name), status=1)
        assert "memport " in ran.err or ".zip" in ran.err
        assert not [phrase for phrase in expect["drop"] if phrase in ran.out + ran.err]
        return
    entries = run("list", sample(name), "--json").json["entries"]
    assert [
        phrase for phrase in expect["keep"] if not any(phrase in wording(e) for e in entries)
    ] == []
    assert [phrase for phrase in expect["drop"] if any(phrase in e["text"] for e in entries)] == []
    for phrase, date in expect.get("dates", {}).items():
        assert [entry["saved"] for entry in entries if phrase in entry["text"]] == [date]
    for phrase, kind in expect.get("kinds", {}).items():
        assert [entry["kind"] for entry in entries if phrase in entry["text"]] == [kind]
    assert len(entries) == expect.get("entries", len(entries))


@pytest.mark.parametrize("name", [name for name in SAMPLES if not name.startswith("reply")])
def test_the_product_is_recognised(name):
    expect = json.loads((FIXTURES / name / "expect.json").read_text("utf-8"))
    found = {source.format.name for source in memport.read(sample(name), allow_empty=True).sources}
    assert found == {expect["source"]} or expect.get("entries") == 0


def as_read(name, content):
    memory = memport.read(memport.NamedBytes(name=name, content=content), allow_empty=True)
    return [(one.topic, one.kind, one.saved, one.text.split()) for one in memory.entries]


@pytest.mark.parametrize("name", [one for one in SAMPLES if sample(one).suffix in (".md", ".txt")])
def test_spaces_at_the_ends_of_lines_change_nothing(name):
    path = sample(name)
    spaced = re.sub(rb"\r?\n", rb"  \g<0>", path.read_bytes())
    assert as_read(path.name, spaced) == as_read(path.name, path.read_bytes())
