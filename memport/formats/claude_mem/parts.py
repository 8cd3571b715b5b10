"""claude-mem's export, and its split into files that the import takes: `a.json`, `a-2.json`..."""

import os
from typing import Any

import orjson

from memport.contract import Code, Reader, Source
from memport.text.checked import checked

LISTS = ("observations", "sessions", "summaries", "prompts")
MOST_BYTES = 5_000_000  # The worker refuses a request of over 5 MiB whole.
_COUNT, _NUMBER = "memportParts", "memportPart"
_INDENT = 4  # This is how far a row stands in.

Export = dict[str, Any]


def empty() -> Export:
    head = {"exportedAt": "1970-01-01T00:00:00.000Z", "exportedAtEpoch": 0, "query": ""}
    return head | {f"total{key.title()}": 0 for key in LISTS} | {key: [] for key in LISTS}


def is_export(source: Source) -> bool:
    head = source.json_head()
    return '"totalObservations"' in head or (
        '"observations"' in head and '"memory_session_id"' in head
    )


def name_of(first: str, number: int) -> str:
    stem, extension = os.path.splitext(first)
    return first if number == 1 else f"{stem}-{number}{extension}"


def _load_one(reader: Reader, name: str) -> Export:
    data = checked(dict[str, Any], reader.json(name), reader.source, name)
    return data | {
        key: checked(list[dict[str, Any]], data.get(key) or [], reader.source, name, within=key)
        for key in LISTS
    }


def _is_part(source: Source, name: str, number: int) -> bool:
    return f'"{_NUMBER}":{number},' in "".join(source.head(name)[:100].split())


def load(reader: Reader) -> tuple[Export, list[str]]:
    """Return an export with the rows of all its parts, and the names of their files."""
    first = reader.source.only_file()
    export, names = _load_one(reader, first), [first]
    count = export.pop(_COUNT, 1)
    for number in range(2, count + 1 if isinstance(count, int) else 0):
        name = name_of(first, number)
        if not _is_part(reader.source, name, number):
            reader.note(Code.INCOMPLETE, f"its part {name} is missing. Put it back", first)
            break
        names.append(name)
        part = _load_one(reader, name)
        for key in LISTS:
            export[key] += part[key] if key != "sessions" else []  # The first file has them all.
    return export, names


def size_of(row: Any) -> int:
    data = orjson.dumps(row, option=orjson.OPT_INDENT_2)
    return len(data) + (data.count(b"\n") + 1) * _INDENT + len(",\n")


def split(export: Export) -> list[bytes]:
    """Return the content of each file. Each has its rows' sessions, so any order will import."""
    sessions = {one.get("memory_session_id"): one for one in export["sessions"]}
    parts: list[Export] = [export | {key: [] for key in LISTS if key != "sessions"}]
    size, named = sum(map(size_of, export["sessions"])), set(sessions)
    for key in (key for key in LISTS if key != "sessions"):
        for row in export[key]:
            size += (cost := size_of(row))
            if size > MOST_BYTES:
                parts.append({_NUMBER: len(parts) + 1} | empty())
                size, named = cost, set()
            if (session := row.get("memory_session_id")) in sessions and session not in named:
                named.add(session)
                parts[-1]["sessions"].append(sessions[session])
                size += size_of(sessions[session])
            parts[-1][key].append(row)
    if len(parts) > 1:
        parts[0] = {_COUNT: len(parts)} | parts[0]
    return [
        orjson.dumps(
            part | {f"total{key.title()}": len(part[key]) for key in LISTS},
            option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE,
        )
        for part in parts
    ]
