"""What keeps Claude Code from loading an auto memory folder, or all of it."""

from collections.abc import Iterator
from pathlib import Path

from memport.contract import Code, Machine, Notice, Reading, Source
from memport.formats.claude_code import reader
from memport.formats.claude_code.index import MOST_LINES, MOST_UNITS, load_of
from memport.layouts.folder import INDEX
from memport.machine import claude
from memport.phrases import excerpt
from memport.sources import open_folder
from memport.text import markdown
from memport.text.names import CLIENT_FOLDERS


def about_store(source: Source, reading: Reading) -> Iterator[Notice]:
    """Yield the index lines that are past the client's cut, and the files that no line lists."""
    store, folder = reader.store_in(source), reader.folder_in(source)
    if not store.has(INDEX) or store.named_file not in (None, INDEX):
        return  # With no index, the client lists the files itself.
    load = load_of(store)
    if load.fullness > 1:
        fix = f"shorten {INDEX} to {MOST_LINES} lines and {MOST_UNITS:,} characters"
        for block in markdown.blocks(store.text(INDEX)):
            if block.end > load.cut and block.kind not in ("heading", "comment", "rule"):
                message = f"does not load: {excerpt(block.text)}"
                yield Notice(Code.PAST_THE_CUT, message, folder + INDEX, block.start + 1, fix)
    rule = open_folder(source.project).head(claude.OVERFLOW_RULE) if source.project else ""
    for file in (one.file for one in reading.notices if one.code is Code.UNLISTED and one.file):
        name = file.removeprefix(folder)
        if not (f"/{name}" in rule or name.startswith(CLIENT_FOLDERS)):
            message, fix = "not in the index, so never shown", "run `memport check --fix`"
            yield Notice(Code.UNLISTED, message, file, fix=fix)


def about_loading(machine: Machine, folder: Path) -> Iterator[Notice]:
    """Yield what keeps a session in a folder from loading its auto memory at all."""
    if switch := claude.off_switch(machine, folder):
        place = machine.with_tilde(switch.file) if switch.file else "your environment"
        message = f"auto memory is switched off in Claude Code, by {switch.value}"
        yield Notice(Code.NOT_LOADED, message, fix=f"remove {switch.value} from {place}")
    elif backups := claude.cloud_backups(machine, folder):
        message = "cloud memory has been used here, and while it is on, local notes do not load"
        fix = f"switch it off with /memory, and then move {machine.with_tilde(backups)} elsewhere"
        yield Notice(Code.NOT_LOADED, message, fix=fix)


def about_live_store(source: Source, machine: Machine) -> Iterator[Notice]:
    """Yield the same for a store that has notes, if it is the auto memory of a project here."""
    if not (source.project and any(name.endswith(".md") for name in source.children())):
        return
    here = machine.real(machine.working_folder)
    folder = here if machine.git.project_root(here) == source.project else source.project
    if source.root == claude.memory_folder(machine, folder):
        yield from about_loading(machine, folder)


def about_project(machine: Machine, folder: Path, store: Path) -> Iterator[Notice]:
    """Yield what a user would not expect of the store that a project's folder gets."""
    yield from (finding.as_advice() for finding in about_loading(machine, folder))
    root = machine.git.main_checkout(folder)
    default = claude.default_memory_folder(machine, root, folder)
    if store != default:
        chosen = claude.chosen_folder(machine, None)
        if chosen and chosen[1] == store:
            yield Notice(Code.SHARED, f"your {chosen[0]} gives every project this one store")
    elif others := [path for path in claude.with_same_name(root) if path != str(root)]:
        message = f"Claude Code gives {others[0]} this store too. Rename one of them."
        yield Notice(Code.SHARED, message)
    own = claude.default_memory_folder(machine, machine.git.project_root(folder), folder)
    if own != default and any(own.glob("*.md")):
        message = "an older store of this worktree, no longer loaded. Convert it to take it along."
        yield Notice(Code.NOT_READ, message, str(own))
