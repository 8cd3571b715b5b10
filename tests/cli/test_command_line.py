import os
import re
import subprocess
import sys

import jsonschema
import orjson
import pytest
from rich.cells import cell_len

import memport
from memport import Entry
from memport.cli import COMMANDS
from memport.formats import archive
from tests.helpers import COMMAND, ROOT, convert, make_store, run, sample, store_of, write
from tests.promises.entries import VARIED

REPLY = sample("reply-anthropic-v1-dated")


def test_with_no_command_it_says_how_to_start():
    assert "memport scan" in run().out
    assert run("--version").out == f"memport {memport.__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example(command):
    assert re.search(rf"Examples?:\n +memport {command}", run(command, "--help").out)


@pytest.mark.parametrize(
    ("arguments", "meant"),
    [
        (["covert"], "convert"),
        (["convert", "x", "--to", "agent-md"], "agents-md"),
        (["prompt", "claude"], "claude-ai"),
    ],
)
def test_a_slip_gets_a_suggestion(arguments, meant):
    assert re.search(f"Did you mean.*{meant}", run(*arguments, status=2).err)


def test_the_shell_completes_format_names():
    words = {
        "_MEMPORT_COMPLETE": "bash_complete",
        "COMP_WORDS": "memport convert x --to claude-m",
        "COMP_CWORD": "4",
    }
    offered = subprocess.check_output(COMMAND, env=os.environ | words, text=True)
    assert offered.split() == ["plain,claude-md", "plain,claude-mem"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["convert", REPLY, "--to", "claude-code", "--yes"],
        ["convert", REPLY, "--to", "memport", "-o", "a.json"],
    ],
)
def test_a_small_job_loads_no_heavy_library(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "click" in loaded
    assert not loaded & {"msgspec", "rich", "jinja2", "questionary", "rapidfuzz", "yaml"}


def test_a_conversion_loads_no_format_or_command_that_it_cannot_need():
    script = (
        "import sys; from memport.cli import main;"
        "main(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    )
    arguments = ["convert", REPLY, "--to", "memport", "-o", "a.json"]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    loaded = set(done.stdout.split())
    assert "memport.formats.archive" in loaded
    assert not loaded & {"memport.formats.pam", "memport.app.sync", "importlib.metadata"}


def test_reports_and_archives_follow_their_schemas(home):
    def schema(name):
        return orjson.loads((ROOT / f"schemas/{name}.schema.json").read_bytes())

    jsonschema.validate(
        run("list", REPLY, sample("claude-code-mixed-index"), "--json").json, schema("archive")
    )
    for to in ("claude-code", "chatgpt"):
        jsonschema.validate(
            run("convert", REPLY, "--to", to, "--yes", "--json").json, schema("report")
        )


def test_the_report_groups_like_notices_and_verbose_gives_all():
    write(
        "a.txt",
        "".join(f"[unknown] - Pet{n} name: Unknown\n" for n in range(9))
        + "[unknown] - Likes tea\n",
    )
    short = run("convert", "a.txt", "--to", "claude-code", "-n").err.splitlines()
    assert (short[0], short[-1]) == ("1 entry: 1 to add", "Dry run: nothing was written.")
    assert "  and 6 more; -v shows all" in short
    full = run("convert", "a.txt", "--to", "claude-code", "-n", "-v").err
    assert "Pet8 name" in full
    assert "Likes tea" in full


def test_tables_fit_eighty_columns_in_wide_scripts(home):
    (wide := home / ("潮" * 40)).mkdir()
    store = make_store(store_of(wide), {"a": "潮の満ち引き🌊" * 40, "b": "x" * 500})
    for arguments in (["list", store], ["scan"], ["formats"]):
        lines = run(*arguments).out.splitlines()
        assert len(lines) > 2
        assert max(map(cell_len, lines)) <= 80


def test_no_escape_sequence_of_an_entry_reaches_the_terminal(home):
    evil = "a\x1b]0;title\x07\x9b2J\x08b\rc"
    hostile = Entry(
        f"{evil} password: hunter22",
        title=evil,
        hook=evil,
        topic=(evil,),
        project=evil,
        origin=memport.Origin("text", evil),
    )
    write("a.json", archive.dump([hostile, Entry(evil + "!", project="other")]))
    write("b.txt", f"Sure! {evil}\n\n- other\n")
    for arguments in (
        ["list", "a.json"], ["list", "a.json", "-v"], ["list", "a.json", "--json"], ["list", "b.txt"],
        ["convert", "a.json", "--to", "codex", "-n", "-v"], ["convert", "a.json", "--to", "agents-md", "-n"],
        ["diff", "a.json", "b.txt"], ["check", "a.json"], ["list", f"{evil}.txt"],
    ):  # fmt: skip
        done = subprocess.run([*COMMAND, *arguments], capture_output=True)
        assert not re.search(
            "[\x07\x08\x1b\x9b\r]", (done.stdout + done.stderr).decode().replace(os.linesep, "\n")
        ), arguments


@pytest.mark.parametrize("arguments", [["list"], ["convert", "--to", "memport"]])
def test_a_closed_pipe_gives_no_traceback(arguments):
    write("a.txt", "".join(f"Fact number {n}\n" for n in range(5000)))
    with subprocess.Popen(
        [*COMMAND, *arguments, "a.txt"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


def test_a_dry_run_shows_a_diff_of_only_what_changes():
    write("AGENTS.md", "".join(f"Line {n}\n" for n in range(20)))
    convert(VARIED[:1], "agents-md")
    write("a.json", archive.dump(VARIED[:2]))
    assert run("convert", "a.json", "--to", "agents-md", "-n").out.splitlines()[2:6] == [
        "@@ -25,2 +25,3 @@",
        " ",
        " - Give depths in metres. (2026-03-04)",
        "+- Ask &#64;mara before a release.",
    ]


def test_help_can_be_asked_for_as_a_command():
    assert run("help").out == run("help", "help").out == run("--help").out
    assert run("help", "sync", "add").out == run("sync", "add", "--help").out
    assert "convert" in run("help", "convrt", status=2).err


def test_a_report_names_only_the_first_of_many_folders(home):
    notes = {f"day-{n}/note": f"On day {n} the tide was logged." for n in range(40)}
    source = make_store(home / "notes", notes)
    arguments = ("convert", source, "--to", "claude-code", "-o", home / "out")
    assert run(*arguments, "-n", "-v").err.count("note.md") == len(notes)
    report = run(*arguments).err
    assert "MEMORY.md" in report
    assert f"and {len(notes) - report.count('note.md')} more files; -v shows all" in report
