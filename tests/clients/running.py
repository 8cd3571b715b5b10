"""Running the real clients against a mock, to see what the model would be sent."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.helpers import ROOT

MODULES = ROOT / ".clients/node_modules"
HERE = Path(__file__).parent


def _see(script, client, folder, arguments):
    command = [sys.executable, HERE / script, "--client", client, "--cwd", folder]
    command += ["--home", Path.home(), *arguments]
    # The scripts want the client's scratch home to differ from their own.
    environment = {"PATH": os.environ["PATH"], "HOME": str(Path.home().parent)}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def claude_sees(folder, *calls, env=(), client_arguments=()):
    """`calls` are tool calls for the mock to make, as (name, input)."""
    client = next(MODULES.glob("@anthropic-ai/claude-code-linux-*/claude"))
    arguments = [
        f"--tool-call={json.dumps({'name': name, 'input': given})}" for name, given in calls
    ]
    arguments += [f"--env={variable}" for variable in env]
    return _see("claude_code_sees.py", client, folder, [*arguments, "--", *client_arguments])


def codex_sees(folder, *arguments):
    seen = _see("codex_sees.py", MODULES / ".bin/codex", folder, arguments)
    return re.sub(r"\n----- request \d+: developer -----\n", "", seen)


def missing_lines(text, seen):
    """The lines of a file that did not reach the model. Comments need not."""
    lines = (line.strip() for line in text.splitlines())
    return [line for line in lines if line and not line.startswith("<!--") and line not in seen]
