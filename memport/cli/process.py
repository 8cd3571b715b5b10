"""This module readies the process for a run, whatever system and streams it was started with."""

import io
import os
import signal
import sys
from types import FrameType


def prepare() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        # Assistants name their files in UTF-8, whatever the locale says.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    _prepare_streams()
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt_once)
    if sys.platform == "win32":
        # Without this, Windows would run a git.exe that someone has put into the project.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # The stream is closed.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    # Windows would write a redirected stream in a code page that lacks most scripts.
    encoding = "utf-8" if sys.platform == "win32" else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")


def _interrupt_once(number: int, frame: FrameType | None) -> None:
    """The first Ctrl-C takes a run back. A second ends it at once, and the next run settles it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise KeyboardInterrupt
