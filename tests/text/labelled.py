"""Model-written, model-labelled inputs, whose labels stand in the text itself.

A file in `replies/` holds several inputs, each under a line `=====> name.ext`. In them,
`⟦words⟧` marks one memory by a part of its text, and may go on with `|kind` and `|date`. `⟪words⟫`
marks a further part of a memory. Every entry that is read must hold exactly one `⟦⟧` mark.
"""

import re
from pathlib import Path
from typing import NamedTuple

KINDS = {"i": "instruction", "u": "profile", "p": "project"}
_MARK = re.compile(r"⟦([^|⟧]+)((?:\|[^|⟧]+)*)⟧|⟪([^⟫]+)⟫")


class Label(NamedTuple):
    words: str
    kind: str | None
    saved: str | None  # "-" says that the memory has no date, and None leaves that open.


class Case(NamedTuple):
    name: str
    text: str
    labels: list[Label]
    parts: list[str]


def cases_in(path):
    pieces = re.split(r"(?m)^=====> (.+)\n", path.read_text("utf-8"))[1:]
    for name, marked in zip(pieces[::2], pieces[1::2], strict=True):
        labels, parts = [], []
        for words, fields, part in _MARK.findall(marked):
            fields = fields.split("|")[1:]
            kind = next((KINDS[field] for field in fields if field in KINDS), None)
            saved = next((field for field in fields if field not in KINDS), None)
            labels += [Label(words, kind, saved)] if words else []
            parts += [part] if part else []
        yield Case(name, _MARK.sub(lambda mark: mark[1] or mark[3], marked), labels, parts)


def faults(case, entries):
    """Return how the entries differ from the labels, as pairs of a type of fault and a text."""
    wanted = [*case.parts, *(label.words for label in case.labels)]
    found = [("lost", words) for words in wanted if not any(words in e.text for e in entries)]
    for entry in entries:
        labels = [label for label in case.labels if label.words in entry.text]
        if len(labels) != 1:
            found.append(("merged" if labels else "extra", entry.text))
        elif labels[0].saved not in (None, entry.saved or "-"):
            found.append(("date", f"{entry.saved}: {entry.text}"))
        elif labels[0].kind not in (None, entry.kind):
            found.append(("kind", f"{entry.kind}: {entry.text}"))
    return found


CASES = [
    case
    for path in sorted(Path(__file__).with_name("replies").glob("*.txt"))
    for case in cases_in(path)
]
