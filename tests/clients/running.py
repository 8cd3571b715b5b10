"""Running the real clients against a mock, to see what the model would be sent."""

import re
from functools import partial
from pathlib import Path

from tests.clients.harness.clients import MODULES as MODULES
from tests.clients.harness.clients import Run
from tests.clients.harness.runner import text_of


def _sees(client, folder, *calls, env=(), client_arguments=(), etc=None):
    """`calls` are tool calls for the mock to make, as (name, input). `env` holds "NAME=VALUE"."""
    variables = dict(pair.split("=", 1) for pair in env)
    return text_of(
        Run(
            client,
            Path.home(),
            Path(folder).absolute(),
            calls,
            variables,
            client_arguments,
            etc=etc,
        )
    )


claude_sees = partial(_sees, "claude")
gemini_sees = partial(_sees, "gemini")
copilot_sees = partial(_sees, "copilot")
opencode_sees = partial(_sees, "opencode")


def codex_sees(folder, *arguments):
    """`--consolidate SECONDS` lets the memory pipeline run. Other arguments go to the client."""
    arguments, hold = list(arguments), 0
    if "--consolidate" in arguments:
        at = arguments.index("--consolidate")
        hold = float(arguments[at + 1])
        del arguments[at : at + 2]
    seen = text_of(
        Run("codex", Path.home(), Path(folder).absolute(), arguments=arguments, hold=hold)
    )
    # Codex splits a long memory block across messages, even within a word.
    return re.sub(r"\n===== request \d+: developer =====\n", "", seen)


SEES = {
    "claude": claude_sees,
    "codex": codex_sees,
    "gemini": gemini_sees,
    "copilot": copilot_sees,
    "opencode": opencode_sees,
}


def missing_lines(text, seen):
    """The lines of a file that did not reach the model. Comments need not."""
    lines = (line.strip() for line in text.splitlines())
    return [line for line in lines if line and not line.startswith("<!--") and line not in seen]
