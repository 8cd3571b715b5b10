"""What each column of a table holds: the memory, its date, its category, or details about it.

A column's values decide where they can, so that its name may be in any language.
"""

from enum import Enum, auto
from typing import NamedTuple

from memport.patterns import pattern
from memport.text import dates, kinds, vocabulary
from memport.text.chat import categories, stamps
from memport.text.chat.rows import Row
from memport.text.words import size

_IDENTIFIER = pattern(r"#?\d{1,9}\.?|(?=\D*\d)[\w-]{2,64}")
_SAMPLE = 200  # Rows that are looked at to tell what a column holds.
_SERIAL_OF_1970 = 25_569
_SENTENCE = 3  # Words. Shorter values need their column's name to be understood.


class _Role(Enum):
    """What a column holds, if it is no part of the memory's text."""

    NUMBERING = auto()
    DATE = auto()
    CATEGORY = auto()
    DETAIL = auto()


class _Column(NamedTuple):
    """A column of a table, with the values of its first rows."""

    position: int
    name: str
    values: list[str]  # Those that are not empty.

    @property
    def words(self) -> float:
        return sum(map(size, self.values)) / len(self.values)

    @property
    def repeats(self) -> bool:
        return len(set(self.values)) < len(self.values)


def names_text(name: str) -> bool:
    """Whether the name of a column or a field says that it holds the memory itself."""
    is_named = vocabulary.TEXT.is_in(name) or vocabulary.MEMORY.ends(name)
    return bool(is_named) and not (
        vocabulary.DATE.is_in(name)
        or vocabulary.DETAIL.is_in(name)
        or vocabulary.CATEGORY.is_in(name)
    )


def is_known_name(name: str) -> bool:
    lists = (vocabulary.DATE, vocabulary.CATEGORY, vocabulary.VALUE, vocabulary.DETAIL)
    return size(name) <= 3 and (names_text(name) or any(words.is_in(name) for words in lists))


class Layout:
    """The roles of a table's columns, and the means to read its rows by them."""

    def __init__(
        self, header: list[str], table: list[list[str]], calendar: stamps.Calendar
    ) -> None:
        self._header, self._calendar = header, calendar
        self._last_category = ""
        filled = _columns_of(header, table[:_SAMPLE])
        self._roles = _roles_of(filled)
        said = [column for column in filled if column.position not in self._roles]
        # The header is part of each memory where a value such as "No" means nothing without it.
        is_pair = len(said) == 2 and (said[1].words >= 2 or is_known_name(said[1].name))
        self.uses_header = any(header) and len(said) > 1 and not is_pair

    def fill(self, row: Row, cells: list[str]) -> None:
        """Set a row's text, date, category and details from its cells."""
        said: list[tuple[str, str]] = []
        for position, cell in enumerate(cells):
            name = self._header[position] if position < len(self._header) else ""
            role = self._roles.get(position)
            if not cell or role is _Role.NUMBERING:
                continue
            if role is _Role.CATEGORY:
                self._last_category = cell.strip("*")
            elif role is _Role.DETAIL:
                row.extra[name or f"column {position + 1}"] = cell
            elif role is not _Role.DATE or not self._take_date(row, name, cell):
                said.append((name, cell))
        row.category = self._last_category
        if self.uses_header:
            row.text = "; ".join(f"{name}: {cell}" if name else cell for name, cell in said)
        else:
            row.text = (": " if len(said) <= 2 else "; ").join(cell for _, cell in said)

    def _take_date(self, row: Row, name: str, cell: str) -> bool:
        """Take a cell as the date of saving. One that is ambiguous or in the future is text."""
        spelled = cell.strip("[]*`")
        saved = self._calendar.saved(of_epoch(spelled) or _of_serial(spelled) or spelled)
        if saved is None and any(character.isdecimal() for character in spelled):
            return False
        row.is_dated = True
        if saved and not row.saved:
            row.saved = saved
        elif not stamps.means_unknown(spelled):
            row.extra[name or "date"] = cell
        return True


def of_epoch(value: str) -> str | None:
    """Return the day of a text that is a time in seconds or milliseconds since 1970."""
    whole = value.partition(".")[0]
    return dates.of_timestamp(int(whole)) if len(whole) in (10, 13) and whole.isdecimal() else None


def _of_serial(value: str) -> str | None:
    """Return the day of a spreadsheet's date that has lost its format, such as 46036."""
    whole = value.partition(".")[0]
    is_serial = len(whole) == 5 and whole.isdecimal()
    return dates.of_timestamp((int(whole) - _SERIAL_OF_1970) * 86_400) if is_serial else None


def _columns_of(header: list[str], table: list[list[str]]) -> list[_Column]:
    width = min(max(map(len, table), default=0), _SAMPLE)
    return [
        _Column(n, header[n] if n < len(header) else "", values)
        for n in range(width)
        if (values := [cells[n] for cells in table if n < len(cells) and cells[n]])
    ]


def _roles_of(filled: list[_Column]) -> dict[int, _Role]:
    """Return the role of each column, by its position, that is no part of the text."""
    if len(filled) < 2:
        return {}
    roles = {column.position: _Role.DATE for column in filled if _holds_saved(column, filled)}
    has_dates = bool(roles)
    if _is_numbering(filled[0]):
        roles[filled[0].position] = _Role.NUMBERING
    left = [column for column in filled if column.position not in roles]
    if main := _main_of(left):
        for column in (column for column in left if column is not main):
            if _Role.CATEGORY not in roles.values() and _is_category(column, main):
                roles[column.position] = _Role.CATEGORY
            elif _is_detail(column, main, has_dates):
                roles[column.position] = _Role.DETAIL
    return roles


def _holds_saved(column: _Column, filled: list[_Column]) -> bool:
    """Whether a column holds dates of saving. One named "Deadline" is part of the memory."""
    values = [value.strip("[]*`") for value in column.values]
    is_named = stamps.names_saving(column.name)
    values = [_of_serial(value) or value for value in values] if is_named else values
    dated = sum(bool(dates.parse(value, "day first") or of_epoch(value)) for value in values)
    unknown = sum(len(value) < 30 and stamps.means_unknown(value) for value in values)
    if 2 * (dated + unknown) < len(values) or not (dated or is_named):
        return False
    if is_named or column is filled[0] or column.name.lower() in ("", "when"):
        return True
    main = _main_of([other for other in filled if other is not column])
    return main is not None and (names_text(main.name) or not column.name.isascii())


def _is_numbering(column: _Column) -> bool:
    """Whether a column only numbers the rows, or holds ids."""
    values = [value.strip("#.") for value in column.values]
    if vocabulary.DETAIL.found_in(column.name) == ["id"] or column.name == "#":
        return all(_IDENTIFIER.fullmatch(value) for value in column.values)
    return values == [str(number) for number in range(1, len(values) + 1)]


def _main_of(columns: list[_Column]) -> _Column | None:
    """Return the column that holds the memories, if one stands out by its name or its length."""
    named = [column for column in columns if names_text(column.name)]
    longest = max(named or columns, key=lambda column: column.words, default=None)
    return longest if longest and (named or longest.words >= _SENTENCE) else None


def _is_category(column: _Column, main: _Column) -> bool:
    if column.words > 4 or vocabulary.DETAIL.is_in(column.name):
        return False
    names = [kinds.is_label(value) or categories.is_named(value) for value in column.values]
    if vocabulary.CATEGORY.is_in(column.name):
        return column.repeats or any(names) or names_text(main.name)
    # A column whose name is in an unknown language groups the rows if its few values recur.
    is_grouping = column.repeats and column.position < main.position and column.words <= 2
    return 2 * sum(names) >= len(names) or (is_grouping and not column.name.isascii())


def _is_detail(column: _Column, main: _Column, is_dated: bool) -> bool:
    if vocabulary.DETAIL.is_in(column.name):
        return True
    return (
        column.repeats
        and column.words <= 3
        and column.position > main.position
        and (is_dated or names_text(main.name))
    )
