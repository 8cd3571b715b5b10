"""This module tells a password from talk about one, when a label leads straight to it."""

import re

from memport.patterns import pattern
from memport.secrets.english import FUNCTION_WORDS, is_talk
from memport.secrets.labels import Label
from memport.secrets.links import Tie
from memport.secrets.shapes import is_contrived, is_random, is_unmistakable
from memport.secrets.stand_ins import names_a_secret
from memport.secrets.values import Span, Value

_CLAUSE_END = pattern(r"(?m)[ \t\r*]{0,40}(?:$|[|。，(#]|[.,;!)](?!\w)|[–—]|-\s)")
_LINE_END = pattern(r"(?m)[ \t\r]{0,40}(?:$|#)")
_WORDS = pattern(r"[^\W_][\w'’!-]{0,80}(?: [^\W_][\w'’!-]{0,30}){0,11}")
_IDENTIFIER = pattern(r"_*[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+$")
_UNIT = pattern(r" (?:char|digit|bit|byte|day|hour|time|of\b|test|iteration|round|user)")
_SHORT_FOR_PASSWORD = pattern(r"(?i)pass|passe|clave")
_USER = pattern(
    r"(?i)\b(?:user(?:name)?|login|email|ssid|network)"
    r"(?:\W{0,2}[:=]\W{0,3}\S+|\ \S+[,;])[\s,;/*-]+$"
)
_FOREIGN_TALK = pattern(
    r"""^(?:ab|an|un|zurueck)?ge[a-z] | ^(?:ver|un|in)[a-z] | ^[a-z]{1,6}$
    | (?:[aie][dt][ao]|[ao]ri[ao]|[ao]ire|[ai]ble|lich|ig|iert|icht|ect[aoe]?|ur[ao]|vel)$""",
    re.VERBOSE,
)
_LAST_CELL = pattern(r"(?m)\W{0,30}\| ?\w{1,40} {0,40}\|\r?$(?!\n[-|: ]{4})")
_CAMEL_WORDS = pattern(r"(?:[A-Z][a-z]{2,}){2,}$")


def find(text: str, label: Label, tie: Tie, value: Value) -> Span | None:
    """Return the place of the password that starts with `value`, if that is one."""
    if _is_ambiguous(text, label, tie):
        is_password = is_unmistakable(value.text) or _is_word_and_number(value.text)
    elif value.quote:
        is_password = _is_quoted_password(text, tie, value)
    elif tie is Tie.ASSIGNED:
        if span := _rest_of_setting(text, label, value):
            return span
        is_password = _is_assigned_password(text, label, value)
    elif is_contrived(value.text):
        is_password = not _UNIT.match(text, value.end) and (
            tie is not Tie.LOOSE or _stands_out(text, value)
        )
    else:
        return _plain_words(text, label, tie, value)
    return value.span(text) if is_password else None


def is_dotted_phrase(tie: Tie, value: Value) -> bool:
    """Whether it is words joined by dots, which in a sentence are no attributes of an object."""
    words = value.text.split(".")
    is_in_prose = tie is Tie.VERB and not value.quote
    return is_in_prose and len(words) > 2 and all(map(str.isalpha, words)) and _is_plain(words)


def _is_ambiguous(text: str, label: Label, tie: Tie) -> bool:
    """Whether the label is a bare "pass", which tests and compilers have too."""
    return (
        bool(_SHORT_FOR_PASSWORD.fullmatch(label.name))
        and label.is_english
        and (tie is not Tie.ASSIGNED or text[label.end] in "'\"")
        and not (tie is Tie.COLON and _follows_a_user(text, label))
    )


def _follows_a_user(text: str, label: Label) -> bool:
    """Whether a user's name comes just before the label, as in "user ada, password"."""
    start = label.end - len(label.name)
    return bool(_USER.search(text, max(start - 60, 0), max(start, 0)))


def _is_word_and_number(value: str) -> bool:
    return len(value) >= 7 and value.isalnum() and value[0].isalpha() and is_contrived(value)


def _stands_out(text: str, value: Value) -> bool:
    if value.text.isdigit():
        return len(value.text) >= 6
    return (
        is_unmistakable(value.text)
        or is_random(value.text)
        or _is_word_and_number(value.text)
        or (len(value.text) >= 8 and bool(_CLAUSE_END.match(text, value.end)))
    )


def _is_quoted_password(text: str, tie: Tie, value: Value) -> bool:
    if is_contrived(value.text):
        return True
    words = value.text.split()
    if tie is Tie.VERB and value.text.isalpha() and value.text.isupper():
        return False
    if len(value.text) < 3 or value.text != value.text.strip() or names_a_secret(value.text):
        return False
    if value.quote == "`" and (_IDENTIFIER.match(value.text) or " -" in value.text):
        return False
    if tie is Tie.LOOSE and value.quote == "`" and text[value.start - 3] == "|":
        return False
    talk = sum(is_talk(word.strip(".,:!")) for word in words)
    return talk <= len(words) * 0.6


def _is_assigned_password(text: str, label: Label, value: Value) -> bool:
    if len(value.text) < 3 or names_a_secret(value.text):
        return False
    if is_contrived(value.text):
        return True
    is_argument = label.name.islower() and (
        _IDENTIFIER.match(value.text) or text[value.end : value.end + 1] in (",", ")")
    )
    return not is_argument and not is_talk(value.text)


def _rest_of_setting(text: str, label: Label, value: Value) -> Span | None:
    """Find a pass phrase that fills the rest of its line. Only in a shell would it need quotes."""
    words = _WORDS.match(text, value.start) if "phrase" in label.name.lower() else None
    is_whole = words and text[label.end] == "=" and _LINE_END.match(text, words.end())
    return words.span() if words and is_whole and _is_a_saying(words[0].split(), 2) else None


def _plain_words(text: str, label: Label, tie: Tie, value: Value) -> Span | None:
    """Return the place of a password that is one ordinary word, or of a phrase of several."""
    match = _WORDS.match(text, value.start)
    if not match or len(match[0].split()[0]) < len(value.text):
        return None
    words = match[0].split()
    ends_clause = bool(_CLAUSE_END.match(text, match.end()))
    is_phrase = "phrase" in label.name.lower()
    if _is_app_password(words):
        return value.start, value.start + len(" ".join(words[:4]))
    if tie is Tie.LOOSE and ends_clause and len(words) == 1 and _follows_a_user(text, label):
        tie = Tie.COLON
    if "→" in text[label.end : value.start] and words[0].istitle():
        return None  # It is a step in a menu.
    if tie is Tie.LOOSE and not (_is_phrase_after_a_dash(text, label, value) and len(words) > 2):
        is_password = (
            words[0].count("-") >= 2
            or _CAMEL_WORDS.match(words[0])
            or (len(words[0]) > 6 and words[0].islower() and _LAST_CELL.match(text, label.end))
        )
        return value.span(text) if is_password and len(words) == 1 and _is_plain(words) else None
    if tie is Tie.SPACED and (
        (len(words) > 1 and not is_phrase) or not _LINE_END.match(text, match.end())
    ):
        return None
    if not label.is_english and not (ends_clause and _may_be_foreign_password(words)):
        return None
    if is_phrase and ends_clause and _is_a_saying(words, 3):
        return match.span()
    length = next((n for n, word in enumerate(words) if word.lower() in FUNCTION_WORDS), len(words))
    if length == len(words) and not ends_clause:
        return None
    if length < len(words) and tie is Tie.COLON and length < 3:
        return None
    phrase = " ".join(words[:length])
    return (value.start, value.start + len(phrase)) if _is_plain(words[:length]) else None


def _is_phrase_after_a_dash(text: str, label: Label, value: Value) -> bool:
    link = text[label.end : value.start].strip()
    return "phrase" in label.name.lower() and link in ("-", "–", "—")


def _is_plain(words: list[str]) -> bool:
    """Whether the words could be a password, since they say nothing about one."""
    phrase = " ".join(words)
    if (
        len(phrase) < 4
        or phrase == "correct"
        or names_a_secret(phrase)
        or (_IDENTIFIER.match(phrase) and phrase.count("_") < 2)
    ):
        return False
    parts = re.split("[ _-]", phrase.rstrip("!"))
    if len(parts) < 3:
        return not any(map(is_talk, parts)) and not any(map(str.isdigit, phrase))
    return not is_talk(parts[0]) and sum(map(is_talk, parts)) <= len(parts) / 3


def _is_a_saying(words: list[str], fewest: int) -> bool:
    """Whether a pass phrase is a sentence of its own, and not one about pass phrases."""
    content = [word for word in words if word.lower() not in FUNCTION_WORDS]
    starts_well = not is_talk(words[0]) or words[0].lower() in ("the", "my", "i", "a")
    return starts_well and len(content) >= fewest and sum(map(is_talk, content)) <= len(content) / 4


def _is_app_password(words: list[str]) -> bool:
    """Whether it is four groups of four letters, as Google's app passwords are."""
    groups = [word for word in words[:4] if len(word) == 4 and not is_talk(word)]
    return len(groups) == 4 and is_random("".join(groups))


def _may_be_foreign_password(words: list[str]) -> bool:
    """Whether a word may be a password, as its start and end show no participle or adjective."""
    if len(words) > 1 or not words[0].isascii():
        return False
    return not _FOREIGN_TALK.search(words[0])
