"""This module says what memport can read and write, and how to get memory out of a chat."""

from typing import Any, NamedTuple

from memport import formats
from memport.contract import Prompt


class FormatSummary(NamedTuple):
    name: str
    summary: str
    read: bool
    write: bool
    cannot_hold: str | None
    checked: str

    @property
    def use(self) -> str:
        return ", ".join(["read"] * self.read + ["write"] * self.write)

    def as_json(self) -> dict[str, Any]:
        return self._asdict()


def list_formats() -> list[FormatSummary]:
    return [
        FormatSummary(
            name,
            one.summary,
            one.can_read,
            one.can_write,
            one.cannot_hold or None,
            one.checked_against,
        )
        for name, one in sorted(formats.registry().items())
    ]


def format_names(use: formats.Use) -> list[str]:
    """Return the names of the formats that can be read, written or prompted."""
    return formats.choices(use)


def format_name(typed: str, use: formats.Use) -> str:
    """Return a format's name as memport spells it, or raise `UsageError` with a suggestion."""
    return formats.named(typed, use).name


def live_format_names() -> list[str]:
    """Return the names that mean a live store when they are given as a source."""
    return sorted(name for name, format in formats.registry().items() if format.locator)


def can_hand_over(name: str) -> bool:
    """Whether a format can go to standard output or the clipboard."""
    return formats.named(name, "written").can_export


def prompt(product: str) -> Prompt:
    """Return the text that makes a chat product list its memory, and where to paste it."""
    return formats.named(product, "prompted").prompt()
