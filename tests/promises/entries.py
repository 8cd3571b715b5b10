"""Entries for the tests of the promises: a varied set, and strategies for awkward ones."""

from hypothesis import strategies as st

from memport import Entry

VARIED = [
    Entry("Give depths in metres.", "instruction", saved="2026-03-04"),
    Entry("Ask @mara before a release.", "instruction"),
    Entry("Uses C# for the gauge reader", topic=("Stack",)),
    Entry("Uses C++ for the gauge reader", topic=("Stack",), saved="2026-03"),
    Entry("潮位はメートルで書く 🌊", topic=("単位",)),
    Entry("Steps:\n- drain\n  - slowly\n- refill"),
    Entry("Type every public function.", "instruction", paths=("src/**/*.py",)),
    Entry(
        "Mocks hid a broken migration. Use `@pytest.fixture`.\n\n**Why:** it cost a day.",
        "instruction",
        title="Test against a real database",
        description="Why the tests need Postgres",
        hook="no mocks for SQL",
        extra={"file": "testing.md"},
    ),
    Entry(
        "# Feed\n\nTimes are local.\n\n---\n\n```sh\ncurl feed\n```",
        "reference",
        title="Tide feed",
        hook="times are local, not UTC",
        saved="2026-05-06",
    ),
]

_PIECES = [
    "<!-- memport:end -->", "<!-- memport:begin -->", "<!--", "-->", "```", "~~~", "````sh", "---",
    "===", "--", "@", "@.env", "@AGENTS.md", " @a.md", "`x @a.md`", "\\", "\\@", "\\\\", "`", "#",
    "### Read when relevant", "- ", "* ", "1. ", "> ", "**", "_", "[", "](a.md)", "[a]: b", "|",
    "<div>", "<script>", "(2026-01-02)", "[2026-01-02] - ", "(only for `a`)", "In short: ", "\n",
    "\n\n", "\n  ", "\n    ", "\t", " ", "\r\n", "\r", "\x00", "\x1b[31m", "\x0c", "\x85", "\u2028",
    "\ufeff", "\xa0", "\ud83d", "🌊", "e\u0301", "é", "潮", "name: x", "word", "Two words", ": ",
    '"', "'", "Age: Unknown", "Confidence=high", "Evidence: x", "•", "&amp;",
]  # fmt: skip
_NAMES = [
    "MEMORY", "memory", "CON", "nul.md", "../x", "/etc/x", "a/b", "..", ".hidden", "AGENTS",
    "CLAUDE.md", "index", "Tide", "tide", "TIDE", "café", "cafe\u0301", "🌊", "שלום", "x" * 300,
    "team/x", "C:\\x", "Read when relevant", "a — b", "Instructions", "March 2026",
]  # fmt: skip

awkward = st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), min_size=1, max_size=8).map(
    "".join
)
texts = awkward.filter(lambda text: text.strip())
names = st.sampled_from(_NAMES) | texts

facts = st.builds(
    Entry,
    text=texts,
    kind=st.sampled_from(["instruction", "project", "reference"]),
    topic=st.lists(names, max_size=2).map(tuple),
    paths=st.sampled_from([(), (), ("src/**",), ("*.{ts,tsx}", "a b/`x`")]),
    saved=st.sampled_from([None, "2026-03-04", "2026-03"]),
)
notes = st.builds(
    lambda fact, title, hook, description, file: fact.but(
        title=title,
        hook=hook,
        description=description,
        extra={"file": f"{file}.md"} if file else {},
    ),
    facts,
    names,
    st.none() | texts,
    st.none() | texts,
    st.none() | names,
)
some_entries = st.lists(facts | notes, min_size=1, max_size=5)
