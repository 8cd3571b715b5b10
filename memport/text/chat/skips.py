"""The reasons why a row of a chat reply is no memory."""

from memport.notices import SkipReason

CHATTER = SkipReason("chatter")
PRODUCT_WORDING = SkipReason("the product's own wording")
FRONT_MATTER = SkipReason("front matter")
TABLE_HEADER = SkipReason("a table's header")
BARE_LABEL = SkipReason("a label with no value")
NOTHING_KNOWN = SkipReason("says that nothing is known")
NOTHING_STORED = SkipReason("says that nothing is stored")
REFUSAL = SkipReason("the reply says that it has no memory to show")
REPEATED_BELOW = SkipReason("cut off, and given whole below")
REASONING = SkipReason("the model's reasoning")
OTHER_TURN = SkipReason("the page around the reply", is_conversation=True)


def under(heading: str) -> SkipReason:
    """Return the reason for a row in a section that lists chats or account details."""
    return SkipReason(f"under {heading}, which holds no memories", is_conversation=True)
