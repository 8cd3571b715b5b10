"""Memory in a real browser."""

import pytest
from playwright.sync_api import expect

from memport.secrets import MASK
from tests.helpers import all_text, edit, texts, token, tree
from tests.web import scenes

pytestmark = pytest.mark.clients


def search(app, words):
    app.page.get_by_role("searchbox").fill(words)
    return app.page.locator("#results li")


def tab_to(page, name):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.innerText").startswith(name):
            return
    pytest.fail(f"the keyboard does not reach {name}")


def test_an_empty_machine(app):
    app.open("/memory/")
    app.shows("No memory on this computer yet")
    app.look("memory-empty")


def test_the_search_covers_every_store_and_survives_back(app, home, project):
    scenes.usual(home, project)
    page = app.open("/memory/")
    app.shows("85% full")
    app.look("memory-usual")
    expect(search(app, "CAFE lei")).to_have_count(2)
    expect(page.locator("mark").first).to_have_text("café")
    expect(search(app, "eith")).to_have_count(0)
    app.shows("No entry has these words")
    expect(search(app, "beans")).to_have_count(20)
    app.press("Show more")
    expect(page.locator("#results li")).to_have_count(40)
    results = search(app, "deploy")
    expect(results).to_have_count(4)
    app.look("memory-search")
    results.first.click()
    app.shows("Copies")
    app.look("memory-entry")
    page.go_back()
    expect(results).to_have_count(4)


def test_an_entry_is_edited_by_keyboard_alone_and_keeps_its_secret(app, home, project):
    store = scenes.failing(home, project)
    before = tree(home)
    page = app.open("/memory/")
    expect(search(app, "pier camera")).to_have_count(1)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    app.shows("Copies")
    tab_to(page, "Edit")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Text")).to_have_value(f"The pier camera needs {MASK} to start.")
    app.look("memory-edit")
    page.keyboard.press("Control+End")
    page.keyboard.type(" Ask Ann.")
    tab_to(page, "See what changes")
    page.keyboard.press("Enter")
    app.shows("Nothing has been written yet")
    assert token() not in page.content()
    tab_to(page, "Save")
    page.keyboard.press("Enter")
    app.shows("The entry is saved")
    assert f"The pier camera needs {token()} to start. Ask Ann." in texts(store)
    app.press("Undo")
    app.shows("Undone")
    assert tree(home) == before


def test_an_entry_is_forgotten_with_its_copy(app, home, project):
    scenes.usual(home, project)
    app.open("/memory/")
    search(app, "refreshed").first.click()
    app.press("Forget everywhere")
    app.shows("Nothing has been written yet")
    app.look("memory-forget")
    app.press("Forget it")
    app.shows("The entry is forgotten")
    assert scenes.FEED not in all_text(home)
    app.look("memory-store")


def test_a_crowded_machine_shows_the_cut(app, home, project):
    scenes.crowded(home, project)
    app.open("/memory/")
    app.shows("Too full")
    app.look("memory-crowded")
    app.press("Too full")
    app.press("Show what is past the cut")
    app.shows("Show all entries")
    expect(app.page.locator("article")).to_have_count(64)
    app.look("memory-cut")


def test_what_cannot_be_edited_says_why(app, home, project):
    store = scenes.failing(home, project)
    page = app.open("/memory/")
    search(app, "likes maps").first.click()
    app.shows("Codex writes this file itself")
    app.look("memory-fixed")
    page.go_back()
    search(app, "pier").first.click()
    app.press("Edit")
    page.get_by_label("Text").fill("My own words.")
    edit(store / "pier.md", "camera", "light")
    app.press("See what changes")
    expect(page.get_by_label("Your text")).to_have_value("My own words.")
    app.look("memory-gone")
    assert "My own words." not in all_text(home)
