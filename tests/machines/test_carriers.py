"""The carrier is late, damages files or is git, and homes go away, go back and multiply."""

import hashlib
import itertools
import json
import shutil

import orjson
import pytest

from tests.disk.faults import strike
from tests.helpers import (
    FIXTURES,
    add_line,
    all_text,
    edit,
    forget,
    git,
    learn,
    make_store,
    tree,
    write,
)
from tests.machines.homes import carry, level, repository, said


def newest_file(home):
    return max(home.folder.rglob("*.json"), key=lambda path: path.stat().st_mtime_ns)


@pytest.mark.parametrize("damage", ["empty", "half", "zeros", "one word"])
def test_a_damaged_file_is_reported_and_deletes_nothing(homes, damage):
    ann, lee, _ = homes
    forget(ann.store, "testing")
    ann.sync(), carry(ann, lee)
    file, before = newest_file(lee), lee.files()
    data = file.read_bytes()
    broken = {"empty": b"", "half": data[: len(data) // 2], "zeros": bytes(len(data))}
    write(file, broken.get(damage, data.replace(b"Friday", b"Monday")))
    for _ in range(2):
        assert f"damaged: {file}" in said(lee.sync())
    assert lee.files() == before
    write(file, data.replace(b"\n", b"\r\n"))
    assert said(lee.sync()) == "" and "testing.md" not in lee.files()


def test_a_machine_mends_its_own_file(homes):
    ann = homes[0]
    before = tree(ann.folder)
    for name in before:
        write(ann.folder / name, "{")
    ann.sync()
    assert len(tree(ann.folder).items() & before.items()) == 1


def test_old_files_that_arrive_again_bring_nothing_back(homes):
    ann, lee, _ = homes
    old = tree(ann.folder)
    forget(ann.store, "testing")
    level(*homes)
    for name, data in old.items():
        write(lee.folder / name, data)
        write(lee.folder / name.replace(".json", " (conflicted copy).json"), data)
    level(lee, ann)
    assert "testing" not in lee.text() + ann.text()


def test_a_missing_folder_or_store_removes_nothing(homes):
    ann, lee, work = homes
    before = ann.files()
    shutil.rmtree(ann.folder)
    assert "missing" in said(ann.sync()) and not ann.folder.exists()
    ann.folder.mkdir()
    shutil.rmtree(lee.store)
    shutil.rmtree(work.store)
    learn(work.store, "units", "Use knots.")
    level(*homes)
    assert ann.files() == lee.files() and ann.files().keys() == {*before, "units.md"}


def test_a_store_that_cannot_be_read_whole_removes_nothing(homes):
    ann, lee, _ = homes
    before = lee.files()
    write(ann.store / "deploy.md", b"\xff\xfe broken")
    assert "deploy.md: not valid UTF-8" in said(ann.sync())
    level(*homes)
    assert lee.files() == before


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_sync_that_is_killed_at_any_step_is_mended_by_the_next(homes):
    ann, lee, _ = homes
    for step in itertools.count():
        edit(lee.store / "deploy.md", "Never", f"Never {step}")
        add_line(ann.store, f"Fact {step}.")
        lee.sync(), carry(lee, ann)
        was_struck = strike(lambda: ann.run("sync", "--yes", status=None), step, None)
        carry(ann, lee), lee.sync()
        level(ann, lee, rounds=1)
        assert ann.files() == lee.files() and len(ann.files()) == 3
        assert f"Never {step}" in ann.text() and ann.text().count("- Fact") == step + 1
        if not was_struck:
            break
    assert step > 10


def test_a_machine_that_was_away_for_months(homes):
    ann, lee, away = homes
    learn(away.store, "travel", "Written on the road.")
    for month in range(6):
        forget(ann.store, f"month{month - 1}" if month else "testing")
        learn(ann.store, f"month{month}", f"Plans of month {month}.")
        add_line(lee.store, f"Fact number {month}.")
        level(ann, lee)
    away.sync()
    level(away, ann, lee)
    assert away.files() == ann.files()
    assert sorted(away.files()) == ["MEMORY.md", "deploy.md", "month5.md", "travel.md"]


@pytest.mark.parametrize("what", ["", ".claude", "snapshot"])
def test_a_home_that_is_put_back_catches_up(homes, tmp_path, what):
    ann, lee, _ = homes
    edit(ann.store / "deploy.md", "Friday", "Sunday")
    level(*homes)
    ann.copy_to(tmp_path / "saved")
    ann.run("backup", "-o", tmp_path / "usb")
    edit(ann.store / "deploy.md", "Sunday", "Monday")
    forget(ann.store, "testing")
    learn(ann.store, "units", "Use knots.")
    level(*homes)
    now = lee.files()
    if what == "snapshot":
        shutil.rmtree(ann.path)
        ann.project.mkdir(parents=True)
        ann.folder.parent.mkdir()
        ann.join().run("restore", *(tmp_path / "usb").glob("2*"), "--yes")
    else:
        shutil.rmtree(ann.path / what)
        shutil.copytree(tmp_path / "saved" / what, ann.path / what)
    assert "Sunday" in ann.text()
    level(*homes)  # The first run comes before the other machines' files.
    assert ann.files() == lee.files() == now


def test_a_cloned_home_is_another_machine(homes, new_home, tmp_path):
    ann, lee, _ = homes
    ann.copy_to(tmp_path / "clone")
    clone = new_home("clone")
    (tmp_path / "clone" / ann.store.parent.relative_to(ann.path)).rename(clone.store.parent)
    learn(ann.store, "units", "Use knots.")
    learn(clone.store, "charts", "From the port.")
    first, second = (
        {one.path.partition("Dropbox")[2] for one in home.sync().changes} for home in (ann, clone)
    )
    assert first & second == {""}
    level(ann, clone, lee)
    assert clone.files() == ann.files() == lee.files() and len(lee.files()) == 5


def test_an_exact_clone_takes_another_name(homes, tmp_path):
    """A disk image gives even the same name. One home plays both, by swapping its files."""
    ann, lee, _ = homes
    image = {path: path.read_bytes() for path in ann.path.rglob("*") if path.is_file()}
    learn(ann.store, "units", "Use knots.")
    ann.sync()
    first_ones = tree(ann.folder)
    (ann.store / "units.md").unlink()
    for path, data in image.items():
        if ann.folder not in path.parents:
            write(path, data)
    learn(ann.store, "charts", "From the port.")
    ann.sync()
    assert tree(ann.folder).items() > first_ones.items()
    level(ann, lee)
    assert ann.files() == lee.files() and len(lee.files()) == 5


@pytest.mark.parametrize(
    "name", ["../out.md", "/tmp/out.md", "..\\out.md", "C:out.md", ".git/a.md", "run.sh", "a\n.md"]
)
@pytest.mark.parametrize("field", ["file", "host"])
def test_a_file_cannot_choose_a_path(homes, tmp_path, name, field):
    ann, lee, _ = homes
    learn(ann.store, "units", "Use knots.")
    ann.sync(), carry(ann, lee)
    content = json.loads((file := newest_file(lee)).read_bytes())
    for version in content["versions"]:
        (version if field == "file" else version["lines"][0])[field] = name
    del content["sha256"]
    spelled = orjson.dumps(content, option=orjson.OPT_SORT_KEYS)
    write(file, json.dumps(content | {"sha256": hashlib.sha256(spelled).hexdigest()}))
    before = tree(tmp_path)
    assert "no store can hold" in said(lee.sync())
    assert tree(tmp_path) == before


def test_a_link_in_the_folder_is_not_written_through(homes):
    ann = homes[0]
    add_line(ann.store, "One more.")
    ann.sync()
    own, profile = newest_file(ann), write(ann.path / ".profile", "mine")
    own.unlink()
    own.symlink_to(profile)
    assert "link" in said(ann.sync()) and profile.read_text() == "mine"


def test_a_newer_layout_is_named(homes):
    write(homes[0].folder / "memport-2/machine/project.json", "{}")
    assert "newer memport" in said(homes[0].sync())


def test_git_carries_the_folder_without_a_conflict(new_home, tmp_path):
    git("clone", "-q", "--bare", repository(tmp_path / "seed"), tmp_path / "hub.git")
    homes = [new_home(name) for name in ("ann", "lee", "work")]
    for home in homes:
        git("clone", "-q", tmp_path / "hub.git", home.folder)
        make_store(home.join().store, {home.path.name: f"I am {home.path.name}."}, kind="user")
    for turn in range(3):
        for home in homes:
            if turn == 1:
                add_line(home.store, f"A fact from {home.path.name}.")
            home.sync()
            git("add", "-A", folder=home.folder)
            git("commit", "-q", "--allow-empty", "-m", "sync", folder=home.folder)
        for home in homes * 2:
            git("pull", "-q", "--no-rebase", "--no-edit", folder=home.folder)
            git("push", "-q", folder=home.folder)
    assert homes[0].files() == homes[1].files() == homes[2].files()
    assert len(homes[0].files()) == 4 and homes[0].text().count("A fact from") == 3


def test_a_repository_with_other_uses_must_be_asked_for(new_home):
    ann = new_home("ann").join()
    make_store(ann.store, {"me": "I have asthma."}, kind="user")
    write(repository(ann.folder.parent) / ".vimrc", "set number")
    assert "--include-personal" in ann.run("sync", "--yes", status=1).err
    other = ann.folder.with_name("other")
    assert "--include-personal" in ann.run("sync", "add", "--folder", other, status=1).err
    assert "asthma" not in all_text(ann.folder.parent)
    ann.join("--include-personal").sync()
    assert "asthma" in all_text(ann.folder)


def test_a_store_in_git_takes_nothing_personal_unasked(homes):
    ann, lee, _ = homes
    repository(lee.path / ".claude")
    learn(ann.store, "me", "I like tea.", kind="user")
    level(*homes)
    assert "--include-personal" in said(lee.sync()) and "tea" not in lee.text()
    lee.join("--include-personal").sync()
    assert "tea" in lee.text()


def test_a_released_folder_still_tells_what_was_edited_deleted_and_forgotten(new_home):
    home = new_home("new")
    shutil.copytree(FIXTURES / "released/2/machines", home.folder)
    make_store(
        home.store, {"old": "Out of date.", "mine": "The flat is in Zebra Lane.\n\nRent it."}
    )
    home.join().sync()
    names = ["MEMORY", "deploy", "deploy", "mine", "moving", "testing"]
    assert sorted(name.partition(".")[0] for name in home.files()) == names
    assert all(word in home.text() for word in ("Monday", "Sunday", "chart datum", "Rent it"))
    assert "Zebra" not in home.text()
