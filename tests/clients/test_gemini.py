"""memport reads what the real Gemini CLI loads, and what it writes reaches the model."""

import json
import re

import pytest

import memport
from memport import Entry
from tests.clients.running import gemini_sees
from tests.helpers import convert, texts, write

pytestmark = pytest.mark.clients
# An entry with a heading of its own always goes to a side file.
SIDE_NOTE = Entry("# Feed\n\nThe feed gives local times.", title="Tide feed")


def facts_in(text):
    return set(re.findall(r"Fact \w+", text))


@pytest.mark.parametrize("case", ["global", "moved-home", "subfolder", "ignored", "ignored-host"])
def test_side_files_load_where_the_client_cannot_open_them(home, project, monkeypatch, case):
    folder, env = project, []
    if case == "moved-home":
        monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "moved"))
        env = [f"GEMINI_CLI_HOME={home / 'moved'}"]
    elif case == "subfolder":
        (folder := project / "api").mkdir()
    elif case.startswith("ignored"):
        write(".gitignore", ".agents/\n" if case == "ignored" else "GEMINI.md\n")
    is_global = case in ("global", "moved-home")
    notes = [SIDE_NOTE, Entry("# Gauge\n\nThe north gauge drifts.", title="潮位 gauge")]
    for note in notes:
        convert([note.but(scope="user") if is_global else note], "gemini-md", user_level=is_global)
    seen = gemini_sees(folder, env=env)
    assert [note.text for note in notes if note.text not in seen] == []
    assert "Import failed" not in seen


def test_a_side_file_that_is_not_imported_can_be_opened_from_the_root(project):
    write(".env", "canary-in-the-file\n")
    convert([SIDE_NOTE, Entry("# Keys\n\nNever commit @.env", title="Keys")], "gemini-md")
    seen = gemini_sees(project, ("read_file", {"file_path": ".agents/memory/keys.md"}))
    assert "Never commit @.env" in seen
    assert "canary-in-the-file" not in seen


@pytest.mark.parametrize("in_project", [None, "TEAM.md"])
def test_memport_and_the_client_agree_on_the_file_names(home, project, in_project):
    write(home / ".gemini/settings.json", json.dumps({"context": {"fileName": ["AGENTS.md"]}}))
    if in_project:
        write(".gemini/settings.json", '{"context": {"fileName": "TEAM.md"}} // A comment.')
    for name in ("GEMINI", "AGENTS", "TEAM"):
        write(f"{name}.md", f"Fact {name}\n")
        if not in_project:
            write(home / f".gemini/{name}.md", f"Fact global_{name}\n")
    read = texts("gemini-md") + ([] if in_project else texts("gemini-md", user_level=True))
    assert set(read) == facts_in(gemini_sees(project))
    assert len(read) == (2 if in_project else 4)


def test_each_start_folders_memory_is_read_without_its_drafts(home, project):
    (project / "api").mkdir()
    starts = (project, project / "api")
    for folder in starts:
        gemini_sees(folder)
    slugs = json.loads((home / ".gemini/projects.json").read_bytes())["projects"]
    root, api = (home / ".gemini/tmp" / slugs[str(folder)] / "memory" for folder in starts)
    write(root / "MEMORY.md", "- Fact root\n")
    write(root / "GEMINI.md", "Fact unlisted\n")
    write(root / "skills/deploy/SKILL.md", "Fact draft\n")
    write(root / ".inbox/private/a.md", "Fact patch\n")
    write(api / "GEMINI.md", "Fact api\n")
    assert [facts_in(gemini_sees(folder)) for folder in starts] == [{"Fact root"}, {"Fact api"}]
    entries = memport.read("gemini-md").entries
    assert {entry.text for entry in entries} == {"Fact root", "Fact unlisted", "Fact api"}
    assert all(entry.personal for entry in entries)
