"""Where each client is installed, which API it speaks, and how to point it at the mock."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from .apis import anthropic_messages, chat_completions, gemini, openai_responses
from .isolation import require_scratch

# Importing this from tests.helpers would load pytest and memport again for every run.
ROOT = Path(__file__).parents[3]
MODULES = ROOT / ".clients/node_modules"
CACHE = ROOT / ".clients/cache"
PROMPT = "hello from the harness"


@dataclass(frozen=True)
class Run:
    """One prompt, given to the client of this name in `CLIENTS`."""

    client: str
    home: Path | str
    folder: Path | str
    # The mock asks for these tool calls, each given as (name, input).
    calls: Sequence[tuple[str, dict]] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    arguments: Sequence[str] = ()
    # The mock delays its answer by this many seconds, so that background work can run.
    hold: float = 0
    # The client alone sees this folder's files in /etc, where an organisation's settings are.
    etc: Path | str | None = None


class Client(NamedTuple):
    # This is a glob pattern under `MODULES`.
    program: str
    api: ModuleType
    # Given a run and the mock's address, this returns the arguments and the variables.
    prepare: Callable[[Run, str], tuple[list[str], dict[str, str]]]


def _claude(run, url):
    return ["--print", PROMPT], {
        "ANTHROPIC_API_KEY": "dummy-key",
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def _codex(run, url):
    """Unless the run is held, `--ephemeral` stops the memory pipeline from changing the home."""
    folder = Path(run.home, ".codex")
    folder.mkdir(exist_ok=True)
    provider = (
        f'{{name="mock",base_url="{url}/v1",env_key="MOCK_KEY",wire_api="responses",'
        "request_max_retries=0,stream_max_retries=0}"
    )
    arguments = ["exec", PROMPT, "--skip-git-repo-check", *([] if run.hold else ["--ephemeral"])]
    arguments += ["-c", 'model_provider="mock"', "-c", f"model_providers.mock={provider}"]
    arguments += ["-c", "analytics.enabled=false"]  # Otherwise it waits five seconds at exit.
    return arguments, {"CODEX_HOME": str(folder), "MOCK_KEY": "dummy-key"}


def _gemini(run, url):
    """The login is chosen in the home's settings file, whose other settings are kept."""
    file = Path(run.env.get("GEMINI_CLI_HOME") or run.home, ".gemini/settings.json")
    require_scratch(file.parent.parent)
    settings = json.loads(file.read_bytes()) if file.exists() else {}
    settings.setdefault("security", {})["auth"] = {"selectedType": "gemini-api-key"}
    settings["privacy"] = {"usageStatisticsEnabled": False}
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(settings, indent=2))
    return ["--model", "gemini-2.5-pro", "--prompt", PROMPT], {
        "GEMINI_API_KEY": "dummy-key",
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",  # An untrusted folder's files are not loaded.
        "GEMINI_CLI_NO_RELAUNCH": "true",  # With a single process, the timeout ends the client.
    }


def _copilot(run, url):
    """The offline mode needs no login."""
    return ["--no-auto-update", "--prompt", PROMPT], {
        "COPILOT_OFFLINE": "true",
        "COPILOT_MODEL": "gpt-4.1",
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_PROVIDER_API_KEY": "dummy-key",
        "XDG_CACHE_HOME": str(CACHE),  # The client unpacks itself here once, not in every home.
    }


def _opencode(run, url):
    """The provider is given inline, so the home's own configuration still applies."""
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "dummy-key"},
        "models": {"model": {}},
    }
    config = {"provider": {"mock": provider}, "enabled_providers": ["mock"]}
    unwanted = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    return ["run", "--model", "mock/model", PROMPT], {
        "OPENCODE_CONFIG_CONTENT": json.dumps(config),
        **{f"OPENCODE_DISABLE_{name}": "true" for name in unwanted},
    }


CLIENTS = {
    "claude": Client("@anthropic-ai/claude-code-linux-*/claude", anthropic_messages, _claude),
    "codex": Client(".bin/codex", openai_responses, _codex),
    "gemini": Client(".bin/gemini", gemini, _gemini),
    "copilot": Client("@github/copilot-linux-*/copilot", chat_completions, _copilot),
    "opencode": Client("opencode-linux-*/bin/opencode", chat_completions, _opencode),
}
