"""A `Reader` makes one pass over a source, and a `Reading` is what it found."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson

from memport import limits
from memport.causes import Cause
from memport.errors import FileError, SourceError
from memport.model import Entry
from memport.notices import Code, Notice, SkipReason
from memport.phrases import excerpt
from memport.sources import json_bytes
from memport.sources.ledgers import EmbeddedLedger, KnownCopy, LedgerPlace, copies_in
from memport.sources.source import Source

_UNSEARCHED = {"node_modules/", "venv/", "site-packages/", "__pycache__/"}
_GAPS = (Code.UNREADABLE, Code.DAMAGED, Code.GIT_CONFLICT, Code.SEARCH_CUT, Code.INCOMPLETE)


@dataclass(frozen=True)
class Reading:
    """All that a format found in one source."""

    entries: Sequence[Entry]
    notices: Sequence[Notice] = ()
    files: Mapping[str, int] = field(default_factory=dict)  # The files read, with their sizes.
    # The files hold chats or account details too, so a snapshot keeps only the entries.
    holds_chats: bool = False
    user_level: bool = False  # The files are the user's own, for all projects.
    # Where memport may have left a ledger. By default, that is beside the source.
    ledgers: Collection[LedgerPlace] | None = None
    embedded_ledger: EmbeddedLedger | None = None
    block_files: Collection[str] = ()  # These have a block, which another format may write to.
    # These files were reached by a path that leaves the source, or that starts at the home or root.
    detached_files: Collection[str] = ()
    outside: Collection[int] = ()  # The positions of entries that stand where memport never writes.
    # The titles of projects by their ids. They also serve the sources that are read with this one.
    project_names: Mapping[str, str] = field(default_factory=dict)
    # The bytes of each file that was read as text, by its name in the source's tree.
    contents: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    parsed: object = None  # The format's own view of the files, so that `inspect` reads none again.

    def ledger_places(self, source: Source) -> Collection[LedgerPlace]:
        return [LedgerPlace("", source.named_file or "")] if self.ledgers is None else self.ledgers

    @property
    def gaps(self) -> list[Notice]:
        return [notice for notice in self.notices if notice.code in _GAPS]

    @property
    def is_whole(self) -> bool:
        """Whether everything could be read, so that an entry which is missing is really gone."""
        return not self.gaps


class Reader:
    """Reads the files of a source within the limits, and notes what a person should be told.

    A format makes one for each read, and ends with `finish`. The source itself never changes.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self._notices: list[Notice] = []
        self._files: dict[str, int] = {}
        self._contents: dict[str, bytes] = {}
        self._bytes_read = 0
        self._known_copies: dict[str, dict[str, list[KnownCopy]]] = {}
        # For the ledger in each folder, the files of several copies, by the hash of their name.
        self.group_files: dict[str, dict[str, str]] = {}

    def finish(self, entries: Iterable[Entry], **details: Any) -> Reading:
        """Return the entries with what was noted. `details` are further fields of the `Reading`."""
        entries = list(entries)
        notices = list(dict.fromkeys(self._notices))
        reasons = (notice.skip_reason for notice in notices if notice.skip_reason)
        details.setdefault("holds_chats", any(reason.is_conversation for reason in reasons))
        return Reading(entries, notices, dict(self._files), contents=self._contents, **details)

    def note(
        self,
        code: Code,
        message: str,
        name: str | None = None,
        line: int | None = None,
        fix: str | None = None,
    ) -> None:
        """Tell the user something about a file, or about the source. Secrets are masked."""
        self._notices.append(Notice(code, message, name, line, fix).masked())

    def skip(self, reason: SkipReason, text: str, name: str | None, line: int | None) -> bool:
        """Report text that is no memory. Return False if the user wants it kept all the same."""
        if self.source.keep_skipped:
            return False
        message = f"{reason.wording}: {excerpt(text, 50)}" if text else reason.wording
        self._notices.append(Notice(Code.SKIPPED, message, name, line, skip_reason=reason).masked())
        return True

    def known_copies(self, folder: str) -> Mapping[str, Sequence[KnownCopy]]:
        """Return the copies in each file that groups some, by the file's hash, from a ledger."""
        if folder not in self._known_copies:
            by_file: dict[str, list[KnownCopy]] = {}
            for copy in copies_in(self.source, folder):
                by_file.setdefault(copy.file, []).append(copy)
            self._known_copies[folder] = {
                file: copies
                for file, copies in by_file.items()
                if any(one.is_in_group for one in copies)
            }
        return self._known_copies[folder]

    def has_read(self, name: str) -> bool:
        return name in self._files

    def children(self, folder: str = "") -> Sequence[str]:
        """Return the names in a folder, and report what could not be listed."""
        names, problems = self.source.listing(folder)
        for problem in problems:
            name = problem.file and problem.file.removeprefix(self.source.prefix)
            self.note(problem.code, problem.message, name or None)
        return names

    def names(self, folder: str = "") -> list[str]:
        """Return every file below a folder, apart from a repository's own."""
        found: list[str] = []
        folders = [folder]
        for seen, parent in enumerate(folders):
            for child in self.children(parent):
                if child != ".git/":
                    (folders if child[-1] == "/" else found).append(parent + child)
            if len(found) > limits.FILES or seen > limits.FOLDERS_SEARCHED:
                raise SourceError(
                    f"{self.source.label}: over {limits.FILES:,} files or "
                    f"{limits.FOLDERS_SEARCHED:,} folders, which is no memory store. "
                    "Choose the memory folder itself."
                )
        return sorted(found)

    def search(self, is_wanted: Callable[[str], bool]) -> Iterator[str]:
        """Find files by name in a project, nearest first, past hidden and vendored folders."""
        for parent, children in self.walk():
            yield from (parent + name for name in children if name[-1] != "/" and is_wanted(name))

    def walk(self, start: str = "") -> Iterator[tuple[str, Sequence[str]]]:
        """Yield each folder that `search` looks in, with the names in it."""
        folders = deque([start])
        for _ in range(limits.FOLDERS_SEARCHED):
            if not folders:
                return
            parent = folders.popleft()
            children = self.children(parent)
            if parent != start and (".git/" in children or ".git" in children):
                continue  # This is another project.
            yield parent, children
            for child in children:
                if child[-1] == "/" and child[0] != "." and child not in _UNSEARCHED:
                    folders.append(parent + child)
        message = f"only the nearest {limits.FOLDERS_SEARCHED:,} folders were searched"
        self.note(Code.SEARCH_CUT, message)

    def data(self, name: str, limit: int = limits.FILE_BYTES) -> bytes:
        data = self.source.data(name, limit)
        if name not in self._files:
            self._bytes_read += len(data)
            self._files[name] = len(data)
        if self._bytes_read > limits.SOURCE_BYTES:
            raise SourceError(
                f"{self.source.label}: over the limit of {limits.SOURCE_BYTES >> 20} MiB "
                "for one source. Choose a part of it."
            )
        return data

    def text(self, name: str, *, strict: bool = False) -> str:
        """Decode a file. A bad byte is an error if `strict`, and otherwise a notice."""
        data = self._contents[self.source.prefix + name] = self.data(name)
        text = self._decode(name, data, strict)
        if len(text) > limits.ENTRIES and text.count("\n") > limits.ENTRIES:
            place = self.source.where(name)
            raise SourceError(f"{place}: over the limit of {limits.ENTRIES:,} lines. Split it.")
        return text

    def try_text(self, name: str) -> str | None:
        """Read one file of many. If it fails, that is reported, and the others can go on."""
        try:
            return self.text(name)
        except FileError as error:
            self.note(Code.UNREADABLE, error.explanation, name)
            return None

    def _decode(self, name: str, data: bytes, strict: bool) -> str:
        text = self.source.decode(data)
        if "\ufffd" in text and text.count("\ufffd") > data.count("\ufffd".encode()):
            line = text.count("\n", 0, text.index("\ufffd")) + 1
            cause = f"not valid {self.source.encoding or 'UTF-8'}"
            if strict:
                advice = Cause.ENCODING.worded(
                    "Name the encoding, for example with --encoding windows-1252."
                )
                raise self.source.error(name, cause, advice, line)
            self.note(Code.BAD_BYTES, f"{cause}; bad bytes were read as U+FFFD", name, line)
        return text

    def json_text(self, name: str) -> str:
        return self._decode(name, self.data(name, limits.JSON_BYTES), strict=True)

    def json(self, name: str) -> Any:
        return self.parse_json(self.json_text(name), name)

    def parse_json(self, text: str, name: str, first_line: int = 1) -> Any:
        """Parse JSON that starts at `first_line` of a file."""
        data = text.encode()
        repaired = json_bytes.repaired(data)
        if repaired != data:
            self.note_repair(name)
        try:
            value = orjson.loads(repaired)
        except orjson.JSONDecodeError as error:
            cause, advice = f"not valid JSON ({error.msg})", "Mend it, or fetch the file again."
            raise self.source.error(name, cause, advice, first_line + error.lineno - 1) from error
        if limit := json_bytes.limit_passed(value):
            raise self.source.error(name, f"over the limit of {limit}", "Split it.")
        return value

    def note_repair(self, name: str) -> None:
        self.note(Code.BAD_BYTES, "half of a surrogate pair was read as U+FFFD", name)


def is_searched(name: str) -> bool:
    """Whether `Reader.search` would look in every folder on the way to a file."""
    return not any(part[0] == "." or f"{part}/" in _UNSEARCHED for part in name.split("/")[:-1])
