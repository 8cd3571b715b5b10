"""A full disk or kill -9, at any kind of step of a sync, loses nothing and is mended by the next."""

import errno
import shutil

import pytest

from tests.disk.faults import strike, telling_steps
from tests.helpers import edit, forget, learn, run, tree, write
from tests.sync.scene import LEVEL, ad_hoc_note, new_project, sync

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.mark.parametrize("error", [errno.ENOSPC, None], ids=["full", "killed"])
def test_the_next_sync_mends_it(home, tmp_path, error, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store = new_project("tides", {"db": "The database is Postgres 15.", "ci": "CI runs nightly."})
    run("sync", "add", *LEVEL)
    sync()
    edit(store / "db.md", "15", "16")
    forget(store, "ci")
    learn(store, "torch", "Bring a torch.")
    write(ad_hoc_note(), "Answer in Welsh.\n")
    shutil.copytree(home, tmp_path / "before")

    def start_again():
        shutil.rmtree(home)
        shutil.copytree(tmp_path / "before", home)

    start_again()
    steps = telling_steps(sync)
    wanted = tree(home)
    assert len(steps) > 20
    for step in steps:
        start_again()
        assert strike(lambda: sync(status=None), step, error), step
        sync()
        assert tree(home) == wanted, step
        assert list(home.glob(".local/*/memport/snapshots/2*")), step
