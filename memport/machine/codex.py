"""Where Codex keeps its settings and its memory."""

import os
from pathlib import Path
from typing import Any

from memport.errors import TargetError
from memport.machine import Machine
from memport.patterns import pattern
from memport.sources import Reader, Source, open_folder

ROOTS = {"v1": "memories/", "v2": "memories_v2/"}
_DEFAULT_BUDGET = 32_768
# Such a line in a block points to a folder that memport keeps in a Codex home.
POINTER = pattern(r"\[[^\n]*?\]\([^\n]*?(?:extensions/memport/resources|codex/memport)/")


def home(machine: Machine) -> Path:
    return machine.absolute(machine.environment.get("CODEX_HOME") or machine.home / ".codex")


def config(codex_home: Source) -> dict[str, Any]:
    if not codex_home.has("config.toml"):
        return {}
    import tomllib

    try:
        return tomllib.loads(Reader(codex_home).text("config.toml", strict=True))
    except tomllib.TOMLDecodeError as error:
        place = codex_home.where("config.toml")
        raise TargetError(f"{place}: {error}. Mend it first: it says what Codex loads.") from error


def own_config(machine: Machine) -> dict[str, Any]:
    return config(open_folder(home(machine), is_live=True))


def active_root(codex_home: Source) -> str:
    """The memory folder in use. Unless a version is set, even an empty `memories/` wins."""
    memories = config(codex_home).get("memories")
    version = memories.get("version") if isinstance(memories, dict) else None
    if version is None:
        return ROOTS["v1" if ROOTS["v1"] in codex_home.children() else "v2"]
    if not isinstance(version, str) or version not in ROOTS:
        raise TargetError(
            f"{codex_home.where('config.toml')}: [memories] version is {version!r}, "
            'and Codex starts only with "v1" or "v2". Mend it first.'
        )
    return ROOTS[version]


def global_file(codex_home: Source) -> str:
    override = "AGENTS.override.md"
    return override if codex_home.head(override).strip() else "AGENTS.md"


def _setting(machine: Machine, name: str, folder: Path | None) -> Any:
    """Return a setting as a session in a folder sees it. The nearest trusted config wins."""
    if folder:
        folder, root = machine.real(folder), machine.git.project_root(folder)
        for up in (up for up in (folder, *folder.parents) if up.is_relative_to(root)):
            own = open_folder(up / ".codex", is_live=True)
            is_read = own.has("config.toml") and trust_level(machine, up) == "trusted"
            if is_read and name in (settings := config(own)):
                return settings[name]
    return own_config(machine).get(name)


def project_budget(machine: Machine, folder: Path | None) -> int:
    """How many bytes of a project's AGENTS.md files Codex loads when it starts in a folder."""
    budget = _setting(machine, "project_doc_max_bytes", folder)
    return budget if isinstance(budget, int) else _DEFAULT_BUDGET


def fallback_names(machine: Machine, folder: Path) -> list[str]:
    """The files that Codex loads from a folder with no AGENTS.md. It takes the first there is."""
    names = _setting(machine, "project_doc_fallback_filenames", folder)
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []


def listed_projects(machine: Machine) -> dict[str, Any]:
    """The projects that the client has settings for, by path."""
    try:
        listed = own_config(machine).get("projects")
    except TargetError:
        return {}
    return listed if isinstance(listed, dict) else {}


def trust_level(machine: Machine, folder: Path) -> str | None:
    """Return the user's answer for a folder, or else for the repository that it belongs to."""
    levels = {
        os.path.normcase(path): settings.get("trust_level")
        for path, settings in listed_projects(machine).items()
        if isinstance(settings, dict)
    }
    places = (folder, machine.git.project_root(folder), machine.git.main_checkout(folder))
    return next(filter(None, (levels.get(os.path.normcase(place)) for place in places)), None)
