"""This format reads Claude.ai's older summaries and newer memory files, however they were saved."""

from memport.contract import Machine, Reader, Reading, Source
from memport.formats.claude_ai import account, files
from memport.formats.claude_ai.files import NAME, File
from memport.layouts import paste
from memport.layouts.budget import utf8_size
from memport.layouts.folder.reader import INDEX
from memport.model import Origin
from memport.notices import Code
from memport.patterns import pattern
from memport.text import chat, documents, frontmatter, saved_reply

_FILES = {"profile.md", "preferences.md"}
_FOLDERS = {"topics/", "areas/", "people/", "projects/"}
_LEGACY = pattern(
    r"(?im)^\W{0,4}(?:work context|personal context|top of mind|purpose & context"
    r"|viewed memory edits|usermemories)\W{0,4}$"
)


def _is_memory_folder(source: Source) -> bool:
    """Whether a folder is laid out as the Export memory zip is."""
    children = (
        set() if source.named_file else {name for name in source.children() if name[0] != "."}
    )
    if not children & (_FILES | _FOLDERS):
        return False
    if source.folder_name.startswith("claude-memory") or children >= _FILES:
        return True
    if not children <= _FILES | _FOLDERS:
        return False
    inner = (
        folder + name for folder in children & _FOLDERS for name in source.children(folder)[:3]
    )
    return any(_is_memory_file(source.head(name)) for name in [*children & _FILES, *inner])


def _is_memory_file(text: str) -> bool:
    fields, body, _ = frontmatter.split(text)
    if "type" in fields or "metadata" in fields:
        return False  # These keys mark a note of Claude Code.
    return {"name", "description"} <= fields.keys() or (bool(fields) and "[stated]" in body)


def _detect(source: Source) -> bool:
    if account.detect(source) or _is_memory_folder(source):
        return True
    head = "" if source.json_head() or source.named_file == INDEX else source.head()
    if frontmatter.split(head).fields:
        return _is_memory_file(head) or len(_LEGACY.findall(head)) > 1
    is_dump = ".md" in head and files.PATH_HEADING.search(head)
    return bool(is_dump or account.holds_memories(head) or _LEGACY.search(head[:4000]))


def _read_file(reader: Reader, name: str) -> Reading:
    """Read one memory file, a reply that writes the files out, or any other text."""
    document, origin = documents.read(reader, name), Origin(NAME, name)
    if _is_memory_file(document.text):
        folder = f"{reader.source.folder_name}/"
        path = folder + name if folder in _FOLDERS else name
        return reader.finish(files.read(reader, [File(path, document.text, name)], {}))
    embedded = saved_reply.embedded_json(document.text)
    if embedded and account.holds_memories(embedded.json):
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


PRODUCT = paste.Product(
    limit=63_000,
    measure=utf8_size,
    where="Claude.ai: Settings > Memory > Start import",
    project_where="the instructions or a chat of the project {project}, not the import",
    instructions_limit=63_000,
    instructions_where="Claude.ai: Settings > Instructions (an import files no reply preferences)",
    drops="Claude's import rewords what it keeps. It is likely to drop web addresses, and facts "
    "about health, money, age, religion, politics and family.",
)


class ClaudeAi(paste.PasteFormat):
    name = NAME
    summary = "Claude.ai: exports, memory files, summaries"
    cannot_hold = "exact wording, since a model does the import"
    checked_against = "public files and parsers, no live account"
    product = PRODUCT
    prompt_advice = (
        "Paste this into a new Claude.ai chat. Better still, skip the prompt: Settings > Your "
        "Claude > Memory > Export memory gives an exact zip."
    )

    def detect(self, source: Source) -> bool:
        return _detect(source)

    def read(self, source: Source, machine: Machine) -> Reading:
        if account.detect(source):
            return account.read(source)
        reader = Reader(source)
        if source.named_file:
            return _read_file(reader, source.named_file)
        return reader.finish(files.read(reader, _folder_files(reader), {}))


FORMAT = ClaudeAi()
