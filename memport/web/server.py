"""The server listens on loopback until it is interrupted, and then removes what was uploaded."""

import logging
import signal
import socket
import tempfile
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
        app = create_app(machine, gate, Path(folder))
        server = create_server(
            app, sockets=[listening], threads=8, max_request_body_size=limits.UPLOAD_BYTES
        )
        announce(gate)
        server.run()
        jobs.wait_for_all()
