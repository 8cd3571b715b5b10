"""The condition of a rule that is not always on, kept in words in the entry's hook.

Every target shows a hook, so the condition travels without a field of its own, and a target that
has such rules can tell their mode from it.
"""

from typing import NamedTuple

from memport.model import Entry

_MANUAL = "Use only when the user asks for it by name"
_ON_REQUEST = "Use only when this applies: "


class Condition(NamedTuple):
    """With a description, the assistant decides when the rule applies. Without, the user does."""

    description: str | None

    @property
    def hook(self) -> str:
        return _ON_REQUEST + self.description if self.description else _MANUAL


def of(entry: Entry) -> Condition | None:
    if not (entry.hook and entry.hook.startswith("Use")):
        return None
    hook = " ".join(entry.hook.split())  # A formatter may have wrapped it.
    if hook.startswith(_ON_REQUEST):
        return Condition(hook.removeprefix(_ON_REQUEST))
    return Condition(None) if hook == _MANUAL else None
