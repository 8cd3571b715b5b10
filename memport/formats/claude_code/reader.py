"""Recognising and reading an auto memory folder."""

from memport.contract import LedgerPlace
from memport.contract.target import entries_of
from memport.layouts.folder import INDEX, topic_files
from memport.layouts.folder.reader import TopicFolder
from memport.notices import Code
from memport.sources import Reader, Reading, Source
from memport.text import frontmatter

NAME = "claude-code"
_FILES_TRIED = 20


def folder_in(source: Source) -> str:
    """A folder under `projects/` holds transcripts, and the store in `memory/`."""
    children = [] if source.named_file else source.children()
    return "memory/" if "memory/" in children and not _is_store(source, "") else ""


def detect(source: Source) -> bool:
    if source.named_file:
        return source.named_file == INDEX or _is_topic_file(source, source.named_file)
    return _is_store(source, "") or _is_store(source, "memory/")


def _is_store(source: Source, folder: str) -> bool:
    files = [name for name in source.children(folder) if name.lower().endswith(".md")]
    return any(name.lower() == INDEX.lower() for name in files) or any(
        _is_topic_file(source, folder + name) for name in files[:_FILES_TRIED]
    )


def _is_topic_file(source: Source, name: str) -> bool:
    fields = topic_files.fields_of(frontmatter.split(source.head(name)))
    is_typed = (
        "type" in fields if source.named_file else topic_files.kind_of(fields, "") is not None
    )
    return is_typed and ("name" in fields or "description" in fields)


def store_in(source: Source) -> Source:
    folder = folder_in(source)
    return source.inside(folder) if folder else source


def read_folder(reader: Reader) -> TopicFolder:
    source = reader.source
    topic_folder = TopicFolder(reader, folder_in(source), NAME)
    if source.named_file:
        topic_folder.read_file(source.named_file)
    else:
        topic_folder.read_all()
    return topic_folder


def read(source: Source) -> Reading:
    reader = Reader(source)
    topic_folder = read_folder(reader)
    if source.has(topic_folder.folder + INDEX):
        for name in topic_folder.unlisted:
            reader.note(Code.UNLISTED, "not in the index, and read all the same", name)
    return reader.finish(
        entries_of(topic_folder.located), ledgers=[LedgerPlace(topic_folder.folder)]
    )


def files(source: Source) -> list[str]:
    """Return every file of a store, apart from transcripts."""
    return [name for name in Reader(source).names(folder_in(source)) if not name.endswith(".jsonl")]
