"""A note whose name one of the machines cannot hold."""

import sys

import pytest

from tests.helpers import edit, learn
from tests.machines.homes import carry, level


@pytest.mark.skipif(sys.platform == "win32", reason="the note starts on a system that holds it")
def test_it_gets_a_safe_name_everywhere_once_windows_takes_part(homes, be_on):
    linux, windows, other = homes
    learn(linux.store, "why?", "The feed stalls at noon.")
    learn(linux.store, "feed", "See [the cause](why?.md).")
    level(linux, other)
    assert "why?.md" in other.files()
    be_on("win32")
    for home in homes:
        carry(home, windows)
    windows.sync()
    assert "why?" not in "".join(windows.files())
    be_on("linux")
    level(*homes)
    edit(linux.store / "why_.md", "noon", "one")
    level(*homes)
    for home in homes:
        files = home.files()
        assert sorted(files) == ["MEMORY.md", "deploy.md", "feed.md", "testing.md", "why_.md"]
        assert "at one" in files["why_.md"]
        assert "(why_.md)" in files["MEMORY.md"] and "(why_.md)" in files["feed.md"]
