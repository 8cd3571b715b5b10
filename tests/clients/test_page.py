"""The HTML page in a real browser."""

import json
import os
import shutil
import subprocess

import pytest

from memport import Entry
from tests.clients.running import HERE, MODULES
from tests.helpers import convert
from tests.promises.entries import VARIED

pytestmark = pytest.mark.clients
HOSTILE = [
    "<script>window.hacked = 1</script>",
    "<img src=x onerror='window.hacked = 1'>",
    "[click](javascript:window.hacked=1)",
    "![pixel](http://localhost:9/pixel.png)",
    '"><svg onload="window.hacked = 1">',
]


def test_the_page_searches_filters_fits_a_phone_and_runs_no_entry(home):
    hostile = [Entry(text, title=text, hook=text, topic=(text,), project=text) for text in HOSTILE]
    plain = [Entry("See [the docs](https://example.org/)"), Entry("x" * 300)]
    convert([*VARIED, *hostile, *plain], "html", home / "page.html")
    done = subprocess.run(
        ["node", HERE / "look_at_page.cjs", shutil.which("chromium"), home / "page.html", home],
        env={**os.environ, "NODE_PATH": str(MODULES)},
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )
    found = json.loads(done.stdout)
    assert found["requests"] == [(home / "page.html").as_uri()]
    assert (found["errors"], found["hacked"], found["active"]) == ([], False, 0)
    assert found["links"] == ["https://example.org/"]
    assert [text for text in HOSTILE if text not in found["text"]] == []
    assert [found[name] for name in ("all", "search", "kind", "since")] == [16, 2, 4, 1]
    assert found["light"] != found["dark"]
    assert found["phoneWidth"] == 360
