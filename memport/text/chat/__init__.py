"""One scanner for text that was copied out of a chat product, whatever its layout or language.

`scanner.py` lists its steps, and `body.py` holds the rules that tell memories from talk.
"""

from memport.model import Entry, Origin, Scope, normalise
from memport.notices import Code
from memport.sources import Reader
from memport.text.chat import categories, scanner, sections
from memport.text.chat.rows import Row
from memport.text.chat.scanner import Scan
from memport.text.chat.sections import Section


def read_paste(
    reader: Reader, origin: Origin, text: str, *, has_lines: bool = True, is_csv: bool = False
) -> list[Entry]:
    """Read a reply, a copied page or a list. `has_lines` says that its lines are the file's."""
    return _entries(reader, origin, scanner.scan_paste(text, is_csv=is_csv), has_lines)


def read_messages(reader: Reader, origin: Origin, messages: list[str]) -> list[Entry]:
    """Read the assistant's messages of a chat that was saved as data."""
    return _entries(reader, origin, scanner.scan_messages(messages), has_lines=False)


def read_stored(reader: Reader, origin: Origin, text: str) -> list[Entry]:
    """Read a text that a product stored, such as a summary in an export. It holds no talk."""
    return _entries(reader, origin, scanner.scan_stored(normalise(text)), has_lines=False)


def read_around(reader: Reader, origin: Origin, text: str) -> list[Entry]:
    """Read what is left of a reply whose memories have been taken out. Prose there is talk."""
    return _entries(reader, origin, scanner.scan_remainder(text), has_lines=True)


def _entries(reader: Reader, origin: Origin, scan: Scan, has_lines: bool) -> list[Entry]:
    if sign := scan.gap:
        reader.note(Code.INCOMPLETE, sign.message, origin.file, sign.line if has_lines else None)
    entries = []
    placed = categories.by_order([row for row in scan.rows if not row.skip])
    section, headed = Section(), None
    for above, rows in _by_section(scan.rows):
        if above:
            section = sections.section_under(above, section, scan.calendar)
            headed = categories.of_topic(tuple(heading.text for heading in above), placed)
        scope: Scope = "project" if section.is_project else "user"
        shared = Entry("", scope=scope, project=section.project)
        kinds = categories.decide_section(
            rows, headed, "project" if section.is_project else "profile"
        )
        for row, kind in zip(rows, kinds, strict=True):
            line = row.line if has_lines else None
            if row.skip and (reader.skip(row.skip, row.text, origin.file, line) or not row.text):
                continue
            entry = shared.but(
                text=row.text,
                kind=kind,
                topic=(*section.topic, row.category) if row.category else section.topic,
                saved=row.saved or section.saved,
                origin=Origin(origin.format, origin.file, line),
                extra=row.extra,
            )
            entries.append(entry)
    return entries


def _by_section(rows: list[Row]) -> list[tuple[list[Row], list[Row]]]:
    """Return the rows of each section, with the headings that it stands under."""
    found: list[tuple[list[Row], list[Row]]] = [([], [])]
    for row in rows:
        if row.style and not row.skip:
            found.append(([*(one for one in found[-1][0] if one.level < row.level), row], []))
        else:
            found[-1][1].append(row)
    return found
