"""Every phrase of the scanner's word lists has an example, and every example does its job."""

import pytest

import memport
from memport.notices import Code
from memport.text import vocabulary
from memport.text.chat import wording
from memport.text.words import Words
from tests.helpers import FIXTURES
from tests.text import examples

EXAMPLES_OF = {
    ("MEMORY", "REPORT", "ADVICE", "FIRST_PERSON", "PRODUCT"): examples.SIGN_OFFS,
    ("NONE", "UNSTATED"): examples.PLACEHOLDERS,
    ("UNKNOWN", "DATE"): examples.NO_DATES + examples.DATE_LABELS,
    ("MORE",): examples.PROMISES,
    ("RECORD_START", "ADDED_START"): examples.ADDITIONS,
    ("USER",): examples.USERS,
    ("ASSISTANT",): examples.ASSISTANTS,
    ("BUTTON",): examples.BUTTONS,
    ("CONTROL",): examples.CONTROLS,
    ("OPENER",): examples.OPENERS,
    ("TEXT",): examples.TEXT_COLUMNS,
    ("VALUE",): examples.VALUE_COLUMNS,
    ("CATEGORY",): examples.CATEGORY_COLUMNS,
    ("DETAIL",): examples.DETAIL_COLUMNS,
    ("EVIDENCE",): examples.EVIDENCE_LABELS,
    ("INSTRUCTIONS",): examples.HEADINGS["instruction"],
    ("PROJECTS",): examples.HEADINGS["project"],
    ("IDENTITY",): examples.HEADINGS["profile"],
    ("REPLIES", "WISH", "STYLE", "REQUEST", "COMMAND"): examples.WISHES,
    ("UNDERTAKING",): examples.UNDERTAKINGS,
}
LIST = "- Sails.\n- Knits.\n"


def entries(text):
    return memport.read(text.encode()).entries


def texts(text):
    return [entry.text for entry in entries(text)]


def misread(found, is_right):
    return [example for example in found if not is_right(example)]


@pytest.mark.parametrize("name", [name for name in vars(vocabulary) if name.isupper()])
def test_every_phrase_has_an_example(name):
    [found] = [found for lists, found in EXAMPLES_OF.items() if name in lists]
    phrases = getattr(vocabulary, name).phrases
    assert [phrase for phrase in phrases if not any(map(Words(phrase).is_in, found))] == []


def test_every_fixed_heading_and_sentence_of_a_product_has_an_example():
    files = [*FIXTURES.glob("[cgp]*/*.md"), *FIXTURES.glob("[cgp]*/*.txt")]
    known = "\n".join([*(path.read_text("utf-8") for path in files), DUMP]).lower()
    sets = (wording.TITLES, wording.NOT_MEMORY, wording.RUN_ON, wording.SUMMARY_SECTIONS)
    phrases = [*wording.BOILERPLATE, *(phrase for found in sets for phrase in found)]
    assert [phrase for phrase in phrases if phrase.lower() not in known] == []
    assert texts(DUMP) == ["Sails\nMostly in June"]


DUMP = f"""{wording.SAVE_REQUEST}
<userMemories>
Very important: The user's timezone is Europe/Oslo.
Very important: The user's location is Bergen.
# Notable Past Conversation Topics
1. Sails
Mostly in June
"""


def test_sign_offs_are_skipped():
    assert not misread(examples.SIGN_OFFS, lambda line: len(texts(f"{LIST}\n{line}")) == 2)


def test_placeholders_are_skipped():
    paste = "## Identity\n- Sails.\n## Career\n{}\n## Projects\n- Knits.\n"
    assert not misread(examples.PLACEHOLDERS, lambda line: len(texts(paste.format(line))) == 2)


def test_words_for_dates():
    assert not misread(examples.NO_DATES, lambda word: texts(f"[{word}] - Sails") == ["Sails"])
    assert not misread(
        examples.DATE_LABELS, lambda word: entries(f"Sails ({word} 2026-01-02)")[0].saved
    )


def test_promises_of_more_are_noticed():
    def is_noticed(line):
        notices = memport.read(f"```\n{LIST}```\n{line}".encode()).notices
        return Code.INCOMPLETE in [notice.code for notice in notices]

    assert not misread(examples.PROMISES, is_noticed)


def test_what_reads_like_a_record_is_kept_after_a_sign_off():
    paste = f"{LIST}\nThat's everything.\n\n"
    assert not misread(examples.ADDITIONS, lambda line: texts(paste + line)[2:] == [line])


def test_speakers():
    def is_chat(user, assistant):
        return len(texts(f"{user}:\nList my memories.\n- Be exact.\n{assistant}:\n{LIST}")) == 2

    assert not misread(examples.USERS, lambda name: is_chat(name, "Grok"))
    assert not misread(examples.ASSISTANTS, lambda name: is_chat("You", name))


def test_buttons():
    def is_skipped(name):
        return [entry.topic for entry in entries(f"- Sails.\n{name}\n- Knits.")] == [(), ()]

    assert not misread(examples.BUTTONS, is_skipped)


def test_a_settings_page_loses_its_controls_and_no_short_memory():
    top = "Saved memories\nChatGPT remembers useful information from chats. Learn more\n"
    memories = ["Vegan", "Has a tortoise named Admiral.", "Lives in York.", "Left-handed"]

    def is_skipped(name):
        return texts(top + "\n".join([name, *memories, name])) == memories

    assert not misread(examples.CONTROLS, is_skipped)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_an_opener_is_reported_as_talk_and_heads_nothing(gap):
    def is_skipped(line):
        memory = memport.read(f"{line}:{gap}{LIST}".encode())
        codes = [notice.code for notice in memory.notices]
        return [entry.topic for entry in memory.entries] == [(), ()] and codes == [Code.SKIPPED]

    assert not misread(examples.OPENERS, is_skipped)
    assert entries(f"Maya:{gap}{LIST}")[0].topic == ("Maya",)


def test_columns():
    def table(first, second):
        return entries(f"| {first} | {second} |\n|-|-|\n| Hobby | Sails |")[0]

    assert not misread(examples.TEXT_COLUMNS, lambda name: table("Topic", name).text == "Sails")
    assert not misread(examples.VALUE_COLUMNS, lambda name: table("X", name).text == "Hobby: Sails")
    assert not misread(examples.CATEGORY_COLUMNS, lambda name: table(name, "Fact").topic)
    assert not misread(examples.DETAIL_COLUMNS, lambda name: table(name, "Fact").extra)
    assert not misread(examples.EVIDENCE_LABELS, lambda name: entries(f"- A\n  {name}: x")[0].extra)


@pytest.mark.parametrize("kind", examples.HEADINGS)
def test_headings_give_kinds(kind):
    def gives_kind(name):
        return entries(f"## Facts\n- Sails\n## {name}\n- Building a shed")[1].kind == kind

    assert not misread(examples.HEADINGS[kind], gives_kind)


def test_wording_gives_kinds():
    assert not misread(examples.WISHES, lambda line: entries(f"- {line}")[0].kind == "instruction")
    assert not misread(examples.UNDERTAKINGS, lambda line: entries(line)[0].kind == "project")
