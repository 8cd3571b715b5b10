"""The rules that tell a lost statement from one that was reworded, moved or corrected.

A rewording swaps words for others, and keeps most names, numbers and nouns. A loss takes words
away and puts nothing in their place. So a clause is lost if most of its distinctive words are
missing, and no new words stand where they stood.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, groupby, pairwise, takewhile
from typing import NamedTuple

from memport.patterns import pattern
from memport.text.statements.sentences import Span
from memport.text.statements.statement import Statement
from memport.text.statements.terms import VAGUE, Sort, Term, folded

_MOST_MISSING = 0.65  # This share of a clause's weight must be missing.
_LEAST_LOSS = 0.9  # So much weight must be missing, beyond what new words make up for.
_LONG_GAP, _LEAST_LOSS_WITHIN = 3, 2  # These hold for a gap within a clause that survives.
_REPLACES = 0.7  # A new word in the same place makes up for this share of its own weight.
_ACCOUNTED_FOR = 0.3  # A word tells this much if another old statement explains why it is there.
_UNIQUE = 2  # A word tells this much if each side has it just once.
_RARE = 3  # A term is rare if no more statements than this have it.
_COMMON_SHARE, _COMMON_WEIGHT = 0.2, 0.2  # The user's own name is in many statements.
_FIRM = 1.5  # Statements that share this much weight, in several terms, are about the same thing.
_MOST_COUNTERPARTS = 4
_SAME_START = 4  # Letters.
_WITH = pattern(r",? (?:with|mit|avec|con|com|met|med) ")
_OPENING_PHRASE = pattern(r"(?:At|In|On|For|Outside) (?:the |his |her |their )?[a-z]+,")


class Vocabulary:
    """How many of the statements on each side have each term."""

    def __init__(self, old: Sequence[Statement], new: Sequence[Statement]) -> None:
        self.in_old = Counter(chain.from_iterable(one.keys for one in old))
        self.in_new = Counter(chain.from_iterable(one.keys_in_place for one in new))
        often = max(_RARE, _COMMON_SHARE * len(old))
        self.common = {
            key for key, number in self.in_old.items() if number > often and key in self.in_new
        }

    def weight(self, term: Term) -> float:
        return min(term.weight, _COMMON_WEIGHT) if term.keys[0] in self.common else term.weight

    def is_new(self, term: Term) -> bool:
        """Whether a new statement's term is more than the old side accounts for."""
        return all(self.in_new[key] > self.in_old[key] for key in term.keys)

    def is_rare_in_new(self, term: Term) -> bool:
        return any(0 < self.in_new[key] <= _RARE for key in term.keys)

    def is_unique(self, term: Term) -> bool:
        return any(self.in_old[key] == self.in_new[key] == 1 for key in term.keys)

    def is_scarcer(self, term: Term) -> bool:
        """Whether some old statement must have lost a term, though another may have kept it."""
        return all(self.in_new[key] < self.in_old[key] for key in term.keys)


class _Gap(NamedTuple):
    """Terms of a clause that may be a loss."""

    terms: list[Term]
    least_loss: float


class Comparison:
    """One old statement, and the new ones that are most like it.

    The terms that are `replaced` have been corrected, and so count as still there.
    """

    def __init__(
        self, old: Statement, near: Iterable[Statement], words: Vocabulary, replaced: list[Term]
    ) -> None:
        self.old, self.words = old, words
        self.weights = {term: words.weight(term) for term in old.terms}
        self.related: list[Statement] = []
        self.firm: list[Statement] = []  # These are surely about the same thing.
        self._relate(near)
        self.found = {term: self.weights[term] for term in replaced} | self._evidence()

    def _relate(self, near: Iterable[Statement]) -> None:
        """Choose the new statements that explain most of the old one, each for another part."""
        left = set(self.old.terms)
        ranked = sorted(near, key=lambda one: -len(self.old.keys & one.keys_in_place))
        for one in ranked[: 2 * _MOST_COUNTERPARTS]:
            shared = [term for term in self.old.terms if _is_in(term, one.keys_in_place)]
            if left.isdisjoint(shared):
                continue
            self.related.append(one)
            if self._is_firm(shared):
                self.firm.append(one)
            left.difference_update(shared)
            if not left or len(self.related) == _MOST_COUNTERPARTS:
                return

    def _is_firm(self, shared: list[Term]) -> bool:
        if len(shared) > 1 and sum(map(self.weights.__getitem__, shared)) >= _FIRM:
            return True
        # One word is enough if no other statement has it, unless it is half of what is said.
        is_long = _telling(self.old.terms) >= _LONG_GAP
        return is_long and any(term.weight >= 1 and self.words.is_unique(term) for term in shared)

    def _evidence(self) -> dict[Term, float]:
        """Return the terms that are still there, each with how much that tells."""
        firm = set[str]().union(*(one.keys_in_place for one in self.firm))
        found = {term: weight for term, weight in self.weights.items() if _is_in(term, firm)}
        if len(found) == len(self.weights):
            return found
        for term in found:
            if term.sort is Sort.WORD and self.words.is_unique(term):
                found[term] *= _UNIQUE
        keys = set[str]().union(*(one.keys_in_place for one in self.related))
        text = folded(" ".join(one.text for one in self.related))
        roots = {term.root for one in self.related for term in one.terms if self._may_join(term)}
        # In a statement about the same thing, "birder" is enough for "birdwatcher".
        fresh = (term for one in self.firm for term in one.terms if self._may_join(term))
        starts = {term.root[:_SAME_START] for term in fresh if term.sort is Sort.WORD}
        for term, weight in self.weights.items():
            if term in found:
                continue
            if _is_in(term, keys) or self.words.is_rare_in_new(term):
                found[term] = weight * (_ACCOUNTED_FOR if self.words.is_scarcer(term) else 1)
                continue
            # A compound may have been formed, or taken apart.
            word = folded(self.old.text[term.start : term.end])
            is_compound = (term.root and term.root in text) or any(root in word for root in roots)
            if is_compound or (term.root and term.root[:_SAME_START] in starts):
                found[term] = weight
        return found

    def _may_join(self, term: Term) -> bool:
        return bool(term.root) and self.words.is_new(term)

    def lost_parts(self) -> list[Span]:
        if len(self.found) == len(self.weights):
            return []
        clauses = self.old.clauses
        gaps = {
            n: gap
            for n, (clause, following) in enumerate(zip(clauses, [*clauses[1:], []], strict=True))
            if (gap := self._gap(clause, following))
        }
        # New words first make up for those that are missing from the clauses that survive.
        reworded = set(self.weights).difference(*(gap.terms for gap in gaps.values()))
        spare = _extent(term for one in self.firm for term in one.terms if self.words.is_new(term))
        spare -= _extent(term for term in reworded if term not in self.found)
        parts = []
        for n, clause in enumerate(clauses):
            gap = gaps.get(n)
            if gap and self._loss(gap.terms, max(spare, 0) / len(gaps)) >= gap.least_loss:
                parts.append((gap.terms[0].start, gap.terms[-1].end))
            elif details := [term for term in clause if self._is_lost_detail(term)]:
                parts.append((details[0].start, details[-1].end))
        if parts and not self.firm and self._is_mostly_missing(self.old.clauses):
            return [(0, len(self.old.text))]
        return _joined(parts, self.old)

    def _gap(self, clause: list[Term], following: list[Term]) -> _Gap | None:
        """Return a clause that is mostly missing, or else the missing terms at one end of it."""
        leads_on = _WITH.match(self.old.text, clause[-1].end)
        if self._is_mostly_missing([clause]):
            # A single word is only the frame of what follows in "Lives with" and "At home, …".
            is_frame = leads_on or _OPENING_PHRASE.fullmatch(self.old.text, 0, clause[0].end + 1)
            if len(clause) == 1 and is_frame and self.firm:
                return None
            return _Gap(clause, _LEAST_LOSS)
        # What is missing between two words that stay is their connection, put another way.
        head = list(takewhile(self._is_gone, clause))
        tail = list(takewhile(self._is_gone, reversed(clause)))[::-1]
        # The first item of a list shares its clause with the verb, as in "teaches yoga and tango".
        is_in_list = tail and following and not leads_on
        if is_in_list and self._are_neighbours(clause[-len(tail) - 1], following[0]):
            return _Gap(tail, _LEAST_LOSS)
        longest = max(head, tail, key=_telling)
        return _Gap(longest, _LEAST_LOSS_WITHIN) if _telling(longest) >= _LONG_GAP else None

    def _are_neighbours(self, first: Term, second: Term) -> bool:
        """Whether two terms now stand side by side, so that what stood between them is dropped."""
        return any(
            first.keys[0] in one.keys and second.keys[0] in other.keys
            for statement in self.firm
            for one, other in pairwise(statement.terms)
        )

    def _is_gone(self, term: Term) -> bool:
        return term not in self.found

    def _is_mostly_missing(self, clauses: Iterable[list[Term]]) -> bool:
        there = gone = 0.0
        for clause in clauses:
            for term in clause:
                # A clause mostly starts with its verb, which many facts share.
                is_sure = self.firm and term in self.found
                share = 0.5 if term is clause[0] and term.sort is Sort.WORD and not is_sure else 1
                if term in self.found:
                    there += share * self.found[term]
                else:
                    gone += share * self.weights[term]
        return gone >= _MOST_MISSING * (gone + there)

    def _loss(self, gap: list[Term], spare: float) -> float:
        """Return the weight that a gap has lost, less what new words in its place make up for."""
        gone = [term for term in gap if term not in self.found and not self._is_corrected(term)]
        if not self.firm:
            # With nothing like it on the other side, even a vague statement is gone.
            return _LEAST_LOSS if gone and not self.found else sum(term.weight for term in gone)
        new_clauses = (
            clause
            for one in self.firm
            for clause in one.clauses
            if all(self.words.is_new(term) or term.weight == VAGUE for term in clause)
        )
        replacement = max(map(_telling, [self._new_terms_beside(gap, self.firm), *new_clauses]))
        return sum(term.weight for term in gone) - _REPLACES * min(replacement, spare)

    def _new_terms_beside(self, gap: list[Term], others: list[Statement]) -> set[Term]:
        """Return the new terms that follow the word before a gap, or lead up to the one after."""
        gone = [term for term in gap if term not in self.found] or gap
        there = [term for term in self.old.terms if term in self.found]
        before = next((term for term in reversed(there) if term.start < gone[0].start), None)
        after = next((term for term in there if term.start > gone[-1].start), None)
        beside: set[Term] = set()
        for other in others:
            runs = [list(run) for _, run in groupby(other.terms, self.words.is_new)]
            for n, run in enumerate(runs):
                follows = before and n > 0 and before.keys[0] in runs[n - 1][-1].keys
                leads = after and n + 1 < len(runs) and after.keys[0] in runs[n + 1][0].keys
                if (follows or leads) and self.words.is_new(run[0]):
                    beside.update(run)
        return beside

    def _is_lost_detail(self, term: Term) -> bool:
        """A name or a figure has no other wording, so it is a loss by itself."""
        is_detail = term.sort is not Sort.WORD and term.weight > 1
        return is_detail and term not in self.found and not self._is_corrected(term)

    def _is_corrected(self, detail: Term) -> bool:
        """Whether another name or number has taken the place of one, or abbreviates it."""
        if detail.sort is Sort.WORD or not (others := self.firm or self._alike()):
            return False
        beside = self._new_terms_beside([detail], others)
        # With more new words than the old one has lost, the new statement says something else.
        gone = list(filter(self._is_gone, self.old.terms))
        if any(term.sort is detail.sort for term in beside) and _telling(beside) <= _telling(gone):
            return True
        # A number elsewhere in the sentence is its correction only if what it counts is there.
        clause = next((clause for clause in self.old.clauses if detail in clause), [])
        is_counted = detail.sort is Sort.NUMBER and not all(map(self._is_gone, clause))
        return any(
            is_counted or (detail.sort is Sort.NAME and term.keys[0][0] == detail.keys[0][0])
            for other in others
            for term in other.terms
            if term.sort is detail.sort and self.words.is_new(term)
        )

    def _alike(self) -> list[Statement]:
        """Return the statements with all the old one's ordinary words, as in "Lives in Oslo"."""
        words = [term for term in self.old.terms if term.sort is Sort.WORD and term.weight >= 1]
        return [one for one in self.related if words and all(_is_in(w, one.keys) for w in words)]


def _is_in(term: Term, keys: set[str]) -> bool:
    return not keys.isdisjoint(term.keys)


def _telling(terms: Iterable[Term]) -> float:
    """Return the weight of some terms, without the vague words among them."""
    return sum(min(term.weight, 1) for term in terms if term.weight != VAGUE)


def _extent(terms: Iterable[Term]) -> float:
    """Return about how many words some terms are."""
    return sum(1 if term.weight == VAGUE else min(term.weight, 1) for term in terms)


def _joined(parts: list[Span], old: Statement) -> list[Span]:
    """Join the parts that no term stands between. If that leaves none out, all is lost."""
    starts = {term.start: n for n, term in enumerate(old.terms)}
    ends = {term.end: n for n, term in enumerate(old.terms)}
    joined: list[Span] = []
    for start, end in parts:
        if joined and starts[start] == ends[joined[-1][1]] + 1:
            start = joined.pop()[0]
        joined.append((start, end))
    is_all = joined == [(old.terms[0].start, old.terms[-1].end)]
    return [(0, len(old.text))] if is_all else joined
