"""Backups in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect

import memport
from tests.helpers import edit, forget, learn, make_store, store_of, texts, tree, write
from tests.web.exports import NOVEMBER, SOUP, later_export

pytestmark = pytest.mark.clients


def press_by_keyboard(page, name, key="Enter"):
    """Reach a control with the Tab key alone, and press it."""
    page.wait_for_load_state()
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("(e => e.ariaLabel ?? e.innerText)(document.activeElement)").startswith(
            name
        ):
            return page.keyboard.press(key)
    pytest.fail(f"Tab does not reach {name}")


def test_two_exports_show_what_was_forgotten_and_give_a_paste(app, tmp_path):
    page = app.open("/backups/")
    app.look("backups-empty")
    files = page.locator("input[type=file]")
    files.set_input_files(NOVEMBER)
    app.shows("Nothing has been written yet")
    app.look("backups-preview")
    app.press("Make the backup")
    app.shows("Backed up 10 entries")
    files.set_input_files(write(tmp_path / "export.zip", NOVEMBER.read_bytes()[:200]))
    expect(page.get_by_role("alert")).to_contain_text("export.zip")
    app.look("backups-failing")
    later = later_export(learned="Grows quinces on the allotment")
    files.set_input_files(write(tmp_path / "claude-memory-2026-12-14.zip", later))
    app.press("Make the backup")
    app.shows("1 forgotten")
    app.look("backups-timeline")
    assert [one.as_of for one in memport.history().snapshots] == ["2026-11-14", "2026-12-14"]
    app.press("Choose what to give back")
    expect(page.get_by_role("button", name="Get the paste")).to_be_disabled()
    page.get_by_text(SOUP).click()
    page.reload()
    expect(page.locator("#ticked")).to_have_text("1 ticked")
    app.look("backups-changes")
    app.press("Get the paste")
    app.shows("Your paste")
    app.press("Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert SOUP in app.clipboard() and "quinces" not in app.clipboard()
    app.look("backups-paste")


def test_a_note_goes_back_to_its_store_by_keyboard_alone(app, project):
    notes = {
        "deploy": "Deploy from the **release** branch.",
        "tides": "Tables come from the harbour.",
    }
    store = make_store(store_of(project), notes, ["Keeps bees, hens and two goats."])
    original = (store / "deploy.md").read_bytes()
    page = app.open("/backups/")
    press_by_keyboard(page, "Back up this computer")
    app.shows("Nothing has been written yet")
    press_by_keyboard(page, "Make the backup")
    app.shows("Backed up 3 entries")
    forget(store, "deploy")
    forget(store, "tides")
    edit(store / "MEMORY.md", ", hens and two goats", " and hens")
    learn(store, "oars", "The oars are in the shed.")
    before = tree(store)
    press_by_keyboard(page, "Back up this computer")
    app.shows("Nothing has been written yet")
    press_by_keyboard(page, "Make the backup")
    app.shows("3 forgotten")
    press_by_keyboard(page, "Choose what to give back")
    app.shows("What happened between")
    press_by_keyboard(page, "Deploy", "Space")
    app.look("backups-store")
    press_by_keyboard(page, "Give back")
    app.shows("Nothing has been written yet")
    assert tree(store) == before
    app.look("backups-confirm")
    press_by_keyboard(page, "Give back")
    app.shows("Given back")
    assert (store / "deploy.md").read_bytes() == original and notes["tides"] not in texts(store)
    press_by_keyboard(page, "Undo")
    app.shows("Undone")
    assert tree(store) == before


def test_a_crowded_timeline_and_a_search_of_one_backup(app, home):
    animals = ["heron", "otter", "badger", "lapwing", "stoat", "curlew", "marten", "plover"]
    stores = []
    for animal in animals:
        (home / animal / ".git").mkdir(parents=True)
        facts = [f"The {animal} numbered {n} was seen at site{n}." for n in range(120)]
        stores.append(make_store(store_of(home / animal), {"café": "Meet at the café."}, facts))
    for day in range(13):
        learn(stores[0], f"day{day}", f"Count number {day} is done.")
        memport.backup()
    for store in stores[1:]:
        write(store / "MEMORY.md", "- [Café](café.md) — hook of café\n")
    memport.backup()
    page = app.open("/backups/")
    app.shows("120 forgotten")
    app.look("backups-crowded")
    app.press("Older backups")
    app.press("Claude Code · otter")
    page.get_by_label("Search this backup").fill("site11")
    page.get_by_label("Tick all").check()
    expect(page.locator("#ticked")).to_have_text("11 ticked")
    app.look("backups-search")
    page.get_by_label("Search this backup").fill("cafe")
    expect(page.locator("#ticked")).to_have_text("11 ticked, 11 hidden by the search")
    app.press("Give back")
    app.shows("Nothing has been written yet")
    app.press("Give back")
    app.shows("Given back")
    assert (
        len([text for text in texts(stores[1]) if "site11" in text])
        == len(texts(stores[1])) - 1
        == 11
    )


def test_a_vanished_store_comes_back_and_a_damaged_backup_is_deleted(app, home, project):
    store = make_store(store_of(project), {"tides": "Tables come from the harbour."})
    before = tree(store)
    memport.backup()
    shutil.rmtree(store)
    damaged = memport.backup(NOVEMBER).snapshot
    write(next(damaged.rglob("cooking.md")), "changed")
    memport.backup(write(home / "claude-memory-2026-12-14.zip", later_export()))
    page = app.open("/backups/")
    app.shows("14 Nov 2026 is damaged")
    app.look("backups-damaged")
    page.get_by_role("button", name="Delete").last.click()
    app.shows("Nothing has been written yet")
    app.look("backups-delete")
    app.press("Delete the backup")
    app.shows("The backup is deleted")
    assert not damaged.exists()
    app.press("Restore this backup")
    app.shows("Nothing has been written yet")
    app.press("Put back")
    app.shows("What was missing is back")
    assert tree(store) == before
