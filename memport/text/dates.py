"""Dates in the spellings that people and models use. An ambiguous date is never guessed."""

import datetime
import re
from functools import cache, lru_cache

from memport.patterns import pattern

SAVED = r"[0-9]{4}-(?:0[1-9]|1[0-2])(?:-[0-3][0-9])?"

_MONTHS = (
    "january jan januar janvier janv enero ene janeiro gennaio januari января январь",
    "february feb februar février févr febrero fevereiro fev febbraio februari февраля февраль",
    "march mar märz mars marzo março maart марта март",
    "april apr avril avr abril abr aprile апреля апрель",
    "may mai mayo maio maggio mei maj мая май",
    "june jun juni juin junio junho giugno июня июнь",
    "july jul juli juillet juil julio julho luglio июля июль",
    "august aug août agosto ago augustus augusti августа август",
    "september sep sept septembre septiembre setembro settembre сентября сентябрь",
    "october oct oktober okt octobre octubre outubro ottobre октября октябрь",
    "november nov novembre noviembre novembro ноября ноябрь",
    "december dec dezember dez décembre déc diciembre dic dezembro dicembre декабря декабрь",
)
_TIME = pattern(r"(?i)(?:T|,? +(?:at )?)\d\d?:\d\d[\d:.]* ?(?:[ap]m)? ?(?:Z|UTC|GMT|[+-][\d:]+)?$")
_FILLER = pattern(
    r"(?i)(?<=\d)(?:st|nd|rd|th|er|º)\b|[年月日년월일]|\b(?:of|de|del|г|the)\b"
    r"|^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b"
)
_NUMERIC = pattern(r"\d{1,4}([-/.])\d\d?\1\d{1,4}")
_UNKNOWN = pattern(
    r"""(?ix) (?:(?:saved?\ )?(?:date|datum|fecha|data|dato|tarih|дата|日期|日付|날짜)[:\ ]*)?
    (?: unknown|undated|unavailable|unspecified|n/?a|none|\?+|-+|yyyy-mm-dd|no\ date(?:\ \w+)?
      | not\ (?:available|known|recorded|saved|specified|stored|provided) | saved,\ if\ available
      | unbekannt|ohne\ datum|inconnue?|sans\ date|desconocid[oa]|sin\ fecha|desconhecid[oa]
      | sem\ data|sconosciut[oa]|onbekend|ukendt|ukjent|okänt|okänd|nieznan[ay]|bilinmiyor
      | неизвестн[оа]|未知|不明|不详|不詳|알\ 수\ 없음|미상 )
    (?:\ ?(?:date|日期))?"""
)


@lru_cache(maxsize=8192)
def parse(text: str) -> str | None:
    """Return `YYYY-MM-DD` or `YYYY-MM`, if the whole text is one unambiguous date."""
    if not 6 <= len(text) <= 50:
        return None
    if len(text) > 10 or not text.isascii():
        text = _FILLER.sub(" ", _TIME.sub("", text.strip()))
    words = re.findall(r"[^\s,./‐‑–-]+", text.lower())
    years = [word for word in words if len(word) == 4 and word.isdecimal()]
    if len(years) != 1 or not 2 <= len(words) <= 3 or not 1970 <= int(years[0]) < 2200:
        return None
    rest = [word for word in words if word != years[0]]
    named = [_month_numbers()[word] for word in rest if word in _month_numbers()]
    numbers = [int(word) for word in rest if word.isdecimal() and len(word) <= 2]
    if len(named) + len(numbers) != len(rest) or len(named) > 1:
        return None
    if len(numbers) == 2 and words[0] != years[0]:
        if max(numbers) <= 12 and numbers[0] != numbers[1]:
            return None
        numbers.sort()
    month, *day = named + numbers
    try:
        date = datetime.date(int(years[0]), month, day[0] if day else 1)
    except ValueError:
        return None
    return date.isoformat()[: 10 if day else 7]


@cache
def _month_numbers() -> dict[str, int]:
    return {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}


def is_numeric(text: str) -> bool:
    """Whether a text has the shape of a date, even an ambiguous or impossible one."""
    return bool(_NUMERIC.fullmatch(text))


@lru_cache(maxsize=256)
def means_unknown(text: str) -> bool:
    return bool(_UNKNOWN.fullmatch(text.strip()))


def of_timestamp(value: object) -> str | None:
    """The UTC day of epoch seconds or milliseconds, or of a date in text."""
    if isinstance(value, str):
        return parse(value[:10] if value[10:11] == "T" else value)
    if isinstance(value, int | float) and 0 < value < 7e12:
        seconds = value / 1000 if value > 7e9 else value
        return datetime.datetime.fromtimestamp(seconds, datetime.UTC).date().isoformat()
    return None
