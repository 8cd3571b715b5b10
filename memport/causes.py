"""Some messages advise an option or a command, which is no help to someone who uses the app.

Such a message carries its cause, by which `web/cause_words.py` chooses other words for it.
"""

from enum import Enum, auto

from memport.secrets import mask


class Cause(Enum):
    # Why an entry is not simply added.
    IN_GIT = auto()
    STORE_IN_GIT = auto()
    OTHER_PROJECT = auto()
    PROJECT_ELSEWHERE = auto()
    NO_STORE_FOR_ALL = auto()
    SHARED_STORE = auto()
    STORE_MISSING = auto()
    TURNED_DOWN = auto()
    ERASED = auto()
    DELETED_THERE = auto()
    EDITED_THERE = auto()
    OUTDATED = auto()
    LEFTOVER = auto()
    EMPTIED = auto()
    CONTESTED = auto()
    DIFFERS = auto()
    RESTORED_BESIDE = auto()
    RECAPTIONED = auto()
    REPEAT = auto()

    # What is wrong with a source, or worth knowing about it.
    NO_MEMORY = auto()
    ONLY_CHATS = auto()
    FROM_CHATS = auto()
    UNKNOWN_FORMAT = auto()
    ENCODING = auto()

    # What is wrong with a write, or worth knowing after it.
    MEND_FIRST = auto()
    TOO_LONG = auto()
    FORGOTTEN_ELSEWHERE = auto()
    PLAIN = auto()  # The subject says all that can be said without the command line.

    def worded(self, message: str, subject: str = "") -> "Worded":
        """Return the message with this cause. `subject` is the part that any wording needs."""
        worded = Worded(message)
        worded.cause, worded.subject = self, subject
        return worded


class Worded(str):
    """A message for the command line, which knows its cause."""

    cause: Cause
    subject: str

    def __str__(self) -> "Worded":
        return self  # So `str(error)` still knows the cause.


def cause_of(message: str | None) -> Cause | None:
    return message.cause if isinstance(message, Worded) else None


def with_advice(statement: str, advice: str) -> str:
    """Return a statement and the advice after it, as one message with the advice's cause."""
    message = f"{statement}. {advice}".rstrip()
    return advice.cause.worded(message, statement) if isinstance(advice, Worded) else message


def masked(message: str) -> str:
    """Return a message without its secrets, and with its cause."""
    if isinstance(message, Worded):
        return message.cause.worded(mask(message), mask(message.subject))
    return mask(message)


def advising(statement: str, advice: str) -> str:
    """Return a statement with advice that only someone at the command line can follow."""
    return with_advice(statement, Cause.PLAIN.worded(advice))
