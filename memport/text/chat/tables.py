"""A table in a paste: each row is a memory, and a column may hold its date or its category."""

from itertools import groupby

from memport.patterns import pattern
from memport.text import dates
from memport.text.chat import skips
from memport.text.chat.rows import Row

_CELL_BORDER = pattern(r"(?<!\\)\|")
_DIVIDER = pattern(r"[\s|:-]+")
_CATEGORY = pattern(r"(?i)cat[eé]gor\w+|kategori\w*|topic|section|type|类别|分类|カテゴリー?")
_DATE = pattern(r"(?i)(?:date|dat[ao]|datum|fecha|saved|added|when|日期|日付|дата)\b.*")
_TAB_HEADER = pattern(r"(?i)(?:#\t)?(?:date|saved|category)\b[\w ]{0,10}(?:\t[\w ]{1,20})+")
_LEVEL = 10


def flatten(rows: list[Row]) -> list[Row]:
    flat: list[Row] = []
    for is_table, run in groupby(rows, key=lambda row: row.marker == "|"):
        together = list(run)
        flat += _rows_of(together) if is_table else together
    for row in flat[:5]:
        if row.is_prose and _TAB_HEADER.fullmatch(row.text):
            row.skip = skips.TABLE_HEADER
    return flat


def _cells(row: Row) -> list[str]:
    inner = row.text.removeprefix("|").removesuffix("|")
    return [
        cell.strip().replace("\\|", "|").replace("<br>", "\n") for cell in _CELL_BORDER.split(inner)
    ]


def _rows_of(table: list[Row]) -> list[Row]:
    found: list[Row] = []
    header: list[str] = []
    category = ""
    for row, following in zip(table, [*table[1:], None], strict=True):
        if _DIVIDER.fullmatch(row.text):
            continue
        if following and _DIVIDER.fullmatch(following.text):
            header = [cell.strip("*") for cell in _cells(row)]
            continue
        cells = _cells(row)
        said: list[tuple[str, str]] = []
        for name, cell in zip([*header, *[""] * len(cells)], cells, strict=False):
            if (
                _is_date(row, name, cell, is_first=not said)
                or not cell
                or name in ("#", "No.", "No")
            ):
                continue
            if not _CATEGORY.fullmatch(name) or len(cells) == 1:
                said.append((name, cell))
            elif cell != category:
                category = cell
                found.append(Row(cell.strip("*"), row.line, 0, True, row.is_fenced))
                found[-1].level = _LEVEL
        row.text = _sentence(said) if said else " ".join(cells)
        found.append(row)
    return found


def _is_date(row: Row, column: str, cell: str, *, is_first: bool) -> bool:
    """Only the first column, or one that is named so, says when a memory was saved."""
    if row.is_dated or not (is_first or _DATE.fullmatch(column)):
        return False
    row.saved = dates.parse(cell.strip("[]*`"))
    row.is_dated = bool(row.saved) or dates.means_unknown(cell.strip("[]*`").replace("—", "-"))
    return row.is_dated


def _sentence(said: list[tuple[str, str]]) -> str:
    if len(said) <= 2:
        return ": ".join(cell for _, cell in said)
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in said)
