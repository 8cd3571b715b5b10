"""Every test runs in a scratch home, with a git project as its working folder."""

import os

import pyperclip
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.internal.conjecture import providers

from tests.systems import home_variables

pytest_plugins = ["tests.systems"]

settings.register_profile(
    "quick",
    max_examples=int(os.environ.get("EXAMPLES", 25)),
    derandomize="EXAMPLES" not in os.environ,
    deadline=None,
    database=None,
    phases=(Phase.explicit, Phase.generate, Phase.shrink),
    suppress_health_check=list(HealthCheck),
)
# The runs on other systems and Pythons look for what differs there, which few examples show.
settings.register_profile("few", settings.get_profile("quick"), max_examples=4)
settings.load_profile("quick")
if "EXAMPLES" not in os.environ:
    # Hypothesis also draws the constants of whatever modules have been imported, so a seeded test
    # would depend on which tests ran before it in the same process.
    providers._get_local_constants = lambda: providers._local_constants

OWN_PLACES = (
    *("CLAUDE_", "CODEX_", "GEMINI_", "COPILOT_", "OPENCODE_"),
    *("OPENCLAW_", "HERMES_", "QWEN_", "SERENA_", "BASIC_MEMORY_", "MEM0_", "VSCODE_"),
    *("XDG_", "GIT_", "MEMORY_FILE_PATH", "NO_COLOR", "WAYLAND_"),
)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    for name in [name for name in os.environ if name.startswith(OWN_PLACES)]:
        monkeypatch.delenv(name)
    for name, value in home_variables(folder).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("MEMPORT_MANAGED_DIR", str(tmp_path / "managed"))
    monkeypatch.setenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH", str(tmp_path / "managed/gemini.json"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("DISPLAY", raising=False)
    return folder


@pytest.fixture(autouse=True)
def no_clipboard(monkeypatch):
    """On Windows and macOS, a test would otherwise use the real one."""
    for name, refusal in zip(("copy", "paste"), pyperclip.init_no_clipboard(), strict=True):
        monkeypatch.setattr(pyperclip, name, refusal)


@pytest.fixture(autouse=True)
def project(home, monkeypatch):
    folder = home / "tides"
    for inner in ("objects", "refs"):
        (folder / ".git" / inner).mkdir(parents=True)
    (folder / ".git/HEAD").write_text("ref: refs/heads/main\n")
    monkeypatch.chdir(folder)
    return folder
