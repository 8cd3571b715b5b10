"""Two formats may write to one block or one folder, each with a ledger of its own.

`codex` and the user's `agents-md` always do, and others do through a link, an import or `-o`.
"""

from collections.abc import Collection, Iterator

from memport import formats
from memport.contract import LedgerPlace, Machine, Source, Workspace
from memport.contract.changes import Changes
from memport.sources.ledgers import LEDGER_FOLDER, Neighbour


def neighbours_of(
    source: Source, own: Collection[LedgerPlace], block_files: Collection[str], machine: Machine
) -> list[Neighbour]:
    """Return the ledgers, apart from a store's `own`, that are about its blocks or its folder."""
    possible = [*_in_the_folder(source, own), *_of_blocks(source, own, block_files, machine)]
    return [one for one in possible if one.place.files(one.source)]


def _in_the_folder(source: Source, own: Collection[LedgerPlace]) -> Iterator[Neighbour]:
    """A folder's ledger has its format's name as its key. Only Claude Code's has none."""
    keys = {name: name for name in formats.BUILT_IN} | {"claude-code": ""}
    for mine in own:
        if mine.key in keys.values() and source.children(mine.folder + LEDGER_FOLDER):
            others = {name: mine._replace(key=key) for name, key in keys.items() if key != mine.key}
            yield from (Neighbour(name, source, place) for name, place in others.items())


def _of_blocks(
    source: Source, own: Collection[LedgerPlace], block_files: Collection[str], machine: Machine
) -> Iterator[Neighbour]:
    folder = source.root
    if folder is None or source.is_snapshot or not block_files:
        return
    changes = source.tree.changes if isinstance(source.tree, Workspace) else Changes()
    seen = {machine.real(folder / place.prefix) for place in own}
    for file in dict.fromkeys(machine.real(folder / name) for name in block_files):
        for name in formats.WITH_A_BLOCK:
            for root, place in formats.named(name, "read").block_ledgers(file, folder, machine):
                if (path := machine.real(root / place.prefix)) not in seen and not root.is_file():
                    seen.add(path)
                    yield Neighbour(name, Workspace(root, changes).source, place)
