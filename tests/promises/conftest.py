"""The promises are about what fits, so Hermes is given room. Its own tests have its real limits."""

import pytest

from tests.helpers import write


@pytest.fixture(autouse=True)
def roomy_hermes(home, tmp_path, monkeypatch):
    limits = "memory:\n  memory_char_limit: 1000000\n  user_char_limit: 1000000\n"
    monkeypatch.setenv("HERMES_HOME", str(write(tmp_path / "hermes/config.yaml", limits).parent))
