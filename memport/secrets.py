"""Finding and masking secrets in text."""

import re
from collections.abc import Callable

from memport.patterns import pattern

MASK = "[REDACTED]"
Judge = Callable[[str, re.Match[str]], bool]

_PRIVATE_KEY = pattern(
    r"""-----BEGIN\ [A-Z0-9 ]{0,30}PRIVATE\ KEY[A-Z ]{0,6}-----
    (?=[^.]{0,200}?[A-Za-z0-9+/]{16})
    (?: (?:(?!-----).)* -----END\ [A-Z0-9 ]{1,50}-----
      | (?:(?:\s|\\n)*[A-Za-z0-9+/=]{16,})+ )""",
    re.VERBOSE | re.DOTALL,
)

# Boundaries are spelled out, since \b sees none between a token and CJK text.
_VENDOR_TOKEN = pattern(
    r"""(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(?:
      sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,} | (?:sk|xai|pplx)-[A-Za-z0-9]{20,}[\w-]*
    | [sr]k_(?:live|test)_\w{16,} | gh[pousr]_\w{20,} | github_pat_\w{20,}
    | gl(?:pat|rt|dt|ptt)-[\w-]{20,} | (?:xox[abeprs]|xapp)-[\w-]{16,}
    | (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9]) | AIza[\w-]{30,} | ya29\.[\w-]{20,}
    | (?:GOCSPX|AGE-SECRET-KEY|tskey-[a-z]+)-[\w-]{20,} | pypi-Ag[\w-]{30,}
    | (?:hf|npm|gsk|r8|ntn|sbp|whsec|lin_api|shp(?:at|ss|ca)|do[por]_v1)_[A-Za-z0-9]{24,}
    | dckr_pat_[\w-]{20,} | hvs\.[\w-]{24,} | dapi[0-9a-f]{32} | SK[0-9a-f]{32}
    | SG\.[\w-]{16,}\.[\w-]{16,} | \d{8,10}:AA[\w-]{30,}
    | (?<![-_])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*
    | (?<=hooks\.slack\.com/services/)[\w/]{20,} | (?<=/api/webhooks/)\d{8,}/[\w-]{30,}
    )""",
    re.VERBOSE | re.ASCII,
)

# Each of the next four is tried only where one of its words starts; see `_LABELS`.
_URL_PASSWORD = pattern(r"://[^\s/:@]{0,100}:(?P<secret>[^\s/]{1,200})@(?=[\w\[])")
_AUTHORIZATION = pattern(
    r"(?:bearer|authorization[\"']?: ?[\"']?(?:basic|token)) +(?P<secret>[\w.~+/=-]{7,}[\w=])",
    re.IGNORECASE | re.ASCII,
)
_VALUE = r"""(?: \\?(?P<quote>["'`“‘「«]) (?P<quoted>[^\n"'`”’」»]{1,200}) ["'`”’」»]
               | (?P<secret>(?:(?!&\w+=)[^\s"'`|、。，；！？（）]){1,2000}) )"""
_FOREIGN_WORDS = (
    "contraseña",
    "密码",
    "密碼",
    "口令",
    "パスワード",
    "비밀번호",
    "пароль",
    "hasło",
    "şifre",
)
_PASSWORD = pattern(
    rf"""(?: pass(?:word|wd|phrase|code|wort) | (?<=de\ )passe | kennwort | wachtwoord
          | (?<![a-z])(?:senha|pw) | (?<=[a-z]_)(?:pass|pwd) | (?<![a-z$])(?:pwd|pass)(?=[=:])
          | {"|".join(_FOREIGN_WORDS)} )(?![a-z_])["'`*]{{0,3}}
    (?: (?P<setting>=|\ =\ ) | (?P<label>
          (?:\ (?:for|of|on|to|at|de|do|da|del|du|für|от|для)
             (?:\ [^\s:=]{{1,40}}(?![^\s:=])){{1,5}}?)?
          (?: \ ?(?:[:：|→]|->|=>)\*{{0,2}} | \ ?[是为は는은]:?
            | \ (?:is|was|ist|lautet|est|es|é|è|-|–|—|(?:re)?set\ to|changed\ to)
              (?:\ (?:now|still|just|always|set\ to))?:?(?=\ ) ) )
      | (?=\ [^\s\d]{{0,40}}\d) )
    [ \t]{{0,40}}{_VALUE}""",
    re.VERBOSE | re.IGNORECASE,
)
_CREDENTIAL = pattern(
    rf"""(?P<name> secret | token | credentials? | key(?:_base)? )(?![a-z_])["'`*]{{0,3}}
    (?: (?P<setting>=) | \ ?[=:：|是は]\*{{0,2}}
      | (?:\ (?:for|of)(?:\ [^\s:=]{{1,40}}(?![^\s:=])){{1,4}}?)?(?:\ is:?|:)(?=\ ) )
    [ \t]{{0,40}}{_VALUE}""",
    re.VERBOSE | re.IGNORECASE,
)
_KINDS_OF_KEY = (
    "api", "access", "account", "auth", "encryption", "license", "master", "private", "secret",
    "signing",
)  # fmt: skip

_PLACEHOLDER = pattern(
    r"""\$[{(]?[A-Z_][A-Z0-9_]*(?![a-z]) | \$[{(] | \$[a-z_]+$ | %\w+%$ | %s$ | [<{\[(] | \W*$
    | [~.]{0,2}/[\w.-]+/ | \w+:// | [\w.]+[(\[] | [A-Z]+(?:_[A-Z]+)+$ | .*(?:\.\.\.|…)$
    | (?i: (?:x{3,}|\*{3,})[x*_-]*$ | (?:your|my|example|some)[_-][a-z_-]+$ | \.env
         | (?:os|process|env|self|settings|config|secrets|var)\. | .*\[REDACTED\]
         | (?:true|false|null|none|nil|string|str|todo|tbd|n/a|changeme|placeholder|redacted
             |password|pass|pwd|secret|token|value|1password|argon2i?d?|pbkdf2|sha-?\d+|2fa
             |base64|utf-?8|\d+\+?-(?:char|digit|bit|day)\w*)$ )""",
    re.VERBOSE,
)
# What follows "the password is" when someone only talks about it.
_DESCRIPTION = pattern(
    r"""[a-z]*(?:ed|ing|ly|ble|ive|ory|al|ous|ful|less|ent|ant|where)$ | [a-z]+(?:-[a-z]+)$
    | (?:weak|strong|wrong|right|long|short|empty|blank|same|different|safe|secure|insecure|known
        |unknown|private|public|valid|invalid|correct|incorrect|unique|random|good|fine|here|there
        |above|below|lost|forgotten|hidden|reset|unset|kept|never|always|temporary|necessary|gone
        |stale|broken|simple|complex|easy|hard|plaintext|default|bcrypt|scrypt|bitwarden|keepass
        |vault|keychain|lastpass)$""",
    re.VERBOSE | re.IGNORECASE,
)
_NOT_A_WORD = pattern(r"\d|[!@#$%^&*+=?]|[a-z][A-Z]")
_RANDOM = pattern(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.~!@#$%^&*:-]{8,}$|(?:.*?[a-z][A-Z]){4}", re.ASCII)
_CLAUSE_END = pattern(r"[ \t]*(?:$|[|。，])", re.MULTILINE)
_ASCII_START = pattern(r"[!-~]{4,}(?=[\u2e80-\ud7af])")
_LONG_RUN = b"x" * 16
_TOKEN_CHARACTERS = bytes(
    ord("x") if (chr(byte).isalnum() and byte < 128) or chr(byte) in "_-" else 32
    for byte in range(256)
)


def mask(text: str) -> str:
    """Return the text with each secret replaced by `MASK`. Masking again changes nothing."""
    while (masked := _mask_once(text)) != text:
        text = masked
    return text


def _mask_once(text: str) -> str:
    # Looking for fixed strings is a hundred times cheaper than the patterns that it guards.
    if _LONG_RUN in text.encode("ascii", "replace").translate(_TOKEN_CHARACTERS):
        if "PRIVATE KEY" in text:
            text = _PRIVATE_KEY.sub(MASK, text)
        text = _VENDOR_TOKEN.sub(_mask_token, text)
    spans = []
    lowered = text.replace("İ", "I").lower()  # Only this letter would get longer.
    at = 0
    while label := _LABEL.search(lowered, at):
        at = label.start() + 1
        rule, is_secret = _LABELS[label[0]]
        if (match := rule.match(text, label.start())) and (span := _secret_in(match, is_secret)):
            spans.append(span)
    return _without(text, sorted(spans)) if spans else text


def _mask_token(match: re.Match[str]) -> str:
    is_example = len(set(match[0][-16:].lower())) == 1 and match[0][-1] in "xX"
    return match[0] if is_example else MASK


def _secret_in(match: re.Match[str], is_secret: Judge) -> tuple[int, int] | None:
    group = "secret" if match["secret"] else "quoted"
    start, value = match.start(group), match[group]
    if group == "secret":
        before_cjk = None if value.isascii() else _ASCII_START.match(value)
        value = before_cjk[0] if before_cjk else value.rstrip(".,;:)")
    if value and is_secret(value, match) and not _PLACEHOLDER.match(value.lstrip("*") or value):
        return start, start + len(value)
    return None


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, copied = [], 0
    for start, end in spans:
        if start >= copied:
            pieces += [text[copied:start], MASK]
        copied = max(copied, end)
    return "".join([*pieces, text[copied:]])


def _is_credential(value: str, match: re.Match[str]) -> bool:
    is_variable = match["setting"] and match["name"].isupper()
    if match["name"].lower().startswith("key"):
        before = match.string[max(match.start() - 12, 0) : match.start()].lower()
        if not before.rstrip(" _-").endswith(_KINDS_OF_KEY):
            return before.endswith("_") and bool(_RANDOM.match(value))
    return bool(_RANDOM.match(value) or (is_variable and len(value) >= 6))


def _is_password(value: str, match: re.Match[str]) -> bool:
    if match["setting"]:
        return len(value) >= 3
    if len(value) < 4:
        return False
    if not match["label"] or match[0].lower().startswith("pass:"):
        return value.isascii() and bool(_RANDOM.match(value) or _is_word_and_number(value))
    if match["quote"] or _NOT_A_WORD.search(value.strip("*?!")):
        return True
    ends_clause = match["secret"] != value or _CLAUSE_END.match(match.string, match.end())
    return bool(ends_clause) and value.isascii() and not _DESCRIPTION.match(value.strip("*_?!"))


def _is_word_and_number(value: str) -> bool:
    return len(value) >= 6 and value.isalnum() and value[0].isalpha() and value[-1].isdigit()


_LABELS: dict[str, tuple[re.Pattern[str], Judge]] = {
    "://": (_URL_PASSWORD, lambda value, _: True),
    **dict.fromkeys(
        ("bearer", "authorization"), (_AUTHORIZATION, lambda value, _: bool(_RANDOM.match(value)))
    ),
    **dict.fromkeys(("key", "token", "secret", "credential"), (_CREDENTIAL, _is_credential)),
    **dict.fromkeys(
        ("pass", "pw", "senha", "kennwort", "wachtwoord", *_FOREIGN_WORDS),
        (_PASSWORD, _is_password),
    ),
}
_LABEL = pattern("|".join(_LABELS))
