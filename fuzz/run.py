"""Fuzz a parser with atheris: `make fuzz ARGS="paste 600"`. With no name, each for ten minutes."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["memport"]):
    from parsers import FIXTURES, PARSERS, PIECES

    import memport.formats.codex.reader  # noqa: F401
    from memport.formats import registry

    registry()


def fuzz(name: str, seconds: str) -> None:
    parse, seeds = PARSERS[name]
    folder = Path(tempfile.mkdtemp(prefix=f"memport-fuzz-{name}-"))
    (folder / "corpus").mkdir()
    for number, seed in enumerate(FIXTURES.glob(seeds)):
        shutil.copyfile(seed, folder / "corpus" / str(number))
    words = ("".join(f"\\x{byte:02x}" for byte in piece.encode()) for piece in PIECES)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in words))
    options = [f"-max_total_time={seconds}", "-timeout=5", "-max_len=4096", f"-dict={folder}/words"]
    atheris.Setup(
        [sys.argv[0], str(folder / "corpus"), f"-artifact_prefix={folder}/", *options], parse
    )
    atheris.Fuzz()


if len(sys.argv) > 1:
    fuzz(sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else "600")
else:
    for name in PARSERS:
        subprocess.run([sys.executable, __file__, name], check=True)
    subprocess.run([sys.executable, Path(__file__).with_name("growth.py")], check=True)
