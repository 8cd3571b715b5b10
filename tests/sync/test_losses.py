"""What is deleted, emptied or away neither spreads nor comes back."""

import json
import shutil

import pytest

import memport
from memport.app.sync import record
from tests.helpers import all_text, edit, forget, learn, run, texts, tree, write
from tests.sync.scene import LEVEL, ad_hoc_note, codex_copy, many, new_project, sync
from tests.systems import move

TO_GIT = ("claude-code", "--to", "agents-md", "--each-project")


@pytest.fixture
def store(home):
    (home / ".codex").mkdir()
    found = new_project("tides", many(8))
    run("sync", "add", *LEVEL)
    run("sync", "add", *TO_GIT)
    return found


@pytest.mark.parametrize("left", ["", "\n", "---\nname: {0}\ndescription: On {0}\n---\n"])
def test_emptying_most_notes_is_guarded_as_a_removal_is(home, store, left):
    sync()
    for name in many(8):
        write(store / f"{name}.md", left.format(name))
    for _ in range(2):
        assert "8 of the 8 entries" in sync(status=1).err
        assert sorted(texts("codex")) == sorted(many(8).values())
        assert many(8)["n3"] in all_text(home / "tides")
    sync("--force")
    assert "Gauge" not in all_text(home / ".codex", ledger=False)
    [snapshot] = memport.Machine.current().data_home.glob("memport/snapshots/2*")
    assert many(8)["n3"] in texts(snapshot)


def test_emptied_copies_leave_their_originals_alone(store):
    sync()
    before = tree(store)
    for name in many(8):
        write(codex_copy(name), "")
    sync()
    assert tree(store) == before


@pytest.mark.parametrize("how", ["deleted", "emptied"])
@pytest.mark.parametrize("where", ["source", "copy"])
def test_the_index_line_of_a_lost_note_goes_nowhere(home, store, where, how):
    learn(store, "leaving", "I am leaving the firm.", kind="user")
    sync()
    before = tree(store)
    file = store / "leaving.md" if where == "source" else codex_copy("leaving")
    file.unlink() if how == "deleted" else write(file, "")
    sync()
    assert "leaving" not in all_text(home / "tides")
    if where == "source":
        assert "leaving" not in all_text(home / ".codex", ledger=False)
    else:
        assert tree(store) == before
    assert memport.sync(afresh=True).memory_changes == []


def test_the_line_of_a_deleted_copy_does_not_go_back_as_a_new_fact(home, store):
    write(home / ".codex/memories_v2/extensions/import/resources/t/tar.md", "Tar the hull.\n")
    scope = json.dumps({"cwd": str(home / "tides")})
    write(home / ".codex/memories_v2/extensions/import/resources/t/scope.json", scope)
    sync()
    before = tree(home / ".codex")
    (store / "tar.md").unlink()
    sync()
    assert tree(home / ".codex") == before


def test_convert_holds_a_leftover_line_and_a_backup_keeps_it(home, store):
    into = ("--to", "agents-md", "-C", home / "tides", "--yes", "--prune")
    run("convert", store, *into)
    (store / "n3.md").unlink()
    run("convert", store, "--to", "memport", "-o", home / "all.json", "--yes")
    assert "hook of n3" in (home / "all.json").read_text("utf-8")
    for options in ((), ("--readd",), ("--include-personal",), ("--include-personal",)):
        run("convert", store, *into, *options)
        assert "hook of n3" not in all_text(home / "tides")
    run("convert", store, *into, "--readd", "--include-personal")
    assert "hook of n3" in all_text(home / "tides")


def test_a_line_that_never_had_a_note_is_memory_and_a_later_deletion_is_not(home, store):
    (store / "n3.md").unlink()
    sync()
    (store / "n4.md").unlink()
    for _ in range(2):
        sync()
        assert "hook of n3" in all_text(home / ".codex", ledger=False)
        assert "hook of n4" not in all_text(home / ".codex", ledger=False)
        assert "hook of n3" not in all_text(home / "tides")  # It may be personal.
        learn(store, "later", f"The store has {len(tree(store))} files.")


def test_memports_own_line_to_a_deleted_copy_is_no_memory_even_at_the_first_reading(home, store):
    other = new_project("reefs", {})
    run("convert", store, "--to", "memport", "-o", home / "all.json", "--yes")
    write(other / "MEMORY.md", "## Reefs\n\n- Reefs are sharp.\n")
    run("convert", home / "all.json", "--to", "claude-code", "-o", other, "--yes")
    (other / "n3.md").unlink()
    out = run("convert", other, "--to", "claude-ai").out
    assert "Reefs are sharp" in out
    assert "hook of n3" not in out


def test_the_pointer_to_a_deleted_side_file_does_not_go_back(home):
    store = new_project("tides", {"log": "The tide came in. " * 3000})
    run("sync", "add", *TO_GIT, "--both-ways")
    sync()
    before = tree(store)
    [side_file] = (home / "tides").rglob("log.md")
    side_file.unlink()
    sync()
    assert tree(store) == before


@pytest.fixture(params=["unknown", "listed"])
def project_path(request, home):
    """Once a project is away, its path is known only if Claude Code has listed it."""
    if request.param == "listed":
        write(home / ".claude.json", json.dumps({"projects": {str(home / "tides"): {}}}))
    return home / "tides"


def test_a_project_that_comes_back_is_synced(home, store, project_path, tmp_path):
    move(project_path, tmp_path / "away")
    sync()
    sync()
    write(home / "unrelated.txt", "")
    assert record.survey(memport.Machine.current()).has_nothing_to_say
    move(tmp_path / "away", project_path)
    run("sync", "--check", status=1)
    sync()
    assert "Gauge 3" in all_text(project_path) and "Gauge 3" in all_text(home / ".codex")


def test_the_copies_of_a_project_that_is_away_stay_as_they_are(home, store, project_path, tmp_path):
    sync()
    edit(codex_copy("n3"), "111 cm", "112 cm")
    before = tree(home / ".codex")
    move(project_path, tmp_path / "away")
    forget(store, "n4")
    assert "skipped" in sync("-v").err
    assert tree(home / ".codex") == before
    move(tmp_path / "away", project_path)
    assert "conflict" not in sync().err
    for place in (store, project_path, home / ".codex"):
        held = all_text(place, ledger=False)
        assert "112 cm" in held and "111 cm" not in held and "Gauge 4" not in held


def test_a_deleted_store_is_filled_again_only_by_convert(home, store):
    write(ad_hoc_note(), "Answer in Welsh.\n")
    sync()
    before = tree(home / ".codex")
    shutil.rmtree(store)
    for _ in range(2):
        assert "skipped" in sync().err
    assert not store.exists() and tree(home / ".codex") == before
    run("convert", "codex", "--to", "claude-code", "--each-project", "--yes")
    assert sorted(texts(store)) == sorted(many(8).values())


def test_a_days_removals_from_any_stores_take_one_snapshot(home, store):
    other = new_project("hives", many(3))
    run("sync", "add", store, "--to", "memory-tool", "-o", home / "out")
    sync()
    for one in (store, other):
        forget(one, "n0")
        sync()
    assert len(memport.history().snapshots) == 1


def test_a_user_wide_fact_of_one_project_goes_back_there_and_not_to_all(home, store):
    write("reply.txt", "## Identity\n[2026-01-02] - Sails a ketch\n- Lives in Leith\n")
    run("convert", "reply.txt", "--to", "claude-code", "--yes")
    sync()
    for file in (home / ".codex").rglob("*.md"):
        write(file, file.read_text("utf-8").replace("a ketch", "a ketch named Gull"))
    learn(new_project("reefs", {}), "reef", "Reefs are sharp.")
    for number in range(2):
        sync()
        learn(store, f"later{number}", f"Lesson {number}.")
    assert not (home / ".claude/CLAUDE.md").exists()
    assert [text for text in texts(store) if "ketch" in text] == ["Sails a ketch named Gull"]
