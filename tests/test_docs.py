"""The docs and the schemas say what the code does. `make generated` brings them up to date."""

import re

import pytest

import memport
from memport import limits
from memport.formats import registry
from scripts.generate import generators
from tests.helpers import ROOT, sample, texts, write
from tests.systems import IS_WINDOWS

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def page(name):
    return (ROOT / name).read_text("utf-8")


@pytest.mark.parametrize("name", generators())
def test_what_is_generated_has_not_drifted(name):
    if IS_WINDOWS and "```console" in page(name):
        pytest.skip("Windows has no POSIX shell to play a transcript in")
    assert page(name) == generators()[name]()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_to_files(path):
    prose = re.sub(r"(?ms)^```.*?^```$|`[^`\n]*`", "", path.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_readme_names_every_format_and_page():
    names = [f"`{name}`" for name in registry()] + [path.name for path in PAGES[1:]]
    assert [name for name in names if name not in page("README.md")] == []


def test_the_library_page_runs_and_names_everything_public():
    write("reply.txt", sample("reply-anthropic-v1-dated").read_bytes())
    exec("\n".join(re.findall(r"(?ms)^```python\n(.*?)^```$", page("docs/library.md"))), {})
    assert len(texts("claude-code")) == 5
    assert [name for name in memport.__all__ if f"`{name}" not in page("docs/library.md")] == []


def test_the_stated_limits_are_the_real_ones():
    sizes = (limits.FILE_BYTES, limits.JSON_BYTES, limits.SOURCE_BYTES)
    counts = (limits.ENTRIES, limits.FILES, limits.JSON_DEPTH, limits.FOLDERS_SEARCHED)
    stated = [f"{size >> 20} MiB" for size in sizes] + [f"{number:,}" for number in counts]
    assert [limit for limit in stated if f"| {limit}" not in page("docs/promises.md")] == []
