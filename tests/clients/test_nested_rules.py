"""A subfolder's own rules are read with the paths for which the real clients load them."""

import pytest

import memport
from tests.clients.running import claude_sees, copilot_sees
from tests.helpers import convert, write

pytestmark = pytest.mark.clients
FILES = ("api/src/a.py", "api/deep/src/b.ts", "src/c.py")


def rules_seen(sees, project, tool, parameter, texts):
    seen = (sees(project, (tool, {parameter: str(write(project / name, "x\n"))})) for name in FILES)
    return [{text for text in texts if text in one} for one in seen]


@pytest.mark.parametrize(
    ("to", "name", "key", "globs", "reading"),
    [
        (
            "claude-md",
            ".claude/rules/{}.md",
            "paths",
            ("**", "src/*.py", "*.ts"),
            (claude_sees, "Read", "file_path"),
        ),
        (
            "copilot",
            ".github/instructions/{}.instructions.md",
            "applyTo",
            ("**", "api/src/*.py", "*.ts"),
            (copilot_sees, "view", "path"),
        ),
    ],
    ids=["claude", "copilot"],
)
def test_moved_to_the_root_they_load_for_the_same_files(project, to, name, key, globs, reading):
    sees, *call = reading
    texts = [f"Rule number {n}." for n in range(len(globs))]
    rules = [
        write("api/" + name.format(n), f'---\n{key}: "{glob}"\n---\n{texts[n]}\n')
        for n, glob in enumerate(globs)
    ]
    before = rules_seen(sees, project, *call, texts)
    assert before == [{texts[0], texts[1]}, {texts[0], texts[2]}, set()]
    entries = [entry.but(provenance=None) for entry in memport.read(to).entries]
    for rule in rules:
        rule.unlink()
    convert(entries, to)
    assert rules_seen(sees, project, *call, texts) == before
