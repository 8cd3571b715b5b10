"""A source as one read-only tree of files, whatever it is stored in."""

import copy
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

import orjson
import webencodings

from memport import limits
from memport.errors import SourceError
from memport.model import Notice, excerpt
from memport.patterns import pattern
from memport.sources import json_bytes

_JSON_START = pattern(r'\s*(?:\{\s*(?:"|\}\s*$)|\[\s*(?:[{"]|\[\s*[\[{"]|\]\s*$))')
_UNSEARCHED = {"node_modules/", "venv/", "site-packages/", "__pycache__/"}


class ReadOptions(NamedTuple):
    encoding: str | None = None
    keep_skipped: bool = False


class Source(ABC):
    """File names are relative to the source, with forward slashes; folder names end in one."""

    def __init__(self, label: str, named_file: str | None = None) -> None:
        self.label = label
        self.named_file = named_file  # The one file that was named; None for a folder.
        self.folder_name = ""
        self.root: Path | None = None  # Set if the tree is a folder on this machine.
        self.options = ReadOptions()
        self.live = False  # An assistant's own store, whose links and imports may lead out of it.
        self.user_level = False
        self.project: Path | None = None  # The folder here whose live store this is.
        self.holds_chats = False  # The files hold chats or account details besides memory.
        self.notices: list[Notice] = []
        self.used: dict[str, int] = {}  # The files that were read, with their sizes.
        self.ledger_folders = {""}  # Where memport may have left a ledger.
        self.project_names: dict[str, str] = {}  # Titles by id, also for the sources given with it.
        self._bytes_read = 0
        self._prefix = ""

    @abstractmethod
    def children(self, folder: str = "") -> list[str]:
        """The sorted names of what is directly in a folder; empty if there is no such folder."""

    @abstractmethod
    def has(self, name: str) -> bool: ...

    @abstractmethod
    def open(self, name: str) -> IO[bytes]: ...

    def mtime(self, name: str) -> int | None:
        """When a file was last changed, in nanoseconds."""
        return None

    def inside(self, folder: str) -> Self:
        """A subfolder as a source of its own, which adds to the same notices."""
        inner = copy.copy(self)
        inner._prefix += folder
        inner.root = self.root and self.root / folder
        inner.label = self.where(folder.rstrip("/"))
        inner.folder_name = folder.rstrip("/").rpartition("/")[2]
        inner.named_file, inner.used, inner.ledger_folders = None, {}, {""}
        return inner

    def only_folder(self) -> Self | None:
        """The one folder that a zip or an unpacked download wraps everything in."""
        children = [] if self.named_file else self.children()
        if len(children) != 1 or children[0][-1] != "/":
            return None
        inner = self.inside(children[0])
        inner.label = inner.label if self.root else self.label
        return inner

    def only_file(self) -> str:
        """The file that was named, for a format that is one file."""
        if self.named_file is None:
            raise self.error(None, "this format is a single file. Name the file, not a folder.")
        return self.named_file

    def names(self, folder: str = "") -> list[str]:
        """Every file below a folder, apart from a repository's own."""
        found: list[str] = []
        folders = [folder]
        for seen, parent in enumerate(folders):
            for child in self.children(parent):
                if child != ".git/":
                    (folders if child[-1] == "/" else found).append(parent + child)
            if len(found) > limits.FILES or seen > limits.FOLDERS_SEARCHED:
                raise SourceError(
                    f"{self.label}: over {limits.FILES:,} files or {limits.FOLDERS_SEARCHED:,} "
                    "folders, which is no memory store. Name the memory folder itself."
                )
        return sorted(found)

    def search(self, wanted: Callable[[str], bool]) -> Iterator[str]:
        """Find files by name in a project, nearest first, past hidden and vendored folders."""
        folders = deque([""])
        for _ in range(limits.FOLDERS_SEARCHED):
            if not folders:
                return
            parent = folders.popleft()
            children = self.children(parent)
            if parent and (".git/" in children or ".git" in children):
                continue  # Another project.
            for child in children:
                if child[-1] != "/":
                    if wanted(child):
                        yield parent + child
                elif child[0] != "." and child not in _UNSEARCHED:
                    folders.append(parent + child)
        self.note(
            "search-cut", f"only the nearest {limits.FOLDERS_SEARCHED:,} folders were searched"
        )

    def data(self, name: str, limit: int = limits.FILE_BYTES) -> bytes:
        try:
            data = self._read(name, limit)
        except OSError as error:
            raise self.error(name, f"{error.strerror}. Check the file and try again.") from error
        if data is None:
            raise self.error(name, f"over the limit of {limit >> 20} MiB for one file. Split it.")
        if name not in self.used:
            self._bytes_read += len(data)
            self.used[name] = len(data)
        if self._bytes_read > limits.SOURCE_BYTES:
            raise TooMuch(
                f"{self.label}: over the limit of {limits.SOURCE_BYTES >> 20} MiB for one source. "
                "Name a part of it."
            )
        return data

    @abstractmethod
    def _read(self, name: str, limit: int) -> bytes | None:
        """A file's bytes, or None if there are more than `limit`."""

    def text(self, name: str, *, strict: bool = False) -> str:
        """Decode a file, with LF line ends. Unless `strict`, a bad byte becomes U+FFFD."""
        text = self._text(name, self.data(name), strict)
        if len(text) > limits.ENTRIES and text.count("\n") > limits.ENTRIES:
            raise TooMuch(
                f"{self.where(name)}: over the limit of {limits.ENTRIES:,} lines. Split it."
            )
        return text

    def json_text(self, name: str) -> str:
        return self._text(name, self.data(name, limits.JSON_BYTES), strict=True)

    def _text(self, name: str, data: bytes, strict: bool) -> str:
        text = self._decoded(data)
        if "\ufffd" in text and text.count("\ufffd") > data.count("\ufffd".encode()):
            line = text.count("\n", 0, text.index("\ufffd")) + 1
            cause = f"not valid {self.options.encoding or 'UTF-8'}"
            if strict:
                advice = "Name the encoding, for example with --encoding windows-1252."
                raise self.error(name, f"{cause}. {advice}", line)
            self.note("bad-bytes", f"{cause}; bad bytes were read as U+FFFD", name, line)
        return text

    def try_text(self, name: str) -> str | None:
        """Read one file of many: if it fails, that is reported and the others go on."""
        try:
            return self.text(name)
        except TooMuch:
            raise
        except SourceError as error:
            self.note("unreadable", str(error).removeprefix(f"{self.where(name)}: "), name)
            return None

    def first_bytes(self, name: str | None = None) -> bytes:
        """The start of a file, by default the named one. Empty if it cannot be read."""
        name = name or self.named_file
        if name is None or not self.has(name):
            return b""
        try:
            with self.open(name) as file:
                return file.read(32_768)
        except OSError:
            return b""

    def head(self, name: str | None = None) -> str:
        """The start of a file as text, to tell formats apart."""
        return self._decoded(self.first_bytes(name))

    def _decoded(self, data: bytes) -> str:
        text: str = webencodings.decode(data, self.options.encoding or webencodings.UTF8)[0]
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def is_binary(self, name: str) -> bool:
        head = self.head(name)
        return "\0" in head and (head.count("\0") + head.count("\ufffd")) * 10 > max(len(head), 100)

    def json_head(self, name: str | None = None) -> str:
        """As `head`, but empty unless the file starts like JSON."""
        head = self.head(name)
        return head if _JSON_START.match(head) else ""

    def json(self, name: str) -> Any:
        return self.parse_json(self.json_text(name), name)

    def parse_json(self, text: str, name: str, first_line: int = 1) -> Any:
        data = text.encode()
        repaired = json_bytes.repaired(data)
        if repaired != data:
            self.note_repair(name)
        try:
            value = orjson.loads(repaired)
        except orjson.JSONDecodeError as error:
            cause = f"not valid JSON ({error.msg}). Mend it, or fetch the file again."
            raise self.error(name, cause, first_line + error.lineno - 1) from error
        if limit := json_bytes.limit_passed(value):
            raise self.error(name, f"over the limit of {limit}. Split it.")
        return value

    def note_repair(self, name: str) -> None:
        self.note("bad-bytes", "half of a surrogate pair was read as U+FFFD", name)

    def where(self, name: str | None, line: int | None = None) -> str:
        if name is None or name == self.named_file:
            place = self.label
        else:
            place = name if self.named_file else f"{self.label}/{name}"
        return f"{place}:{line}" if line else place

    def error(self, name: str | None, message: str, line: int | None = None) -> SourceError:
        return SourceError(f"{self.where(name, line)}: {message}")

    def note(
        self, code: str, message: str, name: str | None = None, line: int | None = None
    ) -> None:
        self.notices.append(Notice(code, message, name, line).masked())

    def skip(self, reason: str, text: str, name: str | None, line: int | None) -> bool:
        """Report text that is no memory. Return False if it is to be kept all the same."""
        if not self.options.keep_skipped:
            self.note("skipped", f"{reason}: {excerpt(text, 50)}" if text else reason, name, line)
        return not self.options.keep_skipped


class TooMuch(SourceError):
    """The source as a whole is past a limit, so there is no point in going on."""


def is_safe_name(name: str) -> bool:
    """Whether a relative name stays inside its folder, on any system."""
    parts = name.replace("\\", "/").split("/")
    return not ("" in parts or ".." in parts or "\0" in name or name[1:2] == ":")
