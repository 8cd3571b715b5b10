"""This module streams the items of a JSON list that may be too large to hold.

msgspec builds only the fields that are asked for, but needs a whole document. So the list is cut
where an object starts with the same two keys as its first item, and each part is parsed alone. A
part that is cut at the wrong place is never valid JSON, and the streaming parser then takes over.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import IO, TypeVar

import msgspec

from memport.patterns import pattern
from memport.sources.json_bytes import Repairing, repaired
from memport.sources.reader import Reader
from memport.sources.source import Source

_PLAIN_VALUE = r'\s*:\s*(?:"[^"\\]*(?:\\.[^"\\]*)*"|[\w.+-]+)\s*,\s*'
_FIRST_KEYS = pattern(rf'\s*\[\s*\{{\s*("\w+"){_PLAIN_VALUE}("\w+")', re.ASCII)
_CHUNK_BYTES = 2**17
_MOST_CHUNKS = 32  # A larger part would take too much memory.
Item = TypeVar("Item", bound=msgspec.Struct)


class _BadCut(Exception):
    """The rest of the list cannot be read in parts."""


def items(reader: Reader, name: str, shape: type[Item]) -> Iterator[Item | None]:
    """Yield each item of a file's list, or else its one value. Bad JSON raises `ValueError`.

    None stands for an item that has another shape.
    """
    head, on_repair = reader.source.head(name), partial(reader.note_repair, name)
    done = 0
    if keys := _FIRST_KEYS.match(head):
        item_start = re.compile(rf"\{{\s*{keys[1]}{_PLAIN_VALUE}{keys[2]}".encode())
        with _opened(reader.source, name) as file, suppress(_BadCut):
            for item in _in_parts(file, item_start, partial(_parsed, shape, on_repair)):
                done += 1
                yield item
            return
    with _opened(reader.source, name) as file:
        every = _streamed(Repairing(file, on_repair), is_list=head.lstrip().startswith("["))
        yield from (_as(shape, msgspec.json.encode(one)) for one in islice(every, done, None))


def _opened(source: Source, name: str) -> IO[bytes]:
    has_mark = source.first_bytes(name).startswith(codecs.BOM_UTF8)
    file = source.open(name)
    file.read(len(codecs.BOM_UTF8) if has_mark else 0)
    return file


def _in_parts(
    file: IO[bytes], item_start: re.Pattern[bytes], parsed: Callable[[bytes], list[Item | None]]
) -> Iterator[Item | None]:
    part: list[bytes | memoryview] = []
    while chunk := file.read(_CHUNK_BYTES):
        if cut := item_start.search(chunk):
            view = memoryview(chunk)
            # The part ends in a comma, so it takes one more item to close it.
            yield from parsed(b"".join([*part, view[: cut.start()], b"null]"]))[:-1]
            part = [b"[", view[cut.start() :]]
        elif len(part) < _MOST_CHUNKS:
            part.append(chunk)
        else:
            raise _BadCut
    yield from parsed(b"".join(part))


def _parsed(shape: type[Item], on_repair: Callable[[], None], part: bytes) -> list[Item | None]:
    if not part.isascii():
        part.decode()  # msgspec does not check the encoding of a text that it skips.
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(part, type=list[shape | None])  # type: ignore[valid-type]
    try:
        found = msgspec.json.decode(whole := repaired(part), type=list[msgspec.Raw])
    except msgspec.DecodeError as error:
        raise _BadCut from error
    if whole != part:
        on_repair()
    return [_as(shape, item) for item in found]


def _as(shape: type[Item], item: bytes | msgspec.Raw) -> Item | None:
    with suppress(msgspec.ValidationError):
        return msgspec.json.decode(item, type=shape)
    return None


def _streamed(stream: Repairing, *, is_list: bool) -> Iterator[object]:
    import ijson

    try:
        yield from ijson.items(stream, "item" if is_list else "", use_float=True)
    except ijson.JSONError as error:
        raise ValueError(error) from error
