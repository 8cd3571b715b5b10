"""Recognising and reading an auto memory folder."""

from memport.contract.target import entries_of
from memport.layouts.folder import topic_files
from memport.layouts.folder.reader import INDEX, Shelf
from memport.model import Entry
from memport.sources import Source
from memport.text import frontmatter

NAME = "claude-code"
_FILES_TRIED = 20


def folder_in(source: Source) -> str:
    """A folder under `projects/` holds transcripts, and the store in `memory/`."""
    children = [] if source.focus else source.children()
    return "memory/" if "memory/" in children and not _is_store(source, "") else ""


def detect(source: Source) -> bool:
    if source.focus:
        return source.focus == INDEX or _is_topic_file(source, source.focus)
    return _is_store(source, "") or _is_store(source, "memory/")


def _is_store(source: Source, folder: str) -> bool:
    files = [name for name in source.children(folder) if name.lower().endswith(".md")]
    return any(name.lower() == INDEX.lower() for name in files) or any(
        _is_topic_file(source, folder + name) for name in files[:_FILES_TRIED]
    )


def _is_topic_file(source: Source, name: str) -> bool:
    fields = topic_files.fields_of(frontmatter.split(source.head(name)))
    is_typed = "type" in fields if source.focus else topic_files.kind_of(fields, "") is not None
    return is_typed and ("name" in fields or "description" in fields)


def read_shelf(source: Source) -> Shelf:
    shelf = Shelf(source, folder_in(source), NAME)
    if source.focus:
        shelf.read_file(source.focus)
    else:
        shelf.read_all()
    return shelf


def read(source: Source) -> list[Entry]:
    shelf = read_shelf(source)
    if source.has(shelf.folder + INDEX):
        for name in shelf.unlisted:
            source.note("unlisted", "not in the index, and read all the same", name)
    return entries_of(shelf.stored)


def files(source: Source) -> list[str]:
    if source.focus:
        return list(source.used)
    return [name for name in source.names(folder_in(source)) if not name.endswith(".jsonl")]
