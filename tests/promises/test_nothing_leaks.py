"""What git picks up after a run. Real git is the judge."""

import pytest

import memport
from memport import Entry
from tests.helpers import (
    EXPORTS,
    TARGETS,
    convert,
    dest_for,
    git,
    make_store,
    outcomes,
    run,
    store_of,
    texts,
    token,
    write,
)

PERSONAL = Entry("Keeps bees at weekends.", kind="profile")
SECRET = Entry(f"Deploy with {token()}", kind="project")
PUBLIC = Entry("Give depths in metres.", kind="project")


def picked_up(folder="."):
    """Return all the text that `git add --all` takes."""
    git("add", "--all", folder=folder)
    return git("diff", "--cached", folder=folder)


def repository(folder):
    git("init", "--quiet", str(folder))
    return folder


@pytest.mark.parametrize("format", TARGETS + EXPORTS)
def test_git_gets_nothing_private_from_any_format(project, format):
    convert([PERSONAL, SECRET, PUBLIC], format, dest_for(format, project))
    assert "bees" not in picked_up()
    assert token() not in picked_up()


@pytest.mark.parametrize("format", TARGETS + EXPORTS)
def test_git_gets_nothing_private_through_a_link_to_a_folder(home, format):
    (home / "link").symlink_to(repository(home / "dotfiles"))
    convert([PERSONAL, SECRET, PUBLIC], format, dest_for(format, home / "link"))
    assert "bees" not in picked_up(home / "dotfiles")
    assert token() not in picked_up(home / "dotfiles")


@pytest.mark.parametrize("format", TARGETS + EXPORTS)
def test_the_options_let_git_have_it(project, format):
    options = {"include_personal": True, "keep_secrets": True}
    convert([PERSONAL, SECRET], format, dest_for(format, project), **options)
    assert "bees" in picked_up()


def test_a_global_file_that_is_a_link_into_a_repository_holds_personal_entries(home):
    dotfiles = repository(home / "dotfiles")
    (home / ".claude").mkdir()
    (home / ".claude/CLAUDE.md").symlink_to(write(dotfiles / "CLAUDE.md", "# Me\n"))
    assert outcomes(convert([PERSONAL], "claude-code", user_level=True)) == ["held"]
    assert "bees" not in picked_up(dotfiles)


def test_a_copy_between_stores_is_masked_if_git_has_the_target(home, project):
    store = make_store(home / "store", {"deploy": SECRET.text, "depths": PUBLIC.text})
    store_of(project).parent.mkdir(parents=True)
    (project / "memory").mkdir()
    store_of(project).symlink_to(project / "memory")
    assert outcomes(convert(store, "claude-code")) == ["added", "added"]
    assert "metres" in picked_up()
    assert token() not in picked_up()


def test_a_home_that_is_a_repository_keeps_memports_own_state_out(home):
    repository(home)
    write(home / ".gitignore", ".claude\ntides\n")
    store = make_store(store_of("."), {"deploy": SECRET.text})
    convert([PERSONAL], "claude-code")
    convert([PUBLIC], "claude-code")
    run("backup")
    assert PERSONAL.text in texts(store)
    git("add", "--all", folder=home)
    assert git("ls-files", folder=home) == ".gitignore\n"


def test_an_archive_in_a_repository_is_whole_and_git_ignores_it(project):
    plan = convert([PERSONAL, SECRET], "memport", "a [backup].json")
    assert texts("a [backup].json") == [PERSONAL.text, SECRET.text]
    assert "ignore" in plan.notices[0].message
    assert not picked_up()
    memport.undo()
    assert not (project / ".git/info/exclude").exists()


def test_an_archive_that_git_tracks_takes_nothing_private(project):
    convert([PUBLIC], "memport", "team.json")
    assert "metres" in picked_up()
    assert outcomes(convert([PERSONAL, SECRET], "memport", "team.json")) == ["held", "added"]
    assert "bees" not in picked_up()
    assert token() not in picked_up()


@pytest.mark.parametrize(("options", "is_in_git"), [((), False), (("--allow-git",), True)])
def test_git_ignores_a_snapshot_unless_it_is_allowed_to_have_it(project, options, is_in_git):
    make_store(store_of(project), {"deploy": SECRET.text})
    run("backup", "-o", "backups", *options)
    [snapshot] = (project / "backups").iterdir()
    assert texts(snapshot) == [SECRET.text]
    assert (token() in picked_up()) == is_in_git


def test_a_restored_copy_of_a_private_file_is_private(project):
    write(".gitignore", "CLAUDE.local.md\n")
    write("CLAUDE.local.md", "I leave in May.\n")
    snapshot = memport.backup().snapshot
    write("CLAUDE.local.md", "Use the blue staging box.\n")
    run("restore", snapshot, "--yes")
    assert (project / "CLAUDE.local.md.restored").read_text("utf-8") == "I leave in May.\n"
    assert "May" not in picked_up()


def test_a_file_that_was_ignored_stays_so_when_it_is_restored_to_a_fresh_clone(project):
    exclude = write(".git/info/exclude", "CLAUDE.md\n")
    write("CLAUDE.md", "I leave in May.\n")
    snapshot = memport.backup().snapshot
    for path in (exclude, project / "CLAUDE.md"):
        path.unlink()
    run("restore", snapshot, "--yes")
    assert texts("CLAUDE.md") == ["I leave in May."]
    assert "May" not in picked_up()


@pytest.mark.parametrize("name", ["CLAUDE.md", ".claude/rules/mine.md", "api/CLAUDE.md"])
def test_text_from_a_file_that_git_ignores_is_personal(name):
    write(".gitignore", name + "\n")
    write(name, "I leave in May.\n")
    assert outcomes(convert("claude-md", "agents-md")) == ["held"]


@pytest.mark.parametrize(
    ("heading", "outcome"),
    [
        ("User Preferences", "held"),
        ("about the user", "held"),
        ("About me", "held"),
        ("User profile", "held"),
        ("User table", "added"),
        ("User authentication", "added"),
    ],
)
def test_a_section_about_the_user_is_personal(project, heading, outcome):
    write(store_of(project) / "MEMORY.md", f"# Memory\n\n## {heading}\n- Likes it short.\n")
    assert outcomes(convert("claude-code", "agents-md")) == [outcome]


def test_what_looks_sensitive_is_held_from_a_teams_file_but_not_from_a_private_store():
    entries = [Entry("Priya is on sick leave with depression until June.", kind="project"), PUBLIC]
    [held, added] = convert(entries, "agents-md").results
    assert (held.outcome, added.outcome) == ("held", "added")
    assert "health" in held.reason
    assert outcomes(convert(entries, "claude-code")) == ["added", "added"]
    assert outcomes(convert(entries, "agents-md", include_personal=True)) == ["added", "present"]


def test_two_projects_with_one_store_are_named_and_get_nothing_until_one_is_chosen(
    home, monkeypatch
):
    twins = [repository(home / name) for name in ("my_app", "my-app")]
    store = make_store(store_of(twins[0]), {"client": "The client uses Oracle."})
    for twin in twins:
        write(store.parent / f"{twin.name}.jsonl", f'{{"cwd": "{twin.as_posix()}"}}\n')
    monkeypatch.chdir(twins[1])
    for ran in (run("scan"), run("check", status=1)):
        assert all(twin.name in ran.out for twin in twins)
    command = ("convert", "claude-code", "--to", "agents-md", "--yes", "--json")
    for options in ((), ("--each-project",)):
        assert run(*command, *options, status=1).outcomes == ["held"]
    assert run(*command, "--only-project", twins[1]).outcomes == ["added"]
    assert [(twin / "AGENTS.md").exists() for twin in twins] == [False, True]


def test_two_facts_stay_two_when_their_masks_are_alike(home):
    facts = [f"Deploy with {token(seed)}" for seed in (1, 2)]
    assert outcomes(convert(make_store(home / "store", {}, facts), "agents-md")) == ["added"] * 2
    old, new = (write(home / f"{n}.txt", f"- {fact}\n") for n, fact in enumerate(facts))
    shown = run("diff", old, new, status=1).out
    assert "secret" in shown
    assert token(1) not in shown
    assert token(2) not in shown
