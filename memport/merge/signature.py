"""This module makes the hashes by which an entry is recognised in a later run.

Ledgers store them, so a change to what any of them covers needs a migration.
"""

import posixpath
from functools import cache, lru_cache
from hashlib import blake2b
from typing import NamedTuple

from memport.model import Entry, digest
from memport.secrets import mask
from memport.text.canonical import canonical
from memport.text.likeness import Sketcher
from memport.text.relative_links import with_names_only


class Signature(NamedTuple):
    """One version of an entry, in hashes. A field is empty if the entry has nothing for it."""

    text: str = ""  # What its text says, however a formatter has spelled it.
    details: str = ""  # Its kind, date, privacy and captions.
    name: str = ""  # The file or section that a note is. A fact has none.
    heading: str = ""
    project: str = ""
    limits: str = ""  # The paths, and the person or area, that it is for.
    file: str = ""
    secret: str = ""  # A keyed hash of the text with its secrets. It is never committed.

    def says_the_same(self, other: "Signature") -> bool:
        """Whether two versions have the same content, wherever each of them is kept."""
        return (
            self.has_same_text(other)
            and self.details == other.details
            and self.heading == other.heading
            and self.limits == other.limits
        )

    def has_same_text(self, other: "Signature") -> bool:
        """Whether the texts agree. If a secret is unknown, as in a fresh clone, masks decide."""
        is_other_secret = self.secret and other.secret and self.secret != other.secret
        return self.text == other.text and not is_other_secret


class Signer:
    """Makes signatures, and remembers the hashes that one run needs many times.

    `key` is the user's own, so that nobody else can test guesses against what is keyed with it.
    """

    def __init__(self, key: str) -> None:
        self._key = key.encode()[: blake2b.MAX_KEY_SIZE]
        self.key_id = self.keyed("the key's own name")
        self.text_hash = text_hash
        self.masked_text_hash = _masked_text_hash
        # This one is the same for a text in any folder, however its links must be spelled there.
        self.portable_hash = cache(lambda text: self.masked_text_hash(with_names_only(text)))
        self.short_hash = cache(_short_hash)
        self._heading_hash = cache(_heading_hash)
        self.sketch = Sketcher(self.keyed).sketch

    def keyed(self, text: str) -> str:
        data = text.encode("utf-8", "surrogatepass")
        return blake2b(data, key=self._key, digest_size=8).hexdigest()

    def sign(
        self, entry: Entry, *, text: str | None = None, file: str | None = None, secret: str = ""
    ) -> Signature:
        """Return an entry's signature. By default, its text and its file count as they stand."""
        limits = (*entry.paths, "", *entry.subject) if entry.paths or entry.subject else ()
        is_note = entry.is_note
        return Signature(
            text or self.text_hash(entry.text),
            self._details(entry, is_note),
            self._name(entry) if is_note else "",
            self._heading_hash(entry.topic),
            self.short_hash(entry.project or "") if entry.scope == "project" else "user",
            self._heading_hash(limits),
            self.short_hash((entry.origin.file or "") if file is None else file),
            secret,
        )

    def sign_masked(self, entry: Entry) -> Signature | None:
        """Return the signature of an entry without its secrets, or None if it has none."""
        masked = entry.masked()
        return None if masked is entry else self.sign(masked)

    def _details(self, entry: Entry, is_note: bool) -> str:
        details = f"{entry.kind} {entry.saved} {entry.scope} {entry.personal}"
        if not (is_note or entry.description):
            return self.short_hash(details)
        captions = (entry.title, entry.hook, entry.description, entry.extra.get("label"))
        said = "\n".join([_caption(str(caption)) if caption else "" for caption in captions])
        unknown_keys = entry.extra.get("frontmatter")
        return digest(f"{details}\n{said}\n{_flat(unknown_keys)}")[:8]

    def _name(self, entry: Entry) -> str:
        if entry.file:
            return digest(mask(entry.file))[:12]
        if not entry.title:
            return ""
        file = posixpath.basename(entry.origin.file or "")
        return digest(self._heading_hash((file, *entry.topic, entry.title)))[:12]


@lru_cache(maxsize=2**17)
def text_hash(text: str) -> str:
    """Return a hash of what a text says, however a formatter has spelled it."""
    return digest(canonical(text))


@lru_cache(maxsize=2**17)
def _masked_text_hash(text: str) -> str:
    return text_hash(mask(text))


def _short_hash(text: str) -> str:
    return digest(mask(text))[:8] if text else ""


def _heading_hash(headings: tuple[str, ...]) -> str:
    return digest("\n".join(_caption(mask(one)) for one in headings))[:12] if headings else ""


def _caption(text: str) -> str:
    """Return a title or heading without closing punctuation, which markdownlint takes off."""
    return canonical(text).rstrip(".,;:!")


def _flat(value: object) -> str:
    """Spell a frontmatter value so that neither its order nor Python's `repr` matters."""
    if value is None:
        return ""
    if isinstance(value, dict):
        return " ".join(f"{key}={_flat(value[key])}" for key in sorted(value, key=str))
    if isinstance(value, list | tuple):
        return " ".join(map(_flat, value))
    return str(value)
