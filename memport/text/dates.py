"""Dates in the spellings that people and models use. An ambiguous date is never guessed."""

import datetime
import re
from functools import cache, lru_cache
from typing import Literal

from memport.patterns import pattern

SAVED = r"[0-9]{4}-(?:0[1-9]|1[0-2])(?:-[0-3][0-9])?"

Order = Literal["day first", "month first"]

_MONTHS = (
    "january jan januar janvier janv enero ene janeiro gennaio januari января январь січня "
    "stycznia ledna ocak tammikuuta يناير ינואר जनवरी",
    "february feb februar février févr febrero fevereiro fev febbraio februari февраля февраль "
    "лютого lutego února şubat helmikuuta فبراير פברואר फ़रवरी फरवरी",
    "march mar märz mars marzo março maart marts maret марта март березня marca března mart "
    "maaliskuuta مارس מרץ मार्च",
    "april apr avril avr abril abr aprile апреля апрель квітня kwietnia dubna nisan huhtikuuta "
    "أبريل אפריל अप्रैल",
    "may mai mayo maio maggio mei maj мая май травня maja května mayıs toukokuuta مايو מאי मई",
    "june jun juni juin junio junho giugno июня июнь червня czerwca června haziran kesäkuuta "
    "يونيو יוני जून",
    "july jul juli juillet juil julio julho luglio июля июль липня lipca července temmuz "
    "heinäkuuta يوليو יולי जुलाई",
    "august aug août agosto ago augustus augusti agustus августа август серпня sierpnia srpna "
    "ağustos elokuuta أغسطس אוגוסט अगस्त",
    "september sep sept septembre septiembre setembro settembre сентября сентябрь вересня "
    "września září eylül syyskuuta سبتمبر ספטמבר सितंबर",
    "october oct oktober okt octobre octubre outubro ottobre октября октябрь жовтня "
    "października října ekim lokakuuta أكتوبر אוקטובר अक्टूबर",
    "november nov novembre noviembre novembro ноября ноябрь листопада listopada listopadu kasım "
    "marraskuuta نوفمبر נובמבר नवंबर",
    "december dec dezember dez décembre déc diciembre dic dezembro dicembre desember декабря "
    "декабрь грудня grudnia prosince aralık joulukuuta ديسمبر דצמבר दिसंबर",
)
_TIME = pattern(r"(?i)(?:T|,? +(?:at )?)\d\d?:\d\d[\d:.]* ?(?:[ap]m)? ?(?:Z|UTC|GMT|[+-][\d:]+)?$")
_FILLER = pattern(
    r"(?i)(?<=\d)(?:st|nd|rd|th|er|º)\b|[年月日년월일]|\b(?:of|de|del|г|р|r|the)\b"
    r"|\bב(?=[א-ת])|[\u200e\u200f]"
    r"|^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b"
)
_NUMERIC = pattern(r"\d{1,4}([-/.])\d\d?\1\d{1,4}")
_YEAR_LAST = pattern(r"(?<![\d/.-])(\d\d?)[-/.] ?(\d\d?)[-/.] ?\d{4}")


@lru_cache(maxsize=8192)
def parse(text: str, order: Order | None = None) -> str | None:
    """Return `YYYY-MM-DD` or `YYYY-MM`, if the whole text is one date.

    A date such as 03/04/2025 counts only if `order` says how to read it.
    """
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
        if max(numbers) > 12 or numbers[0] == numbers[1]:
            numbers.sort()
        elif order is None:
            return None
        elif order == "day first":
            numbers.reverse()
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


def orders_in(text: str) -> set[Order]:
    """Return the orders that the unambiguous dates of a text are written in."""
    found: set[Order] = set()
    for first, second in _YEAR_LAST.findall(text):
        if (int(first) > 12) != (int(second) > 12):
            found.add("day first" if int(first) > 12 else "month first")
    return found


def of_timestamp(value: object) -> str | None:
    """Return the UTC day of epoch seconds or milliseconds, or of a date in text."""
    if isinstance(value, str):
        return parse(value[:10] if value[10:11] == "T" else value)
    if isinstance(value, int | float) and 0 < value < 7e12:
        seconds = value / 1000 if value > 7e9 else value
        return datetime.datetime.fromtimestamp(seconds, datetime.UTC).date().isoformat()
    return None
