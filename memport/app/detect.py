"""This module finds a source's format, and looks inside the folders that only wrap it."""

from pathlib import Path

from memport import formats
from memport.app.missing import emptiness_error
from memport.causes import Cause
from memport.contract import Format
from memport.disk import snapshot_signs
from memport.patterns import pattern
from memport.sources import NamedBytes, Source, open_bytes

_CHATS = pattern(r'"mapping"\s*:\s*\{|"chat_messages"\s*:\s*\[')
_FENCES_AND_COMMENTS = pattern(r"(?:\s*(?:```|//).*\n)+")
_MOST_WRAPPERS = 4  # So many folders that only wrap another are looked into.


def detect(source: Source, chosen: Format | None) -> tuple[Source, Format | None]:
    """Return the source without its wrapping folders, and its format or None for a snapshot."""
    inner: Source | None = source
    for _ in range(_MOST_WRAPPERS):
        if inner is None:
            break
        if snapshot_signs.is_snapshot(inner):
            return inner, None
        if chosen and chosen.detect(inner):
            return inner, chosen
        if not chosen and (format := formats.detect(inner)):
            _refuse_wrapped_json(inner, format)
            return inner, format
        unwrapped = inner.only_folder() or _only_file(inner)
        # A format that was asked for gets the one file, even if it does not recognise it.
        source = unwrapped if unwrapped and unwrapped.named_file and inner is source else source
        inner = unwrapped
    if chosen:
        return source, chosen
    if source.root and _holds_snapshots(source.root):
        advice = Cause.PLAIN.worded("Name one; `memport backup --list` shows them.")
        raise source.error(None, "a folder of snapshots", advice)
    if format := formats.guess(source):
        return source, format
    if not source.children():
        raise emptiness_error(source)
    advice = Cause.UNKNOWN_FORMAT.worded("Name the memory file or folder, or give --from.")
    raise source.error(None, "no memory of a known format is here", advice)


def _holds_snapshots(folder: Path) -> bool:
    from memport.disk import snapshots

    return bool(snapshots.history(folder)[0])


def _refuse_wrapped_json(source: Source, detected: Format) -> None:
    """As plain text, a store's JSON would lose its owners and give its deleted memories too.

    A history would give its chats as memories.
    """
    wrapping = detected.name == "text" and _FENCES_AND_COMMENTS.match(source.head())
    if not wrapping:
        return
    bare = open_bytes(
        NamedBytes(name="bare.json", content=source.head()[wrapping.end() :].encode())
    )
    format = formats.detect(bare) if bare.json_head() else None
    if format and (_CHATS.search(bare.head()) or (format.can_merge and not format.is_lossless())):
        cause = f"this is {format.name}'s JSON with other lines around it"
        raise source.error(None, cause, "Delete the fence or the comment.")


def _only_file(source: Source) -> Source | None:
    """Return the single file in a zip or a folder, which then stands for it."""
    children = source.children()
    if source.named_file or len(children) != 1:
        return None
    return source.but(named_file=children[0], label=f"{source.label}/{children[0]}")
