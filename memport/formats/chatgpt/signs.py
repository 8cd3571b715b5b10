"""This module tells ChatGPT's histories, settings and replies from other sources."""

import re

from memport.patterns import pattern
from memport.sources import Source

NAME = "chatgpt"
_KEYS = ('"memories"', '_user_message"', '_model_message"', '"sourceChecksum"', '"generatedAtIso"')
_SHARD = pattern(r"(?i)conversations(?:-\d+)?(?: ?\(\d+\))?\.json|conversations.*\.zip")
_OWN_HEADING = pattern(
    r"(?im)^\W{0,4}(?:model set context|user bio|user knowledge memories|saved memories"
    r"|memory summary|assistant response preferences|helpful user insights)\W{0,4}$"
)


def detect(source: Source) -> bool:
    if shards(source):
        return True
    if head := source.json_head():
        return any(key in head for key in _KEYS)
    return bool(_OWN_HEADING.search(source.head()[:4000]))


def shards(source: Source) -> list[str]:
    """Return the files of a source that hold chats."""
    if source.named_file:
        head = source.json_head()
        return [source.named_file] if re.search(r'"mapping"\s*:\s*\{', head) else []
    return [name for name in source.children() if _SHARD.fullmatch(name)]
