"""This module judges how much a value looks like a secret, whatever its label says."""

import re

from memport.patterns import pattern
from memport.secrets.english import is_talk
from memport.secrets.values import MOST_JUDGED

_PIECE = pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_RUN = pattern(r"[A-Za-z0-9]+")
_UNPRONOUNCEABLE = pattern(
    r"""^[^aeiouy]*$ | [^aeiouy]{6} | q[^u] | [jv][^aeiouys] | z[^aeiouyz] | [^aeinou]x | [jq]$
    | ^(?![bcfgps]l|[bcdfgkptw]r|[cgpstw]h|s[ckmnpqtw]|[dt]w|kn)[^aeiouy]{2}
    | [^aeiouylrnms][bcdfgkmp](?<!ck)(?<!ff)$ | [^aeiouy][vw]$""",
    re.VERBOSE,
)
_HEX = pattern(r"(?:0x)?[0-9a-fA-F]+(?:-[0-9a-fA-F]{4,})*$")
_GROUPED = pattern(
    r"(?=.*[A-Z]\d+[A-Z]|.*\d[A-Z]+\d)[A-Z0-9]{2,8}(?:-[A-Z0-9]{4,8}){2,}$|(?:[A-Z0-9]{4,5}-){4}[\w-]+$"
)
# Algorithms, versions, dates, amounts and tickets have digits in them, as passwords do.
_TERM = pattern(
    r"""(?: (?: hmac|pbkdf2|argon2(?:id|i|d)?|sha|aes|rsa|ecdsa|ed|x|[hrep]s|md|base|utf|oauth|tls
              | ipv|wpa|scram|chacha|poly|fido|auth|gcm|cbc|nistp|secp|pkcs|iso|rfc|uuid|int|uint
              | bip|psk|[0-9]fa|1password|k8s|s3|ec2|i18n|e2e )
            (?:[-_/#]?v?\d{1,5}(?!\d))? [-_/]? ){1,4} (?:-[a-z]+)?$
    | v\d+$ | [v^~=<>]{0,2}\d+(?:\.[\dx]+)+(?:[-+]\w+)?$
    | \d{4}-\d\d(?:-\d\d(?:T[\d:.]+Z?)?)?$
    | [<>=~≥]{0,2}\d+(?:[-–]\d+)?
      (?:\+|%|\+?-?(?:[smhdkx]|ms|px|rem|[kmg]b|(?:char|digit|bit|byte|day|hour|min|word|sec)\w*))$
    | (?-i:[A-Z]{2,8}-\d{1,5})$ | \#\d+$ | \#[0-9a-f]{6}$""",
    re.VERBOSE | re.IGNORECASE,
)
_SETTING = pattern(
    r"""[A-Za-z][a-z_-]{2,}\d{0,2}=(?:[\d.]+|[A-Za-z][a-z]+)\)?$ | \d+=[A-Za-z]+$ | [a-z]=\d+$
    | [\w-]+(?:\.[\w-]+)+:\d+$                      # host.name:port
    | @[a-z/-]+$ | --?[a-z-]+$                      # @handle, --flag
    | [\w/-]+@(?:v\d+|\d|v?\d+\.[\d.]+)$            # package@version
    """,
    re.VERBOSE,
)
_SYMBOL = pattern(r"[!@#$%^&*+=?~]")
_DIGIT = pattern(r"\d")
_LETTER = pattern(r"[^\W\d_]")
_EXPRESSION = pattern(r"^\W?(?:[A-Za-z][a-z_-]{3,}|[A-Z_]{5,})\W?=.|/[a-z]{3,}[/?]|[\"']")
_NUMBERED_WORD = pattern(r"[A-Z][a-z]{2,}(?:[-_]?[A-Za-z][a-z]+)*[-_]?\d{2,4}$")


def is_hex(value: str) -> bool:
    """Whether it is spelled as hashes, commit ids and UUIDs are."""
    return bool(_HEX.match(value))


def is_random(value: str) -> bool:
    """Whether a machine made it up. A name is made of words and numbers, however long it is."""
    value = value[:MOST_JUDGED]
    if len(value) < 8 or " " in value or _TERM.match(value):
        return False
    if is_hex(value):
        return len(value) >= 16 or not (value.replace("-", "").isdigit() or value.isalpha())
    runs = _RUN.findall(value)
    noise = sum(len(run) for run in runs if _is_noise(run))
    return noise >= 16 or noise >= max(6, sum(map(len, runs)) / 2) or bool(_GROUPED.match(value))


def _is_noise(run: str) -> bool:
    pieces = _PIECE.findall(run)
    if len(pieces) < 3 and len(run) < 12:
        return False
    in_words = sum(
        len(piece)
        for piece in pieces
        if len(piece) > 2 and not _UNPRONOUNCEABLE.search(piece.lower())
    )
    # Random text has chance words in it too, but it changes case or meets a digit more often.
    is_choppy = len(run) < (3.5 if sum(map(str.isdigit, pieces)) >= 2 else 3) * len(pieces)
    return in_words < (0.75 if is_choppy and len(pieces) > 3 else 0.5) * len(run)


def is_contrived(value: str) -> bool:
    """Whether it is no ordinary word or term. Most passwords that people choose are contrived."""
    if len(value) < 4 or " " in value or _TERM.match(value) or _SETTING.match(value):
        return False
    if _DIGIT.search(value):
        return True
    word = value.strip("*?")
    if word.endswith("!") and is_talk(word.rstrip("!")):
        return False
    return bool(_SYMBOL.search(word) and _LETTER.search(word)) or is_random(value)


def is_unmistakable(value: str) -> bool:
    """Whether it looks like a password even where nothing says outright that it is one."""
    if len(value) < 7 or not is_contrived(value) or is_hex(value) or _EXPRESSION.search(value):
        return False
    symbols = len(_SYMBOL.findall(value.strip("*?")))
    is_varied = _DIGIT.search(value) or (
        symbols > 1 and value not in (value.lower(), value.upper())
    )
    has_all = symbols and is_varied and _LETTER.search(value)
    return bool(has_all or is_random(value) or _NUMBERED_WORD.match(value))
