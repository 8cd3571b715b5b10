"""A name that is nearly right gets a suggestion."""

import os

import pytest

import memport
from tests.helpers import run, write


@pytest.fixture(autouse=True)
def files():
    write("reply.txt", "- Keeps bees\n")
    write("Downloads/Claude Export.txt", "- Plays the oboe\n")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("claud-code", "claude-code"),
        ("claudecode", "claude-code"),
        ("codx", "codex"),
        ("replay.txt", "reply.txt"),
        ("reply", "reply.txt"),
        ("Downloads/claude-export.txt", os.path.join("Downloads", "Claude Export.txt")),
        ("Downlaods/Claude Export.txt", "Downloads"),
    ],
)
@pytest.mark.parametrize("command", ["list", "check", "backup", "convert --to grok"])
def test_a_mistyped_source(command, typed, meant):
    assert f"Did you mean {meant}?" in run(*command.split(), typed, status=1).err


def test_a_mistyped_source_of_a_route():
    assert "Did you mean codex?" in run("sync", "add", "codx", "--to", "agents-md", status=2).err


def test_several_names_that_start_alike():
    said = run("convert", "reply.txt", "--to", "claude", status=2).err
    assert "Did you mean claude-ai, claude-code, claude-md or claude-mem?" in said


@pytest.mark.parametrize("command", ["prompt", "prompt codex", "convert reply.txt"])
def test_a_missing_or_unfit_format_gets_the_choices(command):
    assert "chatgpt, claude-ai, " in run(*command.split(), status=2).err


def test_a_source_named_as_the_output_is_kept_and_nobody_is_told_to_delete_it():
    said = run("convert", "reply.txt", "--to", "grok", "-o", "reply.txt", status=1).err
    assert "Name another file" in said
    assert "delete" not in said.lower()
    assert "Keeps bees" in run("list", "reply.txt").out


def test_a_scan_that_finds_nothing_says_how_to_start():
    assert "`memport prompt`" in run("scan").err


def test_the_start_of_a_snapshots_name():
    name = memport.backup("reply.txt").snapshot.name
    assert f"Did you mean {name}?" in run("restore", name[:10], status=1).err


def test_a_name_like_no_other_gets_advice():
    assert "`memport scan`" in run("list", "qqqq", status=1).err
    assert "`memport backup --list`" in run("restore", "qqqq", status=1).err
