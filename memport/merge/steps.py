"""This module spells out each action: what is written, what is reported, and what is recorded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from memport.causes import Cause
from memport.contract.target import Access
from memport.merge.ancestry import Ancestry
from memport.merge.candidate import Policy
from memport.merge.case import Basis, Case
from memport.merge.decide import Action, Since, decide
from memport.merge.ledger.record import NOTHING, Record, State
from memport.merge.link import Present
from memport.merge.offer import Offer
from memport.merge.recording import Recorder
from memport.model import Entry, Outcome
from memport.secrets import MASK

DECLINED = Cause.TURNED_DOWN.worded("turned down in --review; --readd brings it back")
_LEFT_OUT = {
    Basis.RECORD: Cause.DELETED_THERE.worded(
        "removed or rewritten in the target; --readd brings it back"
    ),
    Basis.CORRECTED: Cause.OUTDATED.worded(
        "another source has corrected it; --readd sets it beside that as a conflict"
    ),
    Basis.WAY_BACK: Cause.DELETED_THERE.worded(
        "it came from the target, which has since corrected or forgotten it; --readd brings it back"
    ),
    Basis.OUTDATED: Cause.OUTDATED.worded(
        "since corrected or forgotten where it was written; --readd takes it anyway"
    ),
}
_EDITED = Cause.EDITED_THERE.worded(
    "edited in the target, and the edit stays; --readd --prefer source replaces it"
)
_CONFLICT = Cause.DIFFERS.worded(
    "differs from the one in the target, so both are kept; --prefer settles it"
)
_FIXED = "differs from one that memport cannot change, so both are kept; delete either by hand"
_TARGET_PREFERRED = "the target's version was preferred"
_CONTESTED = Cause.CONTESTED.worded(
    "in a conflict with the target's version; `memport check SOURCE` names it"
)
_EARLIER_KEPT = 8  # A record remembers so many of the texts that its copy has replaced.


@dataclass(eq=False)
class Step:
    """Everything that is done about one case: to the target, in the report and in the ledger."""

    case: Case
    outcome: Outcome | None = None  # It is None if there is no offer to report on.
    reason: str | None = None
    writes: Entry | None = None
    replaces: Present | None = None  # The entry is written in place of this one.
    removes: Present | None = None
    written_record: Record | None = None  # Its `copy` is corrected once the entry has read back.
    drops: Sequence[Record] = ()  # These records leave the ledger.
    keeps: Sequence[Record] = ()  # These records enter it as they are.
    is_stale: bool = False  # Its copy could be pruned, and is not.
    is_barred: bool = False  # The source still has the entry, but it may no longer go here.
    is_absorbed: bool = False  # The source has made the entry a part of a larger one.


def unwritten(case: Case, reason: str) -> Step:
    """Return a step that changes nothing. Text that is in the target is never called held."""
    return Step(case, "present") if case.same_text else Step(case, "held", reason)


def _left_to_its_keeper(step: Step) -> Step:
    """Return a step that leaves a copy to the format that wrote it, and that has its record."""
    case = step.case
    if case.offer is None:
        return Step(case, is_stale=step.is_stale or step.removes is not None)
    if step.outcome == "added":  # Only --readd leads here, and the new copy is this format's.
        return step
    if step.writes or step.removes or (step.reason == _LEFT_OUT[Basis.RECORD]):
        message = f"it went there as {case.kept_by}, so only --to {case.kept_by} changes it"
        return unwritten(case, Cause.PLAIN.worded(message, f"Moved there as {case.kept_by} before"))
    return Step(case, step.outcome, step.reason)


class Stepping:
    """Turns the cases of one target into steps."""

    def __init__(
        self,
        ancestry: Ancestry,
        policy: Policy,
        access_of: Callable[[Present], Access],
        records: Sequence[Record],
        *,
        hides_fields: bool,
    ) -> None:
        self.ancestry, self.signer, self.policy = ancestry, ancestry.signer, policy
        self._access_of = access_of
        self._recorder = Recorder(ancestry, records, hides_fields=hides_fields)

    def step(self, case: Case) -> Step:
        step = self._decided(case)
        return _left_to_its_keeper(step) if case.kept_by else step

    def _decided(self, case: Case) -> Step:
        """Holds and open conflicts come before the decision."""
        if case.offer is None:
            return self._for_lost_entry(case, decide(case.source, case.copy, self.policy))
        # A hold may end, so an entry that is also turned down goes on, to have that recorded.
        is_turned_down = case.offer.candidate.is_declined and case.source is Since.NEW
        if (hold := case.offer.candidate.hold) and not is_turned_down:
            return unwritten(case, hold.reason)
        if self._is_contested_here(case, case.offer):
            return unwritten(case, _CONTESTED)
        rival = next(((record, present) for record, present in case.rivals if present), None)
        if rival and case.record:
            step = self._in_conflict(case, case.offer, case.record, *rival)
        else:
            step = self._for_offer(case, case.offer)
            if case.rivals:
                step = replace(step, drops=[*step.drops, *case.rival_records])
        if step.writes and case.offer.candidate.is_declined:
            record = self._recorder.new(case, case.offer, is_another=True)
            declined = record.but(
                state=State.DECLINED, sketch=self.signer.sketch(case.offer.entry.text)
            )
            return replace(unwritten(case, DECLINED), keeps=[declined])
        return step

    def _is_contested_here(self, case: Case, offer: Offer) -> bool:
        """Whether the source has an open conflict with this target, to be settled in the source."""
        provenance = offer.candidate.original.provenance
        is_party = provenance is not None and provenance.in_conflict_with in self.ancestry.here
        return is_party and not (self.policy.prefer or self.policy.readd)

    def _for_offer(self, case: Case, offer: Offer) -> Step:
        present, copy = case.present, case.copy
        is_update = case.source is Since.EDITED and copy is Since.SAME
        if is_update and present and not self._may_update(offer, present):
            copy = Since.EDITED
        action = decide(case.source, copy, self.policy)
        if case.same_text and not (action is Action.UPDATE and copy is Since.SAME):
            return self._already_there(case, offer, case.same_text)
        if action is Action.ADD:
            return self._add(case, offer, "added")
        if action is Action.LEAVE_OUT or present is None:
            return self._leave_out(case, offer)
        if action is Action.PREFER_TARGET:
            return self._prefer_target(case, offer, present)
        if action is Action.UPDATE and self._access_of(present) is not Access.NEVER:
            return self._update(case, offer, present)
        return self._conflict(case, offer, present)

    def _may_update(self, offer: Offer, present: Present) -> bool:
        """Replacing a person's prose needs an option, and so does masking a secret."""
        if self._access_of(present) is not Access.FREE:
            return False
        new = offer.entry
        is_masked = any(
            MASK in (text or "") for text in (new.text, new.title, new.hook, new.description)
        )
        return not is_masked or present.entry.masked() is present.entry

    # Steps that write

    def _add(self, case: Case, offer: Offer, outcome: Outcome, reason: str | None = None) -> Step:
        record = self._recorder.new(case, offer, offer.signature)
        drops = [case.record] if case.record else ()
        return Step(case, outcome, reason, offer.entry, written_record=record, drops=drops)

    def _update(self, case: Case, offer: Offer, present: Present) -> Step:
        others = self.ancestry.others_relying_on(case.giver, present)
        is_shared = any(not self.ancestry.is_akin(case.giver, offer, one) for one in others)
        if is_shared and case.same_text is present and case.copy is Since.SAME:
            # Only its captions are new, and the copy keeps those that it has.
            return self._already_there(case, offer, present)
        if case.same_text and case.same_text is not present:
            step = self._already_there(replace(case, record=None), offer, case.same_text)
            drops = [case.record] if case.record else ()
            return replace(step, outcome="updated", removes=present, drops=drops)
        # An entry that memport did not write keeps its own name and captions.
        is_copy = case.record or present.main_record
        entry = offer.entry if is_copy else present.entry.but(text=offer.entry.text)
        return replace(self._replacing(case, offer, present), writes=entry)

    def _replacing(self, case: Case, offer: Offer, present: Present) -> Step:
        step = replace(self._add(case, offer, "updated"), replaces=present)
        record = step.written_record
        assert record
        if self._access_of(present) is not Access.FREE:  # A person's prose stays theirs.
            return replace(step, written_record=None)
        texts = (self.signer.masked_text_hash(present.as_read.text), *record.earlier)
        earlier = [text for text in dict.fromkeys(texts) if text != offer.version]
        return replace(step, written_record=record.but(earlier=tuple(earlier[:_EARLIER_KEPT])))

    def _conflict(self, case: Case, offer: Offer, present: Present) -> Step:
        """Add the offer beside the target's version, and record that version as its rival."""
        step = self._add(case, offer, "conflict", self._conflict_reason(present))
        assert step.written_record
        new = step.written_record
        rival = case.record or Record(new.source_id, new.lineage_id, NOTHING, present.signature)
        rival = rival.but(
            source_id=new.source_id,
            state=State.NAMESAKE if case.basis is Basis.NAME else State.RIVAL,
            copy=present.signature._replace(text=rival.copy.text),
            sketch=self.signer.sketch(present.as_read.text),
        )
        return replace(step, keeps=[self._recorder.with_masked_copy(rival, present)])

    def _in_conflict(
        self, case: Case, offer: Offer, record: Record, rival_record: Record, rival: Present
    ) -> Step:
        """Go on with a conflict from an earlier run: both versions may still be there."""
        drops = [record, *case.rival_records]
        own_copy = case.present if case.copy is Since.SAME else None
        is_renamed = rival_record.state is State.NAMESAKE and (
            offer.signature.name != self.ancestry.comparable(rival).name
        )
        if is_renamed:
            step = self._for_offer(case, offer)
            return replace(step, drops=[*step.drops, *case.rival_records])
        says_it_now = (
            self.signer.portable_hash(offer.entry.text) == self.ancestry.comparable(rival).text
        )
        if case.present is None or says_it_now or self.policy.prefer == "target":
            step = self._prefer_target(case, offer, rival)
            step = replace(step, outcome="present", reason=None) if says_it_now else step
            return replace(step, removes=own_copy, drops=drops)
        if self.policy.prefer == "source" and self._access_of(rival) is not Access.NEVER:
            return replace(self._replacing(case, offer, rival), removes=own_copy, drops=drops)
        step = self._for_offer(case, offer)
        if step.outcome != "present":
            return step
        return replace(step, outcome="conflict", reason=self._conflict_reason(rival))

    def _conflict_reason(self, rival: Present) -> str:
        return _FIXED if self._access_of(rival) is Access.NEVER else _CONFLICT

    # Steps that change only the ledger

    def _already_there(self, case: Case, offer: Offer, present: Present) -> Step:
        """Report an offer as present, and record that its source relies on a copy if it does."""
        record, giver = case.record, case.giver
        is_fixed = self._access_of(present) is not Access.FREE
        if case.basis is Basis.WAY_BACK or is_fixed or not giver.is_known:
            return Step(case, "present")
        others = self.ancestry.others_relying_on(giver, present)
        if record and record in present.records:
            is_owned = any(other.state is State.COPY for other in others)
            state = State.SHARED if is_owned and record.state is not State.COPY else State.COPY
            return self._rebased(case, offer, record, present, state)
        if record and record.old_keys:  # A formatter had changed the copy before the migration.
            return self._rebased(
                case, offer, record.but(copy=present.signature), present, State.COPY
            )
        is_upstream = any(
            self.ancestry.has_passed(offer.lineage, other.source_id) for other in others
        )
        is_itself = bool(giver.ids.every & self.ancestry.here)
        if record or not (others and giver.info.is_store) or is_upstream or is_itself:
            return Step(case, "present")
        return Step(case, "present", keeps=[self._recorder.shared(case, offer, present)])

    def _rebased(
        self, case: Case, offer: Offer, record: Record, present: Present, state: State
    ) -> Step:
        new = self._recorder.rebased(case, offer, record, present, state)
        if new is None:
            return Step(case, "present")
        assert case.record
        return Step(case, "present", drops=[case.record], keeps=[new])

    def _leave_out(self, case: Case, offer: Offer) -> Step:
        reason = _EDITED if case.present and case.basis is Basis.RECORD else _LEFT_OUT[case.basis]
        step = Step(case, "held", DECLINED if case.is_declined else reason)
        record = case.record
        if record is None or case.basis is not Basis.RECORD:
            return step
        followed = self._recorder.left_out(case, offer, record)
        if followed.is_spelled_as(record):
            return step
        return replace(step, drops=[record], keeps=[followed])

    def _prefer_target(self, case: Case, offer: Offer, winner: Present) -> Step:
        """Hold the offer, and record the target's version as a person's edit of its copy."""
        copy = winner.signature._replace(text=self.signer.masked_text_hash(offer.entry.text))
        record = self._recorder.new(case, offer).but(
            copy=copy, sketch=self.signer.sketch(winner.as_read.text)
        )
        if own := [one for one in winner.records if one.source_id in case.giver.ids.every]:
            record = record.but(hidden_fields=own[0].hidden_fields)
        if case.record and case.source is Since.SAME and case.record in winner.records:
            return Step(case, "held", _TARGET_PREFERRED)
        drops = [case.record] if case.record else ()
        return Step(case, "held", _TARGET_PREFERRED, drops=drops, keeps=[record])

    def _for_lost_entry(self, case: Case, action: Action) -> Step:
        """Prune, report or forget the copy of a lost entry. One that others rely on stays."""
        record, present, giver = case.record, case.present, case.giver
        assert record
        drops = [record, *case.rival_records]
        if action is Action.FORGET or present is None:
            # The next paste may well have the entry again, so what a person said about it stays.
            is_still_needed = (
                case.basis is Basis.RECORD
                and not giver.info.is_store
                and (record.state is State.DECLINED or not self.policy.prune)
            )
            return Step(case, drops=() if is_still_needed else drops)
        others = self.ancestry.others_relying_on(giver, present)
        if any(not self.ancestry.has_passed(other.lineage, giver.ids.own) for other in others):
            if record.state is State.RELEASED:
                return Step(case)
            return Step(case, drops=drops, keeps=[record.but(state=State.RELEASED)])
        if action is Action.REMOVE:
            return Step(case, removes=present, drops=drops)
        return Step(case, is_stale=True)
