"""Which project on one machine is which on another."""

import shutil
import sys

import pytest

from tests import systems
from tests.helpers import all_text, edit, forget, git, learn, make_store, tree
from tests.machines.homes import carry, level, repository, said

REMOTE = "git@example.invalid:harbour/tides.git"


@pytest.fixture
def ann(new_home):
    home = new_home("ann").join()
    make_store(home.store, {"units": "Use knots."})
    return home


def flows_both_ways(ann, lee):
    level(ann, lee)
    learn(lee.store, "charts", "From the port.")
    level(lee, ann)
    return ann.files() == lee.files() and len(ann.files()) == 3


def test_by_remote_however_it_is_spelled(ann, new_home):
    repository(ann.project, REMOTE)
    lee = new_home("lee", "src/tide-app").join().has_used()
    repository(lee.project, "https://lee:hunter2@example.invalid/harbour/tides", first="other")
    assert flows_both_ways(ann, lee) and "hunter2" not in all_text(ann.folder)


def test_by_first_commit(ann, new_home):
    lee = new_home("lee", "src/tide-app").join().has_used()
    git("clone", "-q", repository(ann.project), lee.project)
    assert flows_both_ways(ann, lee)


def test_a_map_on_one_machine_serves_both(ann, new_home):
    lee = new_home("lee", "src/tides").join()
    level(ann, lee)
    assert "waits for ~/code/tides" in lee.run("sync", "--verbose").err and lee.files() == {}
    lee.join("--map", f"{ann.project.parent}={lee.project.parent}")
    assert flows_both_ways(ann, lee) and len(lee.sync().routes) == 1


def test_memory_waits_until_its_project_is_here(ann, new_home):
    lee = new_home("lee").join()
    lee.project.rmdir()
    level(ann, lee)
    assert not (lee.path / ".claude").exists()
    lee.project.mkdir()
    lee.run("sync", "--yes")
    assert lee.files() == ann.files()


def test_another_repository_at_the_same_path_gets_nothing(ann, new_home):
    lee = new_home("lee").join().has_used()
    repository(ann.project, REMOTE)
    repository(lee.project, REMOTE.replace("harbour", "rival"), first="other")
    level(ann, lee)
    assert lee.files() == {}


def test_a_fork_is_held(ann, new_home):
    lee = new_home("lee", "src/surf").join().has_used()
    git("clone", "-q", repository(ann.project, REMOTE), lee.project)
    git("remote", "set-url", "origin", REMOTE.replace("tides", "surf"), folder=lee.project)
    level(ann, lee)
    assert "--map" in said(lee.sync()) and lee.files() == {}


def test_two_clones_are_held_until_a_map_names_one(ann, new_home):
    lee = new_home("lee", "one").join()
    other = repository(lee.path / "two", REMOTE)
    repository(ann.project, REMOTE), repository(lee.project, REMOTE)
    make_store(lee.has_used(lee.project, other).store_of(other), {"spike": "Only in clone two."})
    make_store(lee.store, {"charts": "From the port."})
    level(ann, lee)
    assert "held" in said(lee.sync()) and "held" in said(ann.sync())
    assert "knots" not in all_text(lee.path / ".claude") and len(ann.files()) == 2
    level(lee.join("--map", f"~/code/tides={lee.project}"), ann)
    assert ann.files() == lee.files() and "knots" in lee.text() and "spike" not in ann.text()


def test_memory_follows_a_project_that_moves(ann, new_home):
    lee = new_home("lee", "src/tide-app").join().has_used()
    repository(ann.project, REMOTE), repository(lee.project, REMOTE)
    level(ann, lee)
    ann.project = systems.move(ann.project, ann.path / "moved")
    ann.has_used().sync()
    assert ann.files() == lee.files() and len(tree(ann.folder)) == 2


@pytest.fixture
def lee(ann, new_home):
    """Both have a clone of one repository, at different paths, and are level on two notes."""
    home = new_home("lee", "src/tide-app").join().has_used()
    repository(ann.project, REMOTE), repository(home.project, REMOTE)
    learn(ann.store, "charts", "From the port.")
    level(ann, home)
    return home


def move(home, name):
    old_store = home.store
    home.project = systems.move(home.project, home.path / name)
    old_store.parent.rename(home.store.parent)


def test_changes_made_around_a_move_are_edits_and_deletions(ann, lee):
    first = ann.project.relative_to(ann.path)
    for name, old, new in (("moved", "knots", "miles"), (first, "miles", "leagues")):
        learn(ann.store, "passing", f"Soon obsolete, like {old}.")
        level(ann, lee)
        move(ann, name)
        edit(ann.store / "units.md", old, new)
        forget(ann.store, "passing")
        level(ann, lee)
        assert ann.files() == lee.files() and len(lee.files()) == 3
        assert new in lee.text() and old not in lee.files()["units.md"].partition("\n\n")[2]


def test_a_move_needs_no_carrier_that_deletes(ann, lee):
    old = tree(lee.folder)
    move(ann, "moved")
    level(ann, lee)
    assert tree(lee.folder).keys() == old.keys()
    for name, data in old.items():
        (lee.folder / name.replace(".json", " (1).json")).write_bytes(data)
    learn(ann.store, "later", "Two.")
    level(ann, lee)
    assert "later.md" in lee.files() and said(lee.sync()) == ""


def replace_repository(home, *, syncs_between=False):
    (home.project / ".git").rename(home.path / "old.git")
    if syncs_between:
        home.sync()
    repository(home.project, REMOTE.replace("harbour", "rival"), first="other")


@pytest.mark.parametrize("syncs_between", [False, True])
@pytest.mark.parametrize("keeps_seal", [False, True])
def test_another_repository_at_an_old_path_starts_afresh(ann, lee, keeps_seal, syncs_between):
    learn(ann.store, "last", "Not carried yet.")
    ann.sync()
    replace_repository(ann, syncs_between=syncs_between)
    if keeps_seal:
        for path in ann.store.glob("*.md"):
            path.unlink()
    else:
        shutil.rmtree(ann.store)
    learn(ann.store, "new", "Of the rival.")
    level(ann, lee)
    assert sorted(ann.files()) == ["MEMORY.md", "new.md"]
    assert sorted(lee.files()) == ["MEMORY.md", "charts.md", "last.md", "units.md"]


def test_an_old_repositorys_store_is_held_until_a_map_claims_it(ann, lee):
    replace_repository(ann)
    before = tree(ann.folder)
    assert "--map ~/code/tides=~/code/tides" in said(ann.sync()) and tree(ann.folder) == before
    assert "another repository" not in said(ann.join("--map", "~/code/tides=~/code/tides").sync())
    assert len(ann.files()) == 3 and tree(ann.folder).keys() == before.keys()


def test_a_renamed_remote_is_the_same_repository(ann, lee):
    git("remote", "set-url", "origin", REMOTE.replace("tides", "surf"), folder=ann.project)
    forget(ann.store, "charts")
    assert ann.sync().counts == {"pruned": 1}


OPENED = []
sys.addaudithook(lambda event, given: OPENED and event == "open" and OPENED.append(str(given[0])))


def test_one_changed_note_opens_only_its_projects_files(new_home):
    ann, lee = new_home("ann").join(), new_home("lee").join()
    for home in (ann, lee):
        projects = [home.path / f"p{number}" for number in range(12)]
        home.has_used(*projects)
        for project in projects:
            project.mkdir()
            make_store(home.store_of(project), {home.path.name: f"Of {project.name}."})
    level(ann, lee)
    edit(ann.store_of(ann.path / "p7") / "ann.md", "Of", "All of")
    for home in (ann, lee):
        OPENED.append("")
        plan = home.sync()
        opened, OPENED[:] = set(OPENED), []
        touched = {path for path in opened if path.endswith((".md", ".json"))}
        touched |= {one.path for one in plan.changes}
        assert all(
            "-p7" in path for path in touched if ".claude/projects" in path.replace("\\", "/")
        )
        assert len([path for path in touched if "Dropbox" in path]) == 2
        assert plan.counts == {"updated": 1}
        carry(ann, lee)


def test_a_received_note_looks_at_no_other_project(ann, lee, monkeypatch):
    edit(ann.store / "units.md", "knots", "miles")
    ann.sync(), carry(ann, lee)
    monkeypatch.setattr("memport.app.machines.pairing.pair", None)
    assert lee.sync().counts == {"updated": 1}


def test_a_file_that_is_now_about_another_repository_is_paired_again(ann, lee):
    replace_repository(ann)
    learn(ann.store, "new", "Of the rival.")
    ann.join("--map", "~/code/tides=~/code/tides").sync(), carry(ann, lee)
    assert "waits" in said(lee.sync()) and "new.md" not in lee.files()
