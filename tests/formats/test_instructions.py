import json
import os
import re
import shutil
import stat

import pytest

import memport
from memport import Entry
from memport.formats import archive
from tests.helpers import (
    all_text,
    convert,
    edit,
    git,
    make_store,
    outcomes,
    run,
    sample,
    texts,
    tree,
    write,
)
from tests.promises.entries import VARIED


def block_of(path):
    return re.search(r"(?s)<!-- memport:begin.*end -->\n", path.read_text("utf-8"))[0]


def long_notes(number, start=0, kind="project"):
    return [
        Entry(f"Text {n}\n" + "line\n" * 8 + "end", kind, f"Note {n}")
        for n in range(start, start + number)
    ]


def test_the_block_reads_like_a_section(project):
    convert([*VARIED[:2], VARIED[7], VARIED[8]], "agents-md")
    assert (project / "AGENTS.md").read_text("utf-8") == (
        "# AGENTS.md\n\n<!-- memport:begin -->\n\n## Project memory\n\n"
        "- Give depths in metres. (2026-03-04)\n- Ask &#64;mara before a release.\n\n"
        "### Test against a real database\n\nIn short: no mocks for SQL\n\n"
        "Mocks hid a broken migration. Use `@pytest.fixture`.\n\n**Why:** it cost a day.\n\n"
        "### Read when relevant\n\nPaths start at the repository root.\n\n"
        "- [Tide feed](.agents/memory/tide-feed.md) — times are local, not UTC\n\n"
        "<!-- memport:end -->\n"
    )


def test_instructions_go_inline_first_and_later_pointers_make_their_own_room(project):
    convert(long_notes(30) + long_notes(5, 30, "instruction"), "agents-md")
    assert all(f"### Note {n}\n" in block_of(project / "AGENTS.md") for n in range(30, 35))
    convert(long_notes(20, 35), "agents-md")
    block = block_of(project / "AGENTS.md")
    assert block.count("\n") <= 200
    assert all(f"Note {n}" in block for n in range(55))
    assert len(texts("AGENTS.md")) == 55


def test_the_budget_counts_the_file_those_above_and_the_chain_below(project):
    write("AGENTS.md", "a" * 9_000 + "\n")
    host = write("api/AGENTS.md", "b" * 9_000 + "\n")
    write("api/v1/deep/AGENTS.md", "c" * 9_000 + "\n")
    assert set(outcomes(convert(long_notes(300), "agents-md", host))) == {"added"}
    assert len(host.read_bytes()) + 18_000 <= 30 * 1024
    assert "](api/.agents/memory/" in block_of(host)


def test_with_no_room_entries_are_held_and_codexs_own_limit_counts(home):
    write("AGENTS.md", "a" * 31_000 + "\n")
    [result] = convert(VARIED[:1], "agents-md").results
    assert "has no room left; shorten it" in result.reason
    write(home / ".codex/config.toml", "project_doc_max_bytes = 65536\n")
    assert outcomes(convert(VARIED[:1], "agents-md")) == ["added"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\n\n<!-- memport:begin -->\n- b\n", "AGENTS.md:3: memport's markers are damaged"),
        ("<!-- memport:end -->\n<!-- memport:begin -->\n", "markers are damaged"),
        ("<!-- memport:begin -->\n<!-- memport:end -->\n" * 2, "markers are damaged"),
        ("a\n\n```sh\nb\n", "AGENTS.md:3: this code fence is never closed"),
        ("a\n\n<!-- b\n", "AGENTS.md:3: this comment is never closed"),
        ("---\na: b\n", "AGENTS.md:1: this frontmatter is never closed"),
        ("a\n".encode("utf-16"), "saved as UTF-16"),
    ],
)
def test_a_host_that_is_unsafe_to_add_to_is_refused(project, text, cause):
    write("AGENTS.md", text)
    before = tree(project)
    assert (
        cause
        in run("convert", sample("claude-code-wiki-links"), "--to", "agents-md", "-y", status=1).err
    )
    assert tree(project) == before


def test_markers_in_a_fence_are_not_markers(project):
    example = "```\n<!-- memport:begin -->\n```\n"
    write("AGENTS.md", example)
    convert(VARIED[:1], "agents-md")
    convert(VARIED[:2], "agents-md")
    assert (project / "AGENTS.md").read_text("utf-8").startswith(example + "\n<!-- memport:begin")


def test_line_ends_the_mode_bad_bytes_and_a_symlink_stay(project):
    real = write("AGENTS.md", b"\xef\xbb\xbf# Caf\xe9\r\n\r\nNo final newline")
    real.chmod(0o640)
    os.symlink("AGENTS.md", "CLAUDE.md")
    convert(VARIED, "claude-md")
    assert os.readlink("CLAUDE.md") == "AGENTS.md"
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert real.read_bytes().startswith(
        b"\xef\xbb\xbf# Caf\xe9\r\n\r\nNo final newline\r\n\r\n<!--"
    )
    assert b"\n" not in real.read_bytes().replace(b"\r\n", b"")
    assert outcomes(convert(VARIED[:6], "agents-md")) == ["present"] * 6


def test_what_a_person_wrote_in_the_block_stays_through_updates_and_pruning(home):
    convert(make_store(home / "store", {"a": "One", "b": "Two"}, ["Old fact"]), "agents-md")
    edit(
        "AGENTS.md",
        "- Old fact\n",
        "- Old fact\n* Mine\n\n<!-- my comment -->\n\n**My bold rule**\n",
    )
    edit("AGENTS.md", "hook of b", "my own hook")
    shutil.rmtree(home / "store")
    plan = convert(make_store(home / "store", {"a": "One, changed"}), "agents-md", prune=True)
    assert outcomes(plan) == ["updated", "pruned"]
    assert sorted(texts("AGENTS.md")) == ["**My bold rule**", "Mine", "One, changed", "Two"]
    assert "<!-- my comment -->" in all_text(".")


def test_teammates_with_the_same_path_on_two_machines_are_two_sources(home):
    convert(make_store(home / "store", {"testing": "Ann's way"}), "agents-md")
    shutil.rmtree(home / ".config")
    plan = convert(make_store(home / "store", {"testing": "Bob's way"}), "agents-md", prune=True)
    assert outcomes(plan) == ["conflict"]
    assert str(home) not in all_text(".")


def test_with_all_output_gone_it_starts_afresh_and_with_no_ledger_all_is_a_persons(project):
    convert(VARIED[:2], "agents-md")
    write("AGENTS.md", "# Rules\n")
    assert outcomes(convert(VARIED[:2], "agents-md")) == ["added"] * 2
    shutil.rmtree(".agents")
    assert outcomes(convert(VARIED[:1], "agents-md", prune=True)) == ["present"]


def test_readding_after_the_block_was_reverted_reuses_its_side_files(project):
    convert(VARIED, "agents-md")
    first = tree(project, ledger=False)
    os.remove("AGENTS.md")
    convert(VARIED, "agents-md", readd=True)
    assert tree(project, ledger=False) == first


def test_a_fact_that_a_person_already_wrote_is_present():
    write("AGENTS.md", "## Units\n\n* Give depths in metres.\n* Other\n")
    assert outcomes(convert(VARIED[:1], "agents-md")) == ["present"]


@pytest.mark.parametrize(
    ("hider", "fix"), [("CLAUDE.md", "@AGENTS.md"), ("AGENTS.override.md", "delete it")]
)
def test_it_says_when_another_file_hides_agents_md(hider, fix):
    write(hider, "Mine\n")
    [notice] = convert(VARIED[:1], "agents-md").notices
    assert hider in notice.message
    assert fix in notice.message


def test_an_ignored_host_takes_personal_entries_and_git_sees_none(project):
    write(".gitignore", "CLAUDE.local.md\n")
    git("check-ignore", "CLAUDE.local.md")
    entries = [entry.but(personal=True) for entry in VARIED]
    assert set(outcomes(convert(entries, "claude-md", "CLAUDE.local.md"))) == {"added"}
    assert git("status", "--porcelain") == "?? .gitignore\n"
    assert len(texts("claude-md")) == len(VARIED)


def test_a_document_still_reads_like_itself_in_the_other_format(project):
    convert(sample("instructions-init-document"), "agents-md")
    original = (sample("instructions-init-document") / "CLAUDE.md").read_text("utf-8")
    body = re.sub(r"(?m)^## (?=[A-Z])", "### ", original[original.index("## Overview") :])
    assert body in block_of(project / "AGENTS.md")


def test_headings_keep_their_nesting(project):
    write(
        "../docs/CLAUDE.md",
        "# Tides\n\nIntro.\n\n## Rules\n\n### Units\n\nMetres.\n\n## Other\n\nMore.\n",
    )
    convert("../docs/CLAUDE.md", "agents-md")
    assert re.findall(r"(?m)^#.*", block_of(project / "AGENTS.md"))[1:] == [
        "### Tides",
        "#### Rules",
        "##### Units",
        "#### Other",
    ]


@pytest.mark.parametrize(
    "spelling",
    [
        '\n  - "src/*.{ts,tsx}"\n  - **/*.py',
        "\n- src/*.{ts,tsx}, **/*.py",
        ' ["src/*.{ts,tsx}", "**/*.py"]',
        " [src/*.{ts,tsx}, **/*.py]",
        " src/*.{ts,tsx}, **/*.py",
    ],
)
def test_paths_in_all_their_spellings(spelling):
    write(".claude/rules/a/b.md", f"---\npaths:{spelling}\n---\nUse types.\n")
    assert memport.read("claude-md").entries[0].paths == ("src/*.{ts,tsx}", "**/*.py")


@pytest.mark.parametrize(
    ("to", "file", "header"),
    [
        ("claude-md", ".claude/rules/memport-src-py.md", 'paths:\n  - "src/**/*.py"\n'),
        ("cursor", ".cursor/rules/memport-src-py.mdc", "globs: src/**/*.py\nalwaysApply: false\n"),
        (
            "copilot",
            ".github/instructions/memport-src-py.instructions.md",
            'applyTo: "src/**/*.py"\n',
        ),
    ],
)
def test_paths_become_the_clients_own_field(project, to, file, header):
    convert(VARIED, to)
    assert header + "---\n" in (project / file).read_text("utf-8")
    assert len(texts(to)) == len(VARIED)


def test_cursors_loose_frontmatter_and_legacy_file():
    write(".cursorrules", "Be brief.\n")
    write(
        ".cursor/rules/a.mdc",
        "---\ndescription:\nglobs: *.ts,*.tsx\nalwaysApply: false\n---\nType it.\n",
    )
    write(
        ".cursor/rules/b.mdc",
        "---\ndescription: Always\nglobs: *.go\nalwaysApply: true\n---\nTest it.\n",
    )
    assert [(entry.text, entry.paths) for entry in memport.read("cursor").entries] == [
        ("Be brief.", ()),
        ("Type it.", ("*.ts", "*.tsx")),
        ("Test it.", ()),
    ]


def test_geminis_legacy_section_project_memory_and_import_rule(home, project):
    write(
        "GEMINI.md", "@./more.md\n\n## Gemini Added Memories\n- Lives in Oulu\n- Always use tabs\n"
    )
    write("more.md", "Imported.\n")
    write(home / ".gemini/projects.json", json.dumps({"projects": {str(project): "tides"}}))
    write(home / ".gemini/tmp/tides/memory/MEMORY.md", "- Private fact\n")
    assert [(entry.text, entry.personal) for entry in memport.read("gemini-md").entries] == [
        ("Imported.", False),
        ("Lives in Oulu", True),
        ("Always use tabs", False),
        ("Private fact", True),
    ]
    convert([Entry("Run:\n\n~~~\nsend @ops\n~~~", title="Paging")], "gemini-md")
    assert " @ops" not in (project / "GEMINI.md").read_text("utf-8")


def test_scopes_nested_files_and_private_imports(home, tmp_path):
    write("CLAUDE.md", "Shared. @~/mine.md\n")
    write("CLAUDE.local.md", "Local.\n")
    write("api/CLAUDE.md", "Nested.\n")
    write("node_modules/x/CLAUDE.md", "Vendored.\n")
    write(home / "mine.md", "From home.\n")
    write(home / ".claude/CLAUDE.md", "Everywhere.\n")
    write(tmp_path / "managed/CLAUDE.md", "Company.\n")
    assert [
        (entry.text, entry.personal, entry.paths) for entry in memport.read("claude-md").entries
    ] == [
        ("Shared. @~/mine.md", False, ()),
        ("From home.", True, ()),
        ("Local.", True, ()),
        ("Nested.", False, ("api/**",)),
    ]
    users = memport.read("claude-code", user_level=True).entries
    assert [(entry.text, entry.scope) for entry in users] == [
        ("Everywhere.", "user"),
        ("Company.", "user"),
    ]
    assert "From home." not in texts(".")


def test_imports_are_inlined_to_the_clients_depth_and_a_cycle_is_reported():
    write("CLAUDE.md", "@1.md\n\n`@0.md` is code.\n")
    for n in range(6):
        write(f"{n}.md", f"Hop {n}.\n\n@{n + 1}.md\n" + "\n@CLAUDE.md\n" * (n == 2))
    memory = memport.read("claude-md")
    assert re.findall(r"Hop (\d)", " ".join(entry.text for entry in memory.entries)) == list("1234")
    assert [(notice.file, notice.line) for notice in memory.notices] == [("2.md", 5), ("4.md", 3)]


def test_a_new_claude_md_never_switches_agents_md_off(project):
    write("AGENTS.md", "Ours\n")
    convert(VARIED[:1], "claude-md")
    assert not (project / "CLAUDE.md").exists()
    assert VARIED[0].text in block_of(project / ".claude/rules/memport.md")
    assert outcomes(convert(VARIED[:2], "claude-md")) == ["present", "added"]


def test_global_side_files_go_where_claude_code_may_read(home):
    run("convert", sample("claude-code-no-frontmatter"), "--to", "claude-code", "--global", "-y")
    assert "](~/.claude/agent-memory/memport/proofing-review.md)" in block_of(
        home / ".claude/CLAUDE.md"
    )
    assert {entry.scope for entry in memport.read("claude-md", user_level=True).entries} == {"user"}


def test_claude_mems_generated_block_is_a_reported_skip():
    write(
        "CLAUDE.md",
        "Mine.\n\n<claude-mem-context>\n# Recent Activity\n\n| a |\n\n</claude-mem-context>\n",
    )
    memory = memport.read("claude-md")
    assert ([entry.text for entry in memory.entries], memory.notices[0].line) == (["Mine."], 3)


def test_it_says_when_codex_does_not_trust_the_project(home, project):
    write(home / ".codex/config.toml", f"[projects.'{project}']\ntrust_level = 'untrusted'\n")
    assert "does not trust" in convert(VARIED[:1], "agents-md").notices[0].message


def test_a_persons_heading_in_the_block_stays_and_hides_no_pointer():
    convert(VARIED[7:], "agents-md")
    edit("AGENTS.md", "### Read when", "## Mine\n\n### Read when")
    assert outcomes(convert(VARIED[:1] + VARIED[7:], "agents-md")) == [
        "added",
        "present",
        "present",
    ]
    assert "## Mine\n" in all_text(".")


@pytest.mark.parametrize("to", ["agents-md", "claude-code"])
def test_pruning_spares_what_a_person_put_beside_an_entry(home, to):
    convert(write(home / "a.json", archive.dump([VARIED[0], VARIED[2], VARIED[7]])), to)
    for path in home.rglob("*.md"):
        text = path.read_text("utf-8").replace("a day.", "a day.\n\n<!-- mine 1 -->")
        write(
            path,
            text.replace("- Give", "<!-- mine 2 -->\n- Give").replace(
                "- Uses", "\n**mine 3**\n- Uses"
            ),
        )
    convert(write(home / "a.json", archive.dump(VARIED[1:2])), to, prune=True)
    left = all_text(home, ledger=False)
    assert [n for n in (1, 2, 3) if f"mine {n}" not in left] == []
    assert VARIED[0].text not in left


def test_a_block_that_a_person_has_filled_still_takes_more(project):
    convert(VARIED[:1], "agents-md")
    edit("AGENTS.md", "- Give", "".join(f"- Mine {n}\n" for n in range(220)) + "- Give")
    assert set(outcomes(convert(VARIED[7:], "agents-md"))) == {"added"}


def test_a_new_side_file_is_not_adopted_by_another_rules_dangling_link(project):
    convert([VARIED[8].but(paths=("a/**",))], "claude-md")
    (project / ".agents/memory/tide-feed.md").unlink()
    convert([VARIED[8].but(text="# Other")], "claude-md")
    assert [
        entry.paths for entry in memport.read("claude-md").entries if entry.text == "# Other"
    ] == [()]


def test_a_new_fact_does_not_take_in_a_persons_indented_text():
    convert(VARIED[7:8], "agents-md")
    edit("AGENTS.md", "## Project memory\n", "## Project memory\n\n  Mine, indented.\n")
    convert([Entry("Ships on Fridays")], "agents-md")
    assert [text.strip() for text in texts("agents-md")[:2]] == [
        "Mine, indented.",
        "Ships on Fridays",
    ]


def test_a_persons_heading_outlasts_the_notes_that_memport_put_under_it(home):
    first, second = (Entry(f"Text {n}", title=f"Note {n}") for n in range(2))
    convert(write(home / "a.json", archive.dump([first])), "agents-md")
    edit("AGENTS.md", "### Note 0", "## Mine\n\n### Note 0")
    convert(write(home / "a.json", archive.dump([first, second])), "agents-md")
    edit("AGENTS.md", "### Note 0\n\nText 0\n\n", "")
    convert(write(home / "a.json", archive.dump([Entry("A fact")])), "agents-md", prune=True)
    assert ("## Mine\n" in all_text("."), "Text 1" in all_text(".")) == (True, False)
