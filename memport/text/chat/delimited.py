"""Tables with commas, semicolons, tabs or drawn borders, rewritten as tables with pipes."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from typing import TYPE_CHECKING

from memport.patterns import pattern
from memport.text import dates
from memport.text.chat import columns, signs
from memport.text.chat.rows import Line

if TYPE_CHECKING:
    from _csv import Reader

HEADER_WITHIN = 10  # So many lines of titles and notes may stand over a header.
_CELL_BORDER = pattern(r"(?<!\\)\|")
_DIVIDER = pattern(r"[\s|:+=─═┼├┤┌┐└┘┬┴-]+")
_LIST_ITEM = pattern(r"\s|[^\w\s#]{1,2}[\t ]|\d+[.)]\t|\[[^\]]{1,12}\] -")
_SPACES_AFTER_QUOTE = pattern(r'" +$')
_BOX = "│"


def with_pipes(lines: list[Line], *, is_csv: bool) -> list[Line]:
    """Return the lines with each table in them rewritten. `is_csv` says that all are one table."""
    head = [line for _, line in lines[:HEADER_WITHIN]]
    start, delimiter = _csv_header(head, is_csv) or (0, _even_delimiter(head) if is_csv else "")
    if delimiter:
        lines = _from_csv(lines, 0 if is_csv else start, delimiter, is_csv)
    if not any("\t" in line or "|" in line or _BOX in line for _, line in lines):
        return lines
    runs = groupby(lines, key=_delimiter_of)
    return [line for delimiter, run in runs for line in _from_run(list(run), delimiter)]


def as_pipes(cells: list[str]) -> str:
    escaped = (cell.strip().replace("|", "\\|").replace("\n", "<br>") for cell in cells)
    return f"| {' | '.join(escaped)} |"


def cells_of(line: str) -> list[str]:
    cells = _CELL_BORDER.split(line.removeprefix("|").removesuffix("|"))
    return [cell.strip().replace("\\|", "|").replace("<br>", "\n") for cell in cells]


def is_divider(line: str) -> bool:
    """Whether a line is the rule under a table's header, or a drawn border."""
    return bool(_DIVIDER.fullmatch(line)) and any(mark in line for mark in "-─═")


def _delimiter_of(line: Line) -> str:
    text = line[1]
    if text.startswith((_BOX, "┌", "├", "└", "+-", "+=")):
        return _BOX
    if "\t" in text and not _LIST_ITEM.match(text):
        return "\t"
    return "|" if "|" in text and not text.startswith(("|", " ", "- ", "[")) else ""


def _from_run(run: list[Line], delimiter: str) -> list[Line]:
    if delimiter == _BOX:
        return [(number, text.replace(_BOX, "|")) for number, text in run if not is_divider(text)]
    if not delimiter or len(run) < 2:
        return run
    if delimiter == "\t":
        return [(number, as_pipes(_parsed(text, "\t"))) for number, text in run]
    borders = {text.count(" | ") for _, text in run}
    has_header = is_divider(run[1][1]) or all(map(columns.is_known_name, run[0][1].split("|")))
    is_table = has_header or (len(borders) == 1 and min(borders) > 1)
    return [(number, f"| {text} |") for number, text in run] if is_table else run


def _records(lines: Iterable[str], delimiter: str) -> "Reader":
    """A strict reader refuses spaces after a closing quote, so those at a line's end go."""
    import csv

    ended = (_SPACES_AFTER_QUOTE.sub('"', line) + "\n" for line in lines)
    return csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)


def _parsed(line: str, delimiter: str) -> list[str]:
    import csv

    try:
        return next(_records([line], delimiter), [])
    except csv.Error:
        return line.split(delimiter)


def _csv_header(head: list[str], is_csv: bool) -> tuple[int, str] | None:
    """Return the position of a CSV table's first line, and its delimiter."""
    for position, (line, below) in enumerate(zip(head, [*head[1:], ""], strict=False)):
        if len(line) > 2000 or line.startswith(("- ", " ", "[", "|", "# ", "##")):
            continue
        for delimiter in ",;\t" if is_csv else ",;":
            is_in_both = delimiter in line and (is_csv or delimiter in below)
            if is_in_both and _starts_table(line, below, delimiter, is_csv):
                return position, delimiter
    return None


def _starts_table(line: str, below: str, delimiter: str, is_csv: bool) -> bool:
    """Prose has commas too, so a table must show names of columns, or a column of dates."""
    cells = _parsed(line, delimiter)
    if sum(map(bool, cells)) < 2:
        return False
    is_over_date = any(dates.parse(cell, "day first") for cell in _parsed(below, delimiter))
    if is_over_date and dates.parse(cells[0], "day first"):
        return True
    if not all(signs.is_name(cell.rstrip("?")) for cell in cells):
        return False
    known = [columns.is_known_name(cell) for cell in cells]
    is_tight = is_csv or f"{delimiter} " not in line
    return all(known) or (is_tight and (any(known) or is_over_date))


def _even_delimiter(head: list[str]) -> str:
    """Return the delimiter that gives each line as many cells, or a tab if there is one column."""
    filled = [line for line in head if line.strip()]
    for delimiter in "\t;,":
        widths = {len(_parsed(line, delimiter)) for line in filled}
        if len(widths) == 1 and min(widths) > 1:
            return delimiter
    return "\t"


def _from_csv(lines: list[Line], start: int, delimiter: str, is_csv: bool) -> list[Line]:
    """Rewrite the table that starts at a line. If it is malformed, the rest stays plain text."""
    import csv

    found, rest = lines[:start], lines[start:]
    records = _records((text for _, text in rest), delimiter)
    used = width = 0
    with suppress(csv.Error):
        for cells in records:
            number, text = rest[used]
            if not is_csv and (len(cells) < 2 or text.startswith("```")):
                break
            if sum(map(bool, cells)) > 1 and not width:
                width = len(cells)
            if width and len(cells) > width and all(cells[width:]) and '"' not in text:
                cells = text.split(delimiter, width - 1)  # The last cell has unquoted commas.
            if any(cell.strip() for cell in cells) and not text.startswith("sep="):
                found.append((number, as_pipes(cells)))
            used = records.line_num
    return found + rest[used:]
