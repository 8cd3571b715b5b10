"""The program that `make app` builds, moved elsewhere and run with no Python on the path."""

import http.cookiejar
import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.request
from pathlib import Path
from urllib.parse import urljoin

import pytest

from memport.cli import COMMANDS
from tests.helpers import EXPORTS, ROOT, TARGETS, all_text, dest_for, run, sample, write
from tests.systems import IS_WINDOWS

pytestmark = pytest.mark.program


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("program") / "My Programs"
    shutil.copytree(ROOT / "dist/memport", folder, symlinks=True)
    return folder / ("memport.exe" if IS_WINDOWS else "memport")


@pytest.fixture(autouse=True)
def no_python(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    for name in ("PYTHONPATH", "PYTHONHOME"):
        monkeypatch.delenv(name, raising=False)


def output(program, *arguments):
    done = subprocess.run([program, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_has_every_command(program):
    listed = output(program, "--help")
    assert [name for name in COMMANDS if f"\n  {name} " not in listed] == []


@pytest.mark.parametrize("kind", ["docx", "xlsx", "pdf", "rtf", "html", "anthropic-v1-dated"])
def test_it_reads_each_kind_of_file_as_python_does(program, kind):
    arguments = ("list", sample(f"reply-{kind}"), "--json")
    assert json.loads(output(program, *arguments)) == run(*arguments).json


@pytest.mark.parametrize("to", [*TARGETS, *EXPORTS])
def test_it_writes_each_format(program, project, monkeypatch, to):
    monkeypatch.setenv("LC_ALL", "C")
    history = sample("chatgpt-export-sharded-2026")
    facts = write(project.parent / "facts.txt", "- Keeps bees in Αθήνα.\n")
    dest = dest_for(to, project)
    output(program, "convert", facts, history, "--to", to, "-o", dest, "-y", "--include-personal")
    assert "Keeps bees" in all_text(project)


def test_its_hook_calls_the_program_itself(program, home, project):
    facts = write(home / "facts.txt", "- Keeps bees.\n")
    settings = write(home / ".claude/settings.json", "{}\n")
    output(program, "sync", "add", facts, "--to", "claude-code")
    output(program, "sync", "--yes")
    for _ in range(2):
        output(program, "sync", "hooks", "install", "--yes")
    [group] = json.loads(settings.read_bytes())["hooks"]["SessionStart"]
    hook = group["hooks"][0]["command"]
    assert hook[1:].startswith(program.as_posix())
    write(facts, "- Keeps bees.\n- Plays the oboe.\n")
    subprocess.run(hook, shell=True, input=b"{}", check=True)
    wait_until(lambda: "oboe" in output(program, "list", "claude-code"))
    output(program, "sync", "hooks", "remove", "--yes")
    assert settings.read_text() == "{}\n"


def test_a_double_click_opens_the_app(program, tmp_path, monkeypatch):
    opened = tmp_path / "opened"
    browser = write(
        tmp_path / "browser.py", "import sys\nopen(sys.argv[1], 'w').write(sys.argv[2])"
    )
    words = (Path(one).as_posix() for one in (sys.executable, browser, opened))
    monkeypatch.setenv("BROWSER", " ".join([*(f'"{word}"' for word in words), "%s"]))
    monkeypatch.setenv("TMPDIR", os.fspath(tmp_path))
    cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
    visitor = urllib.request.build_opener(cookies, urllib.request.ProxyHandler({}))
    with subprocess.Popen([program], cwd=program.parent) as process:
        try:
            wait_until(lambda: opened.exists() and opened.read_text())
            first = visitor.open(opened.read_text())
            links = set(re.findall(r'(?:href|src)="(/[^"]*)"', first.read().decode()))
            assert any(link.endswith(".css") for link in links)
            for link in links:
                assert visitor.open(urljoin(first.url, link)).status == 200
        finally:
            process.terminate()


def wait_until(is_so):
    for _ in range(600):
        if is_so():
            return
        time.sleep(0.1)
    pytest.fail("It never happened.")
