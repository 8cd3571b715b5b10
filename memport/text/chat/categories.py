"""The kind of a chat memory: from its heading's name or place, and then from its wording."""

from functools import lru_cache
from itertools import pairwise

from memport.model import Kind
from memport.patterns import pattern
from memport.text import kinds, vocabulary
from memport.text.chat.rows import Row
from memport.text.words import Words, size

# The kinds of the categories that export prompts ask for, in their order. "Preferences" has
# none, since it holds both tastes and wishes about replies.
_Order = tuple[Kind | None, ...]
_ANTHROPIC: _Order = ("instruction", "profile", "profile", "project", None)
_MEMPORT: _Order = ("instruction", "profile", "project", None)
_GEMINI: _Order = ("profile", "profile", "profile", "project", "instruction")
_EXPERIENCE = pattern(r"(?i)\w+ (?:been|had|married|visited)\b")  # "Never been abroad" is a fact.
# "Wants to move" and "wants a dog" are plans, but "wants dates in ISO" is asked of the assistant.
_WANTS_A_THING = pattern(r"(?i)\bwants? (?!to |an? |more |kids|children)")
# These are orders by their grammar: "When editing, keep it", "Correct my Greek", "No preambles".
_NO_SUBJECT = pattern(
    r"""(?x) (?:When(?:ever)?|For)\ [^,]{3,80},
      \ (?!(?:the|an?|s?he|they|I|you|it|user)\b)[a-z]+(?<!s)\b
    | (?!Met|Got|Had|Sold|Built|Lost|Left|Won|Ran|Took|Bought|Wrote|Both|All|[AI]m|With|From|For)
      [A-Z][a-z]{2,}(?<![^s]s)(?<!ed)(?<!ing)\ (?:the\ user|my|me)\b
    | No\ (?!longer|kids|children|pets|car|known|siblings)\w+(?:ing|s)(?:\.?$|,\ no\b)"""
)
# A memory that calls the user "you" means the assistant by "I" and "me".
_ABOUT_THE_ASSISTANT = pattern(
    r"\b[Yy]ou\b.{0,40}\b(?:(?:want|like|expect|need)\ me\ to|(?:rather|prefer|when|that)\ I)\b"
)
# What someone is doing is a project, unless the verb only tells how they live.
_UNDER_WAY = pattern(
    r"""(?ix) (?: (?:^|[–—:])\W{0,6} | (?:\b(?:is|are|am|been|currently)|['’](?:re|m|s))
            \ (?:(?:also|now|still|\w+ly)\ )? )
          (?! (?:be|liv|us|tak|feel|rais|car|deal|struggl|recover|expect|\w*th|dur|lean)ing
            | working\ (?!on|out|toward|through) | (?:morn|even)ing )
          [a-z]{3,}ing
          \ (?:an?|the|his|her|their|my|your|for|on|to|up|off|out|together|toward\w?|\d)\b
    | \b(?:is|are|['’]re|['’]m)\ training\b
    | \b(?:est[áa]s?|estoy|estou|st[ao]i?)\ \w{2,}[aei]ndo\b"""
)
# Most memories have none of these words, which one search can show.
_ANY_KIND = Words(
    ",".join([*vocabulary.REPLIES.phrases, *vocabulary.WISH.phrases, *vocabulary.REQUEST.phrases])
)
_RULE_STARTS = ("Always ", "Never ", "Do not ")
_LOOKED_AT = 200


@lru_cache(maxsize=1024)
def of_heading(heading: str) -> Kind | None:
    """Return the kind that a heading names, in any language that the vocabulary has."""
    if kinds.is_label(heading):
        return kinds.of_topic((heading,))
    if size(heading) > 10 or _labels_a_reply(heading):
        return None
    if vocabulary.PROJECTS.is_in(heading):
        return "project"
    if vocabulary.INSTRUCTIONS.is_in(heading) or vocabulary.REPLIES.is_in(heading):
        return "instruction"
    if vocabulary.STYLE.is_in(heading) and vocabulary.WISH.is_in(heading):
        return "instruction"
    return "profile" if vocabulary.IDENTITY.is_in(heading) else None


def _labels_a_reply(heading: str) -> bool:
    """Whether a heading is just "Answer", in any language. It stands over a whole reply."""
    name = kinds.label_of(heading)
    is_short = len(name) < 10 and not name.endswith("s")
    return vocabulary.ASSISTANT.is_all_of(name) or (is_short and vocabulary.REPLIES.is_all_of(name))


def is_named(text: str) -> bool:
    """Whether a line is just the name of a category, such as "Projekte"."""
    name = kinds.label_of(text)
    lists = (vocabulary.INSTRUCTIONS, vocabulary.PROJECTS, vocabulary.IDENTITY)
    return (
        len(name) < 20
        and not _labels_a_reply(name)
        and any(words.is_all_of(name) for words in lists)
    )


def by_order(rows: list[Row]) -> dict[str, Kind]:
    """Return kinds for headings that translate the categories of a prompt, by their places."""
    level = next((above.level for above, row in pairwise(rows) if above.style and not row.style), 0)
    headings = list({row.text: row for row in rows if row.level == level and row.style}.values())
    is_english = any(kinds.is_label(row.text) for row in headings if row.text.isascii())
    if not headings or is_english:
        return {}
    numbers = [(row.number or row.text.lstrip("*# "))[:1] for row in headings]
    is_numbered = set(numbers) <= set("12345")
    places = [int(number) - 1 for number in numbers] if is_numbered else range(len(headings))
    for order in _orders_asked(rows):
        if max(places) == len(order) - 1:
            placed = {row.text: order[place] for row, place in zip(headings, places, strict=True)}
            if all(of_heading(name) in (None, kind) for name, kind in placed.items()):
                return {name: kind for name, kind in placed.items() if kind}
    return {}


def _orders_asked(rows: list[Row]) -> list[_Order]:
    """Return the orders of the prompts whose layout the records follow."""
    if any("evidence" in row.extra for row in rows):
        return [_GEMINI]
    items = [row for row in rows if row.is_item]
    return [_MEMPORT, _ANTHROPIC] if items and all(row.is_dated for row in items) else []


def of_topic(topic: tuple[str, ...], placed: dict[str, Kind] | None = None) -> Kind | None:
    """Return the kind of the innermost heading that gives one."""
    found = (of_heading(heading) or (placed or {}).get(heading) for heading in reversed(topic))
    return next(filter(None, found), None)


def decide_section(rows: list[Row], headed: Kind | None, otherwise: Kind) -> list[Kind]:
    """Return the kind of each row under some headings that give `headed`."""
    # One search of the whole section spares most rows a search of their own.
    texts = [row.text for row in rows] if headed == "profile" else []
    is_settled = not (
        vocabulary.REPLIES.is_in_any(texts) or any("You" in text[:40] for text in texts)
    )
    return [
        headed
        if headed and is_settled and not (row.category or row.text.startswith(_RULE_STARTS))
        else decide(row.text, of_heading(row.category) or headed, otherwise)
        for row in rows
    ]


def decide(text: str, headed: Kind | None, otherwise: Kind = "profile") -> Kind:
    """Return the kind of a text whose headings give `headed`.

    A wish about replies is an instruction even among the facts about the user.
    """
    if headed and headed != "profile":
        return headed
    start = text[:_LOOKED_AT]
    if headed:
        return "instruction" if _is_plain_wish(start) else headed
    if ":" in start or "：" in start:
        label, colon, _ = start[:30].replace("：", ":").partition(":")
        if colon and size(label) <= 3 and (named := of_heading(label.strip("*_[] "))):
            return named
    if start[:1] == "[" and (named := of_heading(start[1:30].partition("]")[0])):
        return named
    if _is_command(start) or _ABOUT_THE_ASSISTANT.search(start):
        return "instruction"
    if _ANY_KIND.is_in(start) and _is_wish(start):
        return "instruction"
    is_under_way = _UNDER_WAY.search(start, 0, 60) or vocabulary.UNDERTAKING.is_in(start[:70])
    return "project" if is_under_way else otherwise


def _is_command(text: str) -> bool:
    text = text.lstrip('"“')
    starts_as_one = vocabulary.COMMAND.starts(text) or _NO_SUBJECT.match(text)
    return bool(starts_as_one) and not _EXPERIENCE.match(text)


def _is_plain_wish(text: str) -> bool:
    """Whether a text is so clearly about replies that it overrules its heading."""
    if text.startswith(_RULE_STARTS):
        return _is_command(text)
    if not vocabulary.REPLIES.is_in(text):
        return bool(_ABOUT_THE_ASSISTANT.search(text))
    return not text.isascii() or vocabulary.WISH.is_in(text)


def _is_wish(text: str) -> bool:
    if vocabulary.REPLIES.is_in(text) or vocabulary.REQUEST.is_in(text[:60]):
        return True
    return vocabulary.WISH.is_in(text) and (
        bool(_WANTS_A_THING.search(text, 0, 40))
        or vocabulary.STYLE.is_in(text)
        or vocabulary.PRODUCT.is_in(text)
    )
