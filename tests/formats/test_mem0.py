"""mem0's results and OpenMemory's export are read, and its import file is written."""

import gzip
import json
import zipfile

import pytest

import memport
from memport import Entry
from tests.helpers import convert, outcomes, run, texts, tree, write


def record(text, user="mara", **more):
    return {"id": text, "memory": text, "metadata": None, "user_id": user, **more}


def results(path, *records, **more):
    return write(path, json.dumps({**more, "results": records}))


def written(path):
    return json.loads(path.read_text("ascii"))


@pytest.fixture
def export(home):
    """OpenMemory's export, whose main file has the name of Claude.ai's."""
    states = {"Keeps bees": "active", "Smokes": "deleted", "Rows": "archived", "Skis": "paused"}
    memories = [
        {"id": text, "user_id": "0f3c", "content": text, "state": state, "metadata": {}}
        | {"created_at": "2026-03-04T10:00:00+00:00"}
        for text, state in states.items()
    ]
    user = {"id": "0f3c", "user_id": "mara", "email": "mara@example.invalid"}
    with zipfile.ZipFile(home / "export.zip", "w") as zipped:
        zipped.writestr(
            "memories.json", json.dumps({"user": user, "apps": [], "memories": memories})
        )
        zipped.writestr("memories.jsonl.gz", gzip.compress(b""))
    return home / "export.zip"


@pytest.mark.parametrize("named", ["export.zip", "unpacked", "unpacked/memories.json"])
def test_openmemorys_export_gives_its_active_memories(export, home, named):
    with zipfile.ZipFile(export) as zipped:
        zipped.extractall(home / "unpacked")
    memory = memport.read(home / named)
    assert [source.format.name for source in memory.sources] == ["mem0"]
    assert [(one.text, one.topic, one.saved, one.personal) for one in memory.entries] == [
        ("Keeps bees", ("people", "mara"), "2026-03-04", True)
    ]
    assert [notice.code for notice in memory.notices] == ["skipped"] * 3


def test_a_backup_of_the_export_has_no_deleted_memory_and_no_address(export, home):
    run("backup", export, "-o", home / "usb")
    saved = b"".join(tree(home / "usb").values())
    assert b"Keeps bees" in saved
    assert b"Smokes" not in saved
    assert b"example.invalid" not in saved


def test_a_memory_whose_history_ends_in_a_deletion_stays_out(home):
    changes = [
        ("a", None, "Smokes", "ADD"),
        ("b", None, "Rows", "ADD"),
        ("a", "Smokes", None, "DELETE"),
    ]
    keys = ("memory_id", "old_memory", "new_memory", "event")
    path = write(
        home / "a.json", json.dumps([dict(zip(keys, one, strict=True)) for one in changes])
    )
    assert texts(path) == ["Rows"]


@pytest.mark.parametrize("in_one_file", [True, False])
def test_two_users_memories_stay_apart(home, in_one_file):
    both = [record("Prefers email", "ann"), record("Prefers email", "bob")]
    for number, records in enumerate([both] if in_one_file else [both[:1], both[1:]]):
        source = results(home / f"{number}.json", *records)
        assert set(outcomes(convert(source, "claude-code", home / "store"))) == {"added"}
    assert "people › bob" in (home / "store/MEMORY.md").read_text("utf-8")
    plan = convert(home / "store", "mem0", home / "import.json")
    assert [(one["user_id"], one["memory"]) for one in written(home / "import.json")] == [
        ("ann", "Prefers email"),
        ("bob", "Prefers email"),
    ]
    assert ["--user-id" in notice.message for notice in plan.notices] == [False]


def test_one_import_for_two_users_comes_back_as_two_memories(home):
    convert([Entry("Prefers email", "profile")], "mem0", home / "import.json")
    [own] = written(home / "import.json")
    source = results(home / "all.json", own | {"user_id": "ann"}, own | {"user_id": "bob"})
    assert [one.topic for one in memport.read(source).entries] == [
        ("people", "ann"),
        ("people", "bob"),
    ]


def test_a_text_says_where_it_applies_and_reads_back_without_that(home):
    entry = Entry(
        "Type it 潮", topic=("Style",), project="/code/tides", paths=("*.py",), saved="2026-03"
    )
    convert([entry], "mem0", home / "out/import.json")
    [own] = written(home / "out/import.json")
    assert own["memory"] == "tides › Style: Type it 潮 (only for `*.py`)"
    source = results(
        home / "all.json", own | {"user_id": "mara", "created_at": "2027-01-02T10:00:00Z"}
    )
    [back] = memport.read(source).entries
    assert back.but(origin=entry.origin, extra={}) == entry


def test_a_corrected_or_deleted_memory_follows_a_new_result(home):
    source = results(home / "all.json", record("Mara sails a ketch named Tern."), record("Smokes"))
    convert(source, "claude-code", home / "store")
    results(source, record("Mara sails a yawl named Tern."))
    assert outcomes(convert(source, "claude-code", home / "store", prune=True)) == [
        "updated",
        "pruned",
    ]
    assert texts(home / "store") == ["Mara sails a yawl named Tern."]


@pytest.mark.parametrize(("count", "more"), [(20, {}), (3, {"count": 9, "next": "page 2"})])
def test_a_result_that_may_be_cut_short_prunes_nothing(home, count, more):
    records = [record(f"Gauge {number} drifts") for number in range(25)]
    convert(results(home / "all.json", *records), "claude-code", home / "store")
    source = results(home / "all.json", *records[:count], **more)
    assert "incomplete" in [notice.code for notice in memport.read(source).notices]
    assert "pruned" not in outcomes(convert(source, "claude-code", home / "store", prune=True))


def test_the_command_lines_list_names_its_user_once_and_may_be_one_page(home):
    data = [{"id": str(number), "memory": f"Gauge {number} drifts"} for number in range(100)]
    listed = {"command": "list", "scope": {"user_id": "ann"}, "count": 100, "data": data}
    memory = memport.read(write(home / "list.json", json.dumps(listed)))
    assert {entry.topic for entry in memory.entries} == {("people", "ann")}
    assert [notice.code for notice in memory.notices] == ["incomplete"]


def test_results_are_never_written_since_the_import_would_ignore_them(home):
    path = results(home / "all.json", record("Lives on Zebra Lane"))
    before = path.read_bytes()
    assert (
        "overwrites nothing"
        in run("convert", "-", "--to", "mem0", "-o", path, stdin="Tea", status=1).err
    )
    plan = memport.apply(memport.forget("Zebra Lane", also=[path]))
    assert any("Delete the memory in mem0" in notice.message for notice in plan.notices)
    assert path.read_bytes() == before


def test_a_purge_finds_escaped_letters_in_a_snapshot(home):
    convert([Entry("Lives in Zürich"), Entry("Rows")], "mem0", home / "out/import.json")
    run("backup", home / "out/import.json")
    run("forget", "Zürich", "--also", home / "out/import.json", "--purge", "--yes")
    assert [
        path for path in home.rglob("*") if path.is_file() and b"u00fcrich" in path.read_bytes()
    ] == []
    assert texts(home / "out/import.json") == ["Rows"]


def test_a_record_of_the_wrong_shape_is_refused_with_its_place(home):
    path = results(home / "all.json", record("Rows"), record("Skis", metadata=["x"]))
    assert "[1].metadata" in run("list", path, status=1).err


def test_a_mistyped_field_of_memports_own_is_refused_with_its_record(home):
    skis = record("Skis", metadata={"memport": {"knd": "project"}})
    said = run("list", results(home / "all.json", record("Rows"), skis), status=1).err
    assert "at [1].metadata.memport: Object contains unknown field `knd`" in said


def test_a_null_in_quotes_is_no_metadata(home):
    assert texts(results(home / "all.json", record("Skis", metadata="null"))) == ["Skis"]


def week(path, text, day):
    same_id = {"id": "72a9d2aa-737e-414b-a48a-0329cca34bac", "updated_at": f"2026-03-{day}T10:00Z"}
    return results(path, record(text, **same_id), record("Keeps bees"))


@pytest.mark.parametrize("to", ["claude-code", "mem0", "mcp-memory"])
@pytest.mark.parametrize("second", ["first.json", "second.json"])
def test_a_correction_is_known_by_its_id_however_it_is_worded(home, second, to):
    target = home / ("memory" if to == "claude-code" else "memory.json")
    convert(week(home / "first.json", "Lives in Leeds", 10), to, target)
    newer = week(home / second, "Moved to York", 17)
    assert outcomes(convert(newer, to, target)) == ["updated", "present"]
    for older in (home / "first.json", week(home / "third.json", "Lived in Hull", "03"), newer):
        convert(older, to, target)
        assert sorted(texts(target)) == ["Keeps bees", "Moved to York"]


def test_of_two_exports_that_are_named_together_the_later_version_stands(home):
    weeks = [
        week(home / "a.json", "Moved to York", 17),
        week(home / "b.json", "Lives in Leeds", 10),
    ]
    run("convert", *weeks, "--to", "claude-code", "-o", home / "memory")
    assert sorted(texts(home / "memory")) == ["Keeps bees", "Moved to York"]


def test_an_expired_memory_stays_out_and_a_later_expiry_is_kept(home):
    past, future = (record(year, expiration_date=f"{year}-01-01") for year in ("2020", "2999"))
    convert(results(home / "a.json", past, future), "mem0", home / "b.json")
    assert [one["metadata"]["expiration_date"] for one in written(home / "b.json")] == [
        "2999-01-01"
    ]


@pytest.mark.parametrize("around", ["```json\n{}\n```\n", "// Saved in May.\r\n\r\n{}"])
def test_results_in_a_fence_or_below_a_comment_are_not_taken_for_text(home, around):
    both = {"results": [record("Keeps bees"), record("Smokes", "ann", state="deleted")]}
    file = write(home / "all.json", around.format(json.dumps(both, indent=1)))
    assert "mem0's JSON with other lines around it" in run("list", file, status=1).err
    assert texts(write(file, around.format('["Keeps bees"]'))) == ["Keeps bees"]


@pytest.mark.parametrize("empty", [record(None), record(""), {"id": "2", "user_id": "mara"}])
def test_a_record_with_no_text_is_reported(home, empty):
    ran = run("list", results(home / "all.json", record("Keeps bees"), empty))
    assert "Keeps bees" in ran.out and "memory 2 has no text" in ran.err
