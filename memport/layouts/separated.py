"""This layout is for small files of plain entries, with a separator line between them.

What an entry has beside its text stands above that, on one line in square brackets.
"""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from memport.contract import Edit, Located, Reader, Stage, Target, Workspace
from memport.model import Entry, Origin
from memport.patterns import pattern
from memport.text import bullets

_CAPTION = pattern(r"\[([^\n]*)\][ \t]*\n")
_FILLED_SHARE = 0.8  # The client can save nothing to a full file, so the rest stays free.
_ORDER = ("instruction", "profile", "project", "reference")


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

    def size(self, text: str) -> int:
        """Return a file's length without the space around its entries."""
        return len(self.join(spelled for _, spelled in self.split(text)))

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
        words = " — ".join(filter(None, [topic, bullets.captions(entry, topic)]))
        caption = bullets.qualify(words, entry.saved, entry.paths)
        if caption or _CAPTION.match(text):
            text = f"[{caption if words else caption[1:-1]}]\n{text}"
        return self._lookalike.sub(r"\1\\\2", text)


class SmallFiles(Target):
    """A few separated files, each with a limit. What matters most gets the room."""

    layout: Separated

    def __init__(
        self,
        workspace: Workspace,
        limits: Mapping[str, int],
        read: Callable[[str, str], Iterable[tuple[str, Entry]]],
    ) -> None:
        """`read` takes a file's name and text, and gives each entry with how it is spelled."""
        self.workspace, self.limits = workspace, limits
        self.located: list[Located] = []
        # An entry is keyed by its place, since two may be spelled alike.
        self.spelled: dict[str, dict[object, str]] = {name: {} for name in limits}
        for name in filter(workspace.source.has, limits):
            for spelled, entry in read(name, Reader(workspace.source).text(name, strict=True)):
                self.located.append(Located(entry, name))
                self.spelled[name][self.located[-1]] = spelled

    @abstractmethod
    def files_for(self, entry: Entry) -> list[str]:
        """Return the files that suit an entry, the best first."""

    @abstractmethod
    def is_blocked(self, spelled: str) -> bool:
        """Whether the client would hide an entry from its model."""

    def render(self, edit: Edit) -> None:
        before = {name: list(spelled.values()) for name, spelled in self.spelled.items()}
        for located in edit.remove:
            del self.spelled[located.file][located]
        # What shrinks goes first, and so makes room for what grows.
        for located, entry in sorted(edit.replace.items(), key=_growth):
            self._correct(located, self.layout.spell(entry))
        self._add(edit.add)
        for name, spelled in self.spelled.items():
            if list(spelled.values()) != before[name]:
                text = self._text(name).replace("\n", self.workspace.draft(name).newline)
                self.workspace.write(name, text.encode(), Stage.INDEX)

    def _text(self, name: str) -> str:
        return self.layout.join(self.spelled[name].values())

    def _correct(self, located: Located, new: str) -> None:
        """A correction may take the room that is kept free, since the old text is wrong."""
        name = located.file
        old = self.spelled[name][located]
        fits = len(new) - len(old) <= max(self.limits[name] - len(self._text(name)), 0)
        if fits and (self.is_blocked(old) or not self.is_blocked(new)):
            self.spelled[name][located] = new

    def _add(self, entries: Sequence[Entry]) -> None:
        """Choose entries by their kind, and write them in their own order."""
        room = {n: limit * _FILLED_SHARE - len(self._text(n)) for n, limit in self.limits.items()}
        chosen: dict[int, tuple[str, str]] = {}
        by_kind = sorted(enumerate(entries), key=lambda one: _ORDER.index(one[1].kind))
        for position, entry in by_kind:
            spelled = self.layout.spell(entry)
            size = len(self.layout.between + spelled)
            name = next((name for name in self.files_for(entry) if size <= room[name]), None)
            if name and not self.is_blocked(spelled):
                room[name] -= size
                chosen[position] = name, spelled
        for position, (name, spelled) in sorted(chosen.items()):
            self.spelled[name][position] = spelled


def _growth(update: tuple[Located, Entry]) -> int:
    return len(update[1].text) - len(update[0].entry.text)
