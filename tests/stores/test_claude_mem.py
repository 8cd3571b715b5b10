"""The real claude-mem imports what memport wrote, and starts a session with it."""

import json
import time

import pytest

import memport
from memport import Entry
from tests.helpers import convert, outcomes, write
from tests.promises.entries import VARIED
from tests.stores.running import STORES, run

pytestmark = pytest.mark.stores

WORKER = STORES / "claude-mem/node_modules/claude-mem/plugin/scripts/worker-service.cjs"
API = "http://127.0.0.1:37777/api"
START = f"curl '{API}/context/inject?projects=tides&platformSource=claude'"


@pytest.fixture(autouse=True)
def settings(home):
    values = {"CLAUDE_MEM_WORKER_PORT": "37777", "CLAUDE_MEM_CHROMA_ENABLED": "false"}
    write(home / ".claude-mem/settings.json", json.dumps(values))


def with_the_worker(*commands):
    """Run shell commands once the worker is ready, and return the output of each."""
    script = [
        f"bun '{WORKER}' --daemon >&2 & worker=$!",
        f"until curl -sf {API}/readiness >&2; do kill -0 $worker; sleep 0.2; done",
        *(f"{command}; printf '\\0'" for command in commands),
    ]
    result = run("claude-mem", "sh", "-ec", "\n".join(script), env={"DO_NOT_TRACK": "1"})
    return result.output.split("\0")[:-1]


def commands_of(plan):
    return [notice.message.split("`")[1] for notice in plan.notices if notice.code == "next"]


def learning(path, titles, days_ago=7):
    """Return a command that gives claude-mem rows like its own."""
    epoch = int(time.time() - days_ago * 86_400) * 1000
    created = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(epoch / 1000))
    ids = {"memory_session_id": "own", "content_session_id": "own", "project": "tides"}
    session = ids | {"started_at": created, "started_at_epoch": epoch, "status": "completed"}
    row = ids | {"type": "bugfix", "concepts": '["gotcha"]', "created_at": created}
    rows = [row | {"title": title, "created_at_epoch": epoch - n} for n, title in enumerate(titles)]
    write(path, json.dumps({"sessions": [session], "observations": rows}))
    return f"curl -H 'Content-Type: application/json' --data-binary '@{path}' {API}/import"


def imported(reply):
    return json.loads(reply)["stats"]["observationsImported"]


def test_a_session_starts_with_memports_rows_beside_its_own(home):
    own = [f"Fixed gauge {number}." for number in range(30)]
    [command] = commands_of(convert(VARIED, "claude-mem", home / "my import.json"))
    _, before, first, second, start = with_the_worker(
        learning(home / "own.json", own), START, command, command, START
    )
    assert (imported(first), imported(second)) == (len(VARIED), 0)
    titles = [entry.title or " ".join(entry.text.split()) for entry in VARIED]
    assert [title for title in own if title not in before] == []
    assert [title for title in own + titles if title not in start] == []
    back = {entry.text: entry.saved for entry in memport.read("claude-mem").entries}
    assert [back[entry.text] for entry in VARIED] == [entry.saved for entry in VARIED]
    assert "added" not in outcomes(convert(VARIED, "claude-mem", home / "my import.json"))


@pytest.mark.parametrize(
    ("own_count", "days_ago", "words"), [(10, 7, 1), (80, 0, 1), (50, 200, 1), (30, 7, 32)]
)
def test_a_large_import_pushes_nothing_out_of_the_start(home, own_count, days_ago, words):
    own = [f"Fixed {'tide ' * words}gauge {number}." for number in range(own_count)]
    _, before = with_the_worker(learning(home / "own.json", own, days_ago), START)
    facts = [Entry(f"Buoy {number} drifts{' far' * words}.") for number in range(100)]
    [command] = commands_of(convert([*facts, VARIED[0]], "claude-mem", home / "a.json"))
    _, start, found = with_the_worker(command, START, f"curl '{API}/search?query=Buoy&limit=200'")
    assert [title for title in own[:50] if title not in before or title not in start] == []
    assert (VARIED[0].text in start) == (own_count < 50)
    assert [number for number in range(100) if f"Buoy {number} " not in found] == []


def test_a_correction_takes_the_place_of_the_old_row(home):
    own = [f"Fixed gauge {number}." for number in range(48)]
    with_the_worker(learning(home / "own.json", own))
    source = write(home / "facts.txt", "- The oven runs hot by ten degrees.\n- Keeps bees.\n")
    convert(source, "memport", archive := home / "source.json")
    with_the_worker(*commands_of(convert(archive, "claude-mem", home / "a.json")))
    archive.unlink()
    convert([Entry("The oven runs hot by five degrees.")], "memport", archive)
    commands = commands_of(convert(archive, "claude-mem", home / "a.json", prune=True))
    *_, start = with_the_worker(*commands, START)
    assert [text for text in [*own, "five degrees"] if text not in start] == []
    assert "ten degrees" not in start
    assert "bees" not in start
    assert commands_of(convert(archive, "claude-mem", home / "a.json")) == []


def test_an_export_on_a_later_day_adds_no_row_twice(home):
    [command] = commands_of(convert(VARIED, "claude-mem", home / "old.json"))
    export = json.loads((home / "old.json").read_bytes())
    for row in export["observations"]:
        row["created_at_epoch"] -= 5 * 86_400_000
    write(home / "old.json", json.dumps(export))
    with_the_worker(command)
    [command] = commands_of(convert([*VARIED, Entry("Rows")], "claude-mem", home / "new.json"))
    assert list(map(imported, with_the_worker(command))) == [1]


def test_each_part_of_a_large_export_is_taken_in_any_order(home):
    entries = [Entry(f"Log {number}: {'潮 tide ' * 9000}".strip()) for number in range(90)]
    commands = commands_of(convert([*entries, VARIED[0]], "claude-mem", home / "a.json"))
    *replies, start = with_the_worker(*reversed(commands), START)
    assert (len(commands), sum(map(imported, replies))) == (2, len(entries) + 1)
    assert VARIED[0].text in start
