"""The real Basic Memory finds what memport wrote, and leaves those files as they are."""

import pytest

import memport
from memport import Entry
from tests.helpers import convert, outcomes, tree, write
from tests.promises.entries import VARIED
from tests.stores.running import run

pytestmark = pytest.mark.stores

SETTINGS = {
    "BASIC_MEMORY_DEFAULT_SEARCH_TYPE": "text",
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    # On a busy machine, its workers would wait too long for each other's lock on the database.
    "BASIC_MEMORY_INDEX_METADATA_UPDATE_MAX_CONCURRENT": "1",
}
BY_HAND = {
    "Plain note.md": "The ketch is moored at Leith.\n",
    "people/Ilse.md": '---\ntags: [crew, "cook"]\naliases:\npublish: yes\n---\nIlse cooks.\n\n\n',
    "log.md": "---\ntitle: 'Log: March'\ncreated: 2026-03-04T10:00:00\n---\r\n\r\nFog.\r\n",
    "berth.md": '---\nname: Berth nine\ndescription: "Where: we lie"\nrating: 4\n---\n\nShallow.',
}


def basic_memory(*words):
    return run("basic-memory", "bm", *words, env=SETTINGS).output


@pytest.fixture
def notes(home):
    for name, text in BY_HAND.items():
        write(home / "basic-memory" / name, text)
    return home / "basic-memory"


def test_it_finds_new_notes_beside_the_old_and_leaves_memports_bytes(notes):
    alike = [Entry(f"Kelp {n}.", title=n, extra={"file": f"{n}.md"}) for n in ("a b", "a-b")]
    skipped = Entry("Use the slipway.", title="Hull", extra={"file": "build/hull.md"})
    convert([*VARIED, *alike, skipped], "markdown", user_level=True)
    written = {name: data for name, data in tree(notes).items() if name not in BY_HAND}
    basic_memory("reindex", "--search")
    assert {name: data for name, data in tree(notes).items() if name not in BY_HAND} == written
    for word, text in [
        ("metres", "Give depths in metres."),
        ("migration", "Mocks hid a broken migration."),
        ("slipway", "Use the slipway."),
        ("ketch", "The ketch is moored at Leith."),
    ]:
        assert text in basic_memory("tool", "search-notes", word)


def test_its_rewriting_of_other_notes_is_no_edit(notes, home):
    convert("markdown", "claude-code")
    before, entries = tree(notes), memport.read("markdown").entries
    basic_memory("reindex", "--search")
    assert all(tree(notes)[name] != data for name, data in before.items())
    assert memport.read("markdown").entries == entries
    again = convert("markdown", "claude-code", prune=True)
    assert (set(outcomes(again)), again.changes) == ({"present"}, [])


def test_a_project_that_it_has_added_is_a_live_store_and_an_update_is_left_alone(home, project):
    basic_memory("project", "add", "tides", project / "notes")
    source = write(home / "CLAUDE.md", "## Ferry\n\nIt leaves at dawn.\n")
    convert(source, "markdown")
    basic_memory("reindex", "--search", "--project", "tides")
    write(source, "## Ferry\n\nIt leaves at dusk.\n")
    assert outcomes(convert(source, "markdown")) == ["updated"]
    written = tree(project / "notes")
    basic_memory("reindex", "--search", "--project", "tides")
    assert tree(project / "notes") == written
    assert "leaves at dusk" in basic_memory("tool", "search-notes", "ferry", "--project", "tides")
