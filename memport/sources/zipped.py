"""A zip as a source. Members are opened only when asked for, and never unpacked to disk."""

import errno
import time
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import IO

from memport import limits
from memport.errors import SourceError
from memport.sources.folder import is_clutter
from memport.sources.source import Source, is_safe_name

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
_NAME_IS_UTF8, _ENCRYPTED = 0x800, 0x1


class Zip(Source):
    def __init__(self, file: Path | IO[bytes], label: str) -> None:
        super().__init__(label)
        try:
            self._zip = zipfile.ZipFile(file)
        except (*DAMAGE, OSError) as error:
            raise SourceError(f"{label}: a damaged zip ({error}). Download it again.") from error
        if len(self._zip.infolist()) > limits.FILES:
            raise self.error(
                None, f"over the limit of {limits.FILES:,} files. Zip only the memory."
            )
        self._members: dict[str, zipfile.ZipInfo] = {}
        self._folders: dict[str, set[str]] = defaultdict(set)
        for member in self._zip.infolist():
            self._add(member)

    def _add(self, member: zipfile.ZipInfo) -> None:
        name = member.filename
        if not member.flag_bits & _NAME_IS_UTF8:
            with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so.
                name = name.encode("cp437").decode()
        name = unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")
        *folders, base = name.split("/")
        if not base or any(map(is_clutter, [*folders, base])):
            return
        if not is_safe_name(name) or len(folders) > limits.JSON_DEPTH:
            self.note("unreadable", "its name leads outside the zip, so it was not read", name)
            return
        if member.flag_bits & _ENCRYPTED:
            raise self.error(None, "the zip has a password. Unpack it and name the folder.")
        self._members[name] = member
        parent = ""
        for child in [*(folder + "/" for folder in folders), base]:
            self._folders[parent].add(child)
            parent += child

    def children(self, folder: str = "") -> list[str]:
        return sorted(self._folders.get(self._prefix + folder, ()))

    def has(self, name: str) -> bool:
        return self._prefix + name in self._members

    def open(self, name: str) -> IO[bytes]:
        try:
            return self._zip.open(self._members[self._prefix + name])
        except DAMAGE as error:
            raise _damaged(error) from error

    def first_bytes(self, name: str | None = None) -> bytes:
        with suppress(*DAMAGE):
            return super().first_bytes(name)
        return b""

    def _read(self, name: str, limit: int) -> bytes | None:
        if self._members[self._prefix + name].file_size > limit:
            return None
        try:
            with self.open(name) as file:
                return file.read(limit)
        except DAMAGE as error:
            raise _damaged(error) from error

    def mtime(self, name: str) -> int | None:
        return int(time.mktime((*self._members[self._prefix + name].date_time, 0, 0, -1))) * 10**9


def _damaged(error: Exception) -> OSError:
    return OSError(errno.EIO, f"Damaged in the zip ({error})")
