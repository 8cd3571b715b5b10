"""This module finds a value apart from its label: later in the sentence, before it, or below it."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from memport.patterns import pattern
from memport.secrets.shapes import is_hex, is_random
from memport.secrets.stand_ins import is_sample_token, is_stand_in
from memport.secrets.values import MASK, Span, Value, value_at

Test = Callable[[str], bool]

_REACH = 120
_MOST_WORDS = 4
_MOST_LINES = 16
_WORD_START = pattern(
    r"""(?<![^\s"'`(:：,、，\u2e80-\ud7af])(?=[!-~]{7})(?=[^\s"'`]{0,40}(?:\d|[a-z][A-Z]))[^\s"'`(]
    | \[REDACTED\] | [\r\n] | (?<!\.)[.!?;。](?=\s)
    | \b(?i: commit|sha\d*|hash|digest|checksum|fingerprint|ids?|uuid|guid|request|trace|revision
           |version|branch|tag|build|ticket|named|called|integrity|etag|https?|arn|public
               |user(?:name)?
           |client_?id|ssh-\w+|tenant|migration|run|job|pod )\b""",
    re.VERBOSE,
)
_SENTENCE_START = pattern(r"(?s).*(?:\n|[.!?。] )")
_SENTENCE_END = pattern(r"\n|[.!?。](?:\s|$)")
_ANY_WORD = pattern(r"(?<!\S)(?=\S{0,40}\d)(?=\S{8})")
_INTRODUCED = pattern(r"(?i)(?:[:=：→–—(-]|\b(?:is|to|now|use|using|it's|one))[\s\"'`*]{0,4}$")
_BEFORE_A_LABEL = pattern(
    r" (?:(?:is|as|was) (?:the|my|our|your|its|an?) |as |\()(?:[\w'-]+ ){0,3}$"
)
_HEADING_END = pattern(r"[^\n.:]{0,60}:(?:\*\*)?(?: [|>]-?)?[ \t\r]{0,9}\n|[*` \t\r]{0,9}\n")
_LINE = pattern(r"[ \t]{0,40}(?:[-*>] |\d\d?\. )?([^\n]{0,200})")
_APART = pattern(
    r"(?m)[^\n\[]{0,80}?[.:\n]\s{1,8}(?:```\w{0,10}\s{1,8})?`?([A-Za-z0-9][\w+=-]{19,500})`?\.?\r?$"
)
_NAMED = pattern(r"([^\n:=]{1,50}?)(?:[:=]\*{0,2}| [–—-]) {1,9}")
_NO_SECRET_NAME = pattern(r"(?i)id\b|public|user|host|url|commit|sha|hash|finger|version|name")


def later(text: str, at: int, is_secret: Test) -> Span | None:
    """Return the first secret in the rest of a sentence, unless something else is named first."""
    for word in islice(_WORD_START.finditer(text, at, at + _REACH), _MOST_WORDS):
        if len(word[0]) > 1 or word[0] in "\r\n.?;。":
            return None
        value = value_at(text, word.start())
        if not value or not is_secret(value.text) or is_stand_in(value.text):
            continue
        # Hashes and ids turn up in any sentence, so one counts only if it is given as the value.
        if not is_hex(value.text) or _INTRODUCED.search(text, at, value.start):
            return value.span(text)
    return None


def apart(text: str, at: int) -> Span | None:
    """Return a token that stands alone at the start of a following sentence or line."""
    match = _APART.match(text, at)
    if not match or not is_random(match[1]) or is_stand_in(match[1]) or is_sample_token(match[1]):
        return None
    return match.span(1) if "```" in match[0] or not is_hex(match[1]) else None


def earlier(text: str, at: int, is_secret: Test) -> Span | None:
    """Return the secret of a sentence such as "use X as the password"."""
    if not (link := _BEFORE_A_LABEL.search(text, max(at - 50, 0), at)):
        return None
    words = text[max(link.start() - _REACH, 0) : link.start()].rsplit(maxsplit=1)
    value = value_at(text, link.start() - len(words[-1])) if words else None
    if value and is_secret(value.text) and not is_stand_in(value.text):
        return value.span(text)
    return None


def around(text: str, start: int, end: int, is_secret: Callable[[Value], bool]) -> Iterator[Span]:
    """Yield the secrets anywhere in the sentence that holds a cue."""
    before = _SENTENCE_START.match(text, max(start - _REACH, 0), start)
    after = _SENTENCE_END.search(text, end, end + _REACH)
    first = before.end() if before else max(start - _REACH, 0)
    last = after.start() if after else end + _REACH
    for word in _ANY_WORD.finditer(text, first, last):
        value = value_at(text, word.start())
        if value and is_secret(value) and not is_stand_in(value.text):
            yield value.span(text)


def below(text: str, at: int) -> Iterator[tuple[Value, bool]]:
    """Yield the values under a heading, and whether each is all that its fence or block holds."""
    if not (heading := _HEADING_END.match(text, at)):
        return
    lines = list(_block(text, heading.end()))
    for start, line, is_fenced in lines:
        named = _NAMED.match(line)
        if named and _NO_SECRET_NAME.search(named[1]):
            continue
        is_alone = is_fenced and len(lines) == 1 and not named
        if is_alone and line.replace(" ", "").isalpha():
            yield Value(line, start, '"'), True
            continue
        value = value_at(text, start + (named.end() if named else 0))
        if value and (named or ("," not in line and value.end + 2 >= start + len(line))):
            yield value, not named and len(lines) == 1


def _block(text: str, at: int) -> Iterator[tuple[int, str, bool]]:
    """Yield the start and text of each line in the next paragraph, list or fence."""
    is_fenced = has_begun = False
    for _ in range(_MOST_LINES):
        if not (match := _LINE.match(text, at)):
            return
        line = match[1].rstrip()
        is_fence = line.startswith(("```", "~~~"))
        if (has_begun and (is_fence or not line)) or line.startswith("# ") or line == MASK:
            return
        is_fenced = is_fenced or is_fence
        if line and not is_fence:
            has_begun = True
            yield match.start(1), line, is_fenced
        if line.endswith(":") or text[match.end() : match.end() + 1] != "\n":
            return
        at = match.end() + 1
