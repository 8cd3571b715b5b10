"""Finding, in linear time, the few new statements that each old one must be compared with."""

from collections.abc import Iterator, Sequence

from memport.text import similar
from memport.text.statements.comparison import Comparison, Vocabulary
from memport.text.statements.corrections import Corrections
from memport.text.statements.sentences import Span
from memport.text.statements.statement import Statement, keys_in, phrases_of
from memport.text.statements.terms import VAGUE, Term


def losses(
    old: Sequence[Statement], new: Sequence[Statement], kept: Sequence[Statement]
) -> dict[Statement, list[Span]]:
    """Return the old statements that have lost something, each with the parts that are lost.

    `old` and `new` are those that only one side has, and `kept` are those that both have.
    """
    # Most edits keep every word that matters, which is quick to see.
    wordings = {one.wording for one in new if one.wording}
    changed = [one for one in old if one.wording not in wordings]
    if not changed:
        return {}
    words = Vocabulary(old, new)
    corrections = Corrections(old, new, words.common)
    near = _candidates([clause for one in changed for clause in one.clauses], new)
    found = {}
    for one in changed:
        alike = {new[n]: None for _ in one.clauses for n in next(near)}
        if not one.terms:
            found[one] = [(0, len(one.text))]
        elif not any(one.keys <= other.keys for other in alike) and (
            parts := Comparison(one, alike, words, corrections.replaced_in(one)).lost_parts()
        ):
            found[one] = parts
    if not found:
        return {}
    # Only statements that share a term with a lost one need to be looked at closely.
    keys = set[str]().union(*(one.keys for one in found))
    kept = [one for one in kept if not keys.isdisjoint(one.keys)]
    repeats = _candidates([one.terms for one in found], kept)
    return {
        one: parts
        for (one, parts), others in zip(found.items(), repeats, strict=True)
        if not any(_says_all_of(kept[m], one) for m in others)
    }


def _candidates(
    parts: Sequence[Sequence[Term]], statements: Sequence[Statement]
) -> Iterator[Sequence[int]]:
    """Yield, for each part of a statement, the positions of those that share its rarest terms."""
    return similar.candidates(list(map(phrases_of, parts)), [one.phrases for one in statements])


def _says_all_of(kept: Statement, old: Statement) -> bool:
    """A statement that was there before accounts for its own words. It can only absorb a repeat."""
    if kept.subject != old.subject and not keys_in(old.subject) <= kept.keys_in_place:
        return False
    telling = [term for term in old.terms if term.weight != VAGUE] or old.terms
    return all(not kept.keys_in_place.isdisjoint(term.keys) for term in telling)
