"""The real Qwen Code loads and recalls what memport wrote, also once it has rebuilt its index."""

import os

import pytest

import memport
from memport import Entry
from memport.formats import archive
from tests.helpers import convert, make_store, outcomes, tree, write
from tests.promises.entries import VARIED
from tests.stores.running import MOCK, STORES, run

pytestmark = pytest.mark.stores

MODEL = {"OPENAI_BASE_URL": f"{MOCK}/v1", "OPENAI_API_KEY": "none", "OPENAI_MODEL": "mock"}


def start_up(**options):
    """Return what a session sends to the model."""
    options["env"] = MODEL | options.get("env", {})
    return run("qwen-code", "qwen", "--auth-type", "openai", "-p", "hi", **options).seen


def call(expression):
    """Return the value of an expression, in which `qwen` is the module with the memory code."""
    chunks = (STORES / "qwen-code/node_modules/@qwen-code/qwen-code/chunks").glob("*.js")
    defined = b"async function rebuildManagedAutoMemoryIndex("
    [chunk] = [file for file in chunks if defined in file.read_bytes()]
    script = f"const qwen = await import(process.argv[1]); console.log({expression})"
    return run("qwen-code", "node", "--input-type=module", "-e", script, chunk).output


def rebuild_index():
    """A session does this after it has saved a memory, which takes a real model."""
    call("await qwen.rebuildManagedAutoMemoryIndex(process.cwd())")


def recall(question):
    """A session waits only 100 ms for this, so a busy machine would make it miss the turn."""
    manager = "new qwen.Config({targetDir: '.', cwd: '.', model: 'mock'}).getMemoryManager()"
    return call(f"(await {manager}.recall(process.cwd(), {question!r})).prompt")


def save(entries):
    return write("../source.json", archive.dump(entries))


@pytest.fixture
def store(home, project):
    name = "".join(one if one.isascii() and one.isalnum() else "-" for one in str(project))
    return home / ".qwen/projects" / name / "memory"


def remember(store, name, text):
    header = f"---\nname: {name}\ndescription: All about {name}\ntype: project\n---\n"
    return write(store / f"project/{name}.md", f"{header}\n{text}\n")


def test_it_recalls_new_and_old_memory_before_and_after_it_rebuilds_its_index(home, store):
    remember(store, "moorings", "The moorings are checked by Ilse.")
    rebuild_index()
    source = make_store(home / "store", {"ferry": "The ferry leaves at dawn."}, ["Buoys are green"])
    convert(source, "qwen-code")
    convert([Entry("Keeps an apiary in Leith.", "profile")], "qwen-code", user_level=True)
    for _ in range(2):
        recalled = recall("ferry buoys moorings apiary")
        for words in ("by Ilse", "leaves at dawn", "Buoys are green", "apiary in Leith"):
            assert words in recalled
        seen = start_up(calls=[("read_file", {"file_path": str(store / "ferry.md")})])
        assert "leaves at dawn" in seen
        assert "- [Profile facts](profile-facts.md) — Covers: Leith" in seen
        assert "- [Ferry](ferry.md) — hook of ferry" in seen
        assert "- [moorings](project/moorings.md) — All about moorings" in seen
        rebuild_index()
        call("await qwen.rebuildUserAutoMemoryIndex()")


def test_it_recalls_a_note_by_its_hook_and_by_its_description():
    note = Entry("It leaves at dawn.", title="Ferry", description="Timetable", hook="Crossings")
    convert([note], "qwen-code")
    assert "leaves at dawn" in recall("timetable")
    assert "leaves at dawn" in recall("crossings")


def test_a_rebuilt_index_has_memports_own_lines_and_is_no_edit(store):
    entries = [
        *VARIED,
        Entry("Long.", title="A long title " * 20, hook="a `long` hook](x) 🌊 " * 20),
        Entry("潮。", title="潮位の記録" * 8, topic=("単位", "Gauges")),
        Entry("Odd.", title='"Quoted": #1', hook="[why]\u200b not"),
    ]
    source = save(entries)
    convert(source, "qwen-code")
    written, before = (store / "MEMORY.md").read_text("utf-8"), memport.read("qwen-code").entries
    rebuild_index()
    rebuilt = (store / "MEMORY.md").read_text("utf-8").split("\n")
    assert sorted(rebuilt) == sorted(written.splitlines())
    assert all(".md) — " in line for line in rebuilt)
    assert memport.read("qwen-code").entries == before
    assert convert(source, "qwen-code").changes == []
    assert {one.code for one in memport.check("qwen-code").findings} <= {"repeat"}
    save([entries[7].but(text="Use a real database.")])
    assert outcomes(convert(source, "qwen-code")) == ["updated"]


def test_many_notes_push_none_of_its_own_out_of_the_index_and_are_all_recalled(store):
    for number in range(100):
        os.utime(remember(store, f"berth{number}", "Taken."), (1e9, 1e9))
    rebuild_index()
    entries = [Entry(f"The code is kelp{n}x.", title=f"Locker {n}") for n in range(300)]
    entries += [Entry(f"Gauge {n} is named wrack{n}x") for n in range(100)]
    assert set(outcomes(convert(entries, "qwen-code"))) == {"added"}
    rebuild_index()
    seen = start_up() + recall("kelp299x wrack99x")
    assert [n for n in range(100) if f"(project/berth{n}.md)" not in seen] == []
    assert "(more-memories.md)" in seen
    assert "The code is kelp299x." in seen
    assert "Gauge 99 is named wrack99x" in seen
    before = tree(store)
    assert set(outcomes(convert(entries, "qwen-code"))) == {"present"}
    assert tree(store) == before
    assert len(memport.read("qwen-code").entries) == 500


@pytest.mark.parametrize(
    ("variable", "value"),
    [("QWEN_HOME", "~/moved"), ("QWEN_CODE_MEMORY_LOCAL", "1"), ("a setting", "~/runtime")],
)
def test_memory_goes_where_it_has_been_moved_to(variable, value, home, monkeypatch):
    env = {variable: value} if variable.isupper() else {}
    if env:
        monkeypatch.setenv(variable, value)
    else:
        write(home / ".qwen/settings.json", f'{{"advanced": {{"runtimeOutputDir": "{value}"}}}}')
    convert([Entry("It leaves at dawn.", title="Ferry")], "qwen-code")
    assert not (home / ".qwen/projects").exists()
    assert "(ferry.md) — It leaves at dawn." in start_up(env=env)
