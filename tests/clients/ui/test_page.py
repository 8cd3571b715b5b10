"""The exported page in a real browser."""

import io
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from memport import Entry
from memport.model import Origin
from tests.clients.ui.browsing import App
from tests.helpers import convert
from tests.promises.entries import VARIED

pytestmark = pytest.mark.clients
HOSTILE = [
    "<script>window.hacked = 1</script>",
    "<img src=x onerror='window.hacked = 1'>",
    "[click](javascript:window.hacked=1)",
    "![pixel](//localhost:9/pixel.png)",
    '"><svg onload="window.hacked = 1">',
]
LONG_LINE = " ".join(f"--flag{number}" for number in range(40))
WIDE_TABLE = "\n".join(
    "| " + " | ".join(cell.format(n) for n in range(12)) + " |"
    for cell in ("Col{}", "---", "cell{}")
)


def note(file, title, text, **fields):
    origin = Origin("claude-code", file)
    return Entry(text, title=title, project="/work/tides", origin=origin, **fields)


def fact(text, kind="profile", **fields):
    return Entry(text, kind, scope="user", origin=Origin("claude-ai"), **fields)


USUAL = [
    fact("Lives in Málaga, and runs the “Café Sol” chess club", saved="2026-03-04"),
    fact("Don’t start answers with an apology", "instruction", saved="2026-05"),
    fact("Batch cooks lentil soup", topic=("cooking",), description="Kitchen habits"),
    fact("Paints; likes modern art", topic=("hobbies",)),
    fact("毎朝東京で泳ぐ", topic=("hobbies",)),
    note(
        "deploy.md",
        "Deploy",
        "**Why:** `main` is never shipped. Put <version> in __init__.py, and see "
        f"[the ports](ports.md).\n\n```sh\n{LONG_LINE}\n```",
        kind="instruction",
        hook="Only from the release branch",
    ),
    note("ports.md", "Ports", f"Back to [[deploy]].\n\n{WIDE_TABLE}", kind="reference"),
    Entry("The hives are inspected in April", project="/work/hives", saved="2026-01-09"),
]


@pytest.fixture
def show(browser, home):
    """Open the page of some entries. The test fails if it logs an error or asks for anything."""
    with browser.new_context() as context:
        app = App(context, home.as_uri() + "/?")

        def show(entries):
            convert(entries, "html", home / "page.html")
            app.page.goto((home / "page.html").as_uri())
            return app

        yield show
        assert app.faults == []


def shown(page):
    """Return the first three words of each entry that is shown."""
    texts = page.locator(".entry:not([hidden]) .text").all_text_contents()
    return [" ".join(text.split()[:3]) for text in texts]


def test_no_entry_runs_or_loads_anything(show):
    hostile = [Entry(text, title=text, hook=text, topic=(text,), project=text) for text in HOSTILE]
    plain = [Entry("See [the docs](https://example.org/)"), Entry("x" * 300)]
    app = show([*VARIED, *hostile, *plain])
    page = app.page
    assert page.evaluate("window.hacked") is None
    assert page.locator("main :is(script, img, svg)").count() == 0
    assert [link.get_attribute("href") for link in page.locator("a").all()] == [
        "https://example.org/"
    ]
    assert set(HOSTILE) <= set(page.locator(".text").all_text_contents())
    app.look("page-odd")


@pytest.mark.parametrize(
    ("typed", "found", "marked"),
    [
        ("malaga CAFE", ["Lives in Málaga,"], ["Málaga", "Café"]),
        ('"café sol"', ["Lives in Málaga,"], ["Café", "Sol"]),
        ("don't", ["Don’t start answers"], ["Don’t"]),
        ("art", ["Paints; likes modern"], ["art"]),
        ("kitchen lent", ["Batch cooks lentil"], ["Kitchen", "lent"]),
        ("東京", ["毎朝東京で泳ぐ"], ["東京"]),
        ("init", ["Why: main is"], ["init"]),
        ("cell11", ["Back to deploy.Col0Col1Col2Col3Col4Col5Col6Col7Col8Col9Col10Col11cell0cell1cell2cell3cell4cell5cell6cell7cell8cell9cell10cell11"], ["cell11"]),
        ("claude", [], []),
    ],
)  # fmt: skip
def test_search(show, typed, found, marked):
    page = show(USUAL).page
    before = page.locator("main").text_content()
    page.get_by_label("Search").press_sequentially(typed)
    assert shown(page) == found
    assert page.locator("mark").all_text_contents() == marked
    assert page.locator("#nothing").is_visible() == (not found)
    page.get_by_role("button", name="Show all").click()
    assert len(shown(page)) == len(USUAL) and page.locator("mark").count() == 0
    assert page.locator("main").text_content() == before


def test_filters_say_what_has_no_date(show):
    app = show(USUAL)
    page = app.page
    app.look("page")
    page.get_by_label("Project").select_option(label="hives (1)")
    assert shown(page) == ["The hives are"]
    page.get_by_label("Project").select_option("")
    page.get_by_label("Kind").select_option(label="About you (4)")
    page.get_by_label("From").fill("2026-02-01")
    assert shown(page) == ["Lives in Málaga,"]
    page.get_by_label("Also show 3 with no date").check()
    expect(page.get_by_role("status")).to_have_text("4 of 8 memories")
    page.get_by_label("Search").fill("l")
    app.look("page-filtered")
    page.get_by_label("Search").fill("zebra")
    app.look("page-nothing")


def test_a_link_reaches_a_hidden_note_and_back_brings_the_filters_and_their_list(show, home):
    page = show(USUAL).page
    search = page.get_by_label("Search")
    search.fill("shipped")
    page.get_by_role("link", name="the ports").click()
    expect(page.locator(":target h3")).to_have_text("Ports")
    expect(page.locator(":target")).to_be_in_viewport()
    expect(search).to_have_value("")
    page.go_back()
    expect(search).to_have_value("shipped")
    assert shown(page) == ["Why: main is"]
    page.goto("about:blank")
    page.go_back()
    expect(search).to_have_value("shipped")
    assert shown(page) == ["Why: main is"]


def test_a_long_page_is_marked_wherever_it_is_scrolled_to(show):
    app = show([fact(f"Saw heron number {n}.") for n in range(1500)])
    app.page.get_by_label("Search").fill("heron")
    last = app.page.locator(".entry").last
    last.scroll_into_view_if_needed()
    expect(last.locator("mark")).to_have_text("heron")
    app.page.get_by_label("Search").fill("149")
    assert len(shown(app.page)) == 11
    first = app.page.locator(".entry:not([hidden])").first.bounding_box()
    assert first["y"] > app.page.get_by_role("status").bounding_box()["y"]
    app.look("page-crowded")


def test_printing_cuts_nothing_off(show):
    page = show([*USUAL, *(fact(f"Fact number {n}.") for n in range(60))]).page
    page.emulate_media(color_scheme="dark")
    printed = page.pdf(format="A5")
    if folder := os.environ.get("SCREENSHOTS"):
        Path(folder, "page.pdf").write_bytes(printed)
    text = "".join(
        "".join(one.extract_text().split()) for one in PdfReader(io.BytesIO(printed)).pages
    )
    assert [one for one in ("cell11", "ag39", "number59") if one not in text] == []
