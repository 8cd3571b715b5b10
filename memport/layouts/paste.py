"""Entries as text to paste into a chat product, split to fit its limits."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from memport.contract import Export, Output
from memport.layouts.chat_product import Product
from memport.machine import projects
from memport.model import Entry, Kind
from memport.notices import Code, Notice
from memport.patterns import pattern
from memport.phrases import count
from memport.text import bullets, conditions, names, outline, templates
from memport.text.chat import read_back
from memport.text.chat.wording import PROJECT_HEADING

_CATEGORIES: dict[Kind, str] = {
    "instruction": "Instructions",
    "profile": "Identity",
    "project": "Projects",
    "reference": "Reference",
}
_FOLDERS = ("topics", "areas", "people")  # A file name follows each of these in a topic.
_LONGEST_HEADING = 300
_QUOTED_FOR_DATE = pattern(r"(?m)^-\n  > (?=.*\b20\d\d\b)(\w.*[^\]\n]\n)(?!  >)")
_BREAKS = ("\n\n", "\n", ". ", "。", " ")


class _Line(NamedTuple):
    """An item of a paste, and the headings that it stands under."""

    category: str
    heading: str
    text: str


def export(product: Product, entries: Sequence[Entry]) -> Export:
    """Return the pastes for the user's memory, for the instructions field and for each project."""
    by_project: dict[str | None, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_project[(entry.project or "") if entry.scope == "project" else None].append(entry)
    own = by_project.pop(None, [])
    outputs = [Output(text, "", product.where) for text in _pastes(product, own, "")]
    notices = []
    instructions = [
        entry
        for entry in own
        if entry.kind == "instruction" and not (entry.paths or conditions.of(entry))
    ]
    fitting = _instructions(product, instructions)
    if fitting:
        text = _plainest("".join(fitting))
        outputs.append(Output(text, "instructions", product.instructions_where))
    if left := len(instructions) - len(fitting):
        message = (
            f"the instructions field has no room for {count(left, 'instruction')}. "
            "The other pastes hold them all."
        )
        notices.append(Notice(Code.FIELD_FULL, message))
    for project, its_own in by_project.items():
        name = bullets.one_line(projects.short_name(project or "") or "this project")[:100]
        where = product.project_where.format(project=f'"{name}"' if project else "that it is for")
        suffix = names.slug(name, "project") if len(by_project) > 1 or own else ""
        outputs += [Output(text, suffix, where) for text in _pastes(product, its_own, name)]
    notices.append(Notice(Code.LIKELY_DROPPED, product.drops))
    notices.append(
        Notice(Code.AFTERWARDS, 'Afterwards, ask "What do you remember about me?" and compare.')
    )
    return Export(outputs, notices)


def _instructions(product: Product, entries: list[Entry]) -> list[str]:
    """Return the items that fit the instructions field. A date would only use up its room."""
    lines, room = [], product.instructions_limit
    for entry in entries:
        if len(entry.text) < room:
            line = _item(entry.text.strip(), None)
            if product.measure(line) <= room:
                lines.append(line)
                room -= product.measure(line)
    return lines


def _pastes(product: Product, entries: list[Entry], project: str) -> Iterator[str]:
    def render(lines: list[_Line]) -> str:
        title = PROJECT_HEADING + project if project else ""
        safe = templates.render("paste.j2", request=product.request, title=title, lines=lines)
        return _plainest(safe)

    if not entries:
        return
    room = product.limit - product.measure(render([]))
    lines: list[_Line] = []
    used = 0
    for line in _lines(product, entries, room):
        frame = product.measure(f"\n## {line.category}\n\n### {line.heading}\n")
        size = product.measure(line.text)
        needed = size if lines and lines[-1][:2] == line[:2] else size + frame
        if lines and used + needed > room:
            yield render(lines)
            lines, used, needed = [], 0, size + frame
        lines.append(line)
        used += needed
    yield render(lines)


def _lines(product: Product, entries: list[Entry], room: int) -> Iterator[_Line]:
    sections: dict[tuple[Kind, str], list[Entry]] = {(kind, ""): [] for kind in _CATEGORIES}
    for entry in entries:
        sections.setdefault((entry.kind, _heading(entry)), []).append(entry)
    order = list(_CATEGORIES)
    for kind, heading in sorted(sections, key=lambda section: order.index(section[0])):
        shown = heading if len(heading) <= _LONGEST_HEADING else heading[:_LONGEST_HEADING] + "…"
        space = room - product.measure(f"\n## {_CATEGORIES[kind]}\n\n### {shown}\n")
        whole_heading = [Entry(heading)] if shown != heading else []
        for entry in whole_heading + sections[kind, heading]:
            for text in _parts(entry, shown or _CATEGORIES[kind], space, product.measure):
                yield _Line(_CATEGORIES[kind], shown, text)


def _heading(entry: Entry) -> str:
    """Return what an entry says beside its text, as a heading, since a paste has no fields."""
    topic = _in_words(entry.topic)
    return _joined(topic, bullets.captions(entry, topic, description=True), entry.paths)


@lru_cache(maxsize=256)
def _joined(topic: str, caption: str, paths: tuple[str, ...]) -> str:
    parts = (bullets.one_line(topic), caption, bullets.paths_in_words(paths))
    heading = " — ".join(filter(None, parts))
    return read_back.safe_heading(heading.replace(bullets.TOPIC_SEPARATOR, ": "))


@lru_cache(maxsize=256)
def _in_words(topic: tuple[str, ...]) -> str:
    """Return a topic in ordinary words, without the folders and file names that it came from."""
    if len(topic) > 1 and topic[0] in _FOLDERS:
        topic = (topic[1].replace("-", " ").replace("_", " "), *topic[2:])
    parts = (part for heading in topic for part in heading.split(bullets.TOPIC_SEPARATOR))
    return ": ".join(part for part in bullets.subject(tuple(parts)) if part != "index")


def _parts(entry: Entry, heading: str, room: int, measure: Callable[[str], int]) -> Iterator[str]:
    """Yield an entry as one item or, if it is too long, as several, cut at its widest breaks.

    A part that starts within a list or a table repeats the lead-in or the header.
    """
    text, saved, start = entry.text.strip(), entry.saved, 0
    line, lead_ins = 0, None
    while start < len(text):
        width = room
        if line and lead_ins is None:
            lead_ins = outline.LeadIns(text)
        again = lead_ins.at(line) if lead_ins else ""
        again = again if measure(again) < room // 3 else ""
        while True:
            end = _break_before(text, start, start + width)
            part = again + text[start:end].strip()
            # Reading a part back is slow, so one that is plainly too long is only measured.
            item = bullets.item(part)
            item = _item(part, saved, heading) if measure(item) <= room else item
            if measure(item) <= room:
                break
            width = max(1, min(end - start - 1, (end - start) * room // measure(item)))
        if text[start:end].strip():
            yield item
        start, line = end, line + text.count("\n", start, end)


def _break_before(text: str, start: int, end: int) -> int:
    if end >= len(text):
        return len(text)
    found = ((text.rfind(mark, start + 1, end), len(mark)) for mark in _BREAKS)
    return next((position + width for position, width in found if position > 0), end)


def _item(text: str, saved: str | None, heading: str = "") -> str:
    """Return one memory as an item. It is quoted if its plain form would not read back."""
    lead = f"[{saved}] -" if saved else "-"
    first, *rest = text.split("\n")
    plain = "\n".join([f"{lead} {first}", *(f"  {line}" if line else "" for line in rest)]) + "\n"
    if read_back.reads_as(plain, text, saved, heading):
        return plain
    return f"{lead}\n" + "".join(f"  > {line}\n" for line in (first, *rest))


def _plainest(paste: str) -> str:
    """Unquote the lines that hold a date, unless they are so many that it would read as a stamp."""
    return read_back.plainest(_QUOTED_FOR_DATE.sub(r"- \1", paste), paste)
