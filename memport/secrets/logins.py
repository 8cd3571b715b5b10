"""This module finds passwords that follow a user's name: in a URL, in a call, or in prose."""

import re
from collections.abc import Iterator

from memport.patterns import pattern
from memport.secrets import nearby
from memport.secrets.english import is_talk
from memport.secrets.labelled import is_key
from memport.secrets.shapes import is_contrived, is_unmistakable
from memport.secrets.stand_ins import is_stand_in, names_a_secret
from memport.secrets.values import Span, Value, value_at

_URL_USER = pattern(
    r"://(?P<user>[^\s/:]{0,200}?)(?::(?P<password>[^\s/]{0,200}|(?!\d+/)[^\s@]{1,60}))?@(?=[\w\[$<{])"
)
_BARE_USER = pattern(r"(?<=\w)(?<!mailto):([^\s:/]{1,100})$")
_DOMAIN = pattern(r"[\w-]{1,40}(?:\.[\w-]{1,40}){1,4}[`*]{0,2} ?[:,|/–—-] ?")
_USER = r"[\"'`*]{0,2}(?P<user>[\w.+@\\-]{2,60})[\"'`*]{0,2}"
_PAIR = pattern(
    rf"""[a-z]{{0,7}}[*"']{{0,2}}
    (?: [^\n:=.]{{0,50}}?(?:[:=–—]\*{{0,2}}|\ (?:is|are|as|with|using|-)(?=\ )) )??
    \s{{0,3}}\(?{_USER}(?P<between>\ ?/\ ?|:|\ (?:with|and)\ |,\ )""",
    re.VERBOSE | re.IGNORECASE,
)
_CALL = pattern(r"\w{0,12}\(?\s{0,20}(?:\w{1,20}, )?[\"'][^\"'\n]{1,60}[\"'], ?(?=[\"'])")
_ACCOUNT = pattern(
    r"(?i)(?:\w@[\w.-]+|\b(?:admin|root|administrator|guest|postgres)"
    r"|\b(?:user|account|pass)\w*\b(?:[^\n:]{0,30}:| is)? \W{0,2}[\w.-]+(?<=[a-z\d]))[\"'`*]{0,2}$"
)
_NAMED_USER = pattern(r"[:|(–—]\*{0,2} ?`?[a-z][a-z._-]{1,20}\d{0,2}`?$")
_LIST_OF_LOGINS = pattern(r"(?i)login|cred|account|user|passw")
_BASE_62 = pattern(r"(?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9]+$")
_HAS_A_SYMBOL = pattern(r"[\w!@#$%^&*-]*[!@#$%^&*][\w!@#$%^&*-]*$")
_WITH = pattern(r"[a-z]{0,3}(?: [\w-]{1,12}){0,2}? (?:with|using) (?:the (?:string|phrase|word) )?")
_USUAL_USERS = ("admin", "root", "guest", "test", "demo", "postgres")


def _in_url(text: str, start: int, end: int) -> Iterator[Span]:
    if not (match := _URL_USER.match(text, start)):
        return
    password = match["password"]
    is_token = is_key(match["user"]) and not is_stand_in(match["user"])
    if is_token:
        yield match.span("user")
    if password == match["user"] and text.startswith(("localhost", "127.0.0.1"), match.end()):
        return  # A local database whose password is its user's name has no secret.
    if password and _is_password(password) and (not is_token or is_key(password)):
        yield match.span("password")


def _is_password(value: str) -> bool:
    return not is_stand_in(value) and not names_a_secret(value)


def _around_at_sign(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield the password of `user:password@host` with no scheme, or one after an e-mail address."""
    user = _BARE_USER.search(text, max(start - 100, 0), start)
    if user and _is_password(user[1]):
        if is_unmistakable(user[1]) or text.startswith("tcp(", end):
            yield user.span(1)
    elif domain := _DOMAIN.match(text, end):
        value = value_at(text, domain.end())
        if value and _is_password(value.text) and _is_chosen(value.text):
            yield value.span(text)


def _in_call(text: str, start: int, end: int) -> Iterator[Span]:
    call = _CALL.match(text, end)
    value = call and value_at(text, call.end())
    if value and _is_password(value.text) and not is_talk(value.text):
        yield value.span(text)


def _after_login(text: str, start: int, end: int) -> Iterator[Span]:
    yield from _in_call(text, start, end)
    pair = _PAIR.match(text, end)
    value = pair and value_at(text, pair.end())
    if pair and value and _is_password(value.text):
        is_slash_or_colon = pair["between"].strip() in "/:"
        is_usual = pair["user"] in _USUAL_USERS and value.text in _USUAL_USERS
        is_likely = is_contrived(value.text) and value.text[0].isalpha() and len(value.text) >= 6
        is_path = pair["between"] == "/" and ("/" in value.text or "-" in value.text)
        if is_unmistakable(value.text) or (
            is_slash_or_colon and not is_path and (is_usual or is_likely)
        ):
            yield value.span(text)
            return
    token = value_at(text, end + 1) if text[end : end + 1] in (" ", "=") else None
    if token and is_key(token.text, shortest=24) and not is_stand_in(token.text):
        yield token.span(text)
    is_secret = _is_credential if text[start:end].lower() == "cred" else _is_chosen
    if span := nearby.later(text, end, is_secret):
        yield span
    yield from nearby.around(text, start, end, lambda value: _is_chosen(value.text))


def _where_it_opens(text: str, start: int, end: int) -> Iterator[Span]:
    """Find a password that has no label, in a sentence that says what it unlocks or signs."""
    link = _WITH.match(text, end)
    value = link and value_at(text, link.end())
    if value and _is_password(value.text) and _is_made_up(value.text):
        yield value.span(text)
    yield from nearby.around(text, start, end, _stands_out)


def _is_made_up(value: str) -> bool:
    words = value.split("-")
    is_phrase = len(words) > 3 and all(map(str.isalpha, words[:-1]))
    return is_unmistakable(value) or (is_phrase and sum(map(is_talk, words)) <= len(words) / 4)


def _stands_out(value: Value) -> bool:
    return _is_chosen(value.text) or (value.quote == '"' and is_unmistakable(value.text))


def _is_chosen(value: str) -> bool:
    return is_unmistakable(value) and bool(_HAS_A_SYMBOL.match(value))


def _after_account(text: str, start: int, end: int) -> Iterator[Span]:
    """Find a value that is plainly a password, after words such as "admin:" or "encrypted with"."""
    value = value_at(text, end)
    if not value or any(mark in value.text for mark in "/:"):
        return
    if _is_password(value.text) and is_unmistakable(value.text):
        yield value.span(text)


def _is_credential(value: str) -> bool:
    return ":" not in value and "/" not in value and (is_key(value) or is_unmistakable(value))


def _after_slash(text: str, start: int, end: int) -> Iterator[Span]:
    """Find the password in "ada@example.org / X". After an account's name it needs no label."""
    value = value_at(text, end)
    if not value or not _is_password(value.text):
        return
    if _NAMED_USER.search(text, max(start - 40, 0), start):
        is_in_a_list = _LIST_OF_LOGINS.search(text, max(start - 300, 0), start)
        if (is_in_a_list and _is_chosen(value.text)) or (
            is_key(value.text, shortest=10) and _BASE_62.match(value.text)
        ):
            yield value.span(text)
    if _ACCOUNT.search(text, max(start - 60, 0), start):
        is_word_and_number = value.text.isalnum() and len(value.text) >= 6
        if is_unmistakable(value.text) or (
            is_word_and_number and value.text[0].isalpha() and is_contrived(value.text)
        ):
            yield value.span(text)


RULES = {
    "://": _in_url,
    "@": _around_at_sign,
    " / ": _after_slash,
    **dict.fromkeys(("icauth", "auth=(", "getconnection("), _in_call),
    **dict.fromkeys(
        (
            "cred",
            "login",
            "logon",
            "log in",
            "sign in",
            "sign-in",
            "ic auth",
            "zugang",
            "identifiant",
            "логин",
        ),
        _after_login,
    ),
    **dict.fromkeys(("unlock", " locked", "crypt", " signed"), _where_it_opens),
    **dict.fromkeys(("wifi", "wi-fi", "wlan"), _after_login),
    **dict.fromkeys(
        ("admin:", "root:", " p: ", "/p:", "crypted with ", "locked with "), _after_account
    ),
}
CONDITIONS = {"cred": "(?=s|ential|:)", "@": r"(?=\w)", " / ": r"(?=\S{0,30}\d|\S{12})"}
