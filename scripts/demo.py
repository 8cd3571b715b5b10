"""`make demo`: the three main jobs on fixtures, in a scratch home that is then deleted."""

import sys

from scripts import scene

JOBS = {
    "Change provider: ChatGPT's reply goes into Claude Code's auto memory": [
        "memport convert reply.txt --to claude-code --yes",
        "cat ~/.claude/projects/*/memory/MEMORY.md",
    ],
    "Auto memory goes into AGENTS.md, without the personal entries": [
        "memport convert claude-code --to agents-md --yes",
        "cat AGENTS.md",
    ],
    "Back up Claude.ai": [
        "memport convert ~/Downloads/claude-memory-2026-11-14.zip --to memport -o ~/backup.json",
        "memport list ~/backup.json",
    ],
}

with scene.staged() as home:
    for number, (job, lines) in enumerate(JOBS.items(), 1):
        print(f"\n=== {number}. {job} ===")
        for line in lines:
            output = scene.play(home, line)
            print(f"\n$ {line}\n{output}", end="")
            if "[exit status" in output:
                sys.exit(1)
