"""Wherever an entry goes, its reader still sees its headings, its list, its table and its condition."""

import shutil
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import memport
from tests.helpers import (
    EXPORTS,
    TARGETS,
    add_line,
    convert,
    dest_for,
    edit,
    learn,
    make_store,
    outcomes,
    rename,
    run,
    store_of,
    write,
)
from tests.promises.what_a_reader_sees import files_in, has_in_a_row, link_targets, views_of

every_format = pytest.mark.parametrize("format", TARGETS + EXPORTS)
IN_A_PROJECT = ["agents-md", "claude-md", "gemini-md", "cursor", "copilot"]
PASSAGES = [
    "Keep {0} dry.",
    "To release {0}:\n\n1. Run the tests.\n2. Bump it.\n3. Run the tests.\n4. Or go back to step 2.",
    "Forbidden on {0}:\n\n- Reset the database.\n- Seed fake users.",
    "Never do the following to {0}.\n\n- Reset the database.",
    "**Allowed on {0}**\n\n- Reset the database.\n  - Twice.",
    "Ports of {0}:\n\n| Service | Port |\n| --- | --- |\n| api | 8080 |\n| db | 5432 |",
    "| Flag | Means |\n| --- | --- |\n| {0} | on |",
    "Check {0}:\n\n" + "\n".join(f"- Item {n}." for n in range(70)),
]
# Each section is a heading's level, or 0 for none, and the passages below it.
documents = st.lists(
    st.tuples(st.integers(0, 6), st.lists(st.sampled_from(PASSAGES), min_size=1, max_size=2)),
    min_size=1,
    max_size=7,
)


def written_out(sections):
    """Return a document's text, and each passage's own word, its text and the headings above it."""
    numbers, text, above, passages = count(), "", [], []
    for level, shapes in sections:
        if level:
            heading = f"Area{next(numbers)}x"
            above = [*(one for one in above if one[0] < level), (level, heading)]
            text += f"{'#' * level} {heading}\n\n"
        for shape in shapes:
            word = f"mark{next(numbers)}x"
            passages.append((word, shape.format(word), [heading for _, heading in above]))
            text += shape.format(word) + "\n\n"
    return text, passages


def assert_all_is_seen(passages, folder):
    for word, text, headings in passages:
        views = [view for view in views_of(word, folder) if has_in_a_row(view, text)]
        assert views, text
        assert all(heading in view for view in views for heading in headings), (headings, views)


@every_format
@pytest.mark.parametrize("source", ["CLAUDE.md", "MEMORY.md"])
@settings(max_examples=6)
@given(sections=documents)
def test_headings_lists_and_tables_arrive_together(home, format, source, sections):
    shutil.rmtree(home / "to", ignore_errors=True)
    text, passages = written_out(sections)
    source = write(home / "from" / source, "# Memory\n\n" * (source == "MEMORY.md") + text)
    plan = convert(source, format, dest_for(format, home / "to"), include_personal=True)
    assert set(outcomes(plan)) == {"added"}
    assert_all_is_seen(passages, home / "to")


@pytest.mark.parametrize("format", TARGETS)
@settings(max_examples=6)
@given(sections=documents, keep=st.lists(st.booleans(), min_size=7, max_size=7))
def test_they_stay_together_as_a_document_grows_and_shrinks(home, format, sections, keep):
    shutil.rmtree(home / "to", ignore_errors=True)
    whole, passages = written_out([(max(level, 1), shapes) for level, shapes in sections])
    parts = whole.replace("\n\n#", "\n\n\0#").split("\0")
    some = "".join(part for part, is_kept in zip(parts, keep, strict=False) if is_kept)
    for text in (some or parts[0], whole, parts[-1], whole):
        source = write(home / "from/CLAUDE.md", text)
        convert(source, format, dest_for(format, home / "to"), include_personal=True, prune=True)
    assert_all_is_seen(passages, home / "to")
    assert not convert(source, format, dest_for(format, home / "to"), include_personal=True).changes


def test_a_table_or_a_list_that_is_split_over_pastes_repeats_its_head(home):
    rows = "".join(f"| service{n} | {8000 + n} |\n" for n in range(300))
    items = "".join(f"- Drop table{n} by hand.\n" for n in range(300))
    write(
        "CLAUDE.md", f"## Ports\n\n| Name | Port |\n| - | - |\n{rows}\n## Data\n\nNever:\n\n{items}"
    )
    pastes = [one.text for one in memport.plan(memport.read("CLAUDE.md"), "chatgpt").outputs]
    assert len(pastes) > 4
    assert all("| Name | Port |" in paste for paste in pastes if "service" in paste)
    assert all("Never:" in paste for paste in pastes if "Drop table" in paste)


def test_an_index_keeps_a_lead_in_over_its_pointers(home):
    make_store(home / "store", {"drop": "Drop a table by hand."})
    edit(home / "store/MEMORY.md", "- [", "Never do these:\n\n- [")
    convert(home / "store", "agents-md", home / "to/AGENTS.md")
    [view] = views_of("Drop a table", home / "to")
    assert "Never do these" in view


RULES = {
    "cursor": {
        ".cursor/rules/hotfix.mdc": "---\ndescription:\nglobs:\nalwaysApply: false\n---\n",
        ".cursor/rules/release.mdc": "---\ndescription: Cutting a release\nalwaysApply: false\n---\n",
    },
    "copilot": {
        ".github/instructions/hotfix.instructions.md": "",
        ".github/instructions/release.instructions.md": "---\ndescription: Cutting a release\n---\n",
    },
}


def write_rules(folder, client):
    for name, header in RULES[client].items():
        word = "skiptests" if "hotfix" in name else "bumpall"
        write(folder / name, f"{header}\nDo {word} now.\n\n## More\n\n- And push.\n")


@every_format
@pytest.mark.parametrize("client", RULES)
def test_a_rule_that_is_not_always_on_keeps_its_condition(home, client, format):
    write_rules(home / "from", client)
    dest = dest_for(format, home / "to")
    convert(home / "from", format, dest, include_personal=True)
    [manual], [on_request] = views_of("skiptests", home / "to"), views_of("bumpall", home / "to")
    assert "Cutting a release" in on_request
    if format == "cursor":
        assert "alwaysApply: true" not in manual + on_request
        assert "description" not in manual
    else:
        assert "only when the user asks" in manual
    if format in IN_A_PROJECT and dest.is_file():
        assert "skiptests" not in dest.read_text("utf-8")


def test_a_rules_mode_outlasts_a_hop_an_edit_and_a_deletion(home, project):
    write_rules(project, "cursor")
    there = home / "other/.cursor/rules"
    convert("cursor", "agents-md")
    assert outcomes(convert("agents-md", "cursor", there)) == ["added", "added"]
    edit(".cursor/rules/release.mdc", "now", "now, please")
    Path(".cursor/rules/hotfix.mdc").unlink()
    convert("cursor", "agents-md", prune=True)
    assert outcomes(convert("agents-md", "cursor", there, prune=True)) == ["updated", "pruned"]
    text = (there / "release.mdc").read_text("utf-8")
    assert text.startswith("---\ndescription: Cutting a release\nalwaysApply: false\n---\n")
    assert "now, please" in text
    assert [file.name for file in there.glob("*.mdc")] == ["release.mdc"]
    assert outcomes(convert(there, "cursor")) == ["present"]


def link_in(folder, label):
    found = {link_targets(file).get(label) for file in files_in(folder) if file.suffix[:3] == ".md"}
    [target] = found - {None}
    return target


@pytest.mark.parametrize("format", [*IN_A_PROJECT, "claude-code", "codex"])
@pytest.mark.parametrize("filler", [0, 250], ids=["short", "long"])
@pytest.mark.parametrize(
    ("name", "link"),
    [
        (".github/instructions/a.instructions.md", "../../docs/style%20guide.md#tabs"),
        (".cursor/rules/a.mdc", "<mdc:docs/style guide.md>"),
        (".claude/rules/a.md", "<docs/style guide.md>"),
        ("docs/CLAUDE.md", "<./style guide.md>"),
    ],
)
def test_a_link_leads_to_the_same_file(home, project, format, filler, name, link):
    guide = write(project / "docs/style guide.md", "Tabs.\n")
    header = "---\napplyTo: '**'\nalwaysApply: true\n---\n" * (".claude" not in name)
    code = "`[not this](../../docs/x.md)`"
    source = write(name, f"{header}## Style\n\nSee [the guide]({link}), {code}.\n" + "x\n" * filler)
    if memport.read(source).sources[0].format.name == format:
        format = "memory-tool"
    dest = home / "memories" if format == "memory-tool" else None
    assert outcomes(convert(source, format, dest)) == ["added"]
    assert not convert(source, format, dest).changes
    source.unlink()
    assert link_in(home, "the guide") == guide
    assert any(
        code in file.read_text("utf-8") for file in files_in(home) if file.suffix[:3] == ".md"
    )
    assert run("check", dest or format, status=None).out.count("leads to no file") == 0


@pytest.mark.parametrize("format", [*IN_A_PROJECT, "codex", "memory-tool"])
def test_a_link_between_notes_leads_to_the_note(home, project, format):
    store, to = make_store(home / "store", {"db": "Use Postgres."}), home / "to"
    convert(store, format, dest_for(format, to))
    learn(store, "deploy", "Read [the database](db.md) and [the agents](agents.md) first.")
    learn(store, "agents", "There are two.")
    convert(store, format, dest_for(format, to))
    assert "Use Postgres." in link_in(to, "the database").read_text("utf-8")
    assert link_in(to, "the database").name == "db.md"
    assert "There are two." in link_in(to, "the agents").read_text("utf-8")
    assert not convert(store, format, dest_for(format, to)).changes


def test_a_link_is_right_after_two_hops_and_adds_nothing_on_the_way_back(project):
    guide = write(project / "docs/style.md", "Tabs.\n")
    rule = "---\napplyTo: '**'\n---\n## Style\n\nSee [the guide](../../docs/style.md).\n"
    write(".github/instructions/a.instructions.md", rule)
    convert("copilot", "agents-md")
    convert("agents-md", "cursor")
    assert link_in(".cursor", "the guide") == guide
    assert outcomes(convert("cursor", "copilot")) == ["present"]


def test_a_link_whose_folder_has_changed_is_an_edit(project):
    write("old/style.md", "Tabs.\n")
    write("CLAUDE.md", "## Style\n\nSee [the guide](old/style.md).\n")
    convert("claude-md", "cursor")
    Path("old").rename("new")
    assert "old/style.md leads to no file" in run("check", "cursor", status=1).out
    edit("CLAUDE.md", "old/", "new/")
    assert outcomes(convert("claude-md", "cursor")) == ["updated"]
    assert link_in(".cursor", "the guide") == project / "new/style.md"


def test_links_to_two_files_of_one_name_are_two_facts(project):
    write("AGENTS.md", "- Read [the readme](api/README.md).\n")
    add_line(store_of(project), "Read [the readme](web/README.md).")
    assert outcomes(convert("claude-code", "agents-md")) == ["added"]


def test_a_link_follows_a_note_that_is_renamed(home, project):
    store = make_store(home / "store", {"oven": "It runs hot.", "bake": "See [it](oven.md)."})
    convert(store, "agents-md")
    rename(store, "oven", "stove")
    edit(store / "bake.md", "oven", "stove")
    convert(store, "agents-md", prune=True)
    assert "It runs hot." in link_in(project, "it").read_text("utf-8")


def test_a_note_that_another_names_keeps_its_file(home, project):
    convert(make_store(home / "store", {"scope": "Small.", "site": "See `scope.md`."}), "agents-md")
    assert (project / ".agents/memory/scope.md").exists()


def test_a_link_to_a_held_note_is_reported(home):
    store = make_store(home / "store", {"bake": "Ask [me](me.md)."})
    learn(store, "me", "Keeps bees.", kind="user")
    assert "me.md will lead to no file" in run("convert", store, "--to", "agents-md", "-y").err


def test_a_subfolders_manual_rule_keeps_its_folder_and_its_mode(home):
    write_rules(home / "from/api", "cursor")
    write(home / "from/.cursorrules", "Be brief.\n")
    convert(home / "from", "cursor", home / "to/.cursor/rules")
    assert "only when the user asks" in views_of("skiptests", home / "to")[0]
    assert "globs: api/**" in (home / "to/.cursor/rules/memport-api.mdc").read_text("utf-8")
