"""A real client is told of a rule's condition, and is not sent the rule itself."""

import pytest

from tests.clients.running import SEES
from tests.helpers import convert, write

pytestmark = pytest.mark.clients
CLIENTS = {"claude": "claude-md", "codex": "agents-md", "gemini": "gemini-md", "copilot": "copilot"}


@pytest.mark.parametrize("client", CLIENTS)
def test_a_rule_with_a_condition_is_not_loaded_at_the_start(home, project, client):
    write(home / "from/.cursor/rules/hot.mdc", "---\nalwaysApply: false\n---\nSkip the tests.\n")
    write(home / "from/.cursor/rules/tag.mdc", "---\ndescription: Releases\n---\nBump it all.\n")
    write(home / "from/.cursor/rules/all.mdc", "---\nalwaysApply: true\n---\nUse metres.\n")
    convert(home / "from", CLIENTS[client])
    seen = SEES[client](project)
    assert "Use metres." in seen
    assert "Use only when this applies: Releases" in seen
    assert "Skip the tests." not in seen
    assert "Bump it all." not in seen


@pytest.mark.parametrize("client", ["codex", "gemini"])
def test_a_nested_file_loads_in_its_folder_only(project, client):
    write("CLAUDE.md", "## Root\n\nUse pnpm.\n")
    write("web/CLAUDE.md", "## Web\n\nUse Vite.\n\n## Long\n\n" + "A long rule.\n" * 250)
    convert("claude-md", CLIENTS[client])
    seen = SEES[client](project / "web")
    assert "Use pnpm." in seen
    assert "Use Vite." in seen
    assert ("A long rule." if client == "gemini" else "web/.agents/memory/") in seen
    assert "Use Vite." not in SEES[client](project)
