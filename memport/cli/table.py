"""This module prints tables that fit the terminal. Rich's own are too slow for long lists."""

import shutil
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

import click

from memport.cli.terminal import harmless, styled

_GAP = "  "
_NARROWEST = 16


def show_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], most_lines: int | None = None
) -> None:
    """Print a table, and wrap its widest columns until it fits. A row of one cell is a heading."""
    from rich.cells import cell_len

    table = [[harmless(" ".join(cell.split())) for cell in row] for row in [header, *rows]]
    columns = zip(*(row for row in table if len(row) > 1), strict=True)
    widths = [max(cell_len(cell[:200]) for cell in set(column)) for column in columns]
    whole = shutil.get_terminal_size().columns
    while sum(widths) > whole - len(_GAP) * (len(widths) - 1) and max(widths) > _NARROWEST:
        widths[widths.index(max(widths))] -= 1
    lines = []
    for number, row in enumerate(table):
        if len(row) == 1:
            lines += ["", *(styled(line, bold=True) for line in wrapped(row[0], whole, None))]
            continue
        cells = (wrapped(cell, width, most_lines) for cell, width in zip(row, widths, strict=True))
        for parts in zip_longest(*cells, fillvalue=""):
            padded = (
                part + " " * (width - cell_len(part))
                for part, width in zip(parts, widths, strict=True)
            )
            line = _GAP.join(padded).rstrip()
            lines.append(line if number else styled(line, dim=True))
    click.echo("\n".join(lines))


def wrapped(text: str, width: int, most_lines: int | None) -> list[str]:
    if len(text) <= width and text.isascii():
        return [text]
    lines = list(islice(_lines(text, width), most_lines and most_lines + 1))
    if most_lines and len(lines) > most_lines:
        lines[most_lines - 1 :] = [next(_lines(lines[most_lines - 1], width - 1)) + "…"]
    return lines


def _lines(text: str, width: int) -> Iterator[str]:
    from rich.cells import chop_cells

    start = 0
    while start < len(text):
        line = text[start : start + width]
        line = line if line.isascii() else chop_cells(line, width)[0] or line[0]
        end = start + len(line)
        ends_in_a_word = bool(text[end : end + 1].strip())
        cut = max(line.rfind(" "), line.rfind("/"))
        if ends_in_a_word and cut > len(line) // 2:
            line = line[: cut + 1]
        start += len(line)
        start += text[start : start + 1] == " "
        yield line.rstrip()
