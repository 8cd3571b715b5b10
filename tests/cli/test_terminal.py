"""Questions, the checklist and colour, in a pseudo-terminal."""

import os
import re
import shlex
import signal

import pexpect
import pytest

from tests.helpers import COMMAND, edit, learn, run, store_of, texts, write
from tests.systems import needs_pty

pytestmark = needs_pty
DOWN, ENTER, CTRL_C = "\x1b[B", "\r", "\x03"


def start(arguments, feed="", **environment):
    line = f"{feed} {shlex.join(COMMAND)} {arguments}"
    env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"} | environment
    return pexpect.spawn(
        "sh", ["-c", line], env=env, encoding="utf-8", timeout=30, preexec_fn=heed_ctrl_c
    )


def heed_ctrl_c():
    """Tests that a shell runs in the background ignore Ctrl-C, and a child would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def finish(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus


@pytest.fixture(autouse=True)
def facts():
    write("facts.txt", "## Hobbies\n- Keeps bees\n- Plays the oboe\n## Health\n- Has asthma\n")


@pytest.mark.parametrize(("answer", "status"), [("y", 0), ("n", 1), ("", 1)])
def test_a_live_store_is_written_only_after_a_yes(project, answer, status):
    child = start("convert facts.txt --to claude-code")
    child.expect("3 to add.*Write this?")
    child.sendline(answer)
    assert finish(child) == status
    assert store_of(project).exists() == (answer == "y")


def test_the_question_names_the_entries_and_offers_the_diff_and_the_checklist(project):
    child = start("convert facts.txt --to claude-code")
    child.expect("To add:.*Keeps bees.*Plays the oboe.*Write this?")
    child.sendline("d")
    child.expect(r"\+- Keeps bees.*Write this?")
    child.sendline("c")
    child.expect("Which entries")
    child.send("asth ")
    child.send(ENTER)
    child.expect("2 to add, 1 held.*Write this?")
    child.sendline("y")
    assert finish(child) == 0
    assert texts(store_of(project)) == ["Keeps bees", "Plays the oboe"]


def test_what_is_turned_down_stays_turned_down_even_from_standard_input():
    child = start("convert - --to claude-code --review", feed="cat facts.txt |")
    child.expect("asthma.*Hobbies.*oboe")
    child.send("asth ")
    child.send(ENTER)
    child.expect("2 to add, 1 held.*Write this?")
    child.sendline("y")
    assert finish(child) == 0
    command = ("convert", "facts.txt", "--to", "claude-code", "--yes", "--json")
    assert run(*command).outcomes == ["present", "present", "held"]
    run(*command, "--readd")
    assert "Has asthma" in texts("claude-code")


def test_a_note_that_is_held_as_sensitive_can_be_turned_down_for_good(project):
    store = store_of(project)
    learn(store, "db", "We use Postgres 15.")
    learn(store, "billing", "Billing is late. Dana is on a performance plan.")
    child = start("convert claude-code --to agents-md --review")
    child.expect("held in any case.*Dana")
    child.send("Dana ")
    child.send(ENTER)
    child.expect("1 to add, 1 held.*Write this?")
    child.sendline("y")
    assert finish(child) == 0
    edit(store / "billing.md", " Dana is on a performance plan.", "")
    run("convert", "claude-code", "--to", "agents-md", "--yes", "--include-personal")
    assert texts("AGENTS.md") == ["We use Postgres 15."]


def test_what_is_turned_down_stays_out_of_later_pastes():
    child = start("convert facts.txt --to grok --review > paste.txt")
    child.expect("asthma")
    child.send(f"{DOWN}{DOWN} {ENTER}")
    assert finish(child) == 0
    assert texts("paste.txt") == ["Keeps bees", "Has asthma"]
    assert "oboe" not in run("convert", "facts.txt", "--to", "grok").out


@pytest.mark.parametrize(("option", "shown"), [("", "Write this?"), ("--review", "asthma")])
def test_ctrl_c_writes_nothing_and_gives_no_traceback(project, option, shown):
    child = start(f"convert facts.txt --to claude-code {option}", feed="exec")
    child.expect(shown)
    # Python misses a signal that comes between printing a question and waiting for the answer.
    child.delaybeforesend = 1
    child.send(CTRL_C)
    assert finish(child) == 1
    assert "Traceback" not in child.before
    assert not store_of(project).exists()


def test_a_review_marks_what_looks_sensitive_and_says_that_it_is_a_hint():
    write("facts.txt", "- Keeps bees\n- I was diagnosed with asthma.\n")
    child = start("convert facts.txt --to grok --review")
    child.expect(r"can miss.*\[health\] I was diagnosed.*Keeps bees")
    child.send(ENTER)
    assert finish(child) == 0


def test_a_review_wraps_a_long_entry_and_shows_its_date():
    write("facts.txt", f"[2026-01-02] - Keeps bees{' and hens' * 30} in Leeds\n")
    child = start("convert facts.txt --to grok --review")
    child.expect(r"2026-01-02 Keeps bees.*in\s+Leeds")
    child.send(ENTER)
    assert finish(child) == 0


@pytest.mark.parametrize(("answer", "status"), [("y", 0), ("n", 1)])
def test_undo_asks_before_it_takes_back_another_projects_run(home, monkeypatch, answer, status):
    run("convert", "facts.txt", "--to", "agents-md", "--include-personal", "--yes")
    (home / "other").mkdir()
    monkeypatch.chdir(home / "other")
    child = start("undo")
    child.expect("tides.*Take it back?")
    child.sendline(answer)
    assert finish(child) == status
    assert (home / "tides/AGENTS.md").exists() == (answer == "n")


def test_review_without_a_terminal_says_what_to_use():
    assert "--match" in run("convert", "facts.txt", "--to", "grok", "--review", status=1).err


@pytest.mark.parametrize(("environment", "is_coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_follows_no_color(environment, is_coloured):
    child = start("list facts.txt", **environment)
    finish(child)
    assert bool(re.search(r"\x1b\[[\d;]+m", child.before)) == is_coloured


def test_work_that_takes_over_a_second_shows_progress():
    os.mkfifo("slow")
    child = start("list slow")
    child.expect("reading slow")
    write("slow", "Likes tea\n")
    assert finish(child) == 0


def test_it_asks_again_if_a_file_changes_while_it_waits(project):
    write("AGENTS.md", "Mine\n")
    child = start("convert facts.txt --to agents-md --include-personal")
    child.expect("3 to add.*Write this?")
    write("AGENTS.md", "- Keeps bees\n")
    child.sendline("y")
    child.expect("changed meanwhile.*2 to add.*Write this?")
    child.sendline("n")
    assert finish(child) == 1
    assert texts("AGENTS.md") == ["Keeps bees"]
