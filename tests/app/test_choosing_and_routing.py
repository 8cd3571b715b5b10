import pytest

import memport
from memport import Entry
from memport.formats import archive
from tests.helpers import convert, make_store, outcomes, run, sample, store_of, texts, write
from tests.systems import IS_WINDOWS

EXPORT = sample("claude-ai-memory-2026-11-14")
HARP = "The harp travels in a heated van"
QUOTE = '"' if IS_WINDOWS else "'"  # Windows' cmd knows no single quotes.


@pytest.mark.parametrize(
    ("options", "taken"),
    [
        (["--kind", "instruction"], ["Be brief"]),
        (["--kind", "instruction", "--kind", "profile"], ["Be brief", "Keeps bees"]),
        (["--since", "2026-03-10"], ["Keeps bees", "Uses C++"]),
        (["--since", "April 2026"], ["Uses C++"]),
        (["--since", "2026"], ["Be brief", "Keeps bees", "Uses C++"]),
        (["--match", "^uses"], ["Uses C++", "Uses C#"]),
        (["--match", "C++"], ["Uses C++"]),
        (["--match", "hobbies"], ["Keeps bees"]),
        (["--exclude", "uses", "--exclude", "BEES"], ["Be brief"]),
        (["--minus", "other.txt"], ["Be brief", "Keeps bees", "Uses C++"]),
    ],
)
def test_list_and_convert_choose_alike(options, taken):
    entries = [
        Entry("Be brief", "instruction", saved="2026-01-02"),
        Entry("Keeps bees", "profile", saved="2026-03", topic=("Hobbies",)),
        Entry("Uses C++", saved="2026-04-01"),
        Entry("Uses C#"),
    ]
    write("a.json", archive.dump(entries))
    write("other.txt", "Uses C#\n")
    for command in (["list", "--json"], ["convert", "--to", "memport"]):
        assert [
            entry["text"] for entry in run(*command, "a.json", *options).json["entries"]
        ] == taken


@pytest.mark.parametrize(
    "options",
    [
        ["--since", "03/04/2025"],
        ["--only-project", "None such"],
        ["--map", "x"],
        ["-C", "nowhere"],
        ["--encoding", "x"],
    ],
)
def test_wrong_usage_exits_with_2(options):
    run("convert", EXPORT, "--to", "claude-code", *options, status=2)


def test_a_filter_never_makes_prune_remove_what_the_source_still_has(home):
    store = make_store(home / "store", {"a": "One", "b": "Two"})
    convert(store, "agents-md")
    assert outcomes(convert(store, "agents-md", prune=True, match="One")) == ["present"] * 2
    memory = memport.read(store)
    fewer = memport.Memory(memory.entries[:1], sources=memory.sources)
    assert memport.plan(fewer, "agents-md", prune=True).changes == []


def test_one_paste_never_prunes_another():
    for fact in ("Likes tea", "Likes cake"):
        run("convert", "-", "--to", "claude-code", "--yes", "--prune", stdin=fact)
    assert texts("claude-code") == ["Likes tea", "Likes cake"]


def test_an_account_gives_a_project_only_the_users_entries():
    ran = run("convert", EXPORT, "--to", "claude-code", "--yes")
    assert f"--only-project {QUOTE}Winter Tour{QUOTE}" in ran.err
    assert HARP not in texts("claude-code")


@pytest.mark.parametrize("options", [["--only-project", "winter tour"], ["--map", "Winter Tour=."]])
def test_a_project_is_taken_when_asked(options):
    run("convert", EXPORT, "--to", "claude-code", "--yes", *options)
    assert HARP in texts("claude-code")


def test_global_takes_only_the_users_entries():
    run("convert", EXPORT, "--to", "claude-md", "--global", "--yes")
    assert len(texts("claude-md", user_level=True)) == 6


def test_each_project_holds_one_that_is_not_here_until_it_is_mapped(home):
    (tour := home / "tour").mkdir()
    command = ("convert", EXPORT, "--to", "claude-code", "--each-project", "--yes")
    assert f"--map {QUOTE}Winter Tour=FOLDER{QUOTE}" in run(*command).err
    run(*command, "--map", "Winter Tour=~/tour")
    assert HARP in texts("claude-code", project=tour)
    assert "Works as an orchestra librarian" in texts("claude-md", user_level=True)


def test_a_snapshot_of_several_projects_gives_each_only_its_own(home, project):
    (site := home / "site").mkdir()
    make_store(store_of(project), {"a": "Ours"})
    make_store(store_of(site), {"b": "Theirs"})
    convert(memport.backup().snapshot, "agents-md")
    assert texts("agents-md") == ["Ours"]


def test_entries_that_went_to_a_mapped_project_add_nothing_on_their_way_home(home, project):
    convert(EXPORT, "memport", home / "a.json")
    convert(home / "a.json", "claude-code", only_projects="Winter Tour")
    assert set(outcomes(convert("claude-code", "memport", home / "a.json"))) == {"present"}
