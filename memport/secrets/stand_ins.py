"""This module knows what only stands for a secret: a variable, placeholder, path or pattern."""

import re

from memport.patterns import pattern
from memport.secrets.shapes import is_random
from memport.secrets.values import MOST_JUDGED

_RUN = pattern(r"[A-Za-z0-9]+")
_VARIABLE = pattern(
    r"""\\?\$(?: [{(] | [A-Z_][A-Z0-9_]*(?![^/:.,@\\]) | [a-z_]+(?:[A-Z][a-z]+)*(?:$|->|\[|\.)
               | env: | \d$ )
    | [%$][A-Za-z_]+[%$]$ | (?:%%?[A-Za-z]\W?)+$ | %\(\w+\)                 # %NAME%, %s
    | .*(?:\$\{|\{\{) | \#\{ | <%= | [<{\[][A-Za-z][a-z_ -]*$               # Templates
    | ![A-Za-z][a-z]{2,}$                                                   # YAML's tags
    | \\?\$(?:2[aby]\$|argon2|[156y]\$) | ENC[\[(]                          # Hashed or encrypted
    | (?:\w{2,12}://|//\w+[./:]) | arn:aws | \[[^\]]*\]\( | \#[a-z]+(?:-[a-z]+\d?)+$  # Links
    | [\W_]*$ | .*(?:\.\.\.|…|\*{3}|•{3}|\[REDACTED)                        # Already hidden
    """,
    re.VERBOSE,
)
_BRACKETED = pattern(r"[<{\[](.*)[>}\]]$")
_CODE = pattern(
    r"""[&*!@]?(?P<name>[A-Za-z_$][\w$]*)(?:(?:\??\.\#?|::|->)[A-Za-z_]\w*)*
        (?: [(\[](?:\{?$|[\w$.:,=*&()\[\] -]*(?:$|["'])) | <[A-Z]\w+> )
    | [&*]?(?P<owner>[A-Za-z_$]+)(?:(?:\??\.|::|->)[A-Za-z_]\w*)+[!?]?$""",
    re.VERBOSE,
)
_REGEX = pattern(
    r".*(?:\\[sSdwb]|\[\^|[aA0]-[zZ9f].{0,20}\]|\.[*+]\)|\(\?[:=!<iP]|^\^.*\$$|^\.[*+])"
)
_PATH = pattern(
    r"""(?:~|\.\.?|[A-Z]:)[/\\] | /(?:[a-z][a-z._-]+|[A-Z][a-z]{3,})(?:/|$) | \.[a-z]{3,}[\w./-]*$
    | [a-z][a-z_.-]{2,}/(?:[\w.{}<>*=:@-]+/|[a-z_.-]+\d{0,4}$|$)
    | [\w./@-]+\.(?:json|ya?ml|toml|txt|md|csv|pem|key|pub|crt|p12|p8|env|ini|conf|py|[jt]sx?|sh|go
                  |rb|rs|java|gpg|age|enc|kdbx|png|jpg|pdf|gz|zip|parquet|tfstate|tfvars|xml)
      (?::\d+)?$
    | [\w.+-]+@[a-z][\w-]*(?:\.[\w-]+)*\.[a-z]{2,}$""",
    re.VERBOSE,
)
_CONSTANT = pattern(r"[A-Z][A-Z0-9]*(?:_[A-Z][A-Z0-9]*)+$")
_STAND_IN = pattern(
    r"""(?:^|[\W_])(?: your|example|sample|placeholder|dummy|fake|mock|here$|replace|insert|todo
        |redacted|change[_ -]?(?:me|this|in)|x{3,} )(?![a-z0-9])
    | ^x{3,} | x{6} | ^(?:your|my|some|the)[a-z]*(?:password|secret|token|key)$""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMES_A_SECRET = pattern(
    r"(?i:.*(?:^|[\W_])|(?-i:[A-Z]?[a-z]{2,}(?=[A-Z][a-z])))"
    r"(?i:pass(?:word|wd|phrase|wort)?|pwd?|secret|token|(?:api)?key|cred(?:ential)?)s?(?![a-z])"
)
_PLAIN_WORDS = pattern(r"[A-Za-z_ .:'-]+$")
_SEQUENCE = pattern(r"(?i)x{8}|0{12}|(?:^|[-_])your[-_]")


def is_sample_token(value: str) -> bool:
    """Whether it has a token's shape, but is of the sort that documentation shows."""
    return bool(_SEQUENCE.search(value[-24:]) and not _has_a_random_part(value))


def _has_a_random_part(value: str) -> bool:
    return any(is_random(part) and len(part) >= 16 for part in _SEQUENCE.split(value[-200:]))


def is_stand_in(value: str) -> bool:
    """Whether it is no secret, whatever label it has."""
    value = value[:MOST_JUDGED]
    if _VARIABLE.match(value) or _PATH.match(value) or _REGEX.match(value):
        return True
    if inner := _BRACKETED.match(value):
        return not is_random(inner[1])
    if (code := _CODE.match(value)) and not is_random(code["name"] or code["owner"]):
        return not any(len(run) >= 16 and is_random(run) for run in _RUN.findall(value))
    if _STAND_IN.search(value) or _CONSTANT.match(value):
        return not _has_a_random_part(value) or "xxxxxx" in value.lower()
    return False


def names_a_secret(value: str) -> bool:
    """Whether it is words about a secret, such as `db_password` or "Enter your password"."""
    return bool(_PLAIN_WORDS.match(value) and _NAMES_A_SECRET.match(value))
