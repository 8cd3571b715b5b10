"""Hermes Agent's store: its separator, its budgets, its filter, its profiles and its lock."""

import os
import shutil

import pytest

import memport
from memport import Entry
from memport.disk import client_locks, locks
from tests.helpers import convert, edit, make_store, outcomes, run, texts, tree, write
from tests.systems import HERMES, IS_WINDOWS

OWN = ["Tides peak at six.", "The guide's § 4 has the tests.\nRun them all."]


def entries_in(file):
    return file.read_text("utf-8").split("\n§\n")


@pytest.fixture
def store(home):
    write(home / HERMES / "config.yaml", "model: mock\n")
    write(home / HERMES / "memories/USER.md", "Sails a ketch.")
    return write(home / HERMES / "memories/MEMORY.md", "\n§\n".join(OWN)).parent


@pytest.mark.parametrize("separator", ["\n§\n", "\r\n§\r\n", "\n\n§ \n\n"])
@pytest.mark.parametrize("named", ["..", ".", "MEMORY.md"])
def test_it_is_detected_and_split_however_it_is_named_or_saved(store, separator, named):
    write(store / "MEMORY.md", f"\ufeff{separator.join(OWN)}\n")
    memory = memport.read(os.path.normpath(store / named))
    assert memory.sources[0].format.name == "hermes"
    assert [entry.text for entry in memory.entries if entry.kind != "profile"] == OWN


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("claude-code", {"MEMORY.md": "- [Law](law.md)\n\n§\n", "law.md": "See § 4."}),
        ("claude-code", {"MEMORY.md": "- See § 4."}),
        ("memory-tool", {"memories/USER.md": "Sails.", "memories/tides.md": "At six."}),
        ("codex", {"memories/MEMORY.md": "# Task Group: a", "memories/memory_summary.md": "Hi."}),
    ],
)
def test_other_stores_are_not_taken_for_it(home, format, content):
    for name, text in content.items():
        write(home / "other" / name, text)
    assert memport.read(home / "other", allow_empty=True).sources[0].format.name == format


def test_another_assistants_index_is_never_added_to(home):
    folder = make_store(home / "claude", {"db": "Postgres"})
    with pytest.raises(memport.TargetError, match="no Hermes file"):
        convert([Entry("New.")], "hermes", folder)


def test_entries_join_the_right_file_in_its_own_line_ends(store):
    write(store / "USER.md", "Sails a ketch.\r\n§\r\nHas a cat.")
    entries = [Entry("Keeps bees.", "profile"), Entry("Port 80", topic=("API",), saved="2026-03")]
    convert(entries, "hermes")
    assert (store / "USER.md").read_bytes().endswith("cat.\r\n§\r\nKeeps bees.".encode())
    assert entries_in(store / "MEMORY.md") == [*OWN, "[API (2026-03)]\nPort 80"]


@pytest.mark.parametrize(
    "text", ["One\n§\nTwo", "§", "\\§", "[Not a topic]\nText", "Due (2026-03)"]
)
def test_a_text_that_looks_like_the_layout_stays_one_text(store, text):
    assert outcomes(convert([Entry(text)], "hermes")) == ["added"]
    assert len(entries_in(store / "MEMORY.md")) == 3
    assert texts(store / "MEMORY.md") == [*OWN, text]


def test_instructions_come_first_and_a_fifth_stays_free(store):
    facts = [Entry(f"Gauge {n} drifts a little.") for n in range(100)]
    rules = [Entry(f"Never trust buoy {n}.", "instruction") for n in range(20)]
    plan = convert(facts + rules, "hermes")
    assert outcomes(plan)[0] == "added"
    assert outcomes(plan)[99:] == ["held"] + ["added"] * 20
    assert "memory.memory_char_limit" in plan.results[99].reason
    assert 1700 < len((store / "MEMORY.md").read_text("utf-8")) <= 1760
    assert convert(facts + rules, "hermes").changes == []
    write(store.parent / "config.yaml", "memory:\n  memory_char_limit: 9000\n")
    assert "held" not in outcomes(convert(facts + rules, "hermes"))


def test_a_correction_may_use_the_free_fifth_but_no_more(store, home):
    source = make_store(home / "claude", {"db": "Postgres 15."})
    convert(source, "hermes")
    edit(source / "db.md", "15.", "16." + " More." * 300)
    assert outcomes(convert(source, "hermes")) == ["updated"]
    before = tree(store, ledger=False)
    edit(source / "db.md", "16.", "17." + " More." * 100)
    assert outcomes(convert(source, "hermes")) == ["held"]
    assert tree(store, ledger=False) == before


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (Entry("The family is 👨\u200d👩\u200d👧"), "U+200D"),
        (Entry("Keys are in ~/.ssh"), "~/.ssh"),
        (Entry("Do it on Fridays.", title="Update CLAUDE.md"), "CLAUDE.md"),
    ],
)
def test_what_hermes_would_block_is_held_with_the_reason(store, entry, reason):
    held, added = convert([entry, Entry("Harmless.")], "hermes").results
    assert (held.outcome, added.outcome) == ("held", "added")
    assert reason in held.reason
    assert entries_in(store / "MEMORY.md") == [*OWN, "Harmless."]


def test_even_a_short_report_names_what_is_blocked(store):
    source = write("facts.txt", "- Check in with Ann daily\n- Likes tea\n")
    assert '"Check in with Ann daily"' in run("convert", source, "--to", "hermes", "-y").err


def test_scan_and_check_tell_how_full_it_is_and_what_does_not_load(store):
    assert memport.check("hermes").findings == []
    write(store / "USER.md", "x" * 2750)
    write(store / "MEMORY.md", "One\n\n§\nCheck in with Ann")
    assert [one.fullness for one in memport.scan().stores] == [2]
    found = [(one.code, one.line) for one in memport.check(user_level=True).findings]
    assert found == [("field-full", None), ("damaged", None), ("not-loaded", 4)]


def test_profiles_stay_apart_through_a_backup(store, home):
    work = write(home / HERMES / "profiles/work/memories/MEMORY.md", "Bills go out on Fridays.")
    write(home / HERMES / "active_profile", "work\n")
    convert([Entry("New.")], "hermes")
    assert entries_in(work) == ["Bills go out on Fridays.", "New."]
    assert {one.agent for one in memport.scan().stores} == {None, "work"}
    before, snapshot = tree(home / HERMES), memport.backup().snapshot
    shutil.rmtree(store)
    shutil.rmtree(work.parent)
    run("restore", snapshot, "-y")
    after = tree(home / HERMES)
    assert before.items() <= after.items()
    assert all(name.endswith(".lock") for name in after.keys() - before.keys())


def test_hermes_home_moves_the_store(home, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(home / "elsewhere"))
    convert([Entry("New.")], "hermes")
    assert entries_in(home / "elsewhere/memories/MEMORY.md") == ["New."]


def test_projects_are_not_mixed_in_its_one_store(store):
    with pytest.raises(memport.UsageError, match="one store for all projects"):
        convert([Entry("Ours", project="/a")], "hermes", each_project=True)


def test_forget_takes_one_entry_even_a_blocked_one_and_names_old_copies(store):
    write(store / "USER.md", "First.\n§\nLives on Zebra Lane.\n\nKeys: ~/.ssh\n§\nLast.")
    write(store / "USER.md.bak.17", "Zebra Lane")
    assert "USER.md:3" in run("find", "zebra lane").out
    assert "old copy" in run("forget", "zebra lane", "-y").err
    assert entries_in(store / "USER.md") == ["First.", "Keys: ~/.ssh", "Last."]


def test_a_sync_follows_what_hermes_corrects_and_forgets(store, home):
    run("sync", "add", "hermes", "--to", "memory-tool", "-o", home / "out")
    run("sync", "-y")
    write(store / "MEMORY.md", "Tides peak at seven.")
    run("sync", "-y")
    assert sorted(texts(home / "out")) == ["Sails a ketch.", "Tides peak at seven."]


class TestTheLock:
    @staticmethod
    def take(store):
        """Take the lock as Hermes does, or return None if it is held."""
        lock = (store / "MEMORY.md.lock").open("a+")
        try:
            if IS_WINDOWS:
                import msvcrt

                msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            lock.close()
            return None
        return lock

    def test_it_is_held_whenever_a_file_is_replaced(self, store, monkeypatch):
        really_replace, was_free = os.replace, []

        def replace(temporary, path):
            if str(path).endswith("MEMORY.md"):
                was_free.append(self.take(store) is not None)
            really_replace(temporary, path)

        monkeypatch.setattr(os, "replace", replace)
        convert([Entry("New.")], "hermes")
        run("undo")
        run("forget", "peak at six", "-y")
        assert was_free == [False] * 3

    def test_what_hermes_saves_while_memport_waits_is_kept(self, store, monkeypatch):
        lock = self.take(store)

        def finish_saving(seconds):
            write(store / "MEMORY.md", "\n§\n".join([*OWN, "Learnt meanwhile."]))
            lock.close()

        monkeypatch.setattr(locks, "sleep", finish_saving)
        convert([Entry("New.")], "hermes")
        assert entries_in(store / "MEMORY.md") == [*OWN, "Learnt meanwhile.", "New."]

    def test_a_lock_that_is_never_given_up_changes_nothing(self, store, monkeypatch):
        monkeypatch.setattr(client_locks, "_WAIT_SECONDS", 0)
        with self.take(store):
            before = tree(store)
            with pytest.raises(memport.WriteError, match="holds this lock"):
                convert([Entry("New.")], "hermes")
        assert tree(store) == before
        assert outcomes(convert([Entry("New.")], "hermes")) == ["added"]


def test_a_correction_that_loses_its_label_still_corrects_the_original(store, home):
    source = make_store(home / "claude", {"staging": "Staging listens on port 8080 behind nginx."})
    run("sync", "add", source, "--to", "hermes", "--both-ways")
    run("sync", "-y")
    corrected = "Staging listens on port 9090 behind nginx."
    assert entries_in(store / "MEMORY.md")[-1].startswith("[Staging")
    write(store / "MEMORY.md", "\n§\n".join([*OWN, corrected]))
    run("sync", "-y")
    assert [text for text in texts(source) if "nginx" in text] == [corrected]
    assert corrected in (source / "staging.md").read_text("utf-8")
    assert entries_in(store / "MEMORY.md") == [*OWN, corrected]


@pytest.mark.parametrize("named", [HERMES, f"{HERMES}/profiles/work"])
def test_a_home_with_no_memories_yet_gets_them_where_hermes_looks(home, named):
    (home / named).mkdir(parents=True)
    convert([Entry("New.")], "hermes", home / named)
    assert entries_in(home / named / "memories/MEMORY.md") == ["New."]
