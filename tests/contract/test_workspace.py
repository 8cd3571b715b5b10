"""A workspace lists what its folder will hold once the plan is written."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from memport.contract import Workspace
from memport.contract.changes import Changes, is_planned
from tests.helpers import write

FOLDERS = ["", "a/", "a/b/", "a/b/c/", "ab/"]
names = st.sampled_from([folder + file for folder in FOLDERS for file in ("a.md", "b.md")])
edits = st.dictionaries(names, st.sampled_from([b"new", None]))


def plan(workspace, planned):
    for name, data in planned.items():
        workspace.write(name, data)


@given(on_disk=st.sets(names), kept=edits, taken_back=edits, in_a_copy=edits)
def test_listings_are_those_of_the_written_folder(home, on_disk, kept, taken_back, in_a_copy):
    root = Path(tempfile.mkdtemp(dir=home))
    for name in on_disk:
        write(root / name, "old")
    changes = Changes()
    workspace = Workspace(root, changes)
    plan(workspace, kept)
    earlier = changes.copy()
    plan(workspace, taken_back)
    changes.reset(to=earlier)
    plan(Workspace(root, changes.copy()), in_a_copy)

    written = shutil.copytree(root, root.with_suffix(".written"))
    for name, data in kept.items():
        if data:
            write(written / name, data)
        else:
            (written / name).unlink(missing_ok=True)
    changed = [name for name, data in kept.items() if data or name in on_disk]
    for folder in FOLDERS:
        found = [path.name + "/" * path.is_dir() for path in written.glob(folder + "*")]
        assert list(workspace.listing(folder).names) == sorted(found)
        assert is_planned(root / folder, changes) == any(one.startswith(folder) for one in changed)
