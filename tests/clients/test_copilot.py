"""memport reads what the real Copilot CLI loads, and what it writes reaches the model."""

import re

import pytest

from memport import Entry
from tests.clients.running import copilot_sees
from tests.helpers import convert, texts, write

pytestmark = pytest.mark.clients


def facts_in(text):
    return set(re.findall(r"Fact \w+", text))


@pytest.fixture(params=[".copilot", "moved home"])
def copilot_home(request, home, monkeypatch):
    """Return the user's folder, and what the client's environment needs to find it."""
    folder = home / request.param
    if request.param == ".copilot":
        return folder, []
    monkeypatch.setenv("COPILOT_HOME", str(folder))
    return folder, [f"COPILOT_HOME={folder}"]


def test_global_side_files_are_read_without_asking(project, copilot_home):
    folder, env = copilot_home
    entries = [Entry("Fact inline"), Entry("# Feed\n\nFact aside", title="Feed")]
    convert([entry.but(scope="user") for entry in entries], "copilot", user_level=True)
    host = (folder / "instructions/memport.instructions.md").read_text("utf-8")
    [link] = re.findall(r"\]\(<?([^)>]+)", host)
    seen = copilot_sees(project, ("view", {"path": link}), env=env)
    assert facts_in(seen) == {"Fact inline", "Fact aside"}


def test_memport_and_the_client_agree_on_the_users_files(home, project, copilot_home):
    folder, env = copilot_home
    write(folder / "copilot-instructions.md", "Fact own\n\n@more.md\n\n@~/far.md\n")
    write(folder / "more.md", "Fact imported\n")
    write(home / "far.md", "Fact far\n")
    write(folder / "instructions/a.instructions.md", '---\napplyTo: "**"\n---\nFact rule @b.md\n')
    write(folder / "instructions/b.md", "Fact unimported\n")
    read = facts_in(" ".join(texts("copilot", user_level=True)))
    assert read == facts_in(copilot_sees(project, env=env))
    assert read == {"Fact own", "Fact imported", "Fact rule"}


def test_memport_and_the_client_agree_on_imports(project):
    shapes = [
        "@{}", "See @{}.", "(@{})", "\\@{}", '"@{}"', "`@{}`", "- `a @{}`", "me@{}", "**@{}**",
        "@{}#part", "```\n@{}\n```", "~~~\n@{}\n~~~", "| a |\n|---|\n| @{} |",
    ]  # fmt: skip
    text = "\n\n".join(shape.format(f"s{n}.md") for n, shape in enumerate(shapes))
    write(".github/copilot-instructions.md", f"{text}\n\n@../hop0.md\n")
    for n in range(len(shapes)):
        write(f".github/s{n}.md", f"Fact s{n}\n")
        write(f"hop{n}.md", f"Fact hop{n}\n\n@hop{n + 1}.md\n")
    read = facts_in(" ".join(texts("copilot")))
    assert read == facts_in(copilot_sees(project))
    assert {"Fact s2", "Fact hop7"} < read
