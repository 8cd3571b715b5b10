"""What is forgotten on one machine stays gone on the others, and in their other assistants."""

import pytest

from tests.helpers import add_line, all_text, convert, edit, learn, token, write
from tests.machines.homes import level

NOTE = "The van is booked.\n\nThe new flat is at 4 Zebra\nLane, by the park.\n\nPack early."


@pytest.fixture
def told(homes):
    for home in homes:
        home.has_used().run("sync", "add", "claude-code", "--to", "codex", "--each-project", "--both-ways")  # fmt: skip
    learn(homes[0].store, "moving", f"{NOTE}\n\nThe firm's token is {token()}")
    add_line(homes[0].store, "Parcels go to Zebra Lane.")
    level(*homes)
    assert "Zebra" in all_text(homes[2].path / ".codex")
    return homes


def is_gone(*homes):
    return not any("zebra" in all_text(home.path).lower() for home in homes)


def test_it_leaves_every_machine_and_the_folder(told):
    ann, lee, work = told
    lee.run("forget", "zebra lane", "--yes")
    level(lee, ann, work)
    assert is_gone(*told)
    assert lee.files() == work.files() and "Pack early" in work.text()
    assert token() in ann.text() and "conflict" not in ann.text()


@pytest.mark.parametrize("has_synced", [True, False])
@pytest.mark.parametrize("edited", ["Pack early", "by the park"])
def test_an_edit_by_a_machine_that_was_away_does_not_bring_it_back(told, edited, has_synced):
    ann, lee, away = told
    edit(away.store / "moving.md", edited, "Take the bikes")
    edit(away.store / "MEMORY.md", "Parcels go", "Big parcels go")
    if has_synced:
        away.sync()
    ann.run("forget", "zebra lane", "--yes")
    level(ann, lee)
    level(ann, away, lee)
    assert is_gone(*told)
    assert ("Take the bikes" in ann.text()) == (edited == "Pack early")


def test_another_machine_keeps_it_out_of_later_runs(told):
    ann, lee, _ = told
    ann.run("forget", "zebra lane", "--yes")
    level(ann, lee)
    lee.enter()
    reply = write(lee.path.with_name("reply.txt"), "- Cycles along Zebra Lane\n- Likes tea\n")
    convert(reply, "claude-code", project=lee.project)
    assert "tea" in lee.text() and "Zebra" not in lee.text()


def test_a_text_that_another_machine_had_by_itself_is_erased_when_it_arrives(told):
    ann, lee, work = told
    learn(lee.store, "otter-cottage", "The keys are with the porter.\n\nIt is Otter Cottage.")
    add_line(ann.store, "We stay at Otter Cottage.")
    ann.run("forget", "otter cottage", "--yes")
    level(lee, ann, work, rounds=3)
    assert not any("otter" in (home.text() + all_text(home.folder)).lower() for home in told)
    assert "Otter" not in all_text(lee.path)
    assert "porter" in work.text()
