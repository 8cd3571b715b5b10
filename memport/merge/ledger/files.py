"""A ledger is kept as JSON Lines in a `.memport` folder, with two files for each source.

One holds only hashes and fixed words such as an entry's kind, and may be committed. The other holds
the rest, and git ignores it. A run changes only its own sources' files, so teammates never touch
the same one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import orjson

from memport import limits
from memport.contract import Source, Stage, Workspace
from memport.errors import FileError
from memport.merge.ledger.record import VERSION, VERSION_KEY, Record, State, private_key, record_of
from memport.patterns import pattern
from memport.sources.ledgers import LEDGER_FOLDER, PRIVATE, PUBLIC, LedgerPlace
from memport.text.checked import checked_each

GITIGNORE = f"*{PRIVATE}\n".encode()
# One source may be converted on two branches. Keeping the lines of both is always right.
GITATTRIBUTES = f"*{PUBLIC} merge=union\n".encode()
_SOURCE_ID = pattern(r"[0-9a-z-]+")
_CONFLICT_MARKER = pattern(r"<{7}|={7}|>{7}|\|{7}")
_DAMAGED = "memport's ledger is damaged", "Delete this line: its entry then counts as yours."
_CONFLICTED = (
    "memport's ledger has a git conflict",
    "Delete the marker lines, and keep the lines of both sides.",
)


class Loaded(NamedTuple):
    records: list[Record]
    faults: list[FileError]  # Reading goes on without these lines, but nothing may be written.


def load(source: Source, place: LedgerPlace, key_id: str) -> Loaded:
    """Read the records of every source. `key_id` names the key that this user's hashes have."""
    loaded = Loaded([], [])
    for source_id in _source_ids(source, place):
        from memport.merge.ledger.shapes import PrivateLine, PublicLine

        stem = place.prefix + source_id
        _, public = _read(source, stem + PUBLIC, PublicLine, loaded.faults)
        header, private = _read(source, stem + PRIVATE, PrivateLine, loaded.faults)
        if header.get("key") != key_id:  # Another user's keyed hashes cannot be compared.
            private = [
                {k: v for k, v in one.items() if k not in ("sketch", "secret")} for one in private
            ]
        by_key = {one["of"]: one for one in private}
        for line in public:
            key = private_key(
                line["lineage"], line.get("state", State.COPY), line["source"].partition(".")[0]
            )
            loaded.records.append(record_of(source_id, line, by_key.get(key)))
    return loaded


def _source_ids(source: Source, place: LedgerPlace) -> Iterator[str]:
    for name in place.files(source):
        source_id = name.removeprefix(place.prefix).removesuffix(PUBLIC)
        if _SOURCE_ID.fullmatch(source_id):
            yield source_id


def _read(
    source: Source, name: str, shape: Any, faults: list[FileError]
) -> tuple[dict[str, Any], list[Any]]:
    """Return a file's header and its sound lines, and add what is wrong with it to `faults`."""
    header: dict[str, Any] = {}
    values: dict[int, Any] = {}
    try:
        text = source.decode(source.data(name, limits.JSON_BYTES)) if source.has(name) else ""
    except FileError as error:
        faults.append(error)
        return header, []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError:
            if line.strip():
                fault = _CONFLICTED if _CONFLICT_MARKER.match(line) else _DAMAGED
                faults.append(source.error(name, *fault, number))
            continue
        if not (isinstance(value, dict) and VERSION_KEY in value):
            values[number] = value
        elif value[VERSION_KEY] == VERSION:
            header = value  # A merge in git may leave a second one.
        elif type(value[VERSION_KEY]) is int and value[VERSION_KEY] > VERSION:
            cause = f"a ledger of version {value[VERSION_KEY]}"
            faults.append(source.error(name, cause, "Upgrade memport to read it.", number))
            return header, []
        else:
            advice = f'Set "{VERSION_KEY}" back to {VERSION}.'
            faults.append(source.error(name, _DAMAGED[0], advice, number))
    sound, unsound = checked_each(shape, values)
    faults += [source.error(name, *_DAMAGED, number) for number in unsound]
    return header, sound


def save(
    workspace: Workspace,
    place: LedgerPlace,
    records: Iterable[Record],
    source_ids: Iterable[str],
    key_id: str,
    *,
    is_public: bool,
) -> None:
    """Plan the files of some sources. A source with no records left has none."""
    by_source: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        by_source[record.source_id].append(record)
    has_written = False
    for source_id in source_ids:
        own = sorted(by_source[source_id], key=lambda record: (record.lineage_id, record.state))
        public = [record.public_line() for record in own]
        private = [line for record in own if (line := record.private_line())]
        stem = place.prefix + source_id
        has_written |= _write(workspace, stem + PUBLIC, {}, public, private=workspace.private)
        has_written |= _write(workspace, stem + PRIVATE, {"key": key_id}, private, private=True)
    folder = place.folder + LEDGER_FOLDER
    if has_written:
        _ensure(workspace, folder + ".gitignore", GITIGNORE)
    if has_written and is_public:
        _ensure(workspace, folder + ".gitattributes", GITATTRIBUTES)


def _write(
    workspace: Workspace, name: str, header: dict[str, str], lines: Sequence[Any], *, private: bool
) -> bool:
    """Plan one file, or its removal if there are no lines. Return whether it is written."""
    if not lines:
        workspace.write_bookkeeping(name, None, Stage.REMOVAL)
        return False
    data = b"\n".join(map(orjson.dumps, [{VERSION_KEY: VERSION} | header, *lines])) + b"\n"
    # git may have changed the line ends, and a merge the order.
    if workspace.has(name):
        old = workspace.source.data(name, limits.JSON_BYTES)
        if sorted(old.splitlines()) == sorted(data.splitlines()):
            return False
    workspace.write_bookkeeping(name, data, Stage.LEDGER, private=private)
    return True


def _ensure(workspace: Workspace, name: str, data: bytes) -> None:
    if not workspace.has(name):
        workspace.write_bookkeeping(name, data, Stage.IGNORE, private=workspace.private)
