"""Another package adds a format through an entry point, with nothing but `memport.contract`."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.helpers import COMMAND, edit, make_store, write


@pytest.fixture
def installed(tmp_path):
    """The package's files, as pip leaves them."""
    site = tmp_path / "site"
    write(site / "toy_format.py", Path(__file__).with_name("toy_format.py").read_bytes())
    write(site / "toy-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
    write(
        site / "toy-1.dist-info/entry_points.txt", "[memport.formats]\nfacts = toy_format:FORMAT\n"
    )
    return site


def memport(site, *arguments, status=0):
    environment = os.environ | {"PYTHONPATH": str(site)}
    done = subprocess.run([*COMMAND, *arguments], env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout) if "--json" in arguments else done.stderr


def test_it_is_listed_detected_updated_and_pruned(installed, home):
    assert "facts" in [one["name"] for one in memport(installed, "formats", "--json")["formats"]]
    store = make_store(home / "store", {"db": "Postgres 15", "long": "Two\nlines"}, ["Old fact"])
    command = ("convert", store, "--to", "facts", "-o", "a.facts", "--prune", "--json")
    first = memport(installed, *command)
    assert [entry["outcome"] for entry in first["entries"]] == ["added", "held", "added"]
    edit(store / "db.md", "15", "16")
    edit(store / "MEMORY.md", "- Old fact\n", "")
    memport(installed, *command)
    assert Path("a.facts").read_text("utf-8") == "Postgres 16\n"
    assert "1 entry, read as facts" in memport(installed, "list", "a.facts")


def test_one_that_does_not_load_is_named_with_its_package(installed):
    write(installed / "toy_format.py", "import missing_library\n")
    assert "uninstall toy" in memport(installed, "formats", status=2)
