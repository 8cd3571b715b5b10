"""Notes whose names one of the machines cannot hold."""

import shutil
import sys

import pytest

import memport
from tests.helpers import edit, forget, learn, rename, write
from tests.machines.homes import Home, carry, level, said
from tests.systems import only_on_windows

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds such a store")
USUAL = {"MEMORY.md", "deploy.md", "testing.md"}


@pytest.fixture
def on(be_on, monkeypatch):
    """Give a home a system of its own. The others have the one that the tests run on."""
    systems, enter = {}, Home.enter

    def enter_with_system(home):
        be_on(systems.get(home, sys.platform))
        enter(home)

    def put(system, home):
        systems[home] = system
        return home

    monkeypatch.setattr(Home, "enter", enter_with_system)
    return put


def notes_of(home):
    return {name: text for name, text in home.files().items() if name not in USUAL}


@pytest.fixture(
    params=[
        pytest.param(("win32", "why?.md", "why_.md"), marks=needs_linux),
        pytest.param(("win32", "aux.md", "aux_.md"), marks=needs_linux),
        pytest.param(("win32", "Deploy.md", "Deploy-2.md"), marks=needs_linux),
        pytest.param(("darwin", "Deploy.md", "Deploy-2.md"), marks=needs_linux),
    ],
    ids=" ".join,
)
def pair(request, homes, on):
    """Two machines, level on a note that has another name on the second, and a link to it."""
    system, name, safe = request.param
    linux, other = homes[0], on(system, homes[1])
    learn(linux.store, name[:-3], "The feed stalls at noon.")
    learn(linux.store, "feed", f"See [the cause](./{name}).")
    before = linux.files()
    level(linux, other)
    assert linux.files() == before
    return linux, other, name, safe


def test_it_arrives_under_a_safe_name_and_links_follow(pair):
    linux, other, name, safe = pair
    files = other.files()
    assert files.keys() == {*USUAL, "feed.md", safe}
    assert files[safe] == linux.files()[name]
    assert files["MEMORY.md"] == linux.files()["MEMORY.md"].replace(f"({name})", f"({safe})")
    assert f"({safe})" in files["feed.md"]
    assert not linux.sync().changes and not other.sync().changes


def test_edits_flow_both_ways_under_each_machines_name(pair):
    linux, other, name, safe = pair
    edit(linux.store / name, "noon", "one")
    linux.sync(), carry(linux, other)
    assert [one.entry.origin.file for one in other.sync().results] == [safe]
    edit(other.store / safe, "at one", "at two")
    edit(other.store / "testing.md", "figures.", f"figures, as [this](./{safe}) says.")
    typed = other.files()
    level(other, linux)
    assert other.files() == typed
    assert notes_of(linux).keys() == {name, "feed.md"}
    assert "at two" in linux.files()[name] and f"[this]({name})" in linux.files()["testing.md"]
    assert f"(./{name})" in linux.files()["feed.md"]


@pytest.mark.parametrize("side", [0, 1])
def test_a_deletion_flows_from_either_machine(pair, side):
    linux, other, *names = pair
    feed = linux.files()["feed.md"]
    forget(pair[side].store, names[side][:-3])
    level(linux, other)
    assert notes_of(linux) == {"feed.md": feed}
    assert notes_of(other).keys() == {"feed.md"}
    assert linux.files()["MEMORY.md"] == other.files()["MEMORY.md"]


def test_renaming_it_by_hand_renames_it_everywhere(pair):
    linux, other, _, safe = pair
    rename(other.store, safe[:-3], "cause")
    edit(other.store / "feed.md", safe, "cause.md")
    level(other, linux)
    assert linux.files() == other.files() and notes_of(linux).keys() == {"cause.md", "feed.md"}


def test_two_edits_are_a_conflict_that_either_machine_settles(pair):
    linux, other, name, safe = pair
    edit(linux.store / name, "noon", "one")
    edit(other.store / safe, "noon", "two")
    level(linux, other)
    assert "at one" in linux.text() and "at two" in linux.text()
    [rival] = other.store.glob(f"{safe[:-3]}.conflict-*")
    assert rival.name in said(other.sync())
    rival.unlink()
    level(other, linux)
    assert notes_of(linux).keys() == {name, "feed.md"}
    assert linux.files()[name] == other.files()[safe]


def test_a_note_that_really_has_the_safe_name_stays_another(pair):
    linux, other, name, safe = pair
    learn(linux.store, safe[:-3], "Spring tides follow the moon.")
    level(linux, other)
    edit(other.store / f"{safe[:-3]}-2.md", "the moon", "the full moon")
    level(other, linux)
    assert notes_of(linux).keys() == {name, safe, "feed.md"}
    assert "full moon" in linux.files()[safe] and "at noon" in other.files()[safe]


@pytest.mark.parametrize("lost", ["the folder", "its state", "its last run"])
def test_the_name_outlasts_a_loss(pair, lost):
    linux, other, name, safe = pair
    edit(linux.store / "feed.md", "See [the cause](./", "Read [the cause](")
    level(linux, other, rounds=1)
    before = linux.files()
    if lost == "the folder":
        for home in (linux, other):
            shutil.rmtree(home.folder / "memport-1")
    elif lost == "its state":
        shutil.rmtree(other.path / ".local/state/memport")
    else:
        other.run("undo", "--yes")
    level(other, linux)
    assert linux.files() == before and notes_of(other).keys() == {safe, "feed.md"}
    edit(other.store / safe, "noon", "one")
    level(other, linux)
    assert "at one" in linux.files()[name]


@needs_linux
def test_a_machine_that_starts_from_a_snapshot_joins_without_copies(homes, new_home, on):
    linux, windows = homes[0].has_used(), on("win32", new_home("Users/new"))
    learn(linux.store, "why?", "The feed stalls at noon.")
    learn(linux.store, "Deploy", "The harbour deploys the buoys.")
    before, snapshot = linux.files(), memport.backup().snapshot
    windows.run("restore", snapshot, "--map", f"{linux.project}={windows.project}", "--yes")
    restored = windows.files()
    linux.sync(), carry(linux, windows.join())
    level(windows, linux)
    assert linux.files() == before and windows.files() == restored


@needs_linux
def test_a_purge_leaves_no_forgotten_name(homes, on):
    linux, windows = homes[0], on("win32", homes[1].has_used())
    learn(linux.store, "zebra-lane?", "Lives on Zebra Lane.\n\nPack early.")
    level(linux, windows)
    windows.run("forget", "zebra lane", "--purge", "--yes")
    level(windows, linux)
    kept = [file for file in windows.path.rglob("*") if file.is_file()]
    assert [file for file in kept if b"zebra" in file.read_bytes().lower()] == []
    assert "zebra" not in linux.text().lower() and "Pack early" in linux.text()


@pytest.mark.parametrize("names", [("Notes", "notes"), ("Port/berths", "port/berths")], ids=str)
@pytest.mark.parametrize(
    "system", ["win32", pytest.param("linux", marks=only_on_windows, id="Linux on such a disk")]
)
def test_two_machines_each_make_one_of_two_names_that_differ_in_case(homes, on, system, names):
    ann, lee = (on(system, home) for home in homes[:2])
    for home, name, text in zip((ann, lee), names, ("In metres.", "From the port."), strict=True):
        write(home.store / f"{name}.md", f"{text}\n")
    level(ann, lee)
    arrived = [f"{name}-2.md" for name in names]
    if "/" in names[0]:
        arrived.reverse()  # It goes into the folder that is there.
    assert notes_of(ann) == {f"{names[0]}.md": "In metres.\n", arrived[1]: "From the port.\n"}
    assert notes_of(lee) == {f"{names[1]}.md": "From the port.\n", arrived[0]: "In metres.\n"}
    edit(ann.store / arrived[1], "port", "pier")
    (ann.store / f"{names[0]}.md").unlink()
    level(ann, lee)
    assert notes_of(lee) == {f"{names[1]}.md": "From the pier.\n"}
    assert notes_of(ann) == {arrived[1]: "From the pier.\n"}


def test_a_new_note_may_take_the_place_of_a_conflicts_first_version(homes, on):
    ann, lee = (on("win32", home) for home in homes[:2])
    edit(ann.store / "deploy.md", "Friday", "Monday")
    edit(lee.store / "deploy.md", "Friday", "Sunday")
    level(ann, lee)
    [rival] = notes_of(ann).values()
    forget(ann.store, "deploy")
    learn(ann.store, "Deploy", "The harbour lays the buoys.")
    level(ann, lee)
    assert notes_of(ann).keys() == {"Deploy.md", "deploy-2.md"}
    assert ann.files()["deploy-2.md"] == rival and "buoys" in ann.files()["Deploy.md"]


def test_a_change_of_case_alone_leaves_the_file_where_it_is(homes, on):
    ann, lee = homes[0], on("win32", homes[1])
    rename(ann.store, "deploy", "other"), rename(ann.store, "other", "Deploy")
    edit(ann.store / "Deploy.md", "Friday", "Monday")
    level(ann, lee)
    assert lee.files().keys() == USUAL
    edit(lee.store / "deploy.md", "Monday", "Sunday")
    level(lee, ann)
    assert "Sunday" in ann.files()["Deploy.md"] and "deploy.md" not in ann.files()


@needs_linux
def test_two_indexes_whose_names_differ_only_in_case_are_reported_and_left(homes):
    ann = homes[0]
    write(ann.store / "memory.md", "- Something else.\n")
    before = ann.files()
    assert "only in case" in said(ann.sync()) and ann.files() == before
