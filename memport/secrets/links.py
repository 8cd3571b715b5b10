"""This module reads what joins a label to its value, in prose, settings, markup and code."""

import re
from enum import Enum, auto
from typing import NamedTuple

from memport.patterns import pattern


class Tie(Enum):
    """The way in which a label leads to its value. A looser one needs a more evident secret."""

    ASSIGNED = auto()  # NAME=value, <name>value, or a flag's argument.
    ARGUMENT = auto()  # A call's last argument, after one that names it.
    SPACED = auto()  # name = value, which is as often code as it is a setting.
    COLON = auto()
    VERB = auto()
    LOOSE = auto()  # A dash, a table's bar or a space, which may as well lead to a remark.


class Link(NamedTuple):
    """What stands between a label and its value. The value starts at `end`."""

    tie: Tie
    end: int


_CLOSERS = r"""(?:\ (?:(?<=community\ )string|code|number|value|words))?(?:\\?["'`*_\]]){0,4}"""
_ASIDE = r"(?:\ ?[(\[（][^()\[\]\n]{1,60}[)\]）]\*{0,2})?"
_PURPOSE = r"""(?:\ (?:for|of|on|to|at|in|from|with|used|(?:I|we|she|he|they)\ [a-z]+
      |de|do|da|del|della|di|du|des|pour|para|per|für|zum|vom|voor|van|för|till|dla|от|для|к|на)
    (?:\ (?!(?:is|are|was|and|but|so)\ )[^\s:=]{0,40}[^\s:=.,;](?![^\s:=,])){1,7}?)?"""
_VERBS = r"""is|are|was|will\ be|should\ be|remains|stays|becomes|reads|equals|now|defaults\ to
    |(?:(?:has\ been|was|is|got)\ )?(?:(?:re)?set|changed|rotated|updated)(?:\ back)?\ to
    |ist|lautet|est|c'est|es|é|è|är|er|jest|je|adalah|là|это|теперь"""
_LINK = pattern(
    rf"""(?P<ASSIGNED> {_CLOSERS}(?:=(?![=>~])|:-(?=[^\s}}]{{1,100}}\}})) | >(?=[^<\n]{{1,200}}</)
        | ["']?,?\s{{1,30}}["']?value["']?(?:=|:\ ?)
        | </key>\s{{0,30}}<string> | "\ \{{[^{{}}]{{0,120}}?default\ {{1,20}}=[ ]
        | (?:\(|["']?[\])]?\ (?:\|\||\?\?|or)\ )(?=["']) )
    | (?P<ARGUMENT> ["'],\ ?(?=["'][^"'\n]{{1,200}}["']\)) )
    | {_CLOSERS} (?: (?P<SPACED> (?::\ ?&?[\w\[\]]{{3,20}})?[ \t]{{1,30}}(?::?=|=>|\?=)(?![=~]) )
      | {_ASIDE} {_PURPOSE} {_ASIDE}
        (?: (?P<COLON> \ ?(?:[:：](?!:)|→|->|=>|=(?=\ ))(?:\*\*|__|\*(?=\ ))? )
          | (?P<VERB> \ ?[是为為は는은]:? | ['’]s(?=\ \S{{0,30}}\d) | \ (?:{_VERBS})
              (?:\ (?:now|still|just|always|currently|simply|literally|actually|jetzt|ahora))?
              (?::|(?=\ )) )
          | (?P<LOOSE> \ {{0,30}}\| | \ ?[–—] | \ --?(?=\ ) | \ (?:to|use)(?=\ ) ) )
      | (?P<adjacent> {_ASIDE}(?=[ \t]) ) )""",
    re.VERBOSE | re.IGNORECASE,
)
_GAP = pattern(r"[ \t]{0,40}")


def link_at(text: str, at: int) -> Link | None:
    """Return the link that starts where a label ends. Its own end is where the value starts."""
    if not (match := _LINK.match(text, at)):
        return None
    tie = Tie.__members__.get(match.lastgroup or "", Tie.LOOSE)
    gap = _GAP.match(text, match.end())
    end = gap.end() if gap else match.end()
    return Link(Tie.LOOSE if tie is Tie.ASSIGNED and end > match.end() else tie, end)
