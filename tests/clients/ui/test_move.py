"""Move in a real browser, judged by the clipboard and the files on disk."""

import json

import pytest
from playwright.sync_api import expect

import memport
from memport.disk.journal import Journal
from tests.helpers import all_text, make_store, store_of, texts, token, tree, write
from tests.web.moving import FACTS, REPLY, many_facts

pytestmark = pytest.mark.clients


def row(page, text):
    return page.locator(".item", has_text=text)


def tab_to(page, name):
    """Press Tab until the control with the focus has some words in its name."""
    focused = "(({labels, ariaLabel, textContent}) => ariaLabel ?? labels?.[0]?.textContent ?? textContent)(document.activeElement)"
    page.wait_for_load_state()
    for _ in range(80):
        page.keyboard.press("Tab")
        if name in page.evaluate(focused) and page.evaluate(
            "document.activeElement != document.body"
        ):
            return
    pytest.fail(f"The keyboard does not reach {name!r}")


def test_from_one_chat_product_to_another_and_what_did_not_arrive(app):
    page = app.open()
    app.look("move-empty")
    app.press("ChatGPT")
    app.press("Copy the request")
    app.shows("Copied")
    assert app.clipboard() == memport.prompt("chatgpt").text
    page.get_by_label("Paste the whole reply here").fill(REPLY)
    app.look("move-ask")
    app.press("Read the reply")
    expect(page.locator(".item").first).to_contain_text("asthma")
    expect(page.locator("section", has_text="Said more than once").locator(".item")).to_have_count(
        2
    )
    row(page, "asthma").get_by_role("checkbox").uncheck()
    app.look("move-review")
    row(page, "hurdy-gurdy").get_by_role("button").click()
    page.get_by_role("textbox", name="Text").fill("Plays the fiddle in a folk trio.")
    app.press("Continue")
    app.shows("Where should it go?")
    app.look("move-to")
    app.press("Claude.ai")
    app.shows("Paste 1 of 2")
    app.look("move-paste")
    app.press("Copy this paste")
    app.shows("Copied")
    sent = texts(app.clipboard().encode())
    assert "Plays the fiddle in a folk trio." in sent and "asthma" not in "".join(sent)
    app.press("Next paste")
    app.press("Check what arrived")
    app.shows("Check what arrived in Claude.ai")
    app.look("move-check")
    kept = "".join(f"- {text}\n" for text in sent if "Mossgate" not in text)
    page.get_by_label("Paste the whole reply here").fill(kept)
    app.press("Compare")
    app.shows("1 entry did not arrive")
    app.look("move-missing")
    app.press("Get a paste of just these")
    app.press("Copy this paste")
    app.shows("Copied")
    assert texts(app.clipboard().encode()) == [fact for fact in FACTS if "Mossgate" in fact]
    app.press("Check again")
    page.get_by_label("Paste the whole reply here").fill(app.clipboard())
    app.press("Compare")
    app.shows("Everything arrived")
    app.look("move-arrived")


def test_by_keyboard_alone_into_this_computer_and_back(app, home):
    page = app.open()

    def enter(name, then):
        tab_to(page, name)
        page.keyboard.press("Enter")
        app.shows(then)

    enter("ChatGPT", "Copy this request")
    tab_to(page, "Paste the whole reply here")
    page.keyboard.insert_text(REPLY)
    enter("Read the reply", "8 of 8 ticked")
    tab_to(page, "Move: Was diagnosed")
    page.keyboard.press("Space")
    enter("Edit: Plays", "Cancel")
    page.keyboard.press("Control+A")
    page.keyboard.type("Plays the fiddle.")
    enter("Save", "Corrected")
    enter("Continue", "Where should it go?")
    enter("Choose one anyway", "Claude Code")
    enter("Claude Code", "In all your projects")
    app.look("move-place")
    enter("Show the changes", "Nothing has been written yet")
    app.look("move-changes")
    assert tree(home) == {}
    enter("Add to Claude Code", "Moved to Claude Code")
    app.look("move-done")
    written = (home / ".claude/CLAUDE.md").read_text("utf-8")
    assert "Plays the fiddle." in written and "asthma" not in written
    enter("Undo: Move memory to Claude Code", "Undone")
    assert tree(home) == {}


def test_a_reload_and_going_back_lose_nothing(app):
    page = app.open("/move/from/chat/chatgpt")
    with page.expect_response("**/move/typed"):
        page.get_by_label("Paste the whole reply here").fill(REPLY)
    page.reload()
    expect(page.get_by_label("Paste the whole reply here")).to_have_value(REPLY)
    app.press("Read the reply")
    row(page, "asthma").get_by_role("checkbox").uncheck()
    row(page, "That is all I have").get_by_role("checkbox").check()
    row(page, "Mossgate").get_by_role("button").click()
    with page.expect_response(lambda response: "Half typed" in (response.request.post_data or "")):
        page.get_by_role("textbox", name="Text").fill("Half typed")
    page.reload()
    expect(page.get_by_role("textbox", name="Text")).to_have_value("Half typed")
    app.look("move-edit")
    app.press("Continue")
    app.shows("8 entries will move")
    page.go_back()
    expect(row(page, "asthma").get_by_role("checkbox")).not_to_be_checked()
    expect(row(page, "That is all I have").get_by_role("checkbox")).to_be_checked()
    expect(row(page, "Half typed")).to_contain_text("Corrected")


def test_dropped_files_become_an_archive_despite_a_bad_one(app, tmp_path):
    page = app.open("/move/")
    files = {
        "reply.txt": REPLY,
        "boats.md": "- Owns a kayak.\n- Rows a yawl.\n",
        "cut.json": '{"a": [',
    }
    dropped = page.evaluate_handle(
        """(files) => {
            const transfer = new DataTransfer();
            for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
            return transfer;
        }""",
        files,
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})
    expect(page.get_by_role("alert")).to_contain_text("cut.json")
    app.look("move-failing")
    page.locator("input[type=file]").set_input_files(
        write(tmp_path / "more.txt", "- Reads at night.\n")
    )
    app.shows("11 of 11 ticked")
    app.press("Continue")
    app.press("Archive")
    app.shows("Your archive is ready")
    app.look("move-download")
    with page.expect_download() as download:
        app.press("Download")
    saved = json.loads(download.value.path().read_text("utf-8"))
    assert {"Owns a kayak.", "Reads at night.", *FACTS} <= {one["text"] for one in saved["entries"]}


def test_a_store_is_shown_as_text_and_a_changed_file_is_not_overwritten(app, project):
    notes = {
        "deploy": f"The deploy token is {token()}\n\n1. Run `make ship`\n2. Watch **both** gauges",
        "markup": "<img src=x onerror='window.hacked = 1'> and C:\\tides\\__init__.py",
    }
    make_store(store_of(project), notes, ["Depths are in metres."])
    agents = write(project / "AGENTS.md", "# Tides\n\n- Run the tests.\n")
    page = app.open("/move/")
    app.press("On this computer")
    page.get_by_label("Claude Code").check()
    app.look("move-computer")
    app.press("Add and review")
    app.shows(notes["markup"])
    app.look("move-review-notes")
    assert token() not in page.content() and page.evaluate("window.hacked") is None
    app.press("Continue")
    app.press("AGENTS.md")
    app.press("Show the changes")
    app.shows("Nothing has been written yet")
    write(agents, "# Tides\n\n- Run the tests twice.\n")
    app.press("Add to AGENTS.md")
    app.shows("nothing was written")
    app.look("move-changed")
    assert agents.read_text("utf-8") == "# Tides\n\n- Run the tests twice.\n"
    app.press("Add to AGENTS.md")
    app.shows("Moved to AGENTS.md")
    assert "twice" in all_text(project) and "Depths are in metres." in all_text(project)
    assert token() not in all_text(project)


def test_ten_thousand_entries_are_searched_and_ticked_by_what_matches(app, tmp_path):
    reply = REPLY.replace("## Projects\n", many_facts(10_000) + "## Projects\n")
    page = app.open("/move/")
    page.locator("input[type=file]").set_input_files(write(tmp_path / "reply.txt", reply))
    app.shows("10,008 of 10,008 ticked")
    app.look("move-crowded")
    assert page.locator(".item").count() < 200
    page.get_by_role("searchbox").fill("cafe TROMSO")
    expect(page.locator(".item mark")).to_have_text(["Tromsø", "Café"])
    page.get_by_role("searchbox").fill("zebra")
    app.shows("Nothing matches")
    page.get_by_role("searchbox").fill("notebook")
    app.press("Untick these")
    page.get_by_role("searchbox").fill("notebook 9999")
    row(page, "9999").get_by_role("checkbox").check()
    app.press("Continue")
    app.shows("9 entries will move")
    app.press("Gemini")
    app.shows("notebook 9999")


def test_a_machine_with_no_memory_says_so(app):
    app.open("/move/")
    app.press("On this computer")
    app.shows("No memory was found on this computer")
    app.look("move-computer-empty")


def test_long_work_shows_its_progress_and_goes_on_by_itself(app, project):
    store = make_store(store_of(project), {"units": "Depths are in metres."})
    page = app.open("/move/")
    app.press("On this computer")
    app.press("Add and review")
    app.press("Continue")
    page.get_by_text("Other assistants").click()
    app.look("move-to-all")
    app.press("AGENTS.md")
    app.press("Show the changes")
    app.shows("Nothing has been written yet")
    with Journal(memport.Machine.current().state_folder).locked():
        app.press("Add to AGENTS.md")
        expect(page.get_by_role("progressbar")).to_be_visible()
        app.screenshot("working")
    app.shows("Moved to AGENTS.md")
    assert texts(store)[0] in all_text(project)


def test_a_second_tab_follows_the_ticks_and_a_reload_keeps_an_open_correction(app):
    page = app.open("/move/from/chat/chatgpt")
    page.get_by_label("Paste the whole reply here").fill(REPLY)
    app.press("Read the reply")
    app.shows("8 of 8 ticked")
    other = page.context.new_page()
    other.goto(page.url)
    row(other, "asthma").get_by_role("checkbox").uncheck()
    expect(row(page, "asthma").get_by_role("checkbox")).not_to_be_checked()
    other.close()
    row(page, "hurdy-gurdy").get_by_role("button").click()
    with page.expect_response(lambda answer: "fiddle" in (answer.request.post_data or "")):
        page.get_by_role("textbox", name="Text").fill("Plays the fiddle.")
    page.reload()
    expect(page.get_by_role("textbox", name="Text")).to_have_value("Plays the fiddle.")
