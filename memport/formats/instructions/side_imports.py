"""Importing a block's side files, for a client that cannot be relied on to open them.

Gemini CLI opens no file that git ignores, and none outside the folder that it was started in. It
does follow imports there, so the block's last pointer imports a list, which imports each side file.
"""

import os
import posixpath
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memport.contract import Code, Edit, Notice, Reader, Source, Stage, Workspace
from memport.formats.instructions import imports
from memport.formats.instructions.syntax import IMPORT_LABEL
from memport.formats.instructions.writer import InstructionFile
from memport.layouts.block.reader import PRIVATE_FOLDER, Document, FileContext, InstructionReader
from memport.machine import gemini
from memport.text import conditions

_LIST = ".imports-"
_MOST_BYTES = 256 * 1024  # All that is imported is sent with every prompt.
_OTHER_CLIENTS_FILES = ("AGENTS.md", "CLAUDE.md")
_TITLE = "# Side files\n\nmemport keeps this list, so that Gemini CLI loads them.\n\n"
_IMPORT_RULES = (imports.gemini_imports, imports.claude_imports, imports.copilot_imports)


class _Imports(NamedTuple):
    """What one file with a block should have."""

    line: str
    lists: dict[str, bytes | None]  # Each place that the list may have, with what belongs there.
    left_out: list[Notice]


def _imports_of(source: Source, name: str, document: Document) -> _Imports:
    files = list(dict.fromkeys(located.file for located in document.topic_folder.located))
    public = document.topic_folder.folder.removesuffix(PRIVATE_FOLDER)
    private = public + PRIVATE_FOLDER
    folder = private if any(file.startswith(private) for file in files) else public
    conditional = {one.file for one in document.topic_folder.located if conditions.of(one.entry)}
    lines, left_out, size = [], [], 0
    for file in files:
        path = posixpath.relpath(file, folder)
        if notice := _why_not(source, file, path, has_condition=file in conditional):
            left_out.append(notice)
        elif (size := size + len(source.data(file))) <= _MOST_BYTES:
            lines.append(f"- @./{path}\n")
    if size > _MOST_BYTES:
        message = f"Gemini CLI may not be able to open these, and only {_MOST_BYTES >> 10} KiB load"
        left_out.append(Notice(Code.PAST_THE_CUT, message, folder, fix="remove some entries"))
    list_name = _LIST + posixpath.basename(name)
    lists: dict[str, bytes | None] = {public + list_name: None, private + list_name: None}
    if not lines:
        return _Imports("", lists, left_out)
    lists[folder + list_name] = "".join([_TITLE, *lines]).encode()
    path = posixpath.relpath(folder + list_name, posixpath.dirname(name) or ".")
    return _Imports(f"- {IMPORT_LABEL}@./{path}\n", lists, left_out)


def _why_not(source: Source, file: str, path: str, *, has_condition: bool) -> Notice | None:
    """An imported file's own imports are followed, so an entry could send any file along."""
    text = source.text(file)
    if has_condition:
        cause, fix = "it is not always on", "start at the project's root, or paste it when needed"
    elif path.split() != [path]:
        cause, fix = "its name has a space", "rename the note in its source"
    elif found := [one for rule in _IMPORT_RULES for one in rule(text)]:
        cause, fix = f"@{found[0]} would be an import too", "put that word in backticks"
    else:
        return None
    message = f"Gemini CLI may not be able to open it, and it is not imported, since {cause}"
    return Notice(Code.NOT_LOADED, message, file, fix=fix).masked()


def _hosts(documents: InstructionReader) -> Iterator[tuple[str, Document]]:
    """Yield the files with a block. Another client's is left out, as that opens side files."""
    root = documents.source.root
    for name, document in documents.read_so_far.items():
        real_name = os.path.basename(os.path.realpath(root / name) if root else name)
        is_ours = real_name not in _OTHER_CLIENTS_FILES and name not in documents.detached
        if document.block.span and is_ours:
            yield name, document


def _import_lines(source: Source, name: str, document: Document) -> dict[int, str]:
    lines = source.text(name).split("\n")
    span = range(*document.block.span or (0, 0))
    return {n: f"- {lines[n][2:]}\n" for n in span if lines[n].startswith(f"{IMPORT_LABEL}@", 2)}


def _is_stale(source: Source, name: str, document: Document, wanted: _Imports) -> bool:
    if "".join(_import_lines(source, name, document).values()) != wanted.line:
        return True
    return any(
        (source.text(file).encode() if source.has(file) else None) != data
        for file, data in wanted.lists.items()
    )


def update(documents: InstructionReader, workspace: Workspace) -> None:
    """Bring the import line and the list of each block up to date with its side files."""
    source = documents.source
    for name, document in _hosts(documents):
        wanted = _imports_of(source, name, document)
        if not _is_stale(source, name, document, wanted):
            continue
        for file, data in wanted.lists.items():
            workspace.write(file, data, Stage.FILE if data else Stage.REMOVAL)
        draft, lines = workspace.draft(name), source.text(name).split("\n")
        for number in _import_lines(source, name, document):
            draft.replace(number, number + 1, "")
        if wanted.line:
            pointers = document.topic_folder.pointers.values()
            end = max(pointer.block.end for pointer in pointers if pointer.host == name)
            draft.replace(end - 1, end, f"{lines[end - 1]}\n{wanted.line}")
    workspace.save_drafts()


def findings(documents: InstructionReader) -> Iterator[Notice]:
    source = documents.source
    for name, document in _hosts(documents):
        wanted = _imports_of(source, name, document)
        if wanted.left_out and _is_out_of_reach(documents, wanted.left_out[0].file or ""):
            yield from wanted.left_out
        path = wanted.line.partition("@")[2].strip()
        if _is_stale(source, name, document, wanted):
            message = "the imports of its side files are missing or out of date"
            yield Notice(Code.NOT_LOADED, message, name, fix="run `memport check --fix`")
        elif path and path not in imports.gemini_imports(source.text(name)):
            message = "Gemini CLI takes the import of the side files for code"
            yield Notice(Code.NOT_LOADED, message, name, fix="close the lone backtick before it")


def _is_out_of_reach(documents: InstructionReader, side_file: str) -> bool:
    """Whether a pointer alone is known to fail on this machine."""
    source, machine = documents.source, documents.machine
    if source.user_level or source.root is None:
        return source.user_level
    root = machine.real(source.root)
    starts = [str(machine.working_folder), *gemini.memory_folders(machine).values()]
    is_started_below = any(root in machine.real(start).parents for start in starts)
    return is_started_below or bool(machine.git.ignored([root / side_file]))


def lists_in(source: Source, side_folders: Iterable[str]) -> list[str]:
    return [
        folder + name
        for folder in side_folders
        for name in source.children(folder)
        if name.startswith(_LIST)
    ]


class ImportingFile(InstructionFile):
    """An instruction file whose block imports its side files."""

    def _hosts_alone(self) -> InstructionReader:
        """Read the host and the nested files as they are now, and nothing that they import."""
        reader = Reader(self.source)
        documents = InstructionReader(reader, self.documents.syntax, self.machine)
        if self.source.has(self.host):
            documents.read(self.host, FileContext(self.side_folder, has_imports=False))
        for name, context in self.dialect.loaded_files(reader, self.machine):
            if self.is_standard and self._folder_of(name):
                documents.read(name, context._replace(has_imports=False))
        return documents

    def needs_mending(self) -> bool:
        return super().needs_mending() or any(
            _is_stale(self.source, name, document, _imports_of(self.source, name, document))
            for name, document in _hosts(self.documents)
            if name == self.host or self._folder_of(name)
        )

    def render(self, edit: Edit) -> None:
        # The import is no pointer, so it must not keep the heading of the pointers in the block.
        for document in self.documents.read_so_far.values():
            for piece in document.block.pointers:
                if piece.text.startswith(f"{IMPORT_LABEL}@", 2):
                    piece.text = ""
        super().render(edit)
        update(self._hosts_alone(), self.workspace)

    def advice(self) -> list[Notice]:
        return super().advice() + [one.as_advice() for one in findings(self.documents)]
