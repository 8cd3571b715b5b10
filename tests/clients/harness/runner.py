"""Starting a client inside the namespace, and turning its requests into text."""

import json
import os
import subprocess
import sys
import tempfile

from .clients import CLIENTS, MODULES, ROOT
from .isolation import require_loopback_only, require_scratch, run_isolated, seeing_in_etc
from .server import serving

TIMEOUT_SECONDS = 120


class ClientFailed(Exception):
    """The client gave no usable result."""


def requests_of(run):
    """Return the body of each request that the client sends to the model."""
    return in_namespace(__package__, run)


def in_namespace(module, run):
    """Run a module in a new namespace. It reads the run and prints its result, both as JSON."""
    require_scratch(run.home)
    done = run_isolated(
        [sys.executable, "-s", "-m", module],
        cwd=ROOT,
        input=json.dumps(vars(run), default=os.fspath),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise ClientFailed(done.stderr)
    return json.loads(done.stdout)


def text_of(run):
    """Return what the model reads, with a heading above each part of each request."""
    return readable_requests(requests_of(run), CLIENTS[run.client].api)


def readable_requests(requests, api):
    text = "".join(
        f"\n===== request {number}: {role} =====\n{part}"
        for number, body in enumerate(requests, 1)
        for role, part in api.sections(body)
    )
    # A client may cut text in the middle of a UTF-16 surrogate pair.
    return text.encode("utf-8", "backslashreplace").decode()


def record(run):
    """Serve the mock and run the client. This refuses to work outside the namespace."""
    require_loopback_only()
    client = CLIENTS[run.client]
    program = next(MODULES.glob(client.program), None)
    if not program:
        raise ClientFailed(f"{client.program} is not installed. Run `make .clients/ready`.")
    with serving(client.api, run) as model, tempfile.TemporaryDirectory() as scratch:
        arguments, variables = client.prepare(run, model.url)
        env = {
            **run.env,
            **variables,
            "HOME": run.home,
            "PWD": run.folder,
            "PATH": os.environ["PATH"],
            # These keep the client's sockets and temporary files out of the shared /tmp.
            **dict.fromkeys(("TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"), scratch),
        }
        done = subprocess.run(
            [*(seeing_in_etc(run.etc) if run.etc else []), program, *arguments, *run.arguments],
            cwd=run.folder,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS + run.hold,
        )
    if done.returncode or not model.requests:
        output = (done.stdout + done.stderr).decode(errors="replace")
        raise ClientFailed(
            f"{run.client} exited with {done.returncode} after {len(model.requests)} requests:\n{output}"
        )
    return model.requests
