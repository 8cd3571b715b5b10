"""Small pieces of the sentences that memport shows to a person."""

from collections.abc import Sequence

from memport.secrets import mask

_LONGEST_SECRET = 5000


def excerpt(text: str, width: int = 60) -> str:
    """Return the start of a text on one line, masked first because a cut secret is not found."""
    line = " ".join(mask(text[: width + _LONGEST_SECRET]).split())
    return line if len(line) <= width else line[: width - 1] + "…"


def count(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 entry" or "2 entries"."""
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def name_some(names: Sequence[str], most: int = 3) -> str:
    """Return the first few names, and how many more there are."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
