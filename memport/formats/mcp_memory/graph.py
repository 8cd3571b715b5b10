"""This module reads a graph's file in each of its common shapes, and writes it back in the same."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import orjson

from memport.contract import Code, Reader
from memport.errors import FileError
from memport.patterns import pattern

RELATION = ("from", "relationType", "to")
_LISTS = {"entity": "entities", "relation": "relations"}
_TEXT_KEYS = ("content", "text", "observation", "value")
_NEXT_RECORD = pattern(r'(?=\{\s*"(?:type|name|from)"\s*:)')
# A record that is spread over several lines goes on while those are indented.
_LINE = pattern(r"(?m)^.*\S.*(?:\n(?:[ \t]+[^{\s].*|[ \t]*\},?[ \t]*$))*")


@dataclass(eq=False)
class Record:
    """An entity, a relation or another value. What is no JSON has no `node`, only its `text`."""

    node: Any
    line: int | None = None
    text: str = ""
    list_name: str = ""  # In one object of lists, this is the one that has it.
    key: str | None = None  # This is set if that list is a table.

    @property
    def type(self) -> str | None:
        """Some servers leave the type out, so the fields tell."""
        if not isinstance(self.node, dict):
            return None
        if self.node.get("type") in ("entity", "relation"):
            return str(self.node["type"])
        if "relationType" in self.node:
            return "relation"
        return "entity" if {"entityType", "observations"} & self.node.keys() else None

    @property
    def observations(self) -> list[Any]:
        return self.node.get("observations") or [] if self.type == "entity" else []

    @property
    def is_whole(self) -> bool:
        if self.type == "relation":
            return all(isinstance(self.node.get(key), str) for key in RELATION)
        if self.type == "entity":
            names = (self.node.get(key) or "" for key in ("name", "entityType"))
            return isinstance(self.observations, list) and all(
                isinstance(text, str) for text in (*names, *map(text_of, self.observations))
            )
        return isinstance(self.node, dict)


def text_key(observation: dict[str, Any]) -> str:
    return next((key for key in _TEXT_KEYS if key in observation), _TEXT_KEYS[0])


def text_of(observation: Any) -> Any:
    """An observation is a text, or an object that has a text and a date."""
    return observation.get(text_key(observation)) if isinstance(observation, dict) else observation


class Graph:
    """The records of a file that has one a line, or that is one list or one object of lists."""

    def __init__(self, reader: Reader | None = None) -> None:
        self.records: list[Record] = []
        self._document: Any = None
        if reader:
            self._reader, self._name = reader, reader.source.only_file()
            self._read(self._text())

    def _text(self) -> str:
        try:
            return self._reader.json_text(self._name)
        except FileError:  # A line may be cut in the middle of a character.
            return self._reader.text(self._name)

    def _read(self, text: str) -> None:
        try:
            whole = self._reader.parse_json(text, self._name)
        except FileError as error:
            if not isinstance(error.__cause__, orjson.JSONDecodeError):
                raise  # It is valid JSON, and past a limit.
            self._read_lines(text)
            return
        if isinstance(whole, list):
            self._document, records = whole, [Record(node) for node in whole]
        elif isinstance(whole, dict) and _lists_of(whole):
            self._document, records = whole, list(_records_of(whole))
        else:
            records = [Record(whole, text.count("\n", 0, len(text) - len(text.lstrip())) + 1)]
        self.records = list(map(self._checked, records))

    def _read_lines(self, text: str) -> None:
        line, counted = 1, 0
        for found in _LINE.finditer(text):
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            try:
                node = self._reader.parse_json(found[0], self._name, line)
                self.records.append(self._checked(Record(node, line)))
            except FileError as error:
                self._note(error.cause, line)
                self.records += self._rescued(found[0], line)

    def _rescued(self, text: str, line: int) -> Iterator[Record]:
        """Yield the sound records in a line where some run together, or one is cut short."""
        for piece in _NEXT_RECORD.split(text):
            with suppress(ValueError, RecursionError, FileError):
                end = json.JSONDecoder().raw_decode(piece)[1]
                record = Record(self._reader.parse_json(piece[:end], self._name, line), line)
                if record.type and record.is_whole:
                    yield record
                    piece = piece[end:]
            if piece.strip(", \t\n"):
                yield Record(None, line, piece.rstrip())

    def _checked(self, record: Record) -> Record:
        if not record.is_whole:
            self._note("neither a whole entity nor a whole relation", record.line)
        return record

    def _note(self, cause: str, line: int | None) -> None:
        message = f"{cause}, so only the sound records were read"
        self._reader.note(Code.DAMAGED, message, self._name, line, "mend or delete this line")

    def add(self, type: str, fields: dict[str, Any]) -> Record:
        node = fields if isinstance(self._document, dict) else {"type": type, **fields}
        key = " ".join(fields[key] for key in (RELATION if type == "relation" else ["name"]))
        self.records.append(Record(node, list_name=_LISTS[type], key=key))
        return self.records[-1]

    def __bytes__(self) -> bytes:
        if self._document is None:
            lines = (one.text.encode() or orjson.dumps(one.node) for one in self.records)
            return b"".join(line + b"\n" for line in lines)
        document: Any = [one.node for one in self.records]
        if isinstance(self._document, dict):
            document = dict(self._document)
            for name in _LISTS.values():
                own = [one for one in self.records if one.list_name == name]
                if isinstance(document.get(name), dict):
                    document[name] = _table_of(own)
                elif own or isinstance(document.get(name), list):
                    document[name] = [one.node for one in own]
        return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _table_of(records: list[Record]) -> dict[str, Any]:
    """A new record whose key is taken gets a number, so that it replaces no other."""
    table: dict[str, Any] = {}
    for record in records:
        keys = chain([str(record.key)], (f"{record.key} {number}" for number in count(2)))
        table[next(key for key in keys if key not in table)] = record.node
    return table


def _lists_of(document: dict[str, Any]) -> list[str]:
    names = (name for name in _LISTS.values() if isinstance(document.get(name), list | dict))
    return [] if Record(document).type else list(names)


def _records_of(document: dict[str, Any]) -> Iterator[Record]:
    for name in _lists_of(document):
        nodes = document[name]
        if isinstance(nodes, dict):
            yield from (Record(node, list_name=name, key=key) for key, node in nodes.items())
        else:
            yield from (Record(node, list_name=name) for node in nodes)
