"""What Codex's settings, and opencode's habits, mean for a project's AGENTS.md."""

import pytest

from memport import Entry
from tests.helpers import convert, git, outcomes, run, tree, write

FACT = [Entry("Give depths in metres.")]


def trust(home, project):
    write(home / ".codex/config.toml", f"[projects.'{project}']\ntrust_level = 'trusted'\n")


def test_a_projects_own_budget_counts_once_it_is_trusted_also_in_a_worktree(home, project):
    write("AGENTS.md", "a" * 3_000 + "\n")
    write(".codex/config.toml", "project_doc_max_bytes = 2000\n")
    run("check")
    trust(home, project)
    assert "over 2,000" in run("check", "--json", status=1).out
    assert outcomes(convert(FACT, "agents-md")) == ["held"]
    git("add", ".")
    git("commit", "-qm", "start")
    git("worktree", "add", "-q", home / "branch")
    run("check", "-C", home / "branch", status=1)


@pytest.mark.parametrize(
    ("client", "file", "content"),
    [
        ("Codex", ".codex/config.toml", "project_doc_fallback_filenames = ['CLAUDE.md']"),
        ("opencode", ".config/opencode/opencode.json", "{}"),
    ],
)
@pytest.mark.parametrize("way_out", ["claude-md", "CLAUDE.md", "create", "import"])
def test_a_new_agents_md_waits_for_what_it_would_hide(
    home, project, client, file, content, way_out
):
    write(home / file, content)
    write("CLAUDE.md", "Our rule.\n")
    [result] = convert(FACT, "agents-md").results
    assert f"would switch CLAUDE.md off in {client}" in result.reason
    assert list(tree(project)) == ["CLAUDE.md"]
    if way_out == "create":
        write("AGENTS.md", "")
    elif way_out == "import":
        write("CLAUDE.md", "# Rules\n\n@AGENTS.md\n")
    else:
        assert outcomes(convert(way_out, "agents-md")) == ["added"]
    assert outcomes(convert(FACT, "agents-md")) == ["added"]
