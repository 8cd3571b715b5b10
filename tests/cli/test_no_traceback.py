"""Accidents that end in a message, or in silence, and never in a traceback."""

import json
import signal
import subprocess
import sys
import zipfile

import pyperclip
import pytest

from tests.helpers import COMMAND, noise, run, write
from tests.systems import IS_WINDOWS


def history(number):
    content = {"content_type": "text", "parts": ["Keeps bees."]}
    message = {"recipient": "bio", "content": content, "create_time": "TIME", "weight": "WEIGHT"}
    chats = [{"mapping": {"a": {"message": message}}, "title": noise(200_000)}]
    return json.dumps(chats).replace('"TIME"', number[0]).replace('"WEIGHT"', number[1])


@pytest.mark.parametrize("closed", [[0], [1], [2], [0, 1, 2]], ids=str)
@pytest.mark.parametrize(
    ("words", "status"),
    [("list a.txt --json", 0), ("convert a.txt --to claude-code", 1), ("list missing.txt", 1)],
)
def test_a_closed_stream_is_an_empty_one(closed, words, status):
    write("a.txt", "- Keeps bees.\n")
    closing = f"""
import os, subprocess, sys

for stream in {closed}:
    os.close(stream)
os._exit(subprocess.call(sys.argv[1:]))
"""
    command = [sys.executable, "-c", closing, *COMMAND, *words.split()]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    assert done.returncode == status


def test_an_image_on_the_clipboard(monkeypatch):
    monkeypatch.setattr(pyperclip, "copy", lambda text: None)
    monkeypatch.setattr(pyperclip, "paste", b"\x89PNG\r\n".decode)  # So it fails with xclip.
    assert "image" in run("list", "clipboard", status=1).err
    run("prompt", "chatgpt", "--copy", status=1)


@pytest.mark.parametrize("method", [zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("name", ["conversations.json", "MEMORY.md"])
@pytest.mark.parametrize("share", [0.001, 0.9])
def test_a_damaged_zip(project, method, name, share):
    with zipfile.ZipFile("a.zip", "w", method) as file:
        file.writestr(name, history(("1", "1")))
    data = bytearray((project / "a.zip").read_bytes())
    start = int(len(data) * share)
    data[start : start + 40] = b"\xff" * 40
    assert "a.zip" in run("list", write("a.zip", bytes(data)), status=1).err


@pytest.mark.parametrize("digits", [20, 400, 5000])
@pytest.mark.parametrize("is_time", [True, False])
def test_a_huge_integer_in_a_history(digits, is_time):
    huge = "9" * digits
    file = write("conversations.json", history((huge, "1") if is_time else ("1", huge)))
    ran = run("list", file, status=None)
    assert "Keeps bees." in ran.out if ran.status == 0 else "conversations.json" in ran.err


def test_a_second_ctrl_c_ends_the_run_at_once():
    program = """
import signal, sys
from memport import cli

@cli.main.result_callback()
def interrupt(result):
    try:
        signal.raise_signal(signal.SIGINT)
    finally:
        print("taking back", flush=True)
        signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
cli.run()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "taking back" in done.stdout
    interrupted = 3 if IS_WINDOWS else -signal.SIGINT  # It is what the C library ends with.
    assert (done.returncode, done.stderr) == (interrupted, "")
