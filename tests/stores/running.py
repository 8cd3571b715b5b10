"""Running a real memory program, with the guards and the mock model of `tests/clients/harness`.

`run("hermes", "hermes", "-z", "hi")` runs one command of the program installed in
`.stores/hermes`, in the test's home and working folder. Its `python`, `node` and `bun` are on the
path too. The mock is always at `MOCK`, so a configuration file can name it.
"""

from dataclasses import dataclass
from pathlib import Path

from tests.clients.harness.apis import chat_completions
from tests.clients.harness.runner import in_namespace, readable_requests
from tests.stores.inside import MOCK as MOCK
from tests.stores.inside import STORES as STORES
from tests.stores.inside import Command


@dataclass(frozen=True)
class Result:
    output: str
    errors: str
    # These are the bodies of the requests to the model.
    requests: list[dict]
    # These are all other POST requests, each as [path, body].
    posts: list[list]

    @property
    def seen(self):
        """Return what the model read."""
        return readable_requests(self.requests, chat_completions)


def run(program, *words, env=None, calls=(), folder="."):
    """Run a command, which must succeed. The mock asks for `calls`, each as (tool, input)."""
    words = [str(word) for word in words]
    command = Command(program, words, Path.home(), Path(folder).absolute(), env or {}, calls)
    return Result(**in_namespace("tests.stores.inside", command))
