"""Small pieces of the sentences that memport shows to a person."""

import shlex
import sys
from collections.abc import Callable, Iterable, Sequence

from memport.secrets import mask

_LONGEST_SECRET = 5000
_MOST_SUGGESTIONS = 4


def excerpt(text: str, width: int = 60) -> str:
    """Return the start of a text on one line, masked first because a cut secret is not found."""
    line = " ".join(mask(text[: width + _LONGEST_SECRET]).split())
    return line if len(line) <= width else line[: width - 1] + "…"


def quoted(word: str) -> str:
    """Return a word as it is typed in a command here. Windows' cmd knows no single quotes."""
    safe = shlex.quote(word)
    return f'"{word}"' if sys.platform == "win32" and safe != word else safe


def count(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 entry" or "2 entries"."""
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def name_some(names: Sequence[str], most: int = 3) -> str:
    """Return the first few names, and how many more there are."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def did_you_mean(typed: str, known: Iterable[str], spell: Callable[[str], str] = str) -> str | None:
    """Return a question that names what starts as `typed` does, or else what is most like it."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in sorted(known)}
    close = [name for name in by_lower if name.startswith(typed.lower())][:_MOST_SUGGESTIONS]
    close = close or get_close_matches(typed.lower(), by_lower, 1)
    if not close:
        return None
    *others, last = (spell(by_lower[name]) for name in close)
    return f"Did you mean {', '.join(others)} or {last}?" if others else f"Did you mean {last}?"
