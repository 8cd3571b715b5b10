"""What a released memport stored still opens whole. The files are never regenerated."""

import json
import shutil

import pytest

import memport
from tests.helpers import FIXTURES, convert, outcomes, run

RELEASES = sorted((FIXTURES / "released").iterdir())
every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def in_order(entries):
    ignored = {"project": None, "provenance": None}
    return sorted((entry | ignored for entry in entries), key=lambda entry: entry["id"])


@every_release
@pytest.mark.parametrize("stored", ["archive.json", "claude-code", "agents-md", "snapshot"])
def test_every_field_reads_back(release, stored):
    archived = json.loads((release / "archive.json").read_text("utf-8"))["entries"]
    assert in_order(run("list", release / stored, "--json").json["entries"]) == in_order(archived)


@every_release
@pytest.mark.parametrize("to", ["claude-code", "agents-md"])
def test_the_ledger_still_knows_what_a_person_deleted(release, to, home):
    dest = shutil.copytree(release / to, home / "dest")
    next(dest.rglob("tide-feed.md")).unlink()
    entries = list(memport.read(release / "archive.json").entries)
    assert outcomes(convert(entries, to, dest)) == ["present"] * (len(entries) - 1) + ["held"]


@pytest.mark.parametrize("format", ["agents-md", "cursor"])
def test_a_documents_side_file_and_a_rule_with_a_condition_read_back(format):
    entries = memport.read(FIXTURES / "released/2/documents" / format).entries
    assert sorted((entry.title, entry.text, entry.hook) for entry in entries) == [
        ("Release", "1. Tag it.\n2. Ship it.", None),
        ("Tests", "```python\n@pytest.fixture\n```", None),
        ("Tides", "Give depths in metres.", None),
        ("hotfix", "Skip the slow tests.", "Use only when this applies: Cutting a hotfix"),
    ]
