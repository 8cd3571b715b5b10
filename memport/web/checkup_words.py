"""Problems and routes, in a user's words."""

from typing import NamedTuple

from memport.app.checkup.problem import Party, Problem, Remedy
from memport.app.sync.choices import has_more_options
from memport.app.sync.routes import FolderRoute, Route
from memport.machine import projects
from memport.notices import Code
from memport.phrases import excerpt
from memport.secrets import MASK
from memport.web import words


class Wording(NamedTuple):
    title: str
    tone: str
    # With none, the finding's own message and advice are shown.
    explanation: str | None = None


URGENCY = {"danger": "Serious", "warn": "Worth fixing", "": "Minor"}
REMEDIES = {
    Remedy.KEEP_FIRST: "Keep one version",
    Remedy.KEEP_SECOND: "Keep one version",
    Remedy.KEEP_BOTH: "Settle a conflict",
    Remedy.MASK: "Take the secret out",
    Remedy.REMOVE: "Remove the line",
    Remedy.MEND: "Put it right",
    Remedy.FOLLOW_ADVICE: "Put it right",
    Remedy.MAKE_ROOM: "Make room",
}
_SIDES: dict[Party | None, tuple[str, str]] = {
    Party.ASSISTANT: ("As it was written here", "As it came from elsewhere"),
    Party.MACHINE: ("From one computer", "From another computer"),
    Party.SNAPSHOT: ("As it is now", "As it was in the backup"),
    None: ("One entry", "The other"),
}
_OTHER = Wording("Something needs a look", "")
_PROBLEMS = {
    Code.SECRET: Wording(
        "A password or a key is stored in memory",
        "danger",
        "The assistant may send it along with what you ask. Take it out, and then change the "
        "password or key itself.",
    ),
    Code.CONFLICT: Wording(
        "Two versions disagree", "danger", "The assistant sees both until you choose one."
    ),
    Code.GIT_CONFLICT: Wording(
        "A merge in git was left unfinished",
        "danger",
        "The file holds two versions between conflict marks, and that part is not read.",
    ),
    Code.DAMAGED: Wording("A file is damaged", "danger"),
    Code.UNREADABLE: Wording("Some memory cannot be read", "danger"),
    Code.NOT_LOADED: Wording("The assistant does not load this memory", "warn"),
    Code.HIDDEN: Wording("An assistant passes over this file", "warn"),
    Code.PAST_THE_CUT: Wording("There is more than the assistant reads", "warn"),
    Code.UNLISTED: Wording(
        "Some notes are not in the index",
        "warn",
        "The assistant finds its notes through an index, so it never sees these.",
    ),
    Code.SHARED: Wording("Several projects share one memory", "warn"),
    Code.INCOMPLETE: Wording("A part is missing", "warn"),
    Code.BAD_BYTES: Wording("Some letters cannot be read", "warn"),
    Code.IMPORT: Wording("A line that brings in another file is not right", ""),
    Code.IGNORED_KEY: Wording("A rule applies more widely than it says", ""),
    Code.DANGLING: Wording("A link leads nowhere", ""),
    Code.REPEAT: Wording(
        "Two entries say nearly the same", "", "If they mean the same, one is enough."
    ),
}
# This replaces a finding's own advice. None means that its explanation is enough.
_ADVICE = {
    **dict.fromkeys((Code.SECRET, Code.CONFLICT, Code.REPEAT, Code.DAMAGED, Code.INCOMPLETE)),
    Code.IMPORT: "correct the line that has the @, or delete it",
    Code.SHARED: "give each project a memory folder of its own",
    Code.GIT_CONFLICT: "open the file, keep the lines that you want, and delete the marks",
    Code.UNLISTED: "shorten the index, so that they can be added",
}


def wording(problem: Problem) -> Wording:
    known = _PROBLEMS.get(problem.code, _OTHER)
    if Remedy.MAKE_ROOM in problem.fixes:
        explanation = (
            "The index of notes is too long, so the assistant never sees its end. memport can "
            "move that to a second index, which the assistant opens when it needs to."
        )
        return known._replace(explanation=explanation)
    if problem.code is Code.REPEAT and len({side.text for side in problem.sides}) == 1:
        return Wording("An entry is there twice", "", "One is enough.")
    return known


def side_name(problem: Problem, number: int) -> str:
    stored = problem.sides[number].stored
    if problem.party is Party.ASSISTANT and stored:
        own, origin = stored.store.store.format, stored.entry.origin.format
        if number == 0 or origin != own:
            return f"As written in {words.product(origin if number else own)}"
    files = {one.stored and one.stored.file for one in problem.sides}
    if problem.party is None and stored and len(files) > 1:
        return f"In {words.place(stored.file)}"
    return _SIDES[problem.party][number]


def outcome(problem: Problem, remedy: Remedy) -> str:
    """Return what a fix does, for the page on which it is confirmed."""
    if remedy in (Remedy.KEEP_FIRST, Remedy.KEEP_SECOND):
        kept = problem.sides[remedy is Remedy.KEEP_SECOND].text
        return f"This version stays, and the other is removed: “{excerpt(kept, 400)}”"
    if remedy is Remedy.MASK:
        return (
            f"In the file itself, the secret is replaced with {MASK}. "
            "This page hides secrets already, so it shows no difference."
        )
    return ""


def label(problem: Problem, remedy: Remedy) -> str:
    """Return the words on a fix's button."""
    if remedy is Remedy.KEEP_BOTH:
        return "Keep both" if problem.sides[1:] else "Keep it"
    if remedy is Remedy.MEND and problem.code is Code.UNLISTED:
        return "Add to the index"
    return REMEDIES[remedy]


def account(problem: Problem) -> str:
    """Return what is wrong, and what a person can do if there is no button for it."""
    first = problem.findings[0]
    text = wording(problem).explanation or first.message
    # On the command line, such a message follows the name of its file.
    text = _as_sentence(f"this file {text}" if text.startswith(("is ", "has ")) else text)
    advice = _ADVICE.get(first.code, first.fix)
    if first.code is Code.PAST_THE_CUT and problem.store and first.file:
        memory = problem.store.memory
        if memory.format.never_writes(memory.source, first.file):
            advice = f"ask {words.product(memory.format.name)} to forget what it no longer needs"
    if not advice or not problem.fixes.keys() <= {Remedy.FOLLOW_ADVICE}:
        return text
    return f"{text} To fix it, {words.place(advice)}."


def _as_sentence(text: str) -> str:
    return words.sentence(text).removesuffix(".") + "."


def route_name(route: Route) -> str:
    if isinstance(route, FolderRoute):
        return "This computer ↔ your other computers"
    sources = ", ".join(words.place(words.product(name)) for name in route.sources)
    to = words.place(route.dest) if route.dest else words.product(route.to)
    return f"{sources} {'↔' if route.both_ways else '→'} {to}"


def route_outcome(route: Route) -> str:
    return (
        f"{route_name(route)}. {route_scope(route)}. "
        "Each sync will carry new entries, corrections and removals along this route."
    )


def route_scope(route: Route) -> str:
    if isinstance(route, FolderRoute):
        return f"Through {words.place(route.folder)}"
    if route.each_project:
        scope = "Every project"
    elif route.user_level or not route.project:
        scope = "What applies everywhere"
    else:
        scope = f"The project {words.place(projects.short_name(route.project))}"
    return f"{scope}, with settings of its own" if has_more_options(route) else scope
