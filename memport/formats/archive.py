"""This format is memport's own archive: `{"memport": 1, "entries": [...]}`."""

from collections.abc import Iterable
from typing import Any

import orjson

from memport.contract import Edit, EmbeddedLedger, Machine, Reader, Reading, Source
from memport.layouts.single_file import OldFile, SingleFileFormat
from memport.model import Entry
from memport.patterns import pattern
from memport.text.checked import checked

VERSION = 1
_VERSION_KEY = pattern(r'"memport"\s*:\s*[\d"]|"origin"\s*:\s*\{\s*"(?:format|file)"')


def as_json(entries: Iterable[Entry]) -> dict[str, Any]:
    return {"memport": VERSION, "entries": [entry.as_json() for entry in entries]}


def dump(entries: Iterable[Entry], ledger: EmbeddedLedger | None = None) -> bytes:
    data = as_json(entries)
    if ledger:
        for fields, provenance in zip(data["entries"], ledger.of_entries, strict=True):
            if provenance:
                fields["provenance"] = provenance
        data["ledger"] = ledger.rest
    return orjson.dumps(data, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


class Archive(SingleFileFormat):
    """Keeps every field and secret of each entry, and holds its own ledger."""

    name = "memport"
    summary = "memport's own archive, in JSON"
    checked_against = "its JSON Schema"

    def is_lossless(self) -> bool:
        return True

    def detect(self, source: Source) -> bool:
        head = source.json_head()
        return '"entries"' in head and bool(_VERSION_KEY.search(head))

    def read(self, source: Source, machine: Machine) -> Reading:
        from memport import schemas

        reader, name = Reader(source), source.only_file()
        data = reader.json(name)
        version = data.get("memport") if isinstance(data, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise source.error(
                name, f"an archive of version {version}", "Upgrade memport to read it."
            )
        archive = checked(schemas.Archive, data, source, name)
        provenances = [one.provenance or None for one in archive["entries"]]
        ledger = EmbeddedLedger(provenances, archive.get("ledger", {}))
        return reader.finish((one.entry() for one in archive["entries"]), embedded_ledger=ledger)

    def dump(self, edit: Edit, old: OldFile | None) -> bytes:
        return dump(edit.applied_to(old.located if old else ()), edit.ledger)


FORMAT = Archive()
