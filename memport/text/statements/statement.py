"""A sentence, with what a comparison needs to know about it."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from memport.text.statements.sentences import clauses
from memport.text.statements.terms import VAGUE, Term, terms_of


class Statement:
    """A sentence. Its `subject` says whom or what it is about, and `headings` where it stands."""

    def __init__(self, text: str, subject: str = "", headings: str = "") -> None:
        self.text, self.subject, self.headings = text, subject, headings

    @cached_property
    def terms(self) -> list[Term]:
        return terms_of(self.text)

    @cached_property
    def keys(self) -> set[str]:
        return keys_of(self.terms)

    @cached_property
    def wording(self) -> frozenset[str]:
        """The terms that a mere polish leaves as they are."""
        return frozenset(term.keys[0] for term in self.terms if term.weight != VAGUE)

    @cached_property
    def phrases(self) -> set[str]:
        return phrases_of(self.terms)

    @cached_property
    def keys_in_place(self) -> set[str]:
        """A heading may name what another version says in the sentence itself."""
        return self.keys | keys_in(self.headings) if self.headings else self.keys

    @cached_property
    def clauses(self) -> list[list[Term]]:
        terms, found = iter(self.terms), []
        term = next(terms, None)
        for _, end in clauses(self.text):
            inside = []
            while term and term.start < end:
                inside.append(term)
                term = next(terms, None)
            found.append(inside)
        return list(filter(None, found))


def phrases_of(terms: Sequence[Term]) -> set[str]:
    """Runs of three terms count too, since in a large memory no single word is rare."""
    firsts = [term.keys[0] for term in terms]
    return keys_of(terms).union(map("".join, zip(firsts, firsts[1:], firsts[2:], strict=False)))


def keys_of(terms: Iterable[Term]) -> set[str]:
    return {key for term in terms for key in term.keys}


@lru_cache(maxsize=1024)
def keys_in(headings: str) -> frozenset[str]:
    return frozenset(keys_of(terms_of(headings)))
