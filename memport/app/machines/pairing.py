"""This module finds which project here each file in the carried folder is about."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from memport.machine import Machine, projects
from memport.model import digest
from memport.patterns import pattern
from memport.secrets import mask
from memport.sources import is_safe_name

# This leaves the host and the path of an address, without its scheme, user, password or port.
_ADDRESS = pattern(
    r"(?:[a-z+]+://(?:[^/]*@)?([^/:]+)(?::\d+)?/|(?:[^/:]*@)?([^/:\\]{2,}):(?!//))/*(.+?)(?:\.git)?/*"
)


class Known(NamedTuple):
    """What a project is known by on one machine."""

    path: str
    from_home: str  # The same path, with `~` for the home.
    remote: str = ""  # A hash of its remote's address.
    first_commit: str = ""
    mapped: tuple[str, ...] = ()  # The files that a `--map` has made a part of it.


class Paired(NamedTuple):
    """A project here, with its store's path and the carried files that are about it."""

    known: Known
    store: str
    files: tuple[str, ...]


class Pairing(NamedTuple):
    files: dict[Path, list[str]]  # For each project here, the files that are about it.
    mapped: dict[Path, list[str]]
    waiting: set[str]  # Each is the path of another machine's project that is not here.
    doubtful: dict[str, list[Path]]  # For such a path, the projects here that it might be.


def file_id(name: str) -> str:
    """Return the part of a carried file's name that a carrier's copies of it share."""
    return name.rpartition("/")[2][:16]


def known_as(machine: Machine, project: Path) -> Known:
    from_home = machine.with_tilde(project)
    if project.is_relative_to(home := machine.real(machine.home)):
        from_home = f"~/{project.relative_to(home).as_posix()}"
    known = Known(mask(str(project)), mask(from_home))
    if not (project / ".git").exists():
        return known
    address = _ADDRESS.fullmatch(machine.git.remote(project).lower())
    remote = digest(f"{address[1] or address[2]}/{address[3]}") if address else ""
    return known._replace(remote=remote, first_commit=machine.git.first_commit(project))


def is_other_repository(one: Known, other: Known) -> bool:
    """Whether git tells two projects apart, and nothing in it says that they are the same."""
    pairs = ((one.remote, other.remote), (one.first_commit, other.first_commit))
    agreeing = [first == second for first, second in pairs if first and second]
    return bool(agreeing) and not any(agreeing)


def mapped_folder(machine: Machine, theirs: Known, mapping: Mapping[str, str]) -> str | None:
    """Return where a `--map` puts a project. Its OLD may have been typed with this home."""
    for path in (theirs.path, theirs.from_home, machine.expand_home(theirs.from_home)):
        rests = {old: projects.below(path, old) for old in mapping}
        if fitting := [old for old, rest in rests.items() if rest is not None]:
            old = max(fitting, key=len)
            if not rests[old] or is_safe_name(rests[old] or ""):
                return str(Path(machine.expand_home(mapping[old]), rests[old] or ""))
    return None


def same_place(machine: Machine, theirs: Known) -> Path | None:
    """Return the folder that is at another machine's path, if it is a project of its own."""
    is_safe = is_safe_name(theirs.from_home.removeprefix("/"))
    folder = machine.folder_of(theirs.from_home) if is_safe else None
    return folder if folder and machine.git.main_checkout(folder) == folder else None


def pair(
    told: Mapping[str, Known],
    here: Mapping[Path, Known],
    own: Mapping[str, Path],
    mapped: Mapping[str, Path | None],
) -> Pairing:
    """Pair files with projects. `own` and `mapped` give the project of some files outright."""
    chosen: dict[str, Path | None] = {**mapped, **own}
    options = {name: _options(theirs, here) for name, theirs in told.items() if name not in chosen}
    by_likeness = {name: fit[0] for name, (fit, is_sure) in options.items() if is_sure}
    # Another machine's `--map` holds for both sides.
    for name in options:
        linked = {chosen.get(one) or by_likeness.get(one) for one in told[name].mapped} - {None}
        if len(linked) == 1:
            chosen[name] = linked.pop()
    of_one_machine = defaultdict(list)
    for name, project in {**by_likeness, **chosen}.items():
        of_one_machine[name.rpartition("/")[0], project].append(name)
    for name, project in by_likeness.items():
        names = of_one_machine[name.rpartition("/")[0], project]
        # A carrier's old copy of a file may have the path from before a move.
        is_alone = 1 in (len({told[one].path for one in names}), len(set(map(file_id, names))))
        if is_alone or told[name].from_home == here[project].from_home:
            chosen.setdefault(name, project)
    pairing = Pairing(defaultdict(list), defaultdict(list), set(), {})
    for name, theirs in told.items():
        if found := chosen.get(name):
            pairing.files[found].append(name)
            pairing.mapped[found] += [name] * (name in mapped and name not in own)
        elif name in options and options[name][0]:
            pairing.doubtful[theirs.path] = options[name][0]
        else:
            pairing.waiting.add(theirs.from_home)
    return pairing


def _options(theirs: Known, here: Mapping[Path, Known]) -> tuple[list[Path], bool]:
    """Return the projects that another machine's might be, and whether it surely is the first."""
    in_place = [path for path, ours in here.items() if ours.from_home == theirs.from_home]
    for key in ("remote", "first_commit"):
        wanted = getattr(theirs, key)
        if fit := [path for path, ours in here.items() if wanted and getattr(ours, key) == wanted]:
            if both := [path for path in in_place if path in fit]:
                return both, True
            # One first commit under two remotes is a fork, or two projects from one template.
            is_fork = key == "first_commit" and theirs.remote and here[fit[0]].remote
            return fit, len(fit) == 1 and not is_fork
    is_other = any(is_other_repository(theirs, here[path]) for path in in_place)
    return ([], False) if is_other else (in_place, bool(in_place))
