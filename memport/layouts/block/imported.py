"""This module finds the files that an instruction file imports with `@path`."""

import posixpath
from collections.abc import Container

from memport.machine import Machine, path_from
from memport.notices import Code
from memport.sources import Reader
from memport.sources.tree import is_on_a_drive, is_outside
from memport.text.markdown import Block
from memport.text.mentions import ImportRule

_SAVED_APART = ""  # This stands for an import that a snapshot holds as a source of its own.
_NOT_IMPORTED = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".zip")


class ImportedFiles:
    """Resolves the imports of one source, and reports those that cannot be followed."""

    def __init__(
        self, reader: Reader, machine: Machine, rule: ImportRule, depth: int, read: Container[str]
    ) -> None:
        """The client follows `depth` imports in a row. `read` are the files read so far."""
        self.reader, self.source, self.machine = reader, reader.source, machine
        self._rule, self._depth, self._read = rule, depth, read
        self.detached: set[str] = set()  # These are reached by a path from outside the source.

    def files_in(self, name: str, block: Block, chain: tuple[str, ...]) -> list[str]:
        """Return the files that a block imports. `chain` holds those that led to its own."""
        if "@" not in block.text or block.kind in ("code", "html"):
            return []
        files = []
        for path in self._rule(f"- {block.text}" if block.kind == "item" else block.text):
            file = self._resolve(posixpath.dirname(name), path)
            if file is None and posixpath.basename(path) in self.source.files_saved_apart:
                files.append(_SAVED_APART)
            elif file is None:
                if "." in path or "/" in path:  # Anything else is likelier a person's handle.
                    self._note_import(f"@{path} is no file within this source", name, block)
            elif file in chain:
                self._note_import(
                    f"@{path} leads back to a file that imports this one", name, block
                )
                files.append(file)
            elif len(chain) > self._depth:
                self._note_import(f"@{path} is past the client's {self._depth} hops", name, block)
            else:
                files.append(file)
                is_detached = _is_absolute(path) or is_outside(file) or name in self.detached
                if is_detached and file not in self._read:
                    self.detached.add(file)
        return files

    def _note_import(self, cause: str, name: str, block: Block) -> None:
        self.reader.note(Code.IMPORT, f"{cause}, so it was not followed", name, block.start + 1)

    def _resolve(self, folder: str, path: str) -> str | None:
        if _is_absolute(path):
            if not (self.source.is_live and self.source.root):
                return None
            folder, path = "", path_from(self.source.root, self.machine.expand_home(path))
        file = posixpath.normpath(posixpath.join(folder, path))
        return file if self.source.has(file) and not file.lower().endswith(_NOT_IMPORTED) else None


def _is_absolute(path: str) -> bool:
    return path.startswith(("/", "~/")) or is_on_a_drive(path)


def is_private(file: str) -> bool:
    """An import may pull in what was never meant for the repository."""
    return is_outside(file) or posixpath.basename(file).startswith(".") or ".local." in file


def only_imports(block: Block, files: list[str]) -> bool:
    words = block.text.replace("\\ ", "_").split() if files else []
    return 0 < len(words) == len(files) and all(word.startswith("@") for word in words)
