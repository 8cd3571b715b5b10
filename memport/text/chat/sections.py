"""What headings mean for the rows under them: a topic, a date, a project, or no memory at all."""

from itertools import pairwise
from typing import NamedTuple

from memport.text import kinds, outline
from memport.text.chat import categories, signs, skips, stamps, wording
from memport.text.chat.rows import Row, Style
from memport.text.words import size

_TITLE_WITHIN = 3  # Rows.
_VAGUE_LABELS = ("notes", "summary")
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
    first = next(
        (
            n
            for n, row in enumerate(rows)
            if (row.saved or row.is_dated) and not stamps.is_template(row.raw)
        ),
        0,
    )
    templates = [
        n for n in range(first) if stamps.is_template("\n".join([rows[n].raw, *rows[n].more]))
    ]
    if not 0 < len(templates) <= 3 or not any(
        row.is_prose and signs.weight(row) >= signs.CLEAR for row in rows[: templates[0]]
    ):
        return
    if not any(row.is_prose for row in rows[templates[-1] + 1 : first]):
        return  # The reply itself has used the template for "no date".
    end = max(n for n in range(first) if rows[n].is_prose)
    for row in rows[: end + 1]:
        row.skip = skips.OTHER_TURN


def mark_title(rows: list[Row]) -> None:
    """Skip a heading that names the whole paste, so that it becomes no memory's topic."""
    for row, below in pairwise(rows[: _TITLE_WITHIN + 1]):
        if row.is_item or row.text.startswith(wording.PROJECT_HEADING):
            return
        if not row.style:
            continue
        if (
            row.style is Style.FORM
            or wording.is_known(row.text)
            or categories.of_heading(row.text) == "instruction"
        ):
            return
        is_only = not any(
            other.style and other.level <= row.level and other.style == row.style
            for other in rows
            if other is not row
        )
        is_top = row.style is Style.HASHES and row.level == 1 and is_only
        is_over_more = bool(below.style) or below.is_fenced > row.is_fenced
        words = signs.of_words(row.text)
        if (is_top and (is_over_more or words)) or (
            words >= signs.CLEAR and (is_only or is_over_more)
        ):
            row.skip = outline.TITLE
        elif not is_top:
            return


def mark_empty_headings(rows: list[Row]) -> None:
    """Report each heading with no memory under it, unless it is itself a memory in bold."""
    with_content: set[Row] = set()
    with_talk: set[Row] = set()
    above: list[Row] = []
    found: list[Row] = []
    is_new = False  # The headings above have had no memory yet.
    for row in rows:
        if row.style and not row.skip:
            with_talk.update(heading for heading in above if heading.level < row.level)
            above = [*(heading for heading in above if heading.level < row.level), row]
            found.append(row)
            is_new = True
        elif is_new and row.skip:
            with_talk.update(above)
        elif is_new:
            with_content.update(above)
            is_new = False
    used_styles = {(row.style, row.level) for row in with_content}
    for row in found:
        if (
            row in with_content
            or not row.text
            or wording.is_known(row.text)
            or row.text.startswith(wording.PROJECT_HEADING)
        ):
            continue
        least = _STATEMENT if (row.style, row.level) in used_styles else 3
        if (
            size(row.text) >= least
            and row.level != 1
            and row not in with_talk
            and signs.of_words(row.text) < signs.CLEAR
        ):
            row.style, row.level = None, 0
        else:
            row.skip = outline.EMPTY_HEADING
