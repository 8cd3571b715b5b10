"""Running `memport ui` as a user does."""

import os
import subprocess
from contextlib import contextmanager
from typing import NamedTuple

from tests.helpers import COMMAND


class Server(NamedTuple):
    process: subprocess.Popen
    address: str


@contextmanager
def served(temporary_folder):
    temporary_folder.mkdir()
    environment = {**os.environ, "TMPDIR": str(temporary_folder)}
    command = [*COMMAND, "ui", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield Server(process, process.stdout.readline().strip())
        finally:
            process.terminate()
