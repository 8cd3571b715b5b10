"""What differs between the clients that keep a folder of topic files: headers, names and sizes."""

from typing import Any

from memport.layouts.folder import topic_files
from memport.layouts.folder.captions import Caption
from memport.model import Entry
from memport.text import frontmatter
from memport.text.frontmatter import Document

FACTS_A_FILE = 100


class Style:
    """The usual way to spell a topic file. A client's own style overrides what differs."""

    def is_index(self, name: str) -> bool:
        """Whether a file's name alone makes it an index."""
        return f"/{name}".lower().endswith("/memory.md")

    def is_memory(self, document: Document, name: str) -> bool:
        """Whether a file is to be read. A style reports those that are not."""
        return True

    def fields_of(self, document: Document, name: str) -> dict[str, Any]:
        """Return a file's frontmatter, under the keys that the usual style has for it."""
        return topic_files.fields_of(document)

    def note(self, entry: Entry, name: str, *, is_private: bool, with_hook: bool) -> str:
        """Return the text of a note's file."""
        return topic_files.note(entry, is_private=is_private, with_hook=with_hook)

    def several(self, name: str, caption: Caption, metadata: dict[str, Any], body: str) -> str:
        """Return the text of a file of facts, of sections or of index lines."""
        return topic_files.with_header(name, caption, metadata, body)

    def caption_lines(self, name: str, caption: Caption) -> dict[str, str]:
        """Return the lines of such a file's header that say what is in it, by their keys."""
        fields = {"title": caption.label, "description": caption.hook or caption.label}
        return {key: frontmatter.lines({key: words}) for key, words in fields.items()}

    def stem(self, wanted: str) -> str:
        """Return a new file's name without `.md`, changed if the client could not use it."""
        return wanted

    def may_join(self, fact: Entry, name: str) -> bool:
        """Whether a fact may be added to a file that has others under the same headings."""
        return True

    def room_for(self, fact: Entry) -> int:
        """Return how much of a file a fact takes, out of `FACTS_A_FILE`."""
        return 1
