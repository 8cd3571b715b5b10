"""Making the n-th call that changes the disk fail, or kill the process."""

import os
import signal
from contextlib import contextmanager
from unittest import mock

_OPEN = os.open
CALLS = ("open", "fsync", "chmod", "utime", "replace", "rename", "unlink", "mkdir", "rmdir")


class Fault:
    def __init__(self, step, error):
        self.step, self.error, self.calls = step, error, 0

    @property
    def has_struck(self):
        return self.calls > self.step

    def before(self, call):
        def faulty(*arguments, **options):
            if call is _OPEN and not arguments[1] & os.O_CREAT:
                return call(*arguments, **options)  # Only reading.
            self.calls += 1
            if self.calls == self.step + 1:
                if self.error is None:
                    os.kill(os.getpid(), signal.SIGKILL)
                raise OSError(self.error, os.strerror(self.error))
            return call(*arguments, **options)

        return faulty


@contextmanager
def failing(step, error):
    fault = Fault(step, error)
    with mock.patch.multiple(os, **{name: fault.before(getattr(os, name)) for name in CALLS}):
        yield fault


def strike(action, step, error):
    """Run `action` with one fault. With no `error`, the fault is kill -9. False if it never struck."""
    if error is not None:
        with failing(step, error) as fault:
            action()
        return fault.has_struck
    child = os.fork()
    if not child:
        try:
            with failing(step, None):
                action()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])
