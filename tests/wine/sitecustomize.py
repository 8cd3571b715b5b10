"""Each Python process under Wine starts here. This fills the gaps between Wine 8 and Windows."""

import _winapi
import os
import subprocess
import sys

import host_git

_PRIVILEGE_NOT_HELD = 1314


def _refuse_link(target, link, *_, **__):
    raise OSError(None, "A required privilege is not held", os.fspath(link), _PRIVILEGE_NOT_HELD)


def _run(command, *, run=subprocess.run, **options):
    return (host_git.run if command[0] == "git" else run)(command, **options)


# Wine has no WMI, which `platform` asks, and no CopyFile2, which `shutil` uses.
sys.modules["_wmi"] = None
del _winapi.CopyFile2
# Wine reports success and makes no link. Windows refuses, unless it is in developer mode.
os.symlink = _refuse_link
subprocess.run = _run
