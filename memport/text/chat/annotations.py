"""Lines under a memory that are about it and no part of it: evidence, confidence and its date."""

from memport.patterns import pattern
from memport.text import vocabulary
from memport.text.chat.rows import Row
from memport.text.chat.stamps import Calendar, names_saving

_LABEL = pattern(r"[*_]{0,2}([^\W\d][^:：*_\"“]{0,24}?)[*_]{0,2} ?[:：][*_]{0,2}\s*")
_CONFIDENCE = pattern(r"(?i)(?:^|(?<=\s))\**confidence ?([=:]) ?(high|medium|low)\**\.?$")
_QUOTATION = pattern(r"[\"“«「„『]")
_ENDS_IN_FIELD = pattern(r"[:：]\W{0,4}\d{4}-\d\d-\d\d\W{0,3}$")


def is_evidence(text: str) -> bool:
    """Whether a line is labelled as evidence, or has its form: a label, a quotation and a date."""
    label = _LABEL.match(text)
    if label is None:
        return False
    has_form = _QUOTATION.search(text) and _ENDS_IN_FIELD.search(text[-24:])
    return bool(has_form) or vocabulary.EVIDENCE.is_all_of(label[1])


class Annotator:
    """Moves annotations to the fields of their memory, in whatever language they are labelled."""

    def __init__(self, rows: list[Row], calendar: Calendar) -> None:
        self._calendar = calendar
        # A label that stands before evidence once does so throughout the paste.
        self._evidence_labels = {
            label[1]
            for row in rows
            if (row.indent or row.marker) and (":" in row.text[:30] or "：" in row.text[:30])
            if is_evidence(text := _whole(row)) and (label := _LABEL.match(text))
        }

    def take(self, memory: Row, row: Row) -> bool:
        """Fold a row into the memory above it, if it is an annotation that stands under it."""
        is_record = row.marker == memory.marker or (memory.is_dated and row.marker != "")
        is_sibling = is_record and row.indent <= memory.indent
        if is_sibling and (row.marker or row.apart):
            return False
        text = _whole(row)
        if not is_sibling and (confidence := _CONFIDENCE.match(text)):
            memory.extra["confidence"] = confidence[2].lower()
            return True
        label = _LABEL.match(text)
        if label is None:
            return False
        dated = self._calendar.field(text)
        if label[1] in self._evidence_labels or is_evidence(text):
            evidence = (dated.text if dated else text)[label.end() :]
            if evidence:
                memory.extra["evidence"] = f"{memory.extra.get('evidence', '')}\n{evidence}".strip()
        else:
            is_date_of_saving = dated and not dated.text and names_saving(label[1])
            if not is_date_of_saving or memory.saved or is_sibling:
                return False
        memory.saved = memory.saved or (dated.saved if dated else None)
        return True


def _whole(row: Row) -> str:
    return " ".join([row.text, *map(str.strip, row.more)]) if row.more else row.text


def take_confidence(row: Row) -> None:
    """Take ChatGPT's `Confidence=high` off the end of a memory."""
    found = _CONFIDENCE.search(row.text, max(len(row.text) - 30, 1))
    if found and found[1] == "=":
        row.text, row.extra["confidence"] = row.text[: found.start()].rstrip(), found[2].lower()
