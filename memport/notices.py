"""What a run reports beside its entries. Code acts on a notice's type, never on its wording."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

from memport import causes
from memport.secrets import mask


class Code(StrEnum):
    """What a notice is about. The values are what `--json` prints."""

    # A part of the source was not read, or was read in a way that is worth knowing.
    SKIPPED = "skipped"
    NOT_MEMORY = "not-memory"
    NOT_READ = "not-read"
    NO_MEMORY = "no-memory"
    UNREADABLE = "unreadable"
    DAMAGED = "damaged"
    INCOMPLETE = "incomplete"
    GIT_CONFLICT = "git-conflict"
    BAD_BYTES = "bad-bytes"
    SEARCH_CUT = "search-cut"
    IMPORT = "import"
    FORGET = "forget"
    REPEATS = "repeats"

    # Something in a store does not reach the assistant, or should not be there.
    DANGLING = "dangling"
    UNLISTED = "unlisted"
    PAST_THE_CUT = "past-the-cut"
    NOT_LOADED = "not-loaded"
    HIDDEN = "hidden"
    IGNORED_KEY = "ignored-key"
    SHARED = "shared"
    REPEAT = "repeat"
    SECRET = "secret"

    # A run did, or left, something that the user should know about.
    MASKED = "masked"
    SECRET_STAYS = "secret-stays"
    STALE = "stale"
    CONFLICT = "conflict"
    IN_GIT = "in-git"
    IGNORED = "ignored"
    RULES_FILE = "rules-file"
    FIELD_FULL = "field-full"
    FORGOTTEN = "forgotten"
    ERASED = "erased"
    KEPT = "kept"
    NO_MATCH = "no-match"
    WAITING = "waiting"
    AMBIGUOUS = "ambiguous"

    # The user has something to do next.
    LIKELY_DROPPED = "likely-dropped"
    STAGED = "staged"
    OUT_OF_REACH = "out-of-reach"
    NEXT = "next"
    AFTERWARDS = "afterwards"


class SkipReason(NamedTuple):
    """Why some text in a source is no memory."""

    wording: str
    # The text belongs to a chat, so a snapshot must not copy the file that holds it.
    is_conversation: bool = False


@dataclass(frozen=True)
class Notice:
    """Something that was skipped, masked, found wrong or is worth knowing."""

    code: Code
    message: str
    file: str | None = None
    line: int | None = None
    fix: str | None = None  # What the user can do about it. Every finding of `check` has one.
    skip_reason: SkipReason | None = None
    last_line: int | None = None  # It is set if a cut ends before its file does.

    def masked(self) -> "Notice":
        return replace(
            self, message=causes.masked(self.message), file=self.file and mask(self.file)
        )

    def as_advice(self) -> "Notice":
        """Return a finding for a run's report, which shows only messages, with its fix in that."""
        return Notice(self.code, f"{self.message}. To fix it, {self.fix}.", self.file)

    def as_json(self) -> dict[str, Any]:
        return {"code": self.code, "message": self.message, "file": self.file, "line": self.line}
