"""Spelling an entry's links from the file that it is written to, so that they still lead there."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from memport.contract import Edit, Located, Workspace
from memport.model import Entry
from memport.text import bullets, links, names, relative_links
from memport.text.frontmatter import text_of


class Relinker:
    """The links of one edit. A link to a note has that note's own file name, as in its source."""

    def __init__(self, workspace: Workspace, edit: Edit) -> None:
        self._workspace, self._edit, self._root = workspace, edit, edit.link_root
        self._new_files: dict[str, str] = {}
        self._headings: dict[str | None, dict[str, str]] = {}  # Each document's files, by anchor.

    def redirect(self, name: str, file: str) -> None:
        """Make links to a file of the source, such as a note's, lead to a file of the target."""
        self._new_files.setdefault(name, file)

    def move(self, name: str, file: str) -> None:
        """Follow a note that goes to another file than the one that it was promised."""
        if name in self._new_files:
            self._new_files[name] = file

    @cached_property
    def _old_files(self) -> Mapping[str, str]:
        notes = (*self._edit.copies.items(), *self._edit.replace.items())  # One may be renamed.
        return {entry.file: located.file for located, entry in notes if entry.file}

    @cached_property
    def _notes_by_file(self) -> Mapping[str, str]:
        return {file: name for name, file in reversed(list(self._old_files.items()))}

    def placed(self, entry: Entry, file: str) -> Entry:
        """Return an entry as it must be written in a file."""
        text = self.respelled(entry.text, entry, file)
        return entry if text == entry.text else entry.but(text=text)

    def respelled(self, text: str, entry: Entry, file: str) -> str:
        """Return an entry's text or hook as it must be written in a file."""

        def spell(link: str) -> str | None:
            note = None if entry.document else self._new_files.get(link, self._old_files.get(link))
            if note:
                return link_from(file, note)
            found = self._root and self._root.find(link)
            if not (self._root and found):
                return None
            return _like(link, self._root.seen_from(self._folder_of(file), found))

        return self.with_anchors(relative_links.retarget(text, spell), entry, file)

    def note_sections(self, sections: Iterable[Entry], file: str) -> None:
        """Make links to the headings of some sections of a document lead to a file."""
        for section in sections:
            files = self._headings.setdefault(section.document, {})
            for heading in (*section.topic, section.title or ""):
                files.setdefault(relative_links.anchor_of(heading), file)

    def with_anchors(self, text: str, section: Entry, file: str) -> str:
        """Name the file in each link to a heading that has gone to the document's other half."""
        files = self._headings.get(section.document, {})

        def spell(path: str, anchor: str) -> str | None:
            other = file if path else files.get(anchor, file)
            return None if other == file else link_from(file, other)

        return relative_links.retarget_anchors(text, spell) if files else text

    def lifted(self, located: Located, entry: Entry) -> Entry:
        """Return a copy that is about to move, with its links as the target was given them."""

        def spell(link: str) -> str | None:
            file = posixpath.normpath(posixpath.join(posixpath.dirname(located.file), link))
            if note := self._notes_by_file.get(file):
                return note
            found = self._root and self._root.find(link, self._folder_of(located.file))
            return _like(link, self._root.spell(found)) if self._root and found else None

        def unnamed(path: str, anchor: str) -> str | None:
            file = posixpath.normpath(posixpath.join(posixpath.dirname(located.file), path))
            return "" if file in self._files_of_documents else None

        text = relative_links.retarget(relative_links.retarget_anchors(entry.text, unnamed), spell)
        return entry.but(text=text, provenance=self._edit.provenances.get(located))

    @cached_property
    def _files_of_documents(self) -> set[str]:
        return {located.file for located, entry in self._edit.copies.items() if entry.document}

    def _folder_of(self, file: str) -> Path:
        return Path(self._workspace.real(file)).parent

    def is_linked_to(self, note: Entry) -> bool:
        """Whether an entry links to a note or names its file, so that it needs to have one."""
        if note.file is None:
            return False
        if note.file in self._linked:
            return True
        own_names = {posixpath.splitext(note.file)[0], text_of(note.extra.get("name")) or ""}
        title = names.slug(bullets.label_of(note) or note.title or "")
        # A heading that spells the note's name will do for a link by name.
        return any(name in self._linked and names.slug(name) != title for name in own_names)

    @cached_property
    def _linked(self) -> set[str]:
        edit = self._edit
        staying = (
            self.lifted(located, entry)
            for located, entry in edit.copies.items()
            if located not in edit.replace
            if relative_links.has_any(entry.text) or "[[" in entry.text or ".md" in entry.text
        )
        return {*_links_in([*edit.add, *edit.replace.values()]), *_links_in(staying)}


def _links_in(entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        for text in () if entry.document else (entry.text, entry.hook or ""):
            yield from relative_links.paths(text)
            yield from relative_links.wiki_names(text)
            named = links.file_names(text) if ".md" in text else ()
            yield from (name for name in named if name != entry.file)


def link_from(file: str, target: str) -> str:
    """Return how a link in a file spells another file."""
    folder, (target_folder, name) = posixpath.dirname(file), posixpath.split(target)
    return name if folder == target_folder else posixpath.relpath(target, folder or ".")


def _like(old: str, new: str) -> str:
    """Keep the spelling of a link that needs no change, and the slash after a folder."""
    if posixpath.normpath(old) == new:
        return old
    return f"{new}/" if old.endswith("/") else new
