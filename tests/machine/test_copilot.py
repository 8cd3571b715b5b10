"""Finding the user's own files as Copilot does."""

import os
import shutil

import memport
from memport import Entry
from tests.helpers import become, convert, edit, outcomes, run, texts, tree, write

NOTES = [Entry(f"# Part\n\nText {n}", title=f"Note {n}", scope="user") for n in range(2)]
HOST = ".copilot/instructions/memport.instructions.md"


def test_the_users_own_file_counts_and_is_left_alone(home, monkeypatch):
    monkeypatch.setenv("COPILOT_HOME", str(home / "moved"))
    own = write(home / "moved/copilot-instructions.md", "Likes tea\n")
    entries = [Entry("Likes tea", scope="user"), NOTES[0], NOTES[1].but(paths=("*.py",))]
    assert outcomes(convert(entries, "copilot", user_level=True)) == ["present", "added", "added"]
    assert set(outcomes(convert(entries, "copilot", user_level=True))) == {"present"}
    assert own.read_text("utf-8") == "Likes tea\n"
    assert len(texts("copilot", user_level=True)) == 3


def test_restored_pointers_lead_into_the_new_home(home, tmp_path, monkeypatch):
    convert(NOTES, "copilot", user_level=True)
    snapshot = memport.backup(folder=tmp_path / "usb").snapshot
    become(monkeypatch, new := tmp_path.resolve() / "new")
    run("restore", snapshot, "--yes")
    assert f"({new.as_posix()}/.copilot/skills/memport/note-0.md)" in (new / HOST).read_text(
        "utf-8"
    )
    assert texts("copilot", user_level=True) == [note.text for note in NOTES]


def as_the_first_release_wrote(home):
    convert(NOTES[:1], "copilot", user_level=True)
    shutil.move(home / ".copilot/skills/memport", home / ".copilot/instructions/memory")
    edit(
        home / HOST, f"{home.as_posix()}/.copilot/skills/memport", "~/.copilot/instructions/memory"
    )


def test_side_files_in_their_old_place_are_still_used_and_check_says_how_to_move_them(home):
    as_the_first_release_wrote(home)
    assert outcomes(convert(NOTES, "copilot", user_level=True)) == ["present", "added"]
    assert len(texts("copilot", user_level=True)) == 2
    assert os.path.join("skills", "memport") in run("check", "--global", status=1).out


def test_a_snapshot_of_the_rules_folder_alone_goes_back_there(home, tmp_path, monkeypatch):
    as_the_first_release_wrote(home)
    before = tree(home / ".copilot", ledger=False)
    with monkeypatch.context() as then:
        then.setenv("COPILOT_HOME", str(home / ".copilot/instructions"))
        snapshot = memport.backup(folder=tmp_path / "usb").snapshot
    shutil.rmtree(home / ".copilot")
    run("restore", snapshot, "--yes")
    assert tree(home / ".copilot", ledger=False) == before
