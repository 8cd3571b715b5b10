"""Who a source is, and what goes in git about it."""

import json
import re
import shutil

import pytest

import memport
from tests.helpers import (
    add_line,
    all_text,
    become,
    convert,
    edit,
    forget,
    git,
    make_store,
    outcomes,
    run,
    store_of,
    texts,
    token,
    tree,
    write,
)
from tests.systems import move


def test_a_new_host_name_changes_nothing(project, monkeypatch):
    store = make_store(store_of(project), {"db": "Postgres 15"})
    convert("claude-code", "agents-md")
    monkeypatch.setattr("platform.node", lambda: "new-laptop")
    edit(store / "db.md", "15", "16")
    assert outcomes(convert("claude-code", "agents-md")) == ["updated"]


@pytest.mark.parametrize(
    "spelling", ["claude-code", "{store}", "{store}/..", "{store}/db.md", "{link}"]
)
def test_one_store_is_one_source_however_it_is_spelled(project, home, spelling):
    store = make_store(store_of(project), {"db": "Postgres 15", "ci": "Nightly"})
    (home / "link").symlink_to(store)
    convert("claude-code", "agents-md")
    edit(store / "db.md", "15", "16")
    convert(spelling.format(store=store, link=home / "link"), "agents-md", prune=True)
    assert texts("AGENTS.md") == ["Postgres 16", "Nightly"]


def test_one_instruction_file_prunes_only_its_own_copies(home):
    write("CLAUDE.md", "## Units\n\nMetres.\n\n## Tests\n\nRun them.\n")
    write("api/CLAUDE.md", "## Units\n\nSeconds.\n")
    convert("claude-md", "claude-code")
    write("CLAUDE.md", "## Units\n\nFathoms.\n")
    assert outcomes(convert("CLAUDE.md", "claude-code", prune=True)) == ["updated", "pruned"]
    assert sorted(texts("claude-code")) == ["Fathoms.", "Seconds."]


def test_a_missing_instruction_file_has_lost_nothing(project):
    write("CLAUDE.md", "Be brief.\n")
    convert("claude-md", "claude-code")
    (project / "CLAUDE.md").unlink()
    run("convert", "claude-md", "--to", "claude-code", "--prune", "--yes", status=1)
    assert texts("claude-code") == ["Be brief."]
    write("CLAUDE.md", "")
    assert (
        "no longer has 1 entry" in run("convert", "claude-md", "--to", "claude-code", "--yes").err
    )
    assert run(
        "convert", "claude-md", "--to", "claude-code", "--prune", "-y", "--json"
    ).outcomes == ["pruned"]


def test_any_teammate_updates_the_copies_of_a_tracked_file(project, tmp_path, monkeypatch):
    write("CLAUDE.md", "## Units\n\nMetres.\n\n## Tests\n\nRun them.\n\n@AGENTS.md\n")
    git("add", "-A")
    convert("claude-md", "agents-md")
    git("add", "-A")
    git("commit", "-m", "Share")
    git("clone", project, tmp_path / "bob/work")
    become(monkeypatch, tmp_path / "bob", tmp_path / "bob/work")
    write("CLAUDE.md", "## Units\n\nFathoms.\n\n@AGENTS.md\n")
    convert("claude-md", "agents-md", prune=True)
    assert texts("AGENTS.md") == ["Fathoms."]


def test_the_same_tracked_file_in_two_repositories_is_two_sources(home):
    for name in ("one", "two"):
        git("init", home / name)
        write(home / name / "CLAUDE.md", f"## Units\n\nThose of {name}.\n")
        git("add", "-A", folder=home / name)
        convert(home / name, "memport", home / "all.json", prune=True)
    assert len(texts(home / "all.json")) == 2


def test_a_new_paste_in_an_old_file_is_no_edit():
    for city in ("Leeds", "York"):
        convert(write("../reply.txt", f"- Has a sister who lives in {city}\n"), "claude-code")
    assert len(texts("claude-code")) == 2


def test_a_renamed_project_continues_its_store(home, project):
    old = make_store(store_of(project), {"db": "Postgres 15", "ci": "Nightly", "pay": "Private"})
    memory = memport.read("claude-code")
    for to in ("agents-md", "codex"):
        memport.apply(memport.plan(memory, to, declined=memory.entries[2:]))
    new = move(project, home / "currents")
    convert(old, "claude-code")
    edit(store_of(new) / "db.md", "15", "16")
    edit(store_of(new) / "pay.md", "Private", "Still private")
    forget(store_of(new), "ci")
    for to in ("agents-md", "codex"):
        convert("claude-code", to, prune=True)
        assert texts(to) == ["Postgres 16"]
    assert str(project) not in all_text(home / ".codex", ledger=False)


def test_a_copy_of_a_store_in_use_is_another_source(home, project):
    store = make_store(store_of(project), {"db": "Postgres 15"})
    convert("claude-code", "agents-md")
    convert("claude-code", "claude-code", home / "copy")
    forget(home / "copy", "db")
    add_line(home / "copy", "Something else")
    convert(home / "copy", "agents-md", prune=True)
    edit(store / "db.md", "15", "16")
    assert outcomes(convert("claude-code", "agents-md")) == ["updated"]


def test_a_restore_in_another_home_moves_codexs_pointers_and_goes_on(
    home, project, tmp_path, monkeypatch
):
    make_store(store_of(project), {"db": "Postgres 15"})
    convert("claude-code", "codex")
    snapshot = memport.backup(folder=tmp_path / "usb").snapshot
    become(monkeypatch, new := tmp_path / "bea", new / "tides")
    run("restore", snapshot, "--yes")
    assert str(home) not in all_text(new / ".codex")
    assert run("restore", snapshot, "--json").json["files"] == []
    edit(store_of(new / "tides") / "db.md", "15", "16")
    assert outcomes(convert("claude-code", "codex")) == ["updated"]
    assert [(one.text, one.project) for one in memport.read("codex").entries] == [
        ("Postgres 16", str(new / "tides"))
    ]


def test_a_fact_that_two_stores_have_stays_until_both_have_lost_it(home):
    stores = [
        make_store(home / name, {}, ["Use pnpm for installs", name]) for name in ("ann", "bob")
    ]
    for store in stores:
        convert(store, "agents-md")
    for store, left in zip(stores, (1, 0), strict=True):
        edit(store / "MEMORY.md", "- Use pnpm for installs\n", "")
        convert(store, "agents-md", prune=True)
        assert texts("AGENTS.md").count("Use pnpm for installs") == left


def test_a_note_that_has_become_personal_counts_as_gone(project):
    store = make_store(store_of(project), {"db": "Postgres 15", "me": "Works nights"})
    convert("claude-code", "agents-md")
    edit(store / "me.md", "type: project", "type: user")
    plan = convert("claude-code", "agents-md")
    assert outcomes(plan) == ["present", "present"]
    assert "may no longer go there" in plan.notices[-1].message
    assert outcomes(convert("claude-code", "agents-md", prune=True)) == [
        "present",
        "held",
        "pruned",
    ]


def test_an_edited_copy_replaces_a_persons_prose_only_on_request(project):
    write("CLAUDE.md", "# Mine\n\n## Units\n\nUse metres for depths.\n\n## Tests\n\nRun them.\n")
    convert("claude-md", "claude-code")
    edit(store_of(project) / "claude-md.md", "\nUse metres", "\nUse fathoms")
    assert outcomes(convert("claude-code", "claude-md")) == ["conflict", "present"]
    assert "Use metres" in all_text(project)
    convert("claude-code", "claude-md", prefer="source")
    assert texts("CLAUDE.md") == ["Use fathoms for depths.", "Run them."]
    assert convert("claude-code", "claude-md").memory_changes == []


def test_what_git_picks_up_of_the_ledger_is_hashes_and_fixed_words_and_a_dry_run_shows_it(project):
    store = make_store(store_of(project), {"layoffs": f"Use {token()}"}, ["A plain fact"])
    shown = run("convert", "claude-code", "--to", "agents-md", "-n").out
    convert("claude-code", "agents-md")
    git("add", "-A")
    [ledger] = [name for name in git("ls-files").split() if name.endswith(".jsonl")]
    words = set(
        re.findall(r"[a-z_]{3,}", re.sub(r"\b[0-9a-f]{8,}\b", "", git("show", f":{ledger}")))
    )
    assert words <= {"memport_ledger", "lineage", "source", "copy", "kind", "project"}
    assert shown.count("\n+") - shown.count("\n+++") == git("diff", "--cached").count("\n+") - len(
        git("ls-files").split()
    )
    committed = git("show", f":{ledger}")
    edit(store / "layoffs.md", token(), token(1))
    convert("claude-code", "agents-md")
    assert (project / ledger).read_text("utf-8") == committed


@pytest.mark.parametrize(
    ("damage", "advice", "mend"),
    [
        (
            "<<<<<<< HEAD\n{0}\n=======\n{0}\n>>>>>>> bob\n",
            "Delete the marker lines",
            r"(?m)^[<=>]{7}.*\n",
        ),
        ('{0}\n{{"lineage": 7}}\n', "Delete this line", r'(?m)^{"lineage": 7}\n'),
        ("{0}\nhalf a li\n", "Delete this line", r"(?m)^half.*\n"),
        ('{{"memport_ledger":3}}\n{0}\n', "Upgrade memport", r"(?m)^.*:3}\n"),
        ('{{"memport_ledger":null}}\n{0}\n', "back to 2", r"(?m)^.*:null}\n"),
    ],
)
def test_a_bad_ledger_stops_the_write_with_a_remedy_that_works(project, damage, advice, mend):
    store = make_store(store_of(project), {"db": "Postgres 15"})
    convert("claude-code", "agents-md")
    [ledger] = [path for path in project.rglob("*.jsonl") if ".private" not in path.name]
    header, line = ledger.read_text("utf-8").splitlines()
    write(ledger, f"{header}\n{damage.format(line)}")
    edit(store / "db.md", "15", "16")
    before = tree(project)
    assert re.search(
        rf"{ledger.name}:\d: .*{advice}",
        run("convert", "claude-code", "--to", "agents-md", "-y", status=1).err,
    )
    assert tree(project) == before
    listed = run("list", "AGENTS.md")
    assert ("Postgres 15" in listed.out, advice in listed.err) == (True, True)
    write(ledger, re.sub(mend, "", ledger.read_text("utf-8")))
    assert outcomes(convert("claude-code", "agents-md")) == ["updated"]
    assert texts("AGENTS.md") == ["Postgres 16"]


def test_an_archive_holds_its_own_ledger(home):
    store = make_store(home / "store", {"db": "Postgres 15"})
    convert(store, "memport", home / "out/a.json")
    assert list(tree(home / "out")) == ["a.json"]
    assert "provenance" in json.loads((home / "out/a.json").read_text("utf-8"))["entries"][0]
    moved = shutil.move(home / "out/a.json", home / "b.json")
    edit(store / "db.md", "15", "16")
    assert outcomes(convert(store, "memport", moved)) == ["updated"]


def test_restore_reports_each_section_by_itself(project):
    write("AGENTS.md", "## Units\n\nMetres.\n\n## Tests\n\nRun them.\n")
    snapshot = memport.backup().snapshot
    write("AGENTS.md", "## Units\n\nMetres.\n")
    for _ in range(2):
        assert run("restore", snapshot, "--yes", "--json").outcomes == ["present", "conflict"]
    assert "AGENTS.md.restored" in run("check", status=1).out
    run("restore", snapshot, "--yes", "--prefer", "source")
    assert tree(project) == {"AGENTS.md": b"## Units\n\nMetres.\n\n## Tests\n\nRun them.\n"}


@pytest.mark.parametrize(("side", "left"), [("source", "Metres"), ("target", "Fathoms")])
def test_a_conflict_of_restore_is_a_finding_until_it_is_settled(project, side, left):
    store = make_store(store_of(project), {"units": "Metres"})
    snapshot = memport.backup().snapshot
    edit(store / "units.md", "Metres", "Fathoms")
    run("restore", snapshot, "--yes")
    assert "units-restored.md" in run("check", status=1).out
    run("restore", snapshot, "--yes", "--prefer", side)
    assert texts("claude-code") == [left]
    run("check")


def test_an_edited_copy_stays_its_sources_when_another_has_a_note_of_that_name(home):
    ann = make_store(home / "ann", {"testing": "Use pytest."})
    bob = make_store(home / "bob", {"testing": "Mock nothing."})
    convert(ann, "agents-md")
    edit("AGENTS.md", "Use pytest.", "Use pytest 9.")
    assert outcomes(convert(bob, "agents-md")) == ["conflict"]
    again = convert(bob, "agents-md")
    assert (outcomes(again), again.changes) == (["conflict"], [])
