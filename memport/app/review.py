"""`--review`: the entries that a person may turn down, in the order in which to show them."""

from collections import defaultdict
from typing import NamedTuple

from memport.app.plan import Plan
from memport.app.privacy import is_held_as_sensitive, sensitive
from memport.machine import projects
from memport.model import Entry
from memport.secrets import mask
from memport.text import bullets

_SENSITIVE = "Looks sensitive"
_HELD = "Looks sensitive, and is held in any case. Untick it to keep it out of later runs too"


class ReviewItem(NamedTuple):
    entry: Entry  # It is not masked, so that it can be given to `plan` as `declined`.
    label: str  # All of its wording, masked, after its date and why it looks sensitive.


def to_review(plan: Plan) -> dict[str, list[ReviewItem]]:
    """Return the entries by their headings. Those that look sensitive come first."""
    groups: dict[str, list[ReviewItem]] = defaultdict(list, {_SENSITIVE: [], _HELD: []})
    for entry, outcome, reason in plan.results:
        is_written = outcome in ("added", "updated", "conflict")
        if not (is_written or is_held_as_sensitive(entry, reason)):
            continue
        shown, found = entry.masked(), sensitive(entry)
        captions = bullets.captions(shown, "", description=shown.is_note)
        marks = [f"[{found}]" if found else "", shown.saved]
        # Such an entry is shown apart from its heading, which may say whom it is about.
        if found and (shown.project or shown.topic):
            marks.append(f"({_heading(shown)})")
        label = " ".join(filter(None, [*marks, captions and f"{captions}:", shown.text]))
        heading = _SENSITIVE if found else _heading(shown)
        groups[heading if is_written else _HELD].append(ReviewItem(entry, label))
    return {heading: items for heading, items in groups.items() if items}


def _heading(entry: Entry) -> str:
    project = f"{projects.short_name(entry.project)}: " if entry.project else ""
    return mask(project + (bullets.TOPIC_SEPARATOR.join(entry.topic) or entry.kind.capitalize()))
