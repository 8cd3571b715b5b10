"""A draft is the memory that a move will hand over. Its sources are never changed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from memport.app.memory import Memory, gather
from memport.app.move.intake import Intake
from memport.app.privacy import sensitive
from memport.errors import UsageError
from memport.model import KINDS, Entry, normalise
from memport.secrets import MASK
from memport.secrets.refill import refilled
from memport.text.gist import gist
from memport.text.sensitive import Sensitivity

CAPTIONS = ("title", "hook", "description")
_SECRET_LOST = (
    f"memport could no longer tell which secret {MASK} stands for. "
    "Keep the words before it as they were, or delete it."
)


@dataclass(frozen=True)
class Item:
    """An entry of a draft, or a skipped line that may become one."""

    id: int
    as_read: Entry
    entry: Entry  # This has the person's corrections. Neither is masked.
    is_ticked: bool = True
    skip_reason: str | None = None

    @cached_property
    def sensitivity(self) -> Sensitivity | None:
        return sensitive(self.entry)


class Draft:
    def __init__(self) -> None:
        self.intakes: dict[int, Intake] = {}
        self.items: dict[int, Item] = {}
        self.version = 0  # It grows with each change.
        self._item_ids: dict[int, list[int]] = {}  # These are by the id of their intake.
        self._ids = count(1)

    def add(self, intake: Intake) -> bool:
        """Add a source. Return False if the very same one is there already."""
        if any(_is_same(intake, other) for other in self.intakes.values()):
            return False
        self._gathered([*self.intakes.values(), intake])  # This refuses too many entries.
        items = [Item(next(self._ids), entry, entry) for entry in intake.memory.entries]
        items += [Item(next(self._ids), one, one, False, reason) for one, reason in intake.skipped]
        id = next(self._ids)
        self._item_ids[id] = [item.id for item in items]
        self.items = self.items | {item.id: item for item in items}
        self.intakes = self.intakes | {id: intake}
        self.version += 1
        self._name_projects()
        return True

    def remove(self, intake_id: int) -> None:
        gone = set(self._item_ids.pop(intake_id, ()))
        self.intakes = {id: one for id, one in self.intakes.items() if id != intake_id}
        self.items = {id: one for id, one in self.items.items() if id not in gone}
        self.version += 1

    def tick(self, ids: Iterable[int], is_ticked: bool) -> None:
        for item in [self._item(id) for id in ids]:
            self._put(replace(item, is_ticked=is_ticked))

    def correct(self, id: int, wording: Mapping[str, str], kind: str) -> Item:
        """Change an item's kind, and its text and captions, which are edits of the masked ones."""
        item = self._item(id)
        entry, changes = item.entry, dict[str, str | None]()
        for field in ("text", *CAPTIONS):
            old = getattr(entry, field)
            if field in wording and old:
                changes[field] = _edited(old, wording[field], is_one_line=field != "text")
            elif old == entry.text:  # A caption that only repeats the text follows it.
                changes[field] = changes.get("text", old)
        if not changes.get("text", entry.text):
            raise UsageError("The text is empty. To leave the entry out, untick it.")
        if kind not in KINDS:
            raise UsageError("There is no such kind of entry.")
        return self._put(replace(item, entry=entry.but(**changes, kind=kind)))

    def revert(self, id: int) -> Item:
        item = self._item(id)
        return self._put(replace(item, entry=item.as_read))

    @property
    def ticked(self) -> list[Entry]:
        return [item.entry for item in self.items.values() if item.is_ticked]

    def memory(self) -> Memory:
        """Return what is ticked, as it was corrected."""
        return Memory(self.ticked, (), self._gathered(self.intakes.values()).sources)

    def clusters(self) -> list[list[Item]]:
        """Return the items in the order of their sources, with those that say the same together."""
        alike: dict[object, list[Item]] = defaultdict(list)
        for item in list(self.items.values()):
            entry = item.entry
            key = gist(entry.text), entry.project_key, entry.paths, entry.subject
            alike[key if item.skip_reason is None else item.id].append(item)
        return list(alike.values())

    def _item(self, id: int) -> Item:
        if id not in self.items:
            raise UsageError("That entry is no longer in this move. Reload the page.")
        return self.items[id]

    def _put(self, item: Item) -> Item:
        self.items[item.id] = item
        self.version += 1
        return item

    def _name_projects(self) -> None:
        """One file of an export may have the titles of the projects in another."""
        named = {entry.provenance: entry for entry in self._gathered(self.intakes.values()).entries}
        for item in list(self.items.values()):
            new = named.get(item.as_read.provenance, item.as_read)
            if new.project != item.as_read.project:
                self._put(replace(item, as_read=new, entry=item.entry.but(project=new.project)))

    @staticmethod
    def _gathered(intakes: Iterable[Intake]) -> Memory:
        return gather([source for intake in intakes for source in intake.memory.sources])


def _is_same(one: Intake, other: Intake) -> bool:
    if one.store or other.store:
        return one.store == other.store
    return one.memory.entries == other.memory.entries and one.skipped == other.skipped


def _edited(old: str, typed: str, *, is_one_line: bool) -> str | None:
    """Return what was typed, with the secrets that its masks stand for."""
    typed = normalise(typed.encode(errors="replace").decode())
    typed = " ".join(typed.split()) if is_one_line else typed
    whole = refilled(normalise(old), typed)
    if whole is None:
        raise UsageError(_SECRET_LOST)
    return old if whole == normalise(old) else whole or None
