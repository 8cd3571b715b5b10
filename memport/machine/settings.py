"""Reading a client's settings."""

import os
from pathlib import Path
from typing import Any

from memport import watch
from memport.errors import FileError, TargetError
from memport.sources import Reader, open_file
from memport.text.json_edit import STRING_OR_COMMENT

_MEND = "Mend it first: it may say where memory lives."


def read_settings(file: Path, *, has_comments: bool = False) -> dict[str, Any]:
    """Return a file's settings. A broken file is an error, as it may decide where memory lives."""
    watch.file(file)
    if not os.path.isfile(file):
        return {}
    source = open_file(file)
    try:
        reader = Reader(source)
        text = reader.json_text(file.name)
        if has_comments:  # Their line ends stay, so that an error names the right line.
            text = STRING_OR_COMMENT.sub(
                lambda match: match[1] or "\n" * match[0].count("\n"), text
            )
        settings = reader.parse_json(text, file.name) if text.strip() else {}
    except FileError as error:
        raise TargetError(f"{error.place}: {error.cause}. {_MEND}") from error
    return settings if isinstance(settings, dict) else {}


def read_yaml_settings(file: Path) -> dict[str, Any]:
    """Return the settings of a YAML file, with every plain value as text."""
    watch.file(file)
    if not os.path.isfile(file):
        return {}
    import yaml

    try:
        settings = yaml.load(open_file(file).text(file.name), yaml.CBaseLoader)
    except FileError as error:
        raise TargetError(f"{error.place}: {error.cause}. {_MEND}") from error
    except yaml.YAMLError as error:
        raise TargetError(f"{file}: not valid YAML. {_MEND}") from error
    return settings if isinstance(settings, dict) else {}
