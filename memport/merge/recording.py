"""This module makes the records that a ledger holds after a run. `steps.py` asks for them."""

from collections.abc import Sequence

from memport.merge.ancestry import Ancestry
from memport.merge.case import Basis, Case
from memport.merge.decide import Since
from memport.merge.ledger.record import NOTHING, Record, State, hidden_fields
from memport.merge.link import Present
from memport.merge.offer import Offer
from memport.merge.signature import Signature
from memport.model import digest


class Recorder:
    """Makes one target's records, and sees that no two of a source get the same lineage id."""

    def __init__(
        self, ancestry: Ancestry, records: Sequence[Record], *, hides_fields: bool
    ) -> None:
        """`hides_fields` says that the target cannot show every field of an entry."""
        self.ancestry, self.signer, self._hides_fields = ancestry, ancestry.signer, hides_fields
        self._lineages = {(record.source_id, record.lineage_id) for record in records}

    def new(
        self, case: Case, offer: Offer, copy: Signature = NOTHING, *, is_another: bool = False
    ) -> Record:
        """Return the record of an offer. It keeps the lineage of the record that it replaces.

        With `is_another`, it stands beside that record instead, with a lineage id of its own.
        """
        lineage, old = offer.lineage, None if is_another else case.record
        if old:
            lineage_id = old.lineage_id
        else:
            is_heir = case.basis is Basis.LINEAGE and not is_another
            relative = case.present.lineage if case.present and is_heir else None
            wanted = relative.id if relative else offer.lineage_id
            lineage_id = self._unused(offer.source_id, wanted)
        home = lineage.home if lineage and lineage.home not in case.giver.ids.every else ""
        hops = self.ancestry.hops_to_keep(case.giver, offer)
        return Record(
            offer.source_id,
            lineage_id,
            offer.signature,
            copy,
            home=home,
            hops=hops,
            sketch=self._sketch(case, offer),
            earlier=tuple(one for one in old.earlier if one != offer.version) if old else (),
        )

    def _unused(self, source_id: str, lineage_id: str) -> str:
        while (source_id, lineage_id) in self._lineages:
            lineage_id = digest(lineage_id)[:12]
        self._lineages.add((source_id, lineage_id))
        return lineage_id

    def _sketch(self, case: Case, offer: Offer) -> str:
        """Return a sketch only for a store's fact. A note's edits are recognised by its name."""
        is_needed = case.giver.info.is_store and not offer.signature.name
        return self.signer.sketch(offer.entry.text) if is_needed else ""

    def shared(self, case: Case, offer: Offer, present: Present) -> Record:
        """Return the record of an offer that relies on the copy that another source gave."""
        record = self.new(case, offer).but(state=State.SHARED, copy=present.signature)
        return self.with_masked_copy(record, present)

    def with_masked_copy(self, record: Record, present: Present) -> Record:
        """Add the signature without secrets, since the hash of a secret must not be committed."""
        return record.but(masked_copy=self.signer.sign_masked(present.as_read))

    def rebased(
        self, case: Case, offer: Offer, record: Record, present: Present, state: State
    ) -> Record | None:
        """Return a record for a copy that has the offered text, or None if the old one is right."""
        is_new = (
            record.source[:-1] != offer.signature[:-1] or record.copy.text != present.signature.text
        )
        copy = record.copy._replace(text=present.signature.text)
        # A fresh clone lacks the ledger's private file, so its hidden fields are worked out again.
        fields = record.hidden_fields
        if (
            state is State.COPY
            and "origin" not in fields
            and self._hides_fields
            and copy.says_the_same(present.signature)
        ):
            fields = hidden_fields(offer.entry, present.as_read)
        sketch = self._sketch(case, offer) if is_new or not record.sketch else record.sketch
        is_current = (
            record.source_id == offer.source_id
            and record.source.secret == offer.signature.secret
            and (record.state, record.hidden_fields, record.sketch) == (state, fields, sketch)
            and not record.old_keys
        )
        if is_current and not is_new:
            return None
        new = self.new(case, offer).but(
            copy=copy,
            state=state,
            sketch=sketch or record.sketch,
            hidden_fields=fields,
            header=record.header,
        )
        return self.with_masked_copy(new, present)

    def left_out(self, case: Case, offer: Offer, record: Record) -> Record:
        """Return the record of an entry whose copy a person has edited, deleted or declined.

        It follows the source, so that it recognises the next edit too. But it keeps the version
        that was written, in case the copy turns up again, and no text of a deleted copy.
        """
        source = offer.signature
        if case.source is Since.EDITED and not case.is_declined:
            source = source._replace(text=record.source.text, secret=record.source.secret)
        followed = record.but(source_id=offer.source_id, source=source, old_keys=())
        if case.present is None:
            followed = followed.but(
                hidden_fields={},
                header=None,
                copy=record.masked_copy or record.copy,
                masked_copy=None,
            )
        if case.giver.info.is_store and case.present is None:
            followed = followed.but(sketch=self.signer.sketch(offer.entry.text))
        return followed
