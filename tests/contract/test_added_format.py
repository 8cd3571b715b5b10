"""Another package adds a format through an entry point, with nothing but `memport.contract`."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.helpers import COMMAND, ROOT, edit, make_store, write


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


def test_two_files_in_one_folder_are_updated_apart(installed):
    write("source.facts", "The database is Postgres 15\nDeploy on Tuesdays\n")
    commands = [("convert", "source.facts", "--to", "facts", "-o", f"{n}.facts") for n in "ab"]
    for text in ("The database is Postgres 16\nCI runs on Buildkite\n", None):
        for command in commands:
            memport(installed, *command, "--prune")
        assert len({Path(f"{name}.facts").read_bytes() for name in ("source", "a", "b")}) == 1
        if text:
            write("source.facts", text)


def test_an_update_that_the_format_cannot_hold_leaves_the_old_copy(installed, home):
    store = make_store(home / "store", {"db": "Postgres 15"})
    command = ("convert", store, "--to", "facts", "-o", "a.facts", "--json")
    memport(installed, *command)
    edit(store / "db.md", "15", "16\nwith PostGIS")
    assert memport(installed, *command, status=1)["entries"][0]["outcome"] == "held"
    assert Path("a.facts").read_text("utf-8") == "Postgres 15\n"


def test_a_file_in_another_format_is_not_overwritten(installed):
    write("source.facts", "Use tabs\n")
    write("mine.csv", "a,b\n")
    command = ("convert", "source.facts", "--to", "facts", "-o", "mine.csv")
    assert "overwrites nothing" in memport(installed, *command, status=1)
    assert Path("mine.csv").read_bytes() == b"a,b\n"


def test_an_entry_needs_no_origin_for_its_ignored_file_to_count_as_personal(installed):
    write(".gitignore", "mine.facts\n")
    write("mine.facts", "I leave in May\n")
    [entry] = memport(installed, "list", "mine.facts", "--json")["entries"]
    assert entry["personal"]
    assert entry["origin"] == {"format": "facts", "file": "mine.facts", "line": None}


def test_an_unknown_kind_is_refused_before_it_can_spoil_an_archive(installed):
    edit(installed / "toy_format.py", "Entry(line)", "Entry(line, 'rule')")
    write("a.facts", "Use tabs\n")
    assert '"rule"' in memport(installed, "convert", "a.facts", "--to", "memport", status=1)


def test_the_docs_show_this_very_format():
    code = Path(__file__).with_name("toy_format.py").read_text("utf-8").partition("\n\n")[2]
    assert code in (ROOT / "docs/architecture.md").read_text("utf-8")
