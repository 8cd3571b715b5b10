import pytest

import memport
from tests.helpers import noise, run, texts, write
from tests.text.pastes import PASTES


@pytest.mark.parametrize("name", PASTES)
def test_paste(name):
    text, expected = PASTES[name]
    entries = memport.read(write("reply.txt", text)).entries
    assert [(entry.text, entry.saved) for entry in entries] == expected


def read(text, **options):
    return memport.read(write("reply.txt", text), **options)


def test_every_skip_is_reported_with_its_line_and_can_be_kept():
    text = "Sure! Here you go.\n\n```\n[unknown] - Likes tea\n[unknown] - Age: Unknown\n```\nAnything else?\n"
    assert [(notice.code, notice.line) for notice in read(text).notices] == [
        ("skipped", 1),
        ("skipped", 5),
        ("skipped", 7),
    ]
    kept = texts("reply.txt", keep_skipped=True)
    assert kept == ["Sure! Here you go.", "Likes tea", "Age: Unknown", "Anything else?"]


@pytest.mark.parametrize("bullet", ["- ", "* ", "+ ", "• ", "– ", "1. ", "1) ", "◦ ", "", "  - "])
@pytest.mark.parametrize("title", ["", "My ChatGPT memories\n\n", "# Export of 2026\n", "\n\n"])
def test_bullets_and_titles_change_nothing(bullet, title):
    lines = "".join(f"{bullet}[2026-01-0{n}] - Fact number {n}\n" for n in (1, 2))
    found = [(entry.text, entry.saved, entry.topic) for entry in read(title + lines).entries]
    assert found == [("Fact number 1", "2026-01-01", ()), ("Fact number 2", "2026-01-02", ())]


@pytest.mark.parametrize(
    "spelling",
    ["2026/03/24", "24.03.2026", "3/24/2026", "March 24, 2026", "24 MAR 2026", "2026年3月24日"],
)
@pytest.mark.parametrize("layout", ["[{}] - Sails", "{} - Sails", "({}) Sails", "Sails [{}]"])
def test_dates_in_any_spelling_and_position(spelling, layout):
    [entry] = read(layout.format(spelling)).entries
    assert (entry.text, entry.saved) == ("Sails", "2026-03-24")


@pytest.mark.parametrize(
    "line",
    [
        "2025-03-04 was the day of the flood",
        "[Work] - Uses Rust",
        "Unknown: whether the roof leaks",
        "May 2026 is when the lease ends",
        "[the docs](https://example.org) are the source of truth",
        "Allergies: none",
        "2098-01-31: Lease ends",
    ],
)
def test_what_only_looks_like_a_date_stays_in_the_text(line):
    assert [(entry.text, entry.saved) for entry in read(f"- {line}\n").entries] == [(line, None)]


@pytest.mark.parametrize(
    ("text", "memories"),
    [
        ("Let me know if I misspell a word.\n\nLikes tea.\n\nLet me know if I ramble.", 3),
        ("Wedding date: 2026-06-01\nLikes tea.", 2),
        ("Here is my address:\n4 Mill Lane", 2),
        ("The memory cache is empty after a deploy.\nLikes tea.", 2),
        ("I don't have anything stored in iCloud.\nLikes tea.", 2),
        ("I don't have anything stored in iCloud.", 1),
        ("Has fond memories of Lisbon.\n- Likes tea", 2),
        ("## Bugs\n- Root cause: unknown", 1),
        ("## Rules\n- No customer data stored in logs", 1),
        ("Likes tea.\nBuilds with:\n```yaml\n- run: make\n```\nHas a dog.", 3),
        ("Is allergic to:\n- nuts\n- eggs\nHas a dog.", 2),
        ("Things that I must never be served:\n- Nuts", 1),
        ("- Writes a thesis\n  - Deadline: 2026-05-01", 1),
        ("2024. A good year for plums\n1990-05-04 - Birthday", 2),
    ],
)
def test_what_looks_like_chatter_or_structure_is_kept_whole(text, memories):
    entries = read(text).entries
    kept = "\n".join([*entries[0].topic, *(entry.text for entry in entries)])
    assert [line for line in text.split("\n") if line.strip("#-: ") not in kept] == []
    assert [entry.saved for entry in entries] == [None] * memories


@pytest.mark.parametrize(
    "listed", ["  Likes tea\n  Has a dog", "```yaml\nLikes tea\nHas a dog\n```"]
)
@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_what_stands_under_chatter_is_not_skipped_with_it(listed, space):
    chatter = "Here is what I know about you:".replace(" ", space)
    assert texts(write("a.txt", f"{chatter}\n{listed}")) == [
        "Likes tea",
        "Has a dog",
    ]


def test_the_day_of_a_german_date_is_no_list_number():
    [entry] = read("3. Mai 2026 - Segelt").entries
    assert (entry.text, entry.saved) == ("Segelt", "2026-05-03")


def test_the_label_decides_the_kind_and_then_the_wording():
    text = "## Projects\n- Never-ending quilt\n## Hobbies\n- Never use slang\n- Knits\n"
    assert [entry.kind for entry in read(text).entries] == ["project", "instruction", "profile"]


def test_no_break_spaces_are_spaces_in_the_structure_and_stay_in_the_text():
    text = "Here are your memories:\n\n## Hobbies\n- [2026-01-02] - Runs 5 km\n".replace(
        " ", "\xa0"
    )
    [entry] = read(text).entries
    assert (entry.text, entry.saved, entry.topic) == ("Runs\xa05\xa0km", "2026-01-02", ("Hobbies",))


def test_a_bold_line_with_nothing_under_it_is_a_memory():
    assert texts(write("a.txt", "- Likes tea\n\n**Is deaf in one ear**\n")) == [
        "Likes tea",
        "**Is deaf in one ear**",
    ]


def test_a_private_key_stays_one_entry_so_that_all_of_it_is_masked():
    key = "-----BEGIN " + f"PRIVATE KEY-----\n{noise(64)}\n{noise(40)}\n-----END PRIVATE KEY-----"
    shown = run("list", write("a.txt", f"Likes tea\n{key}\nLikes cake\n"), "--json").out
    assert noise(64) not in shown
    assert "Likes cake" in shown


def test_the_header_of_a_table_is_in_its_memories_or_is_reported():
    assert texts(write("a.md", "| Food | Safe to eat |\n|---|---|\n| Peanuts | No |\n")) == [
        "Food: Peanuts; Safe to eat: No"
    ]
    memory = read("| Field | Value |\n|---|---|\n| Name | Oona |\n")
    assert [entry.text for entry in memory.entries] == ["Name: Oona"]
    assert "Field | Value" in memory.notices[0].message


@pytest.mark.parametrize(
    ("ending", "line"),
    [
        ("", 5),
        ("```\n\nPart 1 of 3.", 8),
        ('```\n\nKirjoita "jatka".', 8),
        ("```\n\nNo more entries remain.", None),
        ("```\n\nThat is 4 of 4.", None),
        ("```\nMore remain.\nYou said:\nmore\nChatGPT said:\n- Rows.", None),
    ],
)
def test_a_reply_that_is_not_whole_says_how_to_get_the_rest(ending, line):
    notices = read(f"```\n- Sails.\n- Knits.\n- Bakes.\n- Hums.\n{ending}").notices
    found = [notice for notice in notices if notice.code == "incomplete"]
    assert [notice.line for notice in found] == ([line] if line else [])
    assert all('Say "more"' in notice.message for notice in found)


def test_a_last_item_that_breaks_off_is_kept_and_noticed():
    memory = read("- Sails.\n- Knits.\n- Bakes.\n- Is building a")
    assert (len(memory.entries), memory.notices[0].code) == (4, "incomplete")


@pytest.mark.parametrize(
    ("other", "saved"), [("25/04/2025", "2025-04-03"), ("04/25/2025", "2025-03-04")]
)
def test_other_lines_show_whether_the_day_comes_first(other, saved):
    assert read(f"[03/04/2025] - Sails\n[{other}] - Knits").entries[0].saved == saved


def test_a_legacy_encoding_is_refused_and_then_read_with_the_option():
    write("old.txt", "- Tea\n- Café au lait\n".encode("cp1252"))
    refusal = run("list", "old.txt", status=1).err
    assert "old.txt:2" in refusal
    assert "--encoding" in refusal
    assert texts("old.txt", encoding="windows-1252") == ["Tea", "Café au lait"]
