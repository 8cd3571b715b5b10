"""Backing up, losing memory, and getting it back, through the command line."""

import json
import os
import shutil
import zipfile
from pathlib import Path

import orjson
import pytest

from memport import Machine
from memport.disk import files, snapshot_signs
from memport.machine import projects
from tests.helpers import (
    all_text,
    become,
    convert,
    edit,
    make_store,
    run,
    sample,
    store_of,
    texts,
    token,
    tree,
    write,
)
from tests.promises.entries import VARIED
from tests.systems import IS_WINDOWS, has_mode, move


def backup(*arguments):
    return Path(run("backup", *arguments, "--json").json["snapshot"])


def claude_export(name, *facts):
    with zipfile.ZipFile(f"{name}.zip", "w") as export:
        lines = "".join(f"- {fact}\n" for fact in facts)
        export.writestr(
            f"{name}/topics/hobbies.md", f"---\nname: hobbies\ndescription: Hobbies\n---\n{lines}"
        )
    return f"{name}.zip"


def move_to(monkeypatch, new_home):
    (new_home / "tides").mkdir(parents=True)
    become(monkeypatch, new_home, new_home / "tides")


def test_a_monthly_claude_backup_with_something_forgotten_and_recovered():
    june = claude_export("claude-memory-2026-06-01", "Keeps bees", "Plays the oboe")
    july = claude_export("claude-memory-2026-07-01", "Keeps bees", "Runs a quiz")
    first = backup(june)
    assert (
        "unchanged since"
        in run(
            "backup", claude_export("claude-memory-2026-06-02", "Keeps bees", "Plays the oboe")
        ).err
    )
    said = run("backup", july).err
    assert "1 learned, 1 forgotten" in said
    assert "- Plays the oboe" in said
    assert len(run("backup", "--list", "--json").json["snapshots"]) == 2
    for earlier in (june, first, first.name):
        paste = run("convert", earlier, "--minus", july, "--to", "claude-ai").out
        assert texts(write("paste.txt", paste)) == ["Plays the oboe"]
    assert texts(write("paste.txt", run("restore", first).out)) == ["Keeps bees", "Plays the oboe"]


def test_a_new_laptop_with_another_user_name(home, project, tmp_path, monkeypatch):
    store = make_store(store_of(project), {"deploy": f"Use {token()}"})
    os.utime(store / "deploy.md", (1e9, 1e9))
    convert([entry.but(scope="user") for entry in VARIED[7:]], "claude-md", user_level=True)
    convert(VARIED, "codex")
    write("CLAUDE.local.md", "Mine\n")
    write(store.parent / "chat.jsonl", '{"cwd": "transcript"}')
    write(home / ".codex/auth.json", '"credentials"')
    snapshot = backup("-o", tmp_path / "usb")
    assert has_mode(snapshot, 0o700)
    assert not {"transcript", "credentials"} & set(all_text(snapshot).split('"'))
    before = tree(store, mtimes=True)

    move_to(monkeypatch, new_home := tmp_path / "bea")
    assert "--yes" in run("restore", snapshot, status=1).err
    run("restore", snapshot, "--yes")
    assert tree(store_of(new_home / "tides"), mtimes=True) == before
    assert len(texts("claude-md", user_level=True)) == 2
    assert len(texts("codex")) == len(VARIED)
    assert texts("claude-md") == ["Mine"]
    assert run("restore", snapshot, "--json").json["files"] == []
    run("undo")
    assert tree(new_home) == {}


def test_a_windows_snapshot_restored_here(home, project):
    for name in ("tides", "site"):
        make_store(store_of(home / name), {"units": f"Units of {name}"})
        (home / name).mkdir(exist_ok=True)
    snapshot = backup()
    manifest = json.loads((snapshot / "snapshot.json").read_text("utf-8"))
    manifest["home"] = "C:\\Users\\Ann"
    for store in manifest["stores"]:
        store["project"] = (
            "c:\\Users\\Ann\\tides" if store["project"] == str(project) else "D:\\work\\site"
        )
        store["path"] = (
            f"C:\\Users\\Ann\\.claude\\projects\\{projects.encode(store['project'])}\\memory"
        )
    del manifest["sha256"]
    manifest["sha256"] = files.checksum(orjson.dumps(manifest, option=orjson.OPT_SORT_KEYS))
    write(snapshot / "snapshot.json", json.dumps(manifest))
    shutil.rmtree(home / ".claude")

    report = run("restore", snapshot, "--yes").err
    # On Windows the path may yet be made, so its store comes back as it was.
    assert ("D--work-site" if IS_WINDOWS else "--map 'D:\\work\\site=FOLDER'") in report
    assert texts("claude-code") == ["Units of tides"]
    run("restore", snapshot, "--yes", "--map", f"D:\\work={home}")
    assert texts("claude-code", project=home / "site") == ["Units of site"]


def test_a_renamed_project(home, project):
    old = make_store(store_of(project), {"units": "Metres"})
    write(old.parent / "chat.jsonl", '{"type": "start"}\n' + json.dumps({"cwd": str(project)}))
    move(project, home / "currents")
    [store] = run("scan", "--json").json["stores"]
    assert (store["project"], store["orphaned"]) == (str(project), True)
    assert store["advice"] in run("scan").err
    advice = store["advice"].replace("NEW_FOLDER", str(home / "currents")).replace('"', "")
    run(*advice.split()[1:], "--yes")
    assert tree(store_of(home / "currents"), ledger=False) == tree(old)


@pytest.mark.parametrize("learned_since", [False, True])
def test_twenty_three_files_deleted_by_a_tidy_up(project, learned_since):
    notes = {f"note{n}": f"Text {n}" for n in range(30)}
    store = make_store(store_of(project), notes, ["A fact in the index"])
    before, snapshot = tree(store, mtimes=True), backup()
    for n in range(23):
        (store / f"note{n}.md").unlink()
    left = {name: text for name, text in notes.items() if int(name[4:]) >= 23}
    index = tree(make_store("scratch", left | ({"new": "New"} if learned_since else {})))
    for name in ("MEMORY.md", "new.md")[: 1 + learned_since]:
        write(store / name, index[name])
    assert len(run("diff", snapshot, "claude-code", "--json", status=1).json["removed"]) == 24

    assert run("restore", snapshot, "--yes", "--json").outcomes.count("added") == 24
    after = tree(store, mtimes=True)
    assert all(
        after[name] == before[name] for name in before if name != "MEMORY.md" or not learned_since
    )
    assert run("diff", snapshot, "claude-code", "--json", status=None).json["removed"] == []
    assert "- [Note3](note3.md) — hook of note3\n" in after["MEMORY.md"][0].decode()
    run("check")
    assert run("restore", snapshot, "--json").json["files"] == []


def test_a_file_that_differs_is_a_conflict_and_both_are_kept(project):
    store = make_store(store_of(project), {"units": "Metres"})
    write("CLAUDE.md", "Old rule\n")
    snapshot = backup()
    edit(store / "units.md", "Metres", "Fathoms")
    write("CLAUDE.md", "New rule\n")
    assert run("restore", snapshot, "--yes", "--json").outcomes == ["conflict"] * 2
    assert texts("claude-code") == ["Fathoms", "Metres"]
    assert tree(project) == {"CLAUDE.md": b"New rule\n", "CLAUDE.md.restored": b"Old rule\n"}
    assert run("restore", snapshot, "--json").json["files"] == []


@pytest.mark.parametrize("damage", ["units.md", "snapshot.json", "missing"])
def test_a_damaged_snapshot_is_refused_and_replaced_by_the_next_backup(home, project, damage):
    make_store(store_of(project), {"units": "Metres"})
    snapshot = backup()
    if damage == "missing":
        next(snapshot.rglob(damage := "units.md")).unlink()
    else:
        edit(next(snapshot.rglob(damage)), "units", "unity")
    assert damage in run("restore", snapshot, "--yes", status=1).err
    assert damage in run("list", snapshot, status=1).err
    assert backup() != snapshot


def test_restoring_never_adds_a_memory_folder_that_hides_codexs_own(home):
    shutil.copytree(sample("codex-standard"), home / ".codex/memories")
    snapshot = backup()
    shutil.rmtree(home / ".codex/memories")
    (home / ".codex/memories_v2").mkdir()
    run("restore", snapshot, "--yes")
    assert not (home / ".codex/memories").exists()
    assert tree(home / ".codex/memories_v2") == tree(sample("codex-standard"))


@pytest.mark.parametrize(
    ("name", "private"),
    [
        ("claude-ai-data-batch-0000", ["pendulum", "ansel@", "0000000000aa"]),
        ("chatgpt-conversations-classic", ["moonlight"]),
        ("chatgpt-context-dump-2025", ["verdigris"]),
    ],
)
def test_a_snapshot_holds_no_chats_or_account_details(name, private):
    snapshot = backup(sample(name))
    assert [word for word in private if word in all_text(snapshot)] == []
    assert texts(snapshot) == texts(sample(name))
    assert snapshot.parent == snapshot_signs.default_folder(Machine.current())


def test_a_backup_says_when_a_whole_store_has_gone(project):
    store = make_store(store_of(project), {"units": "Metres"})
    write("CLAUDE.md", "Mine\n")
    snapshot = backup()
    shutil.rmtree(store)
    assert f"entries are gone; {snapshot.name} has them" in run("backup").err


def test_a_store_named_by_its_path_also_follows_its_project_to_another_home(
    project, tmp_path, monkeypatch
):
    snapshot = backup(make_store(store_of(project), {"units": "Metres"}))
    move_to(monkeypatch, tmp_path / "bea")
    run("restore", snapshot, "--yes")
    assert texts("claude-code") == ["Metres"]
