"""The real Serena lists and reads what memport wrote."""

import re
from pathlib import Path

import pytest

import memport
from memport import Entry
from tests.helpers import convert, edit, outcomes, texts
from tests.promises.entries import VARIED
from tests.stores.running import run

pytestmark = pytest.mark.stores


def serena(*words):
    return run("serena", "serena", *words).output


@pytest.fixture(autouse=True)
def _created(project):
    serena("project", "create", "--language", "python")


def test_it_lists_and_reads_new_memories_beside_its_own():
    serena("memories", "write", "style/units", "--content", "Depths go in fathoms at sea.")
    in_the_way = Entry("Not for everyone.", title="Flags", extra={"file": "global/flags.md"})
    assert set(outcomes(convert([*VARIED, in_the_way], "serena"))) == {"added"}
    convert([Entry("Keeps bees in Leith.", "profile")], "serena", user_level=True)
    names = re.findall(r"(?m)^\s*(?:- )?(\S+)$", serena("memories", "list"))
    assert {"style/units", "testing", "tide-feed", "global/profile-facts-leith"} <= set(names)
    assert len(names) == len([*Path.home().glob("**/.serena/memories/**/*.md")])
    for name, text in [
        ("instructions-depths-release-function", "Give depths in metres."),
        ("testing", VARIED[7].text),
        ("global-notes/flags", "Not for everyone."),
        ("global/profile-facts-leith", "Keeps bees in Leith."),
    ]:
        assert text in serena("memories", "read", name)
    assert "Depths go in fathoms at sea." in texts("serena")


def test_its_template_is_no_memory_until_someone_edits_it(project):
    serena("memories", "initialize")
    assert not memport.read("serena", allow_empty=True).entries
    edit(project / ".serena/memories/memory_maintenance.md", "# Memory Maintenance", "# Our way")
    assert len(texts("serena")) == 1


def test_memories_go_to_the_folder_that_its_settings_name(home, project):
    settings = home / ".serena/serena_config.yml"
    edit(settings, '"$projectDir/.serena"', f'"{home}/kept/$projectFolderName"')
    (home / "kept").mkdir()
    (project / ".serena").rename(home / "kept/tides")
    convert([Entry("At dawn.", title="Ferry")], "serena")
    assert "At dawn." in serena("memories", "read", "ferry")
    assert not (project / ".serena").exists()
