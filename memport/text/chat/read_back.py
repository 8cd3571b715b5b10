"""What a writer of pastes asks of the scanner, so that its text reads back unchanged."""

from memport.patterns import pattern
from memport.text import dates, kinds, vocabulary
from memport.text.chat import repairs, scanner, stamps, wording

# A text with none of these gives no rule of the scanner anything to act on.
_MISLEADING_START = pattern(r"[\W_]|null")
_COULD_MISLEAD = pattern(
    r"[\x00-\x1f\u2028\u2029\ue200]|[:：)）\]】*_`?-][.。]?$|\b\d{4}"
    r"|\w-\w\w-|\] ?[-–—.]|cite|onfidence|-----"
)
_SPECIAL_HEADINGS = wording.NOT_MEMORY | wording.OF_ONE_PROJECT | wording.TITLES


def reads_as(item: str, text: str, saved: str | None, heading: str = "") -> bool:
    """Whether a list item gives this text and date, wherever in a paste it stands."""
    if _is_plain(text) and (saved is None or stamps.Calendar("").saved(saved)):
        return True
    paste = f"## Identity\n### {heading or 'Identity'}\n{item}## Facts\n{item}- x\n"
    paste += f"{item}[25/01/2025] - x\n"
    rows = scanner.scan_paste(paste).rows
    found = [(row.text, row.saved, row.skip) for row in rows if not row.style]
    own = (text, saved, None)
    return found == [own, own, ("x", None, None), own, ("x", "2025-01-25", None)]


def plainest(plain: str, safe: str) -> str:
    """Return the plain spelling of a paste if, as a whole, it reads as the safe one does."""
    return plain if plain == safe or _reading(plain) == _reading(safe) else safe


def _reading(paste: str) -> list[object]:
    return [(row.text, row.saved, row.skip, row.style) for row in scanner.scan_paste(paste).rows]


def _is_plain(text: str) -> bool:
    may_deny = vocabulary.NONE.is_in(text) or vocabulary.UNKNOWN.is_in(text)
    return not (may_deny or _MISLEADING_START.match(text) or _COULD_MISLEAD.search(text))


def safe_heading(text: str) -> str:
    """Return a heading in a form that does not change how the lines under it are read."""
    is_special = (
        kinds.label_of(text) in _SPECIAL_HEADINGS
        or text.startswith(wording.PROJECT_HEADING)
        or text.endswith(" said")
        or dates.parse(text, "day first")
    )
    text = f"On {text}" if is_special else text
    return text.replace(" ", "\xa0") if repairs.has_lost_breaks(f"### {text}") else text
