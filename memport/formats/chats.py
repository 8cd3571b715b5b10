"""These formats are the chat products whose memory is only text, and any plain list of facts."""

import re

from memport.contract import Format, Machine, Reader, Reading, Source
from memport.layouts.budget import utf8_size
from memport.layouts.chat_product import ChatFormat, PasteFormat, Product
from memport.text import saved_reply
from memport.text.chat import wording

_PASTE_BYTES = 30_000  # None of these products states a limit.
_BY_A_MODEL = "exact wording, since a model does the import"


class Text(Format):
    """The last resort: any one file that no other format claims."""

    name = "text"
    summary = "Any assistant's reply, or a plain list of facts"
    checked_against = "model-written pastes"

    def detect(self, source: Source) -> bool:
        return source.named_file is not None

    def read(self, source: Source, machine: Machine) -> Reading:
        reader = Reader(source)
        return reader.finish(saved_reply.read(reader, self.name))


class _Product(Text, ChatFormat):
    """A product that is recognised by one heading of its own, and is otherwise plain text."""

    checked_against = "public descriptions, no live account"
    own_heading: str

    def detect(self, source: Source) -> bool:
        heading = rf"(?im)^\W{{0,4}}{self.own_heading}\W{{0,4}}$"
        return bool(re.search(heading, source.head()[:1000]))


class Gemini(_Product, PasteFormat):
    name = "gemini"
    summary = "Gemini: saved info and replies"
    cannot_hold = _BY_A_MODEL
    own_heading = "saved information"
    prompt_advice = "Paste this into a new Gemini chat. Google Takeout does not hold saved info."
    product = Product(
        limit=_PASTE_BYTES,
        measure=utf8_size,
        where="Gemini: Settings > Import memory, then Add memory",
        project_where="a Gem or a chat for the project {project}, not the import",
        instructions_limit=1_500,
        instructions_where="Gemini: Settings > Instructions for Gemini",
        drops="Gemini rewords what it imports, and may leave out what it finds sensitive.",
    )


class Grok(_Product, PasteFormat):
    name = "grok"
    summary = "Grok: its memory.md and replies"
    cannot_hold = _BY_A_MODEL
    own_heading = "who this user is"
    prompt_advice = "Paste this into a new Grok chat. The account export holds only conversations."
    product = Product(
        limit=_PASTE_BYTES,
        measure=utf8_size,
        where="Grok: Start Import, then Add to Memory",
        project_where="the instructions or a chat of the project {project}, not the import",
        instructions_limit=1_500,
        instructions_where="Grok: Settings > Customize",
        drops="Grok rewords what it imports, and may leave some of it out.",
    )


class Perplexity(_Product):
    name = "perplexity"
    summary = "Perplexity: its profile text and replies"
    own_heading = "user_background"
    prompt_advice = "Paste this into a new Perplexity thread. It has no memory export."


class AnyChat(PasteFormat):
    """The paste for memory that no known product takes back. It is not a format to choose."""

    name = "a chat"
    summary = "A message for any assistant"
    product = Product(
        limit=_PASTE_BYTES,
        measure=utf8_size,
        where="the assistant's memory import, or a chat with it",
        project_where="a chat in the project {project}",
        instructions_limit=1_500,
        instructions_where="the assistant's custom instructions",
        drops="The assistant decides what to save, and may merge or reword memories.",
        request=wording.SAVE_REQUEST,
    )


ANY_CHAT = AnyChat()
GEMINI, GROK, PERPLEXITY, TEXT = Gemini(), Grok(), Perplexity(), Text()
