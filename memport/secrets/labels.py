"""This module knows the words that announce a secret, and how their neighbours change that."""

import re
from enum import Enum, auto
from typing import NamedTuple

from memport.patterns import pattern
from memport.secrets.english import words


class Kind(Enum):
    """The sort of secret that a label announces. It decides what the value must look like."""

    PASSWORD = auto()  # A person chose it, so it may be any word.
    CREDENTIAL = auto()  # It is a secret by name, such as an API key.
    KEY = auto()  # The name has other uses, so only a random value counts.
    PIN = auto()
    RECOVERY = auto()  # It is a list of words or codes.


class Label(NamedTuple):
    """A place in a text where a secret is announced."""

    kind: Kind
    end: int
    name: str  # The whole word or identifier that holds it, such as `--db-password`.
    is_english: bool
    previous: str = ""  # The word before it, in lower case.


_ENGLISH = {
    Kind.PASSWORD: "password passwd passphrase pass_phrase passcode pass pwd pw p/w psk answer",
    Kind.CREDENTIAL: "secret bearer authorization community",
    Kind.KEY: """key token auth authenticate pat sig salt pepper cookie session sid hmac totp licen
        appid""",
    Kind.PIN: "pin code combination combo keypad lockbox cvv cvc puk otp",
    Kind.RECOVERY: "phrase seed mnemonic codes words",
}
_FOREIGN = {
    Kind.PASSWORD: """passwort kennwort passe mdp wachtwoord senha contraseña contrasena clave
        lösenord passord adgangskode salasana hasło haslo heslo jelszó şifre parola sandi khẩu
        пароль κωδικός 密码 密碼 口令 パスワード 合言葉 비밀번호 비번 암호 पासवर्ड المرور סיסמה""",
    Kind.KEY: """schlüssel clé chave chiave jeton sleutel klucz ключ токен секрет 密钥 密鑰 秘钥
        金鑰 令牌 トークン キー 토큰 키""",
    Kind.PIN: "暗証番号 пин geheimzahl código codice",
}
KINDS = {cue: kind for cues in (_ENGLISH, _FOREIGN) for kind in cues for cue in cues[kind].split()}
_FOREIGN_CUES = words(" ".join(_FOREIGN.values()))

# What must surround a common word, in lower case, before it is worth a closer look.
_A_NUMBER = r"(?=[^\n\d]{0,50}\d[\d -]{2})"
CONDITIONS = {
    "answer": "(?:(?<=security answer)|(?<=secret answer)|(?<=question answer))",
    "auth": r"(?=[\"']? ?[:= ] ?[\"'`]?(?:[^\s\d]{0,20}\d|\w{16}))",
    "code": _A_NUMBER,
    "codes": "(?:(?<=backup.codes)|(?<=recovery.codes)|(?<=scratch.codes)|(?<=fa.codes))",
    "community": "(?= string)",
    "licen": r"(?=[cs]e\W{1,4}\w{4,6}-)",
    "parola": r"(?![a-z]| chiave)",
    "passe": "(?:(?<=de passe)|(?<=-passe))",
    "pass": "(?!w|i|ed|es)",
    "pat": "(?<![a-z]pat)(?![a-z])",
    "pin": rf"(?!g|ned)(?:{_A_NUMBER}|(?=\W{{0,3}}\|))",
    "otp": _A_NUMBER,
    "puk": "(?![a-z])",
    "sandi": "(?<=kata sandi)",
    "session": r"(?=(?:_?id)?=)",
    "sid": "(?==)",
    "sig": "(?=(?:nature)?=)",
    "words": "(?:(?<=wallet words)|(?<=recovery words)|(?<=backup words))",
    "키": "(?<=[ i]키)",
}

_NAME_START = pattern(r"[A-Za-z0-9_.$-]*")
_NAME_END = pattern(r"[A-Za-z0-9_]{0,40}(?:-[A-Za-z]{1,20}){0,3}")
_WORD = pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_NEXT_WORD = pattern(r" ([A-Za-z]{2,15})\b")
_PURPOSE = pattern(r" (?:for|to|on|at|de|del|da)(?: [\w']{1,20}){1,4}")
_SAME_SECRET = words("""
    s prod production staging stage dev development test qa live local old new current previous
    base value hex b base64 string str plain primary secondary admin root data se ce id nature""")
_ABOUT_A_SECRET = words("""
    id ids name names file files path dir url uri endpoint arn ref type hash hashes digest sha
    checksum fingerprint length len size count limit ttl expiry prefix header field column policy
    regex pattern format version label algorithm usage budget vault hint
    address error""")
_SECRET_KEYS = words("""
    api access account auth encryption license licence master private secret signing app application
    client service admin deploy subscription consumer shared session bot refresh bearer oauth
    webhook jwt hmac activation product recovery role unseal personal security""")
_OTHER_TOKENS = words("""
    design color colour spacing theme page next continuation cursor pagination sync cancellation
    idempotency public pub publishable lock cache erc contract""")
_OTHER_KEYS = _OTHER_TOKENS | words("""
    primary foreign sort partition site object s3 redis row hash lookup dedup dedupe routing shard
    translation i18n message map dict index unique composite natural surrogate gpg pgp host kms flag
    issue project state blob bucket record query config entry item cite citation react recv
    migration""")
_OTHER_SECRETS = words("existing pull is has show hide forgot")
_PASSWORD_KEYS = words("wifi fi wlan wpa wpa2 wep network preshared")
_LOCKS = words("""
    door gate alarm lock lockbox unlock access entry garage safe security keypad building padlock
    pin voicemail disarm verification backup recovery otp fa mfa wifi locker box puerta alarma porte
    sim buzzer intercom unit apartment house front entrance elevator bike suitcase phone ipad card
    keysafe shed airbnb opens unlocks""")
_RECOVERY = words("seed recovery backup secret wallet mnemonic")
_PASSES = words("store key require master ssh db pg mysql admin user smtp root wifi fi")
_OTHER_PASSES = words("""
    first second third one two single multi next final last tests review lint render shadow compiler
    optimization forward backward boarding season""")
_GLUED = pattern(r"(?:api|access|auth|secret|priv|private|app|master|license|ssh|j|php)$", re.I)


def label_at(text: str, start: int, end: int) -> Label | None:
    """Return the label that a cue is part of, unless it is about something else."""
    cue = text[start:end].replace("İ", "I").lower()
    if not (kind := KINDS.get(cue)):
        return None
    before = text[max(start - 40, 0) : start]
    if before.endswith(":") and text.startswith(":", end):
        return None  # It is one part of a longer name, such as an ARN.
    head = _matched(_NAME_START, before[::-1])[::-1]
    tail = _matched(_NAME_END, text, end)
    name = head + text[start:end] + tail
    if cue in _FOREIGN_CUES:
        is_in_a_word = cue.isascii() and tail[:1].islower()
        return None if is_in_a_word else Label(kind, end, name, is_english=False)
    word_goes_on = tail[:1].isalpha() and tail[0].isupper() == text[end - 1].isupper()
    if word_goes_on and _WORD.findall(tail)[0].lower() not in _SAME_SECRET:
        return None
    earlier = [word.lower() for word in _WORD.findall(before.rpartition("\n")[2])[-3:]]
    is_glued = head[-1:].isalpha() and head[-1].isupper() == text[start].isupper()
    purpose = _matched(_PURPOSE, text, end).lower().split()
    is_code = cue in ("code", "combination", "combo")
    if is_code and _LOCKS.isdisjoint([*earlier, *purpose]):
        return None
    if cue == "key" and name.lower() == cue and "cache" in purpose:
        return None
    kind = _narrowed(cue, kind, earlier, name, is_glued=is_glued)
    kind = kind and _continued(cue, kind, tail, _matched(_NEXT_WORD, text, end + len(tail)))
    previous = earlier[-1] if earlier else ""
    return kind and Label(kind, end + len(tail), name, is_english=True, previous=previous)


def _matched(rule: re.Pattern[str], text: str, at: int = 0) -> str:
    match = rule.match(text, at)
    return match[0] if match else ""


def _narrowed(
    cue: str, kind: Kind, earlier: list[str], name: str, *, is_glued: bool
) -> Kind | None:
    """Read the words before a cue: an API key is a secret, and a cache key is not."""
    previous = earlier[-1] if earlier else ""
    if "publickey" in name.lower():
        return None
    if cue in ("pass", "pw", "pwd", "psk"):
        if is_glued:
            return kind if previous in _PASSES else None
        is_other = cue == "pass" and previous in _OTHER_PASSES
        return None if is_other or name in ("PWD", "$PWD") else kind
    if kind is Kind.PIN:
        return None if is_glued else kind
    if cue == "phrase":
        if previous == "pass":
            return Kind.PASSWORD
        return kind if previous in _RECOVERY else None
    if kind is not Kind.KEY:
        return None if previous in _OTHER_SECRETS and name.lower() != cue else kind
    if is_glued and cue != "token" and not _GLUED.search(previous):
        return None
    if previous in (_OTHER_KEYS if cue == "key" else _OTHER_TOKENS):
        return None
    if cue == "key" and (previous in _PASSWORD_KEYS or earlier[-2:] == ["pre", "shared"]):
        return Kind.PASSWORD
    is_secret = previous in _SECRET_KEYS or (cue == "token" and name.isupper())
    return Kind.CREDENTIAL if is_secret and cue in ("key", "token") else kind


def _continued(cue: str, kind: Kind, tail: str, next_word: str) -> Kind | None:
    """Read the words after a cue: `password_prod` is a password, and `password_file` is not."""
    later = [word.lower() for word in _WORD.findall(tail)]
    if cue == "session":
        return kind
    if _ABOUT_A_SECRET.intersection([*later, next_word[1:].lower()]):
        return Kind.KEY if (cue, later) == ("secret", ["id"]) else None
    if all(word in _SAME_SECRET or word.isdigit() for word in later):
        return kind
    return None if kind in (Kind.PIN, Kind.RECOVERY) else Kind.KEY
