"""Where OpenClaw keeps each agent's workspace, and how much of one it loads."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from memport import watch
from memport.errors import TargetError
from memport.machine import Machine
from memport.machine.memo import remembered
from memport.patterns import pattern
from memport.sources import Reader, Source, open_file, open_folder
from memport.sources.tree import is_hidden

CONFIG, MEMORY, USER, NOTES = "openclaw.json", "MEMORY.md", "USER.md", "memory/"
DAY = r"\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])"
DAILY = pattern(rf"({DAY})[^/]*\.md")  # The name of a daily note.
SIDE = f"{NOTES}imports/memport/"  # Its search finds the side files here.
DIARY, DREAM_REPORTS = "DREAMS.md", f"{NOTES}dreaming/"
PERSONA = ("AGENTS.md", "SOUL.md", "IDENTITY.md")
_FIRST_RUN, _MAIN, _STATE = "BOOTSTRAP.md", "main", ".openclaw"
_CUT_MARK_LENGTH = 111
_USER_LIMIT = 4000  # No setting raises it.
# To keep MEMORY.md within this, the nightly run drops what it added before, or adds nothing.
LEARNING_LIMIT = 10_000
_REFERENCE = pattern(r"(\$?)\$\{([A-Z_][A-Z0-9_]*)\}")
_ASSIGNMENT = pattern(r"""(?m)^\s*(?:export\s+)?(\w+) *= *(["']?)(.*?)\2 *(?:#.*)?$""")


class Agent(NamedTuple):
    profile: str | None  # It is None for the default profile.
    id: str | None  # It is None for a profile's default agent.
    folder: Path  # Its workspace.
    settings: dict[str, Any]

    @property
    def name(self) -> str | None:
        return "/".join(filter(None, [self.profile, self.id])) or None

    @property
    def label(self) -> str | None:
        parts = [self.profile and f"profile {self.profile}", self.id and f"agent {self.id}"]
        return ", ".join(filter(None, parts)) or None


def _variable(machine: Machine, name: str) -> Path | None:
    value = machine.environment.get(f"OPENCLAW_{name}", "").strip()
    return machine.absolute(machine.expand_home(value)) if value else None


def _home(machine: Machine) -> Path:
    return _variable(machine, "HOME") or machine.home


def _state_folder(machine: Machine) -> Path:
    profile = machine.environment.get("OPENCLAW_PROFILE", "").strip()
    suffix = "" if profile.lower() in ("", "default") else f"-{profile}"
    return _variable(machine, "STATE_DIR") or _home(machine) / (_STATE + suffix)


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


@remembered
def _config(machine: Machine, file: Path) -> dict[str, Any]:
    source = open_file(file, is_live=True)
    if not source.has(file.name):
        return {}
    import json5

    try:
        return _table(json5.loads(Reader(source).text(file.name) or "{}"))
    except (ValueError, RecursionError) as error:
        advice = "Mend it first: it may say where memory lives."
        raise TargetError(f"{file}: not valid JSON5. {advice}") from error


def _expanded(machine: Machine, state: Path, config: dict[str, Any], text: str) -> str:
    """Fill in each `${NAME}`: from the environment, the profile's `.env`, or the settings."""

    def value_of(name: str) -> object:
        if value := machine.environment.get(name):
            return value
        file = open_file(state / ".env", is_live=True)
        lines = _ASSIGNMENT.findall(Reader(file).text(".env") if file.has(".env") else "")
        inline = _table(config.get("env"))
        return (inline | _table(inline.get("vars")) | {k: v for k, _, v in lines}).get(name)

    return _REFERENCE.sub(
        lambda one: one[0][1:] if one[1] else str(value_of(one[2]) or one[0]), text
    )


def _agents_in(machine: Machine, state: Path) -> list[Agent]:
    """Return the agents of one profile, the default one first."""
    is_active = state == _state_folder(machine)
    config = _config(machine, (is_active and _variable(machine, "CONFIG_PATH")) or state / CONFIG)
    section = _table(config.get("agents"))
    defaults, listed = _table(section.get("defaults")), section.get("list")
    entries = _table(section.get("entries")) or {
        str(_table(one).get("id")): one for one in (listed if isinstance(listed, list) else ())
    }
    entries = {name.lower(): _table(one) for name, one in entries.items()} or {_MAIN: {}}
    marked = [name for name, one in entries.items() if one.get("default") is True]
    # Only a single default agent has the plain workspace.
    owners = marked if marked and section.get("ownership") != "explicit" else list(entries)

    def path_in(settings: dict[str, Any]) -> Path | None:
        path = _expanded(machine, state, config, str(settings.get("workspace") or "")).strip()
        if path.startswith("~"):
            path = str(_home(machine)) + path[1:]
        return machine.absolute(path) if path else None

    def usual_place(name: str) -> Path:
        shared = path_in(defaults)
        if owners != [name]:
            return shared / name if shared else state / f"workspace-{name}"
        return shared or (is_active and _variable(machine, "WORKSPACE_DIR")) or state / "workspace"

    names = sorted(entries, key=lambda name: (owners != [name], name != _MAIN))
    return [
        Agent(
            _profile_of(state),
            None if name == names[0] else name,
            path_in(entries[name]) or usual_place(name),
            defaults | entries[name],
        )
        for name in names
    ]


def _profile_of(state: Path) -> str | None:
    return state.name.partition(f"{_STATE}-")[2] or None


def default_agent(machine: Machine) -> Agent:
    return _agents_in(machine, _state_folder(machine))[0]


def state_folders(machine: Machine) -> list[Path]:
    """Return OpenClaw's own folder for each profile."""
    home = _home(machine)
    watch.names_like(home, _STATE)
    states = [_state_folder(machine), home / _STATE, *sorted(home.glob(f"{_STATE}-*"))]
    return list(dict.fromkeys(states))


def every_agent(machine: Machine) -> list[Agent]:
    """Return the agents of all profiles, and those whose workspace no setting names any more."""
    found: list[Agent] = []
    for state in state_folders(machine):
        with suppress(TargetError):  # `default_agent` reports the settings that are in use.
            found += _agents_in(machine, state)
        for child in open_folder(state, is_live=True).children():
            if child.startswith(("workspace/", "workspace-")) and child.endswith("/"):
                name = child[:-1].partition("-")[2] or child[:-1]
                found.append(Agent(_profile_of(state), name, state / child, {}))
    return found


def agent_at(machine: Machine, workspace: Path | None) -> Agent | None:
    """Return the agent whose workspace a folder is, or will be."""
    real = workspace and machine.real(workspace)
    return next((one for one in every_agent(machine) if machine.real(one.folder) == real), None)


def workspace_at(path: Path) -> Path:
    """Return the workspace that a path means: that folder, or one of its files."""
    if path.name in (USER, MEMORY):
        return path.parent
    is_daily_note = f"{path.parent.name}/" == NOTES and DAILY.fullmatch(path.name)
    return path.parent.parent if is_daily_note else path


def size_of(workspace: Source, name: str) -> int:
    """Return a file's length as JavaScript counts it, which is with each carriage return."""
    data = workspace.data(name) if workspace.first_bytes(name) else b""
    return len(data.decode(errors="replace").rstrip().encode("utf-16-le")) // 2


def people_files(workspace: Source) -> list[str]:
    """Return the USER.md of each person on a shared gateway."""
    folders = (name for name in workspace.children("users/") if name.endswith("/"))
    return list(filter(workspace.has, (f"users/{folder}{USER}" for folder in folders)))


def markdown_files(reader: Reader) -> list[str]:
    """Return the files of a workspace that may hold memory."""
    source = reader.source
    if source.named_file:
        return [source.named_file]
    notes = (name for name in reader.names(NOTES) if not is_hidden(name) and name.endswith(".md"))
    return [*filter(source.has, [USER, MEMORY]), *people_files(source), *notes]


def day_of(name: str) -> str | None:
    """Return the day of a daily note, or None for any other file."""
    daily = DAILY.fullmatch(posixpath.basename(name))
    return daily[1] if daily else None


def limits(workspace: Source, agent: Agent | None) -> dict[str, int]:
    """Return how many characters of each memory file load. MEMORY.md gets what is left."""
    settings = agent.settings if agent else {}
    each, left = (
        number if isinstance(number := settings.get(key), int) and number > 0 else usual
        for key, usual in (("bootstrapMaxChars", 20_000), ("bootstrapTotalMaxChars", 60_000))
    )
    found = {}
    for name in (*PERSONA, USER, _FIRST_RUN, MEMORY):
        found[name] = min(each, left, _USER_LIMIT if name == USER else each)
        left -= min(found[name], size_of(workspace, name))
    return {MEMORY: found[MEMORY]} | dict.fromkeys([USER, *people_files(workspace)], found[USER])


def sizes(workspace: Source, machine: Machine) -> Iterator[tuple[str, int, int]]:
    """Yield each file that is loaded at the start, with its size and its limit."""
    for name, limit in limits(workspace, agent_at(machine, workspace.root)).items():
        if workspace.has(name) and workspace.named_file in (None, name):
            yield name, size_of(workspace, name), limit


def lines_cut(workspace: Source, name: str, limit: int) -> tuple[int, int | None]:
    """Return the first and last lines of an over-long file that do not load."""
    if "/" in name:
        return 1, None  # A person's file is left out whole.
    # Of the room beside its mark, OpenClaw gives three quarters to the start of a file.
    text, room = workspace.text(name), max(limit - _CUT_MARK_LENGTH, 0)
    start, end = room * 3 // 4, len(text.rstrip()) - room // 4
    return text.count("\n", 0, start + 1) + 1, text.count("\n", 0, max(end - 1, start + 1)) + 1


def awaits_first_run(workspace: Source, agent: Agent | None) -> bool:
    """Whether writing memory would make OpenClaw skip the talk in which an agent is set up."""
    children = set(workspace.children())
    if {MEMORY, NOTES} & children or (agent and agent.settings.get("skipBootstrap")):
        return False
    return _FIRST_RUN in children or bool(agent and children.isdisjoint([*PERSONA, USER]))
