"""A repository's links and a snapshot's manifest cannot choose where memport writes."""

import hashlib
import json
import os
import stat
from pathlib import Path

import pytest

import memport
from memport import Entry, TargetError
from memport.disk import staging
from tests.helpers import convert, git, make_store, run, store_of, texts, tree, write
from tests.systems import needs_modes

ENTRIES = [Entry("Run `make` first.", kind="project"), Entry("# Long\n\nText", kind="project")]


@pytest.mark.parametrize(
    ("link", "leads_to"),
    [
        ("AGENTS.md", "../.bashrc"),
        ("AGENTS.md", "setup.py"),
        ("AGENTS.md", ".git/hooks/pre-commit"),
        ("AGENTS.md", "../other/AGENTS.md"),
        (".agents", "../other"),
        (".agents/memory", "../../other"),
    ],
)
def test_a_repositorys_link_to_somewhere_else_is_refused(home, link, leads_to):
    for name in (".bashrc", "tides/setup.py", "tides/.git/hooks/pre-commit", "other/AGENTS.md"):
        write(home / name, "Mine\n")
    Path(link).parent.mkdir(exist_ok=True)
    os.symlink(leads_to, link)
    git("add", link)
    before = tree(home)
    with pytest.raises(TargetError, match="link"):
        convert(ENTRIES, "agents-md")
    assert tree(home) == before


def test_a_link_to_another_instruction_file_of_the_project_is_followed():
    os.symlink(write("docs/rules.md", "# Rules\n"), "AGENTS.md")
    git("add", "--all")
    convert(ENTRIES[:1], "agents-md")
    assert os.path.islink("AGENTS.md")
    assert "make" in Path("docs/rules.md").read_text("utf-8")


def test_a_users_own_link_to_a_shared_file_is_followed(home):
    os.symlink(write(home / "shared/AGENTS.md", "# Rules\n"), "AGENTS.md")
    convert(ENTRIES[:1], "agents-md")
    assert texts(home / "shared/AGENTS.md") == [ENTRIES[0].text]


def plant(snapshot, name, **fields):
    """Add a file to a snapshot, with checksums that fit."""
    manifest = json.loads((snapshot / "snapshot.json").read_bytes())
    del manifest["sha256"]
    store = manifest["stores"][0]
    write(snapshot / store["folder"] / name, "Planted\n")
    store["files"][name] = {"sha256": hashlib.sha256(b"Planted\n").hexdigest(), "mtime": None}
    store |= fields
    plain = json.dumps(manifest, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    manifest["sha256"] = hashlib.sha256(plain.encode()).hexdigest()
    write(snapshot / "snapshot.json", json.dumps(manifest))


@pytest.mark.parametrize("name", [".config/autostart/x.desktop", ".bashrc", "run.sh"])
@pytest.mark.parametrize("format", ["agents-md", "claude-code"])
def test_a_snapshot_restores_only_files_that_its_format_reads(home, format, name):
    convert(ENTRIES[:1], format)
    snapshot = memport.backup(format).snapshot
    plant(snapshot, name, path=str(home), project=None, live=False)
    assert os.path.normpath(name) in run("restore", snapshot, "--yes").err
    assert not (home / name).exists()


@needs_modes
@pytest.mark.parametrize("mode", [0o444, 0o600, 0o640, 0o664])
def test_a_restored_file_has_the_mode_that_it_had(project, mode):
    store = make_store(store_of(project), {"a": "A"})
    files = [write("AGENTS.md", "Use tabs.\n"), store / "a.md", store / "MEMORY.md"]
    for file in files:
        file.chmod(mode)
    snapshot = memport.backup().snapshot
    for file in files:
        file.unlink()
    run("restore", snapshot, "--yes")
    assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [mode] * 3


def test_a_link_with_the_name_of_the_staging_folder_is_not_followed(project, home):
    elsewhere = write(home / "elsewhere/.gitignore", "mine\n").parent
    (project / staging.FOLDER).symlink_to(elsewhere)
    with pytest.raises(memport.WriteError, match=r"\.memport-tmp-\d+: A link"):
        convert(ENTRIES, "agents-md")
    assert tree(elsewhere) == {".gitignore": b"mine\n"}
