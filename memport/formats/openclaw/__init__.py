"""An OpenClaw agent's workspace."""

from collections.abc import Iterator
from pathlib import Path

from memport.contract import (
    Code,
    Destination,
    Format,
    LedgerPlace,
    Machine,
    Notice,
    Reader,
    Reading,
    Source,
    Target,
)
from memport.contract.target import entries_of, positions_outside
from memport.formats.openclaw import markup
from memport.formats.openclaw.reader import NAME, WorkspaceReader
from memport.layouts.profiles import ProfileLocator
from memport.machine import openclaw
from memport.machine.openclaw import DAILY, DIARY, MEMORY, NOTES, PERSONA, SIDE, USER

_LEDGER = LedgerPlace(SIDE, NAME)


class OpenClaw(Format):
    name = NAME
    summary = "An OpenClaw agent's workspace"
    cannot_hold = "more than one project; dates and `paths` except in words"
    checked_against = "OpenClaw 2026.9.6"
    projects = "one"
    locator = ProfileLocator(NAME, openclaw.default_agent, openclaw.every_agent)

    def detect(self, source: Source) -> bool:
        children = set(source.children())
        if name := source.named_file:
            if name not in (USER, MEMORY):
                is_own = DAILY.fullmatch(name) or name.startswith(("USER", "MEMORY"))
                return bool(is_own and markup.SIGN.search(source.head()))
            children &= {name, *PERSONA}
        loaded = children & {USER, MEMORY}
        has_persona = not children.isdisjoint(["SOUL.md", "IDENTITY.md"])
        has_daily_notes = NOTES in children and any(map(DAILY.fullmatch, source.children(NOTES)))
        return (
            (bool(loaded) and (has_persona or has_daily_notes or bool(source.children(SIDE))))
            or (has_persona and has_daily_notes)
            or any(markup.SIGN.search(source.head(name)) for name in loaded)
        )

    def read(self, source: Source, machine: Machine) -> Reading:
        found = WorkspaceReader(source, machine)
        for name in () if source.is_live or source.named_file else filter(source.has, PERSONA):
            found.reader.note(Code.NOT_READ, "says who the agent is, so it was not read", name)
        return found.reader.finish(
            entries_of(found.located),
            ledgers=[_LEDGER],
            block_files=found.block_files,
            outside=positions_outside(found.located),
        )

    def block_ledgers(
        self, file: Path, folder: Path, machine: Machine
    ) -> Iterator[tuple[Path, LedgerPlace]]:
        for root in (folder, file.parent):
            if machine.real(root / MEMORY) == file:
                yield root, _LEDGER

    def open_target(self, destination: Destination) -> Target:
        from memport.formats.openclaw.writer import AgentWorkspace

        return AgentWorkspace(destination)

    def store_place(self, path: Path, machine: Machine) -> Path:
        return machine.real(openclaw.workspace_at(path))

    def fullness(self, source: Source, machine: Machine) -> float:
        sizes = openclaw.sizes(source, machine)
        return max((size / max(limit, 1) for _, size, limit in sizes), default=0)

    def inspect(self, source: Source, reading: Reading, machine: Machine) -> Iterator[Notice]:
        for name, size, limit in openclaw.sizes(source, machine):
            if size > limit:
                loss = "leaves it out" if "/" in name else "cuts its middle"
                message = f"is {size - limit:,} characters too long, so OpenClaw {loss}"
                fix = f"shorten it to {limit:,} characters, and move the rest to a file in {NOTES}"
                first, last = openclaw.lines_cut(source, name, limit)
                yield Notice(Code.PAST_THE_CUT, message, name, first, fix, last_line=last)

    def files_to_back_up(self, source: Source, reading: Reading, machine: Machine) -> list[str]:
        """OpenClaw does not set a restored agent up again, so its persona must come back too."""
        beside = () if source.named_file else filter(source.has, [*PERSONA, DIARY])
        return list(dict.fromkeys([*reading.files, *beside]))

    def files_to_search(self, source: Source, machine: Machine) -> list[str]:
        """OpenClaw's own search finds transcripts and dreams too."""
        beside = self.files_to_back_up(source, Reading(()), machine)
        return [*openclaw.markdown_files(Reader(source)), *beside, *_LEDGER.files(source)]


FORMAT = OpenClaw()
