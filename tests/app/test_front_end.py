"""What a second front end needs of the library, with no command line in between."""

import dataclasses
import json
import pickle
import zipfile
from pathlib import Path

import pytest

import memport
from tests.helpers import convert, edit, make_store, outcomes, texts, token, tree, write


def test_bytes_are_read_as_a_file_of_their_name_would_be():
    assert texts(b"- Keeps bees\n") == ["Keeps bees"]
    upload = memport.NamedBytes(b"## Units\n\nMetres.\n", "CLAUDE.md")
    assert memport.list_entries(memport.read(upload)).formats == ["claude-md"]
    with zipfile.ZipFile("a.zip", "w") as packed:
        packed.writestr("memory/MEMORY.md", "- Zipped fact\n")
    assert texts(Path("a.zip").read_bytes()) == ["Zipped fact"]


@pytest.mark.parametrize("name", ["-", "clipboard"])
def test_the_library_takes_the_command_lines_own_names_for_files(name):
    write(name, "In a file\n")
    assert texts(name) == ["In a file"]


def test_a_memory_rebuilt_from_entries_still_updates_their_copies(home):
    store = make_store(home / "store", {"db": "Postgres 15", "ci": "Nightly"})
    convert(store, "agents-md")
    edit(store / "db.md", "15", "16")
    chosen = [entry.but(kind="reference") for entry in memport.read(store).entries[:1]]
    assert outcomes(convert(chosen, "agents-md", prune=True)) == ["updated"]
    assert texts("AGENTS.md") == ["Postgres 16", "Nightly"]


@pytest.mark.parametrize("options", [{}, {"exclude": "Nightly"}])
def test_notes_are_copied_as_they_were_read_though_their_files_have_changed(home, options):
    store = make_store(home / "store", {"db": "Postgres 15", "os": "Debian", "ci": "Nightly"})
    as_read = {name: (store / name).read_bytes() for name in ("db.md", "os.md")}
    memory = memport.read(store)
    edit(store / "db.md", "15", "16")
    (store / "os.md").unlink()
    memport.apply(memport.plan(memory, "claude-code", home / "out", **options))
    assert {name: (home / "out" / name).read_bytes() for name in as_read} == as_read


def test_a_pickled_entry_knows_its_store_but_has_no_other_text_of_it(home):
    store = make_store(home / "store", {"db": "Postgres 15", "ci": "Nightly"})
    convert(store, "agents-md")
    edit(store / "db.md", "15", "16")
    pickled = pickle.dumps(memport.read(store).entries[0])
    assert b"Nightly" not in pickled
    assert outcomes(convert([pickle.loads(pickled)], "agents-md", prune=True)) == ["updated"]
    assert texts("AGENTS.md") == ["Postgres 16", "Nightly"]


def test_an_entry_is_an_ordinary_frozen_dataclass(home):
    [entry] = memport.read(make_store(home / "store", {"db": "Postgres 15"})).entries
    assert pickle.loads(pickle.dumps(entry)) == entry == dataclasses.replace(entry, provenance=None)
    assert dataclasses.asdict(entry)["text"] == "Postgres 15"
    with pytest.raises(dataclasses.FrozenInstanceError):
        entry.text = "other"


def test_an_approved_plan_is_never_swapped_for_another(project):
    write("AGENTS.md", "Mine\n")
    approved = memport.plan(memport.Memory([memport.Entry("Uses pnpm")]), "agents-md")
    assert approved.needs_consent
    write("AGENTS.md", "Mine, edited\n")
    with pytest.raises(memport.PlanChangedError) as changed:
        memport.apply(approved, replan=False)
    assert tree(project) == {"AGENTS.md": b"Mine, edited\n"}
    convert([memport.Entry("Elsewhere")], "memport", "../other.json")
    memport.apply(changed.value.plan, replan=False)
    assert texts("AGENTS.md") == ["Mine, edited", "Uses pnpm"]


def test_all_that_is_shown_is_masked_and_serialisable():
    memory = memport.read(f"- Deploy with {token()}\n".encode())
    plan = memport.plan(memory, "claude-code", keep_secrets=True)
    memport.backup(f"- Deploy with {token()}\n".encode())
    views = [
        plan,
        *plan.file_diffs(),
        memport.list_entries(memory),
        memport.history(),
        *memport.list_formats(),
    ]
    shown = json.dumps([view.as_json() for view in views] + [memport.prompt("chatgpt")])
    assert "Deploy with [REDACTED]" in shown
    assert token() not in shown


def test_a_machine_that_is_passed_in_is_the_only_one_used(home, tmp_path):
    other = tmp_path / "bea"
    (other / "site").mkdir(parents=True)
    folders = {name: other / name for name in ("config_home", "data_home", "state_home")}
    machine = dataclasses.replace(
        memport.Machine.current(),
        home=other,
        working_folder=other / "site",
        environment={},
        **folders,
    )
    write(other / "site/facts.txt", "- Keeps bees\n")
    before = sorted(home.rglob("*"))
    memport.apply(
        memport.plan(memport.read("facts.txt", machine=machine), "claude-code", machine=machine)
    )
    assert memport.backup(machine=machine).snapshot.is_relative_to(other)
    assert [store.entries for store in memport.scan(machine=machine).stores] == [1]
    memport.undo(machine=machine)
    assert not (other / ".claude").exists()
    assert sorted(home.rglob("*")) == before


def test_a_changed_copy_of_an_entry_is_checked_like_a_new_one():
    entry = memport.Entry("Rows")
    old_id, copy = entry.id, entry.but(text="Sails", scope="user", topic=["Hobbies"])
    assert copy == memport.Entry("Sails", scope="user", topic=("Hobbies",), personal=True)
    assert copy.id == memport.Entry("Sails").id != old_id
    with pytest.raises(TypeError, match="txet"):
        entry.but(txet="Sails")
