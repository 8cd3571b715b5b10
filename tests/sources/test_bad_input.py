"""Bad input gets status 1 and a message with its place, and changes nothing."""

import gc
import json
import os
import subprocess
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import memport
from memport import limits
from tests.helpers import (
    COMMAND,
    convert,
    make_store,
    note,
    outcomes,
    run,
    sample,
    texts,
    tree,
    write,
)
from tests.systems import IS_WINDOWS


def zipped(name, members):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return name


def archive(*entries, version=1):
    return json.dumps({"memport": version, "entries": entries}, indent=1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no memory found"),
        ("\n  \n", "no memory found"),
        (bytes(range(256)) * 9, "not text"),
        ("tea\n".encode("utf-16-le") * 20, "--encoding"),
        (b"PK\x03\x04 cut short", "damaged zip"),
        ('{"memport": 1,\n"entries": [', "input:2: not valid JSON"),
        ('{"name": "a package"}', "no shape that memport knows"),
        (f"```json\n{archive({'text': 'a'})}\n```\n", "Delete the fence"),
        (f"// saved today\n{archive({'text': 'a'})}\n", "Delete the fence or the comment"),
        ('// saved today\n[{"title": "Tea", "mapping": {}}]', "Delete the fence or the comment"),
        ('```json\n[{"name": "Tea", "chat_messages": []}]\n```\n', "Delete the fence"),
        ("<!DOCTYPE html><html></html>", "web page"),
        (archive({"text": "a"}, version=2), "Upgrade memport"),
        (archive({"text": "a"}, {"text": 7}), "entries[1].text"),
        (archive({"text": "a", "saved": "soon"}), "entries[0].saved: Expected a date such as"),
        (archive({"text": "a", "saved": "2026-01\n"}), "`saved` is no date"),
        (
            archive({"text": "a", "kind": "hunter2"}),
            "kind: Expected one of profile, instruction, project, reference. Mend it",
        ),
        (archive({"text": "a", "personal": "perhaps"}), "personal: Expected true or false"),
        (archive({"text": "a", "titel": "b"}), "unknown field `titel`"),
        (archive({"text": "a", "origin": {"flie": "b"}}), "entries[0].origin"),
        (
            archive({"text": "a", "extra": {"a": json.loads("[" * 150 + "1" + "]" * 150)}}),
            "100 levels",
        ),
        ('[{"content": "a"}, ' + "[" * 100_000, "not valid JSON"),
        ('[{"conversations_memory": 7}]', "conversations_memory"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file(home, content, cause):
    write("input", content)
    before = tree(home)
    ran = run("convert", "input", "--to", "claude-code", "--yes", status=1)
    assert ran.err.startswith("input")
    assert cause in ran.err
    assert tree(home) == before


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("nowhere.txt", "No such file"),
        ("claude-code", "memport scan"),
        ("chatgpt", "memport prompt chatgpt"),
    ],
)
def test_a_source_that_is_not_there(source, cause):
    assert cause in run("list", source, status=1).err


def test_an_unrelated_folder_is_refused_without_being_walked(home, monkeypatch):
    for n in range(20):
        write(home / f"code/{n}/deep/MEMORY.md", "- fact")
    listed, really_list = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(str(path)) or really_list(path))
    write(home / ".claude/CLAUDE.md", "Mine")
    assert "memport scan" in run("list", home, status=1).err
    assert "--from" in run("list", home / "code", status=1).err
    assert not [path for path in listed if "deep" in path]


def test_one_unreadable_file_stops_neither_the_others_nor_is_it_pruned(home):
    store = make_store(home / "store", {"a": "One", "b": "Two"})
    convert(store, "agents-md")
    (store / "b.md").unlink()
    (store / "b.md").symlink_to("nowhere")
    plan = convert(store, "agents-md", prune=True)
    assert "pruned" not in outcomes(plan)
    assert ("unreadable", "b.md") in [(notice.code, notice.file) for notice in plan.notices]


def test_no_link_or_member_name_leads_outside_the_source(home):
    write(home / "private/diary.md", "My diary")
    store = make_store(
        home / "store",
        {"a": "One"},
        ["[Diary](../private/diary.md)", f"[Diary]({home}/private/diary.md)"],
    )
    (store / "link.md").symlink_to(home / "private/diary.md")
    (store / "folder").symlink_to(home / "private")
    (store / "loop").symlink_to(store)
    os.mkfifo(store / "pipe.md")
    write(
        home / "repo/CLAUDE.md",
        f"@../private/diary.md @{home}/private/diary.md @~/private/diary.md",
    )
    members = {
        "MEMORY.md": "- One",
        "../evil.md": "My diary",
        "/evil.md": "My diary",
        "C:\\evil.md": "My diary",
    }
    for source in (store, home / "repo", home / "repo/CLAUDE.md", zipped("a.zip", members)):
        assert "My diary" not in texts(source)
        convert(source, "claude-code", home / "out")
    assert b"My diary" not in b"".join(tree(home / "out").values())


def test_a_ledger_chooses_no_path(home):
    convert(make_store(home / "store", {"a": "---\n\nOne"}), "agents-md")
    [ledger] = home.glob("tides/.agents/memory/.memport/*.private.jsonl")
    ledger.write_text(ledger.read_text("utf-8").replace('"a.md"', '"../../evil.md"'), "utf-8")
    convert("agents-md", "claude-code", home / "deep/er/out")
    assert all(name.startswith("er/out/") for name in tree(home / "deep"))


@pytest.mark.parametrize(
    "content", ["<<<<<<< HEAD\n{}", '{"memport_ledger": 1, "targets": {"": [{"id": 1}]}}']
)
def test_a_damaged_ledger_is_refused(home, content):
    write(home / "store/.memport.json", content)
    assert (
        ".memport.json"
        in run(
            "convert", "-", "--to", "claude-code", "-o", home / "store", stdin="Tea", status=1
        ).err
    )


def test_zips_made_by_macos_and_windows(monkeypatch):
    index, body = "- [Café](café.md) — hook\n", note("a", "Text")
    windows = zipped(
        "windows.zip",
        {"memory\\MEMORY.md": index, "memory\\café.md": body, "memory\\Thumbs.db": ""},
    )
    # macOS writes decomposed UTF-8 names, without the flag that says so.
    monkeypatch.setattr(
        zipfile.ZipInfo, "_encodeFilenameFlags", lambda info: (info.filename.encode(), 0)
    )
    clutter = {"__MACOSX/memory/._MEMORY.md": "\0", "memory/.DS_Store": "\0", "memory/": ""}
    macos = zipped(
        "macos.zip", {"memory/MEMORY.md": index, "memory/cafe\u0301.md": body, **clutter}
    )
    for name in (windows, macos):
        memory = memport.read(name)
        assert ([(entry.text, entry.hook) for entry in memory.entries], memory.notices) == (
            [("Text", "hook")],
            [],
        )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "name",
    [
        "claude-code-mixed-index",
        "codex-standard",
        "instructions-imports-rules",
        "reply-anthropic-v2-messy",
        "claude-ai-files-dump",
        "chatgpt-memories-endpoint",
    ],
)
def test_crlf_and_a_bom_change_nothing(name, encoding):
    original = sample(name)
    files = tree(original) if original.is_dir() else {"": original.read_bytes()}
    for file, data in files.items():
        write(f"{original.name}/{file}", data.decode().replace("\n", "\r\n").encode(encoding))
    assert memport.read(original.name).entries == memport.read(original).entries


def test_an_ascii_locale(home, project):
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    write(home / "潮/MEMORY.md", "## 潮位\n- メートルで書く\n- [茶](茶.md)\n")
    write(home / "潮/茶.md", "# 茶\n\n濃いめ")
    (other := home / "été").mkdir()
    for arguments in (
        ["list", home / "潮"],
        ["convert", home / "潮", "--to", "agents-md", "--yes"],
        ["convert", "agents-md", "--to", "claude-code", "--yes"],
        ["convert", home / "潮", "--to", "codex", "--yes", "-C", other],
        ["convert", home / "潮", "--to", "claude-code", "--yes", "-C", other, "--json"],
        ["scan", "--json"],
        ["backup"],
        ["undo"],
    ):
        done = subprocess.run([*COMMAND, *arguments], env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr
    assert sorted(texts("claude-code")) == ["# 茶\n\n濃いめ", "メートルで書く"]


def test_past_a_limit_the_refusal_comes_before_the_reading(home):
    with open("huge.txt", "wb") as file:
        file.write(b"A fact\n" * 9_000)
        file.truncate(limits.FILE_BYTES + 1)
    assert "limit of 64 MiB" in run("list", "huge.txt", status=1).err
    bomb = zipped("bomb.zip", {"MEMORY.md": b"a" * (limits.FILE_BYTES + 1)})
    assert "limit of 64 MiB" in run("list", bomb, status=1).err


@pytest.mark.parametrize("name", ["facts.txt", "MEMORY.md"])
def test_too_many_lines_are_refused_within_a_memory_cap(name):
    def cap():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (900 * 2**20,) * 2)

    write(name, b"- a\n" * 5_000_000)
    done = subprocess.run(
        [*COMMAND, "list", name],
        preexec_fn=None if IS_WINDOWS else cap,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "limit of 1,000,000" in done.stderr) == (1, True), done.stderr


@given(st.text("\\ud83de0a\ud83d\ude00\ud7ff", max_size=12))
def test_json_escapes_read_as_python_reads_them_but_for_halves(text):
    written = json.dumps(f"x{text}x")
    whole = json.loads(written).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    assert texts(write("a.json", f"[{written}]")) == [whole]


def test_a_refusal_leaves_the_garbage_collector_on():
    with pytest.raises(memport.SourceError):
        memport.read("missing.txt")
    assert gc.isenabled()
