"""An OpenClaw workspace: what is memory there, where memport writes, and which agents it finds."""

import shutil

import pytest

import memport
from memport import Entry
from tests.helpers import convert, edit, git, make_store, outcomes, run, texts, tree, write
from tests.systems import HERMES

PROFILE = """\
# USER.md - User Model

- **Name:** Mara
- **Pronouns:** _(optional)_
- **Timezone:**

## Directives

<!-- observed: 2026-05-10 | status: superseded -->

- Give depths in fathoms.

<!-- observed: 2026-07-27 | status: active -->

- Give depths in metres.

<!-- observed: 2026-01-01 | status: superseded -->
- Call me Skipper.
- Keep replies short.
"""
DAILY = """\
# 2026-08-01

- The apiary has nine hives.

## Light Sleep
<!-- openclaw:dreaming:light:start -->
- Candidate: something half seen
<!-- openclaw:dreaming:light:end -->

## Evening

Honey was jarred.
"""
HINTS = " <!-- trigger: api, port --> <!-- importance: 5 -->"
SCORED = " [score=0.528 signals=1 recalls=1 avg=0.664 source=memory/2026-07-04.md:1-4]" + HINTS
SOURCED = " Source: memory/2026-07-04.md#L1-L4" + HINTS
FACT = Entry("Round depths down.", "instruction")


@pytest.fixture
def workspace(home):
    folder = home / ".openclaw/workspace"
    write(folder / "SOUL.md", "Be curious.\n")
    write(folder / "USER.md", PROFILE)
    write(folder / "MEMORY.md", "# Long-Term Memory\n\n## Boats\n\n- The ketch is 9 metres long.\n")
    write(folder / "memory/2026-08-01.md", DAILY)
    return folder


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_what_is_current_and_not_generated_is_read(workspace, newline):
    write(workspace / "memory/2026-08-02-chat.md", "# Session: 2026-08-02\n\nuser: hello\n")
    write(workspace / "memory/dreaming/rem/2026-08-02.md", "- A dream.\n")
    write(workspace / "DREAMS.md", "A diary.\n")
    write(workspace / "memory/bees.md", "They swarm in May.\n")
    write(workspace / "users/ann/USER.md", "- Likes tea.\n")
    for name, data in tree(workspace).items():
        write(workspace / name, data.replace(b"\n", newline.encode()))
    assert [(one.text, one.saved, one.topic) for one in memport.read(workspace).entries] == [
        ("**Name:** Mara", None, ()),
        ("Give depths in metres.", "2026-07-27", ()),
        ("Keep replies short.", None, ()),
        ("The ketch is 9 metres long.", None, ("Boats",)),
        ("Likes tea.", None, ("people", "ann")),
        ("The apiary has nine hives.", "2026-08-01", ()),
        ("Honey was jarred.", "2026-08-01", ("Evening",)),
        ("They swarm in May.", None, ()),
    ]


def test_a_superseded_line_is_reported_and_can_be_kept(workspace):
    assert "superseded: Give depths in fathoms." in run("list", workspace / "USER.md", "-v").err
    assert "Give depths in fathoms." in texts(workspace / "USER.md", keep_skipped=True)


def test_a_status_may_stand_on_its_bullets_own_line(workspace):
    old, new = (f"<!-- observed: 2026-05-10 | status: {s} -->" for s in ("superseded", "active"))
    file = write(workspace / "USER.md", f"- Fathoms. {old}\n- {old} Feet.\n- Metres. {new}\n- Nap.")
    found = [(one.text, one.saved) for one in memport.read(file).entries]
    assert found == [("Metres.", "2026-05-10"), ("Nap.", None)]


def test_a_line_for_one_repository_keeps_that_condition(workspace):
    write(workspace / "MEMORY.md", "- Use make. <!-- project: example.invalid/tides -->\n- Nap.\n")
    assert [(one.text, one.topic) for one in memport.read(workspace / "MEMORY.md").entries] == [
        ("Use make.", ("Only for the project example.invalid/tides",)),
        ("Nap.", ()),
    ]


def test_a_workspace_in_git_is_detected_and_a_project_is_not(workspace, project):
    write(workspace / "AGENTS.md", "Read SOUL.md first.\n")
    git("init", "--quiet", folder=workspace)
    write(project / "AGENTS.md", "Use make.\n")
    write(project / "MEMORY.md", "- Tides peak at six.\n")
    found = memport.read(workspace, project).sources
    assert [one.format.name for one in found] == ["openclaw", "agents-md"]


@pytest.mark.parametrize("own_size", [0, 5000, 9900, 12_000, 17_900, 19_990, 25_000])
def test_the_file_is_never_pushed_past_its_limit_and_nothing_is_held(workspace, own_size):
    own = "- Gauges drift 🌊.\n\n" * (own_size // 20)
    host = write(workspace / "MEMORY.md", own)
    for run_number in range(2):
        notes = [
            Entry(f"Buoy {run_number}.{n} 潮. " * 30, title=f"B{run_number}.{n}")
            for n in range(150)
        ]
        assert set(outcomes(convert(notes, "openclaw"))) == {"added"}
        assert {note.text.strip() for note in notes} <= set(texts("openclaw"))
    after = host.read_text("utf-8")
    assert after.startswith(own)
    # The nightly run adds to the file only as long as that stays within 10,000 characters.
    most = 8000 if own_size < 10_000 else 18_000
    assert after == own or len(after.encode("utf-16-le")) // 2 <= most


def test_side_files_that_nothing_points_to_still_update_and_prune(workspace, home):
    host = write(workspace / "MEMORY.md", "x" * 19_999)
    source = make_store(home / "claude", {"db": "Postgres 15.", "ci": "Use make."}, ["Port 80"])
    convert(source, "openclaw")
    make_store(source, {"db": "Postgres 16."}, ["Port 80", "Nap at noon"])
    (source / "ci.md").unlink()
    counts = convert(source, "openclaw", prune=True).counts
    assert counts == {"updated": 1, "present": 1, "added": 1, "pruned": 1}
    assert {"Postgres 16.", "Port 80", "Nap at noon"} <= set(texts("openclaw"))
    assert host.read_text("utf-8") == "x" * 19_999


def test_the_limits_follow_the_settings_and_the_other_files(workspace):
    write(workspace / "../openclaw.json", "{agents: {defaults: {bootstrapTotalMaxChars: 5000,},},}")
    write(workspace / "USER.md", "x" * 4400)
    write(workspace / "SOUL.md", "x" * 900)
    before = (workspace / "MEMORY.md").read_bytes()
    assert outcomes(convert([FACT], "openclaw")) == ["added"]
    assert (workspace / "MEMORY.md").read_bytes() == before
    assert [one.fullness for one in memport.scan().stores] == [1.1]
    [finding] = memport.check("openclaw").findings
    assert (finding.code, "400 characters" in finding.message) == ("past-the-cut", True)


@pytest.mark.parametrize("seeded", [(), ("BOOTSTRAP.md", "SOUL.md", "USER.md")])
@pytest.mark.parametrize("is_named", [False, True])
def test_a_new_workspace_is_left_for_its_first_run(home, seeded, is_named):
    folder = home / ".openclaw/workspace"
    for name in seeded:
        write(folder / name, "# Title\n")
    plan = convert([FACT], "openclaw", folder if is_named else None)
    assert (outcomes(plan), plan.changes) == (["held"], [])
    assert "first run" in plan.results[0].reason


def test_a_correction_comes_back_to_where_openclaw_wrote_the_text(workspace, home):
    write(workspace / "memory/bees.md", "---\ntags: [a]\n---\n\nThey swarm in May.\n")
    write(workspace / "memory/2026-08-02.md", "1. Smoke the hive.\n2. Wait for two minutes.\n")
    convert("openclaw", "claude-code", home / "claude")
    expected = tree(workspace)
    for old, new in [
        (b"9 metres", b"10 metres"),
        (b"was jarred", b"was jarred late"),
        (b"in May", b"in June"),
        (b"two minutes", b"ten minutes"),
    ]:
        expected = {name: data.replace(old, new) for name, data in expected.items()}
        for name, data in tree(home / "claude", ledger=False).items():
            write(home / "claude" / name, data.replace(old, new))
    assert convert(home / "claude", "openclaw").counts["updated"] == 4
    assert tree(workspace, ledger=False) == expected


def test_copies_are_still_known_after_openclaw_has_rewritten_the_file(workspace, home):
    source = make_store(home / "claude", {}, ["The API is on port 80", "Nap at noon"])
    convert(source, "openclaw")
    write(workspace / "MEMORY.md", "- The API is on port 80\n- Nap at noon\n- Its own.\n")
    make_store(source, {}, ["The API is on port 81"])
    convert(source, "openclaw", prune=True)
    assert texts(workspace / "MEMORY.md") == ["The API is on port 81", "Its own."]


def test_forget_takes_a_status_along_and_reaches_dreams(workspace):
    run("forget", "Call me Skipper", "-y")
    assert "Keep replies short." in texts("openclaw")
    assert "2026-08-01.md:7" in run("find", "half seen").out
    run("forget", "half seen", "-y")
    assert b"half seen" not in (workspace / "memory/2026-08-01.md").read_bytes()
    assert "Honey was jarred." in texts("openclaw")


@pytest.mark.parametrize(
    ("variables", "config", "place"),
    [
        ({"OPENCLAW_PROFILE": "work"}, "", ".openclaw-work/workspace"),
        ({"OPENCLAW_STATE_DIR": "~/state"}, "", "state/workspace"),
        ({"OPENCLAW_WORKSPACE_DIR": "~/desk"}, "", "desk"),
        ({}, "{agents: {defaults: {workspace: '~/desk'}}} // Mine.", "desk"),
        ({"DESK": "desk"}, "{agents: {defaults: {workspace: '~/${DESK}/a'}}}", "desk/a"),
        ({}, "{env: {vars: {D: 'b'}}, agents: {defaults: {workspace: '~/${D}'}}}", "b"),
        ({}, "{env: {SHED: 'b'}, agents: {defaults: {workspace: '~/${SHED}'}}}", "my shed"),
        ({"D": "b"}, "{agents: {defaults: {workspace: '~/$${D}/${UNSET}'}}}", "${D}/${UNSET}"),
        ({}, "{agents: {entries: {ops: {}, main: {}}}}", ".openclaw/workspace-main"),
        ({}, "{agents: {list: [{id: 'a'}, {id: 'b', default: true, workspace: '~/b'}]}}", "b"),
    ],
)
def test_the_default_agents_workspace_is_found(home, monkeypatch, variables, config, place):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    write(home / ".openclaw/openclaw.json", config)
    write(home / ".openclaw/.env", "A=1\nexport SHED='my shed' # Mine.\n")
    write(home / place / "MEMORY.md", "- Here.\n")
    assert texts("openclaw") == ["Here."]


def test_broken_settings_stop_a_write(workspace):
    write(workspace / "../openclaw.json", "{agents: ")
    with pytest.raises(memport.TargetError, match="not valid JSON5"):
        convert([FACT], "openclaw")


def test_every_profile_and_agent_comes_back_from_a_backup(workspace, home):
    write(home / ".openclaw/workspace-ops/MEMORY.md", "- Pagers ring.\n")
    write(home / ".openclaw-work/workspace/MEMORY.md", "- Bills go out.\n")
    convert([FACT], "openclaw")
    assert {one.agent for one in memport.scan().stores} == {None, "ops", "work"}
    before, snapshot = tree(home), memport.backup().snapshot
    shutil.rmtree(home / ".openclaw")
    shutil.rmtree(home / ".openclaw-work")
    run("restore", snapshot, "-y")
    assert tree(home) == before


def test_a_sync_drops_what_openclaw_supersedes(workspace, home):
    run("sync", "add", "openclaw", "--to", "memory-tool", "-o", home / "out")
    run("sync", "-y")
    edit(workspace / "USER.md", "status: active", "status: superseded")
    write(workspace / "memory/2026-08-03.md", "- A queen hatched.\n")
    run("sync", "-y")
    assert "A queen hatched." in texts(home / "out")
    assert "Give depths in metres." not in texts(home / "out")


@pytest.mark.parametrize("name", ["MEMORY.md", "MEMORY (1).md"])
def test_what_the_nightly_run_consolidates_is_read_without_its_marks(home, name):
    marker = "<!-- openclaw-memory-lineage:a -->\n<!-- openclaw-memory-promotion:b -->"
    text = f"## Consolidated Memory (2026-08-02)\n\n{marker}\n- Nine hives.{SOURCED}\n"
    file = write(home / name, text + "- Source: api.py#L1-L4\n- See Source: api.py#L1-L4\n")
    assert [(one.text, one.saved, one.topic) for one in memport.read(file).entries] == [
        ("Nine hives.", "2026-07-04", ()),
        ("Source: api.py#L1-L4", None, ()),
        ("See Source: api.py#L1-L4", None, ()),
    ]


@pytest.mark.parametrize("marks", [HINTS, SCORED, SOURCED])
@pytest.mark.parametrize("keeps_markers", [True, False])
def test_marks_on_a_copy_are_no_edit(workspace, home, marks, keeps_markers):
    notes = {"db": "Postgres 15.", "ship": "## Steps\n\nTag it."}
    source = make_store(home / "claude", notes, ["The API is on port 80", "Nap at noon"])
    run("sync", "add", source, "--to", "openclaw", "--both-ways")
    run("sync", "-y")
    host, before = workspace / "MEMORY.md", tree(source, ledger=False)
    for end in ("port 80", "at noon", "Postgres 15."):
        edit(host, end, end + marks)
    for marker in () if keeps_markers else ("begin", "end"):
        edit(host, f"<!-- memport:{marker} -->\n", "")
    run("sync", "-y")
    assert tree(source, ledger=False) == before
    edit(source / "db.md", "15", "16")
    edit(source / "MEMORY.md", "port 80", "port 81")
    edit(source / "MEMORY.md", "- Nap at noon\n", "")
    run("sync", "-y")
    after = host.read_text("utf-8")
    wanted = ["port 81", "Postgres 16", "memport:begin", "memport:end", "9 metres"]
    assert [after.count(words) for words in wanted] == [1] * 5
    assert [words for words in ("port 80", "Postgres 15", "Nap") if words in after] == []


@pytest.mark.parametrize("marks", [SCORED, SOURCED, " <!-- project: example.invalid/tides -->"])
def test_a_correction_comes_back_to_a_line_with_marks_and_leaves_them(workspace, home, marks):
    host = write(workspace / "MEMORY.md", f"* The ketch is 9 metres long.{marks}\n")
    convert("openclaw", "hermes")
    edit(home / HERMES / "memories/MEMORY.md", "9 metres", "10 metres")
    assert convert("hermes", "openclaw").counts["updated"] == 1
    assert host.read_text("utf-8") == f"* The ketch is 10 metres long.{marks}\n"


def test_the_template_is_reported_once(workspace):
    assert run("list", workspace, "-v").err.count("OpenClaw's template") == 1


def test_nothing_is_written_where_openclaw_would_not_look(workspace):
    with pytest.raises(memport.TargetError, match="Name a workspace"):
        convert([FACT], "openclaw", workspace.parent)
    convert([FACT], "openclaw", workspace / "USER.md")
    assert FACT.text in texts(workspace / "MEMORY.md")


def test_scan_tells_a_profile_from_an_agent(home):
    for folder in ("/workspace-ops", "-work/workspace", "-work/workspace-bills"):
        write(home / f".openclaw{folder}/MEMORY.md", "- Pagers ring.\n")
    write(home / HERMES / "profiles/shed/memories/MEMORY.md", "Saws are sharp.")
    shown = run("scan").out
    for label in ("agent ops", "profile work", "profile work, agent bills", "profile shed"):
        assert f"user ({label})" in shown


@pytest.mark.parametrize("marks", [SCORED, SOURCED])
def test_a_promoted_fact_is_one_entry_and_is_corrected_in_both_files(workspace, home, marks):
    (workspace / "memory/2026-08-01.md").unlink()
    daily = write(workspace / "memory/2026-07-04.md", "## Bees\n\n- The apiary has nine hives.\n")
    convert("openclaw", "hermes")
    host = write(workspace / "MEMORY.md", f"- The apiary has nine hives.{marks}\n")
    found = [one for one in memport.read(workspace).entries if "hives" in one.text]
    assert [(one.origin.file, one.topic) for one in found] == [("MEMORY.md", ("Bees",))]
    assert set(outcomes(convert("openclaw", "hermes"))) == {"present"}
    edit(home / HERMES / "memories/MEMORY.md", "nine", "ten")
    convert("hermes", "openclaw")
    assert f"- The apiary has ten hives.{marks}\n" in host.read_text("utf-8")
    assert daily.read_text("utf-8") == "## Bees\n\n- The apiary has ten hives.\n"


def test_only_the_line_that_was_promoted_is_joined_to_its_copy(home):
    write(home / "w/MEMORY.md", f"- Needs paint.{SCORED.replace(':1-4', ':5-7')}\n")
    days = "## Ketch\n\n- Needs paint.\n\n## Dinghy\n\n- Needs paint.\n- Leaks.\n"
    write(home / "w/memory/2026-07-04.md", days)
    assert [(one.text, one.topic) for one in memport.read(home / "w").entries] == [
        ("Needs paint.", ("Dinghy",)),
        ("Needs paint.", ("Ketch",)),
        ("Leaks.", ("Dinghy",)),
    ]


def test_a_promoted_fact_with_no_room_for_its_correction_stays_in_both_files(workspace, home):
    write(workspace / "../openclaw.json", "{agents: {defaults: {bootstrapMaxChars: 100}}}")
    write(workspace / "MEMORY.md", f"- The ketch is 9 metres long.{SCORED}\n")
    write(workspace / "memory/2026-07-04.md", "- The ketch is 9 metres long.\n")
    convert("openclaw", "hermes")
    before = tree(workspace, ledger=False)
    edit(home / HERMES / "memories/MEMORY.md", "9 metres", "10 metres")
    assert convert("hermes", "openclaw").counts["held"] == 1
    assert tree(workspace, ledger=False) == before
