"""Codex's memory folders, v1 and v2."""

from memport.contract.format import Finding, Format, Locator, Store
from memport.contract.target import Destination, Target
from memport.formats.codex import layout
from memport.formats.codex.layout import NAME
from memport.machine import codex
from memport.model import Entry
from memport.sources import Source

_SUMMARY_BYTES = 10_000


def _read(source: Source) -> list[Entry]:
    from memport.formats.codex.reader import read

    return read(source)


def _target(destination: Destination) -> Target:
    from memport.formats.codex.writer import CodexHome

    return CodexHome(destination)


def _summary(source: Source) -> tuple[str, int]:
    name = (codex.active_root(source) if layout.is_home(source) else "") + layout.SUMMARY
    return name, len(source.data(name).strip()) if source.has(name) else 0


def _inspect(source: Source) -> list[Finding]:
    name, size = _summary(source)
    message = f"Codex cuts {size - _SUMMARY_BYTES:,} bytes from the middle of the summary"
    finding = Finding("past-the-cut", message, f"shorten it to {_SUMMARY_BYTES:,} bytes", name)
    return [finding] if size > _SUMMARY_BYTES else []


def _restored_name(home: Source, name: str) -> str | None:
    """A second memory folder would hide the first, or be hidden by it."""
    root = next((root for root in codex.ROOTS.values() if name.startswith(root)), None)
    present = set(home.children()) & set(codex.ROOTS.values())
    if root is None or root in present or not present:
        return name
    return codex.active_root(home) + name.removeprefix(root)


FORMAT = Format(
    NAME,
    "Codex memories, v1 and v2",
    cannot_hold="anything in Codex's own summary, which it writes itself",
    checked="Codex 0.177.4",
    detect=layout.detect,
    read=_read,
    target=_target,
    live=Locator(lambda folder, user_level: [Store(NAME, codex.home())], lambda *_: codex.home()),
    projects="machine",
    needs_project=("project",),
    files=layout.files,
    fullness=lambda source: _summary(source)[1] / _SUMMARY_BYTES,
    inspect=_inspect,
    restored_name=_restored_name,
)
