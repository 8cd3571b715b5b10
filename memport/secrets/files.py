"""This module masks the text of a whole file, which may be JSON."""

import re

import orjson

from memport.patterns import pattern
from memport.secrets import mask

_JSON_STRING = pattern(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"')


def masked_file(text: str) -> str:
    """Mask a file's text. In JSON, each string is masked as the text that it stands for."""
    if text.lstrip().startswith("{"):
        text = _JSON_STRING.sub(_masked_string, text)
    return mask(text)


def _masked_string(match: re.Match[str]) -> str:
    if "\\" not in match[0]:
        return f'"{mask(match[0][1:-1])}"'
    try:
        return orjson.dumps(mask(orjson.loads(match[0]))).decode()
    except orjson.JSONDecodeError:
        return match[0]
