"""Where Codex keeps its settings and its memory."""

from pathlib import Path
from typing import Any

from memport.errors import TargetError
from memport.machine import Machine
from memport.sources import Reader, Source, open_folder

ROOTS = {"v1": "memories/", "v2": "memories_v2/"}
_DEFAULT_BUDGET = 32_768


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


def project_budget(machine: Machine) -> int:
    """How many bytes of a project's AGENTS.md files Codex loads."""
    budget = own_config(machine).get("project_doc_max_bytes")
    return budget if isinstance(budget, int) else _DEFAULT_BUDGET


def listed_projects(machine: Machine) -> dict[str, Any]:
    """The projects that the client has settings for, by path."""
    try:
        listed = own_config(machine).get("projects")
    except TargetError:
        return {}
    return listed if isinstance(listed, dict) else {}


def is_untrusted(machine: Machine, root: Path) -> bool:
    settings = listed_projects(machine).get(str(root))
    return isinstance(settings, dict) and settings.get("trust_level") == "untrusted"
