"""Additions, edits and deletions flow every way, and a conflict is the same everywhere."""

import re

import pytest

import memport
from tests.helpers import add_line, all_text, edit, forget, learn, note, rename, token, tree, write
from tests.machines.homes import carry, level, said


def same(homes):
    first, *others = (home.files() for home in homes)
    assert others == [first] * len(others)
    return first


def rival_in(home):
    [path] = home.store.glob("*.conflict-*.md")
    return path


def test_a_store_arrives_byte_for_byte_and_a_second_run_does_nothing(homes):
    assert sorted(same(homes)) == ["MEMORY.md", "deploy.md", "testing.md"]
    for home in homes:
        assert not home.sync(afresh=True).changes
        home.run("sync", "--check")


def test_each_machine_writes_only_its_own_files(homes):
    written = []
    for number, home in enumerate(homes):
        add_line(home.store, f"Fact {number}.")
        written += [one.path for one in home.sync().changes if "Dropbox" in one.path]
    assert len({path.partition("Dropbox")[2] for path in written}) == len(written) == 3


def test_changes_flow_whichever_machine_wrote_the_note_first(homes):
    ann, lee, work = homes
    edit(lee.store / "deploy.md", "Friday", "Monday")
    edit(lee.store / "MEMORY.md", "every ten minutes", "every five minutes")
    forget(work.store, "testing")
    learn(work.store, "units", "Use knots.")
    add_line(ann.store, "Charts come from the port.")
    level(*homes)
    text = "".join(same(homes).values())
    assert all(word in text for word in ("Monday", "five minutes", "knots", "Charts", "(units.md)"))
    assert not any(word in text for word in ("Friday", "ten minutes", "testing", "conflict"))


def test_an_index_keeps_its_shape(new_home):
    index = (
        "---\nkept: yes\n---\n\n# Memory index\n\nA paragraph\nof two lines.\n\n## Release\n\nSteps:\n\n"
        "1. Tag it\n2. Ship it\n   - twice\n\n### Keys\n\n| Key | Use |\n|---|---|\n| a | b |\n\n"
        "```sh\nmake ship\n```\n\n## Notes\n\n- [Deep](sub/deep.md) — below\n- none\n- none\n"
        "- [Design](docs/design.md) — in the repository\n"
    )
    ann, lee = new_home("ann").join().has_used(), new_home("lee").join()
    write(ann.store / "MEMORY.md", index)
    write(ann.store / "sub/deep.md", note("deep", "Far down."))
    write(ann.store / "unlisted.md", "No header.")
    level(ann, lee)
    assert same([ann, lee])["MEMORY.md"] == index
    edit(lee.store / "MEMORY.md", "## Release", "## Shipping")
    edit(lee.store / "MEMORY.md", "- none\n- none\n", "- none\n")
    level(lee, ann)
    assert same([ann, lee])["MEMORY.md"].count("- none") == 1
    assert "Release" not in ann.text()


def test_line_ends_stay_and_are_no_edit(homes):
    ann, lee, _ = homes
    for path in lee.store.glob("*.md"):
        write(path, path.read_bytes().replace(b"\n", b"\r\n"))
    edit(ann.store / "deploy.md", "Friday", "Monday")
    add_line(ann.store, "Charts come from the port.")
    level(lee, ann)
    assert {name: text.replace("\n", "\r\n") for name, text in ann.files().items()} == lee.files()


def test_an_edit_outlives_a_deletion_with_its_index_line(homes):
    ann, lee, _ = homes
    forget(ann.store, "deploy")
    edit(ann.store / "MEMORY.md", "- The feed is refreshed every ten minutes.\n", "")
    edit(lee.store / "deploy.md", "Friday", "Monday")
    edit(lee.store / "MEMORY.md", "ten minutes", "five minutes")
    ann.sync(), lee.sync()
    level(*homes)
    files = same(homes)
    assert "Monday" in files["deploy.md"]
    assert "(deploy.md)" in files["MEMORY.md"] and "five minutes" in files["MEMORY.md"]


@pytest.fixture
def conflict(homes):
    for home, day in zip(homes, ("Monday", "Sunday"), strict=False):
        edit(home.store / "deploy.md", "Friday", day)
        home.sync()
    level(*homes)
    return homes


def test_two_edits_are_one_conflict_everywhere(conflict):
    files = same(conflict)
    assert f"({rival_in(conflict[0]).name})" in files["MEMORY.md"]
    for home in conflict:
        assert "Monday" in home.text() and "Sunday" in home.text()
        assert home.findings().count("conflict") == 1
        assert home.sync().counts == {"conflict": 1}


@pytest.mark.parametrize("way", ["delete the rival", "delete the first", "move over", "keep both"])
def test_settling_on_one_machine_settles_all(conflict, way):
    work = conflict[2]
    rival, first = rival_in(work), work.store / "deploy.md"
    kept = (first if way == "delete the rival" else rival).read_text()
    if way == "keep both":
        rename(work.store, rival.stem, "weekend")
    elif way == "move over":
        rival.replace(first)
    else:
        (rival if way == "delete the rival" else first).unlink()
    level(work, *conflict[:2])
    files = same(conflict)
    assert files["weekend.md" if way == "keep both" else "deploy.md"] == kept
    assert len(files) == 3 + (way == "keep both")
    assert files["MEMORY.md"].count("(deploy.md)") == 1 and "conflict" not in work.text()


def test_settling_it_both_ways_at_once_loses_neither(conflict):
    ann, lee, _ = conflict
    rival_in(ann).unlink()
    forget(lee.store, "deploy")
    ann.sync(), lee.sync()
    level(*conflict)
    assert "Monday" in ann.text() and "Sunday" in ann.text()
    same(conflict)


def test_two_edits_of_a_fact_are_a_conflict_too(homes):
    for home, time in zip(homes, ("five", "two"), strict=False):
        edit(home.store / "MEMORY.md", "ten minutes", f"{time} minutes")
        home.sync()
    level(*homes)
    lines = same(homes)["MEMORY.md"].splitlines(keepends=True)
    assert [home.findings().count("conflict") for home in homes] == [1, 1, 1]
    [unmarked] = [line for line in lines if line.endswith("minutes.\n")]
    edit(homes[2].store / "MEMORY.md", unmarked, "")
    level(*homes)
    index = same(homes)["MEMORY.md"]
    assert index.count("minutes") == 1 and unmarked not in index and "conflict" not in index


def test_a_rename_and_an_edit_at_once_are_a_conflict(homes):
    ann, lee, _ = homes
    rename(ann.store, "deploy", "shipping")
    edit(lee.store / "deploy.md", "Friday", "Monday")
    ann.sync(), lee.sync()
    level(*homes)
    assert len(same(homes)) == 4 and "conflict" in ann.findings()


def test_the_same_edit_twice_is_no_conflict(homes):
    for home in homes:
        edit(home.store / "deploy.md", "Friday", "Monday")
        home.sync()
    level(*homes)
    assert len(same(homes)) == 3


def test_a_deleted_text_can_be_written_again(homes):
    ann, lee, _ = homes
    before = ann.files()
    forget(ann.store, "deploy")
    level(*homes)
    for name, text in before.items():
        write(lee.store / name, text)
    level(*homes)
    assert same(homes) == before


@pytest.fixture
def secret(homes):
    learn(homes[0].store, "ci", f"The runner is in Leeds.\n\nIts token is {token()} for now.")
    add_line(homes[0].store, f"The feed takes {token(1)} as its key.")
    level(*homes)
    return homes


def test_secrets_are_masked_in_the_folder_and_stay_at_home(secret):
    ann, lee, _ = secret
    edit(lee.store / "ci.md", "Leeds", "Hull")
    edit(lee.store / "MEMORY.md", "as its key", "as its only key")
    level(*secret)
    assert f"Hull.\n\nIts token is {token()} for" in ann.text()
    assert f"{token(1)} as its only key" in ann.text()
    assert "ghp_" not in all_text(ann.folder) + lee.text()


def test_a_masked_copy_never_replaces_the_secret(secret):
    ann, lee, _ = secret
    edit(lee.store / "ci.md", "Its token is", "It signs in with")
    level(*secret, rounds=3)
    assert ann.files().keys() == lee.files().keys() and "conflict" in lee.findings()
    for _ in range(2):
        [masked] = [path for path in lee.store.glob("ci*") if "token is" in path.read_text()]
        masked.unlink()
        level(lee, ann)
        assert token() in ann.text() and "signs in" in ann.text()
    [edited] = [path for path in ann.store.glob("ci*") if "signs in" in path.read_text()]
    edited.unlink()
    level(*secret)
    assert token() in ann.files()["ci.md"] and "conflict" not in lee.findings()


def test_a_secret_that_another_line_announces_stays_at_home(homes):
    ann, lee, _ = homes
    codes = "\nRecovery codes:\n\n- 4821-9934\n- 7712-0043\n"
    write(ann.store / "MEMORY.md", ann.files()["MEMORY.md"] + codes)
    add_line(lee.store, "Charts come from the port.")
    level(*homes)
    assert codes in ann.text() and "Charts" in ann.text()
    assert "4821" not in all_text(ann.folder)


def test_removing_most_of_a_store_is_guarded(homes):
    ann, lee, _ = homes
    for number in range(8):
        learn(ann.store, f"note{number}", f"Text {number}.")
    level(*homes)
    for path in ann.store.glob("*.md"):
        path.unlink()
    ann.sync(), carry(ann, lee)
    before = lee.files()
    lee.run("sync", "--yes", status=1)
    assert lee.files() == before
    lee.run("sync", "--yes", "--force")
    assert lee.files() == {}


def test_emptying_most_notes_is_guarded(homes):
    ann, lee, _ = homes
    for number in range(8):
        learn(ann.store, f"note{number}", f"Text {number}.")
    level(*homes)
    for path in ann.store.glob("note*.md"):
        path.write_bytes(b"")
    ann.sync(), carry(ann, lee)
    before = lee.files()
    lee.run("sync", "--yes", status=1)
    assert lee.files() == before


def test_one_undo_takes_a_sync_back(homes):
    ann, lee, _ = homes
    edit(ann.store / "deploy.md", "Friday", "Monday")
    ann.sync(), carry(ann, lee)
    before = tree(lee.path)
    lee.sync()
    memport.undo()
    assert tree(lee.path) == before
    assert "conflict" not in said(lee.sync()) and "Monday" in lee.text()


def test_a_copy_from_elsewhere_is_no_edit_of_a_fact_that_codex_has_lost(homes):
    ann = homes[0].has_used()
    ann.run("sync", "add", "claude-code", "--to", "codex", "--each-project", "--both-ways")
    group = f"# Task Group: tides\n\napplies_to: cwd={ann.project}\n\n## Reusable knowledge\n\n"
    own = write(ann.path / ".codex/memories/MEMORY.md", f"{group}- The night job runs at two.\n")
    ann.sync()
    [file] = ann.store.glob("*reusable*")
    write(file, file.read_text("utf-8") + "- The night job runs on the big server.\n")
    ann.sync()
    write(own, group)
    ann.sync()
    assert "at two" not in ann.text() and "big server" in ann.text()


@pytest.fixture
def headed(homes):
    index = homes[0].files()["MEMORY.md"]
    write(homes[0].store / "MEMORY.md", index.replace("- [", "## Old\n\n- [", 1))
    level(*homes)
    return homes


@pytest.mark.parametrize("knows_first", [False, True])
def test_a_renamed_heading_gives_way_to_edits_and_deletions(headed, knows_first):
    ann, lee, _ = headed
    forget(lee.store, "testing")
    edit(lee.store / "deploy.md", "Friday", "Monday")
    edit(lee.store / "MEMORY.md", "ten minutes", "five minutes")
    lee.sync()
    if knows_first:
        carry(lee, ann)
    edit(ann.store / "MEMORY.md", "## Old", "## Newer")
    ann.sync()
    edit(ann.store / "MEMORY.md", "## Newer", "## Newest")
    level(*headed)
    text = ann.text()
    assert sorted(same(headed)) == ["MEMORY.md", "deploy.md"]
    assert all(word in text for word in ("Monday", "five minutes", "## Newest", "chart datum"))
    assert not any(word in text for word in ("Friday", "ten minutes", "testing", "conflict"))


def test_a_heading_renamed_on_two_machines_is_no_conflict(headed):
    for home, name in zip(headed, ("Ann's", "Lee's"), strict=False):
        edit(home.store / "MEMORY.md", "## Old", f"## {name}")
        home.sync()
    level(*headed)
    for home in headed:
        assert len(home.files()) == 3 and "conflict" not in home.text()
        assert home.text().count("chart datum") == home.text().count("(deploy.md)") == 1


@pytest.mark.parametrize("day", ["Friday", "Sunday", "Tuesday"])
@pytest.mark.parametrize("is_carried", [False, True])
def test_what_was_sent_before_an_undo_is_no_rival(homes, day, is_carried):
    ann, lee, _ = homes
    for old, new in (("Friday", "Monday"), ("Monday", "Sunday")):
        edit(ann.store / "deploy.md", old, new)
        learn(ann.store, new.lower(), "For a day.")
        ann.sync()
        if is_carried:
            carry(ann, lee), lee.sync(), carry(lee, ann)
    ann.enter()
    memport.undo(), memport.undo()
    edit(ann.store / "deploy.md", "Sunday", day)
    forget(ann.store, "monday")
    level(*homes)
    files = same(homes)
    assert sorted(files) == ["MEMORY.md", "deploy.md", "sunday.md", "testing.md"]
    assert day in files["deploy.md"]


def test_an_undone_first_sync_leaves_no_rival_and_deletes_nothing(new_home):
    ann, lee = new_home("ann").join(), new_home("lee").join()
    learn(ann.store, "port", "It is 80."), learn(ann.store, "units", "Use knots.")
    level(ann, lee, rounds=1)
    ann.enter()
    memport.undo()
    edit(ann.store / "port.md", "80", "81")
    forget(ann.store, "units")
    level(ann, lee)
    assert sorted(same([ann, lee])) == ["MEMORY.md", "port.md", "units.md"]


def test_only_the_machine_with_a_secret_is_told_of_it(secret):
    ann, lee, _ = secret
    edit(lee.store / "ci.md", "Leeds", "Hull")
    assert "secret" not in lee.run("sync", "--yes").err
    level(*secret)
    edit(ann.store / "ci.md", "Hull", "York")
    report = ann.run("sync", "--yes").err
    assert "a secret stays here" in report and "--keep-secrets" not in report


def test_sync_says_how_to_settle_a_conflict(conflict):
    assert "delete the version" in conflict[0].run("sync", "--yes", status=None).err
    assert "--prefer is only for" in said(conflict[0].sync(prefer="source"))


def test_editing_two_rivals_at_once_does_not_bring_back_the_third(homes):
    ann, lee, _ = homes
    for home, length in zip(homes, ("two", "five", "nine"), strict=True):
        edit(home.store / "MEMORY.md", "ten minutes", f"{length} minutes")
        home.sync()
    level(*homes)
    edit(ann.store / "MEMORY.md", "two minutes", "three minutes")
    edit(ann.store / "MEMORY.md", "five minutes", "six minutes")
    ann.sync()
    edit(lee.store / "MEMORY.md", "nine minutes", "eight minutes")
    level(*homes)
    index = same(homes)["MEMORY.md"]
    assert sorted(re.findall(r"(\w+) minutes", index)) == ["eight", "six", "three"]
    assert index.count("(conflict between machines)") == 2
