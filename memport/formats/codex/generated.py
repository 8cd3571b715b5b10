"""The files that Codex writes itself. Only their facts are memory; the rest routes to them."""

import re
from collections.abc import Iterator

from memport.formats.codex.layout import NAME, OWN_EXTENSION
from memport.machine import projects
from memport.model import Entry, Kind, Origin
from memport.patterns import pattern
from memport.sources import Reader
from memport.text import dates, kinds, markdown, outline
from memport.text.chat import skips, wording

_TAGS = pattern(r"(?:\s?\[(?:Task \d+(?:, ?(?:Task )?\d+)*|ad-hoc note)\])+")
_CWD = pattern(r"(?m)^applies_to:.*?cwd=([^;\n]*)")
_SETTING = pattern(r"(?:scope|applies_to):")
_TASK = pattern(r"Task \d+\b")
_ROUTING = ("what's in memory", "older memory topics")
_ROUTING_LISTS = ("rollout_summary_files", "extension_resource_files", "keywords")
_FACT_LABELS: dict[str, Kind] = {
    "preference signals": "instruction",
    "user preferences": "instruction",
    "reusable knowledge": "project",
    "failures & how to do differently": "project",
}
_RAW_LINE = pattern(
    r"""^(?: \**(?P<label> preference\ signals | reusable\ knowledge | failures[a-z ]* | references
                        | key\ steps )\**:\**[ ]*
          | \#+\ .* | (?P<key>cwd|updated_at):\ *(?P<value>.*) )""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)


def _fact(text: str) -> str:
    return _TAGS.sub("", text).strip() if "[" in text else text


def _project(cwd: str) -> str | None:
    """`cwd` may be one path, several, or a description. The first path is the project."""
    cwd = cwd.strip().strip("`").removeprefix("\\\\?\\")
    first = re.split(r"`?(?: and | or | \+ |, )", cwd)[0]
    return first if projects.is_path(first) else cwd or None


def summary(reader: Reader, name: str, text: str) -> Iterator[Entry]:
    for topic, block in outline.facts(reader, name, markdown.blocks(text)):
        fact = _fact(block.text)
        if not fact or (not topic and re.fullmatch(r"v\d", fact)):
            continue
        if any(kinds.label_of(heading) in _ROUTING for heading in topic):
            continue
        is_placeholder = block.kind == "text" and wording.NOTHING_STORED.fullmatch(fact[:200])
        if is_placeholder and reader.skip(skips.NOTHING_STORED, fact, name, block.start + 1):
            continue
        origin = Origin(NAME, name, block.start + 1)
        yield Entry(
            fact, kinds.decide(fact, topic, "instruction"), topic=topic, scope="user", origin=origin
        )


def task_groups(reader: Reader, name: str, text: str) -> Iterator[Entry]:
    groups: list[list[markdown.Block]] = [[]]
    for block in markdown.blocks(text):
        if block.kind == "heading" and block.level == 1:
            groups.append([])
        groups[-1].append(block)
    for group in groups:
        yield from _task_group(
            reader, name, list(outline.facts(reader, name, group, lambda _: True))
        )


def _task_group(
    reader: Reader, name: str, found: list[tuple[outline.Topic, markdown.Block]]
) -> Iterator[Entry]:
    cited = [block.text for topic, block in found if topic[-1:] and topic[-1].endswith("_files")]
    if cited and all(OWN_EXTENSION in line for line in cited):
        return  # Codex's rewording of what memport wrote, which is read from the extension.
    settings = "\n".join(block.text for topic, block in found if _SETTING.match(block.text))
    cwd = _CWD.search(settings)
    project = _project(cwd[1]) if cwd else None
    scope = re.search(r"(?m)^scope: *(.+)", settings)
    for topic, block in found:
        fact = _fact(block.text)
        is_structure = (topic[-1:] and topic[-1].lower() in _ROUTING_LISTS) or _SETTING.match(fact)
        if is_structure or not fact or fact.startswith("Related skill: skills/"):
            continue
        headings = tuple(
            part.removeprefix("Task Group:").strip() for part in topic if not _TASK.match(part)
        )
        yield Entry(
            fact,
            _FACT_LABELS.get(kinds.label_of(headings[-1]) if headings else "", "project"),
            description=scope[1] if scope else None,
            topic=headings,
            scope="project" if project else "user",
            project=project,
            origin=Origin(NAME, name, block.start + 1),
        )


def raw(reader: Reader, name: str, text: str) -> Iterator[Entry]:
    """Raw memories and rollout summaries: lists under plain `Label:` lines."""
    values: dict[str, str] = {}
    marks = list(_RAW_LINE.finditer(text))
    line = counted = 0
    for mark, following in zip(marks, [*marks[1:], None][: len(marks)], strict=True):
        if mark[0].startswith("## Thread"):
            values = {}
        if mark["key"]:
            values.setdefault(mark["key"], mark["value"])
        label = mark["label"] or mark[0].lstrip("# ")
        if kind := _FACT_LABELS.get(kinds.label_of(label)):
            line, counted = line + text.count("\n", counted, mark.end()), mark.end()
            body = text[mark.end() : following.start() if following else len(text)]
            project = _project(values.get("cwd", ""))
            for block in outline.separate(markdown.blocks(body, line)):
                if fact := _fact(block.text):
                    yield Entry(
                        fact,
                        kind,
                        topic=(label,),
                        scope="project" if project else "user",
                        project=project,
                        saved=dates.of_timestamp(values.get("updated_at")),
                        origin=Origin(NAME, name, block.start + 1),
                    )
