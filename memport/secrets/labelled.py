"""This module finds the value that a label announces.

The more other uses a label has, the more its value must look like a secret.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from memport.patterns import pattern
from memport.secrets import codes, nearby, passwords
from memport.secrets.english import is_talk
from memport.secrets.labels import Kind, Label, label_at
from memport.secrets.links import Link, Tie, link_at
from memport.secrets.shapes import is_contrived, is_hex, is_random, is_unmistakable
from memport.secrets.stand_ins import is_sample_token, is_stand_in, names_a_secret
from memport.secrets.values import MASK, Span, Value, value_at

_SCHEME = pattern(r"(?i)[\"'`]?(?:bearer|basic|token|bot|api-?key|key|ssws|splunk) +")
_KEY_CHARACTERS = pattern(r"[\w+/.~%:!-]+={0,2}$|(?=.*[A-Z])[\w!@#$%^&*+-]{16,}$", re.ASCII)
_SHORTEST_KEY = {Tie.ASSIGNED: 8, Tie.LOOSE: 16}
_JOINT = pattern(r"[\"'`]? / ")
_PROSE_GOES_ON = pattern(r"(?m) (?!is )[a-z]|[.,](?: |$)|$")
# This finds a quote, a capital within a word, or a digit or a symbol within a long one.
_VALUE_LIKE = pattern(
    r"""[`"A-Z0-9!@#$%^&+=~] (?: (?<=[`"]) | (?<=[a-z][A-Z])
        | (?<![A-Z]) (?: (?<=\S{6}) | (?<=\S{3})[^\s.,]{3} | [^\s.,]{5} ) )""",
    re.VERBOSE,
)
_LONGEST_WORD = 16
_STRETCH = 1024
_MADE_UP = ("shared", "jwt", "session", "signing", "webhook", "client", "app", "cookie", "hmac")
_NAMESPACED = pattern(r"[a-z_-]{3,}:[\w{}<>*:.-]+$")


def find(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield the secrets that the cue between `start` and `end` announces."""
    if _is_plain_prose(text, start, end) or not (label := label_at(text, start, end)):
        return
    link = _link_of(text, label)
    if label.kind is Kind.RECOVERY:
        yield from codes.find_recovery(text, label)
    if link and text[link.end : link.end + len(MASK) + 2].lstrip("\"'`*").startswith(MASK):
        return
    if link and (span := _linked(text, label, link)):
        yield span
        yield from _partner(text, span[1])
    elif label.kind not in (Kind.PIN, Kind.RECOVERY):
        yield from _unlinked(text, start, label)


def _is_plain_prose(text: str, start: int, end: int) -> bool:
    """Whether a common word stands among plain words. It is a cheap test that most cues fail."""
    return (
        text[max(start - 1, 0) : end].lstrip().lower() in ("key", "token", "pass")
        and bool(_PROSE_GOES_ON.match(text, end))
        and not text.startswith(" phrase", end)
        and not _may_hold_a_value(
            text if len(text) < _STRETCH else text[max(start - 60, 0) : end + 200]
        )
    )


@lru_cache(maxsize=1)
def _may_hold_a_value(text: str) -> bool:
    return bool(_VALUE_LIKE.search(text)) or max(map(len, text.split())) >= _LONGEST_WORD


def _link_of(text: str, label: Label) -> Link | None:
    if not (link := link_at(text, label.end)):
        return None
    if link.tie is Tie.ARGUMENT:
        name_start = label.end - len(label.name)
        is_first = text[max(name_start - 3, 0) : name_start].strip("#")[-2:-1] == "("
        return Link(Tie.ASSIGNED if is_first else Tie.LOOSE, link.end)
    if label.kind is not Kind.PASSWORD and (scheme := _SCHEME.match(text, link.end)):
        return Link(Tie.COLON, scheme.end())
    if link.end == label.end + 1 and text[label.end] == " " and _takes_an_argument(text, label):
        return Link(Tie.ASSIGNED, link.end)
    return link


def _takes_an_argument(text: str, label: Label) -> bool:
    """Whether a space alone gives it a value, as with a flag, or in redis.conf and .netrc."""
    if label.name.startswith("-"):
        return text[label.end + 1 : label.end + 2] != "-"
    words = text[max(label.end - 60, 0) : label.end].split()
    return label.name == "requirepass" or (words[-3:-2] == ["login"] and label.name == "password")


def _linked(text: str, label: Label, link: Link) -> Span | None:
    if label.kind is Kind.PIN:
        return codes.find_pin(text, label, link)
    value = value_at(text, link.end)
    if value and label.kind is Kind.PASSWORD and passwords.is_dotted_phrase(link.tie, value):
        return value.span(text)
    if not value or is_stand_in(value.text):
        return None
    if label.kind is Kind.PASSWORD:
        return passwords.find(text, label, link.tie, value)
    if label.kind is Kind.CREDENTIAL:
        is_secret = _is_credential(text, label, link.tie, value)
    else:
        is_secret = is_key(value.text, _SHORTEST_KEY.get(link.tie, 12))
    return value.span(text) if is_secret else None


def _partner(text: str, at: int) -> Iterator[Span]:
    """Find the second value of a label that announces two, as in "key / secret: A / B"."""
    joint = _JOINT.match(text, at)
    if joint and (value := value_at(text, joint.end())) and is_key(value.text):
        yield value.span(text)


def is_key(value: str, shortest: int = 16) -> bool:
    """Whether a value is random enough to be a secret under a label that has other uses."""
    return (
        len(value) >= (max(shortest, 16) if is_hex(value) else shortest)
        and is_random(value)
        and not is_sample_token(value)
        and _KEY_CHARACTERS.match(value) is not None
        and not _NAMESPACED.match(value)
        and not value.startswith(("pk_", "price_", "SHA256:", "AAAAB3", "AAAAC3"))
    )


def _is_credential(text: str, label: Label, tie: Tie, value: Value) -> bool:
    if is_sample_token(value.text):
        return False
    if is_random(value.text) or is_unmistakable(value.text):
        return tie is not Tie.LOOSE or not is_hex(value.text) or len(value.text) >= 16
    if tie is Tie.LOOSE or len(value.text) < 6 or names_a_secret(value.text):
        return False
    # People make up a signing secret as they do a password. A bare "secret" is often a name.
    is_made_up = "secret" in label.name.lower() and (
        label.name not in ("secret", "Secret") or label.previous in _MADE_UP
    )
    is_setting = tie is Tie.ASSIGNED or value.quote in ("'", '"')
    if is_contrived(value.text):
        is_one_word = value.text.isalnum() and len(value.text) >= 8 and label.name != "secret"
        is_announced = is_setting or is_made_up or label.name.isupper()
        return len(value.text) >= 8 if value.text.isdigit() else is_announced or is_one_word
    fills_line = label.name.isupper() and text[value.end : value.end + 1] in "\r\n"
    is_word = "_" not in value.text and not is_talk(value.text)
    return is_made_up and is_word and (is_setting or fills_line)


def _unlinked(text: str, start: int, label: Label) -> Iterator[Span]:
    is_password = label.kind is Kind.PASSWORD
    if label.name.lower().endswith(("pass", "auth", "sig", "sid", "session")):
        return
    is_secret = _is_stray_password if is_password else is_key
    if span := nearby.later(text, label.end, is_secret) or nearby.earlier(text, start, is_secret):
        yield span
        return
    if label.kind is not Kind.KEY and (span := nearby.apart(text, label.end)):
        yield span
    for value, is_alone in nearby.below(text, label.end):
        if is_stand_in(value.text):
            continue
        if is_password and is_alone and (value.quote or is_contrived(value.text)):
            if span := passwords.find(text, label, Tie.COLON, value):
                yield span
        elif is_secret(value.text):
            yield value.span(text)


def _is_stray_password(value: str) -> bool:
    return is_unmistakable(value) or is_key(value)
