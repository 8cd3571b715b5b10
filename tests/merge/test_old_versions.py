"""Ways by which an old version might come back, or stand beside its correction."""

import shutil
from pathlib import Path

import pytest

import memport
from tests.helpers import (
    all_text,
    convert,
    edit,
    forget,
    make_store,
    outcomes,
    run,
    store_of,
    texts,
    tree,
    write,
)
from tests.systems import move

OLD, NEW, OTHER = (f"The database is Postgres {number} on RDS" for number in (15, 16, 17))
FILLERS = ["Queues run on Sidekiq", "The frontend uses React", "Mail goes through SES"]


def there(**options):
    return convert("claude-code", "agents-md", **options)


def back(**options):
    return convert("agents-md", "claude-code", **options)


@pytest.fixture(params=["fact", "note"])
def file(request, project):
    """Publish one entry, and return the file that holds it in the store."""
    if request.param == "fact":
        file = make_store(store_of(project), {}, [OLD]) / "MEMORY.md"
    else:
        file = make_store(store_of(project), {"db": OLD}) / "db.md"
    there()
    return file


def test_a_file_that_git_has_put_back_does_not_undo_a_correction(file):
    before = Path("AGENTS.md").read_bytes()
    edit(file, OLD, NEW)
    there()
    write("AGENTS.md", before)
    assert outcomes(back()) == ["held"]
    assert texts("claude-code") == [NEW]


def test_a_correction_on_the_way_back_is_made_where_the_entry_stands(file):
    expected = file.read_bytes().replace(OLD.encode(), NEW.encode())
    edit("AGENTS.md", OLD, NEW)
    assert outcomes(back()) == ["updated"]
    assert file.read_bytes() == expected


@pytest.mark.parametrize(("first", "second"), [(there, back), (back, there)])
def test_a_conflict_stands_in_one_store_and_is_settled_once(file, first, second):
    edit(file, OLD, NEW)
    edit("AGENTS.md", OLD, OTHER)
    assert outcomes(first()) == ["conflict"]
    assert second().memory_changes == []
    first(prefer="source")
    second(prune=True)
    assert texts("claude-code") == texts("AGENTS.md") == [NEW if first is there else OTHER]
    run("check")


def test_an_old_version_in_a_conflict_does_not_keep_its_copy_from_being_corrected(file):
    convert("claude-code", "serena", "../notes")
    edit(file, OLD, NEW)
    assert outcomes(back(readd=True)) == ["conflict"]
    convert("claude-code", "serena", "../notes")
    assert texts("../notes") == [NEW]


def test_the_report_names_a_conflict(file):
    edit(file, OLD, NEW)
    edit("AGENTS.md", OLD, OTHER)
    report = run("convert", "claude-code", "--to", "agents-md", "--yes").err
    assert ("  Db\n" if file.name == "db.md" else NEW) in report


def test_readd_marks_an_entry_that_it_sets_beside_its_edited_copy(file):
    edit("AGENTS.md", OLD, NEW)
    assert "edited" in there().results[0].reason
    assert outcomes(there(readd=True)) == ["conflict"]
    assert "conflict" in run("check", "agents-md", status=1).out
    there(prefer="source")
    assert texts("AGENTS.md") == [OLD]


def test_a_version_that_restore_was_told_to_drop_stays_dropped(project):
    store = make_store(store_of(project), {"db": OLD})
    snapshot = memport.backup().snapshot
    edit(store / "db.md", OLD, NEW)
    run("restore", snapshot, "--yes")
    for _ in range(2):
        run("restore", snapshot, "--yes", "--prefer", "target", status=None)
        assert texts(store) == [NEW]


@pytest.mark.parametrize("corrector", [0, 1])
@pytest.mark.parametrize(
    ("then", "outcome"), [(OLD, "held"), (NEW, "present"), (OTHER, "conflict")]
)
def test_a_fact_that_two_stores_share_is_corrected_by_either(home, corrector, then, outcome):
    stores = [make_store(home / name, {}, [OLD]) for name in ("ann", "bob")]
    for store in stores:
        convert(store, "agents-md")
    edit(stores[corrector] / "MEMORY.md", OLD, NEW)
    assert outcomes(convert(stores[corrector], "agents-md")) == ["updated"]
    edit(stores[1 - corrector] / "MEMORY.md", OLD, then)
    assert outcomes(convert(stores[1 - corrector], "agents-md")) == [outcome]
    assert set(texts("AGENTS.md")) == {NEW, then} - {OLD}


def test_a_newcomer_does_not_bring_back_what_has_been_corrected(file, home):
    edit(file, OLD, NEW)
    there()
    assert outcomes(convert(make_store(home / "bob", {}, [OLD]), "agents-md")) == ["held"]


def test_the_way_back_brings_nothing_back_to_a_store_that_has_moved(home):
    store = make_store(home / "old", {"board": "The board is in Grafana."}, [OLD, *FILLERS])
    convert(store, "agents-md")
    store = store.rename(home / "new")
    edit(store / "MEMORY.md", OLD, NEW)
    forget(store, "board")
    convert("agents-md", "claude-code", store)
    assert texts(store) == [NEW, *FILLERS]


def test_the_store_that_a_renamed_project_has_left_behind_gives_nothing(home, project):
    old = make_store(store_of(project), {"board": "The board is in Grafana."}, [OLD, *FILLERS])
    write(old.parent / "session.jsonl", f'{{"cwd": "{project.as_posix()}"}}\n')
    convert("claude-code", "codex")
    move(project, home / "renamed")
    convert(old, "claude-code")
    edit(store_of(".") / "MEMORY.md", OLD, NEW)
    forget(store_of("."), "board")
    command = ("convert", "claude-code", "--to", "codex", "--each-project", "--prune", "--yes")
    run(*command)
    assert sorted(texts("codex")) == sorted([NEW, *FILLERS])
    before = tree(home / ".codex")
    run(*command)
    shutil.rmtree(old.parent)
    run(*command)
    assert tree(home / ".codex") == before


def test_a_persons_list_is_replaced_on_request_and_only_once(project):
    write("AGENTS.md", f"# Tides\n\n## Stack\n\n- {OLD}\n- Vite\n\n## Deploy\n\nOn Tuesdays.\n")
    expected = Path("AGENTS.md").read_text("utf-8").replace(OLD, NEW)
    back()
    edit(store_of(project) / "agents-md.md", OLD, NEW)
    there(prefer="source")
    assert all_text(project, ledger=False) == expected
    assert there(prefer="source").changes == []


@pytest.mark.parametrize(
    ("old", "new", "outcome"),
    [
        ("Hosting: Heroku", "Hosting: Fly.io", "updated"),
        ("**ORM**: Prisma", "**ORM:** Drizzle ORM", "updated"),
        ("Note: slow CI", "Note: ask Mara", "added"),
        ("Frontend: React", "Backend: Django", "added"),
    ],
)
def test_a_new_value_after_the_same_label_is_an_edit(project, old, new, outcome):
    index = make_store(store_of(project), {}, [old]) / "MEMORY.md"
    there()
    edit(index, old, new)
    assert outcomes(there()) == [outcome]


def test_a_correction_reaches_another_store_that_had_the_same_text(home):
    ann, bob = (make_store(home / name, {}, [OLD, *FILLERS]) for name in ("ann", "bob"))
    file = home / "team/AGENTS.md"
    for store in (ann, bob):
        convert(store, "agents-md", file)
    for old, new in ((OLD, NEW), (NEW, OTHER)):
        edit(ann / "MEMORY.md", old, new)
        convert(ann, "agents-md", file)
    convert(file, "claude-code", bob)
    convert(bob, "agents-md", file, prune=True)
    assert sorted(texts(bob)) == sorted(texts(file)) == sorted([OTHER, *FILLERS])


def test_the_title_that_memport_gives_a_file_is_not_reported(home):
    file = home / "team/AGENTS.md"
    convert(make_store(home / "ann", {}, FILLERS), "agents-md", file)
    ran = run("convert", file, "--to", "claude-code", "--yes")
    assert "skipped" not in ran.out + ran.err
