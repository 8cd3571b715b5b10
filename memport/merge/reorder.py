"""This module has a document laid out afresh once its sections have changed.

Changing sections one at a time would leave them in their old order, under headings that have since
been renamed, and in a side file that the block has room for by now.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from memport.contract import Access, Edit, Located, Target
from memport.layouts.relink import Relinker
from memport.merge.decide import Since
from memport.merge.steps import Step
from memport.model import Entry


def unchanged_sections(target: Target, steps: Sequence[Step]) -> dict[Step, Located]:
    """Return the steps whose section stays as it is in both source and target, with its copy."""
    found = {}
    for step in steps if target.keeps_order else ():
        case = step.case
        if not (case.offer and case.offer.entry.document and case.record and case.present):
            continue
        is_untouched = case.source is case.copy is Since.SAME and not case.offer.candidate.hold
        if is_untouched and case.record is case.present.main_record and not step.writes:
            found[step] = target.located[case.present.position]
    return found


def out_of_order(unchanged: Mapping[Step, Located]) -> set[str | None]:
    """Return the documents whose copies stand in another order than their sections now do."""
    starts = defaultdict(list)
    for step, located in unchanged.items():
        entry = _entry_of(step)
        starts[entry.document, step.case.giver, located.file].append(located.start)
    return {key[0] for key, lines in starts.items() if any(a > b for a, b in pairwise(lines))}


def laid_out_afresh(
    edit: Edit, target: Target, steps: Sequence[Step], unchanged: Mapping[Step, Located]
) -> Edit:
    """Return an edit that takes out each changed document's copies, and adds them all in order."""
    leaving = (edit.copies.get(one, one.entry) for one in (*edit.remove, *edit.replace))
    changed = {entry.document for entry in (*edit.add, *edit.replace.values(), *leaving)}
    changed = (changed | out_of_order(unchanged)) - {None}
    if not (target.keeps_order and changed):
        return edit
    relinker, add, taken_out = Relinker(target.workspace, edit), [], []
    for step in steps:
        old = target.located[step.replaces.position] if step.replaces else None
        if step in unchanged and _entry_of(step).document in changed:
            # The copy's own text is kept, as a formatter may have spelled it.
            copy = unchanged[step]
            add.append(_entry_of(step).but(text=relinker.lifted(copy, copy.entry).text))
            taken_out.append(copy)
        elif step.writes and old is None:
            add.append(step.writes)
        elif step.writes and old and step.writes.document and old.access is Access.FREE:
            add.append(step.writes)
            taken_out.append(old)
    moving = set(taken_out)
    staying = {old: new for old, new in edit.replace.items() if old not in moving}
    return replace(edit, add=add, replace=staying, remove=[*edit.remove, *taken_out])


def _entry_of(step: Step) -> Entry:
    assert step.case.offer
    return step.case.offer.entry
