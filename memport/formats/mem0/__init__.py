"""This format reads mem0's results and OpenMemory's export, and writes JSON for mem0's import."""

import json
from collections.abc import Sequence

from memport.contract import (
    Code,
    Destination,
    Edit,
    Entry,
    Export,
    Machine,
    Notice,
    Origin,
    Output,
    Reader,
    Reading,
    Source,
    Target,
)
from memport.formats.mem0 import records
from memport.formats.mem0.records import NAME
from memport.layouts.single_file import OldFile, SingleFile, SingleFileFormat, changes_of
from memport.patterns import pattern
from memport.phrases import quoted
from memport.text.checked import checked

_EXPORT = "memories.json"  # Claude.ai's export has a file of this name too.
_OPENMEMORY = pattern(r'(?s)\s*\{\s*"user"\s*:\s*\{.*?"user_id"\s*:.*?"apps"\s*:\s*\[')
_LIST = pattern(r'\s*(?:\{[^\[]*"(?:results|memories|data)"\s*:\s*)?\[\s*\{')
_TEXT_KEY = pattern(r'"(?:memory|new_memory)"\s*:\s*"')
_OWN_KEY = pattern(r'"(?:user_id|agent_id|run_id|memory_id|hash)"\s*:')
_NO_RESULTS = pattern(r'\s*\{\s*"results"\s*:\s*\[\s*\]\s*\}\s*$')
_AFTER_IMPORT = (
    "The service may reword what it imports. The import only adds, so delete in mem0 what has "
    "been corrected or removed."
)


def _file_of(source: Source) -> str:
    return source.named_file or _EXPORT


def _read(reader: Reader) -> dict[int, Entry]:
    """Return the entries by the positions of their records."""
    from memport.formats.mem0.exports import current_records
    from memport.schemas import EntryFields

    source, name = reader.source, _file_of(reader.source)
    found = dict(current_records(reader, name))
    is_shared = len(set(map(records.owner_of, found.values())) - {()}) > 1
    entries = {}
    for position, record in found.items():
        fields = None
        if (own := records.own_fields(record)) is not None:
            place = f"[{position}].metadata.memport"
            fields = checked(EntryFields, own, source, name, within=place).given()
        entries[position] = records.to_entry(
            record, fields, Origin(NAME, name), is_shared=is_shared
        )
    return entries


def _how_to_import(file: str, entries: Sequence[Entry]) -> str:
    command = f"mem0 import {quoted(file)}"
    if any(records.owner_of(records.to_record(entry)) for entry in entries):
        return (
            f"`{command}`, with no default user set in mem0: that one would get everyone's memories"
        )
    return f"`{command} --user-id YOUR_ID`"


class _ImportFile(SingleFile):
    def advice(self) -> list[Notice]:
        path, entries = str(self.destination.path), [one.entry for one in self.located]
        message = f"import it with {_how_to_import(path, entries)}. {_AFTER_IMPORT}"
        is_changed = self.workspace.real(self.name) in self.workspace.changes
        return [Notice(Code.NEXT, message, path)] if entries and is_changed else []


class Mem0(SingleFileFormat):
    name = NAME
    summary = "mem0's results and import JSON, and OpenMemory's export"
    cannot_hold = "exact wording, since the service may reword what it imports"
    checked_against = "mem0 2.2.1 and its CLI 0.2.13, no live account; OpenMemory's source"

    def detect(self, source: Source) -> bool:
        head = source.json_head(_file_of(source))
        if _OPENMEMORY.match(head):
            return True
        is_list = _LIST.match(head) and _TEXT_KEY.search(head) and _OWN_KEY.search(head)
        return bool(source.named_file and (is_list or _NO_RESULTS.match(head)))

    def can_add_to(self, source: Source) -> bool:
        """The import takes only a bare list. Given anything else, it adds nothing and succeeds."""
        head = "".join(source.head().split())
        is_list = head.startswith("[") and '"memory_id":' not in head and self.detect(source)
        return is_list or head == "[]"

    def never_writes(self, source: Source, name: str) -> str | None:
        advice = (
            "memport never changes what mem0 gave out. Delete the memory in mem0, and this file."
        )
        return None if self.can_add_to(source) else advice

    def read(self, source: Source, machine: Machine) -> Reading:
        reader = Reader(source)
        entries = _read(reader).values()
        # OpenMemory's export also holds the user's address and the deleted memories.
        is_export = bool(_OPENMEMORY.match(source.json_head(_file_of(source))))
        return reader.finish(entries, holds_chats=is_export)

    def open_target(self, destination: Destination) -> Target:
        return _ImportFile(self, destination)

    def export(self, entries: Sequence[Entry]) -> Export:
        advice = f"a file, for {_how_to_import('FILE', entries)}"
        return Export([Output(self.dump(Edit(entries), None).decode(), advice=advice)])

    def dump(self, edit: Edit, old: OldFile | None) -> bytes:
        listed = []
        if old:
            reader = Reader(old.source)
            listed, positions = reader.json(_file_of(old.source)), list(_read(reader))
            for located, new in changes_of(edit).items():
                listed[positions[located.start]] = new and records.to_record(new)
        listed = [*filter(None, listed), *map(records.to_record, edit.add)]
        # The import reads the file in the locale's encoding, so only ASCII is safe.
        return json.dumps(listed, indent=2, ensure_ascii=True).encode() + b"\n"


FORMAT = Mem0()
