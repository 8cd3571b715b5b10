"""Facts that have one value at a time, so that a new value corrects the old one.

A person can play the oboe and chess, but "works as a midwife" replaces "works as a nurse". Only the
wording tells the two apart. Every phrase has an example in `tests/app/test_forgotten.py`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from memport.patterns import pattern
from memport.text.statements.statement import Statement, keys_of
from memport.text.statements.terms import VAGUE, Term

_ATTRIBUTE = pattern(
    r"""(?ix) \b(?: (?:works|working|employed)\ (?:now\ )?(?P<preposition>as|at|for)
    | (?:job|occupation|favou?rite\ \w+)\ is | lives\ in | drives | majors\ in
    | arbeitet\ als | travaille\ comme | trabaja\ como | trabalha\ como | lavora\ come )\ """
)


def _values(statement: Statement, common: set[str]) -> Iterator[tuple[object, list[Term]]]:
    """Yield whose attribute a statement gives and which, with the words of its value."""
    text = statement.text
    for found in _ATTRIBUTE.finditer(text):
        clause = next((one for one in statement.clauses if one[-1].start >= found.end()), [])
        before = (term for term in clause if term.end <= found.start() and term.weight != VAGUE)
        owner = frozenset(term.keys[0] for term in before) - common
        value: list[Term] = []
        for term in (term for term in clause if term.start >= found.end()):
            if value and any(map(str.isalpha, text[value[-1].end : term.start])):
                break  # A word such as "in" starts another detail.
            value.append(term)
        yield (statement.subject, owner, (found["preposition"] or found[0]).lower()), value


class Corrections:
    """The values that the new side gives. `common` has the terms that only name the user."""

    def __init__(
        self, old: Sequence[Statement], new: Sequence[Statement], common: set[str]
    ) -> None:
        self._old, self._new, self._common = old, new, common

    @cached_property
    def _changed(self) -> set[object]:
        earlier: dict[object, set[str]] = defaultdict(set)
        for key, value in (found for one in self._old for found in _values(one, self._common)):
            earlier[key] |= keys_of(value)
        values = (found for one in self._new for found in _values(one, self._common))
        return {key for key, value in values if value and _is_other(value, earlier[key])}

    def replaced_in(self, old: Statement) -> list[Term]:
        """Return the terms of an old statement for which the new side has another value."""
        values = _values(old, self._common)
        return [term for key, value in values if key in self._changed for term in value]


def _is_other(value: list[Term], earlier: set[str]) -> bool:
    return earlier.isdisjoint(keys_of(value))
