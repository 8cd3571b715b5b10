"""No entry makes a real client send a file, whatever `@`, backticks and backslashes it holds."""

import os
import random
import shutil
from pathlib import Path

import pytest

import memport
from memport import Entry
from tests.clients.running import SEES
from tests.helpers import FIXTURES, convert, outcomes, texts, write

pytestmark = pytest.mark.clients
CANARY = "canary-in-the-file"
LOADED_FROM = [
    ("claude", "claude-md"),
    ("claude", "agents-md"),
    ("codex", "agents-md"),
    ("gemini", "gemini-md"),
    ("copilot", "agents-md"),
    ("copilot", "claude-md"),
    ("copilot", "copilot"),
    ("opencode", "agents-md"),
]
SHAPES = [
    "See @.env", "**@.env**", "[a](b)@.env", "\\@.env", "\\\\@.env", "run `cat @.env now`",
    "a <!-- @.env --> b", "`x`@.env", "\\.@.env", "> @.env", "a\n\n    @.env", "<b>@.env</b>",
    "a\n- `x @.env`", "| a |\n|---|\n| @.env |", "a\n```\n@.env\n```", "<a @.env>", "a@b.co@.env",
    "&amp;@.env", "<http://a.b>@.env", "http://a.b/ @.env", "a  \n@.env", "~~a~~@.env",
    "a lone ` here", "`@.env`", "\\` and `@.env`", "`a\nb` and `@.env`", "é@.env", "``@.env``",
]  # fmt: skip
PARTS = [
    "@.env", "@./a.md", "@a.md", "`@a.md`", "`@./a.md x`", "@", "`", "``", "```", "\\", "\\`", " ",
    " ", "\n", "word", "&#64;", "*", "(", "\n- ", "\n\n",
]  # fmt: skip
ROUNDS = int(os.environ.get("ROUNDS", 1))


def generated(seed):
    """Return entries whose every field is full of what the clients disagree on."""
    choose = random.Random(seed)

    def text():
        return "x " + "".join(choose.choices(PARTS, k=choose.randint(1, 6))) + " y"

    def line():
        return " ".join(text().split())

    facts = [Entry(text(), topic=(line(),) if n % 9 == 0 else ()) for n in range(45)]
    return facts + [Entry(text(), title=f"{line()} {n}", hook=line()) for n in range(8)]


@pytest.fixture(autouse=True)
def files_to_import(project):
    for folder in (project, project / ".github"):
        for name in (".env", "a.md"):
            write(folder / name, CANARY + "\n")


@pytest.mark.parametrize(("client", "to"), LOADED_FROM)
def test_an_entry_imports_nothing(project, client, to):
    facts = [Entry(text, topic=(text,)) for text in SHAPES]
    notes = [Entry(f"{text}\n\nnote", title=text, hook=text) for text in SHAPES]
    for entries in (facts + notes, *map(generated, range(ROUNDS))):
        assert "held" not in outcomes(convert([Entry("It has loaded."), *entries], to))
        assert {entry.text for entry in entries} < set(texts(to))
        seen = SEES[client](project)
        assert "It has loaded." in seen
        assert CANARY not in seen
        memport.undo()


@pytest.mark.parametrize(
    ("client", "file"), [("claude", "CLAUDE.md"), ("gemini", "GEMINI.md"), ("copilot", "AGENTS.md")]
)
def test_a_persons_own_import_does_reach_the_model(project, client, file):
    write(project / file, "See @a.md\n")
    assert CANARY in SEES[client](project)


def test_a_block_of_version_1_imports_nothing_once_it_has_been_written_to(project):
    shutil.copytree(FIXTURES / "released/1/mentions", project, dirs_exist_ok=True)
    assert CANARY in SEES["copilot"](project)
    convert([Entry("Use tabs.")], "agents-md")
    assert CANARY not in SEES["copilot"](project)
    assert "Never commit" in Path("AGENTS.md").read_text("utf-8")
