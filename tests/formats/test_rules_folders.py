"""Rules within subfolders, and globs as each client spells them."""

import shutil

import pytest

import memport
from memport import Entry
from memport.formats import archive
from tests.helpers import convert, edit, outcomes, run, tree, write

RULES = [
    ("claude-md", "api/.claude/rules/{}.md", "paths"),
    ("cursor", "api/.cursor/rules/{}.mdc", "globs"),
    ("copilot", "api/.github/instructions/{}.instructions.md", "applyTo"),
]


@pytest.mark.parametrize(("format", "name", "key"), RULES)
def test_they_are_read_backed_up_and_restored(home, project, format, name, key):
    for number, glob in enumerate(["**", "*.py", "src/*.ts"]):
        write(name.format(number), f'---\n{key}: "{glob}"\n---\nRule {number}.\n')
    write("node_modules/" + name.format(3), "Vendored.\n")
    paths = [entry.paths for entry in memport.read(format).entries]
    assert paths == [("api/**",), ("api/**/*.py",), ("api/src/*.ts",)]
    before, snapshot = tree("api"), memport.backup(folder=home / "usb").snapshot
    shutil.rmtree("api")
    run("restore", snapshot, "--yes")
    assert tree("api") == before


@pytest.mark.parametrize(("format", "name", "key"), RULES)
def test_one_that_is_named_alone_is_still_the_projects(format, name, key):
    rule = write(name.format("units"), "## Units\n\nGive depths in metres.\n")
    convert(format, "agents-md")
    edit(rule, "metres", "feet")
    assert outcomes(convert(rule, "agents-md")) == ["updated"]


def test_braces_are_expanded_for_cursor_and_later_entries_join_that_rule(home, project):
    first = Entry("Use types.", title="Types", paths=("{src,lib}/*.{ts,{m,c}js}",))
    source = write(home / "a.json", archive.dump([first]))
    convert(source, "cursor")
    assert outcomes(convert(source, "cursor")) == ["present"]
    write(source, archive.dump([first, Entry("Lint it.", paths=first.paths)]))
    assert outcomes(convert(source, "cursor")) == ["present", "added"]
    [rule] = project.glob(".cursor/rules/*.mdc")
    [line] = [line for line in rule.read_text("utf-8").split("\n") if line.startswith("globs: ")]
    expected = [f"{folder}/*.{end}" for folder in ("lib", "src") for end in ("cjs", "mjs", "ts")]
    assert sorted(line.removeprefix("globs: ").split(",")) == expected
    assert {entry.paths for entry in memport.read("cursor").entries} == {first.paths}


def test_too_many_choices_are_given_in_words(project):
    convert([Entry("Use types.", paths=("{a,b}" * 40,))], "cursor")
    assert "{a,b}" in (project / ".cursor/rules/memport.mdc").read_text("utf-8")
