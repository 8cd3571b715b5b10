"""Telling a request to forget from a memory, among the texts that ChatGPT wrote to its memory.

Every phrase of the lists has an example in `tests/formats/test_forgetting.py`.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from memport.patterns import pattern
from memport.text import vocabulary
from memport.text.statements import common_words
from memport.text.statements.sentences import sentences
from memport.text.words import Words

FORGET = Words(
    """forget, be forgotten, vergiss, vergessen, oublie, oublier, olvida, olvidar, esqueça,
    esquecer, dimentica, vergeet, zapomnij, забудь, забыть, 忘记, 忘掉, 忘れて, 잊어"""
)
# A memory may use these for other things, so they need a word of MEMORY or EVERYTHING beside them.
ERASE = Words(
    """to clear, delete, erase, remove, wipe, reset, be deleted, be cleared, be erased, lösche,
    löschen, efface, effacer, supprime, supprimer, borra, borrar, elimina, apague, cancella, удали,
    清除, 删除, 削除, 삭제"""
)
EVERYTHING = Words(
    """everything, all, alles, alle, tout, toutes, todo, toda, todos, todas, tudo, tutto,
    wszystko, всё, все, 所有, 一切, すべて, 全て, 모든"""
)
MEMORY = Words(
    """memory, memories, remember, know, known, erinnerungen, mémoire, souvenirs, memoria,
    recuerdos, memórias, воспоминания, 记忆, 記憶, 기억"""
)
# These narrow no request.
FILLER = Words(
    """please, asked, asks, requested, wants, like, chatgpt, saved, stored, previous*, existing,
    personal, prior, information, details, fact, facts, data, anything, mention, so far, entirely,
    completely, bitte, informationen, informations, información, użytkowniku, gebruiker, over,
    пользователе, 请, 关于, 用户, 信息, ユーザー, 関する, 情報, 사용자"""
)
EXCEPT = Words("except, apart from, other than, but keep, außer, sauf, excepto, exceto, кроме")

_REPORTED = pattern(
    r"(?i)(?:please,? )?(?P<by_user>(?:the )?user (?:has )?(?P<verb>asked|asks|requested|wants)"
    r"(?P<listener> me| you| chatgpt)? (?:to|that i) )?"
)
_ONE_MEMORY = pattern(
    r"(?i)\w+ (?:(?:all|any|the|saved|stored) )*"
    r"(?:(?:memory|memories) (?:about|of|that|regarding)|fact that)\b|.* from (?:\w+ )?memory\.?$"
)
_AFTERTHOUGHT = pattern(r"(?i)[,;:]? including\b.*|,? and start\b.*")
_NEXT_ITEM = pattern(r",| (?:and|und|et|y|e|и) ")
_WORD = pattern(r"[^\W\u3040-\u309f]+")  # Hiragana is only grammar.
_GRAMMAR = {
    *common_words.GRAMMAR.split(),
    "and",
    "l",
    *common_words.CHINESE_GRAMMAR,
    "을",
    "의",
    "줘",
}
_LONGEST = 2_000


class Request(NamedTuple):
    """What to forget. A memory is meant by a set of words if it has them all."""

    words: set[str] | None  # With None, everything is meant.
    exceptions: list[set[str]]


def apart(text: str) -> Iterator[str]:
    """Split a text into its requests to forget, and what it says before and after them."""
    parts = list(sentences(text)) if _has_verb(text) else []
    if not any(map(request_in, parts)):
        yield text
        return
    for is_request, run in groupby(parts, key=lambda part: bool(request_in(part))):
        said = list(run)
        yield from said if is_request else [" ".join(said)]


def request_in(text: str) -> Request | None:
    """Return what a sentence asks to forget, or None if it is a memory."""
    if not _has_verb(text):
        return None
    asked, spared = _AFTERTHOUGHT.sub("", text), ""
    if found := EXCEPT.found_in(asked):
        asked, _, spared = asked.lower().partition(found[0])
    exceptions = [words for item in _NEXT_ITEM.split(spared) if (words := _named(item))]
    lead = _REPORTED.match(asked)
    assert lead
    command = asked[lead.end() :]
    if not (words := _named(asked)):
        is_all = _means_all(command, is_reported=bool(lead["by_user"]))
        return Request(None, exceptions) if is_all else None
    # "User wants to forget her ex" is about the user, and asks nothing of ChatGPT.
    is_own_wish = (lead["verb"] or "").lower() == "wants" and not lead["listener"]
    is_forget = FORGET.starts(command) and not is_own_wish and "-me-" not in command[:12]
    is_erase = _starts_erasing(command) and _ONE_MEMORY.match(command)
    return Request(words, exceptions) if is_forget or is_erase else None


def words_of(text: str) -> set[str]:
    """Return the words by which a request can name a memory."""
    found = _WORD.findall(text.lower())
    return {word.removesuffix("s") for word in found if word not in _GRAMMAR}


def _has_verb(text: str) -> bool:
    return len(text) < _LONGEST and (
        FORGET.is_in(text) or ERASE.is_in(text) or "clear " in text.lower()
    )


def _starts_erasing(command: str) -> bool:
    return ERASE.starts(command) or ERASE.starts(f"to {command}")


def _means_all(command: str, *, is_reported: bool) -> bool:
    """Whether a sentence that names nothing in particular asks to forget everything."""
    if vocabulary.NONE.is_in(command):
        return False
    if FORGET.is_in(command):
        return EVERYTHING.is_in(command) or MEMORY.is_in(command)
    if MEMORY.is_in(command):
        return ERASE.is_in(f"to {command}")
    return not is_reported and _starts_erasing(command) and EVERYTHING.is_in(command)


def _named(text: str) -> set[str]:
    """Return the words of a request that say what it is about."""
    text = f"to {text.lower()}".replace("please clear", "to clear")
    lists = (FORGET, ERASE, EVERYTHING, MEMORY, FILLER)
    for phrase in {phrase for listed in lists for phrase in listed.found_in(text)}:
        edge = "" if phrase >= "\u2e80" else r"\b"
        text = re.sub(f"{edge}{re.escape(phrase)}{edge}", " ", text)
    return words_of(text)
