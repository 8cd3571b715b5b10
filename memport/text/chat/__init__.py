"""One scanner for text that was copied out of a chat product, whatever its layout or language."""

import textwrap
from typing import NamedTuple

from memport.model import Entry, Origin, normalise
from memport.sources import Reader
from memport.text import dates, kinds, outline
from memport.text.chat import chatter, skips, stamps, tables, wording
from memport.text.chat.rows import Row
from memport.text.chat.splitter import Splitter

_REGULAR = 0.5  # If more rows than this share end in a date, it is a date of saving.


class _Section(NamedTuple):
    topic: tuple[str, ...] = ()
    saved: str | None = None
    project: str | None = None
    is_project: bool = False


def scan(reader: Reader, name: str, format: str, text: str | None = None) -> list[Entry]:
    """Read a file, or a text from within it, for which lines are not counted."""
    if text is not None:
        return _entries(reader, name, format, rows_of(normalise(text)), has_lines=False)
    if reader.source.is_binary(name):
        raise reader.source.error(
            name, "this is not text", "Name a text file, or give its --encoding."
        )
    return _entries(reader, name, format, rows_of(reader.text(name, strict=True)))


def scan_around(reader: Reader, name: str, format: str, text: str) -> list[Entry]:
    """Read what is left of a reply whose memories have been taken out. Prose there is chatter."""
    rows = rows_of(text)
    is_under_label = False
    for row in rows:
        is_under_label = wording.is_known(row.text) if row.level else is_under_label
        if not (row.marker or row.is_dated or is_under_label):
            row.skip = row.skip or skips.CHATTER
    return _entries(reader, name, format, rows)


def _entries(
    reader: Reader, name: str, format: str, rows: list[Row], *, has_lines: bool = True
) -> list[Entry]:
    entries = []
    section, headings = _Section(), list[Row]()
    for row in rows:
        line = row.line if has_lines else None
        if row.skip:
            if reader.skip(row.skip, row.text, name, line):
                continue
        elif row.level:
            headings = [*(above for above in headings if above.level < row.level), row]
            section = _section(headings, section)
            continue
        entries.append(
            Entry(
                row.text,
                kinds.decide(
                    row.text, section.topic, "project" if section.is_project else "profile"
                ),
                topic=section.topic,
                scope="project" if section.is_project else "user",
                project=section.project,
                saved=row.saved or section.saved,
                origin=Origin(format, name, line),
                extra=row.extra,
            )
        )
    return entries


def rows_of(text: str) -> list[Row]:
    rows = Splitter(text).split()
    if "|" in text or "\t" in text:
        rows = tables.flatten(rows)
    chatter.mark(rows)
    loose = [row for row in rows if not row.level and _finish(row)]
    _take_trailing_dates([row for row in loose if not row.is_dated and not row.skip])
    _keep_empty_headings([row for row in rows if not row.skip])
    return [row for row in rows if row.text or row.level]


def _finish(row: Row) -> bool:
    """Join a row's lines and take off what the product added. False if it is quoted as it is."""
    if row.more:
        if not row.text and all(line.lstrip(" ").startswith(">") for line in row.more):
            row.text = "\n".join(line.lstrip(" ")[2:] for line in row.more).strip()
            return False
        more = textwrap.dedent("\n".join(line.rstrip().expandtabs(4) for line in row.more))
        row.text = f"{row.text}\n{more}".strip()
    if "cite" in row.text:
        row.text = wording.CITATION.sub("", row.text)
    if "evidence" in row.extra:
        row.extra["evidence"] = wording.CITATION.sub("", row.extra["evidence"])
    if "onfidence" in row.text[-30:]:
        found = wording.CONFIDENCE.search(row.text, max(len(row.text) - 30, 1))
        if found and "=" in found[0]:
            row.text, row.extra["confidence"] = row.text[: found.start()].rstrip(), found[1].lower()
    return True


def _take_trailing_dates(rows: list[Row]) -> None:
    found = [(row, dated) for row in rows if not row.saved and (dated := stamps.trailing(row.text))]
    is_regular = sum(not is_sure for _, (_, is_sure) in found) > max(1, _REGULAR * len(rows))
    for row, (stamped, is_sure) in found:
        if stamped[0] and (is_sure or is_regular):
            row.text, row.saved = stamped


def _keep_empty_headings(rows: list[Row]) -> None:
    """A heading with nothing under it may be a memory in bold."""
    for row, following in zip(rows, [*rows[1:], None][: len(rows)], strict=True):
        is_empty = (
            row.level and row.text and (following is None or 0 < following.level <= row.level)
        )
        if is_empty and not wording.is_known(row.text):
            if len(row.text.split()) >= 3 and row.level != 1:
                row.level = 0
            else:
                row.skip = outline.EMPTY_HEADING


def _section(headings: list[Row], before: _Section) -> _Section:
    topic: list[str] = []
    saved = project = None
    for heading in headings:
        label = kinds.label_of(heading.text)
        if heading.text.startswith(wording.PROJECT_HEADING):
            project = heading.text.removeprefix(wording.PROJECT_HEADING)
        elif date := dates.parse(heading.text):
            saved = date
        elif heading.text and label not in wording.TITLES | wording.NOT_MEMORY:
            is_numbered = heading.text[0].isdecimal() and kinds.is_label(heading.text)
            topic.append(heading.text.lstrip("0123456789.)、 ") if is_numbered else heading.text)
    is_unnamed = kinds.label_of(headings[-1].text) in wording.OF_ONE_PROJECT
    is_unnamed |= before.is_project and before.project is None
    return _Section(tuple(topic), saved, project, is_unnamed or project is not None)


def reads_as(item: str, text: str, saved: str | None) -> bool:
    """Whether an item, alone under a heading and before another, gives this text and date."""
    rows = rows_of(f"## Notes\n{item}## Facts\n{item}[unknown] - x")
    return [(row.text, row.saved, row.skip) for row in rows[1::2]] == [
        (text, saved, None)
    ] * 2 and len(rows) == 5


def is_special_heading(text: str) -> bool:
    """Whether a heading would change how the lines under it are read."""
    special = wording.NOT_MEMORY | wording.OF_ONE_PROJECT | wording.TITLES
    return (
        kinds.label_of(text) in special
        or text.startswith(wording.PROJECT_HEADING)
        or bool(dates.parse(text) or wording.USER_TURN.match(text + ":"))
    )
