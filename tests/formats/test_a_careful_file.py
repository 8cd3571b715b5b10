"""The instruction file that memport writes is one that a careful person might have written."""

import re
from pathlib import Path

import pytest

from memport import Entry
from tests.helpers import (
    all_text,
    convert,
    edit,
    make_store,
    outcomes,
    run,
    store_of,
    texts,
    tree,
    write,
)


def sections(names, lines=1):
    return "".join(f"## {name}\n\n" + f"One rule about {name}.\n" * lines + "\n" for name in names)


def headings(path):
    return re.findall(r"(?m)^#+ (Part.*)", Path(path).read_text("utf-8"))


def pointers(path="AGENTS.md"):
    return re.findall(r"(?m)^- \[(.*)\]\(.*\) — (.*)", Path(path).read_text("utf-8"))


PARTS = [f"Part {n}" for n in range(30)]


@pytest.mark.parametrize("lines", [1, 60])
def test_a_rules_description_stands_once(lines):
    header = "---\ndescription: House rules of the ferry\napplyTo: '**'\n---\n"
    write(".github/instructions/house.instructions.md", header + sections(PARTS[:4], lines))
    convert("copilot", "agents-md")
    assert Path("AGENTS.md").read_text("utf-8").count("House rules of the ferry") == 1


@pytest.mark.parametrize(
    ("line", "is_memory"),
    [
        ("This file is an index of memory files. Keep it under 200 lines.", False),
        ("_One line per memory._", False),
        ("> Each entry points to a topic file.", False),
        ("This file is an index of memories. We deploy on Fridays.", True),
        ("The index on `orders` uses too much memory.", True),
        ("Each line of the log is JSON.", True),
    ],
)
def test_what_an_index_says_about_itself_is_no_memory(home, line, is_memory):
    write(home / "store/MEMORY.md", f"# Memory index\n\n{line}\n\n- Uses pnpm.\n")
    assert texts(home / "store") == [line] * is_memory + ["Uses pnpm."]
    assert ("about the index itself" in run("list", home / "store").err) != is_memory


@pytest.mark.parametrize(
    ("hook", "is_shown"),
    [("deploy on Tuesdays", False), ("never deploy on Tuesdays", True), ("two approvals", True)],
)
def test_a_hook_that_only_repeats_is_not_shown(hook, is_shown):
    convert([Entry("Deploys go out on Tuesday.", title="Deploys", hook=hook)], "agents-md")
    assert (hook in Path("AGENTS.md").read_text("utf-8")) == is_shown


@pytest.mark.parametrize("to", ["agents-md", "claude-code"])
def test_each_pointer_has_the_sources_words_and_no_two_are_alike(project, to):
    facts = [Entry(f"Gauge {n} is read hourly.") for n in range(450)]
    notes = [Entry(f"# Buoy {n}\n\nMoored.", title=f"Buoy {n}") for n in range(700)]
    convert(facts + notes, to)
    found = pointers("AGENTS.md" if to == "agents-md" else store_of(project) / "MEMORY.md")
    assert len(set(found)) == len(found) > 100
    assert all(re.search("Gauge|Buoy", label + hook) for label, hook in found)


@pytest.mark.parametrize("to", ["agents-md", "claude-code", "codex", "memory-tool"])
def test_a_pointer_drops_the_words_of_what_was_corrected_or_deleted(home, to):
    facts = [f"Gauge {n} is read hourly." for n in range(3, 260)]
    store = make_store(home / "store", {}, ["We run Postgres 15 here.", "Zebras graze.", *facts])
    write(store / "zebra.md", "Stripes.\n")
    dest = home / "to" / ("AGENTS.md" if to == "agents-md" else "")
    convert(store / "MEMORY.md", to, dest)
    edit(store / "MEMORY.md", "Postgres 15", "Postgres 16")
    edit(store / "MEMORY.md", "- Zebras graze.\n", "")
    convert(store / "MEMORY.md", to, dest, prune=True)
    assert not re.search("Postgres 15|Zebras", all_text(home / "to", ledger=False))
    assert len(texts(dest, format=to)) == len(facts) + 1


def test_a_document_is_inlined_from_its_start_and_goes_on_in_one_side_file(project):
    write("CLAUDE.md", sections(PARTS, lines=10))
    write(".claude/rules/tiny.md", sections(["Part 99"], lines=30))
    convert("claude-md", "agents-md")
    side_files = sorted(tree(project / ".agents", ledger=False))
    assert side_files == ["memory/claude-md.md", "memory/tiny.md"]
    inline, rest = headings("AGENTS.md"), headings(".agents/memory/claude-md.md")
    assert inline + rest == PARTS
    assert len(inline) > 10
    assert rest[0] in pointers()[0][1]


def test_a_later_section_takes_its_place_in_the_order_and_the_side_file_goes_with_its_last(project):
    write("CLAUDE.md", sections([name for name in PARTS if name not in ("Part 1", "Part 25")], 10))
    convert("claude-md", "gemini-md")
    write("CLAUDE.md", sections(PARTS, lines=10))
    convert("claude-md", "gemini-md")
    for file in ("GEMINI.md", ".agents/memory/claude-md.md"):
        assert headings(file) == sorted(headings(file), key=PARTS.index)
    assert sorted(headings("GEMINI.md") + headings(file)) == sorted(PARTS)
    write("CLAUDE.md", sections(PARTS[:1], lines=10))
    convert("claude-md", "gemini-md", prune=True)
    assert (tree(project / ".agents", ledger=False), pointers("GEMINI.md")) == ({}, [])


def test_a_persons_edit_in_a_documents_side_file_stays(project):
    write("CLAUDE.md", sections(PARTS, lines=10))
    convert("claude-md", "agents-md")
    side = Path(".agents/memory/claude-md.md")
    edit(side, "## Part 28\n", "## Part 28\n\nMine.\n")
    edit("CLAUDE.md", "about Part 29", "on Part 29")
    assert outcomes(convert("claude-md", "agents-md"))[28:] == ["held", "updated"]
    assert "Mine." in side.read_text("utf-8")
    assert "about Part 29" not in side.read_text("utf-8")


@pytest.mark.parametrize(("to", "host"), [("agents-md", "AGENTS.md"), ("gemini-md", "GEMINI.md")])
def test_a_nested_file_becomes_a_nested_file(project, to, host):
    write("CLAUDE.md", "## Root\n\nUse pnpm.\n")
    write("web/app/CLAUDE.md", "## Web\n\nUse Vite.\n")
    convert("claude-md", to)
    assert "Vite" not in Path(host).read_text("utf-8")
    assert "### Web\n\nUse Vite.\n" in Path("web/app", host).read_text("utf-8")
    edit("web/app/CLAUDE.md", "Vite", "Vite 7")
    assert outcomes(convert("claude-md", to)) == ["present", "updated"]
    assert outcomes(convert(to, "claude-md")) == ["present", "present"]


def test_nested_files_and_the_root_together_stay_within_the_budget_of_codex(project):
    chain = ["", "a/", "a/b/"]
    for folder in chain:
        write(f"{folder}CLAUDE.md", "".join(f"## {name}\n\n{'word ' * 300}\n\n" for name in PARTS))
    assert set(outcomes(convert("claude-md", "agents-md"))) == {"added"}
    sizes = [Path(f"{folder}AGENTS.md").stat().st_size for folder in chain]
    assert sum(sizes) < 32 * 1024
    assert sizes[0] > 8 * 1024


def test_an_open_fence_in_a_source_asks_for_nothing():
    write("CLAUDE.md", "# Notes\n\nUse this template:\n\n```\nTitle\n")
    assert "try again" not in run("convert", "claude-md", "--to", "gemini-md", "--yes").err
    assert "Title" in all_text(".agents", ledger=False)
