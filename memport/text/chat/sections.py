"""What headings mean for the rows under them: a topic, a date, a project, or no memory at all."""

from itertools import pairwise
from typing import NamedTuple

from memport.text import kinds, outline
from memport.text.chat import categories, signs, skips, stamps, wording
from memport.text.chat.rows import Row, Style
from memport.text.words import size

_TITLE_WITHIN = 3  # Rows.
_VAGUE_LABELS = ("notes", "summary")
_MOST_TEMPLATES = 3  # A prompt shows its date template no more often than this.
_STATEMENT = 5  # Words. A heading this long with nothing under it is a memory.


class Section(NamedTuple):
    """What the headings above a row say about it."""

    topic: tuple[str, ...] = ()
    saved: str | None = None
    project: str | None = None
    is_project: bool = False


def section_under(above: list[Row], before: Section, calendar: stamps.Calendar) -> Section:
    """Return the section that some nested headings open."""
    topic: list[str] = []
    saved = project = None
    for heading in above:
        label = kinds.label_of(heading.text)
        if heading.text.startswith(wording.PROJECT_HEADING):
            project = heading.text.removeprefix(wording.PROJECT_HEADING)
        elif date := calendar.saved(heading.text):
            saved = date
        elif heading.text and label not in wording.TITLES | wording.NOT_MEMORY:
            is_category = kinds.is_label(heading.text) or categories.is_named(heading.text)
            is_numbered = heading.text[0].isdecimal() and is_category
            topic.append(heading.text.lstrip("0123456789.)、 ") if is_numbered else heading.text)
    is_unnamed = kinds.label_of(above[-1].text) in wording.OF_ONE_PROJECT
    is_unnamed |= before.is_project and before.project is None
    return Section(tuple(topic), saved, project, is_unnamed or project is not None)


def mark_categories(rows: list[Row]) -> None:
    """Set `in_category` on headings. A reply's caveats stand under "Notes", so that is none."""
    above: list[Row] = []
    for row in rows:
        if row.style and not row.skip:
            above = [heading for heading in above if heading.level < row.level]
            is_known = kinds.is_label(row.text) and kinds.label_of(row.text) not in _VAGUE_LABELS
            is_inner = row.style is Style.HASHES and any(one.in_category for one in above)
            is_named = row.style is Style.FORM or bool(categories.of_heading(row.text))
            row.in_category = is_known or is_inner or is_named
            above.append(row)


def mark_other_sections(rows: list[Row]) -> None:
    """Skip the sections of a context dump that list chats or account details."""
    section: Row | None = None
    for row in rows:
        if row.style and (
            section is None or row.level <= section.level or wording.is_known(row.text)
        ):
            section = row if kinds.label_of(row.text) in wording.NOT_MEMORY else None
        elif section:
            row.skip = skips.under(section.text)


def mark_echoed_prompt(rows: list[Row]) -> None:
    """Skip the export prompt in a copied chat that has no labels. Its date template shows it."""
    dated = (n for n, row in enumerate(rows) if row.saved or row.is_dated)
    above = rows[: next((n for n in dated if not stamps.is_template(rows[n].raw)), 0)]
    texts = ("\n".join([row.raw, *row.more]) for row in above)
    templates = [n for n, text in enumerate(texts) if stamps.is_template(text)]
    if not 0 < len(templates) <= _MOST_TEMPLATES:
        return
    prose = [n for n, row in enumerate(above) if row.is_prose]
    asks = any(signs.weight(rows[n]) >= signs.CLEAR for n in prose if n < templates[0])
    # With no prose after it, the template is the reply's own word for "no date".
    if asks and prose[-1] > templates[-1]:
        for row in rows[: prose[-1] + 1]:
            row.skip = skips.OTHER_TURN


def _is_fixed(heading: Row) -> bool:
    """Whether a heading is one that a product, a prompt or memport itself puts there."""
    is_own = heading.text.startswith(wording.PROJECT_HEADING)
    return is_own or heading.style is Style.FORM or wording.is_known(heading.text)


def mark_title(rows: list[Row]) -> None:
    """Skip a heading that names the whole paste, so that it becomes no memory's topic."""
    for row, below in pairwise(rows[: _TITLE_WITHIN + 1]):
        if row.is_prose:
            continue
        if row.is_item or _is_fixed(row) or categories.of_heading(row.text) == "instruction":
            return
        is_only = sum(other.style is row.style and other.level <= row.level for other in rows) == 1
        is_top = is_only and row.level == 1
        is_over_more = bool(below.style) or below.is_fenced > row.is_fenced
        words = signs.of_words(row.text)
        names_memory = words >= signs.CLEAR and (is_only or is_over_more)
        if names_memory or (is_top and (is_over_more or words)):
            row.skip = outline.TITLE
        elif not is_top:
            return


def mark_empty_headings(rows: list[Row]) -> None:
    """Report each heading with no memory under it, unless it is itself a memory in bold."""
    over_memory: set[Row] = set()
    over_other: set[Row] = set()  # These have a heading or a skipped row under them.
    above: list[Row] = []
    found: list[Row] = []
    for row in rows:
        if row.style and not row.skip:
            parents = [heading for heading in above if heading.level < row.level]
            over_other.update(parents)
            above = [*parents, row]
            found.append(row)
        elif above and above[-1] not in over_memory:
            (over_other if row.skip else over_memory).update(above)
    styles_in_use = {(row.style, row.level) for row in over_memory}
    for row in found:
        if row in over_memory or not row.text or _is_fixed(row):
            continue
        is_long = size(row.text) >= (_STATEMENT if (row.style, row.level) in styles_in_use else 3)
        is_title = row.level == 1 or signs.of_words(row.text) >= signs.CLEAR
        if is_long and not is_title and row not in over_other:
            row.style, row.level = None, 0
        else:
            row.skip = outline.EMPTY_HEADING
