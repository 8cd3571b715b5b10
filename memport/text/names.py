"""File names that are safe on every system, whatever an entry says."""

import re
import unicodedata
from collections.abc import Iterable

from memport.patterns import pattern
from memport.secrets import mask

# Names that a client or Windows gives a meaning of its own.
_RESERVED = pattern(
    r"(?i)(?:memory|index|agents|claude|gemini|skill|con|prn|aux|nul|com\d|lpt\d)(?:\..*)?"
)
_PLAIN_PART = pattern(r"\w(?:[\w .,+=-]{0,200}[\w+-])?")
# A client keeps files of its own in these folders of a store, and lists them in no index.
CLIENT_FOLDERS = ("team/", "logs/", "sessions/")
_MOST_BYTES = 60


def slug(text: str, fallback: str = "note") -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", mask(text[:5000]).lower()))
    whole = "-".join(words)
    name = whole.encode()[:_MOST_BYTES].decode(errors="ignore")
    name = (name if name == whole else name.rpartition("-")[0] or name) or fallback
    return f"{name}-note" if _RESERVED.fullmatch(name) else name


def is_plain(name: str) -> bool:
    """Whether a file name from a source can be kept as it is."""
    parts = name.split("/")
    return (
        len(parts) <= 5
        and not name.lower().startswith((*CLIENT_FOLDERS, "local/"))
        and mask(name) == name
        and all(
            _PLAIN_PART.fullmatch(part)
            and not _RESERVED.fullmatch(part)
            and len(part.encode()) < 200
            for part in parts
        )
    )


class Names:
    """Hands out names that differ from all others, even where case and accents are folded."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {caseless(name) for name in taken}
        self._last_number: dict[str, int] = {}

    def __contains__(self, name: str) -> bool:
        return caseless(name) in self._taken

    def take(self, stem: str, suffix: str = ".md") -> str:
        name = stem + suffix
        while name in self:
            number = self._last_number[stem] = self._last_number.get(stem, 1) + 1
            name = f"{stem}-{number}{suffix}"
        self._taken.add(caseless(name))
        return name


def caseless(name: str) -> str:
    """Return what a name has in common with those that Windows or macOS takes for it."""
    return unicodedata.normalize("NFC", name).casefold()


def folders_of(name: str) -> list[str]:
    """Return the path of each folder that a file is in, the outermost first."""
    parts = name.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]
