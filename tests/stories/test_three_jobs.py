"""The main jobs, through the command line."""

import json

import memport
from tests.helpers import (
    all_text,
    edit,
    make_store,
    note,
    run,
    sample,
    store_of,
    texts,
    token,
    write,
)


def test_changing_provider(project):
    reply = sample("reply-anthropic-v1-dated")
    assert "--yes" in run("convert", reply, "--to", "claude-code", status=1).err
    assert not store_of(project).exists()
    ran = run("convert", "-", "--to", "claude-code", "--yes", stdin=reply.read_bytes())
    assert (ran.out, ran.err.splitlines()[0]) == ("", "5 entries: 5 added")
    assert "Never open a reply with a compliment. (2025-11-05)" in all_text(store_of(project))
    assert run("convert", reply, "--to", "claude-code", "--json").outcomes == ["present"] * 5


def test_auto_memory_into_agents_md(project):
    store = make_store(store_of(project), {"deploy": f"Deploy with {token()}.", "units": "Metres."})
    write(store / "user_me.md", note("me", "Has asthma.", "user"))
    host = write("AGENTS.md", "# Tides\n\nWritten by hand.\n")
    command = ("convert", "claude-code", "--to", "agents-md", "--yes", "--json")
    report = run(*command)
    assert report.outcomes == ["added", "added", "held"]
    assert "masked" in [notice["code"] for notice in report.json["notices"]]
    assert "Deploy with [REDACTED]." in host.read_text("utf-8")
    edit(store / "units.md", "Metres.", "Fathoms.")
    edit(host, "Deploy with [REDACTED].", "Ask for the token.")
    assert run(*command).outcomes == ["held", "updated", "held"]
    assert texts("AGENTS.md") == ["Written by hand.", "Ask for the token.", "Fathoms."]
    assert "asthma" not in all_text(project)


def test_backing_up_claude_ai_and_going_onward(home):
    sources = [sample("claude-ai-memory-2026-11-14"), sample("claude-ai-files-dump")]
    for source in sources:
        run("convert", source, "--to", "memport", "-o", home / "backup.json")
    archived = json.loads((home / "backup.json").read_text("utf-8"))
    for entry in archived["entries"]:
        del entry["provenance"]
    assert archived["entries"] == run("list", *sources, "--json").json["entries"]
    assert memport.read(home / "backup.json").entries == memport.read(*sources).entries
    run("convert", home / "backup.json", "--to", "codex", "--yes")
    by_id = sorted(run("list", "codex", "--json").json["entries"], key=lambda entry: entry["id"])
    assert by_id == sorted(archived["entries"], key=lambda entry: entry["id"])


def test_an_archive_keeps_a_rotated_secret_up_to_date(home):
    for seed in (1, 2):
        store = make_store(home / "store", {"deploy": f"Use {token(seed)}"})
        run("convert", store, "--to", "memport", "-o", home / "backup.json")
    assert texts(home / "backup.json") == [f"Use {token(2)}"]
