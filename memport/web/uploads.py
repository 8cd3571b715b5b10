"""Uploaded files stream into one private folder, which the server removes when it ends."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from flask import Request, current_app
from werkzeug.datastructures import FileStorage

from memport import limits
from memport.errors import SourceError

_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"|?*]')
_LONGEST_NAME = 60  # A character may take four of the 255 bytes that a name may have.


class Uploads:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def keep(self, files: Iterable[FileStorage]) -> list[Path]:
        """Save a request's files under their own names, in a new folder, and return their paths."""
        batch, paths = self.new_folder(), list[Path]()
        for file in files:
            if file.filename:
                path = batch / _safe_name(file.filename)
                if path.exists():
                    path = self.new_folder() / path.name
                file.save(path)
                paths.append(path)
        return paths

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="upload-", dir=self.folder))

    def without_folder(self, text: str) -> str:
        """Return a text that names each upload as the user knows it, by its name alone."""
        return re.sub(rf"{re.escape(str(self.folder))}[\\/]upload-\w+[\\/]", "", text)


class UploadsRequest(Request):
    """A request whose files are spooled in the private folder, and never in memory."""

    _files_seen = 0

    def _get_file_stream(
        self,
        total_content_length: int | None,
        content_type: str | None,
        filename: str | None = None,
        content_length: int | None = None,
    ) -> IO[bytes]:
        self._files_seen += 1
        if self._files_seen > limits.UPLOAD_FILES:
            raise SourceError(
                f"That is more than {limits.UPLOAD_FILES} files at once. Put them in one zip."
            )
        return tempfile.TemporaryFile(dir=current_app.extensions["memport"].uploads.folder)


def _safe_name(given: str) -> str:
    """Return the last part of a name. Its end is kept, since that helps to tell its format."""
    name = _UNSAFE_IN_A_NAME.sub("_", re.split(r"[\\/]", given)[-1])
    return name[-_LONGEST_NAME:].rstrip(". ") or "file"
