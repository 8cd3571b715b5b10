"""The errors that memport raises. Each names the place, the cause and the next step."""

from typing import TYPE_CHECKING

from memport.causes import masked, with_advice

if TYPE_CHECKING:
    from memport.app.plan import Plan


def os_error_in_words(error: OSError) -> str:
    """Return the message for a failure of the system that no code has expected."""
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}. Put that right and try again."


class MemportError(Exception):
    """The base of every error below. Its message never holds a secret."""

    def __init__(self, message: str) -> None:
        super().__init__(masked(message))


class UsageError(MemportError):
    """The options make no sense, alone or together."""


class SourceError(MemportError):
    """A source is missing, damaged, past a limit or of no known format."""


class FileError(SourceError):
    """One file of a source cannot be read.

    The parts of the message are kept apart, so that a caller can report the same cause as a
    notice, or with other advice.
    """

    def __init__(self, place: str, cause: str, advice: str = "") -> None:
        self.place, self.cause = place, cause
        self.explanation = with_advice(cause, advice)
        super().__init__(with_advice(f"{place}: {cause}", advice))


class NoMemoryError(SourceError):
    """A source is readable but holds no memory. The message says what to fetch."""


class TargetError(MemportError):
    """A destination cannot be found or added to safely. Nothing was written."""


class WriteError(MemportError):
    """A write or an undo failed, or was refused because a file had changed."""


class PlanChangedError(WriteError):
    """An approved plan no longer fits the files. Nothing was written, and `plan` is the new one."""

    def __init__(self, plan: "Plan") -> None:
        super().__init__("A file has changed since the plan was approved. Look at the new plan.")
        self.plan = plan
