"""Has git_server.py run the host's git, in place of Git for Windows."""

import marshal
import os
import subprocess

_DRIVES = {"Z:": "", "C:": "/var/tmp/.wine/drive_c"}
PORT = 9418


def run(command, *, cwd=None, env=None, input=None, text=False, check=False, **_):
    """Do what `subprocess.run` does with `capture_output`."""
    given = (input.encode() if text and input else input) or b""
    # git repeats the paths that `check-ignore` is given, and they must come back as they were.
    paths = {os.fsencode(_on_host(name)): name for name in given.split(b"\0") if "-z" in command}
    settings = {
        name: _on_host(value)
        for name, value in (env or os.environ).items()
        if name.startswith(("HOME", "GIT_", "XDG_"))
    }
    arguments = [_on_host(word) for word in command[1:]]
    folder = _on_host(os.path.realpath(cwd or ".", strict=True))
    status, out, err = _ask((arguments, folder, settings, b"\0".join(paths) or given))
    out = b"\0".join(paths.get(name, name) for name in out.split(b"\0"))
    done = subprocess.CompletedProcess(
        command, status, *(data.decode() if text else data for data in (out, err))
    )
    if check:
        done.check_returncode()
    return done


def _on_host(word):
    word = os.fsdecode(word)
    drive = _DRIVES.get(word[:2].upper())
    return word if drive is None else drive + word[2:].replace("\\", "/")


def _ask(request):
    import socket

    with socket.socket() as connection:
        connection.connect(("127.0.0.1", PORT))
        connection.sendall(marshal.dumps(request))
        with connection.makefile("rb") as answer:
            return marshal.loads(answer.read())
