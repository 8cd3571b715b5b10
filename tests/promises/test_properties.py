"""The promises again, on generated entries that are as awkward as can be."""

import operator
import posixpath
import re
import shutil
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import memport
from memport import Entry
from memport.formats import registry
from memport.layouts.block.markers import BEGIN, END
from memport.model import normalise
from memport.secrets import mask
from memport.text import frontmatter
from tests.helpers import EXPORTS, TARGETS, convert, dest_for, outcomes, source_for, tree, write
from tests.promises import oracles
from tests.promises.entries import awkward, notes, some_entries

PASTES = [name for name in EXPORTS if registry()[name].can_read]


def expected(entry):
    repaired = entry.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return normalise(mask(repaired))


def says_the_same(text, other):
    """Of two texts that differ only as a formatter spells them, one is enough."""

    def views(one):
        return "".join(one.split()), (re.findall(r"\w+", one), MarkdownIt().render(one).split())

    return text == other or any(map(operator.eq, views(text), views(other)))


def visible(text):
    return "".join("·" if unicodedata.category(one) == "Cf" else one for one in text)


def fresh(folder):
    shutil.rmtree(folder, ignore_errors=True)
    return folder / "deep" / "project"


@pytest.mark.parametrize("to", TARGETS)
@given(first=some_entries, second=some_entries)
@example(
    first=[Entry("Tides", title="Read when relevant", topic=("Notes",))],
    second=[Entry(END), Entry("```sh one"), Entry("```sh two")],
)
def test_text_survives_and_a_second_run_or_a_way_back_adds_nothing(to, first, second, tmp_path):
    folder = fresh(tmp_path / "run")
    dest, written = dest_for(to, folder), source_for(to, folder)
    if to == "hermes":  # It blocks invisible characters, so those are held, as its own tests show.
        first, second = ([one.map_text(visible) for one in some] for some in (first, second))
    for entries in (first, second):
        assert "held" not in outcomes(convert(entries, to, dest))
    back = memport.read(written, format=to).entries
    arrived, sent = {normalise(mask(one.text)) for one in back}, set(map(expected, first + second))
    assert arrived <= sent
    assert [text for text in sent if not any(says_the_same(text, one) for one in arrived)] == []
    before = tree(tmp_path / "run")
    assert all(name.startswith("deep/project/") for name in before)
    assert len({name.lower() for name in before}) == len(before)
    for entries in (first, second, back):
        assert memport.plan(memport.Memory(entries), to, dest).changes == []


@pytest.mark.parametrize("to", PASTES)
@given(entries=some_entries)
def test_pastes_read_back_to_the_same_text_and_dates(to, entries):
    entries = [
        entry.but(scope="user", title=entry.title and entry.title[:100], topic=entry.topic[:0])
        for entry in entries
    ]
    outputs = memport.plan(memport.Memory(entries), to).outputs
    back = set()
    for output in outputs:
        found = memport.read(write("paste.txt", output.text), format=to).entries
        if output.suffix == "instructions":  # This one repeats the instructions without dates.
            assert {normalise(entry.text) for entry in found} <= set(map(expected, entries))
        else:
            back |= {(normalise(entry.text), entry.saved) for entry in found}
    assert {text for text, _ in back} == set(map(expected, entries))
    assert back <= {(expected(entry), entry.saved) for entry in entries}


@given(
    entries=some_entries,
    above=st.sampled_from(
        ["", "# Rules\n\n- one", "\ufeffProse\n", "| a |\n|---|\n| b |\n", "<div>\nx"]
    ),
    below=st.sampled_from(["", "\n## Mine\n\ntext", "- item\n\n\n"]),
    newline=st.sampled_from(["\n", "\r\n"]),
)
def test_bytes_outside_the_block_never_change(entries, above, below, newline, tmp_path):
    host = fresh(tmp_path / "run") / "AGENTS.md"
    above, below = (text.replace("\n", newline).encode() for text in (above, below))
    write(host, above)
    convert(entries[:1], "agents-md", host)
    write(host, host.read_bytes() + below)
    convert(entries, "agents-md", host)
    after = host.read_bytes()
    assert after.startswith(above)
    assert after.endswith(END.encode() + (b"\r\n" if b"\r\n" in above else b"\n") + below)
    assert after.count(BEGIN.encode()) == after.count(END.encode()) == 1


@pytest.mark.parametrize(
    ("to", "imports"),
    [
        ("claude-md", oracles.claude_imports),
        ("gemini-md", oracles.gemini_imports),
        ("agents-md", oracles.copilot_imports),
        ("copilot", oracles.copilot_imports),
    ],
)
@given(entries=some_entries)
@example(entries=[Entry("Never commit @.env to git"), Entry("Ask @a.md", title="See @b.md")])
@example(entries=[Entry("A \\` and `@a.md`"), Entry("A `b\nc` and `@a.md`")])
def test_an_entry_never_becomes_an_import(to, imports, entries, tmp_path):
    folder = fresh(tmp_path / "run")
    assert "held" not in outcomes(convert(entries, to, dest_for(to, folder)))
    files = tree(folder)
    loaded = [name for name in files if "memory/" not in name]
    for name in loaded:
        for path in imports(files[name].decode()):
            # Only memport's own list of side files is imported, and only that imports any.
            assert ".imports-" in path + name
            loaded.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), path)))
            assert loaded[-1].startswith(".agents/memory/")


@given(entry=notes)
def test_another_reader_finds_the_text_and_type_of_a_topic_file(entry, tmp_path):
    import frontmatter as python_frontmatter

    folder = fresh(tmp_path / "run")
    convert([entry], "claude-code", folder)
    [data] = [data for name, data in tree(folder, ledger=False).items() if name != "MEMORY.md"]
    post = python_frontmatter.loads(data.decode())
    assert normalise(post.content) == expected(entry)
    assert post["name"]
    assert post["description"]
    assert post["metadata"]["type"] == entry.kind.replace("instruction", "feedback")


@given(text=awkward)
def test_frontmatter_is_valid_yaml_that_reads_back(text):
    import yaml

    text = "x" + text.encode("utf-8", "replace").decode()
    written = frontmatter.join({"name": text, "metadata": {"topic": [text]}}, "body")
    header = written.split("---")[1]
    assert yaml.safe_load(header) == {"name": text, "metadata": {"topic": [text]}}
    assert frontmatter.split(written).fields == yaml.safe_load(header)
