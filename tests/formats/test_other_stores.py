"""The memory tool, claude-mem, PAM and the MCP graph, against the real thing where there is one."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

import memport
from memport import Entry
from tests.helpers import COMMAND, convert, edit, outcomes, run, texts, tree, write
from tests.promises.entries import VARIED, awkward


def test_the_sdks_memory_tool_and_memport_read_each_other(home):
    from anthropic.tools import BetaLocalFilesystemMemoryTool

    tool = BetaLocalFilesystemMemoryTool(base_path=str(home / "base"))
    tool.call(
        {"command": "create", "path": "/memories/a/notes.xml", "file_text": "<tide>high</tide>"}
    )
    assert texts(home / "base") == ["<tide>high</tide>"]
    deep = Entry("Deep", title="Deep", extra={"file": "a/b/c/deep.md"})
    convert([*VARIED, deep], "memory-tool", home / "base/memories")
    listing = tool.call({"command": "view", "path": "/memories"})
    files = list(tree(home / "base/memories", ledger=False))
    assert [name for name in files if f"/memories/{name}" not in listing] == []
    assert "no mocks for SQL" in tool.call({"command": "view", "path": "/memories/testing.md"})


def validate(path):
    pam = "from portable_ai_memory.cli.main import app; app()"
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", pam, "validate", path],
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_pam_validates_what_is_written_and_an_unknown_date_stays_unknown(home):
    convert(VARIED[:4], "pam", home / "a.json")
    convert(VARIED, "pam", home / "a.json")
    validate(home / "a.json")
    shutil.rmtree(home / ".memport")
    assert [entry.saved for entry in memport.read(home / "a.json").entries] == [
        entry.saved for entry in VARIED
    ]


def test_another_tools_pam_is_read_and_merged_into(home):
    from portable_ai_memory.core.integrity import compute_content_hash, compute_integrity_checksum

    memories = [
        {
            "id": text,
            "type": "skill",
            "status": status,
            "content": text,
            "content_hash": compute_content_hash(text),
            "confidence": {"initial": 1.0},
            "temporal": {"created_at": "2026-02-03T10:00:00Z"},
            "provenance": {"platform": "other"},
        }
        for text, status in [("Reads Latin", "active"), ("Smokes", "retracted")]
    ]
    store = {
        "schema": "portable-ai-memory",
        "schema_version": "1.0",
        "owner": {"id": "x"},
        "memories": memories,
    }
    store["integrity"] = {"checksum": compute_integrity_checksum(memories), "total_memories": 2}
    path = write(home / "a.json", json.dumps(store))
    assert [(entry.text, entry.saved) for entry in memport.read(path).entries] == [
        ("Reads Latin", "2026-02-03")
    ]
    convert(VARIED, "pam", path)
    validate(path)
    assert "Smokes" in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "cause"), [("Give depths", "memory 1 does not match"), ("Stack", "checksum")]
)
def test_a_pam_file_that_fails_a_hash_is_refused(home, old, cause):
    convert(VARIED, "pam", home / "a.json")
    edit(home / "a.json", old, "Other")
    assert cause in run("list", home / "a.json", status=1).err


def test_a_malformed_line_of_a_graph_is_refused_with_its_place(home):
    good = '{"type":"entity","name":"Mara","entityType":"person","observations":["Sails"]}'
    path = write(home / "memory.jsonl", f"{good}\n\n{good[:-9]}")
    before = tree(home)
    assert (
        "memory.jsonl:3"
        in run("convert", "-", "--to", "mcp-memory", "-o", path, stdin="Tea", status=1).err
    )
    assert tree(home) == before


def test_a_graph_comes_back_from_the_archive_as_it_was(home):
    nodes = [
        {
            "type": "entity",
            "name": "Mara",
            "entityType": "person",
            "observations": ["Sails", "Rows"],
        },
        {"type": "entity", "name": "tides", "entityType": "library", "observations": []},
        {"type": "relation", "from": "Mara", "relationType": "works_on", "to": "tides"},
    ]
    convert(write(home / "a.jsonl", "\n".join(map(json.dumps, nodes))), "memport", home / "a.json")
    assert texts(home / "a.json")[-1] == "Mara works on tides."
    assert (
        list(
            map(json.loads, run("convert", home / "a.json", "--to", "mcp-memory").out.splitlines())
        )
        == nodes
    )


@pytest.fixture
def database(home):
    """claude-mem's worker: a writer that stays attached, with its rows still in the log."""
    (home / ".claude-mem").mkdir()
    with closing(
        sqlite3.connect(home / ".claude-mem/claude-mem.db", isolation_level=None)
    ) as writer:
        writer.executescript("""
            PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0;
            CREATE TABLE observations (id, project, type, text, title, subtitle, facts, narrative, created_at_epoch);
            CREATE TABLE session_summaries (id, project, request, learned, created_at_epoch);
            CREATE TABLE user_prompts (prompt_text);
            INSERT INTO observations VALUES
              (1, 'tides', 'bugfix', NULL, 'Offsets', 'DST', '["Feed is local"]', 'Fixed it.', 1777629600000),
              (2, 'site', 'sensitive', 'Old row', NULL, NULL, NULL, NULL, NULL);
            INSERT INTO session_summaries VALUES (1, 'tides', 'Fix offsets', 'Use zoneinfo', 1777629600000);
            INSERT INTO user_prompts VALUES ('a private prompt');
        """)
        yield writer


def test_claude_mem_is_read_with_its_log_while_a_writer_is_busy(database, home):
    database.execute("BEGIN IMMEDIATE")
    database.execute("INSERT INTO observations (project, text) VALUES ('tides', 'Not committed')")
    before = (home / ".claude-mem/claude-mem.db").read_bytes()
    assert [
        (e.text, e.project, e.saved, e.personal) for e in memport.read("claude-mem").entries
    ] == [
        ("Fixed it.\n\n- Feed is local", "tides", "2026-05-01", False),
        ("Old row", "site", None, True),
        ("**Request:** Fix offsets\n\n**Learned:** Use zoneinfo", "tides", "2026-05-01", False),
    ]
    assert outcomes(convert("claude-mem", "claude-code")) == ["added", "held", "added"]
    assert (home / ".claude-mem/claude-mem.db").read_bytes() == before


def test_claude_mem_is_found_and_backed_up_without_its_prompts(database):
    assert [store.format for store in memport.scan().stores] == ["claude-mem"]
    saved = b"".join(tree(memport.backup().snapshot).values())
    assert b"Feed is local" in saved
    assert b"a private prompt" not in saved


def test_the_oldest_schema_reads_and_leaves_no_file_behind(home):
    with closing(sqlite3.connect(home / "old.db")) as old:
        old.executescript("""
            PRAGMA journal_mode = WAL; CREATE TABLE observations (project, text, created_at);
            INSERT INTO observations VALUES ('tides', 'Only text', '2025-09-01T10:00:00Z');
        """)
    assert [(entry.text, entry.saved) for entry in memport.read(home / "old.db").entries] == [
        ("Only text", "2025-09-01")
    ]
    assert list(tree(home)) == ["old.db"]


def test_a_locked_or_corrupt_database_is_refused_and_none_is_ever_written(database, home):
    path = home / ".claude-mem/claude-mem.db"
    assert (
        "overwrites nothing"
        in run("convert", "-", "--to", "claude-mem", "-o", path, stdin="Tea", status=1).err
    )
    database.executescript("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE;")
    locked = subprocess.run([*COMMAND, "list", path], capture_output=True, text=True)
    assert (locked.returncode, "locked" in locked.stderr) == (1, True)
    broken = write(home / "broken.db", b"SQLite format 3\0" + b"x" * 5000)
    assert "broken.db" in run("list", broken, status=1).err


def test_the_import_json_has_its_sessions_and_no_two_rows_share_a_key():
    entries = [Entry(text, title="Same", saved="2026-01-02") for text in ("One", "Two")]
    entries.append(Entry("Everywhere", scope="user"))
    [output] = memport.plan(memport.Memory(entries), "claude-mem").outputs
    export = json.loads(output.text)
    rows, [session] = export["observations"], export["sessions"]
    assert {(row["memory_session_id"], row["project"]) for row in rows} == {
        (session["memory_session_id"], "tides")
    }
    assert (
        len({(row["title"], row["created_at_epoch"]) for row in rows})
        == export["totalObservations"]
        == 3
    )


def test_a_memory_tool_file_that_an_index_leads_to_is_read_once(home):
    write(home / "memories/MEMORY.md", "- [Buoys](buoys.md) — their colour\n")
    write(home / "memories/buoys.md", "They are green.\n")
    assert texts(home / "memories", format="memory-tool") == ["They are green."]


@given(texts=st.lists(awkward.filter(str.strip), min_size=1, max_size=3), weight=st.floats(0, 1))
def test_pams_checksum_is_that_of_rfc_8785(texts, weight):
    Path("a.json").unlink(missing_ok=True)
    convert([Entry(text) for text in texts], "pam", "a.json")
    store = json.loads(Path("a.json").read_bytes())
    store["memories"][0]["metadata"] |= {"weight": weight / 1e7, "\uff5e": 1, "\U0001f30a": 2}
    del store["integrity"]
    write("a.json", json.dumps(store))
    convert([Entry("One more")], "pam", "a.json")
    store = json.loads(Path("a.json").read_bytes())
    canonical = rfc8785.dumps(sorted(store["memories"], key=lambda memory: memory["id"]))
    assert store["integrity"]["checksum"] == f"sha256:{sha256(canonical).hexdigest()}"
