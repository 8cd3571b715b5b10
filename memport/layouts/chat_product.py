"""This layout is for a chat product, whose memory comes out by a prompt and goes in by a paste."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from memport.contract import Entry, Export, Format, Prompt
from memport.text import templates


class Product(NamedTuple):
    """How much a chat product takes in, and where the user puts it."""

    limit: int  # The size of the largest paste.
    measure: Callable[[str], int]  # It gives a text's size as the product counts it.
    where: str
    project_where: str
    instructions_limit: int
    instructions_where: str
    drops: str  # A warning of what the product is likely to leave out.
    request: str = ""  # What a paste must ask for, where it goes into a chat.


class ChatFormat(Format):
    """A chat product, whose memory is fetched with a prompt."""

    prompt_advice: str

    def prompt(self) -> Prompt:
        return Prompt(templates.render("prompt.j2", product=self.name), self.prompt_advice)


class PasteFormat(ChatFormat):
    """A chat product that also takes memory in, as text that the user pastes."""

    product: Product

    def export(self, entries: Sequence[Entry]) -> Export:
        from memport.layouts import paste

        return paste.export(self.product, entries)
