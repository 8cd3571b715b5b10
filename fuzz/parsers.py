"""memport's own parsers, each as a function of bytes. Only a `MemportError` may come out."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from memport import Machine, MemportError, formats
from memport.secrets import mask
from memport.sources import NamedBytes, open_bytes
from memport.text import dates, mentions

MACHINE = Machine.current()
FIXTURES = Path(__file__).parent.parent / "fixtures"
# What means something to one parser or another: the fuzzer's dictionary, and the units of `growth`.
PIECES = [
    " ", "\t", "\n", "\n\n", "\n  ", "a", "A", "1", "潮", "-", "- ", "* ", "1. ", "> ", "#", "# ", "`",
    "```", "~~~", "---", "*", "**", "_", "[", "]", "(", ")", "](", "[a](a.md)", "a.md", "<", ">",
    "<!--", "-->", "|", "\\", "@", "@a.md ", ":", ": ", "=", '"', "'", "{", ",", ".", "/", "2026-01-02",
    "[unknown] - ", "password", "password is ", "key=", "://", "eyJ", "sk-", "bearer ", "[Task 1]",
    "-----BEGIN PRIVATE KEY-----", "Evidence: ", "cite", "## /profile.md\n", "You said:\n", "memory ",
    "ChatGPT said:\n", "[2026-01-02] - ", "Memory: ", "Date: ", "Date,Memory\n", "?", "**a**\n", "{\"",
    "<!-- memport:begin -->\n", "<!-- memport:end -->\n", "### Read when relevant\n", "metadata:\n",
]  # fmt: skip


def reader(name: str, format: str | None = None) -> Callable[[bytes], None]:
    def read(data: bytes) -> None:
        with suppress(MemportError):
            source = open_bytes(NamedBytes(data, name))
            chosen = formats.registry()[format] if format else formats.detect(source)
            for entry in chosen.read(source, MACHINE).entries if chosen else ():
                assert entry.text.strip()

    return read


def store(data: bytes) -> None:
    reader("MEMORY.md", "claude-code")(data)
    reader("note.md", "claude-code")(data)


def instructions(data: bytes) -> None:
    reader("CLAUDE.md", "claude-md")(data)
    reader("GEMINI.md", "gemini-md")(data)


def codex(data: bytes) -> None:
    for start in (b"", b"# Task Group: x\n", b"# Raw Memories\n"):
        reader("MEMORY.md", "codex")(start + data)


def text(data: bytes) -> None:
    decoded = data.decode(errors="replace")
    assert mask(masked := mask(decoded)) == masked
    assert mentions.unescape_everywhere(mentions.escape_everywhere(decoded)) == decoded
    dates.parse(decoded)


# Each parser, and the fixtures that it starts from.
PARSERS = {
    "paste": (reader("reply.txt"), "[rcgp]*/*.[tm][xd]*"),
    "csv": (reader("memories.csv"), "reply-csv/*.csv"),
    "store": (store, "claude-code-*/input/*.md"),
    "instructions": (instructions, "instructions-*/input/*.md"),
    "codex": (codex, "codex-*/input/*.md"),
    "json": (reader("export.json"), "c*/c*.json"),
    "text": (text, "reply-*/*.txt"),
}
