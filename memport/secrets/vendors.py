"""This module masks what its shape alone gives away: tokens, webhooks and private keys."""

import re

from memport.patterns import pattern
from memport.secrets.stand_ins import is_sample_token
from memport.secrets.values import MASK

_PRIVATE_KEY = pattern(
    r"""-----BEGIN\ [A-Z0-9 ]{0,30}PRIVATE\ KEY[A-Z ]{0,6}-----
    (?=[^.]{0,200}?[A-Za-z0-9+/]{16})
    (?: (?:(?!-----).)* -----END\ [A-Z0-9 ]{1,50}-----
      | (?:(?:\s|\\n)*[A-Za-z0-9+/=]{16,})+ )""",
    re.VERBOSE | re.DOTALL,
)

# Boundaries are spelled out, since \b sees none between a token and CJK text.
_TOKEN = pattern(
    r"""(?=[\w.:/-]{20})(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(?:
      sk-(?:ant|proj|svcacct|admin|or|lf|live)-[\w-]{16,}
    | (?:sk|xai|pplx|csk|tvly|tvly-dev|NRAK|PMAK|xkeysib)-[A-Za-z0-9]{20,}[\w-]*
    | [sr]k_(?:live|test|prod)_\w{16,} | gh[pousr]_\w{20,} | github_pat_\w{20,}
    | gl(?:pat|rt|dt|ptt)-[\w-]{20,} | (?:xox[abcdeprs]|xapp)-[\w-]{16,}
    | (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9]) | AIza[\w-]{30,} | ya29\.[\w-]{20,}
    | (?:GOCSPX|AGE-SECRET-KEY|tskey-[a-z]+|nvapi|sq0(?:atp|csp))-[\w-]{20,} | pypi-Ag[\w-]{30,}
    | (?: hf|npm|gsk|r8|ntn|sbp|whsec|lin_api|shp(?:at|ss|ca)|do[por]_v1|sk|glsa|glc|rnd|nfp|phx
        | rubygems|sntry[su]|lsv2_(?:pt|sk)|pscale_(?:pw|tkn)|bkua )_[A-Za-z0-9]{24,}\w*
    | (?:dckr_pat|sb_secret|figd)_[\w-]{20,} | hv[sb]\.[\w-]{24,} | ATATT3[\w=-]{30,}
    | (?:dapi|SK|key-)[0-9a-f]{32}\w* | dp\.(?:st|pt|sa)\.[\w.-]{30,}
    | SG\.[\w-]{16,80}\.[\w-]{16,} | (?:bot)?\d{8,10}:AA[\w-]{30,}
    | (?<![-_])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*
    | (?<=hooks\.slack\.com/services/)[\w/]{20,} | (?<=/api/webhooks/)\d{8,}/[\w-]{30,}
    | (?<=/IncomingWebhook/)[\w/-]{30,}
    )""",
    re.VERBOSE | re.ASCII,
)
_LONG_RUN = b"x" * 16
_TOKEN_CHARACTERS = bytes(
    ord("x") if (chr(byte).isalnum() and byte < 128) or chr(byte) in "_-" else 32
    for byte in range(256)
)


def masked(text: str) -> str:
    """Return the text without its private keys and vendors' tokens."""
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(MASK, text)
    # Looking for a fixed string is a hundred times cheaper than the pattern that it guards.
    shape = text.encode("ascii", "replace").translate(_TOKEN_CHARACTERS)
    if _LONG_RUN not in shape:
        return text
    pieces, done = [], 0
    while (run := shape.find(_LONG_RUN, done)) >= 0:
        start, end = max(text.rfind(" ", done, run), done), text.find(" ", run)
        end = end if end >= 0 else len(text)
        pieces += [text[done:start], _TOKEN.sub(_mask_token, text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


def _mask_token(token: re.Match[str]) -> str:
    return token[0] if is_sample_token(token[0]) else MASK
