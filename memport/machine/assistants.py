"""The assistants that can run a command when they start, and where each is told so."""

from pathlib import Path
from typing import NamedTuple

from memport.machine import Machine, claude_settings, codex, gemini


class Assistant(NamedTuple):
    name: str
    title: str
    hooks_file: Path
    memory: str  # The format that holds its memory.
    # It has loaded these formats by the time that a start hook ends, so it misses their news.
    loads_early: tuple[str, ...] = ()
    approval: str | None = None  # What the user must do before it runs a new hook.
    uses_powershell: bool = False  # On Windows, that is what runs its hooks.


def every(machine: Machine) -> list[Assistant]:
    return [
        Assistant(
            "claude-code",
            "Claude Code",
            claude_settings.config_folder(machine) / "settings.json",
            "claude-code",
        ),
        Assistant(
            "codex",
            "Codex",
            codex.home(machine) / "hooks.json",
            "codex",
            ("codex", "agents-md"),
            "Codex asks you to approve the hook at its next start. Until then, it skips it.",
        ),
        Assistant(
            "gemini",
            "Gemini CLI",
            gemini.user_folder(machine) / "settings.json",
            "gemini-md",
            ("gemini-md",),
            uses_powershell=True,
        ),
    ]


def present(machine: Machine) -> list[Assistant]:
    return [one for one in every(machine) if one.hooks_file.parent.is_dir()]
