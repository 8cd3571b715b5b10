"""This module reads claude-mem's database, which its worker may be writing to meanwhile."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from memport import limits, watch
from memport.formats.claude_mem.rows import COLUMNS
from memport.sources import Source

_WAIT_SECONDS = 2


def tables(source: Source, name: str) -> list[list[dict[str, Any]]]:
    """Return the observations and the session summaries, as of one moment."""
    if source.root is None:
        raise source.error(name, "a database must be a file on disk", "Unpack or save it first.")
    path = source.root / name
    watch.file(f"{path}-wal")  # New rows are there long before they are in the database.
    # A database in WAL mode with no log is at rest, and opening it as usual would leave one behind.
    is_at_rest = source.first_bytes(name)[18:19] == b"\2" and not source.has(f"{name}-wal")
    mode = "immutable=1" if is_at_rest else "mode=ro"
    try:
        with closing(
            sqlite3.connect(f"{_uri(path)}?{mode}", timeout=_WAIT_SECONDS, uri=True)
        ) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            database.execute("BEGIN")
            found = [_rows(database, table) for table in ("observations", "session_summaries")]
    except sqlite3.Error as error:
        is_locked = "locked" in str(error)
        advice = (
            "Stop claude-mem's worker and try again." if is_locked else "Restore it from a copy."
        )
        raise source.error(name, str(error), advice) from error
    if found[0] is None:
        raise source.error(name, "a database with no observations table, so not claude-mem's")
    return [rows or [] for rows in found]


def _uri(path: Path) -> str:
    """SQLite takes no host in a URI, so the server of a UNC path must be a part of the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _rows(database: sqlite3.Connection, table: str) -> list[dict[str, Any]] | None:
    """Return a table's rows. Its columns are looked up, since the schema's version says little."""
    present = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
    columns = [column for column in present if column in COLUMNS]
    if not columns:
        return None
    query = f"SELECT {', '.join(columns)} FROM {table} ORDER BY rowid LIMIT {limits.ENTRIES + 1}"
    return [dict(zip(columns, row, strict=True)) for row in database.execute(query)]
