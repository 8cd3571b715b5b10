#!/usr/bin/env python3
"""Print the text that a real Claude Code client sends to the model.

    claude_code_sees.py --client PATH --home DIR --cwd DIR [-- CLIENT_ARG ...]

The client runs once in print mode with a cleared environment, DIR as its HOME
and a dummy API key, inside a new network namespace that has only loopback.
There it talks to a mock Messages API that records every request. If the
namespace cannot be made, the client is not run.

The file system is not isolated: the client writes under --home and in its
memory folder (use scratch copies), reads instruction files in every ancestor
of --cwd, and runs any configured hooks. Linux only; needs `unshare` and `ip`.

Exit status: 0 success, 1 the client failed, 2 bad usage, 3 no isolation.
"""

from __future__ import annotations

import argparse
import json
import os
import pwd
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
CLIENT_FAILED, NO_ISOLATION = 1, 3


class MockApi(ThreadingHTTPServer):
    """Records requests; replies with each scripted tool call, then with "ok"."""

    def __init__(self, tool_calls: list[Json]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.tool_calls = tool_calls
        self.bodies: list[Json] = []

    def reply_to(self, body: Json) -> Iterator[Json]:
        self.bodies.append(body)
        turn = len(self.bodies)
        block: Json
        if self.tool_calls and body.get("tools"):
            call = self.tool_calls.pop(0)
            block = {"type": "tool_use", "id": f"toolu_{turn}", "name": call["name"], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
            stop = "tool_use"
        else:
            block = {"type": "text", "text": ""}
            delta = {"type": "text_delta", "text": "ok"}
            stop = "end_turn"
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "content": []}
        yield {
            "type": "message_start",
            "message": {**message, "model": body["model"], "usage": usage},
        }
        yield {"type": "content_block_start", "index": 0, "content_block": block}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
        yield {"type": "content_block_stop", "index": 0}
        yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
        yield {"type": "message_stop"}


class Handler(BaseHTTPRequestHandler):
    server: MockApi

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.partition("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        events = self.server.reply_to(json.loads(raw))
        data = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def texts(content: str | list[Json]) -> Iterator[str]:
    """Yield the text in a Messages API content value, tool results included."""
    if isinstance(content, str):
        yield content
        return
    for block in content:
        if block["type"] == "text":
            yield block["text"]
        elif block["type"] == "tool_result":
            yield from texts(block.get("content", ""))
        elif block["type"] == "tool_use":
            yield f"[tool call] {block['name']} {json.dumps(block['input'])}"


def render(bodies: list[Json], with_tools: bool) -> Iterator[str]:
    for number, body in enumerate(bodies, 1):
        parts = [("system", body.get("system", []))]
        parts += [(message["role"], message["content"]) for message in body["messages"]]
        if with_tools:
            parts += [
                ("tool", json.dumps(tool, ensure_ascii=False)) for tool in body.get("tools", [])
            ]
        for role, content in parts:
            for text in texts(content):
                yield f"===== request {number}: {role} =====\n{text}"


def isolate() -> int:
    """Run this script again in a new network namespace with an empty environment."""
    unshare = ["unshare", "--net"] + ([] if os.geteuid() == 0 else ["--map-root-user"])
    env = {"PATH": SYSTEM_PATH}
    if not all(shutil.which(tool, path=SYSTEM_PATH) for tool in ("unshare", "ip")):
        print("need `unshare` and `ip`; client not run", file=sys.stderr)
        return NO_ISOLATION
    if subprocess.run([*unshare, "ip", "link", "set", "lo", "up"], env=env).returncode:
        print("cannot make a network namespace; client not run", file=sys.stderr)
        return NO_ISOLATION
    again = [sys.executable, "-I", os.path.abspath(__file__), "--inside", *sys.argv[1:]]
    return subprocess.run([*unshare, *again], env=env).returncode


def observe(args: argparse.Namespace) -> int:
    """Inside the namespace: serve the mock, run the client, print what it sent."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        print("interfaces other than loopback exist; client not run", file=sys.stderr)
        return NO_ISOLATION
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with MockApi(args.tool_call) as api, tempfile.TemporaryDirectory() as scratch:
        threading.Thread(target=api.serve_forever, args=(0.02,), daemon=True).start()
        env = {
            **dict(pair.partition("=")[::2] for pair in args.env),
            "HOME": args.home,
            "PATH": SYSTEM_PATH,
            # Keep the client's sockets and temporary files out of the shared /tmp.
            **dict.fromkeys(("TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"), scratch),
            "ANTHROPIC_API_KEY": "dummy-key",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{api.server_port}",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        command = ["env", "-i", *(f"{k}={v}" for k, v in env.items())]
        command += [args.client, "--print", args.prompt, *args.client_args]
        try:
            done = subprocess.run(
                command,
                cwd=args.cwd,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=args.timeout,
            )
        except subprocess.TimeoutExpired:
            print(f"client still running after {args.timeout:g} s", file=sys.stderr)
            return CLIENT_FAILED
        finally:
            api.shutdown()
    output = json.dumps(api.bodies) if args.json else "\n".join(render(api.bodies, args.tools))
    # The client may cut text in the middle of a UTF-16 surrogate pair.
    sys.stdout.buffer.write(output.encode("utf-8", "backslashreplace") + b"\n")
    if done.returncode or not api.bodies:
        print(f"client exited {done.returncode} after {len(api.bodies)} requests:", file=sys.stderr)
        print((done.stdout + done.stderr).decode(errors="replace"), file=sys.stderr)
        return CLIENT_FAILED
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("--client", required=True, type=os.path.abspath, help="the claude executable")
    add("--home", required=True, type=os.path.abspath, help="scratch HOME (written to)")
    add("--cwd", required=True, type=os.path.abspath, help="folder to start the client in")
    add("--prompt", default="hello")
    add("--env", action="append", default=[], metavar="NAME=VALUE", help="extra variable")
    add(
        "--tool-call",
        action="append",
        default=[],
        type=json.loads,
        metavar="JSON",
        help='make the mock ask for {"name": ..., "input": {...}}; repeatable',
    )
    add("--tools", action="store_true", help="also print the tool definitions")
    add("--json", action="store_true", help="print the raw request bodies instead")
    add("--timeout", type=float, default=60, metavar="SECONDS")
    add("--inside", action="store_true", help=argparse.SUPPRESS)
    add("client_args", nargs="*", help="after --: passed to the client")
    args = parser.parse_args()
    if not (os.path.isfile(args.client) and os.access(args.client, os.X_OK)):
        parser.error(f"not an executable file: {args.client}")
    for folder in (args.home, args.cwd):
        if not os.path.isdir(folder):
            parser.error(f"not a folder: {folder}")
    if args.inside:
        return observe(args)
    if Path(args.home).resolve() == Path(pwd.getpwuid(os.getuid()).pw_dir).resolve():
        parser.error("--home must be a scratch folder, not your real home")
    return isolate()


if __name__ == "__main__":
    sys.exit(main())
