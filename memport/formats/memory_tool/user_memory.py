"""VS Code loads the top-level files of the user's memory, and cuts them at 200 lines in all."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memport.contract import Code, Edit, Entry, Located, Notice, Source, Stage, Workspace
from memport.layouts.folder import topic_files
from memport.layouts.folder.planning import PlannedFile, Planner

LINES = 200
MORE = "more/"  # What does not fit goes here, where the model can open it.
POINTER = "more-memories.md"
POINTER_TEXT = f"More memories are in /memories/{MORE}. View that folder before you start work."
_LINES_TO_FILL = 160  # The rest is left for what Copilot goes on to learn.
_AROUND_A_FILE = 2  # These are the heading with its name, and the line after its last line end.


def lines_by_file(source: Source) -> dict[str, int]:
    names = (name for name in source.children() if name[0] != "." and name[-1] != "/")
    return {name: source.data(name).count(b"\n") + _AROUND_A_FILE for name in names}


def lines_of(workspace: Workspace) -> int:
    """Return the lines at the top level, with the edits that are planned so far."""
    return sum(
        bytes(workspace.draft(name, Stage.FILE)).count(b"\n") + _AROUND_A_FILE
        for name in lines_by_file(workspace.source)
    )


def is_pointer(source: Source, name: str) -> bool:
    return name == POINTER and source.head(name).strip() == POINTER_TEXT


def findings(source: Source) -> Iterator[Notice]:
    used = 0
    for name, lines in lines_by_file(source).items():
        # The empty line after a file's last line end may be cut.
        if used + lines - source.data(name).endswith(b"\n") > LINES:
            message = f"VS Code loads {LINES} lines of all these files together, and not the rest"
            fix = "shorten the files, or move some to a subfolder and name it in one that loads"
            yield Notice(Code.PAST_THE_CUT, message, name, max(LINES - used, 1), fix)
        used += lines


class Room:
    """The lines that are left at the top level, as one edit uses them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lines_before = sum(lines_by_file(workspace.source).values())
        self._has_pointer = is_pointer(workspace.source, POINTER)

    def moving_what_outgrows_it(self, edit: Edit, planner: Planner) -> Edit:
        """Return an edit in which an update that is too long for its place gets a new one."""
        left, moving = _LINES_TO_FILL - self._lines_before, {}
        for old, new in edit.replace.items():
            growth = 0 if "/" in old.file else self._growth(old, new, planner)
            if growth > max(left, 0):
                moving[old] = new
            else:
                left -= growth
        return replace(
            edit,
            add=[*moving.values(), *edit.add],
            replace={old: new for old, new in edit.replace.items() if old not in moving},
            remove=[*edit.remove, *moving],
        )

    def _growth(self, old: Located, new: Entry, planner: Planner) -> int:
        if old.end is not None:
            return topic_files.fact(new).count("\n") - topic_files.fact(old.entry).count("\n")
        now, then = (planner.content_of(PlannedFile([one], old.file)) for one in (old.entry, new))
        if not self._workspace.source.text(old.file).startswith("---"):
            now = self._workspace.source.data(old.file)  # It is about to get a header.
        return then.count(b"\n") - now.count(b"\n")

    def share_out(
        self, files: Sequence[PlannedFile], planner: Planner, used: int
    ) -> list[PlannedFile]:
        """Keep at the top what fits there, instructions first, and move the rest to the subfolder.

        `used` is the number of lines at the top without these files.
        """
        placed = []
        for planned in sorted(files, key=lambda one: one.entries[0].kind != "instruction"):
            if "/" in planned.file:
                placed.append(planned)
                continue
            fitting = _fitting(planned, planner, _LINES_TO_FILL - used)
            if fitting.entries:
                used += _cost(fitting, planner)
                placed.append(fitting)
            if rest := planned.entries[len(fitting.entries) :]:
                name = planner.take_name(MORE + posixpath.splitext(planned.file)[0])
                placed.append(planned._replace(entries=rest, file=name, is_listed=False))
        if self._has_pointer or (
            used + _AROUND_A_FILE <= LINES and not self._workspace.has(POINTER)
        ):
            return placed
        return [planned for planned in placed if "/" not in planned.file]

    def point_to_the_rest(self, files: Sequence[PlannedFile]) -> None:
        if any("/" in planned.file for planned in files) and not self._has_pointer:
            self._workspace.write(POINTER, POINTER_TEXT.encode(), Stage.INDEX)
        elif self._has_pointer and not self._workspace.source.children(MORE):
            self._workspace.remove(POINTER)


def _cost(planned: PlannedFile, planner: Planner) -> int:
    """Return the lines of a new file. Entries that join a file need no more than that."""
    lines = planner.content_of(planned).count(b"\n")
    if planned.is_listed and not planned.is_document:
        return topic_files.list_of(planned.entries).count("\n") + 1
    return lines + _AROUND_A_FILE


def _fitting(planned: PlannedFile, planner: Planner, room: int) -> PlannedFile:
    """Return a file with as many of its first entries as fit. A document stays together."""
    for count in range(min(len(planned.entries), room), 0, -1):
        part = planned._replace(entries=planned.entries[:count])
        is_whole = count == len(planned.entries) or not planned.is_document
        if is_whole and _cost(part, planner) <= room:
            return part
    return planned._replace(entries=[])
