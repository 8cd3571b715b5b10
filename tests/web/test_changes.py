"""Every write is shown first, is made as it was shown, and can be undone from the page."""

import pytest
from flask import url_for

import memport
from memport.web import changes
from tests.helpers import add_line, convert, make_store, store_of, texts, token, tree
from tests.web.visitor import Visitor


@pytest.fixture
def store(project):
    return make_store(store_of(project), {"units": "Depths are in metres."})


@pytest.fixture
def visitor(store, tmp_path):
    """The app has one more page, which proposes to add a fact."""
    visitor = Visitor(tmp_path / "uploads")

    @visitor.app.get("/add/<text>")
    def add(text):
        memory = memport.Memory([memport.Entry(text)])
        return changes.propose(
            changes.Proposal(
                "Add a fact", lambda: memport.plan(memory, "claude-code"), url_for("move.index")
            )
        )

    return visitor.enter()


def test_a_write_is_shown_then_made_then_undone(visitor, store):
    before = tree(store)
    visitor.get("/add/Tides turn twice a day")
    assert any("Tides turn twice a day" in line.text for line in visitor.page.select("ins"))
    assert tree(store) == before
    visitor.press("Make these changes")
    assert "Tides turn twice a day" in texts(store)
    visitor.press("Undo: Add a fact")
    assert (visitor.messages, tree(store)) == (["Undone: Add a fact."], before)
    assert not visitor.page.select(".undo")


def test_a_file_that_changed_since_it_was_shown_is_shown_again(visitor, store):
    visitor.get("/add/Tides turn twice a day")
    add_line(store, "Learned meanwhile")
    edited = tree(store)
    visitor.press("Make these changes")
    assert "nothing was written" in visitor.messages[0]
    assert tree(store) == edited
    visitor.press("Make these changes")
    assert {"Tides turn twice a day", "Learned meanwhile"} <= set(texts(store))


def test_a_second_yes_writes_nothing(visitor, store):
    visitor.get("/add/Tides turn twice a day")
    address = visitor.address
    visitor.press("Make these changes")
    visitor.press("Undo")
    visitor.post(address)
    assert "Tides turn twice a day" not in texts(store)


def test_undo_takes_back_no_run_but_the_one_that_it_names(visitor, store):
    visitor.get("/add/Tides turn twice a day")
    visitor.press("Make these changes")
    convert([memport.Entry("Made in a terminal")], "claude-code")
    after = tree(store)
    visitor.press("Undo: Add a fact")
    assert "nothing was undone" in visitor.messages[0]
    assert tree(store) == after


def test_the_diff_shows_no_secret(visitor, store):
    add_line(store, f"The deploy token is {token()}")
    visitor.get("/add/Tides turn twice a day")
    assert "The deploy token is" in visitor.text
    assert token() not in visitor.response.text
