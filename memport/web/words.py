"""What memport reports, in a user's words. They are chosen by type and code, never by wording."""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from flask import get_template_attribute

import memport
from memport.causes import Cause, Worded, cause_of
from memport.errors import MemportError, os_error_in_words
from memport.machine import projects
from memport.model import Entry, Outcome
from memport.notices import Code, Notice
from memport.secrets import mask
from memport.web import state
from memport.web.cause_words import WORDING

if TYPE_CHECKING:
    from memport.merge.candidate import Result

PARTS = {"move": "Move", "memory": "Memory", "backups": "Backups", "checkup": "Check-up"}
EXPECTED_ERRORS = (MemportError, OSError, MemoryError)
OUTCOMES: dict[Outcome, str] = {
    "added": "New",
    "updated": "Updated",
    "pruned": "Removed",
    "conflict": "In conflict",
    "held": "Left out",
    "present": "Already there",
}
ACTIONS = {"created": "New file", "changed": "Changed", "removed": "Removed"}
# What is held for these causes is written if the person asks for it again.
LEFT_OUT_BEFORE = (
    Cause.TURNED_DOWN, Cause.ERASED, Cause.DELETED_THERE, Cause.OUTDATED, Cause.LEFTOVER,
)  # fmt: skip


class Group(NamedTuple):
    """Entries that have the same outcome for the same reason."""

    outcome: Outcome
    reason: str
    entries: list[Entry]


def product(format: str) -> str:
    """Return the name by which a user knows a format."""
    names: dict[str, str] = get_template_attribute("entry.html.j2", "product_names")
    if format in names:
        return names[format]
    summaries = {one.name: one.summary for one in memport.list_formats()}
    return summaries.get(format, format).partition(":")[0]


def place(path: str | os.PathLike[str]) -> str:
    """Return a path, or a message with paths, as a user knows them. It is masked."""
    now = state.current()
    text = now.uploads.without_folder(_without_options(os.fspath(path)))
    return mask(text.replace(f"{now.machine.home}{os.sep}", f"~{os.sep}"))


def sentence(text: str) -> str:
    """Return one of memport's phrases with a capital, and with its paths shortened."""
    text = _without_options(text)
    return place(text[:1].upper() + text[1:])


def _without_options(text: str) -> str:
    return WORDING[text.cause].format(text.subject) if isinstance(text, Worded) else text


def project(path_or_name: str | None) -> str:
    return mask(projects.short_name(path_or_name)) if path_or_name else "All projects"


def menu_path(advice: str) -> str:
    """Return advice on where to click, with the sign that menus use."""
    return advice.replace(" > ", " › ")


def error(failure: Exception) -> str:
    if isinstance(failure, MemportError):
        return place(str(failure))
    if isinstance(failure, OSError):
        return place(os_error_in_words(failure))
    if isinstance(failure, MemoryError):
        return "This computer has run out of memory. Try a part at a time."
    return "Something went wrong in memport itself. Your work so far is kept."


def reason(result: "Result") -> str:
    """Return why an entry is held, in conflict or a repeat, or "" if it is none of these."""
    is_worth_telling = result.outcome in ("held", "conflict") or cause_of(result.reason)
    return sentence(result.reason) if result.reason and is_worth_telling else ""


def has_cause(results: Iterable["Result"], *causes: Cause) -> bool:
    """Whether any entry is held or in conflict for one of some causes."""
    return any(cause_of(result.reason) in causes for result in results)


def groups(results: Iterable["Result"]) -> list[Group]:
    """Return what becomes of some entries, with what changes first."""
    found: dict[tuple[Outcome, str], list[Entry]] = defaultdict(list)
    for result in results:
        found[result.outcome, reason(result)].append(result.entry)
    every = (Group(outcome, why, entries) for (outcome, why), entries in found.items())
    return sorted(every, key=lambda group: list(OUTCOMES).index(group.outcome))


def notice(one: Notice) -> str:
    if one.code is Code.MASKED:
        return f"memport has hidden {place(one.message)}."
    return f"{place(one.file)}: {place(one.message)}" if one.file else sentence(one.message)


def notices(every: Iterable[Notice]) -> list[str]:
    """Return what is worth telling after a run. Skipped lines are no news by then."""
    return list(dict.fromkeys(notice(one) for one in every if one.code is not Code.SKIPPED))
