"""What differs between the systems that the tests run on. It is also a pytest plugin.

PYTEST_DONT_REWRITE, since conftest.py imports it first.
"""

import os
import stat
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from memport.text import portable_names

IS_WINDOWS = sys.platform == "win32"
# This is Hermes's folder in a scratch home. On Windows it is in %LOCALAPPDATA%, which is that home.
HERMES = "hermes" if IS_WINDOWS else ".hermes"
_MAY_NOT_LINK = 1314  # This is Windows' ERROR_PRIVILEGE_NOT_HELD.

needs_modes = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no file modes")
needs_pty = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no pseudo-terminal for pexpect")
only_on_windows = pytest.mark.skipif(not IS_WINDOWS, reason="only Windows behaves so")
only_under_wine = pytest.mark.skipif(
    "WINECONFIGDIR" not in os.environ,
    reason="needs the scratch drives that tests/wine/python makes",
)


def has_mode(path, *modes):
    """Whether a file has one of some modes. On Windows, which has none, any file does."""
    return IS_WINDOWS or stat.S_IMODE(os.stat(path).st_mode) in modes


def move(folder, to):
    """Rename a folder, even the working one, which Windows holds on to."""
    inside = Path.cwd().relative_to(folder) if Path.cwd().is_relative_to(folder) else None
    if inside:
        os.chdir(folder.parent)
    folder.rename(to)
    if inside:
        os.chdir(to / inside)
    return to


def home_variables(home):
    """The environment in which a folder is the home, and memport's own files are where Linux has them."""
    variables = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), home)
    # platformdirs asks Windows itself for these two folders, unless it is told otherwise.
    variables["WIN_PD_OVERRIDE_APPDATA"] = home / ".config"
    variables["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = home / ".local/state"
    if sys.platform == "darwin":
        for kind, folder in (
            ("CONFIG", ".config"),
            ("DATA", ".local/share"),
            ("STATE", ".local/state"),
        ):
            variables[f"XDG_{kind}_HOME"] = home / folder
    return {name: os.fspath(folder) for name, folder in variables.items()}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except OSError as error:
        if getattr(error, "winerror", None) == _MAY_NOT_LINK:
            pytest.skip("Wine makes no symbolic links, nor does Windows outside developer mode")
        raise


pytest_runtest_setup = pytest_runtest_call


@pytest.fixture
def be_on(monkeypatch):
    """From the call on, memport takes only the file names that another system holds."""
    return lambda name: monkeypatch.setattr(portable_names, "sys", SimpleNamespace(platform=name))
