"""Taking out of a text what only its layout put there: line wraps, ligatures and emphasis."""

import re
import unicodedata

from memport.patterns import pattern

# A break before a blank line, a list item, a table row or a fence is the text's own.
_WRAP = pattern(r"(?<=(\S))[ \t]*\n[ \t]*(?![-*+•>|#`]|\d{1,3}[.)] )(?=(\S))")
_LIGATURE = pattern("[\ufb00-\ufb06]")
_UNSEEN = pattern("[*\xad\u200b-\u200f]")
_UNSPACED = pattern("[\u0e00-\u0eff\u2e80-\u9fff\uff00-\uffef]")


def unwrapped(text: str) -> str:
    """Return the text of a printed page as it was before it was set in lines."""
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return text if "```" in text else _WRAP.sub(_joint, text)


def _joint(wrap: re.Match[str]) -> str:
    before, after = wrap.groups()
    is_in_word = before == "-" and wrap.string[wrap.start() - 2].isalnum()
    return "" if is_in_word or (_UNSPACED.match(before) and _UNSPACED.match(after)) else " "


def as_read(text: str) -> str:
    """Return a text on one line, as someone would type it who had read it."""
    if "\n" in text:
        text = unwrapped(text)
    return " ".join(unicodedata.normalize("NFKC", _UNSEEN.sub("", text)).replace("’", "'").split())
