"""This format is one self-contained page of everything remembered. It is never read back."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from memport.contract import Export, Format, Output
from memport.machine import projects
from memport.model import Entry
from memport.patterns import pattern
from memport.text import bullets, markdown, templates

_SAFE_LINK = pattern(r"(?i)https?://|mailto:")


def _export(entries: Sequence[Entry]) -> Export:
    groups: dict[str | None, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in sorted(entries, key=lambda entry: entry.scope != "user"):
        project = None if entry.scope == "user" else entry.project or "This project"
        groups[project][bullets.TOPIC_SEPARATOR.join(entry.topic)].append(entry)
    page = templates.render(
        "page.html.j2",
        groups=groups,
        total=len(entries),
        kinds=Counter(entry.kind for entry in entries),
        origins=Counter(entry.origin.format for entry in entries),
        short_name=projects.short_name,
        as_html=_as_html,
    )
    return Export([Output(page, advice="any browser, and needs no network")])


def _as_html(text: str) -> str | None:
    """Return Markdown as HTML, or None if rendering would run, load or hide any of it."""
    import pyromark

    if ("<" in text or "]" in text) and (
        "]:" in text or not all(_is_harmless(event) for event, _ in markdown.events(text))
    ):
        return None
    return pyromark.html(text, options=pyromark.Options.ENABLE_TABLES)


def _is_harmless(event: Any) -> bool:
    if not isinstance(event, dict):
        return True
    started = event.get("Start")
    if isinstance(started, dict) and "Link" in started:
        return bool(_SAFE_LINK.match(started["Link"]["dest_url"]))
    is_image = isinstance(started, dict) and "Image" in started
    return not (is_image or "Html" in event or "InlineHtml" in event)


class Page(Format):
    name = "html"
    summary = "One page to read and search"
    cannot_hold = "a way back: the page is not read"
    checked_against = "Chromium"

    def export(self, entries: Sequence[Entry]) -> Export:
        return _export(entries)


FORMAT = Page()
