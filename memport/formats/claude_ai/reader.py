"""This module chooses how a source from Claude.ai is read: as an export, files or a reply."""

from memport.contract import Reader, Reading, Source
from memport.formats.claude_ai import account, files, signs
from memport.formats.claude_ai.files import File
from memport.model import Origin
from memport.notices import Code
from memport.text import chat, documents, saved_reply


def read(source: Source) -> Reading:
    if signs.is_account_export(source):
        return account.read(source)
    reader = Reader(source)
    if source.named_file:
        return _read_file(reader, source.named_file)
    return reader.finish(files.read(reader, _folder_files(reader), {}))


def _read_file(reader: Reader, name: str) -> Reading:
    """Read one memory file, a reply that writes the files out, or any other text."""
    document, origin = documents.read(reader, name), Origin(signs.NAME, name)
    if signs.is_memory_file(document.text):
        folder = f"{reader.source.folder_name}/"
        path = folder + name if folder in signs.FOLDERS else name
        return reader.finish(files.read(reader, [File(path, document.text, name)], {}))
    embedded = saved_reply.embedded_json(document.text)
    if embedded and signs.holds_memories(embedded.json):
        data = reader.parse_json(embedded.json, name, embedded.line)
        entries, titles = account.read_memories(reader, name, data, {})
        entries += chat.read_around(reader, origin, embedded.outside)
        return reader.finish(entries, holds_chats=True, project_names=titles)
    found, outside = files.split_dump(name, document.text)
    if not found:
        return reader.finish(saved_reply.read_document(reader, origin, document))
    return reader.finish(files.read(reader, found, {}) + chat.read_around(reader, origin, outside))


def _folder_files(reader: Reader) -> list[File]:
    found = []
    for name in sorted(reader.names(), key=lambda name: name.count("/")):
        if not name.lower().endswith(".md"):
            reader.note(Code.NOT_MEMORY, "not a Markdown file, so it was not read", name)
        elif (text := reader.try_text(name)) is not None:
            found.append(File(name, text, name))
    return found
