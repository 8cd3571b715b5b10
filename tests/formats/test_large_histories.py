"""A history of many chats is cut into parts before it is parsed, and no cut may lose a memory."""

import json
import zipfile
from pathlib import Path

import pytest

import memport

CHATS = 120
TALK = 'Code has {"title": "x", "create_time": 1}, and ]} too. ' * 300


def chat(number, **more):
    said = {"recipient": "all", "content": {"content_type": "text", "parts": [TALK]}}
    saved = {"recipient": "bio", "content": {"parts": [f"Owns {number} kites"]}}
    mapping = {"a": {"message": said}, "b": {"message": saved}}
    return {"title": 'A "chat"', "create_time": 1.7e9 + number, "mapping": mapping, **more}


def read(text):
    Path("conversations.json").write_bytes(text.encode(errors="surrogateescape"))
    return memport.read("conversations.json")


def with_later(change):
    return [change(number) if number > CHATS / 2 else chat(number) for number in range(CHATS)]


HISTORIES = {
    "compact": lambda: json.dumps(with_later(chat), separators=(",", ":")),
    "indented, with a BOM and CRLF": lambda: (
        "\ufeff" + json.dumps(with_later(chat), indent=2).replace("\n", "\r\n")
    ),
    "an inner object starts as a chat does": lambda: json.dumps(
        with_later(lambda number: chat(number, results=[chat(-1), chat(-2)]))
    ),
    "the keys change their order": lambda: json.dumps(
        with_later(lambda number: dict(reversed(chat(number).items())))
    ),
    "one chat is very large": lambda: json.dumps(
        with_later(lambda number: chat(number, file="x" * 5_000_000 * (number == 100)))
    ),
}


@pytest.mark.parametrize("name", HISTORIES)
def test_every_memory_is_read(name):
    memory = read(HISTORIES[name]())
    assert [entry.text for entry in memory.entries] == [f"Owns {n} kites" for n in range(CHATS)]
    assert [notice.code for notice in memory.notices] == ["stale"]


def test_a_chat_of_an_unknown_shape_is_named_once_and_by_its_place():
    chats = with_later(lambda number: chat(number, results=[chat(-1), chat(-2)]))
    chats[3]["mapping"] = chats[99]["mapping"] = None
    said = [notice.message.split(" is ")[0] for notice in read(json.dumps(chats)).notices]
    assert said[:-1] == ["chat 4", "chat 100"]


@pytest.mark.parametrize("place", [0, 3])
def test_a_chat_of_an_unknown_shape_costs_none_of_its_neighbours(place):
    chats = with_later(chat)
    chats[place] = None
    memory = read(json.dumps(chats))
    wanted = [f"Owns {n} kites" for n in range(CHATS) if n != place]
    assert [entry.text for entry in memory.entries] == wanted
    assert memory.notices[0].message.startswith(f"chat {place + 1} is of an unknown shape")


@pytest.mark.parametrize(
    ("node", "is_reported"),
    [
        (None, False),
        ({"message": []}, False),
        ({"message": {"content": ""}}, False),
        ("a node", True),
        ({"message": 7}, True),
        ({"message": {"recipient": "bio", "content": "Owns a goat"}}, True),
        ({"message": {"recipient": "bio", "content": {"parts": "Owns a goat"}}}, True),
        ({"message": {"content": {"user_profile": ["Sam"]}}}, True),
    ],
)
def test_an_odd_message_does_not_hide_a_request_to_forget_beside_it(node, is_reported):
    asked = {"recipient": "bio", "content": {"parts": ["Forget that the user owns 1 kites"]}}
    last = chat(2, mapping={"odd": node, "asked": {"message": asked}})
    memory = read(json.dumps([chat(0), chat(1), last]))
    assert [entry.text for entry in memory.entries] == ["Owns 0 kites"]
    said = [one.message.split(" is ")[0] for one in memory.notices if one.code == "unreadable"]
    assert said == ["a message of chat 3"] * is_reported


def test_a_chat_of_an_unknown_shape_is_reported_from_a_zip_within_the_export(home):
    (home / "export").mkdir()
    with zipfile.ZipFile(home / "export/conversations-1.zip", "w") as inner:
        inner.writestr("conversations.json", json.dumps([chat(0), 7]))
    notice = memport.read(home / "export").notices[0]
    assert (notice.code, notice.file) == ("unreadable", "conversations-1.zip/conversations.json")


def test_a_history_of_another_shape_is_not_said_to_have_no_memory():
    with pytest.raises(memport.SourceError, match="unknown shape"):
        read(json.dumps({"conversations": [chat(0)]}))


def test_a_value_that_is_nested_too_deeply_is_refused():
    text = json.dumps(with_later(chat))
    with pytest.raises(memport.SourceError, match="levels of nesting"):
        read(text.replace('"Owns 70 kites"', "[" * 100_000 + "]" * 100_000))


def test_half_of_a_surrogate_pair_is_repaired_and_reported():
    memory = read(json.dumps(with_later(chat)).replace("Owns 70 kites", r"Owns 70 kites \ud83e"))
    assert (len(memory.entries), memory.entries[70].text) == (CHATS, "Owns 70 kites \ufffd")
    assert "surrogate" in memory.notices[0].message


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: text[:-1],
        lambda text: text.replace('"Owns 70 kites"]', '"Owns 70 kites"'),
        lambda text: text.replace("Owns 70 kites", "Owns 70 cerfs-volants d\udce9j\udce0"),
    ],
)
def test_damage_anywhere_is_refused(damage):
    with pytest.raises(memport.SourceError, match="damaged, cut short"):
        read(damage(json.dumps(with_later(chat))))
