"""This format is the MCP reference memory server's graph, and its common variants."""

import os
from pathlib import Path

from memport.contract import (
    Edit,
    Locator,
    Machine,
    Reader,
    Reading,
    Source,
    Store,
)
from memport.errors import FileError, TargetError
from memport.formats.mcp_memory.graph import Graph
from memport.formats.mcp_memory.statements import NAME, dump, statements_of
from memport.layouts.single_file import OldFile, SingleFileFormat
from memport.machine import claude_settings
from memport.machine.settings import read_settings
from memport.patterns import pattern

_FIRST_LINE = pattern(r'\s*\{[^\n{]*?"(?:entityType|relationType)"\s*:')
_KEY_PAIRS = (("entityType", "observations"), ("relationType", "from"), ("entities", "relations"))
_KEY = pattern(r'"(\w+)"\s*:')
_PATH_VARIABLE = "MEMORY_FILE_PATH"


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


class McpMemory(SingleFileFormat):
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
        is_lines = (source.named_file or "").endswith(".jsonl")  # Its first one may be damaged.
        head = source.head() if is_lines else source.json_head()
        keys = set(_KEY.findall(head))
        return bool(_FIRST_LINE.match(head)) or any(map(keys.issuperset, _KEY_PAIRS))

    def never_writes(self, source: Source, name: str) -> str | None:
        try:
            Reader(source).json_text(source.only_file())
        except FileError as error:
            return f"it is {error.cause}, so memport cannot write it back. Edit the file."
        return None

    def read(self, source: Source, machine: Machine) -> Reading:
        reader = Reader(source)
        return reader.finish(one.entry for one in statements_of(reader, Graph(reader)))

    def dump(self, edit: Edit, old: OldFile | None) -> bytes:
        return dump(edit, old)


FORMAT = McpMemory()
