import pytest

from tests.helpers import make_store
from tests.machines.homes import Home, level

NOTES = {
    "deploy": "Deploy with `make ship` from the main branch.\n\nNever deploy on a Friday.",
    "testing": "Run the tide tables against the harbour's own figures.",
}
FACTS = ["The feed is refreshed every ten minutes.", "Heights are in metres above chart datum."]


@pytest.fixture
def new_home(tmp_path, monkeypatch):
    return lambda name, *rest, **options: Home(monkeypatch, tmp_path / name, *rest, **options)


@pytest.fixture
def homes(new_home):
    """Three machines with other user names, level on two notes and two facts."""
    three = [new_home(name).join() for name in ("home/ann", "Users/a.lee", "srv/work")]
    make_store(three[0].store, NOTES, FACTS)
    level(*three)
    return three
