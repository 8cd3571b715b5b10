"""Two formats write to one block or one folder, and each knows the other's copies."""

from pathlib import Path

import pytest

from tests.helpers import add_line, all_text, edit, forget, learn, run, store_of, texts, tree, write
from tests.sync.scene import LEVEL, sync

FACT, NOTE = "Sails a ketch from Leith", "The tide tables come from the Admiralty."
CODEX, AGENTS = "codex --global", "agents-md --global"
# Each has the two targets, the file that they share, and the links to that. Paths start at the home.
SHARED = {
    "codex": (CODEX, AGENTS, ".codex/AGENTS.md", []),
    "user's links": (
        "claude-md --global",
        "gemini-md --global",
        "dotfiles/AGENTS.md",
        [".claude/CLAUDE.md", ".gemini/GEMINI.md"],
    ),
    "link to codex": (CODEX, "claude-md --global", ".codex/AGENTS.md", [".claude/CLAUDE.md"]),
    "project's link": ("agents-md", "claude-md", "tides/AGENTS.md", ["tides/CLAUDE.md"]),
    "copilot's link": (
        "agents-md",
        "copilot",
        "tides/AGENTS.md",
        ["tides/.github/copilot-instructions.md"],
    ),
    "-o": (AGENTS, "agents-md -o ../dotfiles/all.md", "dotfiles/all.md", [".codex/AGENTS.md"]),
    "openclaw": ("openclaw -o ../claw", "agents-md -o ../claw/MEMORY.md", "claw/MEMORY.md", []),
    "folder": ("qwen-code -o ../notes", "claude-code -o ../notes", "notes", []),
    "no index": ("serena -o ../notes", "markdown -o ../notes", "notes", []),
}


class Scene:
    def __init__(self, home, first, second, shared):
        self.store, self.shared = home / "store", home / shared
        self.first, self.second = first, second
        write(self.store / "MEMORY.md", "")
        learn(self.store, "tables", NOTE, kind="user")
        add_line(self.store, FACT)

    def convert(self, target, *options):
        arguments = (*target.split(), "--include-personal", "--yes", "--json", *options)
        return run("convert", self.store, "--to", *arguments, status=None)

    def edit(self, old, new):
        for file in self.shared.glob("*.md") if self.shared.is_dir() else [self.shared]:
            write(file, file.read_text("utf-8").replace(old, new))

    def said(self):
        if self.shared.is_dir():
            return all_text(self.shared, ledger=False)
        return self.shared.read_text("utf-8")


@pytest.fixture(params=[(name, n) for name in SHARED for n in (1, -1)], ids=str)
def scene(request, home):
    *targets, shared, links = SHARED[request.param[0]]
    (home / ".codex").mkdir()
    if "claude-code -o ../notes" in targets:  # An empty store would get a plain copy.
        write(home / "notes/MEMORY.md", "# Memory\n")
    elif links:
        write(home / shared, "")
    for link in links:
        (home / link).parent.mkdir(exist_ok=True)
        (home / link).symlink_to(home / shared)
    scene = Scene(home, *targets[:: request.param[1]], shared)
    assert scene.convert(scene.first).outcomes == ["added"] * 2
    assert scene.convert(scene.second).outcomes == ["present"] * 2
    return scene


def test_a_hand_edit_stays_and_corrects_the_original_through_either(scene, home):
    scene.edit("a ketch", "a yawl")
    scene.edit("the Admiralty", "the harbour")
    for target in (scene.second, scene.first, scene.second):
        assert scene.convert(target).outcomes == ["held"] * 2
    assert "ketch" not in scene.said() and "Admiralty" not in scene.said()
    format, *options = scene.second.split()
    source = [options[1], "--from", format] if "-o" in options else [format, *options]
    run("convert", *source, "--to", "claude-code", "-o", scene.store, "--yes")
    now = [NOTE.replace("Admiralty", "harbour"), FACT.replace("ketch", "yawl")]
    assert texts(scene.store) == now
    for target in (scene.second, scene.first):
        assert scene.convert(target).outcomes == ["present"] * 2


def test_a_deletion_by_hand_holds(scene):
    scene.edit(f"- {FACT}\n", "")
    for target in (scene.second, scene.first):
        assert "added" not in scene.convert(target).outcomes
    assert f"- {FACT}" not in scene.said()


def test_a_correction_never_stands_beside_the_old_text(scene, home):
    edit(scene.store / "MEMORY.md", "ketch", "yawl")
    forget(scene.store, "tables")
    ran = scene.convert(scene.second, "--prune")
    if "ketch" in scene.said():
        assert "yawl" not in scene.said()
        assert ran.outcomes == ["held"] and "--prune removes" in ran.out
    scene.convert(scene.first, "--prune")
    assert "ketch" not in scene.said() and "Admiralty" not in scene.said()
    before = tree(home)
    for target in (scene.second, scene.first):
        assert scene.convert(target, "--prune").outcomes == ["present"]
    assert tree(home) == before


def test_a_file_that_imports_the_block_does_not_get_the_old_text(home):
    scene = Scene(home, "agents-md", "claude-md", "tides/AGENTS.md")
    write("CLAUDE.md", "@AGENTS.md\n")
    scene.convert("agents-md")
    scene.edit("a ketch", "a yawl")
    assert scene.convert("claude-md").outcomes == ["present", "held"]
    assert Path("CLAUDE.md").read_text("utf-8") == "@AGENTS.md\n"


@pytest.mark.parametrize("others", ["", "agents-md", "agents-md --both-ways"])
@pytest.mark.parametrize("edited", ["AGENTS.md", "*/extensions/**/*.md", "**/*.md"])
def test_an_edit_of_a_users_entry_in_codex_goes_back_to_its_one_project(home, edited, others):
    (home / ".codex").mkdir()
    write("reply.txt", f"## Identity\n[2026-01-02] - {FACT}\n- Keeps bees\n")
    run("convert", "reply.txt", "--to", "claude-code", "--yes")
    store = store_of(Path.cwd())
    run("sync", "add", *LEVEL)
    sync()
    if others:
        run("sync", "add", "claude-code", "--each-project", "--to", *others.split())
    sync()
    for file in (home / ".codex").glob(edited):
        write(file, file.read_text("utf-8").replace("a ketch", "a yawl"))
    for number in range(2):
        sync()
        assert "ketch" not in all_text(home / ".codex", ledger=False)
        assert [text for text in texts(store) if "Sails" in text] == ["Sails a yawl from Leith"]
        assert (home / ".codex/AGENTS.md").read_text("utf-8").count("Sails") == 1
        learn(store, f"later{number}", f"Lesson {number}.")
    assert not (home / ".claude/CLAUDE.md").exists()


def test_a_line_that_a_person_wrote_in_the_block_is_corrected_once_and_stays_deleted(home):
    agents = write(home / ".codex/AGENTS.md", "")
    write(home / ".claude/CLAUDE.md", "Keep answers short.\n")
    for to in ("codex", "agents-md"):
        run("sync", "add", "claude-md", "--global", "--to", to, "--both-ways")
    sync()
    edit(agents, "- Keep", f"- {FACT}\n- Keep")
    sync()
    edit(home / ".claude/CLAUDE.md", "ketch", "yawl")
    sync()
    assert "ketch" not in all_text(home, ledger=False)
    assert agents.read_text("utf-8").count("yawl") == 1
    edit(agents, "- Sails a yawl from Leith\n", "")
    sync()
    assert "Sails" not in agents.read_text("utf-8")
