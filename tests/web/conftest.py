"""The app in a scratch home, seen through Flask's test client."""

import pytest

from tests.web.visitor import Visitor


@pytest.fixture
def visitor(home, project, tmp_path):
    """Someone who has opened the app's address."""
    return Visitor(tmp_path / "uploads").enter()
