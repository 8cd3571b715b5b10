"""memport's own lossless archive: `{"memport": 1, "entries": [...]}`."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import orjson

from memport.contract.format import Export, Format, Output
from memport.layouts.single_file import Codec, Rewrite, SingleFile
from memport.model import Entry
from memport.patterns import pattern
from memport.sources import Source
from memport.text.checked import checked

VERSION = 1
_VERSION_KEY = pattern(r'"memport"\s*:\s*[\d"]|"origin"\s*:\s*\{\s*"(?:format|file)"')


def detect(source: Source) -> bool:
    head = source.json_head()
    return '"entries"' in head and bool(_VERSION_KEY.search(head))


def read(source: Source) -> list[Entry]:
    from memport.contract.schema import Archive, entry_of

    name = source.only_file()
    data = source.json(name)
    version = data.get("memport") if isinstance(data, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise source.error(name, f"an archive of version {version}. Upgrade memport to read it.")
    return [entry_of(fields) for fields in checked(Archive, data, source, name)["entries"]]


def as_json(entries: Iterable[Entry]) -> dict[str, Any]:
    return {"memport": VERSION, "entries": [entry.as_json() for entry in entries]}


def dump(entries: Iterable[Entry]) -> bytes:
    return orjson.dumps(as_json(entries), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _write(rewrite: Rewrite) -> bytes:
    kept = (rewrite.changed.get(position, entry) for position, entry in enumerate(rewrite.old))
    return dump([*filter(None, kept), *rewrite.add])


FORMAT = Format(
    "memport",
    "memport's own archive, in JSON",
    cannot_hold="",
    checked="its JSON Schema",
    detect=detect,
    read=read,
    target=partial(SingleFile, Codec("memport", detect, read, _write)),
    export=lambda entries: Export([Output(dump(entries).decode())]),
    lossless=True,
)
