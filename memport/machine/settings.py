"""Reading a client's JSON settings."""

import os
from pathlib import Path
from typing import Any

from memport.errors import FileError, TargetError
from memport.sources import Reader, open_file


def read_settings(file: Path) -> dict[str, Any]:
    """Return a file's settings. A broken file is an error, as it may decide where memory lives."""
    if not os.path.isfile(file):
        return {}
    source = open_file(file)
    try:
        settings = Reader(source).json(file.name) if source.head().strip() else {}
    except FileError as error:
        advice = "Mend it first: it may say where memory lives."
        raise TargetError(f"{error.place}: {error.cause}. {advice}") from error
    return settings if isinstance(settings, dict) else {}
