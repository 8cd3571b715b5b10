"""Backups in the app: the timeline, and giving entries back."""

import os
import re
import shutil

import pytest

import memport
from tests.helpers import (
    TARGETS,
    add_line,
    convert,
    dest_for,
    edit,
    forget,
    learn,
    make_store,
    source_for,
    store_of,
    texts,
    token,
    tree,
    write,
)
from tests.web.exports import NOVEMBER, SOUP, later_export
from tests.web.visitor import upload, words

NOTES = {
    "deploy": "Deploy from the release branch.",
    "tides": "Tide tables come from the harbour office.",
    "depths": "Depths are in metres.\n\nCharts are printed in Bergen every spring.",
}


@pytest.fixture
def store(project):
    return make_store(store_of(project), NOTES, ["The buoy is called Greta."])


def november():
    return upload(NOVEMBER.name, NOVEMBER.read_bytes())


def december():
    return upload("claude-memory-2026-12-14.zip", later_export(learned="Grows quinces"))


def drop(visitor, *files):
    visitor.get("/backups/")
    visitor.post("/backups/files", files=list(files))
    confirm(visitor)


def back_up(visitor):
    visitor.get("/backups/")
    visitor.press("Back up this computer")
    confirm(visitor)


def confirm(visitor):
    if "Make the backup" in visitor.text:
        visitor.press("Make the backup")


def boxes(visitor, *wanted):
    rows = visitor.page.select(".choice")
    return [row.input["value"] for row in rows if any(one in words(row) for one in wanted)]


def snapshots():
    return memport.history().snapshots


@pytest.mark.parametrize(
    "drops", [[[november], [december]], [[december], [november]], [[december, november]]]
)
def test_exports_line_up_by_their_own_days_however_they_are_dropped(visitor, drops):
    for files in drops:
        drop(visitor, *(make() for make in files))
    later, earlier = map(words, visitor.page.select(".timeline > li"))
    assert "14 Nov 2026" in earlier and "first backup" in earlier
    assert "14 Dec 2026" in later and "1 forgotten 1 learned 1 changed" in later and SOUP in later
    visitor.press("Choose what to give back")
    assert [words(one) for one in visitor.page.select("del, ins")] == ["340", "610"]
    visitor.press("Get the paste", entry=boxes(visitor, SOUP))
    [paste] = visitor.page.select("pre")
    assert [line for line in paste.text.split("\n") if line.startswith("-")] == [f"- {SOUP}"]
    assert "Start import" in visitor.text
    visitor.press("Back to the backup")
    visitor.press("the backup before this one")
    assert "Scanned 340 of" in visitor.text


def test_the_same_export_again_makes_no_backup_and_none_names_the_uploads(visitor, home):
    drop(visitor, november())
    drop(visitor, november())
    assert "No new backup" in visitor.messages[0]
    drop(visitor, upload("AGENTS.md", "# Rules\n\nRun the tests first.\n"))
    manifests = [path.read_text("utf-8") for path in home.rglob("snapshot.json")]
    assert len(manifests) == 2
    assert not any(visitor.upload_folder.name + "/upload-" in one for one in manifests)
    visitor.press("AGENTS.md")
    visitor.press("Get the paste", entry=boxes(visitor, "Run the tests"))
    assert "Run the tests first." in visitor.page.pre.text


def test_a_bad_file_or_an_empty_machine_gets_a_message_and_no_backup(visitor):
    drop(visitor, upload("export.zip", NOVEMBER.read_bytes()[:200]))
    assert visitor.messages[0].startswith("export.zip: ")
    back_up(visitor)
    assert "No assistant keeps any memory" in visitor.messages[0]
    assert snapshots() == []


def test_a_bad_file_stops_no_other(visitor):
    visitor.post("/backups/files", files=[november(), upload("bad.zip", b"PK\3\4"), december()])
    assert visitor.messages[0].startswith("bad.zip: ")
    visitor.press("Make the backup")
    assert visitor.messages == ["Backed up 20 entries, in 2 backups."]
    assert [one.as_of for one in snapshots()] == ["2026-11-14", "2026-12-14"]


def test_a_backup_is_shown_then_made_then_undone(visitor, store):
    visitor.get("/backups/")
    visitor.press("Back up this computer")
    assert "4 entries" in visitor.text and snapshots() == []
    page = visitor.address
    visitor.press("Make the backup")
    assert len(snapshots()) == 1
    visitor.get(page)
    visitor.press("Go to Backups")
    visitor.press("Undo: Back up this computer")
    assert not list(memport.history().folder.iterdir())


def test_undoing_a_backup_leaves_earlier_ones_and_the_undo_before_it(visitor, store):
    back_up(visitor)
    drop(visitor, november())
    before = snapshots()
    forget(store, "tides")
    visitor.press("Restore this backup")
    visitor.press("Put back")
    drop(visitor, november(), december())
    visitor.press("Undo: Back up 2 files")
    assert snapshots() == before
    visitor.press("Undo: Put back")
    assert NOTES["tides"] not in texts(store)


def test_the_app_opens_on_memory_once_there_is_some(visitor, project):
    assert words(visitor.get("/").select_one("[aria-current=page]")) == "Move"
    make_store(store_of(project), NOTES)
    assert words(visitor.get("/").select_one("[aria-current=page]")) == "Memory"


def test_only_the_ticked_entries_go_back_and_that_can_be_undone(visitor, store):
    original = (store / "deploy.md").read_bytes()
    back_up(visitor)
    forget(store, "deploy")
    forget(store, "tides")
    edit(store / "MEMORY.md", "- The buoy is called Greta.\n", "")
    back_up(visitor)
    before = tree(store)
    visitor.press("Choose what to give back")
    visitor.press("Give back", entry=boxes(visitor, "release branch", "Greta"))
    assert tree(store) == before
    visitor.press("Give back")
    assert (store / "deploy.md").read_bytes() == original
    assert sorted(texts(store)) == sorted(
        [NOTES["deploy"], NOTES["depths"], "The buoy is called Greta."]
    )
    assert "(deploy.md)" in (store / "MEMORY.md").read_text("utf-8")
    visitor.press("Give back", entry=boxes(visitor, "release branch"))
    assert "There is nothing to change" in visitor.text
    visitor.press("Undo")
    assert tree(store) == before


def test_an_entry_that_is_lost_again_goes_back_again(visitor, store):
    back_up(visitor)
    for _ in range(2):
        forget(store, "deploy")
        visitor.get("/backups/")
        visitor.press("Claude Code · tides")
        visitor.press("Give back", entry=boxes(visitor, "release branch"))
        visitor.press("Give back")
        assert NOTES["deploy"] in texts(store)


def test_a_note_that_has_changed_is_replaced_only_when_asked(visitor, store):
    back_up(visitor)
    edit(store / "depths.md", "\n\nCharts are printed in Bergen every spring.", "")
    back_up(visitor)
    visitor.press("Choose what to give back")
    visitor.press("Give back", entry=boxes(visitor, "Bergen"))
    assert "In conflict" in visitor.text
    visitor.press("Use the backup’s version")
    visitor.press("Give back")
    assert [text for text in texts(store) if "metres" in text] == [NOTES["depths"]]


@pytest.mark.parametrize(
    "name", ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "../.claude/CLAUDE.md"]
)
def test_a_section_goes_back_to_its_instruction_file_and_leaves_the_rest(visitor, project, name):
    kept, lost = "# Tests\n\nRun them before you push.\n", "\n# Moorings\n\nTie up at pier nine.\n"
    write(project / ".gitignore", "CLAUDE.local.md\n")
    file = write(project / name, kept + lost)
    back_up(visitor)
    write(file, kept)
    back_up(visitor)
    visitor.press("Choose what to give back")
    visitor.press("Give back", entry=boxes(visitor, "pier nine"))
    visitor.press("Give back")
    assert file.read_text("utf-8").startswith(kept)
    assert "Tie up at pier nine." in file.read_text("utf-8")


def test_a_store_that_is_gone_is_named_and_comes_back_byte_for_byte(visitor, store, project):
    write(project / "AGENTS.md", "Run the tests.\n")
    before = tree(store)
    back_up(visitor)
    shutil.rmtree(store)
    back_up(visitor)
    assert "4 entries" in words(visitor.page.select_one(".vanished"))
    visitor.press("Claude Code · tides")
    visitor.press("Give back", entry=boxes(visitor, ""))
    visitor.press("Give back")
    assert tree(store) == before


def test_a_store_that_one_backup_left_out_is_not_called_forgotten(visitor, store, project):
    write(project / "AGENTS.md", "Run the tests.\n")
    back_up(visitor)
    write(project / "AGENTS.md", "Run the tests.\n\nThen push.\n")
    memport.backup("agents-md")
    visitor.get("/backups/")
    assert len(visitor.page.select(".timeline > li")) == 2
    assert not visitor.page.select(".forgotten, .vanished")


def test_all_that_is_missing_can_be_put_back(visitor, store):
    back_up(visitor)
    forget(store, "tides")
    learn(store, "oars", "The oars are in the shed.")
    visitor.press("Restore this backup")
    visitor.press("Put back")
    assert {NOTES["tides"], "The oars are in the shed."} <= set(texts(store))


def test_erased_text_goes_back_only_when_asked_for(visitor, store):
    back_up(visitor)
    memport.apply(memport.forget("The buoy is called Greta."))
    forget(store, "deploy")
    back_up(visitor)
    visitor.press("Choose what to give back")
    visitor.press("Give back", entry=boxes(visitor, ""))
    visitor.press("Give back")
    assert NOTES["deploy"] in texts(store) and "Greta" not in str(texts(store))
    visitor.press("Give back", entry=boxes(visitor, "Greta"))
    visitor.press("Also bring back")
    visitor.press("Give back")
    assert "The buoy is called Greta." in texts(store)


def test_a_secret_is_masked_on_every_page_and_goes_back_whole(visitor, store):
    learn(store, "key", f"The anemometer's token is {token()} until Whitsun.")
    back_up(visitor)
    visitor.press("Claude Code · tides")
    pages = [visitor.response.text]
    forget(store, "key")
    add_line(store, f"Weather feed: {token(1)}")
    back_up(visitor)
    pages.append(visitor.response.text)
    visitor.press("Choose what to give back")
    pages.append(visitor.response.text)
    visitor.press("Give back", entry=boxes(visitor, "anemometer"))
    pages.append(visitor.response.text)
    visitor.press("Give back")
    assert not any(secret in page for page in pages for secret in (token(), token(1)))
    assert token() in (store / "key.md").read_text("utf-8")


def test_a_damaged_backup_is_named_and_the_others_still_show(visitor, home):
    drop(visitor, november())
    [saved] = home.rglob("cooking.md")
    write(saved, "changed")
    drop(visitor, december())
    assert "The backup of 14 Nov 2026 is damaged" in visitor.text
    visitor.press("Claude.ai")
    assert "14 Nov 2026 is damaged" in visitor.text
    visitor.press("Everything in it")
    assert "Grows quinces" in visitor.text


def test_deleting_a_backup_can_be_undone(visitor, home):
    drop(visitor, november())
    folder = memport.history().folder
    before = tree(folder.rename(home / "kept"))
    (home / "kept").rename(folder)
    visitor.press("Delete")
    visitor.press("Delete the backup")
    assert snapshots() == [] and not list(folder.iterdir())
    visitor.press("Undo")
    if os.name == "posix":
        assert not any(path.stat().st_mode & 0o077 for path in (folder, *folder.rglob("*.*")))
    assert tree(folder.rename(home / "kept")) == before


def test_a_request_picks_only_among_the_backups_and_entries_that_there_are(visitor, store):
    back_up(visitor)
    visitor.press("Claude Code · tides")
    page = visitor.address
    visitor.press("Give back", entry=["99", "-1", "x"])
    assert visitor.messages == ["Tick at least one entry to give back."]
    visitor.get(page.replace("/0/", "/7/"), status=404)
    visitor.get("/backups/..%2F..%2Fetc/0/entries", status=404)


# A snapshot keeps claude-mem as an archive, which has no place to go back to.
@pytest.mark.parametrize("format", [name for name in TARGETS if name != "claude-mem"])
def test_an_entry_goes_back_to_a_store_of_any_format(visitor, home, format):
    kept, lost = memport.Entry("Give depths in metres."), memport.Entry("The buoy is called Greta.")
    dest, source = dest_for(format, home / "to"), source_for(format, home / "to")
    convert([kept, lost], format, dest)
    memport.backup(source, format=format)
    shutil.rmtree(home / "to")
    convert([kept], format, dest)
    memport.backup(source, format=format)
    visitor.get("/backups/")
    visitor.press("Choose what to give back")
    visitor.press("Give back", entry=boxes(visitor, "Greta"))
    visitor.press("Give back")
    assert sorted(texts(source, format=format)) == [kept.text, lost.text]


def test_no_message_about_a_file_speaks_of_a_command_line(visitor):
    locked = bytearray(NOVEMBER.read_bytes())
    locked[locked.index(b"PK\1\2") + 8] |= 1  # This flag says that a member has a password.
    given = {"a.png": b"\x89PNG\r\n\x1a\n" + bytes(64), "b.zip": bytes(locked), "c.txt": b""}
    drop(visitor, *(upload(*file) for file in given.items()))
    assert [message.partition(":")[0] for message in visitor.messages[:3]] == list(given)
    assert not re.search(r"(?i)--|`| -o|\bname\b", " ".join(visitor.messages))
