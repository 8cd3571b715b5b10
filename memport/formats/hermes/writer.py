"""Writing to a Hermes store: as much as leaves Hermes room, and nothing that it would block."""

from memport.contract import (
    Code,
    Destination,
    Edit,
    Entry,
    LedgerPlace,
    Located,
    Notice,
    Reader,
    Stage,
    Target,
    TargetError,
    Workspace,
)
from memport.contract.workspace import is_planned
from memport.formats.hermes import files
from memport.formats.hermes.files import FILES, LAYOUT
from memport.machine import hermes
from memport.machine.hermes import MEMORY, USER
from memport.machine.hermes_filter import objection
from memport.phrases import excerpt
from memport.secrets import mask

_FILLED_SHARE = 0.8  # Hermes can save nothing to a full file, so the rest stays free.
_ORDER = ("instruction", "profile", "project", "reference")


class HermesStore(Target):
    def __init__(self, destination: Destination) -> None:
        if destination.path.name in FILES:  # The two files are one store.
            destination = destination._replace(path=destination.path.parent)
        self.workspace = Workspace(destination.path, destination.changes)
        source, self.git = self.workspace.source, destination.machine.git
        self.folder = files.folder_in(source)
        self.path, self.ledger = (
            destination.path / self.folder,
            LedgerPlace(self.folder, files.NAME),
        )
        self.settings = hermes.settings(destination.machine, self.path)
        self.located: list[Located] = []
        # An entry is keyed by its place, since two may be spelled alike.
        self.spelled: dict[str, dict[object, str]] = {name: {} for name in FILES}
        for name in files.names_in(source):
            for spelled, entry in files.read(name, Reader(source).text(name, strict=True)):
                self.located.append(Located(entry, name))
                self.spelled[name.removeprefix(self.folder)][self.located[-1]] = spelled
        is_live = self.path.parent in hermes.homes(destination.machine).values()
        is_known = is_live or is_planned(self.path, destination.changes) or files.detect(source)
        if self.located and not is_known:
            raise TargetError(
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
        if reason := objection(LAYOUT.spell(entry)):
            named = excerpt(mask(entry.title or entry.text), 40)
            return f'Hermes would block "{named}", since {reason}; reword it in the source'
        name = self._files_for(entry)[0]
        option = f"memory.{self.settings[name].limit_key} in its {hermes.CONFIG}"
        return f"Hermes needs the room that is left in {name}; raise {option}, or choose fewer"

    def render(self, edit: Edit) -> None:
        before = {name: list(spelled.values()) for name, spelled in self.spelled.items()}
        for located in edit.remove:
            del self.spelled[located.file.removeprefix(self.folder)][located]
        # What shrinks goes first, and so makes room for what grows.
        for located, entry in sorted(edit.replace.items(), key=_growth):
            self._correct(located, LAYOUT.spell(entry))
        self._add(list(edit.add))
        for name, spelled in self.spelled.items():
            if list(spelled.values()) != before[name]:
                newline = self.workspace.draft(self.folder + name).newline
                text = LAYOUT.join(spelled.values()).replace("\n", newline)
                self.workspace.write(self.folder + name, text.encode(), Stage.INDEX)

    def _size(self, name: str) -> int:
        return len(LAYOUT.join(self.spelled[name].values()))

    def _correct(self, located: Located, new: str) -> None:
        """A correction may take the room that is kept free, since the old text is wrong."""
        name = located.file.removeprefix(self.folder)
        old = self.spelled[name][located]
        fits = len(new) - len(old) <= max(self.settings[name].limit - self._size(name), 0)
        if fits and (objection(old) or not objection(new)):
            self.spelled[name][located] = new

    def _add(self, entries: list[Entry]) -> None:
        """Choose entries by their kind, and write them in their own order."""
        room = {n: self.settings[n].limit * _FILLED_SHARE - self._size(n) for n in FILES}
        chosen: dict[int, tuple[str, str]] = {}
        for position, entry in sorted(
            enumerate(entries), key=lambda one: _ORDER.index(one[1].kind)
        ):
            spelled = LAYOUT.spell(entry)
            size = len(LAYOUT.between + spelled)
            name = next((name for name in self._files_for(entry) if size <= room[name]), None)
            if name and not objection(spelled):
                room[name] -= size
                chosen[position] = name, spelled
        for position, (name, spelled) in sorted(chosen.items()):
            self.spelled[name][position] = spelled

    def _files_for(self, entry: Entry) -> list[str]:
        """Return the files that suit an entry, the best first. An instruction suits both."""
        if entry.kind != "instruction":
            return [USER if entry.kind == "profile" else MEMORY]
        both = [USER, MEMORY] if entry.scope == "user" else [MEMORY, USER]
        return [name for name in both if self.settings[name].is_on] or both


def _growth(update: tuple[Located, Entry]) -> int:
    return len(update[1].text) - len(update[0].entry.text)
