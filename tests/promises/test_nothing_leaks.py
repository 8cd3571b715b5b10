"""What git picks up after a run. Real git is the judge."""

import os
from pathlib import Path

import pytest

import memport
from memport import Entry
from memport.app.undo import last_run
from tests.helpers import (
    EXPORTS,
    TARGETS,
    all_text,
    convert,
    dest_for,
    edit,
    git,
    learn,
    make_store,
    note,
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


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_only_a_version_that_git_lacks_is_restored_beside_its_file(home, monkeypatch, hashes):
    git("init", "--quiet", f"--object-format={hashes}", str(home / "charts"))
    monkeypatch.chdir(home / "charts")
    write(".claude/rules/committed.md", "Use tabs.\n")
    write(".claude/rules/edited.md", "Give depths in feet.\n")
    git("add", "--all")
    git("commit", "--quiet", "--message", "Rules")
    write(".claude/rules/edited.md", "Give depths in metres.\n")
    write(".claude/rules/untracked.md", "Run the linter first.\n")
    snapshot = memport.backup("claude-md").snapshot
    for rule in Path(".claude/rules").iterdir():
        write(rule, f"Something else about {rule.stem}.\n")
    run("restore", snapshot, "--yes")
    beside = sorted(path.name for path in Path(".claude/rules").glob("*.restored"))
    assert beside == ["edited.md.restored", "untracked.md.restored"]
    assert ".restored" not in picked_up()


def test_nothing_is_restored_if_a_rule_lets_one_of_the_copies_into_git():
    rules = [write(f".claude/rules/{name}.md", f"The {name} rule.\n") for name in "abc"]
    snapshot = memport.backup("claude-md").snapshot
    for rule in rules:
        write(rule, f"Something else about {rule.stem}.\n")
    write(".gitignore", "!b.md.restored\n")
    run("restore", snapshot, "--yes", status=1)
    assert sorted(Path(".claude/rules").iterdir()) == rules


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


@pytest.mark.parametrize("source", ["claude-md", "CLAUDE.md"])
@pytest.mark.parametrize(
    ("link_is", "outcome"), [("ignored", "held"), ("untracked", "held"), ("committed", "added")]
)
def test_a_link_out_of_the_project_is_personal_unless_committed(home, source, link_is, outcome):
    os.symlink(write(home / "notes/tides.md", "I leave in May.\n"), "CLAUDE.md")
    if link_is == "ignored":
        write(".gitignore", "CLAUDE.md\n")
    if link_is == "committed":
        git("add", "CLAUDE.md")
    assert outcomes(convert(source, "agents-md")) == [outcome]
    assert ("May" in picked_up()) == (outcome == "added")


def test_rules_in_a_folder_that_is_linked_from_elsewhere_are_personal(home, project):
    write(home / "my-rules/leave.md", "I leave in May.\n")
    (project / ".claude").mkdir()
    (project / ".claude/rules").symlink_to(home / "my-rules")
    assert outcomes(convert("claude-md", "agents-md")) == ["held"]


@pytest.mark.parametrize(
    ("format", "name"), [("claude-md", "CLAUDE.md"), ("claude-code", "memory/MEMORY.md")]
)
def test_a_hard_linked_file_counts_as_picked_up(home, format, name):
    in_git = write(repository(home / "dotfiles") / "memory.md", "# Mine\n")
    file = home / "private" / name
    file.parent.mkdir(parents=True)
    os.link(in_git, file)
    plan = convert(
        [PERSONAL, SECRET, PUBLIC], format, file if file.stem == "CLAUDE" else file.parent
    )
    assert outcomes(plan) == ["held", "added", "added"]
    taken = picked_up(home / "dotfiles")
    assert in_git.read_bytes() != b"# Mine\n"
    assert token() not in all_text(home / "private")
    assert "bees" not in taken
    assert token() not in taken


def test_a_hard_linked_archive_takes_nothing_private(home):
    convert([PUBLIC], "memport", home / "backup.json")
    os.link(home / "backup.json", "team.json")
    assert outcomes(convert([PERSONAL, SECRET], "memport", home / "backup.json")) == [
        "held",
        "added",
    ]
    assert "bees" not in picked_up()
    assert token() not in picked_up()


def test_an_archive_that_undo_leaves_stays_ignored():
    convert([PERSONAL], "memport", "backup.json")
    edit("backup.json", "weekends", "home")
    memport.undo(keep_changed=True)
    assert texts("backup.json") == ["Keeps bees at home."]
    assert not picked_up()


def test_a_private_side_file_that_undo_leaves_stays_ignored(project):
    write(".gitignore", "CLAUDE.md\n")
    long_note = Entry("Keeps bees.\n\n" + "They swarm in May. " * 4000, "profile", title="Hives")
    convert([long_note], "claude-md", include_personal=True)
    [side_file] = project.rglob("hives.md")
    edit(side_file, "Keeps bees.", "Keeps more bees.")
    memport.undo(keep_changed=True)
    assert side_file.exists()
    assert "bees" not in picked_up()


def test_an_entry_in_a_file_that_undo_leaves_is_still_known_to_be_personal(home):
    convert([PERSONAL], "claude-md", home / "notes/CLAUDE.md", include_personal=True)
    file = home / "notes/CLAUDE.md"
    write(file, file.read_bytes() + b"\nUse tabs.\n")
    memport.undo(keep_changed=True)
    assert list((home / "notes").rglob("*.jsonl"))
    convert(file, "agents-md")
    assert "tabs" in picked_up()
    assert "bees" not in picked_up()


def test_check_fix_lists_an_ignored_note_without_its_words(project):
    store = make_store(project / "memory", {"depths": PUBLIC.text})
    write(".gitignore", "mine.md\n")
    write(store / "mine.md", note("Leaving", "I leave in May.", description="Quitting soon"))
    write(store / "ours.md", note("ours", "Use tabs.", description="Indentation"))
    run("check", store, "--fix")
    taken = picked_up()
    assert "(mine.md)" in taken
    assert "(ours.md) — Indentation" in taken
    assert [word for word in ("Leaving", "May", "Quitting") if word in taken] == []


@pytest.mark.parametrize("kept_as", ["snapshot", "archive"])
def test_a_shared_store_is_held_by_way_of_a_backup_too(home, monkeypatch, kept_as):
    twins = [repository(home / name) for name in ("my_app", "my-app")]
    store = make_store(store_of(twins[0]), {"client": "The client uses Oracle."})
    for twin in twins:
        write(store.parent / f"{twin.name}.jsonl", f'{{"cwd": "{twin.as_posix()}"}}\n')
    monkeypatch.chdir(twins[1])
    if kept_as == "snapshot":
        backup = memport.backup().snapshot
    else:
        backup = home / "backup.json"
        convert("claude-code", "memport", backup)
    for options in ({}, {"each_project": True}):
        [result] = convert(backup, "agents-md", **options).results
        assert (result.outcome, "shared" in result.reason) == ("held", True)
    assert outcomes(convert(backup, "agents-md", only_projects=[str(twins[1])])) == ["added"]
    assert [(twin / "AGENTS.md").exists() for twin in twins] == [False, True]


@pytest.mark.parametrize(
    ("text", "kind"),
    [(PERSONAL.text, "user"), ("Priya is on sick leave with depression until June.", "project")],
)
def test_prune_takes_a_private_copy_out_of_git_once_the_option_is_left_out(project, text, kind):
    store = make_store(store_of(project), {"depths": PUBLIC.text})
    learn(store, "private", text, kind=kind)
    convert("claude-code", "agents-md", include_personal=True)
    assert "pruned" not in outcomes(
        convert("claude-code", "agents-md", include_personal=True, prune=True)
    )
    assert "--prune" in convert("claude-code", "agents-md").notices[-1].message
    assert text in picked_up()
    assert outcomes(convert("claude-code", "agents-md", prune=True)) == [
        "present",
        "held",
        "pruned",
    ]
    assert text not in picked_up()
    assert PUBLIC.text in picked_up()


@pytest.mark.parametrize("rules", [("", "AGENTS.md\n"), ("AGENTS.md\n", "")])
def test_copies_stay_known_when_git_starts_or_stops_ignoring_their_file(project, rules):
    store = make_store(store_of(project), {"db": "We use Postgres 15."}, ["Deploy on Tuesdays."])
    write(".gitignore", rules[0])
    convert("claude-code", "agents-md")
    write(".gitignore", rules[1])
    edit(store / "db.md", "15", "16")
    edit(store / "MEMORY.md", "- Deploy on Tuesdays.\n", "")
    assert outcomes(convert("claude-code", "agents-md", prune=True)) == ["updated", "pruned"]
    assert "Postgres 16" in all_text(project)
    assert "Postgres 15" not in all_text(project)
    assert "Tuesdays" not in all_text(project)


@pytest.fixture
def in_a_home_repository(home, monkeypatch):
    """Two projects with no repository of their own, in a home that is one."""
    repository(home)
    folders = [home / "work" / name for name in ("ours", "theirs")]
    for folder in folders:
        folder.mkdir(parents=True)
    monkeypatch.chdir(folders[0])
    return folders


@pytest.mark.parametrize("each_project", [False, True])
def test_a_home_that_is_a_repository_is_no_project(home, in_a_home_repository, each_project):
    ours, theirs = in_a_home_repository
    entries = [Entry("Use tabs.", project=str(ours)), Entry("Use spaces.", project=str(theirs))]
    convert(entries, "agents-md", each_project=each_project)
    assert not (home / "AGENTS.md").exists()
    assert texts(ours / "AGENTS.md") == ["Use tabs."]
    assert ("Use spaces." in all_text(theirs)) == each_project


def test_an_archive_names_the_project_and_not_a_home_that_is_a_repository(
    home, in_a_home_repository
):
    ours, _ = in_a_home_repository
    convert([PUBLIC], "memport", home / "backup.json", project=ours)
    assert [entry.project for entry in memport.read(home / "backup.json").entries] == [str(ours)]


def test_undo_tells_apart_the_projects_in_a_home_repository(in_a_home_repository, monkeypatch):
    ours, theirs = in_a_home_repository
    convert([PUBLIC], "agents-md")
    assert last_run().other_project is None
    monkeypatch.chdir(theirs)
    assert last_run().other_project == str(ours)


@pytest.mark.parametrize(
    ("heading", "outcome"),
    [
        ("User Profile", "added"),
        ("User", "added"),
        ("User Context", "added"),
        ("User Preferences", "held"),
        ("About me", "held"),
    ],
)
def test_in_a_document_a_heading_that_may_name_a_feature_is_not_personal(heading, outcome):
    write("CLAUDE.md", f"# Tides\n\n## {heading}\n\nIt is kept in `users.py`.\n\nCache it.\n")
    assert set(outcomes(convert("claude-md", "agents-md"))) == {outcome}
    assert Path("AGENTS.md").exists() == (outcome == "added")


def test_in_the_users_own_file_a_user_profile_is_personal(home):
    write(home / ".claude/CLAUDE.md", "## User Profile\n\nKeeps bees.\n\nLives by the sea.\n")
    entries = memport.read("claude-md", user_level=True).entries
    assert {(entry.kind, entry.personal) for entry in entries} == {("profile", True)}


def test_a_new_index_that_git_picks_up_has_no_words_of_an_ignored_note(project):
    store = make_store(project / "memory", {"mine": "Keeps bees."})
    (store / "MEMORY.md").unlink()
    write(".gitignore", "mine.md\n")
    convert([PUBLIC], "claude-code", store)
    assert "About mine" not in picked_up()
