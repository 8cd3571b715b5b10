"""This format is one self-contained page of everything remembered. It is never read back."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from memport.contract import Export, Format, Output
from memport.machine import projects
from memport.model import Entry
from memport.text import bullets, templates


class _Card(NamedTuple):
    id: str
    entry: Entry
    html: str


def _names_of(keys: Sequence[str | None]) -> dict[str | None, str]:
    """Give each project its short name, unless another has the same."""
    short = {key: projects.short_name(key) for key in keys if key}
    uses = Counter(short.values())
    names: dict[str | None, str] = {None: "General", "": "This project"}
    return names | {key: name if uses[name] == 1 else key for key, name in short.items()}


class Page(Format):
    name = "html"
    summary = "One page to read and search"
    cannot_hold = "a way back: the page is not read"
    checked_against = "Chromium"

    def export(self, entries: Sequence[Entry]) -> Export:
        from memport.text.markdown_html import to_html
        from memport.text.note_links import NoteLinks

        entries = sorted(entries, key=lambda entry: entry.scope != "user")
        links = NoteLinks(entries, lambda place: f"#entry-{place}")
        groups: dict[str | None, dict[str, list[_Card]]] = defaultdict(lambda: defaultdict(list))
        for place, entry in enumerate(entries):
            card = _Card(f"entry-{place}", entry, to_html(entry.text, links.seen_from(entry)))
            groups[entry.project_key][bullets.TOPIC_SEPARATOR.join(entry.topic)].append(card)
        page = templates.render(
            "page.html.j2",
            groups=groups,
            total=len(entries),
            projects=Counter(entry.project_key for entry in entries),
            names=_names_of(list(groups)),
            kinds=Counter(entry.kind for entry in entries),
            origins=Counter(entry.origin.format for entry in entries),
            has_dates=any(entry.saved for entry in entries),
        )
        return Export([Output(page, advice="your browser, which opens it with no network")])


FORMAT = Page()
