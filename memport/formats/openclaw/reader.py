"""Reading an OpenClaw workspace: its two loaded files, its daily notes and its other notes."""

from collections.abc import Iterable

from memport.contract import Code, Machine, Source
from memport.formats.openclaw import markup
from memport.layouts.block.facts import Details, FactFile, FactReader
from memport.layouts.block.marked import Style
from memport.layouts.block.reader import FileContext
from memport.layouts.folder.reader import TopicFolder
from memport.machine import openclaw
from memport.machine.openclaw import DREAM_REPORTS, MEMORY, NOTES, SIDE, USER
from memport.text.markdown import Block

NAME = "openclaw"
_STYLE = Style(
    NAME,
    had_backslashes=False,
    title="Imported memory",
    preface="",
    usual_kind="project",
    without_marks=markup.without_marks,
)


class WorkspaceReader(FactReader):
    def __init__(self, source: Source, machine: Machine) -> None:
        super().__init__(source, _STYLE, machine)
        self._notes = TopicFolder(self.reader, NOTES, NAME)
        names = openclaw.markdown_files(self.reader)
        for name in (name for name in names if not name.startswith(NOTES)):
            self.read(name, FileContext(SIDE, may_lose_markers=name == MEMORY))
        self.host = self.read_so_far.get(MEMORY) or self.blank(MEMORY, SIDE)
        # An index comes before the notes that it lists.
        for name in sorted(names, key=lambda name: not name.endswith(f"/{MEMORY}")):
            if name.startswith(NOTES) and not self.reader.has_read(name):
                self._read_below_notes(name)
        self.join_copies()

    def _read_below_notes(self, name: str) -> None:
        if name.startswith(SIDE):
            self.read_note(self.host.topic_folder, name)
        elif name.startswith(DREAM_REPORTS):
            self.reader.note(Code.NOT_MEMORY, "generated, so it was not read", DREAM_REPORTS)
        elif markup.is_transcript(self.source.head(name)) and not self.source.keep_skipped:
            self.reader.note(Code.NOT_MEMORY, "a chat's transcript, so it was not read", name)
        elif openclaw.day_of(name):
            self.read(name, FileContext(SIDE))
        else:
            self.read_note(self._notes, name)

    def about(self, name: str) -> FactFile:
        person = ("people", name.split("/")[1]) if name.startswith("users/") else ()
        day = openclaw.day_of(name)
        return FactFile("profile" if name.endswith(USER) else "project", person, day)

    def memories(self, name: str, found: list[Block]) -> Iterable[tuple[Block, Details]]:
        return markup.memories(self.reader, name, found)

    def has_markup(self, text: str) -> bool:
        return markup.is_in(text)

    def is_topic(self, heading: str) -> bool:
        return not markup.PLAIN_HEADING.fullmatch(heading)
