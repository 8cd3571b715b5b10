"""The program that needs no Python starts here. Without arguments, it opens the app."""

import os
import sys
from pathlib import Path

from memport.cli import run


def hide_own_libraries() -> None:
    """git and the browser must load the system's libraries, and not those of this program."""
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # A hook starts this program again.
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetDllDirectoryW(None)
    elif sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if earlier := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = earlier


hide_own_libraries()
if len(sys.argv) == 1:
    sys.argv.append("ui")
    # A double click starts the program in its own folder, which is no project.
    if Path.cwd() == Path(sys.executable).parent:
        os.chdir(Path.home())
run()
