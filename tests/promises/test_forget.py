"""Erased text leaves every format, and no later run brings it back."""

import contextlib
import hashlib
import shutil
import sqlite3

import pytest

import memport
from memport import Entry
from tests.helpers import (
    EXPORTS,
    FIXTURES,
    TARGETS,
    convert,
    dest_for,
    git,
    make_store,
    outcomes,
    run,
    source_for,
    store_of,
    texts,
    token,
    tree,
    write,
)

TEXT = "Zebra Lane"
NOTES = {
    "moving": "The van is booked.\n\nThe new flat is at 4 zebra\nlane, by the park.\n\nPack early.",
    "only": "Parcels go to ZEBRA LANE.",
    "zebra-lane-keys": "The spare keys are with the porter.",
    "list": "Stops:\n\n- Mill Road\n- Zebra Lane\n- The harbour",
    "other": "Tides are in metres.",
}
FACTS = ["Cycles along Zebra Lane to work", "Builds run at night"]
KEPT = ["van is booked", "Pack early", "porter", "Mill Road", "harbour", "metres", "at night"]


@pytest.fixture
def store(project):
    folder = make_store(store_of(project), NOTES, FACTS)
    write(
        folder / "captioned.md",
        "---\nname: Bins on Zebra Lane\ndescription: When Zebra Lane is swept\n---\n\nOn Tuesdays.\n",
    )
    with (folder / "MEMORY.md").open("a", encoding="utf-8", newline="") as index:
        index.write("- [Bins on Zebra Lane](captioned.md) — about Zebra Lane\n")
    return folder


def traces(folder):
    """Every file under a folder that has the word in its name or its bytes."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return [
        path.relative_to(folder).as_posix()
        for path in files
        if b"zebra" in (path.name.encode() + path.read_bytes()).lower()
    ]


def outside_the_journal(home):
    return [name for name in traces(home) if "journal" not in name]


def has_the_rest(text):
    return [words for words in KEPT if words not in text] == [] and "zebra" not in text.lower()


@pytest.mark.parametrize("to", TARGETS)
def test_both_stores_lose_the_text_and_stay_level(to, store, home):
    dest, source = dest_for(to, home / "copy"), source_for(to, home / "copy")
    convert(store, to, dest, include_personal=True)
    before = tree(home)
    run("forget", TEXT, "--also", source, "--yes")
    assert outside_the_journal(home) == []
    assert has_the_rest("\n".join(texts(source, format=to)))
    again = convert(store, to, dest, include_personal=True, prune=True)
    assert (set(outcomes(again)), again.changes) == ({"present"}, [])
    back = memport.plan(memport.read(source, format=to), "claude-code", store)
    assert ("conflict" not in outcomes(back), back.memory_changes) == (True, [])
    onward = convert(source, "claude-code", home / "third") if to == "claude-code" else again
    assert "held" not in outcomes(onward)
    while "forget" not in memport.undo().title:
        pass
    assert tree(home) == before
    assert "held" not in outcomes(memport.plan(memport.read(store), "memport", home / "a.json"))


@pytest.mark.parametrize("to", TARGETS + EXPORTS)
def test_an_archive_brings_the_text_to_no_format(to, store, home, tmp_path):
    convert(store, "memport", tmp_path / "old.json")
    memport.apply(memport.forget(TEXT))
    plan = convert(tmp_path / "old.json", to, dest_for(to, home / "new"), include_personal=True)
    assert outcomes(plan).count("held") == 2
    assert traces(home / "new") == []
    assert has_the_rest(b"".join(tree(home / "new").values()).decode())


def test_live_stores_of_several_assistants_stay_level(store, home):
    routes = [("claude-code", "--to", to, "-y") for to in ("codex", "agents-md", "gemini-md")]
    for route in routes:
        run("convert", *route)
    run("forget", TEXT, "-y")
    assert outside_the_journal(home) == []
    assert run("find", TEXT, status=1).out == ""
    for route in routes:
        assert run("convert", *route, "--json").json["files"] == []
    assert "held" not in run("convert", "codex", "--to", "pam", "-o", "p.json", "--json").outcomes
    assert run("check", "--json", status=None).json["findings"] == []


def test_a_paste_and_another_store_do_not_bring_it_back_until_readd(store, home, tmp_path):
    other = shutil.copytree(store, tmp_path / "other")
    paste = write(tmp_path / "paste.txt", "- Walks down zebra lane daily\n- Likes tea\n")
    run("forget", TEXT, "-y")
    assert run("convert", paste, "--to", "claude-code", "-y", "--json").outcomes == [
        "held",
        "added",
    ]
    run("convert", other, "--to", "claude-code", "-o", home / "moved")
    assert outside_the_journal(home) == []
    run("convert", paste, "--to", "claude-code", "-y", "--readd")
    assert "zebra lane" in run("convert", "claude-code", "--to", "memport").out


def test_restore_brings_back_all_but_the_text(store, home):
    run("convert", "claude-code", "--to", "agents-md", "-y")
    snapshot = memport.backup().snapshot
    assert "1 snapshot" in run("forget", TEXT, "-y").err
    assert run("restore", snapshot, "-y", "--json").json["files"] == []
    shutil.rmtree(home / ".claude")
    (home / "tides/AGENTS.md").unlink()
    assert "held" in run("restore", snapshot, "-y", "--json").outcomes
    assert traces(home / ".claude") + traces(home / "tides") == []
    assert has_the_rest("\n".join(texts("claude-code")))
    run("restore", snapshot, "-y", "--readd")
    assert "Parcels go to ZEBRA LANE." in texts("claude-code")


def test_purge_is_final_and_leaves_snapshots_that_open(store, home, tmp_path):
    run("convert", "claude-code", "--to", "codex", "-y")
    snapshot = memport.backup().snapshot
    memport.backup(write(tmp_path / "reply.txt", "- Lives on Zebra Lane\n- Likes tea\n"))
    run("forget", TEXT, "-y")
    assert run("forget", TEXT, "--purge", "-y").err.startswith("--purge is final")
    assert traces(home) == []
    shutil.rmtree(home / ".claude")
    run("restore", snapshot, "-y")
    assert has_the_rest("\n".join(texts("claude-code")))
    assert len(memport.history().snapshots) == 2


@pytest.mark.parametrize(
    "before, after",
    [
        ("# A\r\n\r\n* one\r\n* Zebra Lane\r\n* two  \r\n", "# A\r\n\r\n* one\r\n* two  \r\n"),
        ("- a\n  - zebra lane\n  - b\n", "- a\n  - b\n"),
        ("- zebra lane\n  - b\n- c", "- c"),
        ("# A\n\n## B\n\nzebra lane\n\n## C\n\nc\n", "# A\n\n## C\n\nc\n"),
        ("a\n\n## Zebra Lane\n\nb\n", "a\n\n## Untitled\n\nb\n"),
        ("| a |\n|---|\n| zebra lane |\n| b |\n", "| a |\n|---|\n| b |\n"),
        ("```\nzebra lane\nb\n```\n", "```\nb\n```\n"),
        ("\ufeffon **Zebra** Lane\n\ncaf\udce9\n", "\ufeffcaf\udce9\n"),
    ],
)
def test_a_persons_file_keeps_its_other_bytes(before, after, project):
    file = write(project / "AGENTS.md", before.encode("utf-8", "surrogateescape"))
    run("forget", TEXT, "-y")
    assert file.read_bytes() == after.encode("utf-8", "surrogateescape")


def test_captions_and_names_that_were_made_from_the_passage_go(home):
    secret = "Visits the Quillfeather clinic about a lasting cough every second week"
    entries = [
        Entry(f"{secret}, with Sam, who drives.\n\nLikes tea.", hook="hook"),
        Entry("Sees Quillfeather on Mondays about a lasting cough"),
        Entry("Uses Postgres"),
    ]
    convert(entries, "claude-code")
    run("forget", "lasting cough", "-y")
    files = tree(home / ".claude")
    assert "quillfeather" not in str(files).lower()
    assert sorted(texts("claude-code")) == ["Likes tea.", "Uses Postgres"]


def test_find_shows_store_file_and_line_with_secrets_masked(project):
    folder = make_store(store_of(project), {"ci": f"One.\n\nThe Zebra Lane key is {token()}"})
    [hit] = run("find", "zEBRA l", "--json").json["hits"]
    assert (hit["store"], hit["file"], hit["line"]) == (str(folder), str(folder / "ci.md"), 10)
    shown = run("find", TEXT).out
    assert "ci.md:10" in shown and token() not in shown + hit["text"]
    run("find", "Zebra.Lane x", status=1)
    run("find", " ", status=2)


def test_nothing_is_written_without_a_yes(store, home):
    before = tree(home)
    assert "only.md" in run("forget", TEXT, "--dry-run").out
    assert run("forget", TEXT, "--json", status=1).json["hits"]
    run("forget", "a", "-y", status=2)
    assert (tree(home), (home / ".config").exists()) == (before, False)


def test_the_hash_depends_on_the_owner(home):
    kept = []
    for _ in range(2):
        run("forget", TEXT, "-y")
        kept += (home / ".config/memport/erased.txt").read_text().split()
        shutil.rmtree(home / ".config")
    assert len(set(kept)) == len(kept)
    assert hashlib.sha256(TEXT.lower().encode()).hexdigest()[:16] not in kept


def test_it_names_what_it_cannot_reach(home, project):
    shutil.copytree(FIXTURES / "codex-standard/input", home / ".codex/memories")
    write(project / "AGENTS.md", "- Press cider in autumn\n- Test first\n")
    git("init")
    git("add", "AGENTS.md")
    before = tree(home / ".codex")
    said = run("forget", "cider", "-y").err
    assert tree(home / ".codex") == before
    assert all(words in said for words in ("Ask Codex", "git's history", "Chat products"))


def test_an_ignored_file_stays_ignored_under_its_new_name(project):
    git("init")
    write(project / ".gitignore", "zebra-lane.md\n")
    write(project / ".claude/rules/zebra-lane.md", "Ring twice.\n")
    run("forget", TEXT, "-y")
    assert tree(project / ".claude") == {"rules/note.md": b"Ring twice.\n"}
    assert "note.md" not in git("status", "--porcelain", "--untracked-files=all")


def test_a_database_is_named_and_left_alone(home):
    file = write(home / ".claude-mem/claude-mem.db", b"")
    with contextlib.closing(sqlite3.connect(file)) as database, database:
        database.execute("create table observations (id, project, title, narrative)")
        database.execute("insert into observations values (1, 'tides', 'Post', 'To Zebra Lane')")
    before = file.read_bytes()
    assert "Delete the row" in run("forget", TEXT, "-y").err
    assert file.read_bytes() == before


@pytest.mark.parametrize("to", TARGETS)
def test_a_store_that_has_lost_everything_stays_level(to, project, home):
    store = make_store(store_of(project), {"one": "Zebra Lane. " * 400}, ["On Zebra Lane"])
    dest, source = dest_for(to, home / "copy"), source_for(to, home / "copy")
    convert(store, to, dest, include_personal=True)
    run("forget", TEXT, "--also", source, "-y")
    assert outside_the_journal(home) == []
    assert "one.md" not in str(tree(home))
    make_store(store, {"two": "Tides are in metres."})
    assert outcomes(convert(store, to, dest, include_personal=True, prune=True)) == ["added"]
    assert texts(source, format=to) == ["Tides are in metres."]


def test_a_row_of_links_loses_only_the_file_that_has_gone(project):
    store = shutil.copytree(FIXTURES / "claude-code-mixed-index/input", store_of(project))
    run("convert", "claude-code", "--to", "codex", "-y")
    run("forget", "florist", "-y")
    assert "\n- [Piano tuning](piano.md)\n" in (store / "MEMORY.md").read_text("utf-8")
    assert run("convert", "claude-code", "--to", "codex", "-y", "--json").json["files"] == []


@pytest.mark.parametrize("to", ["codex", "agents-md"])
@pytest.mark.parametrize(
    "lead_in, rest",
    [
        ("Drive to Zebra Lane so:\n", "```\nmake way\n```"),
        ("The van goes to\nZebra Lane.\n\n", "```\nmake way\n```"),
        ("- Drive to Zebra Lane so:\n\n", "```\nmake way\n```"),
        ("Stops after Zebra Lane:\n\n", "- make way\n- Mill Road"),
        ("Fares from Zebra Lane:\n\n", "| to |\n|---|\n| make way |"),
    ],
)
def test_what_a_lead_in_introduces_stays_in_source_and_copy(to, lead_in, rest, project):
    index = f"- Builds run at night\n\n{lead_in}{rest}\n\nTides are in metres.\n"
    write(store_of(project) / "MEMORY.md", index)
    convert("claude-code", to)
    run("forget", TEXT, "-y")
    left = ["Builds run at night", "Tides are in metres.", f"Untitled:\n\n{rest}"]
    assert sorted(texts("claude-code")) == sorted(texts(to)) == left
    assert convert("claude-code", to, prune=True).changes == []


def test_what_the_routes_name_is_searched_and_erased(store, home):
    (home / "w").mkdir()
    write(home / "w/CLAUDE.md", "- Builds on Zebra Lane\n- Uses make\n")
    run("sync", "add", "claude-md", "--to", "agents-md", "-C", home / "w")
    run("sync", "add", write(home / "q/AGENTS.md", "- Zebra Lane\n- Tea\n"), "--to", "gemini-md")
    run("sync", "add", "claude-code", "--to", "mcp-memory", "-o", home / "g.jsonl")
    run("sync", "add", "claude-code", "--to", "memport", "-o", home / "archive.json")
    run("sync", "-y")
    found = {hit.file for hit in memport.find(TEXT).hits}
    assert found >= {str(home / one) for one in ("w/AGENTS.md", "q/AGENTS.md", "g.jsonl")}
    run("forget", TEXT, "--purge", "-y")
    assert traces(home) == []
    assert memport.apply(memport.sync()).memory_changes == []
    assert traces(home) == []


def test_a_broken_routes_file_is_named_and_stops_no_search(store, home):
    write(home / ".config/memport/routes.toml", "[[route\n")
    found = memport.find(TEXT)
    assert found.hits and "routes.toml" in found.notices[0].message


def test_purge_clears_a_deleted_notes_name_from_what_sync_has_noted(store, home):
    run("sync", "add", "claude-code", "--to", "codex", "--each-project", "--both-ways")
    run("sync", "-y")
    (store / "zebra-lane-keys.md").unlink()
    index = (store / "MEMORY.md").read_text("utf-8").splitlines(keepends=True)
    write(store / "MEMORY.md", "".join(line for line in index if "lane-keys" not in line))
    run("sync", "-y")
    run("forget", TEXT, "--purge", "-y")
    assert traces(home) == []


@pytest.mark.parametrize("purge", [[], ["--purge"]])
def test_a_folder_of_notes_that_is_named_after_the_text_is_renamed(purge, project, home):
    store = make_store(store_of(project), {"other": "Tides are in metres."}, [])
    write(store / "zebra-lane/keys.md", "With the porter.\n")
    write(store / "zebra-lane/deep/bins.md", "On Tuesdays.\n")
    with (store / "MEMORY.md").open("a", encoding="utf-8", newline="") as index:
        index.write("- [Keys](zebra-lane/keys.md) — who has them\n")
    convert("claude-code", "codex")
    before = tree(home)
    assert any(hit.file.endswith("bins.md") for hit in memport.find(TEXT).hits)
    run("forget", TEXT, "-y", *purge)
    assert (traces if purge else outside_the_journal)(home) == []
    assert list(home.rglob("*zebra*")) == []
    assert "(notes/keys.md)" in (store / "MEMORY.md").read_text("utf-8")
    assert (store / "notes/deep/bins.md").exists()
    assert set(outcomes(memport.plan(memport.read("claude-code"), "codex"))) == {"present"}
    if not purge:
        memport.undo()
        assert tree(home) == before


def test_a_folder_of_a_stores_layout_keeps_its_name(store, home):
    convert("claude-code", "codex")
    before = tree(home / ".codex").keys()
    run("forget", "extensions", "-y")
    assert tree(home / ".codex").keys() == before


@pytest.mark.parametrize("word", ["ketch", "origin", "format"])
def test_a_word_of_the_ledgers_own_is_no_hit(home, word):
    graph = write(home / "a.jsonl", '{"name":"Mara","entityType":"person","observations":["Rows"]}')
    convert(graph, "claude-code", home / "memory")
    assert memport.find(word, also=[home / "memory"]).hits == []
