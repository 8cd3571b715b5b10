"""The pages of Check-up."""

import pytest

import memport
from memport.app.sync.record import routes_file
from tests.helpers import all_text, forget, make_store, run, store_of, texts, token, tree, write
from tests.web import scenes
from tests.web.visitor import words


def titles(visitor):
    return [words(one) for one in visitor.page.select(".problem h2")]


def test_an_empty_and_a_sound_machine(visitor, project):
    visitor.get("/checkup/")
    assert "Nothing to check yet" in visitor.text
    make_store(store_of(project), {"a": "One note."})
    visitor.get("/checkup/")
    assert "All is well" in visitor.text


def test_findings_come_worst_first_and_each_button_fixes_one(visitor, home, project):
    store = scenes.failing(home, project)
    visitor.get("/checkup/")
    assert token() not in visitor.response.text
    assert "--" not in visitor.text
    left = titles(visitor)
    assert left == [
        "A password or a key is stored in memory",
        "Two versions disagree",
        "An assistant passes over this file",
        "Some notes are not in the index",
        "A link leads nowhere",
        "Two entries say nearly the same",
    ]
    for button in (
        "Take the secret out",
        "Keep this one",
        "Put it right",
        "Add to the index",
        "Remove the line",
        "Keep this one",
    ):
        before = tree(home)
        visitor.press(button)
        assert tree(home) == before
        visitor.press("Make these changes")
        left.pop(0)
        assert titles(visitor) == left
    assert token() not in all_text(store)
    assert run("check").status == 0


def test_findings_that_have_no_entry_and_no_button_say_what_to_do(visitor, home, project):
    write(project / "AGENTS.md", "<<<<<<< HEAD\nUse tabs.\n=======\nUse spaces.\n>>>>>>> theirs\n")
    write(home / ".codex/memories/memory_summary.md", "## Notes\n\n" + "Tides turn. " * 1000)
    write(home / ".claude/settings.json", "{")
    visitor.get("/checkup/")
    assert "keep the lines that you want" in visitor.text
    assert "ask Codex to forget" in visitor.text
    assert "settings.json" in visitor.text
    assert not visitor.page.select("main button")
    visitor.get("/memory/")
    assert "could not be read" in visitor.text
    visitor.press("Codex")
    assert "1 entry here is past the cut" in visitor.text


def test_a_fix_that_is_not_on_offer_writes_nothing(visitor, home, project):
    scenes.failing(home, project)
    before = tree(home)
    action = visitor.get("/checkup/").select_one(".problem")["action"]
    visitor.post(action, remedy="keep-second")
    assert "has changed or gone" in visitor.messages[0]
    assert tree(home) == before


def test_a_suggested_route_is_added_run_and_removed(visitor, home, project):
    make_store(store_of(project), {"a": "One note."})
    (home / ".codex").mkdir()
    visitor.get("/checkup/routes")
    visitor.press("Add Claude Code ↔ Codex")
    assert not memport.list_routes().routes
    visitor.press("Add the route")
    assert "1 change waiting" in visitor.text
    assert "Suggested" not in visitor.text
    visitor.press("Sync now")
    visitor.press("Sync now")
    assert texts("codex") == ["One note."]
    assert "Up to date" in visitor.text
    visitor.press("Remove route 1")
    visitor.press("Remove the route")
    assert not memport.list_routes().routes


def test_most_of_a_store_is_removed_only_after_a_second_yes(visitor, project):
    store = make_store(store_of(project), {f"n{n}": f"Note {n}." for n in range(9)})
    run("sync", "add", "claude-code", "--to", "codex")
    memport.apply(memport.sync())
    for n in range(8):
        forget(store, f"n{n}")
    visitor.get("/checkup/routes")
    assert "It would remove 8 of the 9 entries" in visitor.text
    visitor.press("Sync now")
    visitor.press("Allow these removals")
    assert len(texts("codex")) == 9
    visitor.press("Sync now")
    assert texts("codex") == ["Note 8."]


def test_a_route_takes_no_path_from_the_request(visitor, home, tmp_path):
    (home / "Dropbox").mkdir()
    visitor.get("/checkup/routes/new")
    for fields in (
        {"folder": str(tmp_path)},
        {"source": str(tmp_path), "to": "codex", "scope": "every"},
        {"source": "claude-code", "to": "codex", "scope": str(tmp_path)},
    ):
        visitor.post("/checkup/routes", **fields)
        assert visitor.messages[0].startswith("Choose")
    visitor.press("Use this folder")
    visitor.press("Add the route")
    assert [plan.route.folder for plan, _ in memport.list_routes().routes] == ["~/Dropbox/memport"]


def test_a_broken_routes_file_is_named_with_its_line(visitor):
    write(routes_file(memport.Machine.current()), "[[route]]\nto = 3\n")
    visitor.get("/checkup/routes")
    assert ".toml:2:" in visitor.text


def test_any_folder_in_the_home_is_reached_by_keys(visitor, home):
    (home / "Documents/Our stuff").mkdir(parents=True)
    (home / ".hidden").mkdir()
    visitor.get("/checkup/routes/new")
    visitor.press("Choose a folder")
    assert ".hidden" not in visitor.text
    visitor.press("Documents")
    visitor.press("Our stuff")
    assert "stuff" not in visitor.address
    visitor.press("Use “Our stuff”")
    visitor.press("Add the route")
    [(plan, _)] = memport.list_routes().routes
    assert plan.route.folder == "~/Documents/Our stuff/memport"
    for key in ("Documents", "..", str(home)):
        visitor.get(f"/checkup/routes/folders?at={key}")
        assert visitor.messages == ["Choose one of the folders that are shown."]


@pytest.mark.parametrize(("to", "scope"), [("hermes", "every"), ("cursor", "user")])
def test_a_route_that_cannot_work_says_so_plainly_and_keeps_the_choices(visitor, to, scope):
    page = visitor.post("/checkup/routes", source="codex", to=to, scope=scope)
    assert "Choose one project" in visitor.messages[0] and "--" not in visitor.messages[0]
    assert [one["value"] for one in page.select("option[selected]")][:2] == ["codex", to]
    assert not page.select("[name=both_ways][checked]")


def test_a_route_is_not_added_twice_and_its_carried_files_stay_folded(visitor, home, project):
    scenes.usual(home, project)
    (home / "Dropbox").mkdir()
    for steps in (["Use this folder", "Add the route"], ["Use this folder"]):
        visitor.get("/checkup/routes/new")
        for step in steps:
            visitor.press(step)
    assert visitor.messages == ["You have this route already."]
    page = visitor.press("Sync now")
    assert page.select(".diff") and not page.select("details[open] > .diff")
