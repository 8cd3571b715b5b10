"""Making the n-th call that changes the disk fail, or kill the process."""

import os
import signal
import traceback
from contextlib import contextmanager, suppress
from unittest import mock

_OPEN = os.open
CALLS = ("open", "fsync", "chmod", "utime", "replace", "rename", "unlink", "mkdir", "rmdir")


class Fault:
    def __init__(self, step, error):
        self.step, self.error, self.calls = step, error, 0

    @property
    def has_struck(self):
        return self.calls > self.step

    def count(self, call, subject):
        self.calls += 1
        if self.calls == self.step + 1:
            if self.error is None:
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(self.error, os.strerror(self.error))

    def before(self, call):
        def faulty(*arguments, **options):
            if call is _OPEN and not arguments[1] & os.O_CREAT:
                return call(*arguments, **options)  # Only reading.
            self.count(call, arguments[0])
            return call(*arguments, **options)

        return faulty


class _Dead(BaseException):
    pass


class _Death(Fault):
    """Stands in for kill -9 where no process can fork: from its step on, nothing reaches the disk."""

    def count(self, call, subject):
        self.calls += 1
        if self.has_struck:
            raise _Dead


def failing(step, error):
    return _patched(Fault(step, error))


@contextmanager
def _patched(fault):
    with mock.patch.multiple(os, **{name: fault.before(getattr(os, name)) for name in CALLS}):
        yield fault


def telling_steps(action):
    """Run `action`, and return the first and the last step of each kind that it takes.

    Two steps are of a kind if they make the same call, by the same way through the code. Each
    file that is put in place or removed is a kind of its own, since the order of those matters.
    """
    steps = []

    class Tracing(Fault):
        def count(self, call, subject):
            way = [(frame.f_code, line) for frame, line in traceback.walk_stack(None)]
            changes_a_file = call.__name__ in ("replace", "unlink") and os.path.exists(subject)
            steps.append((call, changes_a_file and subject, *way))

    with _patched(Tracing(None, None)):
        action()
    last = {kind: number for number, kind in enumerate(steps)}
    return sorted({*last.values(), *map(steps.index, last)})


def strike(action, step, error):
    """Run `action` with one fault. With no `error`, the fault is kill -9. False if it never struck."""
    if error is not None:
        with failing(step, error) as fault:
            action()
        return fault.has_struck
    if not hasattr(os, "fork"):
        with _patched(_Death(step, None)) as fault, suppress(_Dead):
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
