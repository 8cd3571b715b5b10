"""Topic files whose frontmatter has no nesting, as most editors and clients expect."""

from typing import Any

from memport.layouts.folder import captions, topic_files
from memport.layouts.folder.captions import Caption
from memport.layouts.folder.style import Style
from memport.model import Entry
from memport.sources import Reader
from memport.text import bullets, frontmatter, markdown
from memport.text.frontmatter import Document


class FlatStyle(Style):
    """The style of one folder, whose files `reader` has. The folder has no index."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader

    def is_index(self, name: str) -> bool:
        return False

    def fields_of(self, document: Document, name: str) -> dict[str, Any]:
        fields = dict(super().fields_of(document, name))
        # An editor may add a title that only repeats the file's name.
        if fields.get("title") in ("", topic_files.stem_of(name)):
            del fields["title"]
        if "title" in fields and "name" not in fields:
            fields["name"] = fields.pop("title")
        return fields

    def note(self, entry: Entry, name: str, *, is_private: bool, with_hook: bool) -> str:
        own = self.note_fields(entry, name)
        unknown = topic_files.unknown_fields(entry) if is_private else {}
        header = self.header(name, own) + self._other_lines(name, own, unknown)
        return _joined(header, markdown.trim(entry.text) + "\n")

    def note_fields(self, entry: Entry, name: str) -> dict[str, Any]:
        title = bullets.one_line(captions.title_of(entry))
        captioned = {"title": title, "description": entry.description}
        return (
            captioned | {"hook": bullets.captions(entry, title)} | topic_files.note_metadata(entry)
        )

    def _other_lines(self, name: str, own: dict[str, Any], unknown: dict[str, Any]) -> str:
        """Return the fields that memport does not know. Those the file has keep their spelling."""
        source = self.reader.source
        old = source.text(name) if source.has(name) else ""
        old_lines = old.split("\n")
        lines = {
            key: frontmatter.lines({key: tuple(value) if isinstance(value, list) else value})
            for key, value in unknown.items()
        }
        for key, value in frontmatter.split(old).fields.items():
            is_kept = key not in topic_files.OWN_KEYS and unknown.get(key, value) == value
            if is_kept and key != "metadata" and (span := frontmatter.span_of(old, key)):
                lines[key] = "\n".join(old_lines[slice(*span)]) + "\n"
        return "".join(line for key, line in lines.items() if not self.writes_key(key, own))

    def writes_key(self, key: str, own: dict[str, Any]) -> bool:
        """Whether `header` decides on a key, so that no other value of it may be written."""
        return key in own

    def several(self, name: str, caption: Caption, metadata: dict[str, Any], body: str) -> str:
        captioned = "".join(self.caption_lines(name, caption).values())
        return _joined(captioned + self.header(name, metadata), body)

    def header(self, name: str, fields: dict[str, Any]) -> str:
        """Return the lines of frontmatter for some of a file's fields, which include its type."""
        return frontmatter.lines(fields)


def _joined(header: str, body: str) -> str:
    return f"---\n{header}---\n\n{body}"
