"""This module finds secrets in a table's column, whose label is in the header row."""

from collections.abc import Iterator

from memport.patterns import pattern
from memport.secrets.english import is_talk
from memport.secrets.labelled import is_key
from memport.secrets.labels import KINDS, Kind, label_at
from memport.secrets.shapes import is_contrived, is_unmistakable
from memport.secrets.stand_ins import is_stand_in, names_a_secret
from memport.secrets.values import Span, value_at

# A Markdown table is known by the rule under its header, and a CSV file by its header.
_RULE = pattern(r"\n[ \t]{0,40}\|? ?:?-+:? ?\|[-:| \t\r]*\n")
_CSV_HEADER = pattern(r"([,\t;])(?<=\w.)(?i:pass(?:word)?)(?:[,\t;]\w{1,30}){0,20}\r?\n")
_CUE = pattern("(?i)" + "|".join(sorted([*KINDS, "credential"], key=len, reverse=True)))
_LONGEST_HEADER = 1000


def find(text: str) -> Iterator[Span]:
    done = 0
    for rule in _RULE.finditer(text) if "|" in text else ():
        if rule.start() >= done:
            spans, done = _in_table(text, rule.start(), rule.end(), "|")
            yield from spans
    done = 0
    for header in _CSV_HEADER.finditer(text):
        if header.start() >= done:
            spans, done = _in_table(text, header.end() - 1, header.end(), header[1])
            yield from spans


def _in_table(text: str, header_end: int, at: int, separator: str) -> tuple[list[Span], int]:
    """Return the secrets in the rows that start at `at`, and the place where those rows end."""
    header = text[max(header_end - _LONGEST_HEADER, 0) : header_end].rpartition("\n")[2]
    kinds = [_kind_of(cell.strip(" *`\r")) for cell in header.split(separator)]
    spans = []
    while any(kinds) and at < len(text):
        end = text.find("\n", at)
        row = text[at : end if end >= 0 else len(text)]
        if separator not in row:
            break
        start = at
        for kind, cell in zip(kinds, row.split(separator), strict=False):
            if kind and (span := _in_cell(cell, kind)):
                spans.append((start + span[0], start + span[1]))
            start += len(cell) + 1
        at += len(row) + 1
    return spans, at


def _kind_of(heading: str) -> Kind | None:
    for cue in _CUE.finditer(heading[:40]):
        if cue[0].lower() == "credential":
            return Kind.CREDENTIAL
        label = label_at(heading, *cue.span())
        if label and heading[label.end : label.end + 2].strip() in ("", "(", "/"):
            return Kind.CREDENTIAL if heading.lower() == "pass" else label.kind
    return None


def _in_cell(cell: str, kind: Kind) -> Span | None:
    value = value_at(cell, len(cell) - len(cell.lstrip()))
    if not value or is_stand_in(value.text):
        return None
    is_whole = cell[value.end :].strip("\"'`* \t\r")[:1] in ("", "(")
    if kind is Kind.PASSWORD:
        words = cell.strip("\"'`* \t\r").replace("-", " ").split()
        if len(words) >= 3 and all(word.isalpha() and not is_talk(word) for word in words):
            return value.start, len(cell.rstrip("\"'`* \t\r"))
        is_word = value.text.isalpha() and value.text.islower() and len(value.text) >= 4
        is_plain = is_word and not is_talk(value.text) and not names_a_secret(value.text)
        is_secret = is_unmistakable(value.text) or (
            is_whole and (is_plain or is_contrived(value.text))
        )
    elif kind is Kind.PIN:
        is_secret = is_whole and value.text.isdigit() and len(value.text) >= 4
    else:
        is_secret = is_key(value.text, shortest=12) or (
            kind is Kind.CREDENTIAL and is_unmistakable(value.text)
        )
    return value.span(cell) if is_secret else None
