"""A plan says what a run would do. Once applied, it is also the report of what was done."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from memport.app.foreign_links import refuse_foreign_links
from memport.contract import Output
from memport.contract.changes import Change, Changes
from memport.disk.journal import Journal
from memport.machine import Machine
from memport.merge.candidate import Result
from memport.model import Origin, Outcome
from memport.notices import Notice
from memport.secrets import mask
from memport.secrets.files import masked_file

if TYPE_CHECKING:
    from memport.app.preview import FileDiff


@dataclass(frozen=True, eq=False)
class Plan:
    """What would happen to each entry and each file. Nothing is written until `apply`."""

    has_every_entry: ClassVar[bool] = True  # Each entry that was read has a result.

    title: str
    machine: Machine
    results: Sequence[Result] = ()
    changes: Sequence[Change] = ()
    notices: Sequence[Notice] = ()
    outputs: Sequence[Output] = ()  # These go to standard output.
    is_live: bool = False  # It writes to an assistant's own store, which no `dest` named.
    generation: str = ""  # The state of the journal when the plan was made.
    plan_again: Callable[[], "Plan"] | None = None
    state_changes: Sequence[Change] = ()  # These are memport's own notes, which `undo` leaves.
    # `apply` calls these under its lock.
    before_writing: Callable[[], None] | None = None
    after_writing: Callable[[], None] | None = None
    # A test of a file's path and bytes. The journal loses each run that has a file which passes.
    purges: Callable[[str, bytes], bool] | None = None

    def __repr__(self) -> str:
        return f"<Plan {self.title!r}: {dict(self.counts)}, {len(self.changes)} files>"

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(result.outcome for result in self.results)

    @property
    def succeeds(self) -> bool:
        """Whether any entry of the source ends up in the target, or no entry had to."""
        outcomes = self.counts.keys()
        return bool(outcomes - {"held"} or self.memory_changes) or not outcomes

    @property
    def needs_consent(self) -> bool:
        """Whether a person should be asked first: it changes a store that they did not name."""
        journal = Journal(self.machine.state_folder)
        return self.is_live and bool(self.memory_changes or journal.is_interrupted())

    @property
    def memory_changes(self) -> list[Change]:
        """The changes that a person cares about, as opposed to memport's bookkeeping."""
        return [change for change in self.changes if not change.is_bookkeeping]

    def file_diffs(self) -> list["FileDiff"]:
        """Return how each file would change, line by line, with secrets masked.

        A ledger file is included if git might pick it up.
        """
        from memport.app.preview import diff_of

        ledgers = (one for one in self.changes if one.is_bookkeeping and not one.private)
        return [diff_of(change) for change in (*self.memory_changes, *ledgers)]

    def as_json(self) -> dict[str, Any]:
        """Return the report that `schemas/report.schema.json` describes. It holds no secret."""
        report: dict[str, Any] = {
            "entries": [
                {
                    "id": entry.id,
                    "origin": _origin(entry.origin),
                    "outcome": outcome,
                    "reason": reason and mask(reason),
                }
                for entry, outcome, reason in self.results
            ],
            "files": [
                {"path": mask(change.path), "action": change.action} for change in self.changes
            ],
            "notices": [notice.masked().as_json() for notice in self.notices],
        }
        if self.outputs:
            report["outputs"] = [
                {"text": masked_file(output.text), "advice": output.advice}
                for output in self.outputs
            ]
        return report


def _origin(origin: Origin) -> dict[str, Any]:
    return {"format": origin.format, "file": origin.file and mask(origin.file), "line": origin.line}


def in_order(changes: Changes) -> list[Change]:
    """Return changes in the order in which they must be written."""
    return sorted(changes.values(), key=lambda change: change.stage)


def plan_of(title: str, machine: Machine, work: Callable[[Changes], object]) -> Plan:
    """Return the plan of some work on live stores. If a file changes, the work is done again."""
    changes = Changes()
    generation = Journal(machine.state_folder).generation()
    work(changes)
    refuse_foreign_links(machine, changes.values())
    return Plan(
        title,
        machine,
        changes=in_order(changes),
        is_live=True,
        generation=generation,
        plan_again=partial(plan_of, title, machine, work),
    )
