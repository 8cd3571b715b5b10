"""One scanner for text that was copied out of a chat product, whatever its layout or language.

`scanner.py` lists its steps, and `body.py` holds the rules that tell memories from talk.
"""

from memport.model import Entry, Origin, normalise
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
    section, above = Section(), list[Row]()
    headed = None
    for row in scan.rows:
        line = row.line if has_lines else None
        if row.skip:
            if reader.skip(row.skip, row.text, origin.file, line) or not row.text:
                continue
        elif row.style:
            above = [*(heading for heading in above if heading.level < row.level), row]
            section = sections.section_under(above, section, scan.calendar)
            headed = categories.of_topic(tuple(heading.text for heading in above), placed)
            continue
        kind, topic = headed, section.topic
        if row.category:
            kind, topic = categories.of_heading(row.category) or headed, (*topic, row.category)
        entries.append(
            Entry(
                row.text,
                categories.decide(row.text, kind, "project" if section.is_project else "profile"),
                topic=topic,
                scope="project" if section.is_project else "user",
                project=section.project,
                saved=row.saved or section.saved,
                origin=Origin(origin.format, origin.file, line),
                extra=row.extra,
            )
        )
    return entries
