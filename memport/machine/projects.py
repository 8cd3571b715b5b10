"""Project names and paths, as other machines and assistants spell them."""

import re
import struct
import sys
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from memport.machine import Machine
from memport.patterns import pattern

LONGEST_NAME = 200  # A longer one is cut there, and gets a hash.
_WINDOWS_PATH = pattern(r"[A-Za-z]{1,2}:[\\/]|\\\\")


def encode(path: str) -> str:
    """The name that Claude Code gives a project's folder. It cannot be decoded."""
    if sys.platform == "darwin":  # Only there does it join each accent to its letter first.
        path = unicodedata.normalize("NFC", path)
    name = dashed(path)
    if len(name) <= LONGEST_NAME:
        return name
    code = 0
    for unit in _utf16_units(path):
        code = (code * 31 + unit) % 2**32
    return f"{name[:LONGEST_NAME]}-{_base36(min(code, 2**32 - code))}"


@lru_cache(maxsize=4096)  # The search for one project spells all those beside it.
def dashed(path: str) -> str:
    """Return a path with a dash for all but plain letters and digits, as JavaScript counts them."""
    return re.sub(r"[^A-Za-z0-9]", "-", "".join(map(chr, _utf16_units(path))))


def _utf16_units(text: str) -> tuple[int, ...]:
    data = text.encode("utf-16-le", "surrogatepass")
    return struct.unpack(f"<{len(data) // 2}H", data)


def _base36(number: int) -> str:
    rest, digit = divmod(number, 36)
    return (_base36(rest) if rest else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[digit]


def is_path(project: str) -> bool:
    return project.startswith(("/", "~/", "$HOME")) or bool(_WINDOWS_PATH.match(project))


def short_name(project: str) -> str:
    return re.split(r"[\\/]", project.rstrip("\\/"))[-1] or project if is_path(project) else project


def below(path: str, prefix: str) -> str | None:
    """What follows a folder in a path, with forward slashes; None if the path is elsewhere."""
    is_windows = bool(_WINDOWS_PATH.match(path))
    if is_windows:
        path, prefix = path.replace("\\", "/"), prefix.replace("\\", "/")
    prefix = prefix.rstrip("/")
    start, rest = path[: len(prefix)], path[len(prefix) :]
    same = start.lower() == prefix.lower() if is_windows else start == prefix
    return rest.strip("/") if same and rest[:1] in ("", "/") else None


def remap(project: str, mapping: Mapping[str, str]) -> str:
    """Apply the most specific `--map` that fits: a name, a path prefix or an encoded path."""
    for old in sorted(mapping, key=len, reverse=True):
        rest = below(project, old)
        if rest is None and is_path(project):
            rest = "" if old == encode(project) else _below_encoded(project, old)
        elif rest is None and project == encode(old):
            rest = ""
        elif rest is None and project.startswith(encode(old) + "-") and _is_encoded(encode(old)):
            return encode(mapping[old]) + project.removeprefix(encode(old))
        if rest is not None:
            return str(Path(mapping[old], rest))
    return project


def _is_encoded(name: str) -> bool:
    return name.startswith("-") or name[1:3] == "--"


def _below_encoded(path: str, name: str) -> str | None:
    prefix = path[: len(name)]
    return below(path, prefix) if encode(prefix) == name else None


def is_named(machine: Machine, project: str, name: str) -> bool:
    """Whether a person who typed `name` means this project."""
    if name.casefold() in (project.casefold(), short_name(project).casefold()):
        return True
    if encode(project) == encode(name) and not (is_path(project) and is_path(name)):
        return True
    here = machine.folder_of(project)
    return here is not None and here == machine.real(name)
