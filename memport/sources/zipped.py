"""This module presents a zip as a tree. Members are opened on demand, and never unpacked."""

import errno
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from memport import limits
from memport.errors import FileError
from memport.notices import Code, Notice
from memport.sources.tree import FolderIndex, Listing, Tree, is_clutter, is_safe_name

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
_NAME_IS_UTF8, _ENCRYPTED = 0x800, 0x1


class ZipTree(Tree):
    """A zip's files. A member whose name leads outside the zip is reported and never read."""

    def __init__(self, file: Path | IO[bytes], label: str) -> None:
        try:
            self._zip = zipfile.ZipFile(file)
        except (*DAMAGE, OSError) as error:
            raise FileError(label, f"a damaged zip ({error})", "Download it again.") from error
        if len(self._zip.infolist()) > limits.FILES:
            cause = f"over the limit of {limits.FILES:,} files"
            raise FileError(label, cause, "Zip only the memory.")
        self._members: dict[str, zipfile.ZipInfo] = {}
        self._folders = FolderIndex()
        self._unsafe: list[Notice] = []
        for member in self._zip.infolist():
            self._add(member, label)

    def _add(self, member: zipfile.ZipInfo, label: str) -> None:
        name = member.filename
        if not member.flag_bits & _NAME_IS_UTF8:
            with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so.
                name = name.encode("cp437").decode()
        name = unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")
        *folders, base = name.split("/")
        if not base or any(map(is_clutter, [*folders, base])):
            return
        if not is_safe_name(name) or len(folders) > limits.JSON_DEPTH:
            message = "its name leads outside the zip, so it was not read"
            self._unsafe.append(Notice(Code.UNREADABLE, message, name))
            return
        if member.flag_bits & _ENCRYPTED:
            raise FileError(label, "the zip has a password", "Unpack it first.")
        self._members[name] = member
        self._folders.add(name)

    def listing(self, folder: str) -> Listing:
        # An unsafe member is in no folder, so whichever folder is read reports it.
        return Listing(sorted(self._folders.children(folder)), self._unsafe)

    def has(self, name: str) -> bool:
        return name in self._members

    def open(self, name: str) -> IO[bytes]:
        with _damage_as_os_error():
            member = self._zip.open(self._members[name])
        member.read = _damage_as_os_error()(member.read)  # type: ignore[method-assign]
        return member

    def read(self, name: str, limit: int) -> bytes | None:
        return None if self._members[name].file_size > limit else self.first_bytes(name, limit)

    def mtime(self, name: str) -> int | None:
        return int(time.mktime((*self._members[name].date_time, 0, 0, -1))) * 10**9


@contextmanager
def _damage_as_os_error() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # Each method of compression has errors of its own.
        raise OSError(errno.EIO, f"Damaged in the zip ({error})") from error
