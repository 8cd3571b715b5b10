"""Runs the host's git in place of Git for Windows.

Wine can start a Linux program, but can neither wait for it nor give it pipes. So its streams and
its exit status go through files.
"""

import _winapi
import nt
import os
import shlex
import subprocess
import time
from pathlib import Path

_HOST_DRIVE = "Z:"
_SCRATCH = Path("C:/windows/temp")  # It goes with the Wine prefix.


def run(command, *, cwd=None, env=None, input=None, text=False, check=False, **_):
    """Do what `subprocess.run` does with `capture_output`."""
    given = (input.encode() if text and input else input) or b""
    # git repeats the paths that `check-ignore` is given, and they must come back as they were.
    paths = {os.fsencode(_on_host(name)): name for name in given.split(b"\0") if "-z" in command}
    settings = [
        f"{name}={_on_host(value)}"
        for name, value in (env or os.environ).items()
        if name.startswith(("HOME", "GIT_", "XDG_"))
    ]
    words = ["env", *settings, *map(_on_host, command)]
    status, out, err = _in_shell(words, cwd or ".", b"\0".join(paths) or given)
    out = b"\0".join(paths.get(name, name) for name in out.split(b"\0"))
    done = subprocess.CompletedProcess(
        command, status, *(data.decode() if text else data for data in (out, err))
    )
    if check:
        done.check_returncode()
    return done


def _on_host(word):
    word = os.fsdecode(word)
    is_path = word.upper().startswith(_HOST_DRIVE)
    return word[len(_HOST_DRIVE) :].replace("\\", "/") if is_path else word


def _in_shell(words, folder, given):
    """Tests make the functions of `os` fail, so this takes its own from `nt`."""
    folder = _on_host(os.path.realpath(folder, strict=True))
    files = _SCRATCH / f"git-{os.urandom(8).hex()}"
    nt.mkdir(files)
    (files / "in").write_bytes(given)
    (files / "script").write_bytes(
        f"(cd {shlex.quote(folder)} && {shlex.join(words)}) <in >out 2>err\n"
        "echo $? >ending; mv ending status\n".encode()
    )
    line, startup = rf"{_HOST_DRIVE}\bin\sh script", subprocess.STARTUPINFO()
    _winapi.CreateProcess(None, line, None, None, False, 0, None, str(files), startup)
    while not os.path.exists(files / "status"):
        time.sleep(0.002)
    status, out, err = ((files / name).read_bytes() for name in ("status", "out", "err"))
    return int(status), out, err
