"""Copilot's memory in VS Code is found, and what is written there stays within what loads."""

import json
import shutil
from pathlib import Path

import pytest

import memport
from memport import Entry
from memport.formats import archive
from tests.helpers import convert, make_store, outcomes, run, store_of, texts, tree, write
from tests.promises.entries import VARIED

MEMORIES = "memory-tool/memories"
NOTES = [Entry(f"Note {number}.\n\nMore.", title=f"Note {number}") for number in range(40)]


@pytest.fixture(params=["Code", "Code - Insiders", "server"])
def settings(request, home):
    config = memport.Machine.current().config_home
    folder = home / ".vscode-server/data" if request.param == "server" else config / request.param
    (folder / "User").mkdir(parents=True)
    return folder / "User"


@pytest.fixture
def user():
    config = memport.Machine.current().config_home
    return config / "Code/User/globalStorage/github.copilot-chat" / MEMORIES


def opened(settings, project, name="1a2b"):
    """Return where the memory of a project is, once VS Code has opened that."""
    workspace = settings / "workspaceStorage" / name
    write(workspace / "workspace.json", json.dumps({"folder": project.as_uri()}))
    return workspace / "GitHub.copilot-chat" / MEMORIES / "repo"


def lines_of(folder):
    """Return the lines that VS Code makes of user memory, before it cuts them at 200."""
    files = (path for path in sorted(folder.iterdir()) if path.is_file() and path.name[0] != ".")
    return [
        line for path in files for line in [f"## {path.name}", *path.read_text("utf-8").split("\n")]
    ]


def test_both_memories_are_scanned_saved_searched_and_erased(settings, project, home):
    (home / "my site é").mkdir()
    user = settings / "globalStorage/github.copilot-chat" / MEMORIES
    repo, other = opened(settings, project), opened(settings, home / "my site é", "3c4d")
    for folder in (user, repo, other, repo.parent / "session"):
        write(folder / "notes.md", f"- Lives on Zebra Lane\n- In {folder.name}\n")
    found = {store.path: store.project for store in memport.scan().stores}
    assert found == {str(user): None, str(repo): str(project), str(other): str(home / "my site é")}
    assert texts("memory-tool") == texts(repo.parent) == ["- Lives on Zebra Lane\n- In repo"]
    saved = b"".join(tree(memport.backup().snapshot).values())
    assert (b"In memories" in saved, b"In repo" in saved, b"In session" in saved) == (
        True,
        True,
        False,
    )
    assert len(memport.find("zebra lane").hits) == 3
    run("forget", "Zebra Lane", "--yes")
    assert texts("memory-tool", user_level=True) == ["- In memories"]
    assert texts(other) == ["- In repo"]


def test_a_snapshot_puts_each_memory_back_in_its_own_place(settings, project):
    user, repo = (
        settings / "globalStorage/github.copilot-chat" / MEMORIES,
        opened(settings, project),
    )
    write(user / "me.md", "Rows")
    write(repo / "build.md", "Use make")
    snapshot = memport.backup().snapshot
    shutil.rmtree(user)
    shutil.rmtree(settings / "workspaceStorage")
    repo = opened(settings, project, "5e6f")
    run("restore", snapshot, "--yes")
    assert (texts(user), texts(repo)) == (["Rows"], ["Use make"])


def test_a_sync_follows_both_sides(settings, project):
    repo = opened(settings, project)
    make_store(store_of(project), {"db": "We use Postgres."})
    run("sync", "add", "claude-code", "--to", "memory-tool", "--both-ways")
    run("sync", "--yes")
    assert texts(repo) == ["We use Postgres."]
    write(repo / "build.md", "Builds run at night.\n")
    run("sync", "--yes")
    assert "Builds run at night." in texts("claude-code")


def test_a_repositorys_notes_are_at_the_top_level_with_their_links(settings, project):
    repo = opened(settings, project)
    nested = Entry("Use make", title="Build", extra={"file": "dev/build.md"})
    plan = convert([nested, Entry("See [the build](dev/build.md).", title="Start")], "memory-tool")
    assert (sorted(tree(repo, ledger=False)), plan.notices) == (["build.md", "start.md"], [])
    assert "(build.md)" in (repo / "start.md").read_text("utf-8")


def test_a_subfolder_that_was_opened_by_itself_has_its_own_place(settings, project):
    (project / "web").mkdir()
    whole, web = opened(settings, project), opened(settings, project / "web", "3c4d")
    convert([Entry("Use vite")], "memory-tool", project=project / "web")
    assert (texts(web), whole.exists()) == (["Use vite"], False)


def test_each_edition_gets_its_own_user_memory_back(user):
    insiders = Path(str(user).replace("Code", "Code - Insiders"))
    write(user / "me.md", "Rows")
    write(insiders / "me.md", "Sails")
    snapshot = memport.backup().snapshot
    shutil.rmtree(user)
    shutil.rmtree(insiders)
    run("restore", snapshot, "--yes")
    assert (texts(user), texts(insiders)) == (["Rows"], ["Sails"])


def test_a_project_that_vs_code_has_not_opened_has_no_place(settings):
    assert "-o" in run("convert", "-", "--to", "memory-tool", stdin="Tea", status=2).err


@pytest.mark.parametrize("own_lines", [1, 100, 150, 195])
def test_user_memory_stays_within_what_loads_and_points_to_the_rest(user, own_lines):
    write(user / "zz.md", "- Mine\n" * own_lines)
    facts = [Entry(f"Gauge {number} drifts") for number in range(150)]
    for entries in (VARIED + NOTES[:20] + facts[:70], NOTES + facts):
        entries = [entry.but(scope="user") for entry in entries]
        assert "held" not in outcomes(convert(entries, "memory-tool", user_level=True))
        assert len(lines_of(user)) <= 200
    assert any("/memories/more/" in line for line in lines_of(user))
    assert own_lines > 100 or "- Give depths in metres. (2026-03-04)" in lines_of(user)
    assert len(texts(user)) == 1 + len(VARIED + NOTES + facts)
    assert [one for one in memport.check(user_level=True).findings if one.code != "repeat"] == []


def test_full_user_memory_takes_nothing_and_check_names_what_is_cut(user):
    write(user / "a.md", "- Mine\n" * 198)
    plan = convert([Entry("Rows", scope="user")], "memory-tool", user_level=True)
    assert (outcomes(plan), "200 lines" in plan.results[0].reason) == (["held"], True)
    assert memport.check(user_level=True).findings == []
    write(user / "b.md", "- Late\n")
    [finding] = memport.check(user_level=True).findings
    assert (finding.code, finding.file) == ("past-the-cut", str(user / "b.md"))
    assert memport.scan().stores[0].fullness > 1


def test_a_note_that_outgrows_the_top_level_moves_and_the_pointer_goes_with_the_last(user, home):
    source = write(home / "source.json", archive.dump(NOTES[:2]))
    convert(source, "memory-tool", user)
    long = NOTES[0].but(text=NOTES[0].text + "\n\nAnd more." * 150)
    write(source, archive.dump([long, NOTES[1]]))
    assert outcomes(convert(source, "memory-tool", user)) == ["updated", "present"]
    assert (len(lines_of(user)) < 30, sorted(texts(user))) == (True, [long.text, NOTES[1].text])
    write(source, archive.dump(NOTES[1:2]))
    convert(source, "memory-tool", user, prune=True)
    assert [path.name for path in user.rglob("*.md")] == ["note-1.md"]
