"""What is forgotten on one machine stays gone on the others, and in their other assistants."""

import pytest

import memport
from memport.app.entries.forget import forget_entry
from memport.app.entries.overview import overview
from tests.helpers import add_line, all_text, convert, edit, learn, texts, token, write
from tests.machines.homes import carry, level, said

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


NEW = "The Zebra Lane fair opens in May."


@pytest.fixture
def forgotten(told):
    told[0].run("forget", "zebra lane", "--yes")
    level(*told)
    return told


@pytest.mark.parametrize("writer", [0, 1])
@pytest.mark.parametrize(
    "add",
    [
        lambda store: add_line(store, NEW),
        lambda store: learn(store, "fair", NEW),
        lambda store: learn(store, "fair", f"{NEW}\n\nBring coins."),
        lambda store: learn(store, "zebra-lane", f"{NEW}\n\nBring coins."),
        lambda store: edit(store / "moving.md", "Pack early.", f"Pack early.\n\n{NEW}"),
    ],
)
def test_new_words_with_the_text_stay_where_they_were_written(forgotten, add, writer):
    home, others = forgotten[writer], [one for one in forgotten if one is not forgotten[writer]]
    add(home.store)
    written = home.files()
    assert "stay on this machine" in said(home.sync())
    add_line(others[0].store, "Tea is at four.")
    level(*forgotten)
    assert NEW in home.text() and "Tea is at four." in home.text()
    assert home.files().keys() == written.keys()
    assert "zebra" not in all_text(home.folder).lower() + others[0].text().lower()
    assert home.sync(afresh=True).changes == []


@pytest.mark.parametrize("is_deleted", [True, False])
def test_a_machine_that_never_had_the_new_words_cannot_remove_them(forgotten, is_deleted):
    ann, lee, _ = forgotten
    learn(lee.store, "fair", f"{NEW}\n\nBring coins.")
    level(lee, ann)
    if is_deleted:
        (ann.store / "fair.md").unlink()
    else:
        edit(ann.store / "fair.md", "coins", "cards")
    level(ann, lee)
    assert NEW in lee.text() and NEW not in ann.text()
    assert is_deleted or "Bring cards" in lee.text()


def test_a_machine_that_was_away_keeps_its_new_words_and_hears_what_is_cut(told):
    ann, lee, _ = told
    ann.run("forget", "zebra lane", "--yes")
    ann.sync()
    carry(ann, lee)
    add_line(lee.store, NEW)
    assert "moving.md: a forgotten text is taken out" in said(lee.sync())
    assert NEW in lee.text() and "Parcels" not in lee.text()


def test_it_reaches_a_project_that_is_only_on_another_machine(homes):
    ann, lee, _ = homes
    (only := lee.path / "only").mkdir()
    lee.has_used(lee.project, only)
    learn(lee.store_of(only), "moving", NOTE)
    level(lee, ann)
    ann.enter()
    assert [hit.format for hit in memport.find("zebra lane").hits] == ["folder"]
    assert "until that machine syncs" in ann.run("forget", "zebra lane", "--yes").err
    level(ann, lee)
    left = all_text(lee.store_of(only))
    assert "Zebra" not in left + all_text(ann.folder) and "Pack early" in left


@pytest.mark.parametrize("first", [0, 1])
def test_after_a_purge_no_sync_or_undo_brings_it_back(told, first):
    ann, lee, work = told
    ann.run("forget", "zebra lane", "--purge", "--yes")
    carry(ann, lee, work)
    told[first].sync()
    level(*told)
    assert lee.files() == work.files() and "Pack early" in lee.text()
    assert token() in ann.text() and "conflict" not in ann.text()
    assert not any(b"Zebra" in one.read_bytes() for one in ann.path.rglob("*") if one.is_file())
    ann.run("undo", "--yes")
    assert "Zebra" not in all_text(ann.folder)


def test_a_forgotten_entry_does_not_come_from_a_machine_that_joins_later(homes, new_home):
    ann, late = homes[0], new_home("home/late")
    for home in (ann, late):
        add_line(home.store, "Uses Go")
        learn(home.store, "editor", "Uses Vim")
    add_line(ann.has_used().store, "Uses Google Docs, and Uses Vimeo.")
    for text in ("Uses Go", "Uses Vim"):
        key = next(key for key, one in overview().entries.items() if one.entry.text == text)
        memport.apply(forget_entry(overview(), key))
    level(late.join(), *homes)
    for home in homes:
        assert [one for one in texts(home.store) if "Uses" in one] == [
            "Uses Google Docs, and Uses Vimeo."
        ]
