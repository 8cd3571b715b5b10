"""A file's bytes as text to search and cut, which gives the same bytes back."""

import codecs
from typing import NamedTuple

from memport.patterns import pattern

_JSON_START = pattern(r'\s*(?:\[\s*)?\{\s*"')
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_STRUCTURED = (".json", ".jsonl", ".db")


class FileText(NamedTuple):
    text: str
    mark: bytes = b""

    @classmethod
    def of(cls, data: bytes) -> "FileText":
        for mark, encoding in _MARKS.items() if data[:1] > b"\x7f" else ():
            if data.startswith(mark) and (encoding == "utf-8" or len(data) % 2 == 0):
                return cls(data[len(mark) :].decode(encoding, _errors(encoding)), mark)
        return cls(data.decode("utf-8", "surrogateescape"))

    def bytes_of(self, text: str) -> bytes:
        """Return another text in this file's encoding."""
        encoding = _MARKS.get(self.mark, "utf-8")
        return self.mark + text.encode(encoding, _errors(encoding))


def _errors(encoding: str) -> str:
    return "surrogateescape" if encoding == "utf-8" else "surrogatepass"


def is_prose(name: str, text: str) -> bool:
    """Whether a file is still sound when some of its lines are gone."""
    return not (name.endswith(_STRUCTURED) or "\0" in text or _JSON_START.match(text))
