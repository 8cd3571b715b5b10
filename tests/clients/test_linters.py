"""The lines that memport itself writes pass the real markdownlint, and Prettier leaves them."""

import subprocess

import pytest

from memport import Entry
from tests.clients.running import MODULES
from tests.helpers import convert, make_store, outcomes, texts, tree, write

pytestmark = pytest.mark.clients
FORMATS = ["agents-md", "claude-md", "gemini-md", "cursor", "copilot"]
DOCUMENT = (
    "Before a release:\n\n1. Run the tests.\n2. Tag it.\n\nNever:\n\n- Force a push.\n\nBe brief.\n\n"
    + "".join(f"## Part {n}\n\n### Step {n}\n\n" + "- Do it.\n" * 20 + "\n" for n in range(12))
)


def tool(name, *arguments):
    return subprocess.run([MODULES / ".bin" / name, *arguments], capture_output=True, text=True)


def convert_all(home, format):
    """The sources' own Markdown is clean, so whatever a linter finds is memport's."""
    notes = {f"note_{n}": f'Say "aye" {n} times.\n\n' + "More.\n" * 30 for n in range(9)}
    write(home / "from/CLAUDE.md", DOCUMENT)
    write(
        home / "from/.claude/rules/py.md",
        "---\npaths: [a/*.py, b/*.py]\n---\n## Types\n\nUse them.\n",
    )
    write(
        home / "rules/.cursor/rules/hot.mdc", "---\ndescription: In a hurry\n---\n# Hot\n\nPush.\n"
    )
    entries = [
        Entry("Ask @mara first.", saved="2026-03-04"),
        Entry("Give depths in metres.", topic=("Units of the house", "At sea")),
        Entry("Use UTC.", title='Times are "UTC".', hook="a long hook " * 9, topic=("Clocks",)),
        *(Entry(f"Gauge_{n} is read **hourly**.", topic=("Gauges",)) for n in range(250)),
    ]
    sources = [entries, home / "from", home / "rules", make_store(home / "store", notes)]
    return [outcome for source in sources for outcome in outcomes(convert(source, format))]


@pytest.mark.parametrize("format", FORMATS)
def test_markdownlint_finds_nothing_and_prettier_changes_nothing(home, project, format):
    assert set(convert_all(home, format)) == {"added"}
    files = [name for name in tree(project) if name.endswith(".md")]
    write(".markdownlint.json", '{"line-length": false}')
    linted = tool("markdownlint-cli2", *files)
    assert linted.returncode == 0, linted.stderr
    before = tree(project)
    tool("prettier", "--write", *files)
    assert [name for name, data in tree(project).items() if data != before[name]] == []


@pytest.mark.parametrize("wrap", ["always", "never"])
def test_wrapping_by_prettier_makes_no_memory_and_no_edit(home, project, wrap):
    convert_all(home, "agents-md")
    before = len(texts("agents-md"))
    files = [name for name in tree(project) if name.endswith(".md")]
    assert not tool(
        "prettier", "--write", "--prose-wrap", wrap, "--print-width", "20", *files
    ).returncode
    assert len(texts("agents-md")) == before
    assert set(convert_all(home, "agents-md")) == {"present"}
