import os
import shutil

import pytest

import memport
from memport import Entry
from memport.formats import archive
from memport.formats.claude_code.index import load_of
from memport.sources import open_folder
from tests.helpers import (
    all_text,
    convert,
    git,
    make_store,
    note,
    outcomes,
    run,
    sample,
    store_of,
    texts,
    token,
    tree,
    write,
)


def notes(number, hook="hook"):
    return [Entry(f"Text {n}", title=f"Note {n}", hook=hook) for n in range(number)]


def own_lines(number):
    return "".join(f"- own line {n}\n" for n in range(number))


@pytest.mark.parametrize(
    ("line", "description"),
    [
        ("fixes issue #12 today", "fixes issue #12 today"),
        ("a: b", "a: b"),
        ('"Box it" means both', '"Box it" means both'),
        ("007", "007"),
        ("[WIP] the feed", "[WIP] the feed"),
        ("'it''s late'", "it's late"),
        ('"a -\\u002d- b"', "a --- b"),
        (">-\n  folded\n  twice", "folded twice"),
        ("runs\n  on", "runs on"),
    ],
)
def test_descriptions_that_yaml_would_reject_or_cut(line, description):
    write("store/a.md", note("a", "Text", description=line))
    assert memport.read("store").entries[0].description == description


def test_a_note_has_its_fields():
    entry = memport.read(sample("claude-code-nested-metadata")).entries[0]
    assert (entry.title, entry.hook, entry.kind) == (
        "Tide table source",
        "harbour office feed",
        "reference",
    )
    assert (entry.saved, entry.origin.file) == ("2026-08-03", "tide-table-source.md")


def test_unlisted_files_dangling_links_and_subfolders_are_kept_and_reported():
    write("store/MEMORY.md", "- [Gone](gone.md) — shuts at three\n- [Deep](a/my%20note.md)\n")
    write("store/a/my note.md", "Deep text")
    write("store/b/stray.md", "Stray text")
    memory = memport.read("store")
    assert [entry.text for entry in memory.entries] == [
        "[Gone](gone.md) — shuts at three",
        "Deep text",
        "Stray text",
    ]
    assert [(notice.code, notice.file) for notice in memory.notices] == [
        ("dangling", "MEMORY.md"),
        ("unlisted", "b/stray.md"),
    ]


def test_a_heading_with_nothing_under_it_is_kept_if_it_says_something():
    write("store/MEMORY.md", "# Memory\n\n## Never deploy on a Friday\n\n## Feedback\n")
    assert texts("store") == ["Never deploy on a Friday"]


def test_facts_are_grouped_at_most_a_hundred_a_file_and_fill_their_group(project):
    facts = [Entry(f"Fact {n}", topic=("Gauges",), saved="2026-01-02") for n in range(250)]
    convert(facts[:130], "claude-code")
    convert(facts, "claude-code")
    files = tree(store_of(project), ledger=False)
    assert sorted(data.count(b"\n- Fact") for data in files.values()) == [0, 50, 100, 100]
    shutil.rmtree(store_of(project) / ".memport")
    back = memport.read("claude-code").entries
    assert [(entry.text, entry.saved, entry.topic) for entry in back] == [
        (entry.text, entry.saved, entry.topic) for entry in facts
    ]


@pytest.mark.parametrize("own", [0, 139, 150, 199])
def test_the_index_stays_short_and_keeps_its_own_lines_first(project, own):
    index = write(store_of(project) / "MEMORY.md", own_lines(own))
    assert set(outcomes(convert(notes(450), "claude-code"))) == {"added"}
    text = index.read_text("utf-8")
    assert text.startswith(own_lines(own))
    assert text.count("\n") <= min(max(140, own + 3), 200)
    assert [
        finding for finding in memport.check("claude-code").findings if finding.code != "repeat"
    ] == []


@pytest.mark.parametrize("character", ["a", "潮", "🌊"])
def test_the_index_is_budgeted_in_utf16_units(project, character):
    convert(notes(130, hook=character * 300), "claude-code")
    load = load_of(open_folder(store_of(project)))
    assert 24_000 < load.units <= 25_000


@pytest.mark.parametrize("own", [200, 201])
def test_a_full_index_gets_a_rule_that_git_ignores(project, own):
    index = write(store_of(project) / "MEMORY.md", own_lines(own))
    entries = [*notes(2), Entry("Sorts first", title="Abacus", hook="beads")]
    convert(entries[1:], "claude-code")
    assert outcomes(convert(entries, "claude-code")) == ["added", "present", "present"]
    assert len(texts("claude-code")) == own + 3
    assert index.read_text("utf-8") == own_lines(own)
    assert all_text(project).count("more-memories") == 1
    assert git("status", "--porcelain") == ""
    assert "unlisted" not in [finding.code for finding in memport.check("claude-code").findings]


def test_with_no_room_and_no_project_entries_are_held(home):
    write(home / "store/MEMORY.md", own_lines(200))
    ran = run(
        "convert", "-", "--to", "claude-code", "-o", home / "store", stdin="Likes tea", status=1
    )
    assert "MEMORY.md is full; shorten it" in ran.err
    assert list(tree(home / "store")) == ["MEMORY.md"]


def test_a_new_index_does_not_hide_the_files_that_the_client_would_have_listed(project):
    write(store_of(project) / "old.md", note("old", "Old text"))
    convert(notes(1), "claude-code")
    assert "](old.md)" in (store_of(project) / "MEMORY.md").read_text("utf-8")


def test_new_lines_do_not_fall_under_the_last_heading(project):
    index = write(store_of(project) / "MEMORY.md", "## Deprecated\r\n- old")
    convert(notes(1), "claude-code")
    assert index.read_bytes().decode() == (
        "## Deprecated\r\n- old\r\n\r\n## Imported memory\r\n\r\n- [Note 0](note-0.md) — hook\r\n"
    )


def test_a_move_into_an_empty_store_is_byte_exact_with_mtimes_and_secrets(home, project):
    old = make_store(home / "old", {"deploy": f"Use {token()}"}, ["A fact in the index"])
    write(old / "logs/plan.txt", b"\xff not memory")
    write(old / "broken.md", b"\xef\xbb\xbf---\r\nname: a: b\r\n---\r\n\xfftext")
    os.utime(old / "deploy.md", (1e9, 1e9))
    run("convert", old, "--to", "claude-code", "--yes")
    assert tree(store_of(project), ledger=False, mtimes=True) == tree(old, mtimes=True)


def test_a_move_into_a_used_store_keeps_both_and_its_links(home, project):
    used = make_store(store_of(project), {"project_dome": "Ours"})
    old = sample("claude-code-wiki-links")
    assert outcomes(convert(old, "claude-code")) == ["conflict", "added", "added"]
    moved = tree(used)
    assert moved["project_dome-2.md"] == (old / "project_dome.md").read_bytes()
    assert moved["reference_night_log.md"] == (old / "reference_night_log.md").read_bytes()
    assert [one.code for one in memport.check("claude-code").findings] == ["conflict"]


def test_names_and_stems_survive_a_trip_through_the_archive(home, project):
    convert(sample("claude-code-wiki-links"), "memport", home / "a.json")
    convert(home / "a.json", "claude-code")
    written = (store_of(project) / "feedback_red_light.md").read_text("utf-8")
    assert "name: night-vision-palette\n" in written
    assert "originSessionId" in written


def test_subagent_memory_in_a_repository_holds_back_personal_entries(project):
    entries = [Entry("Has asthma", "profile"), *notes(1)]
    assert outcomes(convert(entries, "claude-code", project / ".claude/agent-memory/critic")) == [
        "held",
        "added",
    ]
    assert [store.agent for store in memport.scan().stores] == ["critic"]


def test_it_says_so_when_auto_memory_is_off(monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1")
    assert "switched off" in convert(notes(1), "claude-code").notices[0].message


def test_a_move_gives_a_dangling_link_its_file_and_keeps_both_hooks(home, project):
    write(store_of(project) / "MEMORY.md", "- [Units](units.md) — an older hook\n")
    convert(make_store(home / "old", {"units": "Metres"}), "claude-code")
    assert memport.check("claude-code").findings == []
    assert all(
        hook in all_text(store_of(project), ledger=False)
        for hook in ("an older hook", "hook of units")
    )


def test_a_second_run_changes_nothing_after_the_index_was_deleted(home):
    old, new = (
        Entry(f"Text {n}", title=f"Note {n}", hook="h", extra={"file": f"f{n}.md"})
        for n in range(2)
    )
    convert(write(home / "a.json", archive.dump([old])), "claude-code", home / "store")
    (home / "store/MEMORY.md").unlink()
    source = write(home / "a.json", archive.dump([new]))
    convert(source, "claude-code", home / "store", prune=True)
    assert convert(source, "claude-code", home / "store", prune=True).changes == []
