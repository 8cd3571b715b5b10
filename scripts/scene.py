"""The scratch home in which the demo and the transcripts of the docs are played."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memport.machine.projects import encode

FIXTURES = Path(__file__).parent.parent / "fixtures"
SHOWN_HOME = "/home/you"


@contextmanager
def staged() -> Iterator[Path]:
    """A home with a project `hives` that has auto memory, and some downloads."""
    with tempfile.TemporaryDirectory(prefix="memport") as folder:
        home = Path(folder).resolve()
        project, downloads = home / "hives", home / "Downloads"
        (project / ".git").mkdir(parents=True)
        (project / "AGENTS.md").write_text("# Hives\n\nRun `make check` before you push.\n")
        store = home / ".claude/projects" / encode(str(project)) / "memory"
        shutil.copytree(
            FIXTURES / "claude-code-flat-frontmatter/input", store, copy_function=shutil.copyfile
        )
        downloads.mkdir()
        shutil.copyfile(
            FIXTURES / "reply-anthropic-v1-dated/reply-anthropic-v1-dated.txt",
            project / "reply.txt",
        )
        november = FIXTURES / "claude-ai-memory-2026-11-14/claude-memory-2026-11-14.zip"
        shutil.copyfile(november, downloads / november.name)
        _a_month_later(november, downloads / "claude-memory-2026-12-14.zip")
        yield home


def _a_month_later(earlier: Path, later: Path) -> None:
    with zipfile.ZipFile(earlier) as old, zipfile.ZipFile(later, "w") as new:
        for name in old.namelist():
            if "cooking" not in name:
                new.writestr(name, old.read(name).replace(b"340 of", b"610 of"))


def play(home: Path, line: str) -> str:
    """Run a shell line in the project. What differs from run to run is replaced in its output."""
    environment = {
        "HOME": str(home),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "MEMPORT_MANAGED_DIR": str(home / "managed"),
        "COLUMNS": "80",
        "PYTHONUTF8": "1",
    }
    folder = home / "hives" if (home / "hives").exists() else home
    done = subprocess.run(
        ["sh", "-c", line], cwd=folder, env=environment, stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=False,
    )  # fmt: skip
    output = done.stdout.replace(str(home), SHOWN_HOME).replace(
        encode(str(home)), encode(SHOWN_HOME)
    )
    day = "2026-11-14" if "11-14" in line else "2026-12-14"
    output = re.sub(r"\d{4}-\d\d-\d\d-\d{6}(-\d)?", f"{day}-093000", output)
    output = re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", f"{day} 09:30", output)
    output = re.sub(r"(?<=B  )\d{4}-\d\d-\d\d", "2026-12-14", output)  # In `scan`.
    output = re.sub(r"hives-[0-9a-f]{6}", "hives-3f9a1c", output)
    output = re.sub(r"(?<=memport-1/)[0-9a-f]{16}", "5be1c07d92a4f638", output)
    output = re.sub(r"[0-9a-f]{16}(?=\.json)", "e07a41c9b3d85f26", output)
    return output + (f"[exit status {done.returncode}]\n" if done.returncode else "")
