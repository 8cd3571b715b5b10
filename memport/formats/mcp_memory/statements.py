"""This module turns a graph's observations and relations into entries, and back."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from memport.causes import Cause
from memport.contract import Code, Edit, Entry, Origin, Reader, Source
from memport.formats.mcp_memory.graph import RELATION, Graph, Record, text_key, text_of
from memport.layouts.single_file import OldFile, changes_of, kept_by
from memport.model import KINDS, Kind
from memport.text import bullets, dates, kinds

NAME = "mcp-memory"
_OWN_TYPES: dict[str, Kind] = {f"{kind} memory": kind for kind in KINDS}
_DATE_KEYS = ("updatedAt", "updated_at", "timestamp", "createdAt", "created_at", "date")


class Statement(NamedTuple):
    """An entry, and where it stands in the graph."""

    entry: Entry
    record: Record
    observation: Any = None  # A relation has none, and nor has an entity that stands alone.


def statements_of(reader: Reader, graph: Graph) -> Iterator[Statement]:
    file = reader.source.named_file
    for record in (record for record in graph.records if record.is_whole):
        node = record.node
        shared = Entry("", "profile", scope="user", origin=Origin(NAME, file, record.line))
        if record.type == "relation":
            sentence = f"{node['from']} {node['relationType'].replace('_', ' ')} {node['to']}."
            extra = {NAME: {"relation": [node[key] for key in RELATION]}}
            yield Statement(shared.but(text=sentence, extra=extra), record)
        elif record.type == "entity":
            yield from _of_entity(record, shared)
        else:
            reader.note(Code.NOT_MEMORY, "neither an entity nor a relation", file, record.line)


def _of_entity(record: Record, shared: Entry) -> Iterator[Statement]:
    name, entity_type = _name_and_type(record)
    kind = _OWN_TYPES.get(entity_type)
    shared = shared.but(
        topic=() if not name else ("people", name) if entity_type.lower() == "person" else (name,),
        extra={} if kind else {NAME: {"entity": [name, entity_type]}},
    )
    for observation in record.observations or ([] if kind or not name else [None]):
        text = _bare(record) if observation is None else text_of(observation)
        if text.strip():
            text, saved, paths = bullets.unqualify(text) if kind else (text, None, ())
            entry = shared.but(
                text=text,
                kind=kind or kinds.decide(text, (), "profile"),
                saved=saved or _date_of(observation),
                paths=paths,
            )
            yield Statement(entry, record, observation)


def _name_and_type(entity: Record) -> list[str]:
    return [entity.node.get("name") or entity.key or "", entity.node.get("entityType") or ""]


def _date_of(observation: Any) -> str | None:
    values = map(observation.get, _DATE_KEYS) if isinstance(observation, dict) else ()
    return next(filter(None, map(dates.of_timestamp, values)), None)


def _bare(entity: Record) -> str:
    """Return the text that stands for an entity with no observations."""
    name, entity_type = _name_and_type(entity)
    return f"{name} ({entity_type})" if entity_type else name


def dump(edit: Edit, old: OldFile | None) -> bytes:
    graph, dated = Graph(), {}
    if old:
        reader = Reader(old.source)
        graph = Graph(reader)
        _refuse_to_write(old.source, graph, is_adding=bool(edit.add))
        statements, emptied = list(statements_of(reader, graph)), set()
        for located, new in changes_of(edit).items():
            _, record, observation = statements[located.start]
            if observation is not None:
                record.observations.remove(observation)
            if not record.observations:
                emptied.add(record)
            if new and isinstance(observation, dict):
                dated[new] = observation | {text_key(observation): new.text}
        graph.records = [record for record in graph.records if record not in emptied]
    whole = (one for one in graph.records if one.type == "entity" and one.is_whole)
    entities: dict[str, list[Record]] = defaultdict(list)
    for entity in whole:
        entities[_name_and_type(entity)[0]].append(entity)
    for entry in [*edit.replace.values(), *edit.add]:
        if relation := _came_as(entry, "relation", len(RELATION)):
            graph.add("relation", dict(zip(RELATION, relation, strict=True)))
            continue
        name, entity_type = _came_as(entry, "entity", 2) or _entity_for(entry, entities)
        if not _of_type(entities[name], entity_type):
            entities[name].append(graph.add("entity", {"name": name, "entityType": entity_type}))
        entity = _of_type(entities[name], entity_type)[-1]
        observations = entity.node["observations"] = entity.observations
        if _name_and_type(entity)[1] in _OWN_TYPES:
            observations.append(bullets.qualify(entry.text.strip(), entry.saved, entry.paths))
        elif observations or entry.text != _bare(entity):
            observations.append(dated.get(entry, entry.text))
    return bytes(graph)


def _of_type(namesakes: list[Record], entity_type: str) -> list[Record]:
    """One name may stand for several things, such as a planet and a metal."""
    wanted = entity_type.casefold()
    return [one for one in namesakes if not wanted or _name_and_type(one)[1].casefold() == wanted]


def _refuse_to_write(source: Source, graph: Graph, *, is_adding: bool) -> None:
    """Text can be taken out of any graph, but is added only where its server will load it."""
    name = source.only_file()
    Reader(source).json_text(name)  # This refuses bad bytes, which could not be written back.
    for record in graph.records if is_adding else ():
        if not record.is_whole:
            cause = "this is damaged, so the server loads none of the graph"
            raise source.error(name, cause, "Mend or delete it first.", record.line)
        if any(isinstance(one, dict) for one in record.observations):
            cause = "its observations are objects, whose fields only its own server knows"
            raise source.error(
                name, cause, Cause.PLAIN.worded("Name another file with -o."), record.line
            )


def _came_as(entry: Entry, what: str, length: int) -> list[str] | None:
    """Return the entity or relation that an entry was read from, if it came from such a graph."""
    parts = kept_by(NAME, entry).get(what)
    is_whole = isinstance(parts, list) and len(parts) == length
    return [str(part) for part in parts or ()] if is_whole else None


def _entity_for(entry: Entry, entities: dict[str, list[Record]]) -> list[str]:
    """Return an entity's name and type. A graph has no fields, so the name holds the captions."""
    topic = bullets.TOPIC_SEPARATOR.join(bullets.subject(entry.topic))
    wording = " — ".join(filter(None, [topic, bullets.captions(entry, topic)]))
    name, entity_type = wording or entry.kind.title(), f"{entry.kind} memory"
    while entities.get(name) and not _of_type(entities[name], entity_type):
        name += f" ({entry.kind})"
    return [name, entity_type]
