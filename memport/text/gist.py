"""One spelling for the ways in which a product words the same fact about its user.

Only the subject, articles, letter case and punctuation may differ. Every other word stays, in its
order, so texts that differ in a name, a number, a tense or a negation are never the same.
"""

from functools import lru_cache

from memport.model import normalise
from memport.patterns import pattern

_THIRD_PERSON = pattern(
    r"""(?ix) (?: (?:the\ )?user(?:'s)? | der\ (?:be)?nutzer | die\ (?:be)?nutzerin
        | l'utilisat(?:eur|rice) | (?:el|la|o|a)\ usu[aá]ri[oa] | l'utente | de\ gebruiker
        | användaren | użytkownik | kullanıcı | пользователь | користувач | 사용자[는가]? )\ (?=\w)
    | 用[户戶] | 使用者 | ユーザー[はの]?"""
)
_OTHER_PERSON = pattern(r"(?:I|You|They)(?: |(?='(?:m|re) ))(\S+)")
_POSSESSIVE = pattern(r"(?:My|Your|Their) ")
_VERB_FORMS = {
    "am": "is", "are": "is", "'m": "is", "'re": "is", "have": "has", "do": "does", "go": "goes",
    "don't": "doesn't", "were": "was",
}  # fmt: skip
_UNINFLECTED = pattern(r"\w+(?:ed|ly)|was|had|can|cannot|can't|will|always|never|often|also")
# Punctuation goes only at the end of a word. Elsewhere it is a part of "1.5", "-r" or "C++".
_PUNCTUATION = pattern(r"[.,;:!]+(?= |$)|[。、，！；]|\*\*")
# "A" is left out, since in the middle of a text it is a name, as in "vitamin A".
_ARTICLES = {"a", "an", "the", "The"}
_SHORT_FORMS = {"doesn't": "does not", "isn't": "is not", "hasn't": "has not"}
_LONGEST = 2_000


def gist(text: str) -> str:
    """Return a text's spelling for comparison. Code and long texts count as they stand."""
    text = normalise(text)
    if "`" in text or "\n" in text or len(text) > _LONGEST:
        return text
    words = _PUNCTUATION.sub("", _without_subject(text.replace("’", "'"))).split()
    return " ".join(filter(None, map(_plain, words))) or text


@lru_cache(maxsize=2**14)
def _plain(word: str) -> str:
    """Return a word's spelling for comparison, which is empty for an article."""
    folded = word[0].lower() + word[1:]
    return "" if word in _ARTICLES else _SHORT_FORMS.get(folded, folded)


def _without_subject(text: str) -> str:
    """Return a text as it would read in the third person, with no subject."""
    if found := _THIRD_PERSON.match(text) or _POSSESSIVE.match(text):
        return text[found.end() :]
    if found := _OTHER_PERSON.match(text):
        verb = found[1]
        inflected = verb if _UNINFLECTED.fullmatch(verb) else _VERB_FORMS.get(verb, f"{verb}s")
        return inflected + text[found.end() :]
    return text
