"""A full disk or kill -9, at every step of a sync, loses nothing and is mended by the next."""

import errno
import itertools
import os
import shutil

import pytest

from tests.disk.faults import strike
from tests.helpers import edit, forget, learn, run, tree, write
from tests.sync.scene import LEVEL, ad_hoc_note, new_project, sync

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]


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
    sync()
    wanted = tree(home)
    for step in itertools.count():
        shutil.rmtree(home)
        shutil.copytree(tmp_path / "before", home)
        if not strike(lambda: sync(status=None), step, error):
            break
        sync()
        assert tree(home) == wanted, step
        assert list(home.glob(".local/share/memport/*/2*")), step
    assert step > 20
