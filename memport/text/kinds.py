"""An entry's kind: the source's label decides, and without one the wording does."""

import re
from functools import lru_cache

from memport.model import Kind
from memport.patterns import pattern

# Headings that sort memories without saying what they are about. None leaves it to the wording.
_LABELS: dict[Kind | None, str] = {
    "profile": """user, profile, user profile, user bio, identity, career, about me, about you,
        about the user, personal, personal context, personal information, work context,
        demographics, demographics information, demographic information, relationships, interests,
        interests & preferences, who this user is, family & relationships, experience & career,
        goals & aspirations, beliefs & values, core interests, key life events, lifestyle,
        profile & context, helpful user insights, 人口统计信息, 兴趣和偏好, 关系""",
    "instruction": """feedback, instructions, other instructions, custom instructions, rules,
        user's instructions, user preferences, assistant response preferences,
        user preferences & working instructions, 指令""",
    "project": """project, projects, projects & work, purpose & context, current state,
        on the horizon, key learnings & principles, approach & patterns, reusable knowledge,
        dated events projects & plans, 标注日期的事件、项目和计划""",
    "reference": "reference, references, tools & resources",
    None: """preferences, top of mind, brief history, recent months, earlier context,
        long-term background, model set context, user knowledge memories, overview, summary,
        notable past conversation topic highlights, notable past conversation topics, files,
        other files, general tips, other, facts, notes, imported memory, older memory topics,
        what's in memory""",
}
_KIND_OF_LABEL = {
    label.strip(): kind for kind, labels in _LABELS.items() for label in labels.split(",")
}
# These say no more than an entry's kind does, so a target need not show them.
_IMPLIED = {
    "instructions", "feedback", "identity", "profile", "user", "project", "projects", "reference",
    "references", "files", "other files", "other", "facts", "notes", "imported memory",
}  # fmt: skip
_NUMBERING = pattern(r"^\W*(?:\d+[.)、]\W*)?")
_INSTRUCTION = pattern(
    r"""\W{0,3}(?: always|never|do\ not|don['’]t|avoid|please|use|prefer|keep|give|show|write|reply
        |respond|answer|ask|skip|exclude|make\ sure )\ (?!(?:been|had|married|visited)\b)
    | (?:(?:the\ )?user\ |they\ |i\ )?(?:prefers?|wants?|requires?|expects?|asked)\b
      .{0,80}\b(?:repl(?:y|ies)|answers?|responses?|explanations?|examples|spelling|tone|style)\b""",
    re.IGNORECASE | re.VERBOSE,
)


def label_of(heading: str) -> str:
    """A heading without its numbering, emphasis, case and closing colon."""
    plain = _NUMBERING.sub("", heading[:100].replace("\xa0", " ")).rstrip("*_:： \t").lower()
    return plain.replace(" and ", " & ").replace(",", "").replace("’", "'")


@lru_cache(maxsize=4096)
def is_label(heading: str) -> bool:
    return label_of(heading) in _KIND_OF_LABEL


@lru_cache(maxsize=4096)
def is_implied(heading: str) -> bool:
    return label_of(heading) in _IMPLIED


@lru_cache(maxsize=4096)
def of_topic(topic: tuple[str, ...]) -> Kind | None:
    labelled = (_KIND_OF_LABEL.get(label_of(heading)) for heading in reversed(topic))
    return next(filter(None, labelled), None)


def decide(text: str, topic: tuple[str, ...], otherwise: Kind) -> Kind:
    return of_topic(topic) or ("instruction" if _INSTRUCTION.match(text) else otherwise)
