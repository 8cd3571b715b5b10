"""Finding texts that are nearly the same, in linear time. It never decides to drop an entry."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from memport.patterns import pattern

# Scripts without spaces are cut into pairs of characters.
_TOKEN = pattern(r"[\u2e80-\u9fff\u0e00-\u0eff]{1,2}|[^\W\u2e80-\u9fff\u0e00-\u0eff]+")
_COMPARED = 2_000  # Characters from the start of each text.
_RAREST_TOKENS = 4
_CANDIDATES_A_TOKEN = 8
_FEW = 16


def pairs(
    texts: Sequence[str], others: Sequence[str], least: int
) -> Iterator[tuple[float, int, int]]:
    """Yield (score, n, m) where `texts[n]` and `others[m]` score at least `least` of 100.

    If the two lists are the same one, a pair may come in only one of its orders.
    """
    if not (texts and others):
        return
    from rapidfuzz.fuzz import ratio

    folded = [text[:_COMPARED].lower() for text in texts]
    other_folded = folded if others is texts else [text[:_COMPARED].lower() for text in others]
    for n, near in enumerate(_worth_comparing(folded, other_folded)):
        for m in near:
            if score := ratio(folded[n], other_folded[m], score_cutoff=least):
                yield score, n, m


def _worth_comparing(texts: list[str], others: list[str]) -> Iterable[Sequence[int]]:
    if others is texts and len(texts) <= _FEW:  # Comparing them all is quicker than choosing.
        return (range(n + 1, len(texts)) for n in range(len(texts)))
    tokens = list(map(_tokens, texts))
    return candidates(tokens, tokens if others is texts else list(map(_tokens, others)))


def candidates(texts: Sequence[set[str]], others: Sequence[set[str]]) -> Iterator[Sequence[int]]:
    """Yield, for each text as a set of words, the positions of others that share its rarest."""
    wanted = set[str]().union(*texts)
    having: dict[str, list[int]] = defaultdict(list)
    for m, other in enumerate(others):
        for token in other & wanted:
            having[token].append(m)
    own = 1 if texts is others else 0
    counts = {token: len(found) for token, found in having.items() if len(found) > own}
    shared = set(counts)
    for text in texts:
        rarest = sorted(sorted(text & shared), key=counts.__getitem__)[:_RAREST_TOKENS]
        yield sorted({m for token in rarest for m in having[token][:_CANDIDATES_A_TOKEN]})


def _tokens(text: str) -> set[str]:
    """Words and pairs of words, since in a small vocabulary no single word is rare."""
    words = _TOKEN.findall(text, 0, 400)
    return {*words, *map(str.__add__, words, words[1:])}
