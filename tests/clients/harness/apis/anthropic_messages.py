"""Anthropic's Messages API."""

import json

from . import as_events

PATHS = ("/v1/messages",)


def reply(path, body, call, turn):
    if call:
        name, given = call
        block = {"type": "tool_use", "id": f"toolu_{turn}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "ok"}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "content": []}
    return as_events(
        {"type": "message_start", "message": {**message, "model": body["model"], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    )


def sections(body):
    for message in [{"role": "system", "content": body.get("system", [])}, *body["messages"]]:
        for text in _texts(message["content"]):
            yield message["role"], text


def _texts(content):
    if isinstance(content, str):
        yield content
        return
    for block in content:
        if block["type"] == "text":
            yield block["text"]
        elif block["type"] == "tool_result":
            yield from _texts(block.get("content", ""))
        elif block["type"] == "tool_use":
            yield f"[tool call] {block['name']} {json.dumps(block['input'])}"
