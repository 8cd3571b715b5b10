import itertools
import json
from pathlib import Path

import pytest

import memport
from memport import Entry
from memport.formats import archive
from memport.machine import projects
from tests.helpers import convert, git, make_store, note, run, sample, store_of, token, tree, write
from tests.promises.entries import VARIED


def findings(*arguments):
    return run("check", *arguments, "--json", status=1).json["findings"]


def test_scan_finds_every_kind_of_store(home, project):
    for format in ("claude-code", "codex", "gemini-md", "cursor", "copilot", "agents-md"):
        convert(VARIED[:2], format)
    convert(VARIED[:2], "claude-md", user_level=True)
    convert(VARIED[:2], "mcp-memory", home / "graph.jsonl")
    write(
        home / ".claude.json",
        json.dumps({"mcpServers": {"m": {"env": {"MEMORY_FILE_PATH": str(home / "graph.jsonl")}}}}),
    )
    stores = {store["format"]: store for store in run("scan", "--json").json["stores"]}
    assert {store["entries"] for store in stores.values()} == {2}
    assert len(stores) == 8
    assert (stores["claude-code"]["project"], stores["claude-code"]["fullness"]) == (
        str(project),
        0.005,
    )
    assert len(run("backup", "--json").json["sources"]) == 8


def test_scan_confirms_a_path_or_says_unknown(home):
    for name in ("a.b", "茶", "酒"):
        (home / name).mkdir()
    listed = str(home / "listed")
    write(home / ".claude.json", json.dumps({"projects": {listed: {}}}))
    for path in (listed, str(home / "a.b"), str(home / "茶"), "/gone/for/good"):
        make_store(home / ".claude/projects" / projects.encode(path) / "memory", {"a": "One"})
    (home / ".claude/projects/-empty/memory").mkdir(parents=True)
    found = sorted(
        (store["project"], store["orphaned"]) for store in run("scan", "--json").json["stores"]
    )
    assert found == [
        (str(home / "a.b"), False),
        (listed, True),
        ("unknown", True),
        ("unknown", True),
    ]


def test_a_write_warns_when_another_project_shares_the_store(home):
    for name in ("茶", "酒"):
        (home / name).mkdir()
    [notice] = convert(VARIED[:1], "claude-code", project=home / "茶").notices
    assert str(home / "酒") in notice.message


def test_a_write_mentions_memory_left_in_a_worktrees_own_store(home):
    git("commit", "-q", "--allow-empty", "-m", "start")
    git("worktree", "add", "-q", home / "branch")
    old = make_store(
        home / ".claude/projects" / projects.encode(str(home / "branch")) / "memory", {"a": "One"}
    )
    [notice] = convert(VARIED[:1], "claude-code", project=home / "branch").notices
    assert notice.file == str(old)


def test_check_names_the_lines_past_the_cut():
    found = [
        one for one in findings(sample("claude-code-long-index")) if one["code"] == "past-the-cut"
    ]
    assert found[0]["line"] == 201
    assert "project_water.md" in found[-1]["message"]


def test_check_finds_each_fault_with_its_fix_and_shows_no_secret(project):
    store = make_store(
        store_of(project),
        {"a": f"First line.\nUse {token()}"},
        [
            "[Gone](gone.md)",
            "Always run the linter before a commit",
            "Always run the linter before commit.",
        ],
    )
    write(store / "stray.md", note("stray", "Stray"))
    found = findings()
    assert [(one["code"], one["line"]) for one in found] == [
        ("dangling", 2),
        ("unlisted", None),
        ("secret", 9),
        ("repeat", 4),
    ]
    assert all(one["fix"] for one in found)
    assert token() not in run("check", status=1).out + json.dumps(found)


def test_fix_lists_unlisted_files_and_can_be_undone(project):
    store = make_store(store_of(project), {"a": "One"})
    write(store / "stray.md", note("stray", "Stray"))
    before = tree(store)
    run("check", "--fix")
    assert (store / "MEMORY.md").read_bytes() == before[
        "MEMORY.md"
    ] + "- [stray](stray.md) — About stray\n".encode()
    run("undo")
    assert tree(store) == before


def test_check_finds_an_agents_md_that_is_cut_or_hidden():
    write("AGENTS.md", "a" * 20_000)
    write("api/AGENTS.md", "b" * 20_000)
    write("CLAUDE.md", "Mine\n")
    found = findings()
    assert [(one["code"], Path(one["file"]).as_posix().split("tides/")[1]) for one in found] == [
        ("hidden", "AGENTS.md"),
        ("past-the-cut", "api/AGENTS.md"),
    ]
    write("CLAUDE.md", "@AGENTS.md\n")
    write("api/AGENTS.md", "b")
    run("check")


@pytest.mark.parametrize("to", ["claude-code", "agents-md", "pam"])
def test_the_same_memory_in_another_format_does_not_differ(home, to):
    convert(write("a.json", archive.dump(VARIED)), to, home / "out.md")
    assert run("diff", "a.json", home / "out.md").out == ""


def test_diff_pairs_edits_and_shows_them_word_by_word():
    write(
        "old.txt",
        f"Lives in Oslo with two cats\nPlays the oboe\n価格は小数点以下二桁で書く\nKey {token()}\n",
    )
    write(
        "new.json",
        archive.dump(
            [
                Entry("Lives in Bergen with two cats"),
                Entry("Runs a quiz"),
                Entry("価格は小数点以下三桁で書く"),
            ]
        ),
    )
    ran = run("diff", "old.txt", "new.json", status=1)
    assert ran.out.splitlines() == [
        "- Plays the oboe",
        "- Key [REDACTED]",
        "+ Runs a quiz",
        "~ Lives in [-Oslo-]{+Bergen+} with two cats",
        "~ 価格は小数点以下[-二-]{+三+}桁で書く",
    ]
    assert ran.err == "1 learned, 2 forgotten, 2 changed\n"


def test_a_rewritten_note_and_a_new_hook_are_changes(home):
    make_store(home / "old", {"a": "One thing", "b": "Same"})
    index = make_store(home / "new", {"a": "Quite unlike it", "b": "Same"}) / "MEMORY.md"
    index.write_text(index.read_text("utf-8").replace("hook of b", "hook of bee"), "utf-8")
    assert run("diff", home / "old", home / "new", status=1).out.splitlines() == [
        "- A: One thing",
        "+ A: Quite unlike it",
        "~ A: [-One thing-]{+Quite unlike it+}",
        "~ B: hook of [-b-]{+bee+} Same",
    ]


@pytest.mark.parametrize("others", [1, 40])
def test_check_finds_a_near_repeat_among_few_notes_and_among_many(home, others):
    words = map("".join, itertools.permutations("abcdef"))
    notes = {f"n{n}": " ".join(itertools.islice(words, 0, 15, 3)) for n in range(others)}
    said = "The harbour gauge is read by hand before every launch"
    store = make_store(home / "store", {"first": said, **notes, "last": f"{said} too"})
    repeats = [one for one in memport.check(store).findings if one.code == "repeat"]
    assert [one.message.split(":")[0] for one in repeats] == ["nearly repeats first.md"]
    assert repeats[0].file.endswith("last.md")


def test_an_archive_that_was_edited_by_hand_may_quote_a_flag_or_a_number():
    entry = {"text": "Rows on Sundays", "personal": "true", "origin": {"line": "3"}}
    [read] = memport.read(write("a.json", json.dumps({"memport": 1, "entries": [entry]}))).entries
    assert (read.personal, read.origin.line) == (True, 3)
