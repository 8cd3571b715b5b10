"""The pages of Memory."""

import pytest

from memport.secrets import MASK
from tests.helpers import all_text, edit, learn, note, run, texts, token, tree, write
from tests.web import scenes
from tests.web.scenes import DEPLOY, FEED
from tests.web.visitor import words


@pytest.fixture
def store(home, project):
    return scenes.usual(home, project)


def search_index(visitor):
    return visitor.client.get(visitor.url("/memory/entries.json"))


def open_entry(visitor, text, product="Claude Code"):
    shelves = (one for one in search_index(visitor).json if one["product"] == product)
    key = next(row[0] for shelf in shelves for row in shelf["entries"] if text in row[3])
    return visitor.get(f"/memory/entries/{key}")


def test_an_empty_machine_points_to_move(visitor):
    visitor.get("/memory/")
    assert "No memory on this computer yet" in visitor.text


def test_stores_are_listed_by_project(visitor, store):
    sections = visitor.get("/memory/").select("#projects section")
    listed = {words(one.h2.span): [words(name) for name in one("strong")] for one in sections}
    assert listed["garden"] == ["Claude Code"]
    assert {"Claude Code", "Codex", "AGENTS.md"} <= set(listed["tides"])
    assert "CLAUDE.md" in listed["Everywhere"]
    assert "85% full" in visitor.text


def test_a_store_marks_what_is_past_the_cut(visitor, home, project):
    store = scenes.crowded(home, project, notes=200)
    open_entry(visitor, FEED)
    visitor.press("Claude Code · tides")
    assert "4 entries here are past the cut" in visitor.text
    assert "Page 1 of 3" in visitor.text
    page = visitor.press("Show what is past the cut")
    shown = [words(one.select_one(".text")).split()[1] for one in page.select("article")]
    assert shown == ["196", "197", "198", "199"]
    assert "gauge-196" in (store / "MEMORY.md").read_text("utf-8").splitlines()[200]


def test_an_entry_links_to_its_copies_and_to_other_notes(visitor, store):
    open_entry(visitor, "café")
    visitor.press("deploys")
    assert "Never deploy on a Friday." in visitor.text
    visitor.press("Codex · tides A copy")
    assert "Claude Code · tides The original" in visitor.text


def test_an_edit_is_shown_first_then_saved_and_undone(visitor, store, home):
    before = tree(home)
    open_entry(visitor, "Friday")
    assert visitor.press("Edit").textarea.text.removeprefix("\n") == DEPLOY
    new = DEPLOY.replace("Friday", "Sunday").replace("\n", "\r\n")
    visitor.press("See what changes", text=new, kind="reference")
    assert tree(home) == before
    assert "Sunday" in visitor.press("Cancel").textarea.text
    visitor.press("See what changes", text=new, kind="reference")
    visitor.press("Save")
    assert "Never deploy on a Sunday." in visitor.text
    assert words(visitor.page.select_one(".kind")) == "Reference"
    assert [name for name, data in tree(home).items() if data != before[name]] == [
        (store / "deploy.md").relative_to(home).as_posix()
    ]
    visitor.press("Undo")
    assert tree(home) == before


def test_no_page_shows_a_secret_or_runs_markup_and_saving_keeps_the_secret(visitor, store):
    learn(store, "pier", f"<script>x()</script> needs {token()}.", description=f"Key {token()}")
    pages = [search_index(visitor).text]
    open_entry(visitor, "needs")
    pages.append(visitor.response.text)
    for step in ("Claude Code · tides", "Open Pier", "Edit"):
        assert not visitor.press(step).main.find("script")
        pages.append(visitor.response.text)
    visitor.press("See what changes", text=f"The camera needs {MASK}.")
    assert token() not in "".join([*pages, visitor.response.text])
    visitor.press("Save")
    assert f"The camera needs {token()}." in texts(store)


@pytest.mark.parametrize("changes_after", ["Edit", "See what changes"])
def test_a_changed_entry_is_not_overwritten_and_the_typing_is_kept(visitor, store, changes_after):
    open_entry(visitor, "Friday")
    for step in ("Edit", "See what changes", "Save"):
        page = visitor.press(step, text="My own words.")
        if "has changed or gone" in visitor.text:
            break
        if step == changes_after:
            edit(store / "deploy.md", "Friday", "Monday")
    assert page.textarea.text.strip() == "My own words."
    assert DEPLOY.replace("Friday", "Monday") in texts(store)


def test_a_refused_edit_says_why_and_keeps_the_typing(visitor, store):
    open_entry(visitor, "make test", "AGENTS.md")
    assert not visitor.press("Edit").select("select")
    page = visitor.press("See what changes", text="Run it.\n\n## More\n\nLint.")
    assert "without touching other entries" in visitor.messages[0]
    assert "## More" in page.textarea.text


def test_a_generated_entry_says_why_it_cannot_be_edited(visitor, home, project):
    scenes.failing(home, project)
    page = open_entry(visitor, "Likes maps", "Codex")
    assert "Codex writes this file itself" in visitor.text
    assert not page.select("main .button")


def test_removing_takes_one_entry_and_forgetting_takes_its_copies_too(visitor, store, home):
    open_entry(visitor, FEED)
    visitor.press("Remove only here")
    visitor.press("Remove it")
    assert (FEED in texts(store), FEED in texts("codex")) == (False, True)
    visitor.press("Undo")
    open_entry(visitor, FEED)
    visitor.press("Forget everywhere")
    assert "--" not in words(visitor.page.select_one(".notes"))
    visitor.press("Forget it")
    assert FEED not in all_text(home)


def test_forgetting_can_clear_the_backups_too(visitor, store, home):
    run("backup")
    open_entry(visitor, FEED)
    visitor.press("Forget everywhere")
    visitor.press("Erase it from backups too")
    assert "cannot be undone" in visitor.text
    visitor.press("Forget it")
    assert not [
        one for one in home.rglob("*") if one.is_file() and FEED.encode() in one.read_bytes()
    ]


def test_a_key_that_names_nothing_gets_a_message(visitor, store):
    for address in ("entries/0", "entries/0/edit", "stores/..%5C..%5Cetc"):
        visitor.get(f"/memory/{address}")
        assert "has changed or gone" in visitor.text


def test_a_notes_captions_are_edited_and_its_old_address_still_leads_to_it(visitor, store):
    open_entry(visitor, "Friday")
    address = visitor.address
    fields = {one["name"]: one["value"] for one in visitor.press("Edit").select("main input")}
    assert fields == {
        "title": "Deploy",
        "description": "How a release goes out",
        "hook": "hook of deploy",
    }
    visitor.press("See what changes", text=DEPLOY, title="Ship", description="How", hook="when")
    visitor.press("Save")
    assert "- [Ship](deploy.md) — when\n" in (store / "MEMORY.md").read_text("utf-8")
    assert "release" not in all_text(store)
    assert words(visitor.get(address).h1) == "Ship"
    assert "Summary: How Its line in the index: when" in visitor.text


def test_editing_a_copy_says_what_goes_back_and_leads_to_the_original(visitor, store):
    open_entry(visitor, "Friday", "Codex")
    visitor.press("Edit")
    assert "carries new text back, but nothing else" in visitor.text
    visitor.press("edit the original in Claude Code")
    assert "Codex · tides A copy" in visitor.text


def test_a_note_that_no_index_lists_is_marked(visitor, store):
    write(store / "stray.md", note("stray", "Nothing points here."))
    open_entry(visitor, "Friday")
    [marked] = visitor.press("Claude Code · tides").select(".unloaded")
    assert words(marked).startswith("Not in the index stray")


def test_a_budget_that_projects_share_shows_once(visitor, store, home):
    facts = "".join(f"- Report {n} has its totals at the bottom.\n" for n in range(300))
    write(home / ".codex/memories_v2/memory_summary.md", f"v1\n\n## User preferences\n\n{facts}")
    visitor.get("/memory/")
    assert visitor.text.count("Too full") == 1
    visitor.get("/checkup/")
    assert "Codex · tides" not in visitor.text and "ask Codex to forget" in visitor.text
    visitor.press("Show what is past the cut")
    assert "Report 150 " in visitor.text and "Report 0 " not in visitor.text
