"""The layout of the carried folder: `memport-1/MACHINE/PROJECT.json`. It is a stored format."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import orjson

from memport import limits
from memport.app.machines.pairing import Known
from memport.contract import Reader, Source, Stage, Workspace
from memport.contract.changes import Changes
from memport.disk.files import checksum
from memport.errors import FileError, TargetError
from memport.layouts.folder.pieces import Line, Piece, is_sound
from memport.merge.machines.erasures import Erasure
from memport.merge.machines.versions import Version
from memport.notices import Code, Notice
from memport.patterns import pattern
from memport.text.checked import checked

if TYPE_CHECKING:
    from memport.app.machines.shapes import VersionShape

LAYOUT = "memport-1/"
ANY_LAYOUT = pattern(r"memport-\d+/")
_SKIPPED = "It is skipped until its machine has written it again."


class Told(NamedTuple):
    """What one machine knows of one project."""

    project: Known
    versions: Sequence[Version]
    replaced: Sequence[str]
    erasures: Sequence[Erasure]


def file_name(writer: str, project_id: str) -> str:
    return f"{LAYOUT}{writer}/{project_id}.json"


def writer_of(name: str) -> str:
    return name.split("/")[1]


class CarriedFolder:
    def __init__(self, root: Path, changes: Changes) -> None:
        self.workspace = Workspace(root, changes, follows_links=False)
        self.source: Source = self.workspace.source
        self.written: dict[str, Known] = {}
        self._told: dict[str, Told] = {}

    def names(self) -> tuple[list[str], list[Notice]]:
        """Return every machine's files, also those that a carrier has copied under a new name."""
        reader = Reader(self.source)
        for child in reader.children():
            if child != LAYOUT and ANY_LAYOUT.fullmatch(child):
                reader.note(Code.NOT_READ, "from a newer memport. Upgrade to read it.", child)
        names = list(_json_files(reader))
        return names, list(reader.finish([]).notices)

    def read(self, name: str) -> Told:
        """Return a file's content. Raises `FileError` unless all of it is sound."""
        if name not in self._told:
            self._told[name] = self._parsed(name)
        return self._told[name]

    def is_sound(self, name: str) -> bool:
        with suppress(FileError):
            return self.workspace.has(name) and bool(self.read(name))
        return False

    def _parsed(self, name: str) -> Told:
        from memport.app.machines.shapes import Content

        data = self.source.data(name, limits.JSON_BYTES)
        try:
            value = orjson.loads(data)
            is_whole = value.pop("sha256") == _checksum(value)
        except (ValueError, KeyError, TypeError, AttributeError):
            is_whole = False
        if not is_whole:
            raise self.source.error(name, "cut short or damaged", _SKIPPED)
        content = checked(Content, value, self.source, name, _SKIPPED)
        versions = list(map(_version_of, content["versions"]))
        if not all(is_sound(version.piece) for version in versions):
            raise self.source.error(name, "names a file or a line that no store can hold", _SKIPPED)
        erasures = [Erasure(**one) for one in content["erasures"]]
        return Told(Known(**content["project"]), versions, content["replaced"], erasures)

    def write(self, name: str, told: Told) -> None:
        """Plan one of this machine's files.

        It comes last in a run, so that no other machine sees what is then taken back.
        """
        if self.workspace.real(name) != os.path.normpath(self.workspace.path(name)):
            raise TargetError(f"{self.source.where(name)}: a link, or inside one. Remove the link.")
        self._told.pop(name, None)
        self.written[name] = told.project
        self.workspace.write(name, _spelled(told), Stage.REMOVAL)


def _json_files(reader: Reader) -> Iterator[str]:
    for machine in reader.children(LAYOUT):
        if machine.endswith("/") and not machine.startswith("."):
            for name in reader.children(LAYOUT + machine):
                if name.endswith(".json") and not name.startswith("."):
                    yield LAYOUT + machine + name


def _checksum(value: object) -> str | None:
    """It covers the values, so that a carrier may change the line ends."""
    return checksum(orjson.dumps(value, option=orjson.OPT_SORT_KEYS))


def _spelled(told: Told) -> bytes:
    content = {
        "project": told.project._asdict(),
        "versions": list(map(_as_json, told.versions)),
        "replaced": told.replaced,
        "erasures": [one._asdict() for one in told.erasures],
    }
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(content | {"sha256": _checksum(content)}, option=options)


def _as_json(version: Version) -> dict[str, object]:
    fields = version._asdict()
    piece = fields.pop("piece")
    return {**fields, **piece._asdict(), "lines": [line._asdict() for line in piece.lines]}


def _version_of(value: "VersionShape") -> Version:
    lines = tuple(Line(**line) for line in value["lines"])
    piece = Piece(value["role"], value["file"], value["text"], lines, value["repeat"])
    return Version(value["id"], value["lineage"], value["rank"], value["order"], piece)
