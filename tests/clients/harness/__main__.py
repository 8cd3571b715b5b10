"""The process inside the namespace, which reads a run and prints its requests, both as JSON."""

import json
import sys

from .clients import Run
from .runner import record

json.dump(record(Run(**json.load(sys.stdin))), sys.stdout)
