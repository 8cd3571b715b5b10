"""This format is the MCP reference memory server's graph, with one JSON object a line."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from memport.contract import (
    Edit,
    Locator,
    Machine,
    Reader,
    Reading,
    Source,
    Store,
)
from memport.errors import TargetError
from memport.layouts.single_file import OldFile, SingleFileFormat, changes_of
from memport.machine import claude_settings
from memport.machine.settings import read_settings
from memport.model import KINDS, Entry, Kind, Origin
from memport.notices import Code
from memport.patterns import pattern
from memport.text import bullets, kinds

NAME = "mcp-memory"
_OWN_TYPES: dict[str, Kind] = {f"{kind} memory": kind for kind in KINDS}
_RELATION = ("from", "relationType", "to")
_FIELD = pattern(r'\s*\{[^\n]*?"(?:entityType|relationType)"\s*:')
_PATH_VARIABLE = "MEMORY_FILE_PATH"

Node = dict[str, Any]


def _nodes(reader: Reader) -> Iterator[tuple[int, Node]]:
    name = reader.source.only_file()
    text = reader.json_text(name)
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            node = reader.parse_json(line, name, number)
            if not _is_whole(node):
                cause = "neither a whole entity nor a whole relation"
                raise reader.source.error(name, cause, "Mend or delete this line.", number)
            yield number, node


def _is_whole(node: Any) -> bool:
    if not isinstance(node, dict):
        return False
    if node.get("type") == "relation":
        return all(isinstance(node.get(key), str) for key in _RELATION)
    observations = node.get("observations")
    texts = (
        [node.get("name"), node.get("entityType"), *observations]
        if isinstance(observations, list)
        else [None]
    )
    return node.get("type") != "entity" or all(isinstance(text, str) for text in texts)


def _entries(reader: Reader, line: int, node: Node) -> Iterator[Entry]:
    shared = Entry("", "profile", scope="user", origin=Origin(NAME, reader.source.named_file, line))
    if node.get("type") == "relation":
        relation = [node[key] for key in _RELATION]
        sentence = f"{node['from']} {node['relationType'].replace('_', ' ')} {node['to']}."
        yield shared.but(text=sentence, extra={NAME: {"relation": relation}})
    elif node.get("type") == "entity":
        name, kind = node["name"], _OWN_TYPES.get(node["entityType"])
        topic = ("people", name) if node["entityType"].lower() == "person" else (name,)
        extra = {} if kind else {NAME: {"entity": [name, node["entityType"]]}}
        for text in filter(str.strip, node["observations"] or ([] if kind else [_bare(node)])):
            text, saved, paths = bullets.unqualify(text) if kind else (text, None, ())
            own_kind = kind or kinds.decide(text, (), "profile")
            yield shared.but(
                text=text, kind=own_kind, topic=topic, saved=saved, paths=paths, extra=extra
            )
    else:
        reader.note(
            Code.NOT_MEMORY, "neither an entity nor a relation", reader.source.named_file, line
        )


def _bare(entity: Node) -> str:
    """Return the text that stands for an entity with no observations."""
    return f"{entity['name']} ({entity['entityType']})"


def _dump(edit: Edit, old: OldFile | None) -> bytes:
    nodes = dict(_nodes(Reader(old.source))) if old else {}
    for located in changes_of(edit):
        _remove(nodes, located.entry)
    graph = list(nodes.values())
    entities = {node["name"]: node for node in graph if node.get("type") == "entity"}
    for entry in [*edit.replace.values(), *edit.add]:
        if relation := _came_as(entry, "relation", len(_RELATION)):
            graph.append({"type": "relation", **dict(zip(_RELATION, relation, strict=True))})
            continue
        name, entity_type = _came_as(entry, "entity", 2) or _entity_for(entry, entities)
        if name not in entities:
            entities[name] = {
                "type": "entity",
                "name": name,
                "entityType": entity_type,
                "observations": [],
            }
            graph.append(entities[name])
        entity = entities[name]
        if entity["entityType"] in _OWN_TYPES:
            entity["observations"].append(
                bullets.qualify(entry.text.strip(), entry.saved, entry.paths)
            )
        elif entity["observations"] or entry.text != _bare(entity):
            entity["observations"].append(entry.text)
    return b"".join(orjson.dumps(node) + b"\n" for node in graph)


def _remove(nodes: dict[int, Node], entry: Entry) -> None:
    line = entry.origin.line or 0
    observations = nodes[line].get("observations") or []
    spellings = (entry.text, bullets.qualify(entry.text, entry.saved, entry.paths))
    if written := next((text for text in observations if text in spellings), None):
        observations.remove(written)
    if not observations:
        del nodes[line]


def _came_as(entry: Entry, what: str, length: int) -> list[str] | None:
    """Return the entity or relation that an entry was read from, if it came from such a graph."""
    own = entry.extra.get(NAME)
    parts = own.get(what) if isinstance(own, dict) else None
    is_whole = isinstance(parts, list) and len(parts) == length
    return [str(part) for part in parts or ()] if is_whole else None


def _entity_for(entry: Entry, entities: dict[str, Node]) -> list[str]:
    """Return an entity's name and type. A graph has no fields, so the name holds the captions."""
    topic = bullets.TOPIC_SEPARATOR.join(bullets.subject(entry.topic))
    wording = " — ".join(filter(None, [topic, bullets.gist(entry, topic)]))
    name, entity_type = wording or entry.kind.title(), f"{entry.kind} memory"
    while name in entities and entities[name]["entityType"] != entity_type:
        name += f" ({entry.kind})"
    return [name, entity_type]


class _Locator(Locator):
    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        """Return the files that the environment, or a server set up in Claude Code, names."""
        paths = [machine.environment.get(_PATH_VARIABLE)]
        for file in (claude_settings.state_file(machine), folder / ".mcp.json"):
            try:
                servers = read_settings(file).get("mcpServers") or {}
                paths += [server.get("env", {}).get(_PATH_VARIABLE) for server in servers.values()]
            except (TargetError, AttributeError):
                continue
        named = (path for path in paths if isinstance(path, str) and os.path.isabs(path))
        return [Store(NAME, Path(path), user_level=True) for path in dict.fromkeys(named)]


class Graph(SingleFileFormat):
    """Each observation and each relation is an entry. Other nodes are kept as they are."""

    name = NAME
    summary = "The MCP reference memory server's graph"
    cannot_hold = "more than one project; dates and `paths` except in words"
    checked_against = "server-memory 2026.8.31"
    projects = "one"
    locator = _Locator()

    def is_loaded_by_an_assistant(self) -> bool:
        return True

    def detect(self, source: Source) -> bool:
        return bool(_FIELD.match(source.json_head()))

    def read(self, source: Source, machine: Machine) -> Reading:
        reader = Reader(source)
        return reader.finish(
            entry for line, node in _nodes(reader) for entry in _entries(reader, line, node)
        )

    def dump(self, edit: Edit, old: OldFile | None) -> bytes:
        return _dump(edit, old)


FORMAT = Graph()
