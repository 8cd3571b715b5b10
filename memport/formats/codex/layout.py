"""The names in a Codex home, and recognising one by them."""

from memport.machine import codex
from memport.sources import Reader, Reading, Source

NAME = "codex"
OWN_EXTENSION = "extensions/memport/"
INDEX = "index.md"  # Each folder that memport writes has one.
SUMMARY, REGISTRY, RAW = "memory_summary.md", "MEMORY.md", "raw_memories.md"
GLOBAL_FILES = ("AGENTS.md", "AGENTS.override.md")
_SIGNS = {SUMMARY, RAW, "rollout_summaries/"}


def is_root(source: Source, folder: str = "") -> bool:
    return bool(
        _SIGNS & set(source.children(folder))
        or source.children(folder + "extensions/ad_hoc/")
        or source.children(folder + OWN_EXTENSION)
        or "# Task Group:" in source.head(folder + REGISTRY)[:200]
    )


def is_home(source: Source) -> bool:
    return source.is_live or (source.named_file is None and not is_root(source))


def detect(source: Source) -> bool:
    if source.named_file:
        return source.named_file in _SIGNS or source.head().startswith(
            ("# Task Group:", "# Raw Memories")
        )
    has_root = any(is_root(source, root) for root in codex.ROOTS.values())
    return (
        has_root
        or is_root(source)
        or (source.has("config.toml") and source.folder_name == ".codex")
    )


def files(source: Source, reading: Reading) -> list[str]:
    """The memory folders whole. The rest of a home holds chats and credentials."""
    if source.named_file:
        return [source.named_file]
    roots = list(codex.ROOTS.values()) if is_home(source) else [""]
    names = [name for root in roots for name in Reader(source).names(root)]
    kept = [name for name in names if ".codex-baseline/" not in name]
    return kept + [name for name in reading.files if is_global_file(name) and name not in kept]


def is_global_file(name: str) -> bool:
    return name.startswith("AGENTS") and not name.endswith("/")
