"""This module talks to a person. Nothing that an entry says can move the cursor or set a colour."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
import orjson

from memport import progress
from memport.patterns import pattern
from memport.secrets import mask

_CONTROL = pattern(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL_IN_JSON = pattern(r"[\x7f-\x9f]")
_PATIENCE_SECONDS = 1.0


def harmless(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def styled(text: str, **style: Any) -> str:
    text = harmless(text)
    return click.style(text, **style) if style and not os.environ.get("NO_COLOR") else text


def say(text: str = "", **style: Any) -> None:
    """Print a line of the report, on standard error."""
    click.echo(styled(text, **style), err=True)


def show(text: str = "", **style: Any) -> None:
    """Print a line for a person, on standard output."""
    click.echo(styled(text, **style))


def hand_over(text: str) -> None:
    """Print data on standard output. In a pipe or a file, it is left exactly as it is."""
    sys.stdout.flush()
    click.echo((harmless(text) if sys.stdout.isatty() else text).encode(), nl=False)


def show_json(value: Any) -> None:
    text = orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()
    hand_over(
        text if text.isascii() else _CONTROL_IN_JSON.sub(lambda c: f"\\u{ord(c[0]):04x}", text)
    )


def short(path: str | os.PathLike[str]) -> str:
    """Return a path as a person would type it here."""
    text, home = os.fspath(path), os.path.normpath(os.path.expanduser("~"))
    for folder, start in ((os.getcwd(), ""), (home, "~" + os.sep)):
        if text.startswith(folder + os.sep) and (start or folder != home):
            return mask(start + text[len(folder) + 1 :])
    return mask(text)


def place(file: str | None, line: int | None = None) -> str:
    return ":".join(str(part) for part in (file and short(file), line) if part)


def can_ask(*, stdin_is_used: bool = False) -> bool:
    """Whether a person can be asked. If the source was piped in, the terminal itself is opened."""
    if sys.stdin.isatty():
        return True
    if not (stdin_is_used and sys.stderr.isatty()):
        return False
    try:
        with open("CONIN$" if os.name == "nt" else "/dev/tty") as terminal:
            os.dup2(terminal.fileno(), 0)
    except OSError:
        return False
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    return True


@contextmanager
def working() -> Iterator[None]:
    """On a terminal, show what is going on once it has taken a second."""
    if not sys.stderr.isatty():
        yield
        return
    import threading

    doing, done = ["working"], threading.Event()

    def spin() -> None:
        if done.wait(_PATIENCE_SECONDS):
            return
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("") as status:
            while not done.is_set():
                status.update(Text(harmless(mask(doing[0]))))
                done.wait(0.1)

    def listen(text: str) -> None:
        doing[0] = text

    thread = threading.Thread(target=spin, daemon=True)
    token = progress.listener.set(listen)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        progress.listener.reset(token)
