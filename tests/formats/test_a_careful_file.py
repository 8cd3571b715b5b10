"""The instruction file that memport writes is one that a careful person might have written."""

import re
from itertools import permutations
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
    [
        ("deploy on Tuesdays", False),
        ("never deploy on Tuesdays", True),
        ("two approvals", True),
        ("deploys ship out on Tuesday", False),
        ("deploys go out at 9 on Tuesday", True),
    ],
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
    assert all(re.search("hourly|Buoy", label + hook) for label, hook in found)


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


STRUCTURES = [
    "# R\n\n## Never\n\n### Db\n\nDrop it.\n\n### Git\n\nForce it.\n\n## Wipe\n\nDo.\n\n## Save\n\nFirst.\n",
    "# R\n\n## Never\n\n### Db\n\nDrop it.\n\n### Git\n\nForce it.\n\n## Save\n\nFirst.\n\n## Wipe\n\nDo.\n",
    "# S\n\n## Ask\n\n### Db\n\nDrop it.\n\n## No emoji in any commit\n\n## Wipe\n\n```\n@.env\n```\n",
    "# S\n\nSee [it](#part-29).\n\n" + sections(PARTS, lines=10),
    "# S\n\n## Urgent\n\nNow.\n\n" + sections(PARTS[::-1], lines=10),
]


@pytest.mark.parametrize(("before", "after"), list(permutations(range(len(STRUCTURES)), 2)))
def test_a_changed_document_is_laid_out_as_a_new_one_would_be(home, before, after):
    for text in (STRUCTURES[before], STRUCTURES[after]):
        convert(write("CLAUDE.md", text), "agents-md", home / "old/AGENTS.md", prune=True)
    convert("CLAUDE.md", "agents-md", home / "new/AGENTS.md")
    assert tree(home / "old", ledger=False) == tree(home / "new", ledger=False)


def test_a_section_that_cannot_be_inline_leaves_a_signpost():
    write("CLAUDE.md", "## One\n\nA.\n\n## Two\n\n```\n@Foo()\n```\n\n## Three\n\nC.\n")
    convert("claude-md", "agents-md")
    signpost = "### Two\n\nThis section is in [claude-md.md](.agents/memory/claude-md.md).\n"
    assert f"A.\n\n{signpost}\n### Three" in Path("AGENTS.md").read_text("utf-8")
    assert sorted(texts("agents-md")) == sorted(texts("claude-md"))


def test_a_document_is_not_cut_between_a_section_and_those_below_it():
    legacy = "## Legacy\n\nThis holds for v1 only.\n\n" + sections(PARTS, 5).replace("## ", "### ")
    write("CLAUDE.md", "# Big\n\nHello.\n\n## First\n\nShort.\n\n" + legacy)
    convert("claude-md", "agents-md")
    assert "Short." in Path("AGENTS.md").read_text("utf-8")
    assert "v1 only" in Path(".agents/memory/claude-md.md").read_text("utf-8")


def test_references_and_anchors_outlast_the_cut():
    last = "## Last\n\nBack to [one](#part-1).\n\n[g]: https://example.org\n"
    write("CLAUDE.md", "## Top\n\nSee [the end](#last), [it][g].\n\n" + sections(PARTS, 10) + last)
    convert("claude-md", "agents-md")
    inline = Path("AGENTS.md").read_text("utf-8")
    assert "(.agents/memory/claude-md.md#last), [it][g].\n\n[g]: https://example.org" in inline
    assert "(../../AGENTS.md#part-1)" in Path(".agents/memory/claude-md.md").read_text("utf-8")


def test_a_rule_that_is_made_manual_leaves_the_block_without_prune():
    rule = write(".cursor/rules/h.mdc", "---\nalwaysApply: true\n---\n" + sections(PARTS[:3]))
    convert("cursor", "agents-md")
    edit(rule, "true", "false")
    convert("cursor", "agents-md")
    assert headings("AGENTS.md") == []


def test_a_file_that_is_cut_down_to_an_import_has_handed_its_text_over():
    write("CLAUDE.md", sections(PARTS[:2]))
    convert("claude-md", "agents-md")
    write("CLAUDE.md", "@AGENTS.md\n")
    assert not convert("claude-md", "agents-md", prune=True).changes


def test_imported_text_keeps_the_headings_above_its_import():
    write("CLAUDE.md", "## Never do these\n\n@never.md\n")
    write("never.md", "- Drop tables\n")
    convert("claude-md", "gemini-md")
    assert "**Never do these:**\n\n- Drop tables\n" in Path("GEMINI.md").read_text("utf-8")


def test_a_rule_with_no_heading_stands_under_its_name_after_the_root_file():
    write("CLAUDE.md", sections(PARTS[:1]))
    write(".claude/rules/test-names.md", "- Name tests `*.test.ts`.\n")
    convert("claude-md", "agents-md")
    assert "Part 0.\n\n### Test names\n\n- Name tests" in Path("AGENTS.md").read_text("utf-8")


def test_a_comment_above_the_frontmatter_hides_no_condition():
    write(
        ".github/instructions/a.instructions.md",
        "<!-- c -->\n---\napplyTo: '*.py'\n---\nType it.\n",
    )
    assert run("list", "copilot", "--json").json["entries"][0]["paths"] == ["*.py"]


def test_a_pointer_forgets_what_a_person_has_taken_out_of_its_file(home, project):
    facts = [Entry("Likes cake"), Entry("Keeps hornets")]
    convert(facts, "claude-code")
    edit(next(store_of(project).glob("*facts.md")), "- Keeps hornets\n", "")
    convert(facts, "claude-code")
    assert "hornets" not in all_text(store_of(project), ledger=False)


def test_a_file_that_memport_made_goes_with_its_last_entry():
    write("CLAUDE.md", sections(PARTS[:1]))
    nested = write("web/CLAUDE.md", sections(PARTS[1:2]))
    convert("claude-md", "agents-md")
    nested.unlink()
    convert("claude-md", "agents-md", prune=True)
    assert not Path("web/AGENTS.md").exists()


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


@pytest.mark.parametrize(
    ("description", "shown"),
    [
        ("Name tests `*.test.ts`", "`*.test.ts`"),
        ("Specs are in app/<route>/_src", "app/\\<route>/\\_src"),
        ("Types stay in `@/infra`", "in &#64;/infra"),
    ],
)
def test_a_pointer_keeps_the_marks_that_mean_something(description, shown):
    write(".cursor/rules/a.mdc", f"---\ndescription: {description}\nglobs: src/**\n---\nDo it.\n")
    convert("cursor", "agents-md")
    assert shown in pointers()[0][1]


def test_a_document_is_updated_in_place_where_there_is_no_room_to_lay_it_out_afresh(project):
    write("CLAUDE.md", sections(PARTS[:3]))
    convert("claude-md", "agents-md")
    write("AGENTS.md", Path("AGENTS.md").read_text("utf-8") + "\n" + "Mine. " * 6000 + "\n")
    edit("CLAUDE.md", "about Part 1", "on Part 1")
    assert outcomes(convert("claude-md", "agents-md")) == ["present", "updated", "present"]
    assert headings("AGENTS.md") == PARTS[:3]


@pytest.mark.parametrize("name", ["Marta Kovač", "Živa", "Nguyễn", "São Paulo", "Ian McEwan"])
def test_a_pointer_has_a_name_whole(project, name):
    convert([Entry(f"Often writes about {name} in the evenings.")], "claude-code")
    [(_, hook)] = pointers(store_of(project) / "MEMORY.md")
    assert hook == f"Covers: {name}"


def test_a_pointer_names_words_and_headings_in_tags_rather_than_code(project):
    tagged = '<important if="committing">\n## Commits\n\nSign every commit.\n</important>\n'
    write("AGENTS.md", f"# Team rules\n\n```\nsrc/\n```\n\nKeep this layout.\n\n{tagged}")
    convert("agents-md", "claude-code")
    [(_, hook)] = pointers(store_of(project) / "MEMORY.md")
    assert hook.endswith("Covers: Keep this layout; Commits")
