"""What a person has turned down in a review, for every later destination.

A target's ledger knows only what was turned down for that target, and only in that wording. This
list is in memport's state folder, and holds keyed hashes and no text.
"""

from collections.abc import Sequence

from memport.app.memory import Memory
from memport.contract import Format, Stage, Workspace
from memport.contract.workspace import Changes
from memport.merge.candidate import Candidate, Hold
from memport.merge.identity import Identities
from memport.merge.steps import DECLINED
from memport.model import Entry
from memport.text.gist import gist

_FILE = "declined/everywhere.txt"


def with_refusals(
    candidates: Sequence[Candidate],
    memory: Memory,
    format: Format,
    identities: Identities,
    changes: Changes,
    *,
    readd: bool,
) -> Sequence[Candidate]:
    """Hold what was turned down before, and plan to remember what is turned down now."""
    state = Workspace(identities.machine.state_folder, changes)
    earlier = set(state.source.text(_FILE).split()) if state.has(_FILE) else set()
    if not (earlier or any(one.is_declined for one in candidates)):
        return candidates
    hashes = {one: identities.signer.keyed(_name(one.original)) for one in candidates}
    lifted = {hashes[one] for one in candidates if not one.hold} if readd else set()
    refused = (earlier - lifted) | {hashes[one] for one in candidates if one.is_declined}
    if refused != earlier:
        lines = "".join(f"{one}\n" for one in sorted(refused))
        state.write_bookkeeping(_FILE, lines.encode() or None, Stage.LEDGER)

    def is_refused(one: Candidate) -> bool:
        is_open = not (one.hold or one.is_declined)
        return is_open and hashes[one] in refused and not _is_kept_whole(one, memory, format)

    return [one.held(Hold(DECLINED)) if is_refused(one) else one for one in candidates]


def _name(entry: Entry) -> str:
    """The same words in another project, or about another person, are another memory."""
    project = entry.project_key
    if project == "" and entry.provenance:
        project = entry.provenance.source.place
    return "\n".join([gist(entry.text), project or "", *entry.paths, *entry.subject])


def _is_kept_whole(candidate: Candidate, memory: Memory, format: Format) -> bool:
    """A backup and the move of a store hand nothing to another product."""
    source = memory.source_of(candidate.original)
    return format.is_lossless() or bool(source and format.copies_files_of(source.format))
