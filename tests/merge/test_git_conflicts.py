"""Two branches that each change the block, merged by real git."""

import subprocess

import pytest

from tests.helpers import add_line, convert, edit, forget, git, learn, make_store, run, texts, write

LONG = "# Steps\n\n{}"  # A note with a heading goes to a side file.


def commit():
    git("add", "-A")
    git("commit", "-m", "Memory")


def merge(on_theirs, on_ours, style="merge"):
    git("checkout", "-b", "theirs")
    on_theirs()
    commit()
    git("checkout", "main")
    on_ours()
    commit()
    with pytest.raises(subprocess.CalledProcessError):
        git("-c", f"merge.conflictStyle={style}", "merge", "theirs")
    assert all(
        name.endswith(".md") for name in git("diff", "--name-only", "--diff-filter=U").split()
    )


@pytest.fixture
def stores(home):
    write("AGENTS.md", "# Rules\n\nMine.\n")
    commit()
    return (
        make_store(home / "ann", {"db": "Postgres 15"}, ["Ann's first fact"]),
        make_store(home / "bob", {"ci": "Nightly"}, ["Bob's first fact"]),
    )


def publish(store):
    return convert(store, "agents-md", prune=True)


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_two_first_blocks_become_one(stores, style):
    ann, bob = stores
    merge(lambda: publish(bob), lambda: publish(ann), style)
    assert "conflict markers" in run("check", status=1).out
    assert texts("AGENTS.md") == ["Mine."]
    assert "check --fix" in run("convert", ann, "--to", "agents-md", "-y", status=1).err
    run("check", "--fix")
    assert texts("AGENTS.md") == [
        "Mine.",
        "Ann's first fact",
        "Bob's first fact",
        "Postgres 15",
        "Nightly",
    ]
    assert [publish(store).memory_changes for store in stores] == [[], []]


def test_a_teammates_deletion_and_correction_hold(stores):
    ann, bob = stores
    for store in stores:
        publish(store)
    commit()

    def theirs():
        edit(bob / "MEMORY.md", "first fact", "first and best fact")
        forget(bob, "ci")
        publish(bob)

    def ours():
        edit(ann / "MEMORY.md", "- Ann's first fact\n", "")
        edit(ann / "db.md", "15", "16")
        publish(ann)

    merge(theirs, ours)
    run("check", "--fix")
    assert texts("AGENTS.md") == ["Mine.", "Bob's first and best fact", "Postgres 16"]
    assert [publish(store).memory_changes for store in stores] == [[], []]


def test_two_side_files_of_one_name_are_both_kept(stores):
    ann, bob = stores
    for store in stores:
        learn(store, "release", LONG.format(f"The way of {store.name}."))
        add_line(store, f"# Tagged by {store.name}")
    merge(lambda: publish(bob), lambda: publish(ann))
    run("check", "--fix", status=None)
    assert sorted(texts("AGENTS.md")) == sorted(["Mine.", *texts(ann), *texts(bob)])
    edit(bob / "release.md", "way of", "new way of")
    assert publish(bob).counts["updated"] == 1


def test_two_corrections_of_one_entry_are_left_to_a_person(stores):
    ann, bob = stores
    publish(ann)
    commit()

    def theirs():
        edit("AGENTS.md", "Postgres 15", "Postgres 17")
        publish(bob)

    merge(theirs, lambda: edit("AGENTS.md", "Postgres 15", "Postgres 16"))
    run("check", "--fix", status=1)
    with open("AGENTS.md", encoding="utf-8") as file:
        text = file.read()
    assert text.count("<<<<<<<") == 1
    assert "Postgres 16" in text.partition("=======")[0]
    assert "Nightly" in text.partition(">>>>>>>")[2]


def test_an_edit_made_while_the_merge_has_stopped_is_kept(stores):
    ann, bob = stores
    merge(lambda: publish(bob), lambda: publish(ann))
    edit("AGENTS.md", "Postgres 15", "Postgres 17")
    run("check", "--fix")
    assert sorted(texts("AGENTS.md")) == sorted(
        ["Mine.", "Ann's first fact", "Bob's first fact", "Postgres 17", "Nightly"]
    )


def test_markers_in_an_example_are_text(home):
    example = "A conflict looks like this:\n\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> c\n```"
    write("AGENTS.md", f"## Git\n\n{example}\n")
    convert(make_store(home / "store", {"git": f"Note. {example}"}), "agents-md")
    assert texts("AGENTS.md") == [example, f"Note. {example}"]
