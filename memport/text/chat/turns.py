"""The turns of a copied or exported chat. Only the assistant's can hold memories.

A speaker's label is a short line, or the start of one, that names a product or a role. The user's
label is the one in the same form that alternates with it, whatever its language.
"""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from memport.patterns import pattern
from memport.text import vocabulary
from memport.text.chat import signs, skips
from memport.text.chat.rows import Line, Row, skipped
from memport.text.words import size

_TIME = r"(?:[(\[_*]{0,2}\d[\d:./,+TZ -]{3,30}(?:[AP]M)?[)\]_*]{0,2})"
_LABEL = pattern(
    rf"""(?! [-•]\  | \[[\w-]{{7,10}}\]\ -\  )     # A record is no label.
    (?P<hashes>\#{{1,6}}\ )? (?:{_TIME}\ ?(?:-\ )?)?
    (?:[^\w\s*\[•|>\#-]{{1,3}}\ ?)? (?:\*\*|\[)? (?:[^\w\s*]{{1,3}}\ )?  # Emoji and emphasis.
    (?P<name>[^\W\d][^:：*()\[\]_,|—·]{{0,27}}?) (?:\*\*|\])?
    (?P<aside>\ \([^()]{{1,40}}\))? (?:[ ,|—·-]{{1,3}}(?P<time>{_TIME}))?
    (?: \ ?(?P<colon>[:：])(?:\*\*)?(?:\s+$|\ ?)(?P<rest>.*) | (?:\*\*)?\ * )$""",
    re.VERBOSE,
)
_RECORD = pattern(r"\s*(?:[-*•] |\d+[.)] |[\[|`])")
_LONGEST_ALONE = 70
_CANDIDATES = 5  # So many names are tried as the user's.


class _Label(NamedTuple):
    """A line that may say who speaks next."""

    position: int
    name: str
    rest: str  # What the speaker says on the same line.
    is_timed: bool


class Turns(NamedTuple):
    """The lines of each of the assistant's turns, and the rest of the chat."""

    replies: list[list[Line]]
    aside: list[Row]  # The labels, the user's turns and the page above the chat.


def split(lines: list[Line]) -> Turns:
    """Cut a paste into the assistant's turns. A paste that is no chat is one such turn."""
    for labels in _labels_by_form(lines):
        replies = [label for label in labels if _is_assistant(label.name)]
        # If some labels are like "Gemini said", the bare name is only the page's title.
        replies = [label for label in replies if label.name.endswith(" said")] or replies
        if replies and (user := _user_among(labels, replies, lines)):
            speakers = sorted(replies + [label for label in labels if label.name == user])
            return _cut(lines, speakers, user)
    return Turns([lines], [])


def _labels_by_form(lines: list[Line]) -> list[list[_Label]]:
    forms: dict[tuple[str | None, bool], list[_Label]] = defaultdict(list)
    for position, (_, line) in enumerate(lines):
        if _could_be_label(line) and (match := _LABEL.match(line)):
            if match["hashes"] and match["rest"]:
                continue  # Nobody speaks within a heading.
            label = _Label(
                position,
                match["name"].strip(),
                match["rest"] or "",
                bool(match["time"] or ":" in (match["aside"] or "")),
            )
            forms[match["hashes"], bool(match["colon"])].append(label)
    # A form with a colon is the least likely to be there by chance.
    return [forms[form] for form in sorted(forms, key=lambda form: not form[1])]


def _could_be_label(line: str) -> bool:
    line = line.rstrip()
    start = line[:_LONGEST_ALONE]
    return ":" in start or "：" in start or (start == line and not line.endswith((".", "。")))


def _is_assistant(name: str) -> bool:
    if vocabulary.ASSISTANT.is_all_of(name):
        return True
    is_product = size(name) <= 4 and vocabulary.PRODUCT.is_in(name)
    return bool(is_product) and not vocabulary.MEMORY.is_in(name)


def _user_among(labels: list[_Label], replies: list[_Label], lines: list[Line]) -> str | None:
    """Return the name that labels the user's turns, if the labels are those of a chat."""
    answering = set(replies)
    before = [label for label in labels if label < replies[-1] and label not in answering]
    # "You said" shares its verb with "ChatGPT said", in any language. Its last letters suffice.
    verbs = {label.name[-2:] for label in replies if not vocabulary.PRODUCT.ends(label.name)}
    verbs -= {label.name[-2:] for label in replies if vocabulary.ASSISTANT.is_all_of(label.name)}
    counts = Counter(label.name for label in before if size(label.name) <= 3)
    ranked = sorted(counts, key=lambda name: (not vocabulary.USER.starts(name), -counts[name]))
    for name in ranked[:_CANDIDATES]:
        first = next(label for label in before if label.name == name)
        end = next(label.position for label in replies if label > first)
        said = [first.rest, *(line for _, line in lines[first.position + 1 : end])]
        has_verb = name[-2:] in verbs and not first.rest
        is_role = vocabulary.USER.is_all_of(name)
        if (has_verb and (vocabulary.USER.starts(name) or counts[name] > 1)) or (
            first.is_timed and is_role
        ):
            return name
        needed = signs.SURE - (is_role or has_verb) - (counts[name] > 1) - (not first.rest)
        if _is_request(said, max(needed, signs.SLIGHT)):
            return name
    return None


def _is_request(said: list[str], needed: int) -> bool:
    """Whether some lines could be a user's message: prose that asks about memory."""
    text = "\n".join(said).strip()
    return bool(text) and text[0] not in "-*•[|#" and signs.weight(Row(text, 0)) >= needed


def _cut(lines: list[Line], speakers: list[_Label], user: str) -> Turns:
    turns = Turns([], [])
    above = lines[: speakers[0].position]
    # A copy that starts before a user's turn starts within a reply, or with the page's sidebar.
    if speakers[0].name == user and not _is_sidebar([line for _, line in above if line.strip()]):
        turns.replies.append(above)
    else:
        turns.aside.extend(_as_other_turn(above))
    for label, end in zip(speakers, [*(one.position for one in speakers[1:]), None], strict=True):
        (number, first), *said = lines[label.position : end]
        if label.name == user:
            turns.aside.extend(_as_other_turn([(number, first), *said]))
        else:
            turns.aside.extend(_as_other_turn([(number, first.removesuffix(label.rest))]))
            turns.replies.append([(number, label.rest), *said])
    return turns


def _is_sidebar(lines: list[str]) -> bool:
    """Whether some lines are mostly the titles of chats, and hold no list or fence."""
    titles = sum(signs.is_name(line, 7) for line in lines)
    return 3 * titles >= 2 * len(lines) and not any(map(_RECORD.match, lines))


def _as_other_turn(lines: list[Line]) -> list[Row]:
    return [skipped(line, skips.OTHER_TURN) for line in lines if line[1].strip()]
