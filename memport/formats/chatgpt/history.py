"""This module recovers memory from a ChatGPT chat history, which is streamed for its size."""

from collections import defaultdict

from memport.causes import Cause
from memport.errors import NoMemoryError
from memport.formats.chatgpt import chats, forgetting
from memport.formats.chatgpt.chats import Write
from memport.formats.chatgpt.signs import NAME
from memport.model import Entry, Origin
from memport.notices import Code, SkipReason
from memport.patterns import pattern
from memport.phrases import count, excerpt
from memport.sources import Reader
from memport.text import chat, dates
from memport.text.chat import categories, wording

_GLUED_FENCE = pattern(r"(?m)^```|```\s*\Z")
_FORGOTTEN = SkipReason("you later asked ChatGPT to forget it")


def read(reader: Reader) -> list[Entry]:
    writes = sorted(chats.writes(reader), key=lambda write: write.time)
    entries = _settings(reader, writes) + _memories(reader, writes)
    if not entries and (gaps := reader.finish([]).gaps):
        advice = "Download the export again, and give it to memport unchanged."
        raise reader.source.error(gaps[0].file, gaps[0].message, advice)
    if not entries:
        raise NoMemoryError(
            Cause.ONLY_CHATS.worded(
                f"{reader.source.label}: this ChatGPT export has chats but no memory, as is usual "
                "since 2026. Run `memport prompt chatgpt`, or copy "
                "Settings > Personalization > Saved memories.",
                reader.source.label,
            )
        )
    message = Cause.FROM_CHATS.worded(
        f"{count(len(entries), 'memory')} recovered from chats. Some may be stale, and what you "
        "deleted in settings is among them; `memport prompt chatgpt` gets today's.",
        count(len(entries), "memory"),
    )
    reader.note(Code.STALE, message)
    return entries


def _settings(reader: Reader, writes: list[Write]) -> list[Entry]:
    """Read the newest custom instructions that say anything. Some hold only a time zone."""
    entries: list[Entry] = []
    for role, heading in (("profile", "User Bio"), ("instructions", "User's Instructions")):
        for write in reversed([write for write in writes if write.role == role]):
            lines = _GLUED_FENCE.sub("", write.text).split("\n")
            own = "\n".join(line for line in lines if not wording.is_boilerplate(line))
            if own.strip():
                entries += chat.read_stored(reader, Origin(NAME, write.file), f"# {heading}\n{own}")
                break
    return entries


def _memories(reader: Reader, writes: list[Write]) -> list[Entry]:
    """Replay the writes in the order of time, and honour each request to forget."""
    memories: dict[tuple[str, str | None], Entry] = {}
    having: dict[str, set[tuple[str, str | None]]] = defaultdict(set)

    def with_all(words: set[str]) -> set[tuple[str, str | None]]:
        return set.intersection(*(having[word] for word in words))

    for write in writes:
        if write.role == "bio" and (request := forgetting.request_in(write.text)):
            if request.words is None:
                meant = {key for key in memories if write.project in (None, key[1])}
            else:
                meant = with_all(request.words) & memories.keys()
            meant = meant.difference(*map(with_all, request.exceptions))
            if not meant:
                reader.note(
                    Code.FORGET, f"nothing matched the request: {excerpt(write.text)}", write.file
                )
            for key in sorted(meant, key=str):
                if reader.skip(_FORGOTTEN, key[0], write.file, None):
                    del memories[key]
            continue
        for entry in _entries_of(reader, write):
            if (key := (entry.text, entry.project)) not in memories:
                memories[key] = entry
                for word in forgetting.words_of(entry.text):
                    having[word].add(key)
    return list(memories.values())


def _entries_of(reader: Reader, write: Write) -> list[Entry]:
    if write.role == "snapshot":
        return chat.read_stored(
            reader, Origin(NAME, write.file), f"# Model Set Context\n{write.text}"
        )
    if write.role != "bio" or not write.text:
        return []
    entry = Entry(
        write.text,
        categories.decide(write.text, None),
        scope="project" if write.project else "user",
        project=write.project,
        saved=dates.of_timestamp(write.time),
        origin=Origin(NAME, write.file),
    )
    return [entry]
