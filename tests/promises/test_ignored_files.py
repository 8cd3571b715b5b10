"""Text from an ignored file is personal, however the project's repositories are laid out."""

import json
import shutil

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import memport
from memport import Entry
from memport.machine.ignore_rules import named_by_rules
from tests.helpers import all_text, convert, git, make_store, note, outcomes, run, texts, write


def make_git_refuse():
    """It then fails as it does for another user's repository, or when it is not installed."""
    write(".git/HEAD", "damaged")


def make_repository_in_the_project(folder, name, text):
    write(f"{folder}/{name}", text)
    git("init", folder=folder)
    git("add", name, folder=folder)
    git("commit", "-m", "Start", folder=folder)


@pytest.mark.parametrize("is_submodule", [True, False])
def test_an_import_from_another_repository_leaves_ignored_text_personal(is_submodule):
    make_repository_in_the_project("vendor", "rules.md", "Use tabs.\n")
    make_repository_in_the_project("diary", "plans.md", "I move to Leith.\n")
    if is_submodule:
        git("add", "vendor")
    write(".gitignore", "/mine.md\ndiary/\nrules.md\n")
    write("vendor/.gitignore", "local.md\n")
    write("mine.md", "I leave in May.\n")
    write("vendor/local.md", "I sail on Fridays.\n")
    write("CLAUDE.md", "@vendor/rules.md\n\n@vendor/local.md\n\n@diary/plans.md\n\n@mine.md\n")
    assert {entry.text: entry.personal for entry in memport.read("claude-md").entries} == {
        "Use tabs.": not is_submodule,  # A project's rules do not reach into a submodule.
        "I sail on Fridays.": True,
        "I move to Leith.": True,
        "I leave in May.": True,
    }


@pytest.mark.parametrize(
    ("rules_file", "rules"),
    [
        (".gitignore", "\ufeffbuild\\\r\n[z-a]\r\napi/*\r\n!api/ours.md\r\n"),
        ("api/.gitignore", "/mine.md\n"),
        (".git/info/exclude", "mine.*\n"),
        (".gitignore", "[[:alpha:]]ine.md\n"),
        (".gitignore", "MINE.md\n"),
        ("../.config/git/ignore", "**/mine.md\n"),
        ("../my rules", "mine.md\n"),
    ],
)
def test_ignored_text_is_personal_where_git_gives_no_answer(rules_file, rules):
    make_git_refuse()
    if "my rules" in rules_file:
        write("../.gitconfig", '[core]\n\texcludesFile = "~/my rules"  # Mine.\n')
    write(rules_file, rules)
    write("api/mine.md", "I leave in May.\n")
    write("api/ours.md", "Use tabs.\n")
    write("CLAUDE.md", "@api/mine.md\n\n@api/ours.md\n")
    assert outcomes(convert("claude-md", "agents-md")) == ["held", "added"]


def test_forget_names_the_history_of_each_repository_that_has_the_text(project):
    make_repository_in_the_project("vendor", "rules.md", "Ask Morag about tides.\n")
    write("CLAUDE.md", "Morag has the keys.\n\n@vendor/rules.md\n")
    git("add", "CLAUDE.md")
    named = {notice.file for notice in memport.forget("Morag").notices if "git" in notice.message}
    assert named >= {str(project / "CLAUDE.md"), str(project / "vendor/rules.md")}


def test_a_rule_cannot_let_in_a_file_of_an_ignored_folder_without_git_either():
    make_git_refuse()
    write(".gitignore", "*\n!team*.md\n")
    write("sub/team.md", "I leave in May.\n")
    write("team.md", "Use tabs.\n")
    write("CLAUDE.md", "@sub/team.md\n\n@team.md\n")
    assert [entry.personal for entry in memport.read("claude-md").entries] == [True, False]


@pytest.mark.parametrize("has_git", [True, False])
def test_an_ignored_repository_is_personal_only_in_the_project_around_it(has_git):
    make_repository_in_the_project("diary", "CLAUDE.md", "I move to Leith.\n")
    write(".gitignore", "diary/\n")
    if not has_git:
        make_git_refuse()
    assert outcomes(convert("diary/CLAUDE.md", "agents-md")) == ["held"]
    assert outcomes(convert("diary/CLAUDE.md", "agents-md", "diary/AGENTS.md")) == ["added"]


def test_what_is_tracked_is_not_personal_where_git_gives_no_answer():
    make_repository_in_the_project("vendor", "docs/rules.md", "Use tabs.\n")
    write(".gitignore", "docs/\n")
    write("docs/team.md", "Give depths in metres.\n")
    write("docs/team", "I leave in May.\n")
    git("add", "--force", "vendor", "docs/team.md")
    write("CLAUDE.md", "@vendor/docs/rules.md\n\n@docs/team.md\n\n@docs/team\n")
    make_git_refuse()
    assert [entry.personal for entry in memport.read("claude-md").entries] == [False, False, True]


FILES = ["a.md", "b.txt", "#c d.md", "api/a.md", "api/api/a.md", "api/v1/b.txt", "web/api/x1.md"]
patterns = st.sampled_from(
    ["*", "**", "*.md", "a.md", "api", "v?", "[ab].*", "[^a]*", "x[0-9].md", r"\#c\ d.md", "#c*"]
)
rules = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "", "/", "!", "!/"]),
    st.lists(patterns, min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "", "/", " "]),
)
rule_files = st.dictionaries(
    st.sampled_from([".gitignore", "api/.gitignore", ".git/info/exclude"]),
    st.lists(rules, max_size=4).map("\n".join),
    min_size=1,
)


@given(rule_files)
@example({".gitignore": "*\n!*/\n!*.md"})
@example({".gitignore": "api/**\n!api/v1/\n!api/v1/**"})
def test_rules_are_read_as_git_reads_them(project, written):
    for name in (".gitignore", "api/.gitignore", ".git/info/exclude"):
        write(name, written.get(name, ""))
    paths = [write(project / name, "") for name in FILES]
    listed = git("ls-files", "--others", "--ignored", "--exclude-standard", "-z").split("\0")
    found = named_by_rules(project, paths, [project / ".git/info/exclude"])
    assert found == {project / name for name in listed if name in FILES}


def test_a_home_that_ignores_everything_does_not_hide_a_new_project(home):
    shutil.move(".git", home)
    write(home / ".gitignore", "*\n")
    write("CLAUDE.md", "Use tabs.\n")
    write("CLAUDE.local.md", "I leave in May.\n")
    assert outcomes(convert("claude-md", "agents-md")) == ["added", "held"]


def test_rules_from_above_and_the_users_own_count_before_git_init(home, monkeypatch):
    shutil.rmtree(".git")
    write(home / ".config/git/ignore", "mine.md\n")
    for name in ("mine.md", "api/diary.md"):
        write(name, "I leave in May.\n")
    write("CLAUDE.md", "@mine.md\n")
    assert outcomes(convert("claude-md", "agents-md")) == ["held"]
    write(".gitignore", "diary.md\n")
    write("api/CLAUDE.md", "@diary.md\n")
    monkeypatch.chdir("api")
    assert outcomes(convert("CLAUDE.md", "agents-md")) == ["held"]


@pytest.mark.parametrize("source", ["claude-md", "CLAUDE.md"])
def test_ignore_rules_count_before_git_init(source):
    shutil.rmtree(".git")
    write(".gitignore", "mine.md\n")
    write("mine.md", "I leave in May.\n")
    write("CLAUDE.md", "Use tabs.\n\n@mine.md\n")
    assert outcomes(convert(source, "agents-md")) == ["added", "held"]


def test_an_archive_that_may_be_tracked_gets_nothing_personal_where_git_gives_no_answer():
    public, personal = Entry("Use tabs."), Entry("Keeps bees.", "profile")
    convert([public], "memport", "team.json")
    git("add", "team.json")
    make_git_refuse()
    assert outcomes(convert([public, personal], "memport", "team.json")) == ["present", "held"]
    assert texts("team.json") == [public.text]


def test_check_fix_lists_a_note_from_outside_the_project_without_its_words(home, project):
    store = make_store(project / "memory", {"depths": "Give depths in metres."})
    mine = write(home / "mine.md", note("Leaving", "I leave in May.", description="Quitting soon"))
    (store / "mine.md").symlink_to(mine)
    write(".claude/settings.local.json", json.dumps({"autoMemoryDirectory": str(store)}))
    run("check", "--fix")
    index = (store / "MEMORY.md").read_text("utf-8")
    assert "mine.md" in index
    assert "Quitting" not in index


@pytest.mark.parametrize("how", ["the rule goes", "it is added by force"])
def test_sync_takes_personal_text_out_of_a_file_that_is_no_longer_ignored(home, how):
    store = make_store(home / "store", {"me": "Keeps bees."}, kind="user")
    rules = write(home / ".config/git/ignore", "AGENTS.md\n")
    run("sync", "add", store, "--to", "agents-md")
    run("sync", "--yes")
    assert "Nothing to do" in run("sync", "--yes").err
    assert texts("AGENTS.md") == ["Keeps bees."]
    if how == "the rule goes":
        write(rules, "")
    else:
        git("add", "--force", "AGENTS.md")
    run("sync", "--yes")
    assert "bees" not in all_text(".", ledger=False)


def test_an_ignore_file_among_the_notes_counts_though_the_project_has_none():
    shutil.rmtree(".git")
    write("notes/sub/.gitignore", "mine.md\n")
    write("notes/sub/mine.md", "I leave in May.\n")
    write("notes/tabs.md", "Use tabs.\n")
    entries = memport.read("notes", format="markdown").entries
    assert [entry.text for entry in entries if entry.personal] == ["I leave in May."]


def test_a_rule_lets_in_only_the_spelling_that_it_names():
    shutil.rmtree(".git")
    write(".gitignore", "*.MD\n!README.md\n")
    write("notes/Readme.md", "I leave in May.\n")
    write("notes/sub/README.md", "Use tabs.\n")
    entries = memport.read("notes", format="markdown").entries
    assert [entry.text for entry in entries if entry.personal] == ["I leave in May."]
