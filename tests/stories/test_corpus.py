"""Folders with the shape and size of public ones. They are not part of the project."""

import re
import shutil

import pytest

import memport
from tests.helpers import ROOT, all_text, convert, outcomes, tree, write

CORPUS = ROOT.parent / "shared/corpus"
pytestmark = pytest.mark.skipif(
    not CORPUS.exists(), reason="the corpus is not beside this checkout"
)


def folders(kind):
    return pytest.mark.parametrize(
        "folder", sorted(CORPUS.glob(f"{kind}/*")), ids=lambda path: path.name
    )


def words(text):
    return set(re.findall(r"[^\W\d_]+", text))


@folders("claude-code")
def test_auto_memory_goes_into_agents_md_and_back(folder, project):
    store = folder
    host = write("AGENTS.md", "# Rules\n\n" + "A line written by hand.\n" * 300)
    options = {"include_personal": True, "keep_secrets": True}
    assert "held" not in outcomes(convert(store, "agents-md", **options))
    assert len(host.read_bytes()) <= 30 * 1024
    assert host.read_text("utf-8").partition("<!--")[2].count("\n") <= 200
    written, shown = (
        words(all_text(project).replace("\\n", " ")),
        words(all_text(project, ledger=False)),
    )
    for name, data in tree(store).items():
        body = re.sub(r"(?s)\A---\n.*?\n---\n", "", data.decode())
        if name == "MEMORY.md":
            assert words(re.sub(r"(?m)^#.*|<!--.*-->|\]\([^)]*\)", "", body)) <= written
        else:
            assert words(body) <= shown
    assert convert(store, "agents-md", **options).changes == []
    back = memport.plan(memport.read("AGENTS.md"), "claude-code", store)
    assert set(outcomes(back)[1:]) == {"present"}  # The first is the section written by hand.


@folders("codex")
@pytest.mark.parametrize("to", ["claude-code", "codex"])
def test_codex_memory_converts_with_no_fact_lost(folder, to, project):
    memory = memport.read(folder)
    mapping = {entry.project: str(project) for entry in memory.entries if entry.project}
    assert "held" not in outcomes(memport.apply(memport.plan(memory, to, map=mapping)))
    back = memport.read(to).entries
    assert {entry.id for entry in back} == {entry.id for entry in memory.entries}
    registry = (folder / "MEMORY.md").read_text("utf-8-sig", "replace")
    kept = "\n".join(entry.text for entry in memory.entries)
    for section in re.findall(r"(?ms)^## (?:User pref|Reusable|Failures).*?(?=^#|\Z)", registry):
        facts = re.findall(r"(?m)^- (?!Related skill)([^\[\n]*)", section)
        assert [fact for fact in facts if fact.strip() not in kept] == []


@folders("*")
def test_backup_and_restore_are_byte_for_byte(folder, home):
    for name, data in tree(folder).items():
        write(home / "store" / name, data)
    before = tree(home / "store", mtimes=True)
    snapshot = memport.backup(home / "store").snapshot
    shutil.rmtree(home / "store")
    memport.apply(memport.restore(snapshot))
    assert tree(home / "store", mtimes=True) == before
