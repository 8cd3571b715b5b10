"""One entry at a time: finding its copies, editing it, removing it and forgetting it."""

import pytest

import memport
from memport.app.entries.copies import copies_of
from memport.app.entries.edit import can_change_kind, captions_to_edit, edit_entry, remove_entry
from memport.app.entries.forget import forget_entry
from memport.app.entries.load import load_of
from memport.app.entries.overview import GoneError, overview
from memport.app.entries.rewrite import why_fixed
from memport.app.preview import diff_of
from memport.app.sync.choices import choices
from memport.machine import Machine
from memport.secrets import MASK
from tests.helpers import (
    add_line,
    all_text,
    convert,
    edit,
    make_store,
    run,
    store_of,
    texts,
    token,
    tree,
    write,
)

NOTES = {
    "deploy": "Deploy with `make ship` from the main branch.\n\nNever deploy on a Friday.",
    "testing": "Run the tide tables against the harbour's own figures.",
}
FACTS = ["The feed is refreshed every ten minutes.", "Heights are in metres above chart datum."]


def live_formats():
    return [format.name for format in choices(Machine.current()).assistants]


@pytest.fixture
def store(project):
    return make_store(store_of(project), NOTES, FACTS)


def stored(words, format=None):
    found = (one for one in overview().entries.values() if words in one.entry.text)
    return next(one for one in found if format in (None, one.store.store.format))


def change(words, text, kind=None, format=None):
    plan = edit_entry(Machine.current(), stored(words, format), text, kind)
    return memport.apply(plan, replan=False)


def forget(words, format=None):
    return memport.apply(forget_entry(overview(), stored(words, format).key), replan=False)


def sync():
    return memport.apply(memport.sync())


def test_an_edit_changes_only_the_entrys_bytes_and_can_be_undone(store):
    for file in store.iterdir():
        write(file, b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    before = tree(store)
    change("Friday", NOTES["deploy"].replace("Friday", "Sunday").replace("\n", "\r\n"))
    change("ten minutes", "The feed is live.\nIt has no delay.")
    assert tree(store) == before | {
        "deploy.md": before["deploy.md"].replace(b"Friday", b"Sunday"),
        "MEMORY.md": before["MEMORY.md"].replace(
            FACTS[0].encode(), b"The feed is live.\r\n  It has no delay."
        ),
    }
    memport.undo()
    memport.undo()
    assert tree(store) == before


def test_a_new_kind_changes_one_line(store):
    edit(store / "testing.md", "metadata:", "# Checked in May.\nmetadata:")
    before = tree(store)
    assert can_change_kind(Machine.current(), stored("tide tables"))
    change("tide tables", NOTES["testing"], "profile")
    assert tree(store)["testing.md"] == before["testing.md"].replace(b": project", b": user")
    change("tide tables", NOTES["testing"], "project")
    assert tree(store) == before


def test_a_sync_carries_an_originals_new_kind(store):
    run("sync", "add", "claude-code", "--to", "codex", "--both-ways")
    sync()
    change("tide tables", NOTES["testing"], "reference", "claude-code")
    sync()
    assert stored("tide tables", "codex").entry.kind == "reference"


def test_a_persons_own_section_is_edited_and_removed_in_place(project):
    text = "# Tides\n\n## Style\n\n* Use tabs.\n* Wrap at 80.\n\n## Tests\n\nRun them all.\n"
    file = write(project / "AGENTS.md", text)
    assert not can_change_kind(Machine.current(), stored("Use tabs"))
    change("Use tabs", "* Use spaces.\n* Wrap at 80.")
    assert file.read_text("utf-8") == text.replace("tabs", "spaces")
    with pytest.raises(memport.TargetError, match="without touching other entries"):
        change("Run them", "Run them.\n\n## More\n\nAnd lint.")
    memport.apply(remove_entry(Machine.current(), stored("Use spaces")))
    assert file.read_text("utf-8") == "# Tides\n\n## Tests\n\nRun them all.\n"


def test_a_fact_that_openclaw_promoted_is_edited_and_removed_in_both_files(home):
    marks = " [score=0.5 signals=1 source=memory/2026-07-04.md:1-2]"
    host = write(home / ".openclaw/workspace/MEMORY.md", f"- Has nine hives.{marks}\n")
    daily = write(host.parent / "memory/2026-07-04.md", "- Has nine hives.\n- It rained.\n")
    change("nine hives", "Has ten hives.")
    assert daily.read_text("utf-8") == "- Has ten hives.\n- It rained.\n"
    memport.apply(remove_entry(Machine.current(), stored("ten hives")))
    assert texts("openclaw") == ["It rained."]


def test_in_every_store_an_entry_is_edited_removed_and_forgotten_alone(project, home):
    entries = [memport.Entry(text, title=name.title()) for name, text in NOTES.items()]
    entries += [memport.Entry(fact) for fact in FACTS]
    write(home / ".openclaw/workspace/MEMORY.md", "# Memory\n")  # It has had its first run.
    for format in live_formats():
        if convert(entries, format).counts["held"]:
            continue  # This assistant takes nothing until it has been set up.
        change("ten minutes", "Gulls nest on the pier.", format=format)
        change("Friday", "Ship on any day.\n\n- Tell the crew.", format=format)
        memport.apply(remove_entry(Machine.current(), stored("chart datum", format)))
        forget("tide tables", format)
        assert sorted(texts(format)) == [
            "Gulls nest on the pier.",
            "Ship on any day.\n\n- Tell the crew.",
        ], format
        for _ in range(5):
            memport.undo()


@pytest.mark.parametrize("side", ["claude-code", "codex"])
@pytest.mark.parametrize("old", [FACTS[0], NOTES["deploy"]])
def test_a_sync_carries_an_edit_even_if_every_word_is_new(store, side, old):
    run("sync", "add", "claude-code", "--to", "codex", "--both-ways")
    sync()
    change(old, "Gulls nest on our pier.", format=side)
    sync()
    expected = sorted({*NOTES.values(), *FACTS, "Gulls nest on our pier."} - {old})
    assert sorted(texts("claude-code")) == sorted(texts("codex")) == expected


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        ("CI uses {m} daily.\nThe bot uses {m}", "CI uses {a} daily.\nThe bot uses {b}"),
        ("The bot uses {m}\nCI uses {m}", "The bot uses {b}\nCI uses {a}"),
        ("The bot uses {m}", "The bot uses {b}"),
        ("Our builds take {m}\nThe bot uses {m}", "Our builds take {a}\nThe bot uses {b}"),
        ("Ask Ann for both.", "Ask Ann for both."),
        ("Somebody has {m}", None),
    ],
)
def test_a_mask_is_never_saved_for_a_secret(project, edited, expected):
    secrets = {"a": token(1), "b": token(2), "m": MASK}
    make_store(store_of(project), {"keys": "CI uses {a}\nThe bot uses {b}".format(**secrets)})
    assert token(1) not in stored("CI uses").masked.text
    if expected is None:
        with pytest.raises(memport.UsageError, match="which secret"):
            change("CI uses", edited.format(**secrets))
    else:
        change("CI uses", edited.format(**secrets))
        assert texts("claude-code") == [expected.format(**secrets)]


def test_an_edit_may_not_uncover_a_secret(project):
    make_store(store_of(project), {"db": "The database password is Tr0ub4dor&3x."})
    with pytest.raises(memport.UsageError):
        change("database", f"Remember {MASK}.")


def test_an_entry_that_has_changed_since_it_was_shown_is_not_overwritten(store):
    shown = stored("Friday")
    plan = edit_entry(Machine.current(), shown, "Mine.")
    edit(store / "deploy.md", "Friday", "Monday")
    with pytest.raises(GoneError):
        memport.apply(plan, replan=False)
    with pytest.raises(GoneError):
        edit_entry(Machine.current(), shown, "Mine.")
    assert "Monday" in all_text(store)


def test_what_an_assistant_generates_is_not_editable(home):
    write(home / ".codex/memories/memory_summary.md", "## User preferences\n\n- Likes maps.\n")
    assert "writes this file itself" in why_fixed(stored("Likes maps"))
    with pytest.raises(memport.TargetError):
        change("Likes maps", "Likes charts.")


def test_copies_are_known_through_edits(store):
    convert("claude-code", "codex")
    convert("claude-code", "agents-md")

    def copies(words, format):
        every = overview()
        found = copies_of(every, every.entry(stored(words, format).key))
        return {(one.stored.store.store.format, one.relation, one.differs) for one in found}

    assert copies("Friday", "claude-code") == {
        ("codex", "copy", False),
        ("agents-md", "copy", False),
    }
    change("ten minutes", "The feed is refreshed hourly.", format="codex")
    assert ("claude-code", "original", True) in copies("hourly", "codex")
    edit(store / "deploy.md", "Friday", "Monday")
    assert copies("Monday", "claude-code") == {("codex", "copy", True), ("agents-md", "copy", True)}


def test_forgetting_takes_masked_and_edited_copies_and_keeps_the_text_out(store, home):
    add_line(store, f"The pier camera needs {token()} to start.")
    convert("claude-code", "codex")
    convert("claude-code", "agents-md")
    change("ten minutes", "The feed is refreshed every two minutes.", format="codex")
    forget("pier camera")
    forget("ten minutes", "claude-code")
    assert "pier camera" not in all_text(home)
    assert "refreshed" not in all_text(home)
    assert sorted(texts("codex")) == sorted([*NOTES.values(), FACTS[1]])
    assert convert([memport.Entry(FACTS[0])], "claude-code").counts == {"held": 1}


def test_forgetting_leaves_an_entry_that_only_contains_the_words(project):
    store = make_store(store_of(project), {}, ["Uses Go", "Uses Google Docs for drafts."])
    convert("claude-code", "codex")
    plan = forget("Uses Go", "claude-code")
    assert texts(store) == texts("codex") == ["Uses Google Docs for drafts."]
    assert any("1 other entry" in notice.message for notice in plan.notices)


@pytest.mark.parametrize("format", ["claude-code", "codex", "agents-md", "qwen-code"])
def test_an_entry_whose_words_another_has_stays_forgotten(project, tmp_path, format):
    kept = ["Closed on Mondays in January.", "Hours:\n\n- Closed on Mondays\n- Open at six"]
    notes = {"january": kept[0], "hours": kept[1], "oven": "Open at six"}
    store = make_store(store_of(project), notes, ["Closed on Mondays"])
    if format != "claude-code":
        convert("claude-code", format)
    run("backup", "-o", tmp_path / "backups")
    for text in ("Closed on Mondays", "Open at six"):
        key = next(key for key, one in overview().entries.items() if one.entry.text == text)
        memport.apply(forget_entry(overview(), key), replan=False)
    before = sorted(one.entry.text for one in overview().entries.values())
    assert set(before) == set(kept)
    run("restore", next((tmp_path / "backups").glob("2*")), "--yes")
    assert sorted(one.entry.text for one in overview().entries.values()) == before
    again = [memport.Entry("Closed on Mondays")]
    assert convert(again, "claude-code").counts == {"held": 1}
    assert convert("claude-code", "cursor").counts == {"added": 2}
    assert sorted(texts(store)) == kept
    assert convert(again, "claude-code", readd=True).counts == {"added": 1}
    assert convert("claude-code", "cursor").counts["added"] == 1


def test_the_entries_past_the_cut(project):
    make_store(store_of(project), {f"n{n}": f"Note {n}." for n in range(202)}, ["Last."])
    sections = "".join(f"## Part {n}\n\n{str(n) * 10_000}\n\n" for n in range(5))
    write(project / "AGENTS.md", sections)
    loads = {one.store.format: load_of(Machine.current(), one) for one in overview().stores}
    assert loads["claude-code"].fullness == 203 / 200
    cut = {name: {one.entry.text[:9] for one in load.past_the_cut} for name, load in loads.items()}
    assert cut == {
        "claude-code": {"Note 200.", "Note 201.", "Last."},
        "agents-md": {"3" * 9, "4" * 9},
    }


def test_an_overview_is_read_again_only_after_a_change(store, project):
    first = overview()
    assert first.refreshed() is first
    write(project / "AGENTS.md", "Use tabs.\n")
    second = first.refreshed()
    assert len(second.entries) == 5
    edit(store / "deploy.md", "Friday", "Monday")
    assert len(second.refreshed().entries.keys() - second.entries.keys()) == 1


def test_a_section_with_comments_between_its_lines(project):
    text = "## Trays\n\nOpen it.\n<!-- END -->\n\nLabel each tray.\n\n## Seeds\n\nDry them.\n"
    file = write(project / "AGENTS.md", text)
    change("Label each", stored("Label each").entry.text.replace("each", "every"))
    assert file.read_text("utf-8") == text.replace("each", "every")
    forget("Label every")
    assert texts(file) == ["Dry them."]


def test_a_diff_never_shows_a_removed_line_as_unchanged(store):
    plan = edit_entry(Machine.current(), stored("Friday"), "Deploy by hand.")
    [hunk] = diff_of(plan.changes[0]).hunks
    assert (hunk.removed, hunk.added) == (NOTES["deploy"].split("\n"), ["Deploy by hand."])


HEROKU = (
    "---\nname: On Heroku\ndescription: Heroku hosts it\ntype: project\n---\n\nWe use Heroku.\n"
)


def correct(one, kind=None):
    captions = {
        name: words.replace("Heroku", "Render: [EU]")
        for name, words in captions_to_edit(one.as_read).items()
    }
    plan = edit_entry(Machine.current(), one, "We use Render.", kind, captions)
    memport.apply(plan, replan=False)


@pytest.mark.parametrize("kind", [None, "reference"])
@pytest.mark.parametrize("label", ["On Heroku", "Heroku hosting"])
def test_a_correction_reaches_the_title_description_and_index_line(store, label, kind):
    write(store / "hosting.md", HEROKU)
    add_line(store, f"[{label}](hosting.md) — why Heroku")
    convert("claude-code", "codex")
    before = tree(store)
    correct(stored("Heroku", "claude-code"), kind)
    assert "Heroku" not in all_text(store)
    assert (store / "MEMORY.md").read_bytes().startswith(before["MEMORY.md"].rpartition(b"- [")[0])
    entry = stored("Render", "claude-code").entry
    assert (entry.title, entry.hook) == ("On Render: [EU]", "why Render: [EU]")
    convert("claude-code", "codex")
    assert "Heroku" not in str(stored("Render", "codex").entry.wording)


@pytest.mark.parametrize("format", ["codex", "qwen-code", "agents-md"])
def test_only_the_text_of_a_corrected_copy_goes_back(store, format):
    write(store / "hosting.md", HEROKU)
    add_line(store, "[On Heroku](hosting.md) — why Heroku")
    run("sync", "add", "claude-code", "--to", format, "--both-ways")
    sync()
    correct(stored("We use Heroku", format))
    assert "Heroku" not in str(stored("We use Render", format).as_read.wording)
    sync()
    original = stored("We use Render", "claude-code").entry
    assert original.wording == ["We use Render.", "On Heroku", "Heroku hosts it", "why Heroku"]
    correct(stored("We use Render", "claude-code"))
    assert "conflict" not in sync().counts
    assert "Heroku" not in str(stored("We use Render", format).as_read.wording)


def test_a_heading_is_edited_and_a_caption_taken_away(store, project):
    write(
        project / "AGENTS.md",
        b"# Tides\r\n\r\n## On Heroku\r\n\r\nWe use Heroku.\r\n\r\n## Style\r\n\r\nTabs.\r\n",
    )
    expected = (project / "AGENTS.md").read_bytes().replace(b"On Heroku", b"On Render: [EU]")
    correct(stored("Heroku"))
    assert (project / "AGENTS.md").read_bytes() == expected.replace(b"Heroku", b"Render")
    plan = edit_entry(Machine.current(), stored("Friday"), NOTES["deploy"], None, {"hook": ""})
    memport.apply(plan)
    assert "- [Deploy](deploy.md)\n" in (store / "MEMORY.md").read_text("utf-8")


def test_a_caption_keeps_its_secret_and_a_newer_one_is_not_overwritten(store):
    edit(store / "deploy.md", "About deploy", f"Needs {token()} today")
    one, captions = stored("Friday"), {"description": f"Needs {MASK} always"}
    memport.apply(edit_entry(Machine.current(), one, NOTES["deploy"], None, captions))
    assert stored("Friday").entry.description == f"Needs {token()} always"
    with pytest.raises(GoneError):
        edit_entry(Machine.current(), one, NOTES["deploy"], None, captions)


@pytest.mark.parametrize(
    ("format", "file", "head", "tail"),
    [
        ("codex", ".codex/memories/memory_summary.md", 5_000, 5_000),
        ("openclaw", ".openclaw/workspace/MEMORY.md", 14_917, 4_972),
    ],
)
def test_the_entries_that_a_cut_in_the_middle_takes(home, project, format, file, head, tail):
    facts = [f"Report {n} has its totals at the bottom of a plain table." for n in range(450)]
    text = "v1\n\n## User preferences\n\n" + "\n".join(f"- {fact}" for fact in facts)
    write(home / file, f"{text}\n")
    cut = load_of(Machine.current(), stored("Report", format).store).past_the_cut
    lost = {fact for fact in facts if fact not in text[:head] and fact not in text[-tail:]}
    assert {one.entry.text for one in cut if "Report" in one.entry.text} == lost
