"""The rows of a table as memories. Its header is part of them, or is reported as skipped."""

from collections.abc import Iterator
from itertools import groupby

from memport.text import dates, outline
from memport.text.chat import columns, signs, skips, stamps
from memport.text.chat.delimited import HEADER_WITHIN, cells_of, is_divider
from memport.text.chat.rows import CELLS, Row


def read(rows: list[Row], calendar: stamps.Calendar) -> list[Row]:
    """Turn the rows of each table into memories, and report its header."""
    found: list[Row] = []
    for is_table, run in groupby(rows, key=lambda row: row.marker == CELLS):
        if not is_table:
            found += run
            continue
        tables: list[list[Row]] = []
        for row in run:
            if not tables or row.after_rule or row.blanks:
                tables.append([])
            tables[-1].append(row)
        found += [row for table in tables for row in _read_table(table, calendar)]
    return found


def _read_table(table: list[Row], calendar: stamps.Calendar) -> Iterator[Row]:
    has_header = len(table) > 1 and is_divider(table[1].text) and any(cells_of(table[0].text))
    grid = [
        (row, cells)
        for row in table
        if not is_divider(row.text) and any(cells := cells_of(row.text))
    ]
    if not grid:
        return
    below = [cells for _, cells in grid]
    top = 0 if has_header else _header_position(below)
    header = [] if top is None else [cell.strip("*") for cell in below[top]]
    first = 0 if top is None else top + 1
    layout = columns.Layout(header, below[first:], calendar)
    for position, (row, cells) in enumerate(grid):
        if position >= first and cells != header:
            layout.fill(row, cells)
            if not row.text:
                row.text, row.skip = " | ".join(filter(None, cells)), skips.BARE_LABEL
        elif position == top and layout.uses_header:
            continue
        else:
            row.text = " | ".join(filter(None, cells))
            row.skip = outline.TITLE if top and position < top else skips.TABLE_HEADER
        yield row


def _header_position(table: list[list[str]]) -> int | None:
    """Find the header of a table that does not mark one. Only a title may stand over it."""
    wide = (n for n, cells in enumerate(table[:HEADER_WITHIN]) if sum(map(bool, cells)) > 1)
    position = next(wide, 0)
    if len(table) < position + 2:
        is_all_names = table and len(table[-1]) > 1 and all(map(columns.is_known_name, table[-1]))
        return len(table) - 1 if is_all_names else None
    names = [cell.strip("*") for cell in table[position] if cell]
    if not all(
        signs.is_name(name.rstrip("?"))
        and not dates.parse(name, "day first")
        and not name.isdecimal()
        for name in names
    ):
        return None
    is_over_values = any(
        dates.parse(cell, "day first") or cell == "1"
        for cells in table[position + 1 : position + 4]
        for cell in cells
    )
    is_known = 2 * sum(map(columns.is_known_name, names)) >= len(names)
    return position if is_known or (is_over_values and len(names) > 1) else None
