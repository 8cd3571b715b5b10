import pytest

import memport
from memport import Entry
from tests.helpers import convert, make_store, outcomes, run, sample, store_of, texts, tree, write
from tests.promises.entries import VARIED

USERS = [Entry("Be brief", "instruction", scope="user")]


@pytest.mark.parametrize(
    ("version", "existing", "active"),
    [
        (None, None, "memories_v2"),
        (None, "memories_v2", "memories_v2"),
        (None, "memories", "memories"),
        ("v1", "memories_v2", "memories"),
        ("v2", "memories", "memories_v2"),
    ],
)
def test_only_the_active_root_is_written(home, monkeypatch, version, existing, active):
    monkeypatch.setenv("CODEX_HOME", str(home / "cx"))
    write(home / "cx/config.toml", f'[memories]\nversion = "{version}"\n' if version else "")
    if existing:
        (home / "cx" / existing).mkdir()
    convert(USERS + VARIED, "codex")
    written = set(tree(home / "cx")) - {"config.toml", "AGENTS.md"}
    assert all(name.startswith(f"{active}/extensions/memport/") for name in written)
    assert f"{active}/extensions/memport/instructions.md" in written


@pytest.mark.parametrize(
    ("config", "cause"), [("a = 1\n[memories\n", "line 2"), ('[memories]\nversion = "v3"', "v3")]
)
def test_a_broken_config_stops_the_write(home, config, cause):
    write(home / ".codex/config.toml", config)
    ran = run("convert", "-", "--to", "codex", "-y", stdin="Likes tea", status=1)
    assert "config.toml" in ran.err
    assert cause in ran.err
    assert list(tree(home / ".codex")) == ["config.toml"]


def test_user_entries_are_inline_and_a_project_only_has_a_pointer(home, project):
    override = write(home / ".codex/AGENTS.override.md", "Mine\n")
    plan = convert(USERS + VARIED, "codex")
    text = override.read_text("utf-8")
    assert "- Be brief\n" in text
    assert f"read first when working on {project}" in text
    assert VARIED[0].text not in text
    assert [notice.code for notice in plan.notices] == ["staged"]


def test_task_groups_have_their_project_and_lose_their_tags():
    entries = memport.read(sample("codex-standard")).entries
    [batch] = [entry for entry in entries if entry.text.startswith("Batch")]
    assert (batch.text, batch.project) == (
        "Batch numbers restart at each harvest year.",
        "/home/example/ciderworks",
    )
    assert {entry.project for entry in memport.read(sample("codex-windows-encoding")).entries} == {
        None,
        "C:\\Users\\Example User\\Kite Shop(2)",
    }


def test_bad_bytes_and_skills_are_reported():
    [bad] = memport.read(sample("codex-windows-encoding")).notices
    assert (bad.code, bad.file, bad.line) == ("bad-bytes", "MEMORY.md", 14)
    assert "1 skill" in memport.read(sample("codex-adhoc-notes-skills")).notices[0].message


def test_codexs_rewording_of_memports_entries_is_not_read_again(home):
    (home / ".codex/memories").mkdir(parents=True)
    convert(USERS, "codex")
    write(
        home / ".codex/memories/MEMORY.md",
        "# Task Group: Imported\n\n## Task 1: x\n\n### extension_resource_files\n\n"
        "- extensions/memport/resources/user/a.md\n\n## User preferences\n\n- Keep it short [Task 1]\n",
    )
    assert texts("codex") == ["Be brief"]


def test_codexs_own_imports_belong_to_their_project(home):
    folder = home / ".codex/memories_v2/extensions/external_agent_import/resources/key"
    write(folder / "scope.json", '{"cwd": "/srv/site"}')
    write(folder / "deploy.md", "Use rsync.")
    assert [(entry.text, entry.project) for entry in memport.read("codex").entries] == [
        ("Use rsync.", "/srv/site")
    ]


def test_a_whole_machine_goes_to_codex_and_back_and_adds_nothing(home, project):
    (site := home / "site").mkdir()
    make_store(store_of(project), {"units": "Metres"}, ["Shared fact"])
    make_store(store_of(site), {"units": "Pixels"}, ["Shared fact"])
    stores = tree(home / ".claude")
    for expected in ("added", "present"):
        there = run("convert", "claude-code", "--to", "codex", "--each-project", "-y", "--json")
        back = run("convert", "codex", "--to", "claude-code", "--each-project", "-y", "--json")
        assert (there.outcomes, back.outcomes) == ([expected] * 4, ["present"] * 4)
    assert tree(home / ".claude") == stores
    (home / ".claude").rename(home / "lost")
    convert(USERS, "codex")
    run("convert", "codex", "--to", "claude-code", "--each-project", "-y")
    assert texts("claude-code") == ["Metres", "Shared fact"]
    assert texts("claude-code", project=site) == ["Pixels", "Shared fact"]
    assert texts("claude-md", user_level=True) == ["Be brief"]


def test_a_home_with_one_project_does_not_give_it_to_another(home):
    (site := home / "site").mkdir()
    convert(VARIED[:1], "codex")
    assert outcomes(convert("codex", "claude-code", project=site)) == ["held"]


def test_a_line_that_only_looks_like_a_label_does_not_end_the_facts():
    rollout = "cwd: /srv/site\n\nReusable knowledge: Uses rsync.\n- One\n\nFor example:\n- Two\n\nReferences:\n- a.py\n"
    write("root/rollout_summaries/a.md", rollout)
    assert texts("root") == ["Uses rsync.\n\n- One", "For example:\n\n- Two"]
