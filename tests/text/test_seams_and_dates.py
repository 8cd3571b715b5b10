"""A reply that was continued, a printed one, and dates that are no stamps."""

import io
import json

import pypdf
import pytest
from pypdf.generic import ContentStream, DictionaryObject, NameObject

import memport
from tests.helpers import texts, write

FIRST = "{0}Lives in Leeds.\n{0}Is writing a novel called\n"
REST = "{0}Is writing a novel called Cold Ledger.\n{0}Has two greyhounds.\n"


@pytest.mark.parametrize("lead", ["- ", "[2025-05-19] - "])
@pytest.mark.parametrize(
    "layout",
    [
        "```\n{}Continuing from where I left off:\n\n```\n{}```\n",
        "```\n{}\nHere is the rest:\n\n```text\n{}```\n",
        "```\n{}```\n{}```\n",
        "{}\nHier geht es weiter:\n\n{}",
        "{}continue\nContinuing from where I left off:\n{}",
    ],
)
def test_a_continuation_replaces_the_half_line_and_adds_no_talk(lead, layout):
    memory = memport.read(layout.format(FIRST.format(lead), REST.format(lead)).encode())
    assert [(entry.text, entry.topic) for entry in memory.entries] == [
        ("Lives in Leeds.", ()),
        ("Is writing a novel called Cold Ledger.", ()),
        ("Has two greyhounds.", ()),
    ]
    assert {notice.code for notice in memory.notices} == {"skipped"}


@pytest.mark.parametrize("between", ["", "Continuing education:\n", "## Ana\n"])
def test_a_memory_that_another_starts_with_is_kept(between):
    found = texts(f"- Takes a course\n{between}- Takes a course in Welsh\n".encode())
    assert found == ["Takes a course", "Takes a course in Welsh"]


def test_a_line_wrap_of_a_pdf_is_no_part_of_a_memory():
    lines = [
        "- Works as a pharmacist, and on Tuesdays after work she goes to meetings of Alcoholics",
        "Anonymous in Bradford, where she has for many years been a regular and rather well-",
        "known face.",
        "- Has two greyhounds.",
    ]
    writer = pypdf.PdfWriter()
    page = writer.add_blank_page(612, 792)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F1"): DictionaryObject(map(NameObject, pair) for pair in font.items())}
    page["/Resources"][NameObject("/Font")] = DictionaryObject(fonts)
    content = ContentStream(None, writer)
    shown = " ".join(f"({line}) Tj T*" for line in lines)
    content.set_data(f"BT /F1 10 Tf 12 TL 72 750 Td {shown} ET".encode())
    page.replace_contents(content)
    writer.write(data := io.BytesIO())
    assert texts(write("a.pdf", data.getvalue())) == [
        f"{lines[0][2:]} {lines[1]}{lines[2]}",
        "Has two greyhounds.",
    ]


@pytest.mark.parametrize(
    ("items", "first"),
    [
        (["2022-08-09: had surgery", "Sails.", "Knits."], ("2022-08-09: had surgery", None)),
        (["9 May 2022 - had surgery", "Sails."], ("9 May 2022 - had surgery", None)),
        (["2022-08-09: Sails.", "2023-01-02: Knits.", "Sews."], ("Sails.", "2022-08-09")),
        (["[2022-08-09] Sails.", "Knits.", "Sews."], ("Sails.", "2022-08-09")),
        (["2022-08-09: Sails."], ("Sails.", "2022-08-09")),
    ],
)
def test_a_bare_date_is_a_stamp_only_in_a_dated_list(items, first):
    entry = memport.read("".join(f"- {item}\n" for item in items).encode()).entries[0]
    assert (entry.text, entry.saved) == first


@pytest.mark.parametrize("key", ["when", "time", "day", "at", "on", "ts", "datetime", "expires"])
def test_a_json_key_that_names_only_a_time_gives_the_date(key):
    [entry] = memport.read(json.dumps([{key: "2025-03-02", "fact": "Sails."}]).encode()).entries
    assert entry.saved == (None if key == "expires" else "2025-03-02")
