"""This format reads Claude.ai's older summaries and newer memory files, however they were saved."""

from memport.contract import Machine, Reading, Source
from memport.formats.claude_ai import signs
from memport.layouts.budget import utf8_size
from memport.layouts.chat_product import PasteFormat, Product

PRODUCT = Product(
    limit=63_000,
    measure=utf8_size,
    where="Claude.ai: Settings > Memory > Start import",
    project_where="the instructions or a chat of the project {project}, not the import",
    instructions_limit=63_000,
    instructions_where="Claude.ai: Settings > Instructions (the import does not keep these)",
    drops="Claude's import rewords what it keeps. It is likely to drop web addresses, and facts "
    "about health, money, age, religion, politics and family.",
)


class ClaudeAi(PasteFormat):
    name = signs.NAME
    summary = "Claude.ai: exports, memory files, summaries"
    cannot_hold = "exact wording, since a model does the import"
    checked_against = "public files and parsers, no live account"
    product = PRODUCT
    prompt_advice = (
        "Paste this into a new Claude.ai chat. Better still, skip the prompt: Settings > Your "
        "Claude > Memory > Export memory gives an exact zip."
    )

    def detect(self, source: Source) -> bool:
        return signs.detect(source)

    def read(self, source: Source, machine: Machine) -> Reading:
        from memport.formats.claude_ai import reader

        return reader.read(source)


FORMAT = ClaudeAi()
