"""Rules of the code that no linter checks."""

import importlib
import pkgutil
import re

import memport
from memport.patterns import _Deferred
from tests.helpers import ROOT

SHARED = ("app", "contract", "disk", "layouts", "merge", "sources")


def every_pattern():
    for found in pkgutil.walk_packages(memport.__path__, "memport."):
        if not found.name.endswith("__main__"):
            for value in vars(importlib.import_module(found.name)).values():
                if isinstance(value, re.Pattern | _Deferred):
                    yield value


def test_no_pattern_uses_what_early_python_3_11_gets_wrong():
    parsed = {
        one.pattern: repr(re._parser.parse(one.pattern, one.flags)) for one in every_pattern()
    }
    assert len(parsed) > 50
    assert [text for text, tree in parsed.items() if re.search("POSSESSIVE|ATOMIC", tree)] == []


def test_shared_code_names_no_product():
    files = [path for name in SHARED for path in (ROOT / "memport" / name).rglob("*.py")]
    product = re.compile(r"(?i)claude|codex|gemini|chatgpt|copilot|cursor")
    assert [path.name for path in files if product.search(path.read_text("utf-8"))] == []
