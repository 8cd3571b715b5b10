"""Claude.ai exports of one account, from month to month."""

import io
import zipfile

from tests.helpers import sample

NOVEMBER = sample("claude-ai-memory-2026-11-14")
SOUP = "Batch cooks lentil soup on Sundays"


def later_export(without="cooking", learned=None):
    """November's export without one file, with one number corrected, and perhaps a new file."""
    content = io.BytesIO()
    with zipfile.ZipFile(NOVEMBER) as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            if without not in name:
                new.writestr(name, old.read(name).replace(b"340 of", b"610 of"))
            elif learned:
                new.writestr(name.replace(without, "garden"), f"- {learned}\n")
    return content.getvalue()
