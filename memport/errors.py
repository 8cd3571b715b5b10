"""The errors that memport raises. Each names the place, the cause and the next step."""

from memport.secrets import mask


class MemportError(Exception):
    """The base of every error below. Its message never holds a secret."""

    def __init__(self, message: str) -> None:
        super().__init__(mask(message))


class UsageError(MemportError):
    """The options make no sense, alone or together."""


class SourceError(MemportError):
    """A source is missing, damaged, past a limit or of no known format."""


class NoMemoryError(SourceError):
    """A source is readable but holds no memory. The message says what to fetch."""


class TargetError(MemportError):
    """A destination cannot be found or added to safely. Nothing was written."""


class WriteError(MemportError):
    """A write or an undo failed, or was refused because a file had changed."""
