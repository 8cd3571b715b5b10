"""A conflict between machines is marked in the store itself, so any command can find it."""

from collections.abc import Iterator

from memport.app.memory import SourceMemory
from memport.causes import Cause
from memport.layouts.folder.pieces import CONFLICT_MARK, CONFLICT_NAME
from memport.notices import Code, Notice
from memport.phrases import excerpt

_FIX = "delete the version that you do not want, and run `memport sync`"


def of_note(name: str) -> Notice:
    message = f"is another machine's rival of {CONFLICT_NAME.sub('', name)}"
    return Notice(Code.CONFLICT, message, name, fix=_FIX)


def of_fact(text: str, file: str | None, line: int | None = None) -> Notice:
    message = f"was edited on two machines: {excerpt(text.removesuffix(CONFLICT_MARK), 50)}"
    return Notice(Code.CONFLICT, message, file, line, _FIX)


def how_to_settle(*, has_preferred: bool) -> Notice:
    aside = " --prefer is only for conflicts between assistants." if has_preferred else ""
    return Notice(
        Code.NEXT,
        Cause.PLAIN.worded(
            f"to settle a conflict between machines, {_FIX}.{aside}",
            "Two computers have changed the same entry. Choose a version in Check-up",
        ),
    )


def findings(memory: SourceMemory) -> Iterator[Notice]:
    if not memory.format.copies_files_of(memory.format):
        return
    yield from (of_note(name) for name in memory.reading.files if CONFLICT_NAME.search(name))
    for entry in memory.reading.entries:
        if not entry.is_note and entry.text.endswith(CONFLICT_MARK):
            yield of_fact(entry.text, entry.origin.file, entry.origin.line)
