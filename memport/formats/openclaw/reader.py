"""Reading an OpenClaw workspace: its two loaded files, its daily notes and its other notes."""

import posixpath
from dataclasses import replace

from memport.contract import Access, Code, Entry, Located, Machine, Origin, Reader, Source
from memport.formats.openclaw import markup
from memport.layouts.block.marked import Style
from memport.layouts.block.reader import FileContext, InstructionReader, Syntax
from memport.layouts.folder.reader import TopicFolder
from memport.machine.openclaw import DAILY, MEMORY, NOTES, USER, people_files
from memport.text import kinds, mentions, outline
from memport.text.markdown import Block

NAME = "openclaw"
SIDE = f"{NOTES}imports/memport/"
DREAM_REPORTS = f"{NOTES}dreaming/"
_STYLE = Style(
    NAME,
    had_backslashes=False,
    title="Imported memory",
    preface="",
    usual_kind="project",
    without_marks=markup.without_marks,
)
_SYNTAX = Syntax(_STYLE, mentions.no_imports)


def markdown_files(reader: Reader) -> list[str]:
    """Return the files of a workspace that may hold memory."""
    source = reader.source
    if source.named_file:
        return [source.named_file]
    notes = (name for name in reader.names(NOTES) if "/." not in name and name.endswith(".md"))
    return [*filter(source.has, [USER, MEMORY]), *people_files(source), *notes]


class WorkspaceReader(InstructionReader):
    """Each list item or paragraph of OpenClaw's own is a fact, since that is how it keeps them."""

    def __init__(self, source: Source, machine: Machine) -> None:
        super().__init__(Reader(source.but(user_level=True)), _SYNTAX, machine)
        self._notes = TopicFolder(self.reader, NOTES, NAME)
        names = markdown_files(self.reader)
        for name in (name for name in names if not name.startswith(NOTES)):
            self.read(name, FileContext(SIDE, may_lose_markers=name == MEMORY))
        self.host = self.read_so_far.get(MEMORY) or self.blank(MEMORY, SIDE)
        # An index comes before the notes that it lists.
        for name in sorted(names, key=lambda name: not name.endswith(f"/{MEMORY}")):
            if name.startswith(NOTES) and not self.reader.has_read(name):
                self._read_below_notes(name)

    def _read_below_notes(self, name: str) -> None:
        if name.startswith(SIDE):
            self._read_note(self.host.topic_folder, name)
        elif name.startswith(DREAM_REPORTS):
            self.reader.note(Code.NOT_MEMORY, "generated, so it was not read", DREAM_REPORTS)
        elif markup.is_transcript(self.source.head(name)) and not self.source.keep_skipped:
            self.reader.note(Code.NOT_MEMORY, "a chat's transcript, so it was not read", name)
        elif DAILY.fullmatch(posixpath.basename(name)):
            self.read(name, FileContext(SIDE))
        else:
            self._read_note(self._notes, name)

    def _read_note(self, folder: TopicFolder, name: str) -> None:
        known = len(folder.located)
        folder.read_file(name)
        folder.located[known:] = [
            replace(one, entry=one.entry.but(scope="user")) for one in folder.located[known:]
        ]
        self.located += folder.located[known:]

    def read_prose(
        self,
        name: str,
        lines: list[str],
        found: list[Block],
        context: FileContext,
        chain: tuple[str, ...],
    ) -> None:
        daily = DAILY.fullmatch(posixpath.basename(name))
        marked = dict(markup.memories(self.reader, name, found))
        details = {block.start: one for block, one in marked.items()}
        blocks = list(marked) if daily else outline.without_title(self.reader, name, list(marked))
        person = ("people", name.split("/")[1]) if name.startswith("users/") else ()
        # A block with markup of its own is not joined to its neighbours, which may have other.
        for headings, block in outline.facts(
            self.reader, name, blocks, lambda one: any(details[one.start])
        ):
            saved, more = details[block.start]
            topic = tuple(
                one for one in (*headings, *more) if not markup.PLAIN_HEADING.fullmatch(one)
            )
            entry = Entry(
                block.text,
                kinds.decide(block.text, topic, "profile" if name.endswith(USER) else "project"),
                topic=person + topic,
                scope="user",
                saved=saved or (daily[1] if daily else None),
                origin=Origin(NAME, name, block.start + 1),
            )
            # Lines that hold more than the entry's text must stay, unless that is an item's own.
            spelled = "\n".join(lines[block.start : block.end])
            is_all = block.kind != "statement" and not markup.is_in(spelled)
            is_item = block.kind == "item" and spelled.count(block.text) == 1
            access = Access.FREE if is_all or is_item else Access.NEVER
            self.located.append(Located(entry, name, block.start, block.end, access))
