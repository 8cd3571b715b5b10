"""Spellings by which a sentence is recognised in another entry, whatever stands around it.

One text repeats another if one of its `passages` is among the other's `claims`.
"""

from collections.abc import Iterator

from memport.patterns import pattern
from memport.text import wrapping
from memport.text.gist import gist
from memport.text.statements.sentences import clauses, sentences

_DATE = r"\d{4}-\d\d(?:-\d\d)?|\d\d?[./]\d\d?[./]\d{4}"
_STAMP = pattern(
    rf"[(\[（【][^()\[\]（）【】]{{0,24}}\b20\d\d\b[^()\[\]（）【】]{{0,16}}[)\]）】]"
    rf"|^(?:{_DATE})(?= ?[-–—:|])|(?<=[-–—|·] )(?:{_DATE})\.?$"
)
_LEAD = pattern(r"(?i)^(?:(?:and|but) )?(?:(?:s?he|his|her) )?(?:also )?")
_ENDS = " -–—:|·.。"
# Headings, lead-ins and the frame of code or of a table recur in texts that share no fact.
_STRUCTURE = pattern(r"(?s)^[#`|]|[:：][*_]*$|^[\W\d_]*$")
_MOST_CLAUSES = 6  # A longer sentence is recognised only where it is a whole sentence.


def claims(text: str) -> Iterator[str]:
    """Yield the spelling of each sentence that states something."""
    for sentence in sentences(text):
        if not _STRUCTURE.search(sentence) and (spelled := _spelled(_undated(sentence))):
            yield spelled


def passages(text: str) -> Iterator[str]:
    """Yield the spelling of each sentence, and of each run of clauses that could have been one."""
    for sentence in map(_undated, sentences(text)):
        yield _spelled(sentence)
        spans = clauses(sentence)
        for n, (start, _) in enumerate(spans if len(spans) > 1 else ()):
            yield from (_spelled(sentence[start:end]) for _, end in spans[n : n + _MOST_CLAUSES])


def _undated(sentence: str) -> str:
    return _STAMP.sub("", wrapping.as_read(sentence))


def _spelled(passage: str) -> str:
    return gist(_LEAD.sub("", passage.strip(_ENDS))).lower()
