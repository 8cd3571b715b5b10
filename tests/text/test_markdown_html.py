"""Memory as HTML. The judges are Python's HTML parser and another Markdown parser."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memport import Entry
from memport.model import Origin
from memport.text.markdown_html import to_html
from memport.text.note_links import NoteLinks

HARMLESS = {
    "p", "ul", "ol", "li", "blockquote", "pre", "small", "code", "div", "table", "tr", "th", "td", "em",
    "strong", "a", "hr", "class", "value", "tabindex", "href", "title", "target", "rel",
}  # fmt: skip
IN_LINE = {"code", "em", "strong", "a"}


class Seen(HTMLParser):
    """What a browser shows of some HTML, with list numbers, and each link's address after it."""

    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.names, self.links = "", [], set(), []
        self.open, self.numbers = [], []
        self.feed(html)
        self.close()
        assert not self.open

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append(tag)
        self.names |= {tag, *attributes}
        self.open += [tag] * (tag != "hr")
        self.text += "" if tag in IN_LINE else "\n"
        if tag in ("ol", "ul"):
            self.numbers.append(0 if tag == "ol" else None)
        elif tag == "li" and self.numbers[-1] is not None:
            self.numbers[-1] = int(attributes.get("value", self.numbers[-1] + 1))
            self.text += f"{self.numbers[-1]}. "
        elif tag == "a":
            self.links.append(attributes["href"])
            self.address = attributes.get("title", "")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        self.text += "" if tag in IN_LINE else "\n"
        if tag in ("ol", "ul"):
            self.numbers.pop()
        elif tag == "a" and self.address:
            self.text += f"({self.address})"

    def handle_data(self, data):
        self.text += data


TECHNICAL = [
    "__init__.py", "__main__", "_private", "snake_case_name", "_a_", "2*3*4", "x**2", "2**10**2", "*.py",
    "test_*", "**/*.ts", "src/**", "**/build/**", "*test*", "*args", "**kwargs", "a*b", "*.log*",
    r"C:\Users\_me\.ssh", r"\\server\share", r"D:\[old]\#1\*", r"\d+\.\d+", r"\*", "<placeholder>",
    "<b>", "</div>", "<!--", "-->", "List<int>", "&amp;", "&#64;", "&copy", "a&b", "arr[0](x)", "[x]", "![a](b.png)",
    "[[missing]]", "[gone](gone.md)", "~~old~~", "~/.ssh", "$x$", ">=3.11", "+1", "#42", "C#", "[^1]", "日本語",
    "<https://example.org/a_b>", "https://example.org/_a_/b?c=1&d=2",
]  # fmt: skip
PLACES = [
    "{}", "Use {} here", "- {}", "1. First\n   - {} too", "> Quoted\n> {}", "## {}", "**Why:** {}",
    "| Name | Value |\n|---|---|\n| {} | 1 |", "Title\n\n{}\n- item", "```\n{}\n```", "`{}`",
]  # fmt: skip


@given(st.sampled_from(PLACES), st.lists(st.sampled_from(TECHNICAL), min_size=1, max_size=4))
def test_names_paths_and_sums_keep_every_character(place, words):
    wording = " and ".join(words)
    assert wording in Seen(to_html(place.format(wording))).text


PIECES = [
    *"*_`[]()<>#|\\&!-+=~:\"'", "**", "```", "\n", "\n", "\n\n", " ", " ", "    ", "\t", "\r\n", "- ", "> ",
    "1. ", "7) ", "007. ", "# ", "\n|-|-|\n", "\n---\n", "](", "]: ", "<script>", "javascript:", "&lt;",
    "[a](https://example.org/)", "a", "bc", "é", "語", "2", "\xa0",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_harmless_and_loses_nothing_but_markup(text):
    seen = Seen(to_html(text))
    assert seen.names <= HARMLESS
    assert all(link.startswith("https://example.org/") for link in seen.links)
    markup = r"[\s*_`\[\]()>#|\-=~:.]"
    assert re.sub(markup, "", seen.text) == re.sub(markup, "", text)


def test_ordinary_markdown_has_the_structure_that_another_parser_finds():
    text = (
        "**Why:** see [the docs](https://example.org/) for <name>, *and only them*.\n\n"
        "**⚠️ Never**(twice), **중요**합니다, **`--force`** and ***both at once***\n\n"
        "- one\n  - `two`\n\n> quoted\n\n1. first\n2. second\n\n---\n\n```\ncode\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |"
    )
    expected = Seen(MarkdownIt("js-default").render(text))
    assert [tag for tag in Seen(to_html(text)).tags if tag != "div"] == [
        tag for tag in expected.tags if tag not in ("thead", "tbody")
    ]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("| a | b |\n|---|---|\n| `x | y` | z |", ["a", "b", "x | y", "z"]),
        ("| a |\n|---|\n| b | one too many |", ["a", "b", "one too many"]),
        ("3. c\n3. c again\n10. j", ["3. c", "3. c again", "10. j"]),
        ("+ fast\n- costly", ["+ fast", "costly"]),
        ("```sh title\nls\n```", ["sh title", "ls"]),
        ("[home]: the flat in Oslo", ["[home]: the flat in Oslo"]),
        ("[key]: value", ["[key]: value"]),
        ("make \\\nall", ["make \\", "all"]),
        ("# Issue #", ["Issue #"]),
        ('[a](https://example.org/ "the title")', ['a(https://example.org/) "the title"']),
    ],
)
def test_what_a_renderer_drops_is_shown(text, shown):
    assert [line for line in Seen(to_html(text)).text.split("\n") if line] == shown


@pytest.mark.parametrize(
    ("link", "leads_to"),
    [
        ("[a](deploy_steps.md)", ["#1"]),
        ("[a](./deploy_steps.md#no-such-heading)", ["#1"]),
        ("[[deploy-steps]] and [[Deploy Steps|how]]", ["#1", "#1"]),
        ("[a](<more/my notes.md>) [b](more/my%20notes.md#later-on)", ["#3", "#4"]),
        ("[a][steps]\n\n[steps]: deploy_steps.md", ["#1"]),
        ("[a](private.md) [[private]] [b](../deploy_steps.md) `[[deploy_steps]]`", []),
    ],
)
def test_links_lead_to_the_notes_of_the_same_project(link, leads_to):
    def note(file, project="shop", **fields):
        return Entry("text", project=project, origin=Origin("claude-code", file), **fields)

    entries = [
        note("deploy_steps.md", "other"),
        note("deploy_steps.md"),
        note("private.md", "other"),
        note("more/my notes.md"),
        note("more/my notes.md", title="Later on"),
    ]
    find = NoteLinks(entries, "#{}".format).seen_from(note("start.md"))
    assert Seen(to_html(link, find)).links == leads_to
