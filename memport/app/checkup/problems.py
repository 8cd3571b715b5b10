"""`check_up` gathers the problems of every store, the worst first."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from memport import progress
from memport.app.check import findings_in
from memport.app.checkup import fixes
from memport.app.checkup.conflicts import conflicts_in, repeats_in
from memport.app.checkup.problem import Problem, Remedy, Side
from memport.app.entries.edit import remove
from memport.app.entries.overview import GoneError, OpenStore, Overview
from memport.app.entries.rewrite import reopened, why_fixed
from memport.app.plan import Plan, plan_of
from memport.contract import Destination
from memport.contract.changes import Changes
from memport.errors import MemportError
from memport.machine import Machine
from memport.notices import Code, Notice

# A secret may leak, and a conflict misleads. Then comes what the assistant never gets to see.
_WORST_FIRST = (
    Code.SECRET,
    Code.CONFLICT,
    Code.GIT_CONFLICT,
    Code.DAMAGED,
    Code.UNREADABLE,
    Code.NOT_LOADED,
    Code.HIDDEN,
    Code.PAST_THE_CUT,
    Code.UNLISTED,
    Code.SHARED,
    Code.INCOMPLETE,
    Code.BAD_BYTES,
    Code.IMPORT,
    Code.IGNORED_KEY,
    Code.DANGLING,
    Code.REPEAT,
)
_PAIRED = (Code.CONFLICT, Code.REPEAT)  # `conflicts.py` finds these, with both their sides.
_ABOUT_AN_ENTRY = (Code.SECRET, Code.DANGLING, Code.IMPORT)


def check_up(overview: Overview) -> list[Problem]:
    problems: list[Problem] = []
    for store in overview.stores:
        progress.say(f"checking {store.store.path}")
        try:
            problems += list(_problems_in(overview.machine, store))
        except MemportError as error:
            problems.append(Problem(store, [Notice(Code.UNREADABLE, str(error))]))
    problems += (Problem(None, [notice]) for notice in overview.notices if not notice.file)
    once: dict[object, Problem] = {}
    for problem in problems:
        once.setdefault(_subject_of(problem), problem)
    return sorted(once.values(), key=_rank)


def find_fix(problems: Sequence[Problem], key: str, remedy: str) -> tuple[Problem, Remedy]:
    """Return one problem and one of its fixes. Raises `GoneError` if there is no such one."""
    for problem in problems:
        if remedy in problem.fixes and problem.key == key:
            return problem, Remedy(remedy)
    raise GoneError


def _rank(problem: Problem) -> int:
    is_known = problem.code in _WORST_FIRST
    return _WORST_FIRST.index(problem.code if is_known else Code.IGNORED_KEY)


def _subject_of(problem: Problem) -> object:
    """Several assistants may load one file, and its problem is still one."""
    first, root = problem.findings[0], problem.store and problem.store.memory.source.root
    place = os.path.realpath(os.path.join(root or "", first.file or ""))
    return first.code, place, first.line, first.message, tuple(side.text for side in problem.sides)


def _problems_in(machine: Machine, store: OpenStore) -> Iterator[Problem]:
    conflicts = list(conflicts_in(machine, store))
    yield from conflicts
    contested = {side.stored for problem in conflicts for side in problem.sides}
    for repeat in repeats_in(machine, store):
        if contested.isdisjoint(side.stored for side in repeat.sides):
            yield repeat
    findings = _unpaired_findings(machine, store)
    mended = _mended(machine, store, findings)
    together: dict[object, list[Notice]] = defaultdict(list)
    for finding in findings:
        if finding in mended:
            together[finding.code].append(finding)
        elif finding.code in (Code.PAST_THE_CUT, Code.UNLISTED):
            together[finding.code, finding.code is Code.UNLISTED or finding.file].append(finding)
        else:
            yield _single(machine, store, finding)
    for group in together.values():
        problem, file = Problem(store, [finding.masked() for finding in group]), group[0].file
        if group[0] in mended:
            work = partial(fixes.mend, machine, store)
            problem.fixes[Remedy.MEND] = _planner("mend a store", machine, work)
        elif file and problem.code is Code.PAST_THE_CUT and fixes.can_make_room(store, file):
            work = partial(fixes.make_room, machine, store, file)
            problem.fixes[Remedy.MAKE_ROOM] = _planner("shorten an index", machine, work)
        yield problem


def _unpaired_findings(machine: Machine, store: OpenStore) -> list[Notice]:
    every = [*findings_in(machine, store.memory, with_repeats=False), *store.memory.ledger_faults]
    return [finding for finding in dict.fromkeys(every) if finding.code not in _PAIRED]


def _mended(machine: Machine, store: OpenStore, findings: Sequence[Notice]) -> set[Notice]:
    """Return the findings that the store's format can put right, by trying."""
    changes = Changes()
    try:
        if any(finding.code not in (Code.SECRET, Code.PAST_THE_CUT) for finding in findings):
            fixes.mend(machine, store, changes)
        if not changes:
            return set()
        after = _unpaired_findings(machine, reopened(machine, store, changes))
    except MemportError:
        return set()
    left = {(finding.code, finding.file) for finding in after}
    return {finding for finding in findings if (finding.code, finding.file) not in left}


def _can_follow_advice(machine: Machine, store: OpenStore, finding: Notice) -> bool:
    """Whether the store's format has a change that makes the finding go, by trying."""
    memory, changes = store.memory, Changes()
    if not memory.source.root:
        return False
    try:
        destination = Destination(memory.source.root, changes, machine, memory.source.project)
        memory.format.follow_advice(finding, memory.source, destination)
        if not changes:
            return False
        after = reopened(machine, store, changes).memory
        return finding not in after.format.inspect(after.source, after.reading, machine)
    except MemportError:
        return False


def _single(machine: Machine, store: OpenStore, finding: Notice) -> Problem:
    is_about_an_entry = finding.code in _ABOUT_AN_ENTRY or (
        finding.code is Code.NOT_LOADED and finding.line
    )
    stored = store.at(finding.file, finding.line) if is_about_an_entry else None
    problem = Problem(store, [finding.masked()], [Side.of(stored)] if stored else ())
    if not is_about_an_entry and _can_follow_advice(machine, store, finding):
        advised = partial(fixes.follow_advice, machine, store, finding)
        problem.fixes[Remedy.FOLLOW_ADVICE] = _planner("fix a finding", machine, advised)
    if stored is None or why_fixed(stored):
        return problem
    if finding.code is Code.SECRET:
        work = partial(fixes.mask_secrets, machine, stored)
        problem.fixes[Remedy.MASK] = _planner("take out a secret", machine, work)
    elif stored.as_read.is_leftover:
        work = partial(remove, machine, stored)
        problem.fixes[Remedy.REMOVE] = _planner("remove a broken link", machine, work)
    return problem


def _planner(title: str, machine: Machine, work: Callable[[Changes], None]) -> Callable[[], Plan]:
    return partial(plan_of, title, machine, work)
