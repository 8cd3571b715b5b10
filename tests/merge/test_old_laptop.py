"""A store goes on at its old place after it was restored elsewhere, and both have one target."""

import pytest

import memport
from tests.helpers import (
    add_line,
    become,
    edit,
    forget,
    learn,
    make_store,
    run,
    store_of,
    texts,
    tree,
)

NOTES = {"db": "We use Postgres 15.", "ci": "The build runs nightly."}
FACTS = ["The API listens on port 8080", "Gauges report every ten minutes"]


class Laptop:
    def __init__(self, monkeypatch, home, to, dest):
        self.monkeypatch, self.home, self.target = monkeypatch, home, ("--to", to, "-o", dest)
        self.enter()
        self.store = store_of(home / "tides")

    def enter(self):
        become(self.monkeypatch, self.home, self.home / "tides")

    def convert(self, *options):
        self.enter()
        arguments = (*self.target, "--prune", "--yes", "--json", *options)
        return run("convert", "claude-code", *arguments, status=None).outcomes


@pytest.fixture(
    params=[("agents-md", "AGENTS.md"), ("serena", "notes"), ("memport", "all.json")], ids=str
)
def dest(request, tmp_path):
    to, name = request.param
    return to, tmp_path / "team" / name


@pytest.fixture
def laptops(home, tmp_path, monkeypatch, dest):
    old = Laptop(monkeypatch, home, *dest)
    make_store(old.store, NOTES, FACTS)
    old.convert()
    snapshot = memport.backup(folder=tmp_path / "usb").snapshot
    new = Laptop(monkeypatch, tmp_path / "new", *dest)
    run("restore", snapshot, "--yes")
    return old, new


def said(dest):
    return sorted(texts(dest[1], format=dest[0]))


@pytest.mark.parametrize("runs_before", [0, 1, 2], ids=["at once", "taken over", "both in use"])
def test_what_the_new_laptop_has_corrected_or_pruned_stays_so(laptops, dest, runs_before):
    old, new = laptops
    for laptop in (new, old)[:runs_before]:
        is_moved = laptop is new and dest[0] == "memport"  # An archive has the project's path.
        assert laptop.convert() == ["updated" if is_moved else "present"] * 4
    forget(new.store, "ci")
    edit(new.store / "db.md", "15", "16")
    edit(new.store / "MEMORY.md", "8080", "9090")
    edit(new.store / "MEMORY.md", f"- {FACTS[1]}\n", "")
    for _ in range(2):
        new.convert()
        assert old.convert() == ["held"] * 4
        assert said(dest) == ["The API listens on port 9090", "We use Postgres 16."]
    before = tree(dest[1].parent)
    new.convert(), old.convert()
    assert tree(dest[1].parent) == before
    forget(new.store, "db")
    new.convert()
    assert old.convert() == ["held"] * 4
    old.convert("--readd")
    assert NOTES["ci"] in said(dest)


def test_an_old_text_stays_out_after_many_corrections(laptops, dest):
    old, new = laptops
    for port in range(8080, 8091):
        edit(new.store / "MEMORY.md", str(port), str(port + 1))
        new.convert()
    assert old.convert() == ["present", "present", "held", "present"]


def test_what_is_new_on_the_old_laptop_arrives_and_stays(laptops, dest):
    old, new = laptops
    new.convert(), old.convert()
    learn(old.store, "reef", "Reefs are sharp.")
    edit(old.store / "MEMORY.md", "ten minutes", "five minutes")
    for laptop in (old, new, old, new):
        laptop.convert()
        assert said(dest) == sorted(texts(old.store))


@pytest.mark.parametrize("runs_before", [1, 2], ids=["taken over", "both in use"])
def test_what_is_new_on_the_old_laptop_reaches_the_new_one(laptops, dest, runs_before):
    old, new = laptops
    for laptop in (new, old)[:runs_before]:
        laptop.convert()
    learn(old.store, "reef", "Reefs are sharp.")
    edit(old.store / "db.md", "15", "16")
    edit(old.store / "MEMORY.md", "ten minutes", "five minutes")
    old.convert()
    assert said(dest) == sorted(texts(old.store))
    new.enter()
    run("convert", dest[1], "--from", dest[0], "--to", "claude-code", "--yes")
    new.convert()
    assert sorted(texts(new.store)) == said(dest) == sorted(texts(old.store))


def test_a_snapshot_does_not_take_back_a_later_correction(laptops, dest):
    old, new = laptops
    edit(old.store / "db.md", "15", "16")
    edit(old.store / "MEMORY.md", "8080", "9090")
    for laptop in (old, new, new, old, new):
        laptop.convert()
        assert said(dest) == sorted(texts(old.store))


def test_the_new_laptop_and_a_teammate_may_say_it_again(laptops, dest, tmp_path, monkeypatch):
    _, new = laptops
    for laptop in (new, Laptop(monkeypatch, tmp_path / "bob", *dest)):
        edit(new.store / "MEMORY.md", f"- {FACTS[1]}\n", "")
        new.convert()
        add_line(laptop.store, FACTS[1])
        assert laptop.convert()[-1] == "added"


def test_only_inherited_entries_leave_a_record(laptops, dest):
    _, new = laptops
    new.convert()
    sizes = set()
    for number in range(3):
        learn(new.store, "brief", f"Lesson {number}.")
        new.convert()
        forget(new.store, "brief")
        new.convert()
        sizes.add(sum(map(len, tree(dest[1].parent).values())))
    assert len(sizes) == 1
