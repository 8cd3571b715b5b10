"""A whole format, for a client that writes its index afresh from its topic files' headers."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, cast

from memport.contract import Code, Destination, Machine, Notice, Reader, Reading, Source
from memport.layouts.folder import INDEX, captions, topic_files
from memport.layouts.folder.captions import Caption
from memport.layouts.folder.flat_style import FlatStyle
from memport.layouts.folder.generated_index import IndexedFolder, IndexedTarget
from memport.layouts.folder.reader import SUB_INDEX
from memport.layouts.folder.store import NotesFormat
from memport.model import Entry
from memport.text import bullets, frontmatter
from memport.text.frontmatter import Document

_AND = " · "


class IndexedStyle(FlatStyle):
    """The client shows and searches only `name` and `description`, so they hold a file's caption.

    A note's own title and description stand in `title` and `summary` if they differ from those.
    """

    def label(self, name: str, caption: Caption) -> str:
        """Return as much of a label as the file's line has room for."""
        return caption.label

    def is_index(self, name: str) -> bool:
        return name.rpartition("/")[2] == INDEX

    def fields_of(self, document: Document, name: str) -> dict[str, Any]:
        fields = dict(topic_files.fields_of(document))
        if "title" in fields:
            fields["name"] = fields.pop("title")
        if "paths" in fields and "description" in fields and "memport" not in fields:
            fields["description"] = bullets.unqualify(str(fields["description"])).text
        if "summary" in fields and "description" in fields:
            shown, fields["description"] = str(fields["description"]), fields.pop("summary")
            fields["hook"] = shown.removesuffix(_AND + bullets.one_line(str(fields["description"])))
        return fields

    def note_fields(self, entry: Entry, name: str) -> dict[str, Any]:
        title = bullets.one_line(captions.title_of(entry))
        has_both = entry.hook not in (None, title) and entry.description != entry.hook
        hook, summary = entry.hook or "", bullets.one_line(entry.description or "")
        says_more = has_both and summary.lower() not in hook.lower()
        caption = captions.of_note(entry.but(hook=hook + _AND + summary) if says_more else entry)
        label = self.label(name, caption)
        return {
            "name": label,
            "description": caption.hook,
            "title": None if title == label else title,
            "summary": entry.description if has_both else None,
        } | topic_files.note_metadata(entry)

    def caption_lines(self, name: str, caption: Caption) -> dict[str, str]:
        fields = {"name": self.label(name, caption), "description": caption.hook or caption.label}
        return {key: self.header(name, {key: words}) for key, words in fields.items()}

    def header(self, name: str, fields: dict[str, Any]) -> str:
        """The client does not read YAML, so quotes would stay in a caption."""
        return "".join(
            f"{key}: {value}\n"
            if key in ("name", "description") and frontmatter.reads_back_unquoted(value)
            else frontmatter.lines({key: value})
            for key, value in fields.items()
        )


class _Target(IndexedTarget):
    def advice(self) -> list[Notice]:
        format, project = cast("IndexedFormat", self.format), self.destination.project
        found = format.switched_off(self.machine, project) if project else ()
        return [one.as_advice() for one in found]


class IndexedFormat(NotesFormat):
    """A subclass gives the client's name, and an `IndexedFolder` as its `topic_folder`."""

    client: str

    def open_target(self, destination: Destination) -> IndexedTarget:
        return _Target(self, destination)

    def _folder(self, source: Source) -> IndexedFolder:
        return cast("IndexedFolder", self.read_folder(Reader(source)))

    def switched_off(self, machine: Machine, project: Path) -> list[Notice]:
        """Return what keeps the client from loading any memory in a project."""
        return []

    def fullness(self, source: Source, machine: Machine) -> float:
        return self._folder(source).fullness

    def inspect(self, source: Source, reading: Reading, machine: Machine) -> Iterator[Notice]:
        folder = self._folder(source)
        if folder.located and source.project:
            yield from self.switched_off(machine, source.project)
        yield from folder.findings()
        for name in dict.fromkeys(one.file for one in folder.located):
            if name not in folder.lines and name != folder.index:
                fix = "start it with frontmatter that has a line such as `type: project`"
                yield Notice(Code.NOT_LOADED, f"{self.client} finds no type in it", name, fix=fix)

    def mend(self, source: Source, reading: Reading, destination: Destination) -> None:
        if reading.is_whole and not source.named_file:
            self.open_target(destination).list_files()

    def is_index(self, name: str) -> bool:
        return name.rpartition("/")[2] in (INDEX, f"{SUB_INDEX}.md")

    def restored_name(self, store: Source, name: str) -> str | None:
        return None if self.is_index(name) and store.has(name) else name

    def after_restore(
        self, destination: Destination, saved: Source, restored: Mapping[str, str]
    ) -> None:
        self.open_target(destination).list_restored(saved)
