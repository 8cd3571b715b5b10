"""Choosing what goes out: near-duplicates, reviews, patterns, and what a paste shows."""

import pytest

import memport
from memport.app.review import to_review
from tests.helpers import (
    FIXTURES,
    convert,
    edit,
    make_store,
    outcomes,
    run,
    sample,
    texts,
    token,
    write,
)

REPLIES = sorted(path.name for path in FIXTURES.glob("reply-*"))


def pasted(*arguments):
    return texts(run("convert", *arguments, "--to", "claude-ai").out.encode())


def two_files(first="Lives in Leeds", second="User lives in Leeds."):
    return write("reply.txt", f"- {first}\n"), write("saved.txt", f"- {second}\n")


def decline(source, text, to, dest=None):
    memory = memport.read(*source)
    declined = [entry for entry in memory.entries if entry.text == text]
    return memport.apply(memport.plan(memory, to, dest, declined=declined))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Lives in Leeds", "User lives in Leeds."),
        ("The user is a nurse.", "I'm a nurse"),
        ("You have two cats", "Has two cats."),
        ("User's dog is called Rex", "Dog is called Rex."),
        ("Doesn't drink coffee", "User does not drink coffee."),
        ("Wohnt in Köln", "Der Nutzer wohnt in Köln."),
        ("住在杭州", "用户住在杭州。"),
    ],
)
def test_near_duplicates_go_out_once_and_the_archive_keeps_both(home, first, second):
    files = two_files(first, second)
    assert pasted(*files) == [first]
    run("convert", *files, "--to", "memport", "-o", home / "all.json")
    assert texts(home / "all.json") == [first, second]
    assert pasted(home / "all.json") == [first]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Lives in Leeds", "User lives in Lewes"),
        ("Lives in Leeds", "User lived in Leeds"),
        ("Has 2 cats", "User has 3 cats"),
        ("Takes 1.5 mg", "User takes 15 mg"),
        ("Eats meat", "User never eats meat"),
        ("Ana manages Bo", "Bo manages Ana"),
        ("Uses C", "User uses C++"),
        ("Takes vitamin A", "User takes vitamin"),
        ("住在杭州", "用户不住在杭州"),
    ],
)
def test_another_name_number_or_negation_is_no_duplicate(first, second):
    assert pasted(*two_files(first, second)) == [first, second]


def test_of_two_wordings_the_one_with_a_heading_or_a_date_goes_out():
    write("a.txt", "- User lives in Leeds\n- Likes tea\n")
    write("b.txt", "[2026-01-02] - Lives in Leeds\n## Ana\n- Likes tea.\n## Bo\n- likes tea\n")
    assert pasted("a.txt", "b.txt") == ["Lives in Leeds", "Likes tea.", "likes tea"]


def test_a_products_own_headings_do_not_tell_two_wordings_apart():
    write("a.txt", "## Career\n- Is a nurse\n")
    write("b.txt", "## Model Set Context\n- User is a nurse.\n")
    assert pasted("a.txt", "b.txt") == ["Is a nurse"]


def test_a_near_duplicate_follows_the_copy_in_later_runs(home):
    reply, saved = two_files()
    store = home / "store"
    write(reply, "- Lives in Leeds\n- Keeps bees\n")
    convert(reply, "agents-md", store / "AGENTS.md", include_personal=True)
    command = ("--to", "agents-md", "-o", store / "AGENTS.md", "--include-personal", "--json")
    assert run("convert", saved, *command).outcomes == ["present"]
    edit(store / "AGENTS.md", "- Lives in Leeds\n", "")
    assert run("convert", saved, reply, *command).outcomes == ["held", "held", "present"]


def test_a_rewording_takes_the_place_of_what_is_pruned(home):
    reply, _ = two_files()
    convert(reply, "claude-code", home / "store")
    convert(write(reply, "- User lives in Leeds\n"), "claude-code", home / "store", prune=True)
    assert texts(home / "store") == ["User lives in Leeds"]


def test_exclude_takes_a_near_duplicate_along():
    write("a.txt", "## Health\n- Takes sertraline\n## Hobbies\n- Keeps bees\n")
    write("b.txt", "- User takes sertraline.\n")
    assert pasted("a.txt", "b.txt", "--exclude", "health") == ["Keeps bees"]


@pytest.mark.parametrize("first", ["grok", "claude-code"])
@pytest.mark.parametrize("second", ["chatgpt", "codex"])
def test_what_is_declined_stays_declined_for_other_products_in_any_wording(home, first, second):
    reply, saved = two_files()
    assert outcomes(decline([reply, saved], "Lives in Leeds", first, home / "a")) == ["held"] * 2
    assert outcomes(convert(saved, second, home / "b")) == ["held"]
    assert outcomes(convert(saved, "memport", home / "all.json")) == ["added"]
    assert outcomes(convert(saved, second, home / "b", readd=True)) == ["added"]
    assert outcomes(convert(saved, "mcp-memory", home / "c")) == ["added"]


@pytest.mark.parametrize(
    "again",
    [
        "Takes sertraline daily. Has a tortoise.",
        "Has a tortoise. She takes sertraline daily.",
        "Has a tortoise, and takes sertraline daily.",
        "Takes sertraline daily; has a tortoise.",
        "Takes sertraline daily. (2025-05-19)",
        "User takes **sertraline** daily (19 May 2025).",
        "2025-05-19: takes sertraline daily",
        "Takes sertraline\n  daily.",
    ],
)
def test_a_declined_sentence_stays_out_whatever_stands_around_it(again):
    decline([write("a.txt", "- Takes sertraline daily.\n")], "Takes sertraline daily.", "grok")
    write("b.txt", f"- {again}\n- Keeps bees.\n- Takes the bus daily.\n")
    assert pasted("b.txt") == ["Keeps bees.", "Takes the bus daily."]


@pytest.mark.parametrize("is_part_declined", [True, False])
def test_a_paragraph_and_the_part_that_minus_takes_are_declined_together(is_part_declined):
    old = memport.read(write("old.txt", "- She takes warfarin. She keeps goats.\n"))
    part = {"minus": memport.read(write("new.txt", "- She keeps goats.\n"))}
    first, second = (part, {}) if is_part_declined else ({}, part)
    [shown] = memport.plan(old, "grok", **first).results
    memport.apply(memport.plan(old, "grok", **first, declined=[shown.entry]))
    assert outcomes(memport.plan(old, "chatgpt", **second)) == ["held"]


def test_a_heading_that_notes_share_declines_no_other_note(home):
    notes = {name: f"**Why:**\n\nUse {name}." for name in ("pnpm", "tabs")}
    store = make_store(home / "store", notes)
    decline([store], notes["pnpm"], "grok")
    assert outcomes(convert(store, "mcp-memory", home / "graph")) == ["held", "added"]


@pytest.mark.parametrize("to", ["grok", "claude-code"])
def test_undo_never_lets_a_declined_entry_out(home, to):
    reply = write("a.txt", "- Takes warfarin.\n- Keeps bees.\n")
    for _ in range(2):
        decline([reply], "Takes warfarin.", to, home / "a")
        memport.undo()
        assert pasted(reply) == ["Keeps bees."]
        convert(reply, to, home / "b", readd=True)
        memport.undo()
        assert pasted(reply) == ["Keeps bees."]
        assert pasted(reply, "--readd") == pasted(reply) == ["Takes warfarin.", "Keeps bees."]


@pytest.mark.parametrize(
    "text", ["Alcoholics\n  Anonymous", "Alcoholics\xa0Anonymous", "**Alcoholics** Anonymous"]
)
def test_exclude_finds_a_phrase_however_it_is_laid_out(text):
    write("a.txt", f"- Goes to {text} in Hull.\n- Keeps bees.\n")
    assert pasted("a.txt", "--exclude", "alcoholics anonymous") == ["Keeps bees."]


@pytest.mark.parametrize("text", ["Has a dog. (2025-05-19)", "2022-08-09: had knee surgery"])
def test_a_line_with_a_date_of_its_own_is_pasted_as_it_stands(text):
    items = f"- Lives in Hull.\n- {text}\n- Has a newt.\n"
    assert items in run("convert", write("a.txt", items), "--to", "gemini").out


def test_declining_in_one_project_leaves_other_projects_and_a_move_alone(home):
    one, other = (make_store(home / name, {"a": "Use pnpm"}) for name in ("one", "other"))
    decline([one], "Use pnpm", "agents-md")
    assert outcomes(convert(other, "mcp-memory", home / "graph")) == ["added"]
    assert outcomes(convert(one, "claude-code", home / "moved")) == ["added"]


def test_a_review_has_whole_entries_with_dates_and_the_sensitive_ones_first():
    long = "Keeps bees " + "and hens " * 40 + f"with key {token()}"
    write("a.txt", f"[2026-01-02] - {long}\n[2026-01-03] - Takes sertraline.\n")
    groups = to_review(memport.plan(memport.read("a.txt"), "grok"))
    assert [item.label for items in groups.values() for item in items] == [
        "[health] 2026-01-03 Takes sertraline.",
        "2026-01-02 " + long.replace(token(), "[REDACTED]"),
    ]


def test_the_guides_recipe_drops_the_medication_and_keeps_the_job():
    write("a.txt", "- Works at a health centre\n- Takes sertraline\n- Earns £52,000 a year\n")
    assert pasted("a.txt", "--exclude-sensitive") == ["Works at a health centre"]


@pytest.mark.parametrize("command", [["list"], ["convert", "--to", "grok"]])
@pytest.mark.parametrize("option", ["--match", "--exclude"])
def test_a_pattern_that_matches_nothing_is_named(command, option):
    write("a.txt", "- Keeps bees\n- Likes tea\n")
    said = run(*command, "a.txt", option, "bees", option, "asthma").err
    assert f"{option} asthma matches no entry" in said
    assert "bees matches" not in said


@pytest.mark.parametrize("pattern", ["C++", r"C\++", r"C\+\+", r"C[+]{2}"])
def test_any_spelling_of_a_plus_matches(pattern):
    assert pasted(write("a.txt", "- Uses C++\n- Uses Go\n"), "--match", pattern) == ["Uses C++"]


@pytest.mark.parametrize("to", ["chatgpt", "claude-ai", "gemini", "grok"])
def test_a_paste_names_a_project_after_a_folder_only_when_asked(project, to):
    command = ("convert", sample("claude-ai-legacy-project-memory"), "--to", to)
    ran = run(*command)
    assert project.name not in ran.out + ran.err
    assert f"project: {project.name}" in run(*command, "-C", project).out


@pytest.mark.parametrize("name", REPLIES)
def test_any_snapshot_of_a_reply_can_be_restored(name):
    ran = run("backup", sample(name), "--json", status=None)
    if ran.status == 0:
        pastes = run("restore", ran.json["snapshot"]).out
        assert set(texts(pastes.encode())) == set(texts(sample(name)))
    else:
        assert "no memory" in ran.err


def test_copying_a_prompt_without_a_clipboard_says_what_to_do():
    ran = run("prompt", "chatgpt", "--copy", status=1)
    assert (ran.out, "--copy" in ran.err) == ("", True)
