"""This module writes pieces into a store. What has not changed keeps its bytes and its place."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from memport.contract import Stage, Workspace
from memport.layouts.folder.pieces import (
    BOM,
    Found,
    Line,
    ListFile,
    Piece,
    Pieces,
    Row,
    level_of,
    shown,
    with_lf,
)
from memport.text import markdown


class Placed(NamedTuple):
    """A piece that the store is to hold."""

    piece: Piece
    mark: str
    order: float  # Under one heading, lines stand in this order.
    old: Found | None  # What it takes the place of.
    has_moved: bool  # Its lines leave the places of the old ones.


class _Slot(NamedTuple):
    row: Row
    order: float = math.inf
    number: int | None = None  # The place that it had among the rows, unless it is new.


def place(workspace: Workspace, store: Pieces, placed: Sequence[Placed]) -> None:
    """Plan the files of a store that holds exactly these pieces."""
    texts: dict[str, str] = {}
    heads: dict[str, str] = {}
    lines: dict[str, list[tuple[Line, float, int | None]]] = defaultdict(list)
    for one in sorted(placed, key=lambda one: (one.order, one.mark)):
        piece, old = shown(one.piece, one.mark), one.old
        if piece.role == "head":
            heads[piece.file] = piece.text
        elif piece.file:
            texts[piece.file] = _spelled_as(store.texts.get(old.name) if old else None, piece.text)
        rows = (
            list(zip(old.piece.lines, old.rows, strict=True)) if old and not one.has_moved else []
        )
        for line in piece.lines:
            same = next((row for row in rows if row[0][:2] == line[:2]), None)
            rows = [row for row in rows if row is not same]
            lines[line.host].append((line, one.order, same[1] if same else None))
    hosts = {*store.lists, *heads, *lines} - texts.keys()
    for host in hosts:
        listed = store.lists.get(host, ListFile("", [], ""))
        text = _list_text(store.texts.get(host, ""), listed, heads.get(host, ""), lines[host])
        if text.strip() or host in heads or text == store.texts.get(host):
            texts[host] = text
    for name in sorted(store.texts.keys() - texts.keys()):
        workspace.remove(name)
    for name, text in sorted(texts.items()):
        if text != store.texts.get(name):
            workspace.write(name, text.encode(), Stage.INDEX if name in hosts else Stage.FILE)


def _spelled_as(old: str | None, text: str) -> str:
    """Return a text with the line ends and byte order mark of the file that it replaces."""
    if old is None or with_lf(old) == text:
        return text if old is None else old
    return BOM * old.startswith(BOM) + text.replace("\n", _newline_of(old))


def _newline_of(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def _list_text(
    old: str, listed: ListFile, head: str, lines: Sequence[tuple[Line, float, int | None]]
) -> str:
    newline = _newline_of(old)
    staying = {number: (line, order) for line, order, number in lines if number is not None}
    slots = []
    for number, row in enumerate(listed.rows):
        if row.kind == "heading":
            slots.append(_Slot(row, number=number))
        elif number in listed.unsent:
            slots.append(_Slot(row, -math.inf, number))
        elif number in staying:
            line, order = staying[number]
            if with_lf(row.raw).rstrip() != line.text:
                row = _row_of(line, newline)._replace(gap=row.gap)
            slots.append(_Slot(row, order, number))
    for line, order, was in lines:
        if was is None:
            _insert(slots, _Slot(_row_of(line, newline), order), newline)
    emptied = _filled_sections(listed.rows) - _filled_sections([slot.row for slot in slots])
    slots = [slot for slot in slots if not any(_is_under(slot.row, one) for one in emptied)]
    is_same_head = with_lf(listed.head) == head
    if is_same_head and [slot.row for slot in slots] == listed.rows:
        return old
    text = [listed.head if is_same_head else head.replace("\n", newline)]
    for before, slot in zip([None, *slots], slots, strict=False):
        if before is None:
            gap = slot.row.gap if slot.number == 0 and is_same_head else newline * bool(head)
        elif before.number is not None and slot.number == before.number + 1 and slot.row.gap:
            gap = slot.row.gap
        elif _were_neighbours(before, slot, listed) or before.row.kind == slot.row.kind == "item":
            gap = ""
        else:
            gap = newline
        text += [gap, slot.row.raw]
    return BOM * old.startswith(BOM) + "".join(text) + listed.end


def _were_neighbours(before: _Slot, slot: _Slot, listed: ListFile) -> bool:
    """Whether two blocks stood together, and are still of the kinds that allowed it."""
    if before.number is None or slot.number != before.number + 1:
        return False
    return all(one.row.kind == listed.rows[one.number or 0].kind for one in (before, slot))


def _row_of(line: Line, newline: str) -> Row:
    kind = markdown.blocks(line.text)[0].kind
    return Row("", f"{line.text}\n".replace("\n", newline), kind, line.headings)


def _filled_sections(rows: Sequence[Row]) -> set[tuple[str, ...]]:
    every = {row.headings for row in rows if row.kind != "heading"}
    return {headings[: depth + 1] for headings in every for depth in range(len(headings))}


def _is_under(row: Row, headings: tuple[str, ...]) -> bool:
    return row.headings[: len(headings)] == headings


def _insert(slots: list[_Slot], new: _Slot, newline: str) -> None:
    """Put a line under its headings, and add those of them that are missing."""
    headings = new.row.headings
    at = 0
    for depth in range(1, len(headings) + 1):
        at = _heading_at(slots, at, headings[:depth], new.order, newline) + 1
    while at < len(slots) and slots[at].row.kind != "heading" and slots[at].order <= new.order:
        at += 1
    slots.insert(at, new)


def _heading_at(
    slots: list[_Slot], start: int, headings: tuple[str, ...], order: float, newline: str
) -> int:
    """Return where a heading is, after adding it to the section that begins at `start`."""
    inside = range(start, len(slots))
    end = next((n for n in inside if not _is_under(slots[n].row, headings[:-1])), len(slots))
    siblings = [
        n
        for n in range(start, end)
        if slots[n].row.kind == "heading" and len(slots[n].row.headings) == len(headings)
    ]
    for n in siblings:
        if slots[n].row.headings == headings:
            return n

    def rank(n: int) -> tuple[int, float]:
        """A deeper heading must come first, or it would fall under the other."""
        first = next((slot.order for slot in slots[n:end] if slot.row.kind != "heading"), math.inf)
        return -level_of(slots[n].row.headings[-1]), first

    at = next((n for n in siblings if rank(n) > (-level_of(headings[-1]), order)), end)
    slots.insert(at, _Slot(Row("", headings[-1] + newline, "heading", headings)))
    return at
