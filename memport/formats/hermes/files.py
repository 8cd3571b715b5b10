"""The two files of a Hermes store: recognising them and reading them."""

from collections.abc import Iterator

from memport.contract import LedgerPlace, Origin, Source
from memport.layouts.separated import Separated
from memport.machine.hermes import CONFIG, FOLDER, LOCK, MEMORY, USER
from memport.model import Entry
from memport.text import kinds

NAME = "hermes"
FILES = (USER, MEMORY)
LAYOUT = Separated("§")


def folder_in(source: Source) -> str:
    """Return `memories/` if the source is a Hermes home, and "" if it is that folder."""
    is_home = not source.named_file and f"{source.folder_name}/" != FOLDER
    return FOLDER if is_home and {FOLDER, CONFIG} & set(source.children()) else ""


def detect(source: Source) -> bool:
    if source.named_file not in (None, *FILES):
        return False
    folder = folder_in(source)
    children = source.children(folder)
    if any(name + LOCK in children for name in FILES) or LedgerPlace(folder, NAME).files(source):
        return True
    own = [source.named_file] if source.named_file else [one for one in FILES if one in children]
    heads = "\n".join(source.head(folder + name) for name in own)
    has_usual_name = FOLDER in (folder, f"{source.folder_name}/")
    is_alone = all(name in FILES or not name.endswith(".md") for name in children)
    if LAYOUT.line.search(heads):
        # OpenClaw copies these files into its own, separators and all.
        is_import = "<!-- Imported from Hermes" in heads
        return not is_import and bool(source.named_file or has_usual_name or is_alone)
    return has_usual_name and is_alone and USER in own


def names_in(source: Source) -> list[str]:
    every = [source.named_file] if source.named_file else [folder_in(source) + n for n in FILES]
    return list(filter(source.has, every))


def read(name: str, text: str) -> Iterator[tuple[str, Entry]]:
    """Yield each entry of a file, with how it is spelled there."""
    for line, spelled in LAYOUT.split(text):
        entry = LAYOUT.entry_of(spelled, Origin(NAME, name, line))
        kind = kinds.decide(entry.text, (), "profile" if name.endswith(USER) else "project")
        yield spelled, entry.but(kind=kind, scope="user")
