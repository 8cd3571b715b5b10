"""This module recognises the text in an index that is about the index, and so is no memory."""

from memport.patterns import pattern
from memport.text.markdown import Block

_NAMES_THE_INDEX = pattern(
    r"""(?ix) [\W_]*
    (?: this\ (?:is\ (?:the|an?)\ (?:\w+\ ){0,3})?(?:file|index|directory|folder)
        | (?:an?\ )?(?:\w+\ )?index\ (?:of|only) | memory\.md
        | (?:each|every|one)\ (?:line|entry|link)
        | keep\ (?:this|entries|each|it) | pointers?\ to
        | (?:see|read)\ (?:the\ )?(?:\w+\ ){0,2}files
        | (?:persistent|long-term|auto)[ -]memor | (?:no|all)\ memories
        | \w{0,6}\ ?(?:记忆索引|記憶索引|メモリ(?:の)?(?:索引|インデックス)|메모리\ ?인덱스) )"""
)
_WORDS_OF_AN_INDEX = pattern(
    r"(?i)\bmemor(?:y|ies)(?![a-z]| (?:leak|us|limit))|\b(?:this|an) index\b"
    r"|(?:topic|linked) files?|lines? (?:per|each)|under \d+ (?:lines|char)|pointers?\b"
    r"|索引|インデックス|인덱스"
)
_SENTENCE_END = pattern(r"(?<=[.!?])\s+(?=[A-Z])")


def is_boilerplate(block: Block) -> bool:
    """Whether a block is a paragraph whose every sentence only says what an index is."""
    return bool(
        block.kind == "text"
        and _NAMES_THE_INDEX.match(block.text)
        and not any(line.startswith(("- ", "|")) for line in block.text.split("\n"))
        and all(map(_WORDS_OF_AN_INDEX.search, _SENTENCE_END.split(block.text)))
    )
