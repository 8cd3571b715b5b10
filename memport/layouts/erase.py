"""This module takes wanted text out of a store's Markdown files, and leaves all other bytes.

A file that has nothing left goes with its pointers. A file or a folder of notes that is named after
the text is renamed.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from urllib.parse import unquote

from memport.contract import Format
from memport.layouts.block import marked, markers
from memport.layouts.folder import captions, topic_files
from memport.patterns import pattern
from memport.text import frontmatter, links, markdown, names
from memport.text.passages import UNTITLED, is_bare, with_edits, without_passages
from memport.text.wanted import Wanted, as_name

_BULLET = pattern(r"\s*(?:(?:[-*+]|\d+[.)])\s+)?")
_IMPORT = pattern(r"@(\S+)")
# Obsidian's `[[name]]` and Serena's `mem:name` lead to a file by its name alone.
_REFERENCE = pattern(r"(?<=\[\[)[^\]|#\\]+|(?<=\bmem:)[\w/.-]*\w")
_MOST_PASSES = 12  # This is more than indexes are deep.
_STEM, _FOLDER = "note", "notes"
_KEY = pattern(r"(\s*)(?:([\w-]+):)?")
# Without these, a file would apply somewhere else, or be read as something else.
_SETTINGS = {"type", "memport", "scope", "personal", "project", "paths", "globs", "applyTo"}


class Erasing:
    """The files of one store, by name. `texts` are what is left, and `renamed` the new names."""

    def __init__(
        self,
        texts: Mapping[str, str],
        wanted: Wanted,
        is_host: Callable[[str], bool],
        folders: Collection[str],
        format: Format | None = None,
    ) -> None:
        """A host is a file that a client looks for, and so keeps its name even if it is empty.

        `folders` are those that only sort notes, so that no client depends on their names.
        """
        self._old, self._wanted, self._is_host = texts, wanted, is_host
        self._format = format or Format()
        self.texts = dict(texts)
        self.renamed: dict[str, str] = {}
        self._known = {name: name for name in texts}  # A file's first name, also by its new one.
        self._removed: set[str] = set()
        self._lost_titles: dict[str, str] = {}
        self._new_folders = self._folder_names(folders)
        self._renamed_files: set[str] = set()
        for name in texts:
            if self.moved(name) != name:
                self._give_name(name, self.moved(name))
        self._rename(list(filter(self._is_named_after_the_text, texts)))
        # A change to a file may change its index, and that one the index above it.
        for _ in range(_MOST_PASSES):
            if not self._pass():
                break

    def _folder_names(self, folders: Collection[str]) -> dict[str, str]:
        """Return the new last part of each folder that is named after the text."""
        taken = names.Names([folder for name in self._old for folder in names.folders_of(name)])
        return {
            folder: posixpath.basename(
                taken.take(posixpath.join(posixpath.dirname(folder), _FOLDER), "")
            )
            for folder in sorted(folders)
            if self._wanted.is_in_name(posixpath.basename(folder))
        }

    def moved(self, name: str) -> str:
        """Return where a file is once its folders have their new names."""
        parts = name.split("/")
        for depth, folder in enumerate(names.folders_of(name)):
            parts[depth] = self._new_folders.get(folder, parts[depth])
        return "/".join(parts)

    def _give_name(self, name: str, new: str) -> None:
        self.renamed[name] = new
        self._known[new] = name

    def _pass(self) -> bool:
        """Go over each file once, and return whether any has changed."""
        before, renamed = dict(self.texts), dict(self.renamed)
        for name, text in before.items():
            head, body = _parts(text)
            body = self._body(name, body)
            self.texts[name] = head + body
            head = self._head(name, head, body)
            if head + body != text and is_bare(body) and not self._stays(name, head):
                self._removed.add(name)
                del self.texts[name]
            else:
                self.texts[name] = head + body
        self._rename(list(filter(self._is_named_after_the_text, self.texts)))
        return self.texts != before or self.renamed != renamed

    def _stays(self, name: str, head: str) -> bool:
        return self._is_host(name) or self._format.keeps_header(_fields(head))

    def _is_named_after_the_text(self, name: str) -> bool:
        stem, title = topic_files.stem_of(name), self._lost_titles.get(name)
        is_titled = bool(title and stem == names.slug(title))
        return not self._caption(name, stem) or is_titled or self._names_a_lost_subject(name)

    def _names_a_lost_subject(self, name: str) -> bool:
        """Whether a file of several entries is named after the subject of one that has gone."""
        old, new = self._old[name], self.texts[name]
        subjects = "" if old == new else captions.subjects_in(_parts(old)[0])
        return captions.is_misnamed(topic_files.stem_of(name), subjects, new)

    def _rename(self, files: Collection[str]) -> None:
        taken = names.Names([*self._old, *self.renamed.values()])
        for name in files:
            if not (name in self._renamed_files or self._is_host(name)):
                folder, _, file = self.moved(name).rpartition("/")
                suffix = "".join(file.partition(".")[1:])
                suffix = posixpath.splitext(file)[1] if self._wanted.is_in(suffix) else suffix
                stem = self._stem_for(name) if self._format.loads_only_names() else _STEM
                self._give_name(name, taken.take(posixpath.join(folder, stem), suffix))
                self._renamed_files.add(name)

    def _stem_for(self, name: str) -> str:
        """Return a name made of the title and the subjects that a file will be left with."""
        head, body = _parts(self.texts[name])
        left = markdown.blocks(self._wanted.text_without(_plain(body)))
        parts = [(one.text, one.kind == "heading") for one in left]
        parts.insert(0, (str(_fields(head).get("title", "")), True))
        stem = captions.stem_of_parts(
            part for part in parts if part[0] != UNTITLED and self._caption(name, part[0])
        )
        return self._caption(name, stem) or _STEM

    def _body(self, name: str, body: str) -> str:
        edits, kept, gone = {}, set(), set()
        has_block = markers.BEGIN in body
        for number, line in enumerate(body.split("\n")):
            line = line.rstrip("\r")
            new = self._relinked(name, line)
            if markers.is_marker(line):
                kept.add(number)
            elif (file := self._file_pointed_to(name, line)) in self._removed:
                if line.startswith("@"):  # Imports share a paragraph, whose other lines stay.
                    new = ""
                gone.add(number)
            elif file:
                new = self._recaptioned(new, file)
                if any(map(self._wanted.is_in, links.targets(new))):
                    kept.add(number)  # Its folder has the text in its name.
            elif len(links.pointers(_item(line), partial(self._resolve, name))) > 1:
                new = links.relabelled(new, partial(self._label_in_row, name))
            elif has_block and marked.is_caption_line(line) and self._wanted.is_in_name(line):
                gone.add(number)
            if new != line:
                edits[number] = new
        body = with_edits(body, edits)
        if "" in edits.values():  # Lines have moved up, so the next pass does the rest.
            return body
        lines = gone | (self._wanted.lines(body) - kept)
        if has_block:
            return without_passages(body, lines, marked.is_caption, pointers=gone)
        return without_passages(body, lines, pointers=gone)

    def _resolve(self, name: str, target: str) -> str | None:
        """Return the file that a link means. It may start at any folder above, or at the home."""
        path = unquote(target).partition("#")[0]
        folder = name
        while folder:
            folder = posixpath.dirname(folder)
            if (file := posixpath.normpath(posixpath.join(folder, path))) in self._known:
                return self._known[file]
        parts = path.split("/") if path.startswith(("~/", "/")) or path[1:2] == ":" else []
        endings = ("/".join(parts[start:]) for start in range(1, len(parts) - 1))
        return next((self._known[one] for one in endings if one in self._known), None)

    def _file_pointed_to(self, name: str, line: str) -> str | None:
        """Return the file that a line points to, if pointing is all that it does."""
        text = _item(line).rstrip()
        if imported := _IMPORT.fullmatch(text):
            return self._resolve(name, imported[1])
        if marked.is_signpost(text):
            return self._resolve(name, links.targets(text)[0])
        found = links.pointers(text, partial(self._resolve, name))
        return found[0].file if len(found) == 1 else None

    def _relinked(self, name: str, line: str) -> str:
        for target in _targets(line) if self.renamed else ():
            file = self._resolve(name, target)
            if file and file in self.renamed and file not in self._removed:
                line = line.replace(target, _retargeted(target, file, self.renamed[file]))
        return _REFERENCE.sub(self._new_reference, line) if self.renamed else line

    def _new_reference(self, found: re.Match[str]) -> str:
        """A reference that spells the text out is a part of its sentence, and goes with that."""
        target = found[0].removesuffix(".md") + ".md"
        for old, new in () if self._wanted.is_in(target) else self.renamed.items():
            if f"/{old}".lower().endswith(f"/{target}".lower()) and old not in self._removed:
                return _retargeted(target, old, new).removesuffix(".md")
        return found[0]

    def _label_in_row(self, name: str, label: str, target: str) -> str | None:
        file = self._resolve(name, target) or ""
        return None if file in self._removed else label and (self._caption(file, label) or UNTITLED)

    def _recaptioned(self, line: str, file: str) -> str:
        """Return a pointer without the words that came from the text."""
        found = links.pointers(_item(line), str)
        if not found:
            return line
        target, label, hook = found[0]
        new_hook = self._caption(file, hook or "")
        if label and self._caption(file, label) != label:
            self._lost_titles[file] = label
            bullet = line[: len(line) - len(_item(line))]
            return bullet + links.line(UNTITLED, target, new_hook)[2:-1]
        if not hook or new_hook == hook:
            return line
        start = line[: line.rindex(hook)]
        return start + new_hook if new_hook else start.rstrip(" —–:：-")

    def _caption(self, file: str, words: str) -> str:
        """Return what may stay of a file's name, title, description or hook."""
        old = new = ""
        if file in self.texts and self.texts[file] != self._old[file]:
            old, new = (_plain(_parts(texts[file])[1]) for texts in (self._old, self.texts))
            words = captions.without_lost_subjects(words, old, new)
        is_spoiled = self._wanted.spoils(words, old, new) or self._is_cut_from_header(file, words)
        return "" if is_spoiled else words

    def _is_cut_from_header(self, file: str, words: str) -> bool:
        """Whether words are the start of a field that had the text. They may end within it."""
        start = as_name(words).rstrip(b"\1") if words.endswith("…") else b""
        values = _fields(self._old.get(file, "")).values() if start else ()
        return any(
            as_name(value).startswith(start) and self._wanted.is_in_name(value)
            for value in values
            if isinstance(value, str)
        )

    def _head(self, name: str, head: str, body: str) -> str:
        if not (self.texts[name] != self._old[name] or self._wanted.is_in_name(head)):
            return head
        text, edits = head.replace("\r\n", "\n"), dict[int, str]()
        stem = topic_files.stem_of(self.renamed.get(name, name))
        fallbacks = {"name": self._caption(name, stem) or _STEM, "title": UNTITLED}
        for key, value in frontmatter.split(text).fields.items():
            if key in _SETTINGS or not (span := frontmatter.span_of(text, key)):
                continue
            if isinstance(value, str):
                new = self._caption(name, value)
                if new == value:
                    continue
                if key in fallbacks:
                    self._lost_titles[name] = value
                elif key == "description":
                    new = new or captions.summary(_plain(body), stem)
                    new = "" if self._wanted.is_in_name(new) else new
                line = frontmatter.lines({key: new or fallbacks.get(key)})
                edits |= dict.fromkeys(range(*span), "") | {span[0]: line.rstrip("\n")}
            else:
                edits |= dict.fromkeys(self._nested_lines(text.split("\n"), range(*span)), "")
        return with_edits(head, edits)

    def _nested_lines(self, lines: list[str], field: range) -> Iterator[int]:
        """Yield the lines of each item or inner field that holds the text."""
        after = field.start
        for number in field:
            start = _KEY.match(lines[number])
            assert start
            if number < after:
                continue
            end = number + 1
            while end in field and lines[end].startswith(f"{start[1]} "):
                end += 1
            own = lines[number][start.end() :]
            if start[2] in _SETTINGS:
                after = end
            elif own.strip():
                after = end
                if self._wanted.is_in_name(" ".join([own, *lines[number + 1 : end]])):
                    yield from range(number, end)


def _retargeted(target: str, old: str, new: str) -> str:
    """Change the parts of a link that a file's new path has changed. The two end alike."""
    parts = target.split("/")
    pairs = list(zip(old.split("/"), new.split("/"), strict=True))
    for back in range(1, min(len(parts), len(pairs)) + 1):
        was, now = pairs[-back]
        if was != now and (back == 1 or unquote(parts[-back]) == was):
            parts[-back] = now
    return "/".join(parts)


def _item(line: str) -> str:
    return _BULLET.sub("", line, count=1)


def _parts(text: str) -> tuple[str, str]:
    """Return a file's frontmatter and its body, each with the line ends that it has."""
    *head, body = text.split("\n", frontmatter.split(text.replace("\r\n", "\n")).body_line)
    return "".join(f"{line}\n" for line in head), body


def _fields(text: str) -> Mapping[str, object]:
    return frontmatter.split(text.replace("\r\n", "\n")).fields


def _plain(body: str) -> str:
    return markdown.trim(body.replace("\r\n", "\n").encode("utf-8", "replace").decode())


def _targets(line: str) -> list[str]:
    return [*(one.partition("#")[0] for one in links.targets(line)), *links.file_names(line)]
