"""This layout is for a small file of plain entries, with a separator line between them.

What an entry has beside its text stands above that, on one line in square brackets.
"""

import re
from collections.abc import Iterable, Iterator

from memport.model import Entry, Origin
from memport.patterns import pattern
from memport.text import bullets

_CAPTION = pattern(r"\[([^\n]*)\][ \t]*\n")


class Separated:
    """Spells entries for files with one separator, and reads them back."""

    def __init__(self, separator: str) -> None:
        self.between = f"\n{separator}\n"
        self.line = re.compile(rf"(?m)^[ \t]*{re.escape(separator)}[ \t]*$")
        # Within an entry, a line that would be a separator gets one more backslash.
        self._lookalike = re.compile(rf"(?m)^(\s*)(\\*{re.escape(separator)}[^\S\n]*)$")

    def split(self, text: str) -> Iterator[tuple[int, str]]:
        """Yield each entry as it is spelled, with its first line, counted from 1."""
        line = 1
        for part in self.line.split(text):
            if spelled := part.strip():
                yield line + part.count("\n", 0, part.index(spelled)), spelled
            line += part.count("\n")

    def join(self, spelled: Iterable[str]) -> str:
        return self.between.join(spelled)

    def entry_of(self, spelled: str, origin: Origin) -> Entry:
        text = self._lookalike.sub(lambda line: line[1] + line[2].removeprefix("\\"), spelled)
        caption = _CAPTION.match(text)
        if caption is None:
            return Entry(text, origin=origin)
        words, saved, paths = bullets.unqualify(f"({caption[1]})")
        if words:
            words, saved, paths = bullets.unqualify(caption[1])
        topic = tuple(words.split(bullets.TOPIC_SEPARATOR)) if words else ()
        text = text[caption.end() :].strip()
        return Entry(text, topic=topic, paths=paths, saved=saved, origin=origin)

    def spell(self, entry: Entry) -> str:
        text = entry.text.replace("\r\n", "\n").replace("\r", "\n").strip()
        topic = bullets.one_line(bullets.TOPIC_SEPARATOR.join(bullets.subject(entry.topic)))
        words = " — ".join(filter(None, [topic, bullets.gist(entry, topic)]))
        caption = bullets.qualify(words, entry.saved, entry.paths)
        if caption or _CAPTION.match(text):
            text = f"[{caption if words else caption[1:-1]}]\n{text}"
        return self._lookalike.sub(r"\1\\\2", text)
