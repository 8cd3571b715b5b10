"""This format reads ChatGPT's context dumps, its memory screens and their JSON, and its chats."""

from memport.contract import Machine, Reader, Reading, Source
from memport.formats.chatgpt import signs
from memport.layouts.budget import utf16_size
from memport.layouts.chat_product import PasteFormat, Product
from memport.text import saved_reply
from memport.text.chat import wording

PRODUCT = Product(
    limit=2_000,
    measure=utf16_size,
    where='a ChatGPT chat, as a message of its own; wait for "Memory updated"',
    project_where="a chat in the ChatGPT project {project}",
    instructions_limit=1_500,
    instructions_where="ChatGPT: Settings > Personalization > Custom instructions",
    drops="ChatGPT has no import, so it decides what to save, and may merge or reword memories.",
    request=wording.SAVE_REQUEST,
)


class ChatGpt(PasteFormat):
    name = signs.NAME
    summary = "ChatGPT: replies, dumps, settings JSON, histories"
    cannot_hold = "exact wording, since a model does the saving"
    checked_against = "public files and parsers, no live account"
    product = PRODUCT
    prompt_advice = (
        "Paste this into a new ChatGPT chat. Its data export holds no memory; for exact "
        "wording, also copy the list under Settings > Personalization > Saved memories."
    )

    def detect(self, source: Source) -> bool:
        return signs.detect(source)

    def read(self, source: Source, machine: Machine) -> Reading:
        from memport.formats.chatgpt import history, settings

        reader = Reader(source)
        if signs.shards(source):
            return reader.finish(history.read(reader), holds_chats=True)
        if source.json_head():
            return reader.finish(settings.read(reader, source.only_file()))
        return reader.finish(saved_reply.read(reader, self.name))


FORMAT = ChatGpt()
