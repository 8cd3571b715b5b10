"""Cutting a text into sentences, and a sentence into clauses, in any script."""

from collections.abc import Iterator

from memport.patterns import pattern
from memport.text.statements import common_words

Span = tuple[int, int]

_LONGEST = 1_000  # Characters. Longer text is no sentence, and would be slow to compare as one.
# A line break that only wraps a paragraph is no boundary.
_BLOCK_BREAK = r"\n(?:[ \t]*\n|(?=[ \t]*(?:[-*+•>|#`]|\d{1,3}[.)] )))"
_SENTENCE_BREAK = pattern(
    rf"""(?x) {_BLOCK_BREAK}
    | (?P<stop>[.!?]["'”’»)*]{{0,3}})\s | [。！？][」』”）]? | [؟।۔։።]
    | (?<=[\u0e00-\u0e7f]{{20}})\ (?=[\u0e00-\u0e7f])"""
)
_STRUCTURE = pattern(rf"{_BLOCK_BREAK}|```")
_ABBREVIATION = pattern(
    r"(?i)(?:^|[\s(.])(?:[^\W\d]|dr|dra|mr|mrs|ms|prof|st|sr|sra|mme|vs|approx|ca|bzw|no|nr|ул)$"
)
_OPENING = pattern(r"(?:He|She|They|His|Her|Their|The|It|This|User)\b")
_NUMBERING = pattern(r"(?:^|\n) *\d{1,3}$")
_LINE_START = pattern(r"\s*(?:(?:[-*+•]|\d{1,3}[.)]) +)?")
_CLAUSE_BREAK = pattern(
    rf"""(?x) [,;:](?=\s) | [()（），、；：،—|] | \s[–-]\s | 以及|并且|而且|[和及]
    | \s(?=(?:{"|".join(common_words.CONJUNCTIONS.split())})\s) | \s(?=[وו])
    | (?<=[\uac00-\ud7a3][고며와과])\s | (?<=[\u0e00-\u0e7f])\s|และ"""
)


def sentences(text: str) -> Iterator[str]:
    """Yield each sentence, list item or table row as it is written, less its bullet."""
    start = 0
    for found in _SENTENCE_BREAK.finditer(text):
        if not (found["stop"] and _goes_on(text, found.start(), found.end())):
            yield from _trimmed(text[start : found.end()])
            start = found.end()
    yield from _trimmed(text[start:])


def _goes_on(text: str, stop: int, after: int) -> bool:
    """Whether a full stop only ends an abbreviation, or the number of an item."""
    before = text[max(stop - 8, 0) : stop]
    is_numbering = bool(_NUMBERING.search(before))
    is_abbreviation = text[stop] == "." and bool(_ABBREVIATION.search(before))
    if is_abbreviation and _OPENING.match(text, after):  # As in "Writes C. He is new to Rust."
        return False
    return text[after : after + 1].islower() or is_abbreviation or is_numbering


def _trimmed(part: str) -> Iterator[str]:
    lead = _LINE_START.match(part)
    start, end = lead.end() if lead else 0, len(part.rstrip())
    while end - start > _LONGEST:
        cut = part.rfind(" ", start + _LONGEST // 2, start + _LONGEST) + 1 or start + _LONGEST
        yield part[start:cut].rstrip()
        start = cut
    if start < end:
        yield part[start:end]


def clauses(sentence: str) -> list[Span]:
    """Return the parts of a sentence that may each hold a fact of their own."""
    breaks = [found.span() for found in _CLAUSE_BREAK.finditer(sentence)]
    starts, ends = [0, *(end for _, end in breaks)], [*(at for at, _ in breaks), len(sentence)]
    return [(start, end) for start, end in zip(starts, ends, strict=True) if start < end]


def is_prose(text: str) -> bool:
    """Whether a text is one paragraph, so that a sentence of it needs no list or table to read."""
    return not _STRUCTURE.search(text)
