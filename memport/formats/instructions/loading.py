"""When a client does not load an instruction file, or not all of it."""

import posixpath
from collections.abc import Iterator
from pathlib import Path

from memport.contract import Workspace
from memport.formats.instructions import imports
from memport.machine import Machine, claude, claude_settings, codex, opencode
from memport.notices import Code, Notice
from memport.sources import Reader, Source, open_folder
from memport.text import frontmatter, markdown

_AGENTS, _OVERRIDE = "AGENTS.md", "AGENTS.override.md"
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")


def _folders_up(folder: Path) -> Iterator[Source]:
    for up in (folder, *folder.parents):
        yield open_folder(up, is_live=True)


def _here_and_above(source: Source) -> list[Source]:
    return [source, *_folders_up(source.root.parent)] if source.root else [source]


def _size(source: Source, folder: str = "") -> int:
    """The bytes that one folder takes of Codex's budget, with the blank line after them."""
    name = next(filter(source.has, (folder + _OVERRIDE, folder + _AGENTS)), None)
    return len(source.data(name)) + 2 if name else 0


def _bytes_above(source: Source, machine: Machine) -> int:
    """The bytes that Codex loads before a folder's AGENTS.md."""
    checkout = source.root and machine.git.checkout_of(source.root)
    if not (source.root and checkout):
        return 0
    folders = _folders_up(source.root.resolve().parent)
    return sum(_size(up) for up in folders if up.root and up.root.is_relative_to(checkout))


def _chains_below(source: Source) -> dict[str, int]:
    """For each nested AGENTS.md, the bytes from below the source's own down to its end."""
    totals: dict[str, int] = {}
    for name in Reader(source).search({_AGENTS, _OVERRIDE}.__contains__):
        if folder := posixpath.dirname(name):
            parent = next((up for up in _parents(folder) if up in totals), "")
            totals[folder] = totals.get(parent, 0) + _size(source, f"{folder}/")
    return totals


def _parents(folder: str) -> Iterator[str]:
    while folder := posixpath.dirname(folder):
        yield folder


def _loads(source: Source, name: str, machine: Machine) -> bool:
    body = frontmatter.split(source.head(name)).body
    if all(block.kind == "comment" for block in markdown.blocks(body)):
        return False
    users_own = claude_settings.config_folder(machine) / "CLAUDE.md"
    return not (source.root and source.root / name == users_own)


def claude_files(source: Source, machine: Machine) -> list[tuple[Source, str]]:
    """The CLAUDE.md files here and above, any one of which switches AGENTS.md off."""
    return [
        (folder, name)
        for folder in _here_and_above(source)
        for name in _CLAUDE_FILES
        if _loads(folder, name, machine)
    ]


def would_switch_agents_off(source: Source, machine: Machine) -> bool:
    if claude_files(source, machine):
        return False
    names = (_AGENTS, ".claude/AGENTS.md")
    if any(folder.has(name) for folder in _here_and_above(source) for name in names):
        return True
    return any(Reader(source).search(_AGENTS.__eq__))


def hidden(source: Source, machine: Machine) -> Iterator[Notice]:
    """What keeps a client from loading the AGENTS.md of a folder."""
    if source.has(_OVERRIDE) and not (source.user_level and codex.global_file(source) == _AGENTS):
        fix = f"move its text into {_AGENTS} and delete it"
        yield Notice(Code.HIDDEN, f"Codex loads {_OVERRIDE} instead", _AGENTS, fix=fix)
    if (
        source.root
        and not source.user_level
        and codex.trust_level(machine, machine.real(source.root)) == "untrusted"
    ):
        yield Notice(
            Code.HIDDEN, "Codex does not trust this project", _AGENTS, fix="trust it in Codex"
        )
    if source.user_level or claude.loads_both_files(machine):
        return
    hiding = claude_files(source, machine)
    if hiding and not any(_leads_to_agents(folder, name, source) for folder, name in hiding):
        folder, name = hiding[0]
        shown = name if folder is source else folder.where(name)
        importer = name if name == "CLAUDE.md" else "a CLAUDE.md"
        fix = f"add the line @{_AGENTS} to {importer} beside it"
        yield Notice(Code.HIDDEN, f"Claude Code loads {shown} instead", _AGENTS, fix=fix)


def import_agents(source: Source, workspace: Workspace, machine: Machine) -> None:
    """Plan to have the CLAUDE.md beside an AGENTS.md bring that in."""
    if (source, _CLAUDE_FILES[0]) in claude_files(source, machine):
        workspace.draft(_CLAUDE_FILES[0]).append(f"@{_AGENTS}\n", apart=True)
        workspace.save_drafts()


def _leads_to_agents(folder: Source, name: str, project: Source) -> bool:
    imported = imports.claude_imports(folder.text(name))
    if not (folder.root and project.root):
        return _AGENTS in map(posixpath.basename, imported)
    file = folder.root / name
    reached = [file, *(file.parent / path for path in imported)]
    agents = (project.root / _AGENTS).resolve()
    return any(path.resolve() == agents for path in reached if "\0" not in str(path))


def _totals(source: Source, machine: Machine) -> dict[str, int]:
    """For each folder with an AGENTS.md, the bytes that Codex is given when started there."""
    if source.user_level:
        return {}
    own = _bytes_above(source, machine) + _size(source) - 2
    return {"": own} | {f"{folder}/": own + size for folder, size in _chains_below(source).items()}


def _budget(source: Source, folder: str, machine: Machine) -> int:
    return codex.project_budget(machine, source.root and source.root / folder)


def fullness(source: Source, machine: Machine) -> float | None:
    totals = _totals(source, machine).items()
    shares = (total / max(_budget(source, folder, machine), 1) for folder, total in totals)
    return max(shares, default=None)


def inspect(source: Source, machine: Machine) -> Iterator[Notice]:
    yield from hidden(source, machine) if source.has(_AGENTS) else ()
    for folder, total in _totals(source, machine).items():
        if total > (budget := _budget(source, folder, machine)):
            message = (
                f"Codex cuts {total - budget:,} bytes: with the files above, it is over {budget:,}"
            )
            fix = "move some sections to files that it links to"
            line = _line_of_cut(source, folder, total - budget)
            yield Notice(Code.PAST_THE_CUT, message, folder + _AGENTS, line, fix)


def _line_of_cut(source: Source, folder: str, lost_bytes: int) -> int | None:
    """Return the first line of a folder's AGENTS.md that does not load whole."""
    if source.has(folder + _OVERRIDE) or not source.has(folder + _AGENTS):
        return None
    return source.data(folder + _AGENTS)[:-lost_bytes].count(b"\n") + 1


def bytes_left(folder: Source, machine: Machine) -> int:
    """Return how large a folder's AGENTS.md may be, given the files above it and below it."""
    chains = {"": 0} | _chains_below(folder)
    least = min(_budget(folder, start, machine) - below for start, below in chains.items())
    return least - _bytes_above(folder, machine)


def bytes_left_below(root: Source, folder: str, machine: Machine) -> int:
    """Return how large the AGENTS.md of a subfolder may be, given the files above and below it."""
    totals = _chains_below(root)
    between = next((totals[up] for up in _parents(folder) if up in totals), 0)
    through = (size for name, size in totals.items() if f"{name}/".startswith(f"{folder}/"))
    others = max(through, default=between) - _size(root, f"{folder}/")
    return _budget(root, folder, machine) - _bytes_above(root, machine) - _size(root) - others


def fallbacks(source: Source, machine: Machine) -> Iterator[tuple[str, Path]]:
    """Yield each client here with a file that it loads only while a folder has no AGENTS.md."""
    if source.root is None or source.user_level or source.has(_AGENTS):
        return
    folder, root = machine.real(source.root), machine.git.project_root(source.root)
    name = next(filter(source.has, codex.fallback_names(machine, folder)), None)
    if name and not source.has(_OVERRIDE) and _has_own_text(source, name):
        yield "Codex", folder / name
    chain = [up for up in _folders_up(folder) if up.root and up.root.is_relative_to(root)]
    # For opencode, one AGENTS.md between the start folder and the root hides every CLAUDE.md there.
    if opencode.is_used(machine, root) and not any(up.has(_AGENTS) for up in chain):
        for up in chain:
            if up.root and _has_own_text(up, "CLAUDE.md"):
                yield "opencode", up.root / "CLAUDE.md"


def _has_own_text(source: Source, name: str) -> bool:
    found = markdown.blocks(frontmatter.split(source.head(name)).body)
    prose = (block.text for block in found if block.kind not in ("comment", "heading"))
    return any(not word.startswith("@") for text in prose for word in text.split())
