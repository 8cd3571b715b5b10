"""`install_hooks` and `remove_hooks` plan the hook that syncs whenever an assistant starts."""

import shlex
import sys
from functools import partial
from typing import Any

from memport.app.plan import Plan, in_order
from memport.app.sync import record
from memport.app.sync.at_start import own_command
from memport.contract import Stage, Workspace
from memport.contract.changes import Changes
from memport.disk.journal import Journal
from memport.errors import TargetError, UsageError
from memport.machine import Machine, assistants
from memport.machine.assistants import Assistant
from memport.machine.settings import read_settings
from memport.notices import Code, Notice
from memport.patterns import pattern
from memport.text import json_edit

_KEYS = ("hooks", "SessionStart")
_WORDS = ("sync", "hooks", "run")
_OUR_COMMAND = pattern(rf"(?i)memport(?:\.exe)?['\"]? {' '.join(_WORDS)}")
_PLAIN_PATH = pattern(r"[\w:/.~-]+")
_NO_SETTINGS = "{}\n"
# An install notes this, or how many of the keys the file had, so that only its own part is removed.
_NO_FILE = "no file"


def install_hooks(*, machine: Machine | None = None) -> Plan:
    """Plan a start hook for each assistant on this machine. The rest of each file stays."""
    machine = machine or Machine.current()
    if not assistants.present(machine):
        titles = ", ".join(one.title for one in assistants.every(machine))
        raise UsageError(f"None of these has been started on this machine: {titles}.")
    return _plan(machine, is_wanted=True)


def remove_hooks(*, machine: Machine | None = None) -> Plan:
    """Plan to take memport's hooks out again."""
    return _plan(machine or Machine.current(), is_wanted=False)


def _plan(machine: Machine, *, is_wanted: bool) -> Plan:
    generation = Journal(machine.state_folder).generation()
    changes = Changes()
    state = Changes()
    notices = []
    for assistant in assistants.present(machine):
        file = assistant.hooks_file
        read_settings(file, has_comments=True)  # This names the line at which it is broken.
        workspace = Workspace(file.parent, changes)
        notes = Workspace(record.state_file(machine).parent, state)
        note = f"before-hook-{assistant.name}"
        try:
            old = workspace.source.data(file.name).decode() if workspace.has(file.name) else ""
            text = old if old.strip() else _NO_SETTINGS
            if any(map(_has_ours, json_edit.items(text, _KEYS))):
                before = notes.source.head(note) if notes.has(note) else ""
            elif is_wanted:
                before = str(json_edit.depth(text, _KEYS)) if workspace.has(file.name) else _NO_FILE
                notes.write_bookkeeping(note, before.encode(), Stage.FILE)
            else:
                continue
            kept = int(before) if before.isdecimal() else 0
            new = _edited(text, _hook(assistant) if is_wanted else None, kept)
        except ValueError as error:
            raise TargetError(f"{file}: {error}. Mend it first.") from error
        if new == _NO_SETTINGS and before == _NO_FILE:
            workspace.remove(file.name)
        elif new != old:
            workspace.write(file.name, new.encode())
            if is_wanted and assistant.approval:
                notices.append(Notice(Code.NEXT, assistant.approval))
    return Plan(
        "sync hooks " + ("install" if is_wanted else "remove"),
        machine,
        changes=in_order(changes),
        notices=notices,
        is_live=True,
        generation=generation,
        state_changes=list(state.values()),
        plan_again=partial(_plan, machine, is_wanted=is_wanted),
    )


def _hook(assistant: Assistant) -> dict[str, Any]:
    words = own_command(*_WORDS, assistant.name)
    line = _windows_line(words, assistant) if sys.platform == "win32" else shlex.join(words)
    return {"hooks": [{"type": "command", "command": line}]}


def _windows_line(words: list[str], assistant: Assistant) -> str:
    """Git Bash would drop a path's backslashes, and PowerShell takes a quoted one for a text."""
    program = words[0].replace("\\", "/")
    if not _PLAIN_PATH.fullmatch(program):
        program = f'& "{program}"' if assistant.uses_powershell else f'"{program}"'
    return " ".join([program, *words[1:]])


def _edited(text: str, hook: dict[str, Any] | None, kept: int) -> str:
    groups = json_edit.items(text, _KEYS)
    if hook and [one for one in groups if _has_ours(one)] == [hook]:
        return text
    # A person may have put hooks of their own into memport's group.
    theirs = [
        group | {"hooks": others}
        for group in filter(_has_ours, groups)
        if (others := [one for one in group["hooks"] if not _is_ours(one)])
    ]
    text = json_edit.without_items(text, _KEYS, _has_ours, kept)
    for group in [*theirs, hook] if hook else theirs:
        text = json_edit.with_item(text, _KEYS, group)
    return text


def _has_ours(group: Any) -> bool:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return isinstance(hooks, list) and any(map(_is_ours, hooks))


def _is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and bool(_OUR_COMMAND.search(str(hook.get("command"))))
