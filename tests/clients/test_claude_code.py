"""What memport writes reaches the model in the real Claude Code."""

import re

import pytest

import memport
from memport import Entry
from memport.formats.claude_code.index import load_of
from memport.sources import open_folder
from tests.clients.running import claude_sees, missing_lines
from tests.helpers import convert, git, make_store, outcomes, store_of, write
from tests.promises.entries import VARIED

pytestmark = pytest.mark.clients


def notes(number, text="Gauge {} drifts 潮位🌊"):
    return [Entry(text.format(n), title=f"Note {n}", hook=f"潮🌊 hook {n}") for n in range(number)]


def reads(path):
    return "Read", {"file_path": str(path)}


def links_in(text):
    return re.findall(r"\]\(([^)]+)\)", text)


@pytest.mark.parametrize("number", [5, 2000])
@pytest.mark.parametrize(
    "before",
    ["", "".join(f"- own line {n}\n" for n in range(197)), f"- {'潮🌊' * 82}\n" * 99],
    ids=["empty", "nearly-200-lines", "nearly-25000-units"],
)
def test_auto_memory_loads_with_all_that_loaded_before(project, number, before):
    index = write(store_of(project) / "MEMORY.md", before)
    assert set(outcomes(convert(notes(number), "claude-code"))) == {"added"}
    text = index.read_text("utf-8")
    pointed = index.parent / links_in(text)[-1]
    seen = claude_sees(project, reads(pointed))
    assert missing_lines(text, seen) == []
    assert missing_lines(pointed.read_text("utf-8"), seen) == []


def test_a_full_index_is_helped_by_a_rule_that_git_ignores(project):
    full = "".join(f"- own line {n}\n" for n in range(200))
    write(store_of(project) / "MEMORY.md", full)
    convert(notes(3), "claude-code")
    [link] = links_in((project / ".claude/rules/memport-local/memory.md").read_text("utf-8"))
    seen = claude_sees(project, reads(link))
    assert missing_lines(full, seen) == []
    assert "hook 2" in seen
    assert git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "index",
    [
        "".join(f"- line {n}.\n" for n in range(205)),
        "---\na: b\n---\n\n<!-- one\ntwo -->\n" + "".join(f"- line {n}.\n" for n in range(205)),
        "".join(f"- line {n}. {'🌊' * 100}\r\n" for n in range(150)),
    ],
    ids=["lines", "frontmatter-and-comment", "emoji-and-crlf"],
)
def test_memport_and_the_client_agree_on_the_cut(project, index):
    write(store_of(project) / "MEMORY.md", index)
    lines, cut = index.splitlines(), load_of(open_folder(store_of(project))).cut
    seen = claude_sees(project)
    assert f"> {lines[cut - 1]}" in seen
    assert f"> {lines[cut]}" not in seen


@pytest.mark.parametrize("to", ["agents-md", "claude-md"])
@pytest.mark.parametrize("number", [5, 2000])
def test_the_block_loads_and_its_side_files_are_read_without_asking(project, to, number):
    host = write(project / f"{to[:-3].upper()}.md", "# Rules\n\nWritten by hand.\n")
    convert([*VARIED[:6], *VARIED[7:], *notes(number)], to)
    text = host.read_text("utf-8")
    side = project / links_in(text)[0]
    seen = claude_sees(project, reads(side))
    assert missing_lines(text, seen) == []
    assert missing_lines(side.read_text("utf-8"), seen) == []


def test_global_side_files_are_read_without_asking(home, project):
    convert([entry.but(scope="user") for entry in VARIED[7:]], "claude-code", user_level=True)
    text = (home / ".claude/CLAUDE.md").read_text("utf-8")
    [link] = links_in(text)
    seen = claude_sees(project, reads(link))
    assert missing_lines(text, seen) == []
    assert "curl feed" in seen


def test_a_rule_with_paths_loads_only_for_those_paths(project):
    convert([VARIED[6]], "claude-md")
    assert VARIED[6].text not in claude_sees(project)
    assert VARIED[6].text in claude_sees(project, reads(write(project / "src/a/b.py", "pass\n")))


@pytest.mark.parametrize(
    "name", ["My.App_v2 (old)", "日本語/a🚀b", "cafe\u0301", "x" * 120 + "/é" * 50]
)
def test_memport_and_the_client_agree_on_the_store_of_odd_paths(home, name):
    folder = home / name
    folder.mkdir(parents=True)
    convert(notes(1), "claude-code", project=folder)
    assert "hook 0" in claude_sees(folder)


@pytest.mark.parametrize("place", ["subfolder", "worktree", "bare", "config", "setting"])
def test_memport_and_the_client_agree_on_the_store_of(place, home, project, monkeypatch):
    git("commit", "-q", "--allow-empty", "-m", "start")
    folder, env = project / "src", []
    if place == "worktree":
        git("worktree", "add", "-q", folder := home / "branch")
    elif place == "bare":
        git("clone", "-q", "--bare", project, home / "bare.git")
        git("worktree", "add", "-q", folder := home / "branch", folder=home / "bare.git")
    elif place == "config":
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "config"))
        env = [f"CLAUDE_CONFIG_DIR={home / 'config'}"]
    elif place == "setting":
        write(project / ".claude/settings.local.json", '{"autoMemoryDirectory": "~/brain"}')
    folder.mkdir(exist_ok=True)
    convert(notes(1), "claude-code", project=folder)
    assert "hook 0" in claude_sees(folder, env=env)


def test_writing_claude_md_never_switches_agents_md_off(project):
    write(project / "AGENTS.md", "The team's own rule.\n")
    convert(VARIED[:1], "claude-md")
    seen = claude_sees(project)
    assert "The team's own rule." in seen
    assert VARIED[0].text in seen


def test_files_that_the_client_has_rewritten_are_still_recognised(home, project):
    source = make_store(home / "old", {"testing": "Use a real database."})
    write(
        source / "testing.md",
        "---\nname: Real DB Ünï!\ndescription: see #12\ntype: feedback\n---\nUse a real database.\n",
    )
    write(store_of(project) / "MEMORY.md", "- own line\n")
    facts = [
        Entry("Likes tea", "profile", scope="user"),
        Entry("Likes cake", "profile", scope="user"),
    ]
    convert(source, "claude-code")
    convert(facts, "claude-code")
    note, group = store_of(project) / "testing.md", store_of(project) / "profile-facts.md"
    edits = [(note, "see #12", "see issue 12"), (group, "Likes cake", "Likes pie")]
    calls = [
        call
        for path, old, new in edits
        for call in (
            reads(path),
            ("Edit", {"file_path": str(path), "old_string": old, "new_string": new}),
        )
    ]
    claude_sees(project, *calls)
    assert all("originSessionId" in path.read_text("utf-8") for path in (note, group))
    assert outcomes(convert(source, "claude-code")) == ["present"]
    assert outcomes(convert(facts, "claude-code")) == ["present", "held"]
    [pie] = [entry for entry in memport.read("claude-code").entries if "pie" in entry.text]
    assert (pie.text, pie.scope) == ("Likes pie", "user")
