"""What a person has turned down in a review, for every later destination.

A target's ledger knows only what was turned down for that target, and only in that wording. These
lists are in memport's state folder, and hold keyed hashes of sentences and no text.

`undo` must never let something out. So a refusal is written outside the journal, and its lifting by
`--readd` inside it. A sentence is refused while the first list has it more often than the second.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memport.app.memory import Memory
from memport.causes import Cause
from memport.contract import Format, Stage, Workspace
from memport.contract.changes import Change, Changes
from memport.merge.candidate import Candidate, Hold
from memport.merge.identity import Identities
from memport.merge.steps import DECLINED
from memport.model import Entry
from memport.text.gist import gist

_REFUSED, _LIFTED = "declined/everywhere.txt", "declined/lifted.txt"
_REPEATS = Cause.TURNED_DOWN.worded(f"has a sentence that was {DECLINED}")


class Refusals(NamedTuple):
    """The candidates, with what was turned down held, and the files that remember new refusals."""

    candidates: Sequence[Candidate]
    state_changes: Sequence[Change] = ()


def with_refusals(
    candidates: Sequence[Candidate],
    memory: Memory,
    format: Format,
    identities: Identities,
    changes: Changes,
    *,
    readd: bool,
) -> Refusals:
    """Hold what was turned down before, and plan to remember what is turned down now."""
    lasting = Changes()
    state = Workspace(identities.machine.state_folder, lasting)
    refusals, liftings = _load(state, _REFUSED), _load(state, _LIFTED)
    earlier = set(refusals - liftings)
    if not (earlier or any(one.is_declined for one in candidates)):
        return Refusals(candidates)
    from memport.text import repeats

    def hashes(one: Candidate, wordings: Iterable[str]) -> set[str]:
        # With --minus, the candidate is only a part of the entry, and does not know its source.
        place = _place(memory.entries[one.number])
        whole = gist(one.original.text)
        return {identities.signer.keyed(f"{text}\n{place}") for text in (whole, *wordings)}

    said = {
        one: hashes(one, repeats.passages(one.original.text)) for one in candidates if not one.hold
    }
    declined = set[str]().union(
        *(hashes(one, repeats.claims(one.original.text)) for one in candidates if one.is_declined)
    )
    lifted = (earlier & set[str]().union(*said.values())) - declined if readd else set()
    if lifted:
        _save(Workspace(identities.machine.state_folder, changes), _LIFTED, liftings, lifted)
    if added := declined - earlier:
        _save(state, _REFUSED, refusals | liftings, added)
    refused = (earlier - lifted) | declined

    def hold_of(one: Candidate) -> Hold | None:
        if one.is_declined or refused.isdisjoint(said.get(one, ())):
            return None
        if _is_kept_whole(memory.entries[one.number], memory, format):
            return None
        return Hold(DECLINED if hashes(one, ()) <= refused else _REPEATS)

    return Refusals([one.held(hold_of(one)) for one in candidates], list(lasting.values()))


def _load(state: Workspace, name: str) -> Counter[str]:
    return Counter(state.source.text(name).split() if state.has(name) else ())


def _save(state: Workspace, name: str, earlier: Counter[str], added: set[str]) -> None:
    lines = "".join(f"{one}\n" for one in sorted([*earlier.elements(), *added]))
    state.write_bookkeeping(name, lines.encode(), Stage.LEDGER)


def _place(entry: Entry) -> str:
    """The same words in another project, or about another person, are another memory."""
    project = entry.project_key
    if project == "" and entry.provenance:
        project = entry.provenance.source.place
    return "\n".join([project or "", *entry.paths, *entry.subject])


def _is_kept_whole(entry: Entry, memory: Memory, format: Format) -> bool:
    """A backup and the move of a store hand nothing to another product."""
    source = memory.source_of(entry)
    return format.is_lossless() or bool(source and format.copies_files_of(source.format))
