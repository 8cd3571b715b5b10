"""A check-up's problems, each with fixes that touch nothing else."""

import pytest

import memport
from memport.app.checkup.problems import check_up
from memport.app.entries.overview import GoneError, overview
from memport.app.sync import routes
from memport.app.sync.choices import choices
from memport.app.sync.manage import plan_new_route, plan_without_route
from memport.machine import Machine
from tests.helpers import (
    add_line,
    all_text,
    edit,
    learn,
    make_store,
    note,
    run,
    store_of,
    texts,
    token,
    write,
)
from tests.machines.homes import Home, level

NOTES = {"deploy": "Deploy from the main branch on Monday.", "testing": "Test against the harbour."}
FACTS = ["The feed is refreshed every ten minutes.", "Heights are in metres above chart datum."]


def codes():
    return [problem.code for problem in check_up(overview())]


def fix(remedy, words=""):
    problems = check_up(overview())
    problem = next(
        one
        for one in problems
        if remedy in one.fixes and words in "".join(side.text for side in one.sides)
    )
    memport.apply(problem.fixes[remedy](), replan=False)


def sync():
    return memport.apply(memport.sync())


def edit_everywhere(folder, old, new):
    for file in folder.rglob("*.md"):
        write(file, file.read_text("utf-8").replace(old, new))


def test_problems_come_worst_first_and_each_fix_mends_only_its_own(project):
    store = make_store(store_of(project), NOTES, [*FACTS, FACTS[1].replace("are", "are all")])
    write(store / "stray.md", note("stray", "Nothing points here."))
    add_line(store, "[Gone](gone.md) — no such file")
    learn(store, "key", f"CI uses {token()} to push.", description=f"Token {token(2)}")
    left = ["secret", "unlisted", "dangling", "repeat"]
    for remedy in ("mask", "mend", "remove", "keep-second"):
        assert codes() == left
        fix(remedy)
        left.pop(0)
    assert run("check").status == 0
    assert token() not in all_text(store)
    assert token(2) not in all_text(store)
    assert FACTS[1] not in texts(store)
    assert len(texts(store)) == 6


@pytest.mark.parametrize("top", ["", "# Memory\n\n## Tides\n\n", "## Tides\n\n### Gauges\n"])
def test_an_index_that_is_too_long_is_shortened_and_loses_nothing(project, top):
    store = make_store(store_of(project), {f"n{n}": f"Note {n}." for n in range(230)}, FACTS)
    write(store / "MEMORY.md", top + (store / "MEMORY.md").read_text("utf-8"))

    edit(store / "MEMORY.md", "- [N176]", "\n## Later\n\n- [N176]")

    def held():
        return {(one.text, one.title, one.hook, one.topic) for one in memport.read(store).entries}

    before = held()
    assert codes() == ["past-the-cut"]
    fix("make-room")
    assert run("check").status == 0
    assert held() == before
    assert len((store / "MEMORY.md").read_text("utf-8").splitlines()) < 200


@pytest.mark.parametrize("both_ways", [[], ["--both-ways"]])
@pytest.mark.parametrize("remedy", ["keep-first", "keep-second"])
@pytest.mark.parametrize(("word", "other"), [("Monday", "ten"), ("ten", "Monday")])
def test_one_conflict_between_assistants_is_settled(project, home, both_ways, remedy, word, other):
    store = make_store(store_of(project), NOTES, FACTS)
    run("sync", "add", "claude-code", "--to", "codex", *both_ways)
    sync()
    for folder, mark in ((store, "here"), (home / ".codex", "there")):
        for old in (" Monday", " ten"):
            edit_everywhere(folder, old, f"{old} {mark}")
    sync()
    assert codes() == ["conflict", "conflict"]
    [problem] = [one for one in check_up(overview()) if f" {word} " in one.sides[0].text]
    kept, dropped = (side.text for side in problem.sides[:: 1 if remedy == "keep-first" else -1])
    fix(remedy, kept)
    sync()
    [left] = check_up(overview())
    assert f" {other} " in left.sides[0].text
    for name in ("codex", "claude-code") if both_ways else ("codex",):
        assert kept in texts(name)
        assert dropped not in texts(name)


@pytest.mark.parametrize("remedy", ["keep-first", "keep-second"])
def test_conflicts_between_machines_are_settled_on_both(monkeypatch, tmp_path, remedy):
    homes = [Home(monkeypatch, tmp_path / name).join() for name in ("ann", "lee")]
    make_store(homes[0].store, NOTES, FACTS)
    level(*homes)
    for one, day, minutes in zip(homes, ("Tuesday", "Friday"), ("five", "two"), strict=True):
        edit(one.store / "deploy.md", "Monday", day)
        edit(one.store / "MEMORY.md", "every ten", f"every {minutes}")
    level(*homes)
    homes[0].enter()
    kept = [problem.sides[remedy == "keep-second"].text for problem in check_up(overview())]
    for left in (1, 0):
        fix(remedy)
        assert codes() == ["conflict"] * left
    level(*homes)
    for one in homes:
        assert sorted(texts(one.store)) == sorted([*kept, NOTES["testing"], FACTS[1]])
        assert one.findings() == []


@pytest.mark.parametrize(("remedy", "kept"), [("keep-first", "tabs"), ("keep-second", "spaces")])
def test_a_file_and_its_restored_version(project, remedy, kept):
    file = write(project / "AGENTS.md", "Use tabs.\n")
    beside = write(project / "AGENTS.md.restored", "Use spaces.\n")
    fix(remedy)
    assert (file.read_text("utf-8"), beside.exists()) == (f"Use {kept}.\n", False)


def test_advice_about_a_persons_own_file_is_followed_only_when_chosen(project):
    write(project / "AGENTS.md", "Use tabs.\n")
    host = write(project / "CLAUDE.md", "Be brief.\r\n")
    rule = write(project / ".claude/rules/go.md", '---\nglobs: "*.go"\n---\n\nRun vet.\n')
    assert not memport.check().fix().changes
    for left in (["ignored-key"], []):
        fix("follow-advice")
        assert codes() == left
    assert host.read_bytes() == b"Be brief.\r\n\r\n@AGENTS.md\r\n"
    assert rule.read_text("utf-8") == '---\npaths: "*.go"\n---\n\nRun vet.\n'


def test_a_repeat_is_not_removed_once_the_other_has_gone(project):
    store = make_store(store_of(project), {}, [FACTS[1], FACTS[1].replace("are", "are all")])
    problems = check_up(overview())
    plan = problems[0].fixes["keep-first"]()
    edit(store / "MEMORY.md", f"- {FACTS[1]}\n", "")
    with pytest.raises(GoneError):
        memport.apply(plan, replan=False)


def test_routes_are_added_and_removed_as_plans(home, project):
    machine = Machine.current()
    (home / "Dropbox").mkdir()
    offered = choices(machine)
    plan = plan_new_route(offered.through_folder(*offered.folders), machine)
    assert not (home / "Dropbox/memport").exists()
    memport.apply(plan)
    assert (home / "Dropbox/memport").is_dir()
    route = offered.between_assistants("claude-code", "codex", *offered.projects, both_ways=True)
    memport.apply(plan_new_route(route, machine))
    folder, between = routes.load(machine)
    assert (folder.folder, between.project) == ("~/Dropbox/memport", "~/tides")
    memport.apply(plan_without_route(routes.id_of(folder), machine))
    assert routes.load(machine) == [between]
    memport.undo()
    assert routes.load(machine) == [folder, between]
    with pytest.raises(memport.UsageError):
        offered.through_folder(str(home))
    with pytest.raises(memport.UsageError):
        offered.between_assistants(str(project), "codex", "every", both_ways=False)
