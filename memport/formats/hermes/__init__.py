"""Hermes Agent's memory: two small files, whose entries are parted by a line with `§`."""

import codecs
from collections.abc import Iterator, Sequence
from pathlib import Path

from memport.contract import (
    Code,
    Destination,
    Format,
    LedgerPlace,
    Locator,
    Machine,
    Notice,
    Reader,
    Reading,
    Source,
    Store,
    Target,
)
from memport.formats.hermes import files
from memport.formats.hermes.files import LAYOUT, NAME
from memport.machine import hermes
from memport.machine.hermes import FOLDER, FileSettings
from memport.machine.hermes_filter import objection

_OLD_COPY = ".md.bak."


def _store(profile: str, home: Path) -> Store:
    agent = None if profile == hermes.DEFAULT_PROFILE else profile
    return Store(NAME, home / FOLDER, user_level=True, agent=agent)


class _Locator(Locator):
    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        return [_store(*hermes.active_profile(machine))]

    def destination(self, machine: Machine, folder: Path, user_level: bool) -> Path:
        return hermes.active_profile(machine)[1] / FOLDER

    def other_stores(self, machine: Machine, projects: Sequence[Path]) -> list[Store]:
        return [_store(*profile) for profile in hermes.homes(machine).items()]


class Hermes(Format):
    name = NAME
    summary = "Hermes Agent's memories"
    cannot_hold = "more than its two small files have room for; what its filter blocks"
    checked_against = "Hermes Agent 0.19.0"
    projects = "one"
    locator = _Locator()

    def detect(self, source: Source) -> bool:
        return files.detect(source)

    def read(self, source: Source, machine: Machine) -> Reading:
        reader = Reader(source)
        texts = {name: reader.try_text(name) or "" for name in files.names_in(source)}
        return reader.finish(
            (entry for name, text in texts.items() for _, entry in files.read(name, text)),
            ledgers=[LedgerPlace(files.folder_in(source), NAME)],
        )

    def open_target(self, destination: Destination) -> Target:
        from memport.formats.hermes.writer import HermesStore

        return HermesStore(destination)

    def store_place(self, path: Path, machine: Machine) -> Path:
        if path.name in files.FILES:
            return machine.real(path.parent)
        is_home = (path / FOLDER).is_dir() or (path / hermes.CONFIG).is_file()
        return machine.real(path / FOLDER if is_home and f"{path.name}/" != FOLDER else path)

    def fullness(self, source: Source, machine: Machine) -> float:
        shares = (_size(text) / max(one.limit, 1) for _, text, one in _loaded(source, machine))
        return max(shares, default=0)

    def inspect(self, source: Source, machine: Machine) -> Iterator[Notice]:
        for name, text, settings in _loaded(source, machine):
            entries = dict(LAYOUT.split(text))
            if entries and not settings.is_on:
                fix = f"turn memory.{settings.switch} on in {hermes.CONFIG}"
                yield Notice(Code.NOT_LOADED, "Hermes is set not to load it", name, fix=fix)
            if _size(text) > settings.limit:
                message = "is over its limit, so Hermes can add nothing to it"
                fix = f"shorten it below {settings.limit:,} characters"
                yield Notice(Code.FIELD_FULL, message, name, fix=fix)
            if text.strip() != LAYOUT.join(entries.values()):
                message = "has space around a §, or an empty entry, so Hermes cannot edit it"
                fix = "leave one line with only § between two entries"
                yield Notice(Code.DAMAGED, message, name, fix=fix)
            if entries and source.first_bytes(name).startswith(codecs.BOM_UTF8):
                message = "Hermes blocks the first entry, since the file has a byte order mark"
                yield Notice(Code.NOT_LOADED, message, name, 1, "save it as UTF-8 without one")
            for line, spelled in entries.items():
                if reason := objection(spelled):
                    message = f"Hermes blocks this entry, since {reason}"
                    yield Notice(Code.NOT_LOADED, message, name, line, "reword it")

    def files_to_back_up(self, source: Source, reading: Reading, machine: Machine) -> list[str]:
        return files.names_in(source)

    def files_to_search(self, source: Source, machine: Machine) -> list[str]:
        folder = files.folder_in(source)
        old_copies = [folder + name for name in source.children(folder) if _OLD_COPY in name]
        return [*files.names_in(source), *LedgerPlace(folder, NAME).files(source), *old_copies]

    def never_writes(self, source: Source, name: str) -> str | None:
        return "This is an old copy that Hermes made. Delete it." if _OLD_COPY in name else None

    def is_markdown(self) -> bool:
        return False


def _loaded(source: Source, machine: Machine) -> Iterator[tuple[str, str, FileSettings]]:
    settings = hermes.settings(machine, source.root and source.root / files.folder_in(source))
    for name in files.names_in(source):
        text = Reader(source).try_text(name) or ""
        yield name, text, settings.get(name.rpartition("/")[2], settings[hermes.MEMORY])


def _size(text: str) -> int:
    return len(LAYOUT.join(spelled for _, spelled in LAYOUT.split(text)))


FORMAT = Hermes()
