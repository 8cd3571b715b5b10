"""Topic files as Qwen Code reads them: it lists them by their header, and recalls their start."""

import re
from typing import Any
from urllib.parse import quote

from memport.layouts.budget import utf16_size
from memport.layouts.folder import captions, topic_files
from memport.layouts.folder.captions import Caption
from memport.layouts.folder.flat_style import FlatStyle
from memport.layouts.folder.reader import INDEX
from memport.layouts.folder.style import FACTS_A_FILE
from memport.model import Entry
from memport.patterns import pattern
from memport.text import bullets, frontmatter
from memport.text.frontmatter import Document

TYPES = ("user", "feedback", "project", "reference")
_RECALLED = 1200  # Only so many characters of a file are searched and sent.
_LONGEST_LINE, _LONGEST_FIELD = 150, 120
_LONGEST_STEM = 80  # Once it is spelled as a link, which must not reach the end of the line.
_HEADER = pattern(r"(?s)---\n(.*?)\n---")
_CONTROL = pattern(r"[\x00-\x1f\x7f-\x9f]")
_INVISIBLE = pattern(r"[\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


class QwenStyle(FlatStyle):
    """`name` and `description` are all that the index shows, so they hold a file's caption."""

    def is_index(self, name: str) -> bool:
        return name.rpartition("/")[2] == INDEX

    def fields_of(self, document: Document, name: str) -> dict[str, Any]:
        fields = dict(topic_files.fields_of(document))
        if "title" in fields:
            fields["name"] = fields.pop("title")
        if "paths" in fields and "description" in fields and "memport" not in fields:
            fields["description"] = bullets.unqualify(str(fields["description"])).text
        if "summary" in fields and "description" in fields:
            fields["hook"], fields["description"] = fields["description"], fields.pop("summary")
        return fields

    def note_fields(self, entry: Entry, name: str) -> dict[str, Any]:
        caption, title = captions.of_note(entry), bullets.one_line(captions.title_of(entry))
        label = _label(name, caption)
        has_both = entry.hook not in (None, title) and entry.description != entry.hook
        return {
            "name": label,
            "description": caption.hook,
            "title": None if title == label else title,
            "summary": entry.description if has_both else None,
        } | topic_files.note_metadata(entry)

    def caption_lines(self, name: str, caption: Caption) -> dict[str, str]:
        fields = {"name": _label(name, caption), "description": caption.hook or caption.label}
        return {key: self.header(name, {key: words}) for key, words in fields.items()}

    def header(self, name: str, fields: dict[str, Any]) -> str:
        """The client does not read YAML, so quotes would stay in a caption."""
        return "".join(
            f"{key}: {value}\n"
            if key in ("name", "description") and frontmatter.reads_back_unquoted(value)
            else frontmatter.lines({key: value})
            for key, value in fields.items()
        )

    def stem(self, wanted: str) -> str:
        if len(quote(wanted)) > _LONGEST_STEM:
            wanted = wanted.rpartition("/")[2]
        while len(quote(wanted)) > _LONGEST_STEM:
            wanted = wanted[:-1].rstrip(" .-")
        return wanted

    def room_for(self, fact: Entry) -> int:
        return -(-utf16_size(f"{topic_files.fact(fact)}\n") * FACTS_A_FILE // _RECALLED)


def _label(name: str, caption: Caption) -> str:
    """Return a label that leaves room for the link, and for the start of the hook."""
    return _cut(caption.label, max(_LONGEST_FIELD - len(quote(name)), 20)).replace("\ufffd…", "…")


def index_line(name: str, text: str) -> str | None:
    """Return the line that the client makes for a file, or None if it ignores the file."""
    header = _HEADER.match(text)

    def field(key: str) -> str:
        found = header and re.search(rf"(?m)^{key}:[^\S\n]*(.+)$", header[1])
        return found[1].strip() if found else ""

    if (kind := field("type")) not in TYPES:
        return None
    label, hook = _shown(field("name") or field("title")), _shown(field("description"))
    link = quote(name[:_LONGEST_FIELD])
    return _cut(f"- [{label or kind}]({link}) — {hook or kind}", _LONGEST_LINE)


def _shown(value: str) -> str:
    visible = _INVISIBLE.sub("", _CONTROL.sub(" ", value))
    return _cut(" ".join(visible.replace("`", "'").replace("](", "] (").split()), _LONGEST_FIELD)


def _cut(text: str, units: int) -> str:
    if utf16_size(text) <= units:
        return text
    start = text.encode("utf-16-le")[: 2 * (units - 1)]
    return start.decode("utf-16-le", "replace").rstrip() + "…"
