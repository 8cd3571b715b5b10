"""The server listens on loopback until it is stopped, and then removes what was uploaded."""

import _thread
import logging
import signal
import socket
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from waitress.server import create_server

from memport import limits
from memport.machine import Machine
from memport.web import jobs
from memport.web.factory import create_app
from memport.web.gate import LOOPBACK, Gate

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # No system has all four.
_stopping = threading.Lock()


def serve(machine: Machine, port: int, announce: Callable[[Gate], None]) -> None:
    """Run the app. Port 0 means any free one. `announce` is called once the address works."""
    for name in _STOP_SIGNALS:
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        socket.create_server((LOOPBACK, port)) as listening,
        tempfile.TemporaryDirectory(prefix="memport-", ignore_cleanup_errors=True) as folder,
    ):
        tempfile.tempdir = folder  # waitress spools each large request to a temporary file.
        logging.getLogger("waitress.queue").disabled = True  # A request that waits is no fault.
        gate = Gate(listening.getsockname()[1])
        app = create_app(machine, gate, Path(folder), _stop)
        server = create_server(
            app, sockets=[listening], threads=8, max_request_body_size=limits.UPLOAD_BYTES
        )
        announce(gate)
        server.run()
        jobs.wait_for_all()


def _stop() -> None:
    """Do what Ctrl-C does, but only once, since a second would cut off a job that is writing."""
    if _stopping.acquire(blocking=False):
        _thread.interrupt_main()
