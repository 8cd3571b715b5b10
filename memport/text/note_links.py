"""Which entry of a page a link in another entry leads to."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from urllib.parse import unquote

from memport.model import Entry
from memport.text.markdown_html import FindNote
from memport.text.relative_links import anchor_of

_Key = tuple[str | None, str, str]  # A project, a file or a name, and a heading's anchor or "".


class NoteLinks:
    """The entries that are shown together. `address_of` takes an entry's place among them."""

    def __init__(self, entries: Sequence[Entry], address_of: Callable[[int], str]) -> None:
        self._entries = entries
        self._address_of = address_of

    def seen_from(self, entry: Entry) -> FindNote:
        """Return what `to_html` needs to follow the links of one entry."""

        def find(target: str) -> str | None:
            places = (self._places.get(key) for key in _keys_of_link(entry, target))
            place = next((place for place in places if place is not None), None)
            return None if place is None else self._address_of(place)

        return find

    @cached_property
    def _places(self) -> dict[_Key, int]:
        places: dict[_Key, int] = {}
        for place, entry in enumerate(self._entries):
            file = _file_of(entry)
            for name in filter(None, (file, _name_of(file), _name_of(entry.title or ""))):
                places.setdefault((entry.project_key, name, ""), place)
            for heading in filter(None, (entry.title, *entry.topic)):
                places.setdefault((entry.project_key, file, anchor_of(heading)), place)
        return places


def _keys_of_link(entry: Entry, target: str) -> Iterator[_Key]:
    """Yield what a link may mean, the likeliest first. It never leads into another project."""
    path, _, anchor = unquote(target).partition("#")
    file = _file_of(entry)
    if path:
        file = posixpath.normpath(posixpath.join(posixpath.dirname(file), path)).lstrip("/")
    yield entry.project_key, file, anchor_of(anchor)
    if path:
        yield entry.project_key, file, ""
    if path and "/" not in path.removeprefix("./"):
        yield entry.project_key, _name_of(path), ""
        yield None, _name_of(path), ""


def _file_of(entry: Entry) -> str:
    return (entry.file or entry.document or entry.origin.file or "").lstrip("/")


def _name_of(path: str) -> str:
    """A file's name or a title, however its words are joined."""
    name = posixpath.basename(path).casefold().removesuffix(".md")
    return " ".join(name.replace("_", " ").replace("-", " ").split())
