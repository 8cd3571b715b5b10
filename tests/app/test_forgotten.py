"""What was forgotten: by `diff`, by `backup`, and given back by `--minus`."""

import os
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import memport
from memport import Entry
from tests.app.rewordings import PAIRS
from tests.helpers import convert, make_store, outcomes, run, texts, token, write

OLD = (
    "**Personal context**\n\nOdile lives in Port Ansel. She has a greyhound called Biscuit and "
    "restores mechanical metronomes. She swims in the estuary.\n\n**Top of mind**\n\n"
    "She has scanned 340 charts for the harbour archive.\n"
)
NEW = (
    "**Personal context**\n\nBased in Port Ansel, Odile is an estuary swimmer with a greyhound, "
    "Biscuit.\n\n**Top of mind**\n\nFor the harbour archive, 610 charts are scanned.\n"
)
SENTENCE = "She has a greyhound called Biscuit and restores mechanical metronomes."
CUT_OFF = "Here you are:\n\n```\n- Keeps bees.\n- Plays the ob"


def forgotten(old, new):
    sides = (
        memport.Memory([one if isinstance(one, Entry) else Entry(one) for one in side])
        for side in (old, new)
    )
    return [loss.entry.text for loss in memport.diff(*sides).forgotten]


def export(name, files, day=(2026, 1, 1)):
    with zipfile.ZipFile(f"{name}.zip", "w") as zipped:
        for path, lines in {"profile.md": [], "preferences.md": [], **files}.items():
            body = "".join(f"- {line}\n" for line in lines)
            zipped.writestr(zipfile.ZipInfo(path, (*day, 12, 0, 0)), body)
    return f"{name}.zip"


@pytest.mark.parametrize("kind", PAIRS)
def test_only_the_lost_fact_of_a_reworded_summary_is_forgotten(kind):
    marked, new = PAIRS[kind]
    old, lost = re.sub("[⟦⟧]", "", marked), re.search("⟦(.*)⟧", marked)[1]
    write("old.md", old)
    write("new.md", new)
    [found] = run("diff", "old.md", "new.md", "--json", status=1).json["forgotten"]
    assert found["text"] in old
    assert any(part in lost or lost in part for part in found["missing"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Lives in Oslo", "Lives in Bergen"),
        ("Scanned 340 of 900 sets of parts", "Scanned 610 of 900 sets of parts"),
        ("Writes the booking service in JavaScript", "The booking service is written in JS"),
        ("Has three beehives on the roof", "Keeps 3 rooftop beehives"),
        ("Era contable en Burgos", "Antigua contable burgalesa"),
        ("Resides with her sister in Hull", "She and her sister are in Hull"),
        ("Used Claude to compare mortgage offers", "Compared offers for a mortgage"),
        (
            "Feels uneasy about slow backups",
            "Sluggish backups bother her",
        ),
        ("She works as a nurse", "She works as a midwife"),
        ("Is employed at the bakery", "Is employed at a foundry"),
        ("Is working for the council", "Is working for a charity"),
        ("Her job is welding", "Her job is plumbing"),
        ("His occupation is welder", "His occupation is plumber"),
        ("Her favourite colour is blue", "Her favourite colour is green"),
        ("Lives in a caravan", "Lives in a cottage"),
        ("Drives a van", "Drives a hatchback"),
        ("Majors in physics", "Majors in geology"),
        ("Sie arbeitet als Hebamme", "Sie arbeitet als Lehrerin"),
        ("Elle travaille comme infirmière", "Elle travaille comme libraire"),
        ("Trabaja como enfermera", "Trabaja como matrona"),
        ("Trabalha como enfermeira", "Trabalha como parteira"),
        ("Lavora come infermiera", "Lavora come ostetrica"),
        (
            "Ines lives with her partner Tomás and two greyhounds",
            "Ines and her partner Tomás have two greyhounds",
        ),
        (
            "She is studying for an independent prescriber qualification, with the exam in March",
            "She sits the independent prescriber exam in March",
        ),
        ("At home, he is comparing daycare options", "Daycare options are being compared"),
        ("Is a Quaker in Hull and a keen birdwatcher", "Is an avid birder and a Quaker in Hull"),
        ("Eats meat at weekends", "Does not eat meat at weekends"),
        ("価格は小数点以下二桁で書く", "価格は小数点以下三桁で書く"),
    ],
)
def test_a_correction_or_another_spelling_is_not_forgotten(old, new):
    assert forgotten([old], [new]) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["Plays the oboe"], ["Plays chess"]),
        (["Allergic to peanuts"], ["Allergic to shellfish"]),
        (["Her brother works as a chef"], ["She works as a midwife"]),
        (["Works as a nurse in Hull"], ["Works as a midwife"]),
        (["Works as a nurse", "Works as a tutor"], None),
        (["Uses C++"], ["Uses C#"]),
        (["Has a cat named Tom"], ["Has a dog named Rex"]),
        (["Likes to work"], ["Keeps bees"]),
        (["🐝"], ["Keeps bees"]),
        (["Teaches yoga and chemistry in Hull"], ["Teaches chemistry in Hull"]),
        (["Is a vegetarian and a nurse in Hull"], ["Is a nurse in Hull"]),
        (["Is a nurse in Hull and is pregnant"], ["Works as a nurse in Hull"]),
        (["Project Atlas uses Redis"], ["Project Atlas ships on Fridays"]),
        (["Since 2018, farms in Hull"], ["Farms in Hull with 200 ewes"]),
        (["Uses Python, Rust and Go"], ["Uses Python, Go and Zig"]),
        (["Ana lives in York", "Ana works in Hull", "Bo lives in Hull", "Bo works in York"], None),
        ([Entry("Likes tea", topic=("people", name)) for name in ("ana", "bo")], None),
        ([Entry("Use tabs", paths=(glob,)) for glob in ("*.go", "*.mk")], None),
        ([Entry("Use pnpm", project=name) for name in ("tides", "hives")], None),
    ],
)
def test_a_fact_is_forgotten_though_another_has_some_of_its_words(old, new):
    first = old[0].text if isinstance(old[0], Entry) else old[0]
    assert forgotten(old, new or old[1:]) == [first]


def test_a_fact_that_was_said_twice_is_not_forgotten_with_its_repeat():
    assert forgotten(["Keeps bees on the roof", "Keeps bees"], ["Keeps bees on the roof"]) == []


def test_a_sentence_ends_at_a_letter_but_not_at_an_abbreviation():
    kept, lost = "Writes C.", "He sees Dr. Okafor about migraines, e.g. in May."
    assert forgotten([f"{kept} {lost}"], [kept]) == [lost]


PIECES = [
    "Ana",
    "bees",
    "keeps",
    "3",
    "and",
    "with",
    "。",
    "花生",
    "ทะเล",
    "ـ",
    "İ",
    "\u0301",
    "약",
]
TEXT = st.lists(st.sampled_from([*PIECES, " ", " ", ", ", ". ", "\n", "- "]), max_size=30)
TEXTS = st.lists(TEXT.map("".join).filter(str.strip), max_size=4)


@given(TEXTS, TEXTS)
def test_whatever_is_forgotten_is_a_part_of_the_old_wording(old, new):
    assert all(any(lost in text for text in old) for lost in forgotten(old, new))
    assert forgotten(old, [*new, *old]) == []


def test_a_heading_can_take_over_a_name():
    new = Entry("Plays the harp", topic=("people", "juno-pell"))
    assert forgotten(["Juno Pell is a harp player"], [new]) == []


def test_one_loss_is_found_among_thousands_of_rewordings():
    facts = [(f"gauge{chr(97 + n % 26)}", n, 7 * n + 3) for n in range(3000)]
    old = [f"The {name} at pier {pier} reads {depth} metres" for name, pier, depth in facts]
    new = [f"Pier {pier}: {name} reading of {depth} metres" for name, pier, depth in facts]
    lost = "Restores mechanical metronomes at pier 12"
    assert forgotten([*old[:1500], lost, *old[1500:]], new) == [lost]


def test_diff_and_backup_lead_with_the_loss_in_its_old_wording():
    line = "- She has a greyhound called Biscuit and [-restores mechanical metronomes-]."
    ran = run("diff", write("old.md", OLD), write("new.md", NEW), status=1)
    assert [one for one in ran.out.splitlines() if one[0] in "-+"] == [line]
    assert ran.out.startswith(line)
    assert ran.err.startswith("0 learned, 1 forgotten, ")
    run("backup", "old.md")
    said = run("backup", "new.md").err.splitlines()
    assert "0 learned, 1 forgotten, 0 changed, 2 reworded" in said[1]
    assert said[2].strip() == line


def test_minus_gives_back_the_lost_sentence_and_no_old_figure():
    choice = (write("old.md", OLD), "--minus", write("new.md", NEW))
    assert [one["text"] for one in run("list", *choice, "--json").json["entries"]] == [SENTENCE]
    assert texts(run("convert", *choice, "--to", "claude-ai").out.encode()) == [SENTENCE]


def test_a_sentence_that_is_given_back_replaces_and_prunes_nothing(home):
    old, new = write("old.md", OLD), memport.read(write("new.md", NEW))
    convert(old, "claude-code", home / "store")
    for outcome in ("added", "present"):
        plan = convert(old, "claude-code", home / "store", minus=new, prune=True)
        assert outcomes(plan) == [outcome, "present"]
    assert sorted(texts(home / "store")) == sorted([*texts(old), SENTENCE])


def test_a_note_or_a_text_with_a_secret_is_given_back_whole(home):
    kept, lost = "Deploy from the release branch.", "Rollbacks need approval by finance."
    make_store(home / "old", {"a": f"{kept} {lost}"}, [f"The key is {token()}. Lunch is at noon."])
    make_store(home / "new", {"a": kept}, [f"The key is {token()}."])
    listed = run("list", home / "old", "--minus", home / "new", "--json").json["entries"]
    assert {one["text"] for one in listed} == {
        f"{kept} {lost}",
        "The key is [REDACTED]. Lunch is at noon.",
    }


def test_a_line_that_moved_to_another_file_is_unchanged():
    old = export("old", {"topics/food.md": ["Bakes rye"], "people/jo.md": ["Plays the harp"]})
    new = export("new", {"areas/bakery.md": ["Bakes rye"], "people/juno.md": ["Plays the harp"]})
    assert run("diff", old, new).out == ""
    assert run("list", old, "--minus", new, "--json").json["entries"] == []


@pytest.mark.parametrize("dated_by", ["name", "files"])
def test_exports_are_compared_in_the_order_of_their_own_dates(dated_by):
    def of_month(month, *facts):
        name = f"claude-memory-2026-0{month}-01" if dated_by == "name" else "x" * month
        day = (2026, month, 1) if dated_by == "files" else (1980, 1, 1)
        return export(name, {"topics/hobbies.md": facts}, day)

    run("backup", of_month(7, "Keeps bees", "Runs a quiz"))
    late = run("backup", of_month(6, "Keeps bees", "Plays the oboe")).err
    assert "1 forgotten by the next export\n  - Plays the oboe" in late
    assert "quiz" not in late
    said = run("backup", of_month(8, "Keeps bees")).err
    assert "- Runs a quiz" in said
    assert "oboe" not in said
    listed = run("backup", "--list", "--json").json["snapshots"]
    assert [one["as_of"] for one in listed] == ["2026-06-01", "2026-07-01", "2026-08-01"]


def test_a_forgotten_line_says_whose_it_was():
    both = {"people/maya.md": ["Lives in Perth", "Hates figs"], "people/leo.md": ["Hates figs"]}
    old, new = export("old", both), export("new", both | {"people/maya.md": ["Lives in Perth"]})
    assert run("diff", old, new, status=1).out == "- Hates figs  (people/maya)\n"


def test_a_backup_says_that_an_emptied_export_has_forgotten_all():
    def summary(day, text):
        return write(f"memories-2026-03-0{day}.json", f'[{{"conversations_memory": "{text}"}}]')

    assert "no memory found" in run("backup", summary(1, ""), status=1).err
    snapshot = run("backup", summary(2, "She plays the oboe."), "--json").json["snapshot"]
    said = run("backup", summary(3, ""), status=1).err
    assert "all is forgotten" in said
    assert os.path.basename(snapshot) in said
    assert "all is forgotten" in run("backup", summary(3, ""), write("a.txt", "- Sails\n")).err


def test_a_file_with_no_bytes_is_called_empty_and_has_forgotten_nothing():
    run("backup", write("reply.txt", "- Sails\n"))
    said = run("backup", write("reply.txt", ""), status=1).err
    assert "it is empty" in said
    assert "forgotten" not in said


def test_a_reply_is_dated_by_its_file_and_not_by_a_future_date_in_its_name():
    os.utime(write("until-2098-01-31.txt", "- Keeps bees\n"), (1.75e9, 1.75e9))
    run("backup", "until-2098-01-31.txt")
    assert run("backup", "--list", "--json").json["snapshots"][0]["as_of"] == "2025-06-15"


@pytest.mark.parametrize(
    "command",
    [
        "list cut.txt",
        "convert cut.txt --to grok",
        "convert whole.txt --minus cut.txt --to grok",
        "diff whole.txt cut.txt",
        "diff cut.txt whole.txt",
        "backup cut.txt",
    ],
)
def test_a_report_ends_by_saying_that_a_reply_is_cut_off(command):
    write("cut.txt", CUT_OFF)
    write("whole.txt", "- Keeps bees.\n- Plays the oboe.\n- Runs a quiz.\n")
    last = run(*command.split(), status=None).err.splitlines()[-1]
    assert re.match(r'INCOMPLETE: cut.txt:5: .*Say "more"', last)


def test_check_finds_a_reply_that_is_cut_off():
    found = run("check", write("cut.txt", CUT_OFF), "--json", status=1).json["findings"]
    assert [one["code"] for one in found] == ["incomplete"]


@pytest.mark.parametrize("saved_as", [(), ("--encoding", "windows-1252")])
def test_nothing_is_forgotten_or_pruned_because_a_reply_is_cut_off(home, saved_as):
    reply = write("reply.txt", "- Keeps bees.\n- Plays the oboe.\n- Runs a quiz.\n")
    whole = run("backup", reply, "--json").json["snapshot"]
    convert(reply, "claude-code", home / "store")
    write(reply, CUT_OFF)
    assert "pruned" not in outcomes(convert(reply, "claude-code", home / "store", prune=True))
    ran = run("backup", reply, *saved_as, "--json").json
    assert ran["sources"][0]["difference"] is None
    assert run("diff", whole, ran["snapshot"], "--json", status=1).json["forgotten"] == []
    assert "INCOMPLETE" in run("restore", ran["snapshot"]).err
    write(reply, "- Keeps bees.\n- Plays the oboe.\n")
    assert "- Runs a quiz." in run("backup", reply).err
