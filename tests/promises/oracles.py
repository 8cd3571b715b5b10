"""What each client takes for an import, written apart from memport's own code so as to judge it."""

import re

from markdown_it import MarkdownIt


def _body(text):
    return re.sub(r"(?s)\A---\n.*?\n---\n", "", text)


def claude_imports(text):
    """An `@` that starts a word, in any prose. In a list item, code spans are prose too."""
    found, items = [], 0
    for token in MarkdownIt("commonmark").disable("text_join").parse(_body(text)):
        items += {"list_item_open": 1, "list_item_close": -1}.get(token.type, 0)
        for part in token.children or ():
            if part.type == "text" or (items and part.type == "code_inline"):
                found += re.findall(r"(?:^|\s)@([A-Za-z0-9_.~-]\S*|/\S+)", part.content)
    return found


def gemini_imports(text):
    """An `@` that starts a word, outside backticks, which are paired over the whole file."""
    outside = re.sub(r"(?s)(`+).*?\1", "code", text)
    return re.findall(r"(?:^|\s)@([A-Za-z./]\S*)", outside)


def copilot_imports(text):
    """An `@` that is no part of an address, unless backticks on its own line enclose it."""
    outside = re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", " ", text)
    return re.findall(r"(?<![A-Za-z0-9._%+-])@([\w./~-]+)", outside)
