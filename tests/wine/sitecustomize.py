"""Each Python process under Wine starts here. This fills the gaps between Wine 8 and Windows."""

import _winapi
import errno
import msvcrt
import ntpath
import os
import subprocess
import sys

import host_git

_MORE_DATA, _PRIVILEGE_NOT_HELD = 234, 1314


def _refuse_link(target, link, *_, **__):
    raise OSError(None, "A required privilege is not held", os.fspath(link), _PRIVILEGE_NOT_HELD)


def _final_path(path, *, ask=ntpath._getfinalpathname):
    try:
        return ask(path)
    except OSError as error:
        if error.winerror != _MORE_DATA:
            raise
        return "\\\\?\\" + os.path.abspath(path)


def _locking(file, mode, size, *, lock=msvcrt.locking):
    try:
        lock(file, mode, size)
    except OSError:
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES)) from None


def _run(command, *, run=subprocess.run, **options):
    return (host_git.run if command[0] == "git" else run)(command, **options)


# Wine has no WMI, which `platform` asks, and no CopyFile2, which `shutil` uses.
sys.modules["_wmi"] = None
del _winapi.CopyFile2
# Wine reports success and makes no link. Windows refuses, unless it is in developer mode.
os.symlink = _refuse_link
# Wine cannot resolve a path of over 260 characters.
ntpath._getfinalpathname = _final_path
# Wine gives no cause if a lock is held. Windows gives EACCES.
msvcrt.locking = _locking
subprocess.run = _run
