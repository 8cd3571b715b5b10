"""The fixed headings and sentences that chat products put around their memory."""

import re

from memport.patterns import pattern
from memport.text import kinds

# Headings are spelled as `kinds.label_of` returns them.
TITLES = {
    "saved memories", "memory summary", "saved information", "user memory", "viewed memory edits",
    "usermemories", "user_background",
}  # fmt: skip
NOT_MEMORY = {"recent conversation content", "user interaction metadata", "dive deeper"}
# Under these headings, an item runs on over lines that are not indented.
RUN_ON = {
    "assistant response preferences", "helpful user insights", "model set context",
    "notable past conversation topic highlights", "notable past conversation topics",
}  # fmt: skip
# Claude's summary of a project starts with this heading, and does not name the project.
OF_ONE_PROJECT = {"purpose & context"}
# Other headings in the same style stand under these, rather than beside them.
SUMMARY_SECTIONS = OF_ONE_PROJECT | {
    "current state", "on the horizon", "key learnings & principles", "approach & patterns",
    "tools & resources", "brief history", "other instructions",
}  # fmt: skip
PROJECT_HEADING = "Memory of project: "
SAVE_REQUEST = "Please save each of these to memory, separately and word for word."

# A product adds sentences to its memory for the model to read. They start with these words.
BOILERPLATE = (
    "The user provided the following information about",
    "The user provided the additional info about",
    "Before answering, quietly think",
    "Only acknowledge the profile when",
    "Otherwise, don't acknowledge the existence",
    "Follow the instructions below naturally",
    "All the following instructions should guide",
    "These notes reflect assumed user",
    "Below are high-level topic notes",
    "Below are insights about the user",
    "Inferred from past conversations with the user",
    "Very important: The user's timezone",
    "Very important: The user's location",
    "Description: Below is some information",
    SAVE_REQUEST,
)
CITATION = pattern(
    r" ?(?:\ue200[^\ue201\n]{0,200}\ue201|(?:file)?cite(?:turn\d+[a-z]+\d+)+|\[cite: [\d, ]{1,40}\]"
    r"|:contentReference\[oaicite:\d+\]\{index=\d+\})|\[cite_start\]"
)
# Codex writes such a line under a heading that it has nothing for.
NOTHING_STORED = pattern(
    r"""[(*_\[]* (?: (?:none|nothing)(?:\ (?:yet|stored|saved|recorded)){0,2} | n/a
      | no\ (?:[\w-]+\ ){1,8}(?:stored|saved|recorded|available|yet) ) \.?[)*_\]]*""",
    re.IGNORECASE | re.VERBOSE,
)


def is_known(heading: str) -> bool:
    """Whether a text is one of the headings that products and export prompts use."""
    label = kinds.label_of(heading)
    return label in TITLES or label in NOT_MEMORY or kinds.is_label(heading)


def is_boilerplate(line: str) -> bool:
    return line.replace("’", "'").startswith(BOILERPLATE) or line.rstrip() == "User profile:"
