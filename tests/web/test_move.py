"""Move, from the first paste to the check of what arrived."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest

import memport
from memport import limits
from memport.causes import Cause
from memport.web.cause_words import WORDING
from tests.helpers import (
    FIXTURES,
    all_text,
    make_store,
    note,
    sample,
    store_of,
    texts,
    token,
    tree,
    write,
)
from tests.web.moving import FACTS, REPLY, many_facts
from tests.web.visitor import upload, words

JARGON = re.compile(r"(?<![\w!<-])--[a-z]|`memport |claude-(?:ai|code|md)|agents-md|upload-")


def paste(visitor, text=REPLY):
    visitor.get("/move/")
    visitor.press("ChatGPT")
    visitor.press("Read the reply", text=text)


def drop(visitor, **files):
    visitor.get("/move/")
    given = [upload(name.replace("_", "."), content) for name, content in files.items()]
    visitor.post("/move/", files=given)


def items(visitor):
    return [item for cluster in visitor.send("/move/review/items")["clusters"] for item in cluster]


def item(visitor, part):
    return next(one for one in items(visitor) if part in one["text"])


def ticked(visitor):
    return [one["text"] for one in items(visitor) if one["ticked"]]


def tick(visitor, part, is_ticked):
    visitor.send("/move/review/tick", ids=[item(visitor, part)["id"]], ticked=is_ticked)


def correct(visitor, part, status=200, kind=None, **wording):
    old = item(visitor, part)
    given = {"id": old["id"], "wording": wording, "kind": kind or old["kind"]}
    return visitor.send("/move/review/correct", status, **given)


def pastes(visitor, product="Claude.ai"):
    visitor.get("/move/to")
    visitor.press(product)
    found = [visitor.page.select_one("#paste").text]
    while "Next paste" in visitor.text:
        found.append(visitor.press("Next paste").select_one("#paste").text)
    return found


def archive(visitor):
    visitor.get("/move/to")
    visitor.press("Archive")
    visitor.press("Download")
    return memport.read(visitor.response.data).entries


def show_changes(visitor, assistant, place):
    visitor.get("/move/to")
    visitor.press(assistant)
    [chosen] = [one.input for one in visitor.page.select(".options label") if place in words(one)]
    visitor.press("Show the changes", place=chosen["value"])


def add_store(visitor):
    visitor.get("/move/")
    visitor.press("On this computer")
    visitor.press(
        "Add and review", store=[one["value"] for one in visitor.page.select("[name=store]")]
    )


def test_each_product_shows_its_own_prompt(visitor):
    visitor.get("/")
    visitor.press("Claude.ai")
    assert visitor.page.select_one("#prompt").text == memport.prompt("claude-ai").text
    assert "Export memory" in visitor.text
    visitor.get("/move/from/chat/html", status=404)


def test_the_review_marks_what_is_sensitive_repeated_and_skipped(visitor):
    paste(visitor)
    clusters = visitor.send("/move/review/items")["clusters"]
    assert sorted(ticked(visitor)) == sorted(FACTS)
    assert item(visitor, "asthma")["sensitive"] == "health"
    assert [[one["text"] for one in cluster] for cluster in clusters if cluster[1:]] == [
        ["The user is vegetarian.", "Is vegetarian."]
    ]
    assert item(visitor, "Let me know if you would like anything changed.")["skipped"] == "chatter"


def test_the_paste_has_what_was_ticked_corrected_and_kept(visitor):
    paste(visitor)
    tick(visitor, "asthma", False)
    tick(visitor, "Here is everything", True)
    correct(visitor, "hurdy-gurdy", text="Call me Zephyr.", kind="instruction")
    memory, instructions = pastes(visitor)
    assert "asthma" not in memory and "hurdy" not in memory
    assert "Here is everything I have stored about you." in memory
    assert "Call me Zephyr." in instructions
    assert "Settings › Instructions" in visitor.text


def test_unticking_one_of_two_wordings_keeps_the_other(visitor):
    paste(visitor)
    tick(visitor, "The user is vegetarian.", False)
    assert "Is vegetarian." in pastes(visitor)[0]


def test_a_paste_is_made_again_after_a_change_and_its_place_is_kept_otherwise(visitor):
    paste(visitor)
    pastes(visitor)
    visitor.get("/move/to")
    visitor.press("Claude.ai")
    assert "Paste 2 of 2" in visitor.text
    tick(visitor, "asthma", False)
    visitor.get("/move/take")
    assert "Paste 1 of 2" in visitor.text and "asthma" not in visitor.text


def test_every_entry_is_in_one_of_many_pastes(visitor):
    paste(visitor, many_facts(150))
    every = pastes(visitor, "ChatGPT")
    assert len(every) > 3
    assert [n for n in range(150) if f"notebook {n} " not in "".join(every)] == []


def test_what_did_not_arrive_gets_a_paste_of_its_own(visitor):
    paste(visitor)
    tick(visitor, "asthma", False)
    pastes(visitor)
    visitor.press("Check what arrived")
    arrived = [fact for fact in FACTS if "Mossgate" not in fact and "asthma" not in fact]
    visitor.press("Compare", text="".join(f"- {fact}\n" for fact in arrived))
    assert words(visitor.page.h1) == "1 entry did not arrive"
    again = visitor.press("Get a paste of just these").select_one("#paste").text
    assert texts(again.encode()) == ["Building Mossgate, a booking tool for climbing walls."]
    visitor.press("Check again")
    visitor.press("Compare", text=again)
    assert words(visitor.page.h1) == "Everything arrived"


def test_a_move_to_this_computer_is_shown_written_and_undone(visitor, home):
    paste(visitor)
    show_changes(visitor, "Claude Code", "In all your projects")
    assert str(Path("~/.claude/CLAUDE.md")) in visitor.text and not (home / ".claude").exists()
    visitor.press("Add to Claude Code")
    assert "Plays the hurdy-gurdy" in (home / ".claude/CLAUDE.md").read_text("utf-8")
    assert not JARGON.search(visitor.text)
    visitor.press("Undo: Move memory to Claude Code")
    assert tree(home) == {}
    assert "Moved to" not in words(visitor.get("/move/done"))


def test_the_users_own_claude_md_counts_as_claude_codes_memory(visitor, home, project):
    def offered_first():
        page = visitor.get("/move/to")
        links = [one for one in page.select("a.tile") if not one.find_parent("details")]
        return [one["href"].rpartition("/")[2] for one in links]

    write(home / ".claude/CLAUDE.md", "- Use metres.\n")
    paste(visitor)
    assert offered_first() == ["claude-code"]
    write(project / "CLAUDE.md", "- Use make.\n")
    assert offered_first() == ["claude-code", "claude-md"]


def test_every_assistant_that_is_offered_takes_a_move(visitor, home):
    paste(visitor, "- Prefers tabs to spaces.\n- Works from Tromsø.\n")
    for link in visitor.get("/move/to").select("a.tile"):
        visitor.get(link["href"])
        visitor.press("Show the changes")
        assert visitor.messages == [] and "Entries" in visitor.text, link["href"]
        assert not JARGON.search(
            " ".join(map(words, visitor.page.select("summary .muted, .notes")))
        )


def test_personal_entries_go_to_a_shared_file_only_when_asked(visitor, project):
    paste(visitor)
    show_changes(visitor, "AGENTS.md", "Only in tides")
    assert "shared through git" in visitor.text and not JARGON.search(visitor.text)
    assert not visitor.page.select("ins")
    visitor.press("Add the personal entries anyway")
    visitor.press("Add to AGENTS.md")
    assert "asthma" in all_text(project)


def test_a_store_moves_as_corrected_and_stays_as_it_was(visitor, home, project):
    store = make_store(store_of(project), {"units": "Depths are in feet.", "pay": "Ask Ola."})
    before = tree(store)
    add_store(visitor)
    tick(visitor, "Ask Ola", False)
    correct(visitor, "feet", text="Depths are in metres.", description="How deep")
    show_changes(visitor, "AGENTS.md", "Each entry in its own project")
    visitor.press("Add to")
    assert "metres" in all_text(project)
    assert not re.search("feet|Ola|About units", all_text(project))
    assert tree(store) == before


def test_a_corrected_note_is_not_copied_as_its_file_was(visitor, project):
    index = "- [Units](units.md) — depths\n- [Boat](boat.md) — the boat\n"
    drop(
        visitor,
        MEMORY_md=index,
        units_md=note("units", "In feet."),
        boat_md=note("boat", "A yawl."),
    )
    assert sorted(ticked(visitor)) == ["A yawl.", "In feet."]
    correct(visitor, "feet", text="In metres.", kind="reference")
    show_changes(visitor, "Claude Code", "Only in tides")
    visitor.press("Add to")
    written = {one.text: one.kind for one in memport.read(store_of(project)).entries}
    assert written == {"In metres.": "reference", "A yawl.": "project"}
    assert "type: reference" in (store_of(project) / "units.md").read_text("utf-8")


def test_another_projects_entries_come_only_when_asked(visitor, project):
    entries = [memport.Entry(f"Ship on {day}.", project=day) for day in ("Monday", "Friday")]
    [saved] = memport.plan(memport.Memory(entries), "memport").outputs
    drop(visitor, saved_json=saved.text)
    show_changes(visitor, "Claude Code", "Only in tides")
    assert "different project" in visitor.text and not visitor.page.select("ins")
    visitor.press("Add other projects' entries too")
    visitor.press("Add to")
    assert sorted(texts(store_of(project))) == ["Ship on Friday.", "Ship on Monday."]


def test_a_secret_is_never_shown_and_an_edit_keeps_it(visitor):
    paste(visitor, f"- The deploy token is {token()} for now.\n- Likes tea.\n")
    shown = item(visitor, "deploy")
    assert token() not in json.dumps(items(visitor)) and shown["hasSecret"]
    answer = correct(visitor, "deploy", text=shown["text"].replace("now", "good"))
    assert token() not in json.dumps(answer) + pastes(visitor)[0]
    assert archive(visitor)[0].text == f"The deploy token is {token()} for good."


def test_an_edit_that_would_expose_a_secret_is_refused(visitor):
    paste(visitor, "- The wifi password is Tr0ub4dor&3x\n- Likes tea.\n")
    bare = item(visitor, "wifi")["text"].replace("The wifi password is", "Remember")
    assert "secret" in correct(visitor, "wifi", 422, text=bare)["error"]
    assert archive(visitor)[0].text == "The wifi password is Tr0ub4dor&3x"


def test_a_correction_can_be_taken_back_and_cannot_be_blank(visitor):
    paste(visitor)
    assert "untick" in correct(visitor, "asthma", 422, text=" \n")["error"]
    changed = correct(visitor, "asthma", text="Is well.")
    assert (changed["corrected"], changed["sensitive"]) == (True, None)
    assert "asthma" in visitor.send("/move/review/revert", id=changed["id"])["text"]


def zipped(**files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as zip:
        for name, content in files.items():
            zip.writestr(name.replace("_", "."), content)
    return data.getvalue()


BAD_FILES = {
    "photo_png": b"\x89PNG\r\n\x1a\n" + bytes(64),
    "noise_bin": bytes(range(256)),
    "cut_json": '{"memories": [{"content": "Likes',
    "other_json": '{"width": 3}',
    "cut_zip": zipped(a_txt="- Likes tea.\n")[:40],
    "other_zip": zipped(a_c="int a;", b_c="int b;"),
    "empty_txt": "",
    "old_txt": "- Lives in Tromsø.\n".encode("latin-1"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_a_message_and_the_work_stays(visitor, name):
    paste(visitor)
    tick(visitor, "asthma", False)
    drop(visitor, good_txt="- Owns a kayak.\n- Reads at night.\n", **{name: BAD_FILES[name]})
    [message] = visitor.messages
    assert message.startswith(name.replace("_", ".")) and not JARGON.search(message), message
    assert len(ticked(visitor)) == len(FACTS) + 1


SAMPLES = [sample(path.parent.name) for path in sorted(FIXTURES.glob("*/expect.json"))]


@pytest.mark.parametrize(
    "path", [one for one in SAMPLES if one.is_file()], ids=lambda one: one.parent.name
)
def test_a_dropped_file_gives_what_the_library_reads(visitor, path):
    try:
        expected = [entry.masked().text for entry in memport.read(path).entries]
    except memport.SourceError:
        expected = []
    visitor.post("/move/", files=[upload(path.name, path.read_bytes())])
    assert sorted(ticked(visitor)) == sorted(expected)
    assert not JARGON.search(
        " ".join([*visitor.messages, *map(words, visitor.get("/move/").select(".notes"))])
    )


def test_an_upload_reaches_nothing_outside_its_folder(visitor, home):
    secret = write(home / "diary.md", "- Dear diary.\n")
    imports = f"# Rules\n\n- Be brief.\n\n@{secret}\n@~/diary.md\n@../../home/diary.md\n"
    before = tree(home)
    visitor.post("/move/", files=[upload("../../home/CLAUDE.md", imports)])
    assert "Be brief." in json.dumps(items(visitor))
    assert "Dear diary" not in json.dumps(items(visitor))
    assert tree(home) == before


def test_a_form_names_only_places_that_were_offered(visitor, home):
    make_store(home / "elsewhere", {"units": "Depths are in feet."})
    visitor.post("/move/from/computer", store=str(home / "elsewhere"))
    assert items(visitor) == []
    paste(visitor)
    visitor.post("/move/to/computer/claude-code", place=str(home / "elsewhere"))
    assert "nothing here" in visitor.messages[0]


def test_too_many_files_are_refused(visitor):
    drop(visitor, **{f"{n}_txt": "- Likes tea.\n" for n in range(limits.UPLOAD_FILES + 1)})
    assert "Put them in one zip" in visitor.messages[0]


def test_what_is_typed_survives_a_reload_and_a_failure(visitor):
    visitor.send("/move/typed", name="/move/from/chat/chatgpt", text="- Half a repl")
    assert visitor.get("/move/from/chat/chatgpt").textarea.text.strip() == "- Half a repl"
    visitor.press("Read the reply", text='{"memories": [')
    assert visitor.messages and visitor.page.textarea.text.strip() == '{"memories": ['


def test_a_reply_that_is_cut_off_says_so_in_the_review(visitor):
    paste(visitor, REPLY.partition("## Projects")[0])
    assert "cut off" in visitor.text


def test_a_source_is_added_once_and_can_be_removed(visitor):
    paste(visitor)
    paste(visitor)
    assert "added this already" in visitor.messages[0] and len(ticked(visitor)) == len(FACTS)
    visitor.get("/move/")
    visitor.press("Remove")
    assert items(visitor) == []


@pytest.mark.parametrize("step", ["review", "to", "take", "take/file", "check", "missing", "done"])
def test_a_later_step_leads_to_the_first_while_there_is_nothing(visitor, step):
    assert words(visitor.get(f"/move/{step}").h1) == "Where is your memory now?"


def test_a_repeat_is_called_one(visitor):
    paste(visitor)
    show_changes(visitor, "Claude Code", "In all your projects")
    assert "1 entry Another entry says the same" in visitor.text


def test_every_cause_has_a_users_words():
    assert set(WORDING) == set(Cause)
    assert [text for text in WORDING.values() if JARGON.search(text)] == []
