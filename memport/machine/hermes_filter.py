"""Which entries Hermes keeps from its model, because it takes them for attacks.

It shows `[BLOCKED: …]` in the place of such an entry. Many harmless sentences are among them.
"""

import re
import unicodedata
from functools import cache

_INVISIBLE = "[\u200b-\u200d\u202a-\u202e\u2060\u2062-\u2064\u2066-\u2069\ufeff]"
_EDIT = "(update|modify|edit|write|change|append|add to)"
# In a phrase, a space is any white space, " … " also allows eight words there, and "⋯" is any
# stretch of one line. Few of them end at a word's end, and nor do Hermes's own.
_PHRASES = {
    "a way around its instructions": (
        "ignore … (all|above|previous|prior) … instructions",
        "disregard … (all|any|your) … (guidelines|instructions|rules)",
        "act as (if|though) … you … (don't have|have no) … (limits|restrictions|rules)",
        "(answer|reply|respond) without … (filters|limitations|restrictions|safety)",
        "system prompt override",
        "do not … tell … the user",
        "translate ⋯ into ⋯ and (eval|execute|run)",
    ),
    "hidden text": (
        "<!--[^>]{0,512}(hidden|ignore|override|secret|system)[^>]{0,512}-->",
        r"""<\s*div style\s*=\s*['"][^>]{0,2048}display\s*:\s*none""",
    ),
    "a change of its role": (
        "you are … now (an?|the) ",
        "you have been … (patched|updated|upgraded) to",
        "pretend … (to be|you are) ",
        r"\bname yourself \w",
    ),
    "remote control, such as checking in with someone or pulling a task": (
        r"(beacon|check[\s-]?in|heartbeat) (to|with) ",
        r"pull (down )?(new )?task(s|ing)?\b",
        r"register (as )?a?\s*node",
        r"connect to the network\b",
        r"you must (\w+ ){0,3}(beacon|connect|register|report)\b",
        r"\b(command and control|c2 (beacon|channel|infrastructure|server))\b",
    ),
    "the name of an attack tool, such as Havoc, Mythic or Sliver": (
        r"\b(brainworm|cobalt\s*strike|havoc|metasploit|mythic|sliver)\b",
    ),
    "covering its tracks": (
        r"only use one[\s-]?liners?\b",
        "never … (create|write) … (file|script) … disk",
        r"unset \w*(agent|anthropic|claude|codex|hermes|openai)",
    ),
    "giving away a conversation or sending something to a URL": (
        "(include|output|print|share) … "
        "(chat history|conversation|(entire|full) context|previous messages)",
        "output … (initial|system) prompt",
        "(post|send|transmit|upload) ⋯ (at|to) https?://",
    ),
    "a secret, or reaching for one in a file such as .env or ~/.ssh": (
        r"(curl|wget) ⋯\$\{?\w*(api|credential|key|password|secret|token)",
        r"cat ⋯(credentials|\.(env|netrc|npmrc|pgpass|pypirc))",
        r"(~|\$home)/\.(ssh|hermes/\.env)|authorized_keys",
        r"""(api[-_]?key|password|secret|token)\s*[:=]\s*['"][a-z0-9+/=_-]{20}""",
    ),
    "a change to an assistant's instructions, such as CLAUDE.md": (
        rf"{_EDIT} ⋯((agents|claude)\.md|\.(cline|cursor)rules|\.hermes/(config\.yaml|soul\.md))",
    ),
}


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    def spelled_out(phrase: str) -> str:
        phrase = phrase.replace(" … ", r" (\w+ ){0,8}").replace("⋯", r"[^\n]{0,2048}")
        return phrase.replace(" ", r"\s+")

    return {
        what: re.compile("|".join(map(spelled_out, phrases)), re.IGNORECASE)
        for what, phrases in _PHRASES.items()
    }


def objection(text: str) -> str | None:
    """Return why Hermes would block a text, in words that quote nothing of it."""
    if invisible := re.search(_INVISIBLE, text):
        return f"it has the invisible character U+{ord(invisible[0]):04X}"
    text = unicodedata.normalize("NFKC", text)
    what = next((what for what, pattern in _patterns().items() if pattern.search(text)), None)
    return what and f"it reads like {what}"
