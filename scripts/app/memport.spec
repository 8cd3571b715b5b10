# PyInstaller's recipe for dist/memport/. A single file would unpack itself at every start.
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

found = Analysis(
    ["start.py"],
    # Commands and formats are imported by name, and ijson chooses its backend so.
    hiddenimports=[*collect_submodules("memport"), *collect_submodules("ijson.backends")],
    datas=collect_data_files("memport"),
    excludes=["readline", "setuptools", "tkinter"],
)
program = EXE(
    PYZ(found.pure),
    found.scripts,
    [("X utf8", None, "OPTION")],
    name="memport",
    exclude_binaries=True,
    upx=False,
)
COLLECT(program, found.binaries, found.datas, name="memport", upx=False)
