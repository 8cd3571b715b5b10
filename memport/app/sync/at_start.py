"""What the hook does when an assistant starts. It never holds that up for long, and never fails.

The sync runs in a process of its own. If that is slow, or must wait for another sync, the
assistant starts without it, and it finishes in the background.
"""

import sys
from contextlib import suppress

from memport.app.sync import record
from memport.machine import Machine

_PATIENCE_SECONDS = 5  # Unless MEMPORT_HOOK_SECONDS says otherwise.


def own_command(*arguments: str) -> list[str]:
    """Return a command that runs this very memport, whatever the PATH and the working folder."""
    if getattr(sys, "frozen", False):  # This is the program that needs no Python.
        return [sys.executable, *arguments]
    return [sys.executable, "-P", "-m", "memport", *arguments]


def at_start(assistant: str) -> str:
    """Sync if anything has changed, and return what the hook prints."""
    with suppress(Exception):
        machine = Machine.current()
        if record.survey(machine).has_nothing_to_do:
            record.note_run(machine)
        elif record.routes_file(machine).exists():
            seconds = machine.environment.get("MEMPORT_HOOK_SECONDS", "")
            return _sync_apart(
                assistant, int(seconds) if seconds.isdecimal() else _PATIENCE_SECONDS
            )
    return ""


def _sync_apart(assistant: str, seconds: int) -> str:
    import subprocess

    process = subprocess.Popen(
        own_command("sync", "hooks", "run", assistant, "--wait"),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    return process.communicate(timeout=seconds)[0].decode()
