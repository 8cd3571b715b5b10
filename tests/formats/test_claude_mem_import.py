"""The files for claude-mem's import: rows that a session starts with, in parts that it takes."""

import json
import sqlite3
import time
from contextlib import closing

import pytest

import memport
from memport import Entry
from memport.formats import archive
from tests.helpers import convert, outcomes, run, texts, tree, write
from tests.promises.entries import VARIED

LARGE = [Entry(f"Log {number}\n\n{'tide ' * 40_000}".strip()) for number in range(30)]


def rows_of(path):
    return json.loads(path.read_bytes())["observations"]


def assert_all_would_show(rows):
    assert {row["concepts"] for row in rows} == {'["how-it-works"]'}
    assert all(0 < time.time() - row["created_at_epoch"] / 1000 < 3 * 86_400 for row in rows)


def test_each_row_is_recent_and_has_a_concept_but_no_date_is_invented(home):
    convert(VARIED, "claude-mem", home / "a.json")
    assert_all_would_show(rows_of(home / "a.json"))
    copy = write(home / "elsewhere/a.json", (home / "a.json").read_bytes())
    assert [one.saved for one in memport.read(copy).entries] == [one.saved for one in VARIED]


def test_a_row_from_claude_mem_keeps_its_day_and_its_concepts(home):
    row = {"memory_session_id": "s", "project": "tides", "text": "Rows", "concepts": '["gotcha"]'}
    source = write(
        home / "old.json", json.dumps({"observations": [row | {"created_at": "2026-03-04"}]})
    )
    convert(source, "claude-mem", home / "a.json")
    [copy] = rows_of(home / "a.json")
    assert (copy["created_at"][:10], copy["concepts"]) == ("2026-03-04", '["gotcha"]')


def test_rows_that_would_never_show_are_mended_and_still_update_and_prune(home):
    entries = [Entry("The oven runs hot by ten degrees."), Entry("Rows")]
    source, path = write(home / "source.json", archive.dump(entries)), home / "a.json"
    convert(source, "claude-mem", path)
    export = json.loads(path.read_text("utf-8").replace("memport-export-", "memport-"))
    for row in export["observations"]:
        row |= {
            "concepts": "[]",
            "created_at": "1970-01-01T00:00:01.000Z",
            "created_at_epoch": 1000,
        }
    write(path, json.dumps(export))
    assert outcomes(convert(source, "claude-mem", path)) == ["present"] * 2
    assert_all_would_show(rows_of(path))
    write(source, archive.dump([Entry("The oven runs hot by five degrees.")]))
    assert outcomes(convert(source, "claude-mem", path, prune=True)) == ["updated", "pruned"]


def test_a_large_import_is_split_and_joined_again(home):
    source, path = write(home / "source.json", archive.dump(LARGE)), home / "out/a.json"
    plan = convert(source, "claude-mem", path)
    files = tree(path.parent, ledger=False)
    assert sorted(files) == ["a-2.json", "a.json"]
    assert all(len(data) < 5 * 2**20 and json.loads(data)["sessions"] for data in files.values())
    assert sum("curl" in notice.message for notice in plan.notices) == 2
    assert texts(path) == [entry.text for entry in LARGE]
    assert convert(source, "claude-mem", path).changes == []
    assert "with -o" in run("convert", source, "--to", "claude-mem", status=1).err
    write(source, archive.dump(LARGE[-1:]))
    convert(source, "claude-mem", path, prune=True)
    assert (list(tree(path.parent, ledger=False)), texts(path)) == (["a.json"], [LARGE[-1].text])


def test_a_part_replaces_no_other_file(home):
    own = write(home / "a-2.json", "{}")
    with pytest.raises(memport.TargetError, match="overwrites nothing"):
        convert(LARGE, "claude-mem", home / "a.json")
    assert own.read_bytes() == b"{}"


def learn(home, rows):
    """Put rows in claude-mem's database."""
    columns = [
        "memory_session_id",
        "project",
        "title",
        "subtitle",
        "narrative",
        "concepts",
        "created_at_epoch",
    ]
    (home / ".claude-mem").mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / ".claude-mem/claude-mem.db")) as database, database:
        database.execute(
            f"CREATE TABLE IF NOT EXISTS observations (id INTEGER PRIMARY KEY, {','.join(columns)})"
        )
        database.executemany(
            "INSERT INTO observations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            [list(map(row.get, columns)) for row in rows],
        )


def own_rows(count):
    row = {"project": "tides", "concepts": '["gotcha"]', "created_at_epoch": 1_700_000_000_000}
    return [row | {"title": f"Gauge {number}"} for number in range(count)]


def starting(path):
    return [row["title"] for row in rows_of(path) if row["concepts"] == '["how-it-works"]']


def test_rows_take_only_the_places_that_are_free_at_the_last_run(home):
    entries, path = [Entry("Rows"), Entry("Use metres.", "instruction")], home / "a.json"
    learn(home, own_rows(49))
    plan = convert(entries, "claude-mem", path)
    assert starting(path) == ["Use metres."]
    assert any("no room for 1 row," in notice.message for notice in plan.notices)
    learn(home, own_rows(1))
    assert outcomes(convert(entries, "claude-mem", path)) == ["present"] * 2
    assert starting(path) == []
    write(home / ".claude-mem/settings.json", '{"CLAUDE_MEM_CONTEXT_OBSERVATIONS": "60"}')
    convert(entries, "claude-mem", path)
    assert len(starting(path)) == 2


def test_where_the_start_cannot_be_seen_no_row_takes_a_place(home):
    source = write(home / "source.json", archive.dump([Entry("Rows")]))
    assert starting(write(home / "a.json", run("convert", source, "--to", "claude-mem").out)) == []
    write(home / ".claude-mem/claude-mem.db", "damaged")
    convert(source, "claude-mem", home / "b.json")
    assert starting(home / "b.json") == []


def test_each_run_names_the_outdated_rows_that_claude_mem_still_has(home):
    source, path = home / "source.json", home / "a.json"
    write(source, archive.dump([Entry("Rows"), Entry("The oven runs hot by ten degrees.")]))
    convert(source, "claude-mem", path)
    learn(home, rows_of(path))
    write(source, archive.dump([Entry("Rows"), Entry("The oven runs hot by five degrees.")]))
    for _ in range(2):
        assert "/observation/{2}" in convert(source, "claude-mem", path).notices[0].message
