"""Check-up in a real browser."""

import pytest
from playwright.sync_api import expect

import memport
from tests.helpers import forget, make_store, run, store_of, texts, write
from tests.web import scenes

pytestmark = pytest.mark.clients


def test_a_conflict_is_settled_and_the_sync_carries_the_choice(app, home, project):
    store = scenes.failing(home, project)
    page = app.open("/checkup/")
    expect(page.locator(".problem")).to_have_count(6)
    app.look("checkup-failing")
    page.locator(".side", has_text="weekend").get_by_role("button").click()
    app.press("Make these changes")
    expect(page.locator(".problem")).to_have_count(5)
    app.press("Sync routes")
    app.press("Sync now")
    app.shows("Nothing has been written yet")
    app.look("checkup-sync")
    app.press("Sync now")
    app.shows("The sync is done")
    assert "Never deploy at the weekend." in (store / "deploy.md").read_text("utf-8")


def test_room_is_made_in_a_crowded_index(app, home, project):
    store = scenes.crowded(home, project)
    before = sorted(texts(store))
    app.open("/checkup/")
    app.shows("more than the assistant reads")
    app.look("checkup-crowded")
    app.press("Make room")
    app.press("Make these changes")
    app.shows("All is well")
    app.look("checkup-well")
    assert len((store / "MEMORY.md").read_text("utf-8").splitlines()) < 200
    assert sorted(texts(store)) == before


def test_routes_are_added_and_run(app, home, project):
    make_store(store_of(project), {"deploy": scenes.DEPLOY})
    (home / ".codex").mkdir()
    (home / "Dropbox").mkdir()
    page = app.open("/checkup/routes")
    app.shows("No routes yet")
    app.look("routes-empty")
    page.get_by_role("link", name="Add a route").click()
    page.get_by_label("From").select_option(label="Claude Code")
    page.locator("[name=to]").select_option(label="Codex")
    app.look("routes-new")
    app.press("Add this route")
    app.shows("Nothing has been written yet")
    app.look("routes-confirm")
    app.press("Add the route")
    app.press("Add This computer")
    app.press("Add the route")
    app.shows("Route 2")
    app.look("routes-usual")
    app.press("Sync now")
    app.shows("Nothing has been written yet")
    app.press("Sync now")
    app.shows("The sync is done")
    assert texts("codex") == [scenes.DEPLOY]
    assert list((home / "Dropbox/memport").rglob("*.json"))


def test_routes_that_need_a_person(app, home, project):
    store = make_store(store_of(project), {f"n{n}": f"Note {n}." for n in range(9)})
    run("sync", "add", "claude-code", "--to", "codex")
    run("sync", "add", "claude-code", "--to", "agents-md")
    memport.apply(memport.sync())
    for n in range(8):
        forget(store, f"n{n}")
    write(project / "AGENTS.md", "<!-- memport:begin -->\n")
    app.open("/checkup/routes")
    app.shows("Not working")
    app.look("routes-failing")
    app.press("Sync now")
    app.press("Allow these removals")
    app.shows("Removed")
    app.press("Sync now")
    app.shows("Up to date")
    assert texts("codex") == ["Note 8."]
