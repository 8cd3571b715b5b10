"""A new AGENTS.md takes nothing away from the real Codex or opencode."""

import pytest

import memport
from memport import Entry
from tests.clients.running import SEES
from tests.helpers import convert, make_store, outcomes, store_of, write

pytestmark = pytest.mark.clients
OWN = "The team's own rule."
FALLBACK = 'project_doc_fallback_filenames = ["CLAUDE.md"]\n'


@pytest.mark.parametrize("case", ["opencode", "codex", "codex-project"])
def test_claude_md_keeps_loading(home, project, case):
    sees = SEES[case.partition("-")[0]]
    if case == "codex":
        write(home / ".codex/config.toml", FALLBACK)
    elif case == "codex-project":
        write(home / ".codex/config.toml", f'[projects."{project}"]\ntrust_level = "trusted"\n')
        write(".codex/config.toml", FALLBACK)
    write("CLAUDE.md", OWN + "\n")
    make_store(store_of(project), {"gauge": "The gauge drifts."})
    assert OWN in sees(project)
    assert outcomes(convert("claude-code", "agents-md")) == ["held"]
    assert OWN in sees(project)
    memport.apply(memport.plan(memport.read("claude-code", "CLAUDE.md"), "agents-md"))
    seen = sees(project)
    assert OWN in seen
    assert "The gauge drifts." in seen


def test_a_nested_agents_md_does_not_hide_the_roots_claude_md_from_opencode(project):
    write("CLAUDE.md", OWN + "\n")
    write("opencode.json", "{}")
    (project / "api").mkdir()
    convert([Entry("The gauge drifts.")], "agents-md", "api/AGENTS.md")
    assert OWN in SEES["opencode"](project / "api")
