import json
import zipfile

import pytest

import memport
from memport import Entry
from memport.layouts.budget import utf8_size, utf16_size
from tests.helpers import convert, run, sample, texts, tree, write

PRODUCTS = ["claude-ai", "chatgpt", "gemini", "grok"]


def user(text, kind="profile", **fields):
    return Entry(text, kind, scope="user", **fields)


def chat(*messages):
    nodes = {str(n): {"message": message} for n, message in enumerate(messages)}
    return {"create_time": 1.7e9, "mapping": nodes}


def bio(text, time):
    return {
        "recipient": "bio",
        "create_time": 1.7e9 + time,
        "content": {"content_type": "text", "parts": [text]},
    }


def test_the_zip_keeps_projects_people_and_descriptions():
    entries = memport.read(sample("claude-ai-memory-2026-11-14")).entries
    by_text = {entry.text: entry for entry in entries}
    juno, harp = (
        by_text["Juno marks the string bowings"],
        by_text["The harp travels in a heated van"],
    )
    assert (juno.topic, juno.description, juno.scope) == (
        ("people", "juno-pell"),
        "Colleague Juno Pell",
        "user",
    )
    assert (harp.project, harp.kind) == ("Winter Tour", "project")
    assert by_text["Skip the recap at the end of answers"].kind == "instruction"


def test_a_guess_stays_marked_as_one():
    assert texts(sample("claude-ai-memory-file"))[2:] == [
        "methods are stored in place notation (previously free text)",
        "[observed] runs the linter before every commit",
        "[inferred] probably ships on Sunday evenings",
    ]


def test_a_dump_without_fences_or_from_a_tool():
    dump = (
        "Here are my files.\n\n### /people/ann.md\n- [stated] likes tea\n\n"
        "=== /people/bob.md ===\n[updated: 2026-08-02] [size: 9 of 49152 bytes]\n- [stated] likes tea\n\n"
        "That is everything.\n"
    )
    memory = memport.read(write("dump.txt", dump))
    assert [(entry.text, entry.topic[1], entry.origin.line) for entry in memory.entries] == [
        ("likes tea", "ann", 4),
        ("likes tea", "bob", 8),
    ]
    assert [notice.line for notice in memory.notices] == [1, 10]


def test_several_zips_resolve_project_names_and_documents_are_counted():
    memory = memport.read(sample("claude-ai-memories-array"), sample("claude-ai-projects-000"))
    assert {entry.project for entry in memory.entries} == {None, "Rye Book"}
    assert "1 project knowledge document" in memory.notices[0].message


@pytest.mark.parametrize(
    "name", ["claude-ai-data-batch-0000", "claude-ai-memories-000", "claude-ai-memory-2026-11-14"]
)
def test_an_unpacked_export_reads_as_its_zip(name):
    zipfile.ZipFile(sample(name)).extractall("unpacked")
    assert texts("unpacked") == texts(sample(name))


def test_chats_and_account_details_are_never_opened(monkeypatch):
    opened, really_open = set(), zipfile.ZipFile.open
    monkeypatch.setattr(
        zipfile.ZipFile,
        "open",
        lambda zip, member: opened.add(member.filename) or really_open(zip, member),
    )
    memport.read(sample("claude-ai-data-batch-0000"))
    assert opened == {"memories.json", "projects.json"}


def test_the_manifest_says_what_to_fetch_and_shows_no_address():
    refusal = run("list", sample("claude-ai-manifest"), status=1).err
    assert "memories-000.zip" in refusal
    assert "http" not in refusal


def test_a_history_honours_forgetting_in_the_order_of_time():
    chats = [
        chat(
            bio("Forget that the user keeps hens. User has ducks.", 2),
            bio("User keeps hens again.", 3),
        ),
        chat(bio("User keeps three hens.", 1), bio("User keeps bees.", 1)),
    ]
    with zipfile.ZipFile("inner.zip", "w") as inner:
        for n, one in enumerate(chats):
            inner.writestr(f"conversations-00{n}.json", "\ufeff" + json.dumps([one]))
    with zipfile.ZipFile("export.zip", "w") as outer:
        outer.write("inner.zip", "Conversations__1.zip")
    memory = memport.read("export.zip")
    assert [entry.text for entry in memory.entries] == [
        "User keeps bees.",
        "User has ducks.",
        "User keeps hens again.",
    ]
    assert [notice.code for notice in memory.notices] == ["skipped", "stale"]


@pytest.mark.parametrize(
    ("request_", "left"),
    [
        ("Forget everything about the user.", []),
        ("Please forget all saved memories, including the hens.", []),
        ("Forget everything about the user's hens.", ["User keeps bees."]),
    ],
)
def test_a_request_to_forget_everything_forgets_all_before_it(request_, left):
    writes = ["User keeps hens.", "User keeps bees.", request_, "User has ducks."]
    write("conversations.json", json.dumps([chat(*map(bio, writes, range(4)))]))
    assert texts("conversations.json") == [*left, "User has ducks."]


def test_a_history_that_is_cut_short_is_refused():
    write("conversations.json", json.dumps([chat(bio("User keeps bees.", 1))] * 2)[:-40])
    assert "cut short" in run("list", "conversations.json", status=1).err


@pytest.mark.parametrize("half", ["\ud83d", "\udc00"])
def test_a_lone_surrogate_is_repaired_with_a_notice(half):
    write("memories.json", json.dumps({"memories": [{"content": f"Likes {half} tea"}]}))
    write("conversations.json", json.dumps([chat(bio(f"Likes {half} tea", 1))]))
    for name in ("memories.json", "conversations.json"):
        memory = memport.read(name)
        assert [entry.text for entry in memory.entries] == ["Likes \ufffd tea"]
        assert "bad-bytes" in [notice.code for notice in memory.notices]


def test_a_reply_in_json_with_categories_and_times_in_milliseconds():
    reply = {
        "Instructions": ["Be brief"],
        "Hobbies": [{"text": "Sails", "date": 1.7e12}, {"text": None}],
    }
    memory = memport.read(write("reply.md", f"Sure:\n\n```json\n{json.dumps(reply)}\n```\n"))
    assert [(entry.text, entry.topic, entry.saved) for entry in memory.entries] == [
        ("Be brief", ("Instructions",), None),
        ("Sails", ("Hobbies",), "2023-11-14"),
    ]
    assert [notice.code for notice in memory.notices] == ["unreadable", "skipped"]


@pytest.mark.parametrize("status", ["warm", "cold"])
@pytest.mark.parametrize("text", [{}, {"content": None}])
def test_a_memory_without_its_text_is_named_and_its_details_are_no_memory(text, status):
    memories = [
        {"id": "a1", "content": "Keeps bees", "status": "warm"},
        {"id": "a2", **text, "status": status},
    ]
    ran = run("list", write("memories.json", json.dumps({"memories": memories})), "--json")
    assert [entry["text"] for entry in json.loads(ran.out)["entries"]] == ["Keeps bees"]
    assert "memory 2 has no text" in ran.err


@pytest.mark.parametrize(
    ("key", "said"),
    [
        ("status", "Is learning to sail"),
        ("title", "Vegetarian"),
        ("age", 34),
        ("born", "1990-03-02"),
    ],
)
def test_a_memory_that_says_something_under_another_key_is_kept(key, said):
    memories = [{"title": "Bees", "content": "Keeps bees", "status": "warm"}, {key: said}]
    _, second = texts(write("memories.json", json.dumps(memories)))
    assert str(said) in second


def test_the_memory_summary_as_json():
    sections = [{"title": "Overview", "description": "You sail.", "followUps": ["Plan a trip"]}]
    assert texts(write("s.json", json.dumps({"generatedAtIso": "", "sections": sections}))) == [
        "You sail."
    ]


@pytest.mark.parametrize(
    ("to", "size", "limit"),
    [
        ("claude-ai", utf8_size, 63_999),
        ("chatgpt", utf16_size, 2_000),
        ("gemini", utf8_size, 30_000),
        ("grok", utf8_size, 30_000),
    ],
)
def test_three_thousand_facts_in_mixed_scripts_arrive_whole(home, to, size, limit):
    words = ["tide", "潮の満ち引き", "прилив", "المد والجزر", "🌊"]
    facts = [
        user(
            f"{words[n % 5]} {n}",
            "instruction" if n % 7 == 0 else "profile",
            saved=f"2026-01-{n % 28 + 1:02}" if n % 3 else None,
        )
        for n in range(3000)
    ]
    convert(facts, to, home / "out/a.txt")
    pastes = {name: data.decode() for name, data in tree(home / "out").items()}
    assert size(pastes.pop("a-instructions.txt")) <= (1_500 if to == "chatgpt" else limit)
    assert {"a.txt", "a-2.txt"} <= set(pastes)
    assert max(map(size, pastes.values())) <= limit
    back = memport.read(*(home / "out" / name for name in pastes)).entries
    assert sorted((entry.text, entry.saved or "") for entry in back) == sorted(
        (fact.text, fact.saved or "") for fact in facts
    )


def test_claudes_paste_has_no_preamble():
    entries = [user("Keeps bees", saved="2026-01-02"), user("Be brief", "instruction")]
    paste, instructions = memport.plan(memport.Memory(entries), "claude-ai").outputs
    assert paste.text == "## Instructions\n- Be brief\n\n## Identity\n[2026-01-02] - Keeps bees\n"
    assert instructions.text == "- Be brief\n"


def test_the_instructions_paste_has_the_wishes_about_replies_without_dates():
    reply = "## Preferences\n[2026-01-02] - Prefers short answers.\n[2026-01-03] - Likes tea.\n"
    outputs = memport.plan(memport.read(reply.encode()), "chatgpt").outputs
    assert outputs[1].text == "- Prefers short answers.\n"


@pytest.mark.parametrize("to", PRODUCTS)
def test_no_paste_shows_a_path_or_an_unknown_date(to):
    pastes = run("convert", sample("claude-ai-memory-2026-11-14"), "--to", to).out
    assert "### juno pell" in pastes
    assert [mark for mark in ("›", "topics", "areas", "[unknown]") if mark in pastes] == []


@pytest.mark.parametrize("joiner", ["\n\n", " ", ""])
def test_a_long_entry_is_split_at_its_widest_breaks_and_loses_nothing(joiner):
    paragraphs = [f"{n}" + "潮" * 700 for n in range(9)]
    outputs = memport.plan(memport.Memory([user(joiner.join(paragraphs))]), "chatgpt").outputs
    pieces = [text for output in outputs for text in texts(write("paste.txt", output.text))]
    assert joiner.join(pieces) == joiner.join(paragraphs)
    assert max(utf16_size(output.text) for output in outputs) <= 2_000


def test_a_project_gets_a_paste_of_its_own_which_reads_back_as_that_project(home):
    ran = run(
        "convert", sample("claude-ai-memory-2026-11-14"), "--to", "claude-ai", "-o", home / "a.txt"
    )
    assert "harp" not in (home / "a.txt").read_text("utf-8")
    assert {entry.project for entry in memport.read(home / "a-winter-tour.txt").entries} == {
        "Winter Tour"
    }
    assert 'project "Winter Tour"' in ran.err


def test_pastes_on_standard_output_read_back_together():
    source = sample("claude-ai-memory-2026-11-14")
    back = memport.read(write("all.txt", run("convert", source, "--to", "chatgpt").out)).entries
    assert {(entry.text, entry.project) for entry in back} == {
        (entry.text, entry.project) for entry in memport.read(source).entries
    }


def test_pastes_left_from_a_longer_export_are_removed(home):
    convert([user(f"Fact {n} " * 20) for n in range(40)], "chatgpt", home / "out/a.txt")
    convert([user("One")], "chatgpt", home / "out/a.txt")
    assert list(tree(home / "out")) == ["a.txt"]


@pytest.mark.parametrize("product", [*PRODUCTS, "perplexity"])
def test_the_prompt_is_data_and_the_advice_is_not(product):
    ran = run("prompt", product)
    assert "[unknown]" in ran.out
    assert "Paste this" in ran.err
    assert "Paste this" not in ran.out


def test_with_no_clipboard_the_error_says_what_to_do():
    assert "xclip" in run("list", "clipboard", status=1).err
    assert "-o" in run("convert", "-", "--to", "grok", "--copy", stdin="Likes tea", status=1).err
