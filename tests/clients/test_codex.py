"""What memport writes reaches the model in the real Codex."""

import pytest

from memport import Entry
from tests.clients.running import codex_sees, missing_lines
from tests.helpers import convert, outcomes, tree, write
from tests.promises.entries import VARIED

pytestmark = pytest.mark.clients
SUMMARY = "v1\n\n## User Profile\nKeeps bees.\n\n## User preferences\n\n## General Tips\n\n## What's in Memory\n"
MIXED = [Entry("Answer in 日本語 🌊", "instruction", scope="user"), *VARIED]


@pytest.mark.parametrize("number", [5, 2000])
@pytest.mark.parametrize("own_lines", [0, 420], ids=["empty", "nearly-full"])
def test_agents_md_loads_whole_with_a_nested_one(project, number, own_lines):
    host = write(
        project / "AGENTS.md", "".join(f"- own {n} {'潮' * 17}\n" for n in range(own_lines))
    )
    nested = write(project / "api/AGENTS.md", "".join(f"- nested rule {n}\n" for n in range(200)))
    entries = [
        Entry(f"Gauge {n} 潮位🌊", title=f"Note {n}", hook="潮🌊" * 20) for n in range(number)
    ]
    assert set(outcomes(convert(entries, "agents-md"))) == {"added"}
    seen = codex_sees(nested.parent)
    assert missing_lines(host.read_text("utf-8") + nested.read_text("utf-8"), seen) == []


def prepare(home, root):
    if root:
        write(home / ".codex" / root / "memory_summary.md", SUMMARY)
    if root == "memories":
        write(home / ".codex/memories/MEMORY.md", "# Task Group: Bees\n")
    return write(home / ".codex/AGENTS.md", "My own global rule.\n")


@pytest.mark.parametrize("root", [None, "memories", "memories_v2"])
@pytest.mark.parametrize("memories", ["true", "false"])
def test_entries_show_at_once_and_hide_nothing(home, project, root, memories):
    host = prepare(home, root)
    convert(MIXED, "codex")
    seen = codex_sees(project, "-c", f"features.memories={memories}")
    assert missing_lines(host.read_text("utf-8"), seen) == []
    assert MIXED[0].text in seen
    assert f"{root or 'memories_v2'}/extensions/memport/resources/tides-" in seen
    assert ("Keeps bees." in seen) == (root is not None and memories == "true")


@pytest.mark.parametrize("root", [None, "memories", "memories_v2"])
def test_entries_reach_and_survive_a_consolidation(home, project, root):
    prepare(home, root)
    convert(MIXED, "codex")
    extension = home / ".codex" / (root or "memories_v2") / "extensions/memport"
    before = tree(extension)
    seen = codex_sees(project, "-c", "features.memories=true", "--consolidate", "4")
    assert "phase2_workspace_diff.md" in seen
    assert tree(extension) == before
    assert set(outcomes(convert(MIXED, "codex"))) == {"present"}


@pytest.mark.parametrize("is_trusted", [True, False])
@pytest.mark.parametrize("folder", ["", "api/"])
def test_a_trusted_projects_own_budget_is_kept(home, project, folder, is_trusted):
    if is_trusted:
        write(home / ".codex/config.toml", f'[projects."{project}"]\ntrust_level = "trusted"\n')
    write(f"{folder}.codex/config.toml", "project_doc_max_bytes = 6000\n")
    nested = write("api/AGENTS.md", "The nested rule.\n")
    entries = [Entry(f"Gauge {n} drifts. " * 9, title=f"Note {n}") for n in range(60)]
    assert set(outcomes(convert(entries, "agents-md"))) == {"added"}
    text = (project / "AGENTS.md").read_text("utf-8")
    assert (len(text) < 6000) == is_trusted
    assert missing_lines(text + nested.read_text("utf-8"), codex_sees(nested.parent)) == []
