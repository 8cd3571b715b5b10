"""The registry. To add a format, write its module and add its line here."""

from memport.errors import UsageError
from memport.formats import (
    archive,
    chatgpt,
    chats,
    claude_ai,
    claude_code,
    claude_mem,
    codex,
    html,
    instructions,
    mcp_memory,
    memory_tool,
    pam,
)
from memport.stores.format import Format

# In the order of detection: the more particular a format's signs, the earlier it stands.
FORMATS = {
    format.name: format
    for format in (
        archive.FORMAT,
        pam.FORMAT,
        mcp_memory.FORMAT,
        claude_mem.FORMAT,
        codex.FORMAT,
        instructions.CLAUDE_MD,
        instructions.GEMINI_MD,
        instructions.CURSOR,
        instructions.COPILOT,
        instructions.AGENTS_MD,
        claude_ai.FORMAT,
        memory_tool.FORMAT,
        claude_code.FORMAT,
        chatgpt.FORMAT,
        chats.GEMINI,
        chats.GROK,
        chats.PERPLEXITY,
        chats.TEXT,
        html.FORMAT,
    )
}

READABLE = sorted(name for name, format in FORMATS.items() if format.read)
WRITABLE = sorted(name for name, format in FORMATS.items() if format.target or format.export)


def named(name: str, choices: list[str], use: str) -> Format:
    if name.lower() in choices:
        return FORMATS[name.lower()]
    if name.lower() in FORMATS:
        raise UsageError(f"{name} cannot be {use}. Choose from: {', '.join(choices)}.")
    from difflib import get_close_matches

    close = [choice for choice in choices if choice.startswith(name.lower())]
    close = close or get_close_matches(name.lower(), choices, 1)
    advice = (
        f"Did you mean {' or '.join(close)}?" if close else f"Choose from: {', '.join(choices)}."
    )
    raise UsageError(f"There is no format named {name}. {advice}")
