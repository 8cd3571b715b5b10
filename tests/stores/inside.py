"""The process inside the namespace, which serves the mock and runs one command."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.clients.harness.apis import as_json, chat_completions
from tests.clients.harness.clients import ROOT
from tests.clients.harness.isolation import SYSTEM_PATH, require_loopback_only
from tests.clients.harness.server import Handler, serving

STORES = (ROOT / ".stores").resolve()
# Each run has a network of its own, so the port is always free.
PORT = 8802
MOCK = f"http://127.0.0.1:{PORT}"
TIMEOUT_SECONDS = 600
# When the command ends, so does every background process that it started.
OWN_PROCESSES = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc"]


@dataclass(frozen=True)
class Command:
    program: str
    words: Sequence[str]
    home: Path | str
    folder: Path | str
    env: Mapping[str, str]
    calls: Sequence[tuple[str, dict]]
    hold: float = 0


class ModelAndServices(Handler):
    """Stands in for a hosted service too: it embeds text, and answers anything else with {}."""

    def do_GET(self):
        self.send(*as_json({}))

    def do_POST(self):
        if self.path.endswith(chat_completions.PATHS):
            return super().do_POST()
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.server.posts.append((self.path, body))
        return self.send(*as_json(embeddings(body) if self.path.endswith("/embeddings") else {}))


def embeddings(body):
    texts = body["input"] if isinstance(body["input"], list) else [body["input"]]
    vector = [1.0] * body.get("dimensions", 1536)
    return {"data": [{"index": index, "embedding": vector} for index in range(len(texts))]}


def search_path(program):
    folder = STORES / program
    if not folder.is_dir():
        sys.exit(f"{program} is not installed. Run `make test-stores`.")
    own = [folder / "bin", folder / "node_modules/.bin"]
    return ":".join(map(str, [*own, STORES / "runtimes/bin", STORES / "bun/bin", SYSTEM_PATH]))


def record(command):
    require_loopback_only()
    with (
        serving(chat_completions, command, port=PORT, handler=ModelAndServices) as mock,
        tempfile.TemporaryDirectory() as scratch,
    ):
        mock.posts = []
        env = {
            "LANG": "C.UTF-8",
            **command.env,
            "HOME": command.home,
            "PWD": command.folder,
            "PATH": search_path(command.program),
            **dict.fromkeys(("TMPDIR", "XDG_RUNTIME_DIR"), scratch),
        }
        done = subprocess.run(
            [*OWN_PROCESSES, *command.words],
            cwd=command.folder,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
    if done.returncode:
        sys.exit(f"{command.words[0]} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return {
        "output": done.stdout,
        "errors": done.stderr,
        "requests": mock.requests,
        "posts": mock.posts,
    }


if __name__ == "__main__":
    json.dump(record(Command(**json.load(sys.stdin))), sys.stdout)
