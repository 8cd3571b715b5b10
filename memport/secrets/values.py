"""This module reads the value that stands at a place in a text."""

import re
from typing import NamedTuple

from memport.patterns import pattern

MASK = "[REDACTED]"
Span = tuple[int, int]

# No more of a value is judged, so that a long one costs no more than a short one.
MOST_JUDGED = 120
_BARE = r"""(?:(?!&\w{1,40}=|;[\w ]{1,30}=|,\w{1,30}=|</|\\[nr"])
              [^\s"'`|“”‘’«»\u2e80-\ud7af\uff00-\uffef])"""
_VALUE = pattern(
    rf"""(?:\*\*|[bru@](?=["']))?
    (?: \\?(?P<quote>["'`]) (?P<quoted>(?:(?!\\?(?P=quote)).){{1,300}}) \\?(?P=quote)
      | [“‘„「«]\ ? (?P<curly>[^\n“”’」»]{{1,300}}?) \ ?[“”’」»]
      | ["'`]? (?P<bare>{_BARE}{{1,{MOST_JUDGED}}}) )""",
    re.VERBOSE,
)
_REST_OF_VALUE = pattern(f"{_BARE}*", re.VERBOSE)


class Value(NamedTuple):
    """A word or a quoted text that may be a secret, and where it starts."""

    text: str
    start: int
    quote: str  # The mark that encloses it, or "".

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def span(self, within: str) -> Span:
        """Return its place, with the part of a long value that was not judged."""
        if not self.quote and len(self.text) > MOST_JUDGED - 10:
            rest = _REST_OF_VALUE.match(within, self.end)
            return self.start, self.end + len(rest[0].rstrip(".,;:)") if rest else "")
        return self.start, self.end


def value_at(text: str, at: int) -> Value | None:
    """Return the quoted text or the word at a place, without the punctuation around it."""
    if not (match := _VALUE.match(text, at)):
        return None
    if not match["bare"]:
        group = "quoted" if match["quote"] else "curly"
        return Value(match[group], match.start(group), match["quote"] or '"')
    word, start = match["bare"].rstrip(".,;:"), match.start("bare")
    if match["bare"].endswith("..."):
        return Value(match["bare"], start, "")
    word = word.removesuffix("**") if word.strip("*") else word
    if word[:1] + word[-1:] == "()":
        word, start = word[1:-1], start + 1
    for opening, closing in ("()", "[]", "{}"):
        if word.endswith(closing) and opening not in word:
            word = word.rstrip(closing).rstrip(".,;:")
    return Value(word, start, "") if word else None
