"""An assistant saves a file of several copies with its own header, which lacks memport's keys."""

import shutil
from pathlib import Path

import pytest

import memport
from tests.helpers import (
    all_text,
    convert,
    edit,
    forget,
    learn,
    make_store,
    outcomes,
    run,
    store_of,
    texts,
    tree,
    write,
)
from tests.sync.scene import many, sync

FACTS = ["The dev server runs on port 4200", "Use pnpm, never npm.", "Staging is on Fly"]
FLAT = "---\nname: Local setup\ndescription: How to run things\ntype: reference\n---\n\n"
NESTED = "---\nname: setup\ndescription: How to run things\nmetadata:\n  type: project\n---\n\n"
REWRITES = [
    ("qwen-code", FLAT),
    ("qwen-code", FLAT + "# Local setup\n\n"),
    ("claude-code", NESTED),
    ("serena", ""),
    ("serena", "# Local setup\n\n"),
]


def store_with(home, facts):
    listed = "".join(f"- {fact}\n" for fact in facts)
    return write(home / "store/MEMORY.md", f"# Memory\n\n## Harbour\n\n{listed}").parent


def rewrite(folder, header):
    [file] = [path for path in folder.rglob("*.md") if "4200" in path.read_text()]
    body = file.read_text().partition("\n---\n")[2].lstrip()
    return write(file, header + body)


def live_store(format):
    [store] = [store for store in memport.scan().stores if store.format == format]
    return memport.Machine.current().absolute(store.path)


def said(source):
    return sorted((entry.topic, entry.text) for entry in memport.read(source).entries)


@pytest.mark.parametrize("facts", [FACTS, FACTS[:1]], ids=["three", "one"])
@pytest.mark.parametrize(("to", "header"), REWRITES)
def test_corrections_go_both_ways_fact_by_fact(to, header, facts, home):
    store = store_with(home, facts)
    write(store_of(Path.cwd()) / "MEMORY.md", "# Memory\n")  # An empty store gets a plain copy.
    run("sync", "add", store, "--to", to, "--both-ways")
    sync()
    edit(rewrite(live_store(to), header), "4200", "4300")
    expected = [fact.replace("4200", "4300") for fact in facts]
    for _ in range(2):
        sync()
        assert said(store) == said(to) == sorted((("Harbour",), fact) for fact in expected)
    assert list(tree(store, ledger=False)) == ["MEMORY.md"]
    edit(store / "MEMORY.md", expected[-1], expected[-1] + " for now")
    expected[-1] += " for now"
    sync()
    assert said(store) == said(to) == sorted((("Harbour",), fact) for fact in expected)


@pytest.mark.parametrize("to", ["qwen-code", "claude-code", "serena", "markdown", "memory-tool"])
def test_a_new_header_alone_is_no_edit(to, home):
    store, dest = store_with(home, FACTS), home / "out"
    if to == "claude-code":
        write(dest / "MEMORY.md", "# Memory\n")
    convert(store, to, dest)
    rewrite(dest, FLAT)
    assert outcomes(convert(store, to, dest)) == ["present"] * 3
    convert(dest, to, home / "third")
    assert said(home / "third") == said(store)
    edit(store / "MEMORY.md", "4200", "4400")
    assert outcomes(convert(store, to, dest)) == ["updated", "present", "present"]
    assert said(dest) == said(store)
    shutil.rmtree(dest / ".memport")
    assert [text for _, text in said(dest)] == [text for _, text in said(store)]


def test_the_sections_of_a_document_stay_sections(home):
    rules = "# Rules\n\n## Ports\n\nThe server is on 4200.\n\n## Tools\n\nWe build with make.\n"
    source, dest = write(home / "docs/AGENTS.md", rules), home / "out"
    convert(source, "qwen-code", dest)
    before = said(dest)
    rewrite(dest, FLAT)
    assert said(dest) == before
    edit(source, "4200", "4400")
    assert outcomes(convert(source, "qwen-code", dest)) == ["updated", "present"]
    assert "4200" not in all_text(dest)


def test_personal_facts_stay_personal(home):
    facts = [memport.Entry(fact, "profile") for fact in FACTS]
    convert(facts, "qwen-code", home / "out")
    rewrite(home / "out", FLAT)
    assert [entry.kind for entry in memport.read(home / "out").entries] == ["profile"] * 3


def test_the_public_part_of_the_ledger_is_enough(home):
    convert(store_with(home, FACTS), "serena", home / "out")
    rewrite(home / "out", "")
    next((home / "out").rglob("*.private.jsonl")).unlink()
    assert texts(home / "out") == FACTS


def test_another_note_of_the_same_name_is_a_note(home):
    convert(store_with(home, FACTS), "qwen-code", home / "out")
    text = "The harbour closes at dusk.\n\n- Bring a lamp"
    write(home / "out/harbour.md", FLAT + text)
    assert texts(home / "out") == [text]


def test_forget_takes_a_heading_out_of_the_ledger(home):
    run("convert", store_with(home, FACTS), "--to", "qwen-code", "-y")
    run("forget", "Harbour", "-y")
    assert not any(b"harbour" in data.lower() for data in tree(live_store("qwen-code")).values())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("to", ["qwen-code", "serena", "codex"])
def test_a_rewritten_file_can_gain_and_lose_facts(to, newline, home):
    store = store_with(home, FACTS)
    (home / ".codex").mkdir()
    run("sync", "add", store, "--to", to, "--both-ways")
    sync()
    [file] = [path for path in live_store(to).rglob("*.md") if "4200" in path.read_text()]
    now = ["The dev server runs on port 4300", FACTS[1], "Tides come from the Admiralty"]
    write(file, (FLAT + "".join(f"* {fact}\n" for fact in now)).replace("\n", newline))
    sync()
    assert set(now) <= set(texts(store)) <= {*now, FACTS[2]}
    run("forget", "Admiralty", "-y")
    sync()
    assert sorted(texts(to)) == sorted(now[:2])
    assert set(now[:2]) <= set(texts(store)) <= {*now[:2], FACTS[2]}


def test_a_store_is_known_by_whichever_folder_names_it(home, project):
    (project / ".serena/memories").mkdir(parents=True)
    convert(store_with(home, FACTS), "serena", project / ".serena")
    rewrite(project / ".serena", "")
    assert texts("serena") == texts(project / ".serena") == FACTS


def rename(file, name="local-setup.md"):
    for index in file.parent.glob("MEMORY.md"):
        write(index, index.read_text("utf-8").replace(file.name, name))
    return file.rename(file.with_name(name))


@pytest.mark.parametrize(("to", "header"), [*REWRITES, ("codex", FLAT)])
def test_a_file_that_is_renamed_too_is_still_read_fact_by_fact(to, header, home):
    store = store_with(home, FACTS)
    (home / ".codex").mkdir()
    write(store_of(Path.cwd()) / "MEMORY.md", "# Memory\n")
    run("sync", "add", store, "--to", to, "--both-ways")
    sync()
    file = rename(rewrite(live_store(to), header))
    for index in file.parent.glob("index.md"):
        edit(index, "(harbour.md)", f"({file.name})")
    edit(file, "4200", "4300")
    edit(store / "MEMORY.md", "on Fly", "on Fly in Paris")
    now = [fact.replace("4200", "4300").replace("on Fly", "on Fly in Paris") for fact in FACTS]
    for _ in range(2):
        sync()
        assert said(to) == sorted((("Harbour",), fact) for fact in now)
        assert to == "codex" or said(store) == said(to)


@pytest.mark.parametrize("port", ["4200", "4300"])
@pytest.mark.parametrize(("to", "header"), REWRITES)
def test_a_renamed_file_of_one_fact_leaves_no_old_text(to, header, port, home):
    store = store_with(home, FACTS[:1])
    write(store_of(Path.cwd()) / "MEMORY.md", "# Memory\n")
    run("sync", "add", store, "--to", to, "--both-ways")
    sync()
    edit(rename(rewrite(live_store(to), header)), "4200", port)
    for _ in range(2):
        sync()
        for [text] in (texts(store), texts(to)):
            assert text.endswith(f"port {port}")


def test_a_note_that_quotes_a_groups_facts_is_a_note(home):
    convert(store_with(home, FACTS), "qwen-code", home / "out")
    listed = f"- {FACTS[0]}\n- {FACTS[1]}"
    write(home / "out/setup.md", FLAT + listed)
    assert sorted(texts(home / "out")) == sorted([*FACTS, listed])
    (home / "out/harbour.md").unlink()
    write(home / "out/setup.md", f"{FLAT}Before you start:\n\n{listed}")
    assert f"Before you start:\n\n{listed}" in texts(home / "out")


@pytest.mark.parametrize("name", ["more-memories.md", "the-rest.md"])
@pytest.mark.parametrize("header", [NESTED, ""])
def test_a_sub_index_is_one_without_its_header(header, name, home):
    store, dest = make_store(home / "store", many(6)), home / "out"
    write(dest / "MEMORY.md", "".join(f"- Berth {n} is dredged\n" for n in range(196)))
    convert(store, "claude-code", dest)
    before, index = said(dest), dest / "more-memories.md"
    write(index, header + index.read_text("utf-8").partition("\n---\n")[2].lstrip())
    rename(index, name)
    assert said(dest) == before
    edit(store / "n5.md", "berth", "quay")
    forget(store, "n4")
    learn(store, "reef", "Reefs are sharp.")
    assert convert(store, "claude-code", dest, prune=True).counts == {
        "present": 4,
        "updated": 1,
        "added": 1,
        "pruned": 1,
    }
    assert sorted(text for text in texts(dest) if "dredged" not in text) == sorted(texts(store))


ABOUT_ME = [
    "Lives in Leeds with two cats.",
    "Works as an engineer at Acme.",
    "Drives a Skoda Fabia.",
]


def store_about_me(home):
    dest = write(home / "out/MEMORY.md", "# Memory\n").parent
    convert([memport.Entry(fact, "profile") for fact in ABOUT_ME], "claude-code", dest)
    return dest


@pytest.mark.parametrize("new", ["Globex", "a bakery"])
def test_a_corrected_description_does_not_make_the_old_index_line_a_memory(new, home):
    dest = store_about_me(home)
    file = dest / "profile-facts.md"
    write(file, file.read_text("utf-8").replace("Acme", new))
    assert texts(dest) == [fact.replace("Acme", new) for fact in ABOUT_ME]
    convert([memport.Entry("Reefs are sharp.")], "claude-code", dest)
    assert "Acme" not in all_text(dest)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Fabia\n", "Fabia; never drives at night\n"),
        ("Covers:", "Never drives at night. Covers:"),
        ("Fabia\n", "Fabia\n- [Car](profile-facts.md) — never drives at night\n"),
    ],
)
def test_what_an_index_adds_about_a_personal_file_is_kept_and_is_personal(old, new, home):
    dest = store_about_me(home)
    edit(dest / "MEMORY.md", old, new)
    [line] = [entry for entry in memport.read(dest).entries if "at night" in entry.text]
    assert line.personal


def test_a_renamed_file_is_known_though_its_old_name_is_in_use_again(home):
    dest = home / "out"
    convert(store := store_with(home, FACTS), "qwen-code", dest)
    before = (dest / "harbour.md").read_text("utf-8")
    edit(rename(rewrite(dest, FLAT)), f"- {FACTS[2]}\n", "")
    moved = "".join(f"- {fact}\n" for fact in FACTS[:2])
    write(dest / "harbour.md", before.replace(moved, ""))
    edit(store / "MEMORY.md", "4200", "4400")
    assert outcomes(convert(store, "qwen-code", dest)) == ["updated", "present", "present"]
    assert said(dest) == said(store)
