"""Records that are written as fields, such as `Date:` and `Memory:`, on a line each."""

from collections import Counter

from memport.patterns import pattern
from memport.text import vocabulary
from memport.text.chat import columns, stamps
from memport.text.chat.rows import BULLET, CELLS, Row

_FIELD = pattern(r"\**([^\W\d][\w ]{0,20}?)\** ?[:：]\**\s+(.+)")


def fold(rows: list[Row], calendar: stamps.Calendar) -> list[Row]:
    """Make one row of each such record, if a field that names the memory recurs with others."""
    fields = {
        row: (field[1].lower(), field[2])
        for row in rows
        if ":" in row.text and not (row.is_dated or row.is_code or row.marker == CELLS)
        if (field := _FIELD.fullmatch(row.text))
    }
    counts = Counter(name for name, _ in fields.values())
    names = {name for name, times in counts.items() if times > 1}
    texts = sorted(filter(columns.names_text, names))
    if not (texts and any(map(columns.is_known_name, names.difference(texts)))):
        return rows
    folded = set()
    named = {row: name for row, (name, _) in fields.items() if name in names}
    for record in _records(rows, named):
        if texts[0] in record and len(record) > 1:
            indent = next(iter(record.values())).indent
            memory = record.pop(texts[0])
            memory.text, memory.marker, memory.indent = _unquoted(fields[memory][1]), BULLET, indent
            for name, row in record.items():
                _take_field(memory, name, _unquoted(fields[row][1]), calendar)
                folded.add(row)
    return [row for row in rows if row not in folded]


def _records(rows: list[Row], names: dict[Row, str]) -> list[dict[str, Row]]:
    """Group neighbouring fields. A name that comes again, or a new list item, starts a record."""
    records: list[dict[str, Row]] = [{}]
    for above, row in zip([None, *rows], rows, strict=False):
        name = names.get(row)
        is_new_item = row.marker and above and above.indent > row.indent
        if records[-1] and (name is None or name in records[-1] or is_new_item):
            records.append({})
        if name:
            records[-1][name] = row
    return records


def _unquoted(value: str) -> str:
    is_quoted = len(value) > 2 and value[0] == value[-1] == '"' and '"' not in value[1:-1]
    return value[1:-1] if is_quoted else value


def _take_field(memory: Row, name: str, value: str, calendar: stamps.Calendar) -> None:
    is_date = stamps.names_saving(name) and not memory.is_dated
    if is_date and ((saved := calendar.saved(value)) or stamps.means_unknown(value)):
        memory.is_dated, memory.saved = True, saved
    elif vocabulary.CATEGORY.is_in(name):
        memory.category = value
    else:
        memory.extra[name] = value
