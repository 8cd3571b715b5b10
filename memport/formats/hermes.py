"""Hermes Agent's memory: two small files, whose entries are separated by a line with `§`."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from memport import contract
from memport.contract import Code, Entry, LedgerPlace, Machine, Notice, Reader, Reading, Source
from memport.contract.changes import is_planned
from memport.layouts.profiles import ProfileLocator
from memport.layouts.separated import Separated, SmallFiles
from memport.machine import hermes
from memport.machine.hermes import CONFIG, FILES, FOLDER, LOCK, MEMORY, USER, FileSettings
from memport.machine.hermes_filter import objection
from memport.phrases import excerpt
from memport.secrets import mask
from memport.text import kinds

NAME = "hermes"
_LAYOUT = Separated("§")
_OLD_COPY = ".md.bak."


class Hermes(contract.Format):
    name = NAME
    summary = "Hermes Agent's memories"
    cannot_hold = "more than its two small files have room for; what its filter blocks"
    checked_against = "Hermes Agent 0.19.0"
    projects = "one"
    locator = ProfileLocator(NAME, hermes.active_profile, hermes.profiles)

    def detect(self, source: Source) -> bool:
        if source.named_file not in (None, *FILES):
            return False
        folder = hermes.folder_in(source)
        children = source.children(folder)
        if any(name + LOCK in children for name in FILES):
            return True
        if LedgerPlace(folder, NAME).files(source):
            return True
        own = hermes.files_in(source)
        heads = "\n".join(map(source.head, own))
        has_usual_name = FOLDER in (folder, f"{source.folder_name}/")
        is_alone = all(name in FILES or not name.endswith(".md") for name in children)
        if _LAYOUT.line.search(heads):
            # OpenClaw copies these files into its own, separators and all.
            is_import = "<!-- Imported from Hermes" in heads
            return not is_import and bool(source.named_file or has_usual_name or is_alone)
        return has_usual_name and is_alone and folder + USER in own

    def read(self, source: Source, machine: Machine) -> Reading:
        reader = Reader(source)
        texts = {name: reader.try_text(name) or "" for name in hermes.files_in(source)}
        return reader.finish(
            (entry for name, text in texts.items() for _, entry in _entries(name, text)),
            ledgers=[LedgerPlace(hermes.folder_in(source), NAME)],
        )

    def open_target(self, destination: contract.Destination) -> contract.Target:
        return _Memories(destination)

    def store_place(self, path: Path, machine: Machine) -> Path:
        return machine.real(hermes.folder_at(machine, path))

    def fullness(self, source: Source, machine: Machine) -> float:
        loaded = _loaded(source, machine)
        return max((_LAYOUT.size(text) / max(one.limit, 1) for _, text, one in loaded), default=0)

    def inspect(self, source: Source, reading: Reading, machine: Machine) -> Iterator[Notice]:
        for name, text, settings in _loaded(source, machine):
            entries = dict(_LAYOUT.split(text))
            if entries and not settings.is_on:
                fix = f"turn memory.{settings.switch} on in {CONFIG}"
                yield Notice(Code.NOT_LOADED, "Hermes is set not to load it", name, fix=fix)
            if _LAYOUT.size(text) > settings.limit:
                message = "is over its limit, so Hermes can add nothing to it"
                fix = f"shorten it below {settings.limit:,} characters"
                yield Notice(Code.FIELD_FULL, message, name, fix=fix)
            if text.strip() != _LAYOUT.join(entries.values()):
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
        return hermes.files_in(source)

    def files_to_search(self, source: Source, machine: Machine) -> list[str]:
        folder = hermes.folder_in(source)
        old_copies = [folder + name for name in source.children(folder) if _OLD_COPY in name]
        return [*hermes.files_in(source), *LedgerPlace(folder, NAME).files(source), *old_copies]

    def never_writes(self, source: Source, name: str) -> str | None:
        return "This is an old copy that Hermes made. Delete it." if _OLD_COPY in name else None

    def is_markdown(self) -> bool:
        return False


class _Memories(SmallFiles):
    layout = _LAYOUT
    ledger = LedgerPlace(key=NAME)

    def __init__(self, destination: contract.Destination) -> None:
        machine, changes = destination.machine, destination.changes
        self.path, self.git = hermes.folder_at(machine, destination.path), machine.git
        self.settings = hermes.settings(machine, self.path)
        limits = {name: one.limit for name, one in self.settings.items()}
        super().__init__(contract.Workspace(self.path, changes), limits, _entries)
        source = self.workspace.source
        is_live = any(one.folder == self.path for one in hermes.profiles(machine))
        if self.located and not (
            is_live or is_planned(self.path, changes) or FORMAT.detect(source)
        ):
            raise contract.TargetError(
                f"{source.where(self.located[0].file)}: this is no Hermes file, and memport "
                "overwrites nothing. Name another folder with -o."
            )

    def is_public(self) -> bool:
        return any(self.git.would_commit(self.path / name) for name in FILES)

    def advice(self) -> list[Notice]:
        return [
            Notice(Code.NOT_LOADED, f"Hermes loads it only with memory.{one.switch} on", name)
            for name, one in self.settings.items()
            if self.spelled[name] and not one.is_on
        ]

    def why_left_out(self, entry: Entry) -> str:
        if reason := objection(_LAYOUT.spell(entry)):
            named = excerpt(mask(entry.title or entry.text), 40)
            return f'Hermes would block "{named}", since {reason}; reword it in the source'
        name = self.files_for(entry)[0]
        option = f"memory.{self.settings[name].limit_key} in its {CONFIG}"
        return f"Hermes needs the room that is left in {name}; raise {option}, or choose fewer"

    def is_blocked(self, spelled: str) -> bool:
        return bool(objection(spelled))

    def files_for(self, entry: Entry) -> list[str]:
        if entry.kind != "instruction":
            return [USER if entry.kind == "profile" else MEMORY]
        both = [USER, MEMORY] if entry.scope == "user" else [MEMORY, USER]
        return [name for name in both if self.settings[name].is_on] or both


def _entries(name: str, text: str) -> Iterator[tuple[str, Entry]]:
    for line, spelled in _LAYOUT.split(text):
        entry = _LAYOUT.entry_of(spelled, contract.Origin(NAME, name, line))
        kind = kinds.decide(entry.text, (), "profile" if name.endswith(USER) else "project")
        yield spelled, entry.but(kind=kind, scope="user")


def _loaded(source: Source, machine: Machine) -> Iterator[tuple[str, str, FileSettings]]:
    settings = hermes.settings(machine, source.root and source.root / hermes.folder_in(source))
    for name in hermes.files_in(source):
        text = Reader(source).try_text(name) or ""
        yield name, text, settings.get(name.rpartition("/")[2], settings[MEMORY])


FORMAT = Hermes()
