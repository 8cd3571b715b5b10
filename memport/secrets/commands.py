"""This module finds passwords that a command takes by position or by a one-letter flag."""

import re
from collections.abc import Iterator

from memport.patterns import pattern
from memport.secrets.english import is_talk
from memport.secrets.labelled import is_key
from memport.secrets.shapes import is_contrived, is_unmistakable
from memport.secrets.stand_ins import is_stand_in, names_a_secret
from memport.secrets.values import Span, Value, value_at

_REACH = 200
# The same letter is a port or a path to most programs, so each names those that take a password.
_PROGRAMS = {
    "p": pattern(r"\b(?:sshpass|mongo\w*|(?<!auth )login|\w+-keychain|cqlsh|cypher-shell)\b"),
    "P": pattern(r"\b(?:sqlcmd|bcp|ipmitool|mosquitto_\w+|zip|unzip|isql)\b"),
    "a": pattern(r"\b(?:redis|valkey|keydb)-cli\b"),
    "w": pattern(r"\b(?:ldap[a-z]+|add-\w+-password)\b"),
    "k": pattern(r"\bopenssl\b"),
    "N": pattern(r"\bssh-keygen\b"),
}
_TAKES_IT_ATTACHED = pattern(r"\b(?:mysql\w*|mariadb[\w-]*|sshpass|7za?|u?n?rar)\b")
_COMMAND_START = pattern(r"(?s).*(?:(?<!\\)\n|&&|\| |; |\bssh )")
_USER_AND_PASSWORD = pattern(r"[ =]?(?P<quote>[\"']?)(?P<user>[\w.@+\\/${}-]{0,100})[:%]")
_TAKES_A_PAIR = pattern(r"\b(?:curl|https?|xh|wget|smbclient|rpcclient)\b")
_PIPED = pattern(r"(?:echo|printf) (?:-n )?")
_READS_A_PASSWORD = pattern(r"[\"']? ?\|[^\n|]{0,100}(?:-stdin|sudo -S|passwd|--with-token|secret)")
_BY_POSITION = pattern(
    r"""identified\ (?:with\ \w{1,40}\ )?by\ | securestring\ (?:-string\ )?(?=["'])
    | htpasswd\ -[a-z]{0,4}b[a-z]{0,4}\ (?:\S{1,100}\ (?=\S{1,60}\ [^\s|>]))?\S{1,60}[ ]
    | sqlplus\ (?:-s\ )?\w{1,40}/(?P<password>[^\s@]{1,60})
    | vault\ login\ (?=\w{1,3}\.) | wifi\ connect\ \S{1,40}\ password[ ]
    | add_user\ \S{1,60}\ | auth\ init\ -t\ | /user:\S{1,60}\ (?!/)
    | :5432:[\w*-]{1,60}:[\w*.-]{1,60}:  # A line of .pgpass
    """,
    re.VERBOSE | re.IGNORECASE,
)


def _is_password(value: Value) -> bool:
    return (
        len(value.text) >= 3
        and not value.text.startswith("-")
        and not (is_stand_in(value.text) or names_a_secret(value.text) or is_talk(value.text))
    )


def _command_before(text: str, at: int) -> str:
    before = text[max(at - _REACH, 0) : at]
    start = _COMMAND_START.match(before)
    return before[start.end() :] if start else before


def _after_flag(text: str, start: int, end: int) -> Iterator[Span]:
    letter, command = text[end - 1], _command_before(text, start)
    is_attached = text[end : end + 1] not in " ="
    if letter in "uUa":
        yield from _after_user(text, start, end)
    if not (value := value_at(text, end + (not is_attached))) or not _is_password(value):
        return
    if is_attached:
        is_taken = letter == "p" and bool(_TAKES_IT_ATTACHED.search(command))
    else:
        is_taken = letter in _PROGRAMS and bool(_PROGRAMS[letter].search(command))
    # Any program's -p is a password if it comes with a user, and its value looks like one.
    has_user = letter in "pP" and " -u" in command.lower()
    if is_taken or (has_user and is_unmistakable(value.text)):
        yield value.span(text)


def _after_user(text: str, start: int, end: int) -> Iterator[Span]:
    if not (pair := _USER_AND_PASSWORD.match(text, end)) or pair["user"] == "+":
        return
    if is_key(pair["user"]) and text[pair.end() : pair.end() + 1] in " \"'`\n":
        yield pair.span("user")
    value = value_at(text, pair.end())
    if not value or not _is_password(value) or "/" in value.text:
        return
    if is_unmistakable(value.text) or _TAKES_A_PAIR.search(_command_before(text, start)):
        yield value.span(text)


def _piped(text: str, start: int, end: int) -> Iterator[Span]:
    command = _PIPED.match(text, start)
    value = command and value_at(text, command.end())
    if value and _is_password(value) and _READS_A_PASSWORD.match(text, value.end):
        yield value.span(text)


def _by_position(text: str, start: int, end: int) -> Iterator[Span]:
    if not (match := _BY_POSITION.match(text, start)):
        return
    if match["password"]:
        value: Value | None = Value(match["password"], match.start("password"), "")
    else:
        value = value_at(text, match.end())
    if not value or not _is_password(value):
        return
    # Things are "identified by" their names in prose too.
    is_prose = match[0].startswith("identified")
    if not is_prose or (value.quote == "'" and is_contrived(value.text)):
        yield value.span(text)


RULES = {
    **dict.fromkeys((" -p", " -u", " -a", " -w", " -k", " -n"), _after_flag),
    "--user": _after_user,
    **dict.fromkeys(("echo ", "printf "), _piped),
    **dict.fromkeys(
        ("identified ", "securestring ", "htpasswd -", "sqlplus ", ":5432:"), _by_position
    ),
    **dict.fromkeys(
        ("vault login ", "wifi connect ", "/user:", "add_user ", "auth init "), _by_position
    ),
}
