"""What the pointer to a topic file says: a label and a hook, in the source's own words."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from memport.model import Entry
from memport.patterns import pattern
from memport.secrets import MASK, mask
from memport.text import bullets, markdown, names

LONGEST_LIST = 200  # The words that are picked from several entries take at most so many bytes.
_BINDING = "Read before starting work."
_COVERS = "Covers: "
_NO_SUBJECTS = "Short facts"
_PART = pattern(r"-(\d+)\.md$")
_LABEL = pattern(r"[-*\d. ]{0,6}(?P<words>[^\W\d][\w /&-]{1,30})\**[:：]\**\s")
_LATIN = r"A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ\u0300-\u036f"
_CAPITALS = "".join(filter(str.isupper, map(chr, range(ord("ɏ")))))
_NAME = pattern(
    r"(?P<words>`[^`\s]{2,38}`"
    rf"|(?<=[a-z,] )[{_CAPITALS}][{_LATIN}.-]*[{_LATIN}](?: [{_CAPITALS}][{_LATIN}]+)*)"
)
_BARE_SUBJECT = pattern(r"\S+|[A-Z]\S*(?: [A-Z][a-z]+)+")
_HEADING = pattern(r"(?m)^#{2,6} +(.+)")
_WORD = pattern(r"[^\W\d_]{2,20}")
_FILLER = pattern(
    r"(?i)always|never|only|should|must|before|after|instead|rather|without|with|because|about"
    r"|every|from|than|that|their|there|these|this|when|where|which|while|would|through|between"
)
_MORE_LABEL = "More memories"
_MORE_HOOK = "look here for anything not listed above"
_MOST_SUBJECTS = 25
_MOST_EXAMPLES = 90
_LOOKED_AT = 5000  # A secret that starts in the first words of a text ends within so many letters.
_HAS_MARKUP = pattern(r"[*_`<\[\\|#>\n]|^[-+\d]")
_SUMMARY = 80
_MAY_HAVE_HEADING = pattern(r"#|\n {0,3}(?:==|--)")
_WORD_OR_CODE = pattern(r"(?:\\\S|`[^`]*`|\S)+")
_KIND_PREFIX = pattern(r"(?:feedback|project|reference|user)[-_]")


class Caption(NamedTuple):
    label: str
    hook: str


def opening(text: str, width: int) -> str:
    """Return the first words of a text without its markup, which a cut could leave open."""
    start = mask(text[:_LOOKED_AT])[: width * 6]
    return _cut(markdown.words_of(start) if _HAS_MARKUP.search(start) else start.split(), width)


def _cut(words: Iterable[str], width: int) -> str:
    line = ""
    for word in words:
        if len(line) + len(word) >= width:
            # Some scripts have no spaces, so a first word may have to be cut.
            rest = "" if len(line) > width // 2 or "`" in word else word[: width - len(line)]
            return f"{line} {rest}".strip().rstrip(",;:\\") + "…"
        line = f"{line} {word}"
    return line.strip()


def summary(text: str, title: str) -> str:
    """Return a note's first words, less its title. Punctuation keeps its headings apart."""
    blocks = markdown.blocks(mask(text[:_LOOKED_AT])) if _MAY_HAVE_HEADING.search(text) else []
    if not any(block.kind == "heading" for block in blocks):
        return opening(text, _SUMMARY)
    if blocks[0].kind == "heading" and names.slug(blocks[0].text) == names.slug(title):
        del blocks[0]
    line = separator = ""
    for block in blocks:
        if len(line) > _SUMMARY:
            break
        if words := opening(block.text, 2 * _SUMMARY):
            line += separator + words
            separator = " " if words[-1] in ".:;!?…" else ": " if block.kind == "heading" else "; "
    return _cut(_WORD_OR_CODE.findall(line), _SUMMARY)


def title_of(note: Entry) -> str:
    title = bullets.label_of(note) or note.title or opening(note.text, 40)
    if not note.file or title.strip("`") not in (note.file, note.file.removesuffix(".md")):
        return title
    if note.text.startswith("# "):  # Its own heading says more than its file's name.
        return note.text.partition("\n")[0].strip("# ") or title
    if title.strip("`") != note.file:
        return title
    words = re.sub(r"[-_]+", " ", _KIND_PREFIX.sub("", posixpath.basename(note.file), count=1))
    return words[0].upper() + words[1:].removesuffix(".md")


def of_note(note: Entry) -> Caption:
    title = title_of(note)
    own = (words for words in (note.hook, note.description) if words and words != title)
    hook = bullets.one_line(next(own, None) or summary(note.text, title) or title)
    label = bullets.TOPIC_SEPARATOR.join([*bullets.subject(note.topic), title])
    return Caption(label, bullets.qualify(hook, None, note.paths) if note.paths else hook)


def group_label(fact: Entry) -> str:
    plural = "Instructions" if fact.kind == "instruction" else f"{fact.kind.title()} facts"
    return bullets.TOPIC_SEPARATOR.join(fact.topic) or plural


def document_name(entry: Entry) -> str:
    """Return the words that tell an entry's document from others, such as "api style"."""
    *folders, file = (entry.document or "").split("/")
    stem = file.lstrip(".").partition(".")[0]
    if not stem.isupper():
        return re.sub(r"[-_]+", " ", stem)
    # A name in capitals is one that a client looks for in every folder.
    return " ".join([*(name for name in folders[-2:] if name[0] != "."), stem.lower(), "md"])


def of_several(entries: Sequence[Entry], file: str, *, is_document: bool) -> Caption:
    """Return the caption of a group of facts, or of the sections of a document.

    It names subjects and makes no statement, since anyone may correct the file and not its pointer.
    """
    first = entries[0]
    if is_document:
        label, contents = _outline_of(entries)
    else:
        label = group_label(first)
        if (part := _PART.search(file)) and not label.endswith(part[1]):
            label += f" ({part[1]})"
        contents = (_subject_of(entry.text) for entry in entries[:_MOST_SUBJECTS])
    paths = first.paths if is_document else ()
    is_binding = first.kind == "instruction" or is_document
    description = opening(first.description or "", 120).rstrip(".")
    parts = [
        _BINDING if is_binding and not paths else "",
        description and f"{description}.",
        _COVERS + subjects if (subjects := _listed(contents, LONGEST_LIST)) else "",
    ]
    hook = " ".join(filter(None, parts)) or _NO_SUBJECTS
    return Caption(bullets.one_line(label), bullets.qualify(hook, None, paths))


def is_of_several(hook: str) -> bool:
    """Whether a hook is one that `of_several` or `of_index` has made."""
    return hook.startswith((_BINDING, _COVERS, _NO_SUBJECTS, _MORE_HOOK))


def only_names_subjects(hook: str, text: str) -> bool:
    """Whether a hook has no words but those that `of_several` takes from a file with this text.

    The file may have been corrected since, so a name or a single word need not be in it.
    """
    before, covers, _ = hook.partition(_COVERS)
    subjects = (one for one in subjects_in(hook).split("; ") if not _BARE_SUBJECT.fullmatch(one))
    said = " ".join(_words(text))
    parts = [before.replace(_BINDING, ""), *subjects]
    return bool(covers) and all(" ".join(_words(part)) in said for part in parts)


def subjects_in(text: str) -> str:
    """Return the subjects that a hook lists. The text may have other lines too."""
    return bullets.unqualify(text.partition(_COVERS)[2].partition("\n")[0]).text


def as_stem(caption: Caption) -> str:
    """Return a file name that says what a caption does: its label, and then its subjects."""
    subjects = subjects_in(caption.hook)
    label = names.slug(re.sub(r" \(\d+\)$", "", caption.label), "facts")
    return names.slug(" ".join(dict.fromkeys([*label.split("-"), *_words(subjects)])))


def stem_of_parts(parts: Iterable[tuple[str, bool]]) -> str:
    """Return a file name from a file's first passages, each with whether it is a heading."""
    said = (text if is_heading else _subject_of(text) for text, is_heading in islice(parts, 6))
    return names.slug(" ".join(dict.fromkeys(_words(mask(" ".join(said))))))


def names_its_subject(stem: str, fact: Entry) -> bool:
    return set(_words(_subject_of(fact.text))) <= set(_words(stem))


def is_misnamed(stem: str, old: str, new: str) -> bool:
    """Whether a file's name has a word that its old text had, and its new one lacks."""
    return not set(_words(old)).difference(_words(new)).isdisjoint(_words(stem))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _subject_of(text: str) -> str:
    """Return what a line is about: its label, a name or some code, or else its longest word."""
    line = mask(text[:_LOOKED_AT])[:200].replace(MASK, "").strip().partition("\n")[0]
    found = _LABEL.match(line) or _NAME.search(line)
    if found:
        return opening(found["words"], 40)
    words: list[str] = _WORD.findall(line)
    # The first word is often a verb such as "Prefers", which says little.
    telling = [word for word in words[1:] if len(word) > 3 and not _FILLER.fullmatch(word)]
    return max(telling or words or [""], key=len)


def is_stale(hook: str, entries: Sequence[Entry]) -> bool:
    """Whether a hook names a subject that is in none of the entries."""
    subjects = (subject for subject in subjects_in(hook).split("; ") if not subject.endswith("…"))
    missing = {word for subject in subjects for word in _WORD.findall(subject)}
    for entry in entries:
        if missing:
            said = " ".join([entry.text, entry.title or "", *entry.topic])
            missing = {word for word in missing if word not in said}
    return bool(missing)


def _outline_of(entries: Sequence[Entry]) -> tuple[str, Iterator[str]]:
    """Return the headings that all sections share, and the words for what comes below those."""
    paths = [(*one.topic, one.title) if one.title else one.topic for one in entries]
    depth = next(
        (n for n, level in enumerate(zip(*paths, strict=False)) if len(set(level)) > 1),
        min(map(len, paths)),
    )
    label = bullets.TOPIC_SEPARATOR.join(paths[0][:depth])
    has_headings = any(path[depth:] for path in paths)
    contents = (
        (opening(path[depth], 60) for path in paths if path[depth:])
        if has_headings
        else (words for entry in entries for words in _gist_of(entry.text))
    )
    return label or f"From {posixpath.basename(entries[0].document or '')}", contents


def _gist_of(section: str) -> list[str]:
    """Return a section's first words that are no code, then the headings inside its HTML tags."""
    blocks = markdown.blocks(mask(section[:_LOOKED_AT]))
    prose = [block.text for block in blocks if block.kind in ("text", "item")]
    in_tags = "\n".join(block.text for block in blocks if block.kind == "html")
    headings = _HEADING.findall(in_tags)
    return [opening(words, 80) for words in [*prose[:1], *headings] or [section]]


def of_index(labels: Iterable[str]) -> Caption:
    """Return the caption of a sub-index, whose lines have these labels."""
    examples = _listed((opening(label, 30) for label in labels), _MOST_EXAMPLES)
    return Caption(_MORE_LABEL, f"{_MORE_HOOK}, such as {examples}" if examples else _MORE_HOOK)


LONGEST_OF_INDEX = Caption(_MORE_LABEL, f"{_MORE_HOOK}, such as {'x' * _MOST_EXAMPLES}; …")


def _listed(parts: Iterable[str], size: int) -> str:
    """Join as many different parts as fit in so many bytes."""
    taken: list[str] = []
    for part in filter(None, (part.rstrip(".:;") for part in parts)):
        if part not in taken:
            size -= len(part.encode()) + 2
            if size < 0 and taken:
                return "; ".join([*taken, "…"])
            taken.append(part)
    return "; ".join(taken)


def without_lost_subjects(caption: str, old: str, new: str) -> str:
    """Return a caption less the subjects that it took from a part of a text that is gone."""
    before, covers, listed = caption.partition(_COVERS)
    subjects = [
        subject
        for subject in listed.split("; ")
        if all(word in new or word not in old for word in _WORD.findall(subject))
    ]
    return f"{before}{covers}{'; '.join(subjects)}" if subjects else before.rstrip()
