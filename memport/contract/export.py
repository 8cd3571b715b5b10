"""An export is text for a person to hand over, where memport cannot write to the product."""

from collections.abc import Sequence
from typing import NamedTuple

from memport.notices import Notice


class Output(NamedTuple):
    """One paste, page or file."""

    text: str
    suffix: str = ""  # This is added to the stem of `-o`.
    advice: str = ""  # This completes the sentence "It goes to".


class Export(NamedTuple):
    """The outputs of a one-way format, and what the user should know about them."""

    outputs: Sequence[Output]
    notices: Sequence[Notice] = ()


class Prompt(NamedTuple):
    """The text that makes a chat product list its memory, and where to paste it."""

    text: str
    advice: str
